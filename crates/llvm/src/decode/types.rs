//! The table of types. A typed pointer becomes an opaque one.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Result, limits};
use rustc_hash::FxHashMap;

use super::fields::{Fields, small};
use super::{Decoder, numbered};
use crate::fault::damaged;
use crate::versions::codes::{block, ty};
use crate::{Type, TypeId, TypeKind};

#[derive(Default)]
struct Table {
    /// The name of the next structure or target type.
    name: String,
    /// The named structures that were used before their records.
    early: FxHashMap<u64, TypeId>,
}

impl Decoder<'_> {
    pub(super) fn read_types(&mut self) -> Result<()> {
        let mut table = Table::default();
        self.each_record(block::TYPES, |decoder, code, fields| {
            match code {
                ty::COUNT => {}
                ty::NAME => table.name = fields.text(),
                _ => {
                    let ty = decoder.read_type(code, fields, &mut table)?;
                    decoder.types.push(ty);
                }
            }
            Ok(())
        })?;
        if !table.early.is_empty() {
            return Err(damaged("a type is not defined"));
        }
        let mut depths = SecondaryMap::new();
        self.module.list(&self.types).try_for_each(|ty| depth(ty, 0, &mut depths).map(drop))
    }

    fn read_type(
        &mut self,
        code: u32,
        mut fields: Fields<'_>,
        table: &mut Table,
    ) -> Result<TypeId> {
        let made = match (code, TypeKind::from_code(code.into())) {
            (ty::OPAQUE, _) => Ok(self.named_struct(table)),
            (ty::NAMED_STRUCT, _) => {
                let (is_packed, ty) = (fields.next()? != 0, self.named_struct(table));
                let members = self.parts(fields, table);
                self.module.set_members(ty, &members, is_packed).map(|()| ty)
            }
            (ty::TYPED_POINTER, _) => {
                self.module.pointer_type(small(numbered(fields.rest, 1).unwrap_or(0))?)
            }
            (ty::MMX, _) => self.module.int_type(64).and_then(|it| self.module.vector_type(it, 1)),
            (ty::BYTE, _) | (_, Some(TypeKind::Int)) => {
                self.has_bytes |= code == ty::BYTE;
                self.module.int_type(fields.small()?)
            }
            (_, Some(TypeKind::Pointer)) => self.module.pointer_type(fields.small()?),
            (_, Some(TypeKind::Array)) => {
                let (length, element) = (fields.next()?, self.part(fields.next()?, table));
                self.module.array_type(element, length)
            }
            (_, Some(TypeKind::Vector)) => {
                let (length, element) = (fields.small()?, self.part(fields.next()?, table));
                let kind =
                    if fields.or_zero() == 0 { TypeKind::Vector } else { TypeKind::ScalableVector };
                limits::VECTOR_LANES.check(length)?;
                self.module.vector_of_kind(kind, element, length)
            }
            (_, Some(TypeKind::Struct)) => {
                let (is_packed, members) = (fields.next()? != 0, self.parts(fields, table));
                self.module.struct_type("", &members, is_packed)
            }
            (_, Some(TypeKind::Function)) => {
                let (is_variadic, result) = (fields.next()? != 0, self.part(fields.next()?, table));
                let parameters = self.parts(fields, table);
                self.module.function_type(result, &parameters, is_variadic)
            }
            (_, Some(TypeKind::TargetExt)) => {
                let count = fields.next()?;
                let types = self.parts(fields.take(count)?, table);
                let ints = fields.rest.iter().map(|&int| small(int)).collect::<Result<Vec<_>>>()?;
                Ok(self.module.target_type(&std::mem::take(&mut table.name), &types, &ints))
            }
            (_, Some(kind)) => self.module.plain_type(kind),
            (_, None) => return Err(self.unknown(format_args!("type record {code}"))),
        };
        let ty = made?;
        limits::INT_BITS.check(self.module.view(ty).int_width())?;
        Ok(ty)
    }

    /// The structure that the current record defines.
    fn named_struct(&mut self, table: &mut Table) -> TypeId {
        let early = table.early.remove(&(self.types.len() as u64));
        let ty = early.unwrap_or_else(|| self.module.opaque_type(""));
        self.module.name_type(ty, &std::mem::take(&mut table.name));
        ty
    }

    /// A type inside another. Only a named structure may come later.
    fn part(&mut self, number: u64, table: &mut Table) -> TypeId {
        let known = numbered(&self.types, number);
        known.unwrap_or_else(|| {
            *table.early.entry(number).or_insert_with(|| self.module.opaque_type(""))
        })
    }

    fn parts(&mut self, numbers: Fields<'_>, table: &mut Table) -> Vec<TypeId> {
        numbers.rest.iter().map(|&number| self.part(number, table)).collect()
    }
}

/// How many levels `ty` has. With `above` more around it, that must be within the limit, which a type
/// that holds itself never is.
fn depth(ty: Type<'_>, above: u32, known: &mut SecondaryMap<TypeId, u32>) -> Result<u32> {
    limits::NESTING.check(above + known[ty.id].saturating_sub(1))?;
    if known[ty.id] == 0 {
        let mut deepest = 0;
        for part in ty.subtypes() {
            deepest = deepest.max(depth(part, above + 1, known)?);
        }
        known[ty.id] = deepest + 1;
    }
    Ok(known[ty.id])
}

//! Blocks of constants. One may name a later one, so those with parts are made at the block's end.

use std::ops::Range;

use rspv_ir::{Result, limits};
use smallvec::SmallVec;

use super::fields::{Fields, small};
use super::instructions::gep_flags;
use super::{Decoder, Operand};
use crate::bitstream::unfold_sign;
use crate::fault::{IllFormed, damaged};
use crate::model::{Entry, Family, flag};
use crate::versions::codes::{block, constant};
use crate::{InlineAsm, Opcode, TypeId, TypeKind, ValueId, ValueKind};

/// The records that wait for their parts.
#[derive(Default)]
struct Waiting {
    /// Each with the number of its value, in their order.
    records: Vec<(usize, u32, Range<usize>)>,
    fields: Vec<u64>,
}

/// Stands for a constant that waits. No constant is local.
fn unmade() -> ValueId {
    ValueId::local(0)
}

type Parts = SmallVec<[ValueId; 8]>;

impl Decoder<'_> {
    pub(super) fn read_constants(&mut self) -> Result<()> {
        let (mut ty, mut waiting) = (self.module.int_type(32)?, Waiting::default());
        self.each_record(block::CONSTANTS, |decoder, code, mut fields| {
            if code == constant::SET_TYPE {
                return decoder.ty(fields.next()?).map(|next| ty = next);
            }
            let id = decoder.plain_constant(code, ty, fields)?.unwrap_or_else(|| {
                let start = waiting.fields.len();
                waiting.fields.extend_from_slice(fields.rest);
                waiting.records.push((decoder.values.len(), code, start..waiting.fields.len()));
                unmade()
            });
            decoder.values.push(Operand { id, ty });
            Ok(())
        })?;
        waiting
            .records
            .iter()
            .try_for_each(|record| self.constant(record.0 as u64, &waiting, 0).map(drop))
    }

    /// A constant that has no parts.
    fn plain_constant(
        &mut self,
        code: u32,
        ty: TypeId,
        mut fields: Fields<'_>,
    ) -> Result<Option<ValueId>> {
        use constant::*;
        let module = &mut self.module;
        let made = match code {
            NULL => module.null(ty),
            UNDEF => module.undef(ty),
            POISON => module.poison(ty),
            INT | BYTE => module.number(ty, &[unfold_sign(fields.next()?)]),
            WIDE_INT | WIDE_BYTE => module
                .number(ty, &fields.rest.iter().map(|&word| unfold_sign(word)).collect::<Vec<_>>()),
            FLOAT if module.view(ty).scalar().kind() == TypeKind::X86Fp80 => {
                let [high, low] = fields.array()?;
                module.number(ty, &[high << 16 | low & 0xffff, high >> 48])
            }
            FLOAT => module.number(ty, fields.rest),
            STRING | DATA => module.data(ty, fields.rest.iter().copied()),
            C_STRING => module.data(ty, fields.rest.iter().copied().chain([0])),
            BLOCK_ADDRESS | DSO_LOCAL_EQUIVALENT | NO_CFI | SIGNED_POINTER | SIGNED_POINTER_2 => {
                module.simple_constant(ValueKind::Other, ty)
            }
            INLINE_ASM => {
                let (ty, has_side_effects) = (self.ty(fields.next()?)?, fields.next()? & 1 != 0);
                let (text, constraints) = (fields.counted_text()?, fields.counted_text()?);
                self.module.inline_asm(InlineAsm { ty, text, constraints, has_side_effects })
            }
            _ => return Ok(None),
        };
        self.of_type(made?, ty).map(Some)
    }

    fn of_type(&self, id: ValueId, ty: TypeId) -> Result<ValueId> {
        let has_it = self.module.view(id).ty().id == ty;
        Ok(has_it
            .then_some(id)
            .ok_or(IllFormed("a constant does not have the type that it states"))?)
    }

    /// The constant with this number, made now if it waits.
    fn constant(&mut self, number: u64, waiting: &Waiting, depth: u32) -> Result<ValueId> {
        let Operand { id, ty } = self.value(number)?;
        if !id.is_local() {
            return Ok(id);
        }
        limits::NESTING.check(depth)?;
        let index = waiting.records.binary_search_by_key(&(number as usize), |record| record.0);
        let (_, code, range) =
            &waiting.records[index.map_err(|_| damaged("a constant holds an instruction"))?];
        let mut fields = Fields::new(&waiting.fields[range.clone()]);
        let (entry, numbers) = match *code {
            constant::AGGREGATE => (None, fields.rest.into()),
            _ => self
                .expression(*code, ty, &mut fields)
                .map(|(entry, numbers)| (Some(entry), numbers))?,
        };
        let mut parts = Parts::with_capacity(numbers.len());
        for number in numbers {
            parts.push(self.constant(number, waiting, depth + 1)?);
        }
        let id = self.composite(entry, ty, &parts)?;
        self.values[number as usize].id = id;
        Ok(id)
    }

    #[inline(never)]
    fn composite(
        &mut self,
        entry: Option<Entry>,
        ty: TypeId,
        parts: &[ValueId],
    ) -> Result<ValueId> {
        let Some(mut entry) = entry else {
            return Ok(self.module.aggregate(ty, parts)?);
        };
        let types: SmallVec<[_; 8]> = self.module.list(parts).map(|part| part.ty().id).collect();
        entry.opcode =
            entry.opcode.zip(types.first()).map(|(it, &from)| self.cast_of_bytes(it, from, ty));
        entry.ty = self.module.operation_type(&entry, |_, index| types.get(index).copied())?;
        let id = self.module.expression(entry, parts)?;
        self.of_type(id, ty)
    }

    /// What a constant expression does, and the numbers of its operands.
    #[inline(never)]
    fn expression(
        &self,
        code: u32,
        ty: TypeId,
        fields: &mut Fields<'_>,
    ) -> Result<(Entry, SmallVec<[u64; 4]>)> {
        use constant::*;
        let plain = |opcode| Entry::instruction(opcode, ty);
        let (entry, numbers): (Entry, &[u64]) = match (code, fields.rest) {
            (UNARY, &[_, a, ..]) => (plain(Opcode::FNeg), &[a]),
            (BINARY, &[operation, a, b, ref flags @ ..]) => {
                let flags = flags.first().map_or(0, |&flags| flags as u8);
                (Entry { flags, ..plain(self.binary_opcode(operation, ty)?) }, &[a, b])
            }
            (CAST, &[operation, _, a, ..]) => (plain(self.opcode(Family::Cast, operation)?), &[a]),
            (SELECT, &[a, b, c, ..]) => (plain(Opcode::Select), &[a, b, c]),
            (EXTRACT_ELEMENT, &[_, a, _, b]) => (plain(Opcode::ExtractElement), &[a, b]),
            (INSERT_ELEMENT, &[a, b, _, c]) => (plain(Opcode::InsertElement), &[a, b, c]),
            (SHUFFLE, &[a, b, c, ..]) | (RESIZING_SHUFFLE, &[_, a, b, c, ..]) => {
                (plain(Opcode::ShuffleVector), &[a, b, c])
            }
            (COMPARE, &[_, a, b, predicate, ..]) => (self.comparison(predicate, ty)?, &[a, b]),
            (OLD_GEP | OLD_IN_BOUNDS_GEP | OLD_RANGED_GEP | RANGED_GEP | GEP, _) => {
                return self.constant_gep(code, ty, fields);
            }
            (UNARY | BINARY | CAST | SELECT..=COMPARE | RESIZING_SHUFFLE, _) => {
                return Err(damaged("a constant lacks an operand"));
            }
            _ => return Err(self.unknown(format_args!("constant record {code}"))),
        };
        Ok((entry, numbers.into()))
    }

    fn constant_gep(
        &self,
        code: u32,
        ty: TypeId,
        fields: &mut Fields<'_>,
    ) -> Result<(Entry, SmallVec<[u64; 4]>)> {
        let source = self.ty(fields.next()?)?;
        let flags = match code {
            constant::OLD_GEP => 0,
            constant::OLD_IN_BOUNDS_GEP => flag::IN_BOUNDS,
            constant::OLD_RANGED_GEP => fields.next()? as u8 & flag::IN_BOUNDS,
            _ => small(fields.next()?)?,
        };
        if code == constant::RANGED_GEP {
            let bits = fields.next()?;
            fields.skip_range(bits)?;
        }
        let entry = Entry {
            flags: gep_flags(flags),
            extra: source.as_u32(),
            ..Entry::instruction(Opcode::GetElementPtr, ty)
        };
        Ok((entry, fields.rest.iter().skip(1).step_by(2).copied().collect()))
    }
}

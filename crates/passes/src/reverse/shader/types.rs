//! The LLVM types of values: without signs, matrices, layouts or pointees.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Error, Module, Op, Operand, OperandList, Result, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

use super::layout::{Fit, Packing, Stored};
use crate::shared::formulas;

#[derive(Default)]
pub struct Types {
    values: SecondaryMap<Type, Option<Type>>,
    /// Structs by their members, so that those which differ only in layout become one.
    structs: FxHashMap<Vec<Type>, Type>,
    pub(super) stored: FxHashMap<(Type, Packing, Fit), Stored>,
    pub(super) packed: FxHashMap<Vec<Type>, Type>,
    /// How many members it takes to spell each packed struct.
    pub(super) weights: SecondaryMap<Type, u64>,
}

/// The length of an array, if specialisation decides it.
pub fn elastic_length(module: &Module, ty: Type) -> Option<Value> {
    match module.kind(ty) {
        TypeKind::Array { len, .. } => module.int_value(len).is_none().then_some(len),
        _ => None,
    }
}

/// `ty`, and the elements of it and of them, for as long as they are arrays.
pub fn nested_elements(module: &Module, ty: Type) -> impl Iterator<Item = Type> {
    std::iter::successors(Some(ty), |&ty| match module.kind(ty) {
        TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element } => Some(element),
        _ => None,
    })
}

/// What is left of `ty` without the arrays around it.
pub fn innermost(module: &Module, ty: Type) -> Type {
    nested_elements(module, ty).last().unwrap_or(ty)
}

/// Whether `ty` is an array with a dimension that specialisation decides.
pub fn is_elastic(module: &Module, ty: Type) -> bool {
    nested_elements(module, ty).any(|ty| elastic_length(module, ty).is_some())
}

pub fn members(module: &Module, ty: Type) -> Vec<Type> {
    module.globals.operands(ty.0).iter().filter_map(|member| member.ty()).collect()
}

pub fn needs_specialising(what: &str) -> Error {
    Error::unsupported(format!(
        "LLVM IR cannot express {what}. Give the constant a value with --spec-const."
    ))
}

fn has_signed_lanes(module: &Module, ty: Type) -> bool {
    let lane = module.cooperative_lane(ty).map(|lane| module.kind(lane));
    matches!(lane, Some(TypeKind::Int { signed: true, .. }))
}

impl Types {
    /// Recursion follows the nesting of the type, which the reader limits.
    pub fn value(&mut self, module: &mut Module, ty: Type) -> Result<Type> {
        if let Some(known) = self.values[ty] {
            return Ok(known);
        }
        let made = match module.kind(ty) {
            TypeKind::Int { width, .. } => module.int_type(width),
            TypeKind::Pointer { class, .. } => module.untyped_pointer_type(class),
            TypeKind::Matrix { column, columns } => module.array_type(column, columns.into()),
            TypeKind::Array { element, len } => {
                let len = module.int_value(len);
                let len = len.ok_or_else(|| {
                    needs_specialising("a value whose size a specialisation constant decides")
                })?;
                let element = self.value(module, element)?;
                module.array_type(element, len)
            }
            TypeKind::Struct { .. } => {
                let members =
                    members(module, ty).into_iter().map(|member| self.value(module, member));
                let members = members.collect::<Result<Vec<_>>>()?;
                self.structure(module, ty, members)
            }
            TypeKind::Other(Op::TypeCooperativeMatrixNV) if has_signed_lanes(module, ty) => {
                return Err(Error::unsupported(
                    "LLVM IR cannot say that the lanes of an OpTypeCooperativeMatrixNV are signed.",
                ));
            }
            TypeKind::Vector { .. } => self.with_signless_lanes(module, ty)?,
            _ if module.is_shaped_by_constants(ty) => self.with_signless_lanes(module, ty)?,
            _ => ty,
        };
        self.values[ty] = Some(made);
        Ok(made)
    }

    /// If specialisation decides any part of the shape, each part becomes a formula. So does each
    /// beside a boolean, which a plain number would not tell from an integer.
    fn with_signless_lanes(&mut self, module: &mut Module, ty: Type) -> Result<Type> {
        let mut operands = OperandList::from_slice(module.globals.operands(ty.0));
        let mut sizes = operands.iter().filter_map(|operand| operand.value());
        let is_number =
            |size: Value| size.global().is_some_and(|it| module.globals.op(it) == Op::Constant);
        let is_fixed = sizes.all(is_number);
        for operand in &mut operands {
            *operand = match *operand {
                Operand::Type(lane) => self.value(module, lane)?.into(),
                Operand::Value(size) => match module.int_value(size).filter(|_| is_fixed) {
                    Some(size) => module.const_u32(size as u32).into(),
                    None => formulas::encode(module, size)?.into(),
                },
                other => other,
            };
        }
        Ok(module.intern_type(module.type_op(ty), &operands))
    }

    /// The struct with these members, named after `source` if it is new.
    pub(super) fn structure(
        &mut self,
        module: &mut Module,
        source: Type,
        members: Vec<Type>,
    ) -> Type {
        *self.structs.entry(members).or_insert_with_key(|members| {
            let made = module.new_struct_type(members);
            module.globals.set_name(made.0, module.globals.name(source.0));
            made
        })
    }
}

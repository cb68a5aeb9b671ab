//! `__spirv_SpecConstant` and `__spirv_SpecConstantComposite`, whose calls become constants.

use rspv_ir::{Op, Operand, OperandList, Result, Type, Value};
use rustc_hash::FxHashMap;

use super::{Family, never_raises};
use crate::lower::{Call, Declaration, Lowering, lowering};

pub const FAMILY: Family = Family { lower, raise: never_raises, is_opencl: false };

/// The constant for each id, type and default so far.
pub type Known = FxHashMap<(u32, Type, Value), Value>;

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.name.strip_prefix("__spirv_")?;
    match name.split(['_', '.']).next()? {
        "SpecConstant" => lowering(lower_scalar),
        "SpecConstantComposite" => {
            lowering(|call| lower_composite(call, Op::SpecConstantComposite))
        }
        "ConstantComposite" => lowering(|call| lower_composite(call, Op::ConstantComposite)),
        _ => None,
    }
}

fn lower_scalar(call: &mut Call<'_, '_>) -> Result<Value> {
    let (id, default) = (call.literal(call.arg(0)?)?, call.arg(1)?);
    let bits = call
        .b
        .module
        .int_value(default)
        .ok_or_else(|| call.error("The default value is not a constant"))?;
    let (ty, module) = (call.ty, &mut *call.b.module);
    let constant = call
        .shared
        .spec_constants
        .entry((id, ty, default))
        .or_insert_with(|| module.add_spec_constant(id, ty, bits));
    Ok(*constant)
}

fn lower_composite(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    if call.args.iter().any(|part| part.global().is_none()) {
        return Err(call.error("A part of a constant composite is not a constant"));
    }
    let parts: OperandList = call.args.iter().copied().map(Operand::Value).collect();
    Ok(call.b.module.intern(op, Some(call.ty), &parts).into())
}

//! Tests such as `isnan`, `isless` and `any`, which answer with integers rather than booleans.

use rspv_ir::{Op, Result, TargetEnv, Value};

use super::{Family, spirv};
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::{Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: false };

const FUNCTIONS: [(&str, Op); 16] = [
    ("any", Op::Any),
    ("all", Op::All),
    ("isnan", Op::IsNan),
    ("isinf", Op::IsInf),
    ("isfinite", Op::IsFinite),
    ("isnormal", Op::IsNormal),
    ("signbit", Op::SignBitSet),
    ("isequal", Op::FOrdEqual),
    ("isnotequal", Op::FUnordNotEqual),
    ("isgreater", Op::FOrdGreaterThan),
    ("isgreaterequal", Op::FOrdGreaterThanEqual),
    ("isless", Op::FOrdLessThan),
    ("islessequal", Op::FOrdLessThanEqual),
    ("islessgreater", Op::FOrdNotEqual),
    ("isordered", Op::Ordered),
    ("isunordered", Op::Unordered),
];

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.opencl_name()?;
    let &(_, op) = FUNCTIONS.iter().find(|&&(known, _)| known == name)?;
    let first = *declaration.types.first()?;
    match op {
        Op::Any | Op::All if declaration.module.is_int(first) => {
            lowering(move |call| test_sign_bits(call, op))
        }
        _ if declaration.module.is_float(first) => lowering(move |call| call.forward(op)),
        _ => None,
    }
}

fn test_sign_bits(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    let ty = call.arg_type(0)?;
    let zero = call.b.module.const_zero(ty);
    let is_negative = call.b.compare(Op::SLessThan, call.arg(0)?, zero)?;
    match call.b.module.vector_len(ty) {
        Some(_) => call.operation(op, &[is_negative]),
        None => call.bool_result(is_negative),
    }
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let Some(&(name, op)) = FUNCTIONS.iter().find(|&&(_, op)| op == raising.op) else {
        return Ok(None);
    };
    let friendly = if raising.env == TargetEnv::SpvIr { spirv::callee(raising) } else { None };
    let is_opencl = friendly.is_none();
    let callee = friendly.unwrap_or_else(|| callee![name]);
    let (mut value, source) = (raising.arg(0)?, raising.arg_type(0)?);
    let module = &mut *raising.b.module;
    // No calling convention passes a vector of booleans: bytes stand for it.
    let byte = module.int_type(8);
    let bytes = module.shaped_like(source, byte);
    if module.vector_len(raising.ty).is_none() {
        if matches!(op, Op::Any | Op::All) {
            value = raising.b.convert(Op::SConvert, bytes, value)?;
        }
        let ty = if is_opencl { raising.b.module.int_type(32) } else { raising.ty };
        let answer = raising.call(callee.returning(ty), &[value])?;
        return raising.b.convert(Op::UConvert, raising.ty, answer).map(Some);
    }
    let lane = module.int_type(module.scalar_width(source).filter(|_| is_opencl).unwrap_or(8));
    let lanes = module.shaped_like(source, lane);
    let answer = raising.call(callee.returning(lanes), &[value])?;
    raising.b.convert(Op::UConvert, raising.ty, answer).map(Some)
}

//! Intrinsics that inform an optimiser and compute nothing.

use super::{Call, is_convergence};
use crate::forward::legalise::code::Code;
use crate::forward::undefined::without_undefined;
use rspv_ir::entity::EntitySet;
use rspv_ir::{Extension, Llvm, Op, OpExt, Result, Type, Value};

pub(super) fn expand(c: &mut Code<'_, '_>, call: &Call) -> Result<Option<Value>> {
    let has_hints = c.consumer.allows(Extension::SPV_KHR_expect_assume);
    let has_fence = c.consumer.allows(Extension::SPV_EXT_arithmetic_fence)
        || c.consumer.allows(Extension::SPV_INTEL_arithmetic_fence);
    Ok(Some(match call.op {
        Llvm::Freeze => freeze(c, call)?,
        Llvm::Assume if has_hints => {
            c.effect(Op::AssumeTrueKHR, &[call.arg(0)?.into()]);
            return Ok(None);
        }
        Llvm::Expect | Llvm::ExpectWithProbability
            if has_hints && !c.consumer.lacks_int(c.module, c.module.scalar_of(call.ty)) =>
        {
            call.becomes(c, Op::ExpectKHR, &call.args::<2>()?)
        }
        Llvm::ArithmeticFence if has_fence => {
            call.becomes(c, Op::ArithmeticFenceEXT, &[call.arg(0)?])
        }
        Llvm::Expect
        | Llvm::ExpectWithProbability
        | Llvm::ArithmeticFence
        | Llvm::Identity
        | Llvm::Annotated => c.convert(Op::Bitcast, call.ty, call.arg(0)?)?,
        Llvm::IsConstant => {
            let constant = is_constant(c, call.arg(0)?);
            c.module.const_bool(constant)
        }
        Llvm::Allow => c.module.const_bool(true),
        Llvm::Hint if c.module.type_op(call.ty) != Op::TypeVoid => c.module.const_zero(call.ty),
        Llvm::Hint | Llvm::Assume | Llvm::DebugTrap => return Ok(None),
        op if is_convergence(op) => return Ok(None),
        _ => return Err(call.refuse("to SPIR-V")),
    }))
}

fn freeze(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    if c.consumer.allows(Extension::SPV_KHR_poison_freeze)
        && !holds_spare_bits(c, call.ty, &mut EntitySet::new())
    {
        return Ok(call.becomes(c, Op::FreezeKHR, &[call.arg(0)?]));
    }
    let value = without_undefined(c.module, call.arg(0)?);
    if !c.module.target.has_poison || is_constant(c, value) {
        return Ok(value);
    }
    Ok(call.becomes(c, Llvm::Freeze, &[value]))
}

/// Whether `ty` holds an integer that becomes a wider one. Freezing that could set its spare bits.
fn holds_spare_bits(c: &Code<'_, '_>, ty: Type, seen: &mut EntitySet<Type>) -> bool {
    let mut parts = c.module.globals.operands(ty.0).iter().filter_map(|part| part.ty());
    c.consumer.lacks_int(c.module, ty)
        || c.module.member_type(ty, 0).is_some()
            && seen.insert(ty)
            && parts.any(|part| holds_spare_bits(c, part, seen))
}

/// Whether the bits of `value` are known now, which those of an address are not.
pub fn is_constant(c: &Code<'_, '_>, value: Value) -> bool {
    match c.definition(value) {
        (Op::Constant | Op::ConstantTrue | Op::ConstantFalse, _) => true,
        (Op::ConstantComposite, parts) => {
            parts.iter().filter_map(|part| part.value()).all(|part| is_constant(c, part))
        }
        (op, _) => op.is_blank(),
    }
}

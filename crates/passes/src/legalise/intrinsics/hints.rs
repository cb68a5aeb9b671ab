//! Intrinsics that inform an optimiser and compute nothing.

use super::super::code::{Code, Values};
use super::{Call, is_convergence};
use rspv_ir::{Extension, Llvm, Op, Result, Value};

pub(super) fn expand(c: &mut Code<'_, '_>, call: &Call) -> Result<Option<Value>> {
    let has_hints = c.target.allows(Extension::SPV_KHR_expect_assume);
    let has_fence = c.target.allows(Extension::SPV_EXT_arithmetic_fence)
        || c.target.allows(Extension::SPV_INTEL_arithmetic_fence);
    Ok(Some(match call.op {
        Llvm::Freeze => defined(c, call.arg(0)?),
        Llvm::Assume if has_hints => {
            c.effect(Op::AssumeTrueKHR, &[call.arg(0)?.into()]);
            return Ok(None);
        }
        Llvm::Expect | Llvm::ExpectWithProbability
            if has_hints && !c.target.lacks_int(c.module, c.module.scalar_of(call.ty)) =>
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

/// `value` with zero for each part of it that is plainly undefined. SPIR-V has no poison.
fn defined(c: &mut Code<'_, '_>, value: Value) -> Value {
    let ty = c.ty(value);
    match c.definition(value) {
        (Op::Undef, _) => c.module.const_zero(ty),
        (Op::ConstantComposite, parts) => {
            let parts: Values = parts.iter().filter_map(|part| part.value()).collect();
            let parts: Values = parts.into_iter().map(|part| defined(c, part)).collect();
            c.module.const_composite(ty, &parts)
        }
        _ => value,
    }
}

/// Whether the bits of `value` are known now, which those of an address are not.
fn is_constant(c: &Code<'_, '_>, value: Value) -> bool {
    match c.definition(value) {
        (Op::Constant | Op::ConstantTrue | Op::ConstantFalse | Op::ConstantNull | Op::Undef, _) => {
            true
        }
        (Op::ConstantComposite, parts) => {
            parts.iter().filter_map(|part| part.value()).all(|part| is_constant(c, part))
        }
        _ => false,
    }
}

//! Floating-point extremes and conversions, with LLVM's rules for NaNs and signed zeros.

use super::{Call, class, variants};
use crate::forward::legalise::code::Code;
use crate::forward::legalise::consumer::is_standard;
use rspv_ir::{Decoration, FPFastMathMode, Glsl, Llvm, Op, OpenCl, Result, Value};

pub(super) fn expand(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    if call.op == Llvm::GetRounding {
        const TO_NEAREST: u64 = 1;
        return Ok(c.module.const_int(call.ty, TO_NEAREST));
    }
    let (value, half) = (call.arg(0)?, c.module.float_type(16));
    Ok(match call.op {
        Llvm::IsFpClass => class::test(c, value, call.immediate(c, 1)?)?,
        Llvm::FpToSiSat | Llvm::FpToUiSat => {
            saturate(c, value, c.width_of(call.ty), call.op == Llvm::FpToSiSat)?
        }
        Llvm::Canonicalize => {
            let one = c.float(value, 1.0)?;
            c.op(Op::FMul, value, one)
        }
        Llvm::FpTruncRound => {
            let result = call.becomes(c, Op::FConvert, &[value]);
            match variants::rounding_mode(c, call) {
                Some(mode) if c.module.target.has_conversion_modes => {
                    c.decorated(result, Decoration::FPRoundingMode, &[mode.0.into()])
                }
                _ => return Err(call.refuse("for this rounding mode and target")),
            }
        }
        Llvm::ConvertFromFp16 => {
            let narrow = c.with_bits(half, value);
            c.convert(Op::FConvert, call.ty, narrow)?
        }
        Llvm::ConvertToFp16 => {
            let narrow = c.convert(Op::FConvert, half, value)?;
            c.bits(narrow)
        }
        op if matches!(op, Llvm::Maxnum | Llvm::Minnum) || ignores_special_values(c, call) => {
            call.becomes(c, native_extreme(c, op), &call.args::<2>()?)
        }
        op => extreme(c, op, value, call.arg(1)?),
    })
}

/// Whether the call's flags say that NaNs and the sign of zero do not matter.
fn ignores_special_values(c: &Code<'_, '_>, call: &Call) -> bool {
    let flags = c.func.insts.decoration_word(call.inst, Decoration::FPFastMathMode).unwrap_or(0);
    let both = FPFastMathMode::NotNaN.0 | FPFastMathMode::NSZ.0;
    flags & FPFastMathMode::Fast.0 != 0 || flags & both == both
}

fn is_maximum(op: Op) -> bool {
    matches!(op, Llvm::Maxnum | Llvm::Maximum | Llvm::Maximumnum)
}

/// The instruction that prefers a number to a NaN, and takes either zero.
fn native_extreme(c: &Code<'_, '_>, op: Op) -> Op {
    match (c.module.target.uses_glsl(), is_maximum(op)) {
        (false, true) => OpenCl::Fmax,
        (false, false) => OpenCl::Fmin,
        (true, true) => Glsl::NMax,
        (true, false) => Glsl::NMin,
    }
}

/// One of LLVM's three maxima and three minima.
pub fn extreme(c: &mut Code<'_, '_>, op: Op, a: Value, b: Value) -> Value {
    let native = native_extreme(c, op);
    let loose = c.op(native, a, b);
    if matches!(op, Llvm::Maxnum | Llvm::Minnum) {
        return loose;
    }
    // Equal numbers differ at most in the sign of zero.
    let (equal, negative) = (c.test(Op::FOrdEqual, a, b), c.is_negative(a));
    let of_equals =
        if is_maximum(op) { c.choose(negative, b, a) } else { c.choose(negative, a, b) };
    let number = c.choose(equal, of_equals, loose);
    if matches!(op, Llvm::Maximumnum | Llvm::Minimumnum) {
        return number;
    }
    let (unordered, nan) = (c.test(Op::Unordered, a, b), c.op(Op::FAdd, a, b));
    c.choose(unordered, nan, number)
}

/// The nearest integer of `width` bits towards zero, and 0 for a NaN.
fn saturate(c: &mut Code<'_, '_>, value: Value, width: u32, signed: bool) -> Result<Value> {
    let op = if signed { Op::ConvertFToS } else { Op::ConvertFToU };
    if c.module.target.has_conversion_modes && width <= 64 {
        let ty = c.ints_like(value, if is_standard(width) { width } else { 64 });
        let converted = c.make(op, ty, &[value]);
        let mut result = c.decorated(converted, Decoration::SaturatedConversion, &[]);
        if !is_standard(width) {
            result = c.clamp_to_width(result, width, signed);
        }
        if !signed {
            // Intel's CPU runtime saturates a NaN upwards here, against the specification.
            let is_number = c.test(Op::FOrdEqual, value, value);
            result = c.choose(is_number, result, 0);
        }
        return Ok(c.resize(result, width, false));
    }
    let (ty, digits) = (c.ints_like(value, width), width - u32::from(signed));
    let bound = 2f64.powi(digits as i32);
    let (above, below) =
        (c.float(value, bound)?, c.float(value, if signed { -bound } else { 0.0 })?);
    let (most, least, zero) =
        (c.mask(ty, 0..digits), c.mask(ty, digits..width), c.module.const_zero(ty));
    let mut result = c.make(op, ty, &[value]);
    for (test, bound, limit) in [
        (Op::FOrdGreaterThanEqual, above, most),
        (Op::FOrdLessThanEqual, below, least),
        (Op::FUnordNotEqual, value, zero),
    ] {
        let outside = c.test(test, value, bound);
        result = c.choose(outside, limit, result);
    }
    Ok(result)
}

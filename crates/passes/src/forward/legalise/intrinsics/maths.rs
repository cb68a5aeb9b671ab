//! The maths library, in OpenCL.std or GLSL.std.450.

use super::{Call, evaluate};
use crate::forward::legalise::code::{Code, Values};
use rspv_ir::{Access, Error, Extension, Glsl, Llvm, Op, OpenCl, Ops, Result, Type, Value};
use std::f64::consts::{LOG2_10, LOG10_2, PI};

pub(super) fn expand(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let (op, x, glsl) = (call.op, call.arg(0)?, c.module.target.uses_glsl());
    if glsl && Ops::TRANSCENDENTAL.has(op) && c.width(x) > 32 {
        return Err(call.refuse("for doubles in a shader"));
    }
    if let Some(direct) = direct(c, call) {
        let arguments: Values =
            call.operands.iter().filter_map(|operand| operand.value()).collect();
        return Ok(call.becomes(c, direct, &arguments));
    }
    match op {
        Llvm::FMulAdd => multiply_then_add(c, call),
        Llvm::Lrint | Llvm::Llrint | Llvm::Lround | Llvm::Llround => {
            let rounding =
                if matches!(op, Llvm::Lrint | Llvm::Llrint) { Llvm::Rint } else { Llvm::Round };
            let whole = apply(c, call, rounding, &[x])?;
            Ok(c.make(Op::ConvertFToS, call.ty, &[whole]))
        }
        Llvm::Ldexp => {
            let exponent = exponent(c, call.arg(1)?);
            Ok(call.becomes(c, if glsl { Glsl::Ldexp } else { OpenCl::Ldexp }, &[x, exponent]))
        }
        Llvm::Frexp | Llvm::Modf => split(c, call, x),
        Llvm::Sincos | Llvm::Sincospi => {
            let (sine, cosine) = if op == Llvm::Sincospi && !glsl {
                (c.unary(OpenCl::Sinpi, x), c.unary(OpenCl::Cospi, x))
            } else {
                let angle = if op == Llvm::Sincos { x } else { scale(c, x, PI)? };
                (apply(c, call, Llvm::Sin, &[angle])?, apply(c, call, Llvm::Cos, &[angle])?)
            };
            Ok(c.pair(call.ty, sine, cosine))
        }
        Llvm::Powi if !glsl => {
            let power = exponent(c, call.arg(1)?);
            let power = c.spread(power, x);
            Ok(call.becomes(c, OpenCl::Pown, &[x, power]))
        }
        _ => for_shader(c, call, x),
    }
}

/// The one instruction that does the call's work with its arguments.
fn direct(c: &Code<'_, '_>, call: &Call) -> Option<Op> {
    let exact = |kernel, glsl| (kernel, kernel, glsl);
    let (precise, quick, glsl) = match call.op {
        Llvm::Acos => exact(OpenCl::Acos, Some(Glsl::Acos)),
        Llvm::Asin => exact(OpenCl::Asin, Some(Glsl::Asin)),
        Llvm::Atan => exact(OpenCl::Atan, Some(Glsl::Atan)),
        Llvm::Atan2 => exact(OpenCl::Atan2, Some(Glsl::Atan2)),
        Llvm::Cosh => exact(OpenCl::Cosh, Some(Glsl::Cosh)),
        Llvm::Sinh => exact(OpenCl::Sinh, Some(Glsl::Sinh)),
        Llvm::Tanh => exact(OpenCl::Tanh, Some(Glsl::Tanh)),
        Llvm::Pow => exact(OpenCl::Pow, Some(Glsl::Pow)),
        Llvm::Cos => (OpenCl::Cos, OpenCl::NativeCos, Some(Glsl::Cos)),
        Llvm::Sin => (OpenCl::Sin, OpenCl::NativeSin, Some(Glsl::Sin)),
        Llvm::Tan => (OpenCl::Tan, OpenCl::NativeTan, Some(Glsl::Tan)),
        Llvm::Exp => (OpenCl::Exp, OpenCl::NativeExp, Some(Glsl::Exp)),
        Llvm::Exp2 => (OpenCl::Exp2, OpenCl::NativeExp2, Some(Glsl::Exp2)),
        Llvm::Exp10 => (OpenCl::Exp10, OpenCl::NativeExp10, None),
        Llvm::Log => (OpenCl::Log, OpenCl::NativeLog, Some(Glsl::Log)),
        Llvm::Log2 => (OpenCl::Log2, OpenCl::NativeLog2, Some(Glsl::Log2)),
        Llvm::Log10 => (OpenCl::Log10, OpenCl::NativeLog10, None),
        Llvm::Sqrt => (OpenCl::Sqrt, OpenCl::NativeSqrt, Some(Glsl::Sqrt)),
        Llvm::Fabs => exact(OpenCl::Fabs, Some(Glsl::FAbs)),
        Llvm::Copysign => exact(OpenCl::Copysign, None),
        Llvm::Ceil => exact(OpenCl::Ceil, Some(Glsl::Ceil)),
        Llvm::Floor => exact(OpenCl::Floor, Some(Glsl::Floor)),
        Llvm::Trunc => exact(OpenCl::Trunc, Some(Glsl::Trunc)),
        Llvm::Rint | Llvm::NearbyInt | Llvm::RoundEven => {
            exact(OpenCl::Rint, Some(Glsl::RoundEven))
        }
        Llvm::Round => exact(OpenCl::Round, None),
        Llvm::Fma if c.consumer.allows(Extension::SPV_KHR_fma) => return Some(Op::FmaKHR),
        Llvm::Fma => exact(OpenCl::Fma, None),
        Llvm::FMulAdd if c.consumer.options.fmuladd_as_mad => exact(OpenCl::Mad, Some(Glsl::Fma)),
        _ => return None,
    };
    // OpenCL's native functions are for `float` alone.
    let may_be_quick = call.approximate && c.width_of(call.ty) == 32;
    if c.module.target.uses_glsl() {
        glsl
    } else {
        Some(if may_be_quick { quick } else { precise })
    }
}

/// Another intrinsic, whose result has the type of its first argument.
fn apply(c: &mut Code<'_, '_>, call: &Call, op: Op, arguments: &[Value]) -> Result<Value> {
    let ty = c.ty(arguments[0]);
    evaluate(c, &call.with(op, ty, arguments))
}

pub(super) fn multiply_then_add(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let [a, b, addend] = call.args()?;
    let product = call.becomes(c, Op::FMul, &[a, b]);
    Ok(call.becomes(c, Op::FAdd, &[product, addend]))
}

fn scale(c: &mut Code<'_, '_>, value: Value, factor: f64) -> Result<Value> {
    let factor = c.float(value, factor)?;
    Ok(c.op(Op::FMul, value, factor))
}

/// The nearest 32-bit exponent.
fn exponent(c: &mut Code<'_, '_>, value: Value) -> Value {
    let near = if c.width(value) > 32 { c.clamp_to_width(value, 32, true) } else { value };
    c.resize(near, 32, true)
}

/// `frexp` and `modf`, which have two results.
fn split(c: &mut Code<'_, '_>, call: &Call, x: Value) -> Result<Value> {
    let (ty, is_frexp) = (c.ty(x), call.op == Llvm::Frexp);
    let wanted =
        c.module.member_type(call.ty, 1).ok_or_else(|| Error::invalid("a result is no pair"))?;
    let made = if is_frexp { c.ints_like(x, 32) } else { ty };
    let (first, mut second) = if c.consumer.lacks_vector(c.module, ty) {
        let scalar = c.module.scalar_of(made);
        let pairs = c.lanes(x).into_iter().map(|lane| split_whole(c, is_frexp, lane, scalar));
        let (firsts, seconds): (Values, Values) = pairs.collect::<Result<_>>()?;
        (c.assemble(ty, &firsts), c.assemble(made, &seconds))
    } else {
        split_whole(c, is_frexp, x, made)?
    };
    if is_frexp {
        second = c.resize(second, c.width_of(wanted), true);
    }
    Ok(c.pair(call.ty, first, second))
}

fn split_whole(
    c: &mut Code<'_, '_>,
    is_frexp: bool,
    x: Value,
    second: Type,
) -> Result<(Value, Value)> {
    let ty = c.ty(x);
    if c.module.target.uses_glsl() {
        let both = c.module.tuple_type(&[ty, second]);
        let both = c.make(if is_frexp { Glsl::FrexpStruct } else { Glsl::ModfStruct }, both, &[x]);
        return Ok((c.extract(both, 0)?, c.extract(both, 1)?));
    }
    let slot = c.local(second, None);
    let first = c.make(if is_frexp { OpenCl::Frexp } else { OpenCl::Modf }, ty, &[x, slot]);
    Ok((first, c.load(second, slot, Access::new(0, false))?))
}

/// What OpenCL.std has and GLSL.std.450 lacks.
fn for_shader(c: &mut Code<'_, '_>, call: &Call, x: Value) -> Result<Value> {
    Ok(match call.op {
        Llvm::Exp10 => {
            let power = scale(c, x, LOG2_10)?;
            c.unary(Glsl::Exp2, power)
        }
        Llvm::Log10 => {
            let bits = c.unary(Glsl::Log2, x);
            scale(c, bits, LOG10_2)?
        }
        Llvm::Copysign => {
            let (size, negative) = (c.unary(Glsl::FAbs, x), c.is_negative(call.arg(1)?));
            let negated = c.unary(Op::FNegate, size);
            c.choose(negative, negated, size)
        }
        Llvm::Round => {
            // GLSL may round a half either way. Twice the fraction is exact.
            let whole = c.unary(Glsl::Trunc, x);
            let fraction = c.op(Op::FSub, x, whole);
            let doubled = scale(c, fraction, 2.0)?;
            let (step, zero) = (c.unary(Glsl::Trunc, doubled), c.float(x, 0.0)?);
            let (moves, moved) =
                (c.test(Op::FOrdNotEqual, step, zero), c.op(Op::FAdd, whole, step));
            c.choose(moves, moved, whole)
        }
        _ => integer_power(c, x, call.arg(1)?)?,
    })
}

/// Squares and multiplies, since GLSL's `pow` is undefined for a negative base.
fn integer_power(c: &mut Code<'_, '_>, base: Value, power: Value) -> Result<Value> {
    let (one, negative) = (c.float(base, 1.0)?, c.slt(power, 0));
    let count = c.negate_if(negative, power);
    let last = c.repeat(&[one, base, count], |c, state| {
        let (odd, product) = (c.resize(state[2], 1, false), c.op(Op::FMul, state[0], state[1]));
        let next = [
            c.choose(odd, product, state[0]),
            c.op(Op::FMul, state[1], state[1]),
            c.lshr(state[2], 1),
        ];
        Ok((Values::from_slice(&next), c.ne(next[2], 0)))
    })?;
    let inverse = c.op(Op::FDiv, one, last[0]);
    Ok(c.choose(negative, inverse, last[0]))
}

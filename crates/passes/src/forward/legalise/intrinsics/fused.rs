//! `llvm.fma` for a shader. GLSL's `Fma` may round its product, and few devices have `OpFmaKHR`, so
//! the one rounding that LLVM promises is done in integers of twice the float's width.

use super::class::Format;
use super::{Call, leading_zeros, maths};
use crate::forward::legalise::code::Code;
use rspv_ir::{Capability, Decoration, Extension, Glsl, Op, Result, Value};

/// `digits * 2^exponent`, with a sign.
#[derive(Clone, Copy)]
struct Term {
    negative: Value,
    digits: Value,
    /// A signed integer of 32 bits.
    exponent: Value,
}

pub(super) fn expand(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let [x, y, z] = call.args()?;
    let must_fuse = c.func.insts.decoration(call.inst, Decoration::NoContraction).is_some();
    if c.module.declares(Capability::FMAKHR)
        || must_fuse && c.consumer.options.allows(Extension::SPV_KHR_fma)
    {
        return Ok(call.becomes(c, Op::FmaKHR, &[x, y, z]));
    }
    if !must_fuse {
        return Ok(call.becomes(c, Glsl::Fma, &[x, y, z]));
    }
    let format = c.format(call.ty)?;
    let [(x, x_finite), (y, y_finite), (addend, addend_finite)] =
        [x, y, z].map(|value| unpack(c, format, value));
    let product = Term {
        negative: c.xor(x.negative, y.negative),
        digits: c.mul(x.digits, y.digits),
        exponent: c.add(x.exponent, y.exponent),
    };
    let exact = sum(c, product, addend);
    let bits = round(c, format, exact);
    let rounded = c.with_bits(call.ty, bits);
    let fused = c.choose(addend_finite, rounded, z);
    // A product that is zero or not finite is exact.
    let (finite, nonzero) = (c.and(x_finite, y_finite), c.ne(product.digits, 0));
    let (is_ordinary, unfused) = (c.and(finite, nonzero), maths::multiply_then_add(c, call)?);
    Ok(c.choose(is_ordinary, fused, unfused))
}

/// The exponent of the last digit of a subnormal number.
fn least_exponent(format: Format) -> i32 {
    1 - (format.bias() + format.fraction) as i32
}

/// A float's value, and whether it is finite.
fn unpack(c: &mut Code<'_, '_>, format: Format, value: Value) -> (Term, Value) {
    let (bits, all_ones) = (c.bits(value), 2 * format.bias() + 1);
    let (negative, wide) = (c.slt(bits, 0), c.resize(bits, 2 * format.width, false));
    let upper = c.lshr(bits, format.fraction);
    let upper = c.resize(upper, 32, false);
    let field = c.and(upper, all_ones);
    let ty = c.ty(wide);
    let fraction = c.mask(ty, 0..format.fraction);
    let leading = c.mask(ty, format.fraction..format.fraction + 1);
    let (fraction, is_subnormal) = (c.and(wide, fraction), c.eq(field, 0));
    let normal = c.or(fraction, leading);
    let exponent = c.extreme(Op::UGreaterThan, field, 1);
    let term = Term {
        negative,
        digits: c.choose(is_subnormal, fraction, normal),
        exponent: c.add(exponent, least_exponent(format) - 1),
    };
    (term, c.ne(field, all_ones))
}

/// The same value with `spare` leading zeros. Zero gets an exponent below that of any other.
fn normalise(c: &mut Code<'_, '_>, term: Term, spare: u32) -> Term {
    let (width, is_nonzero) = (c.width(term.digits), c.ne(term.digits, 0));
    let at_least_one = c.or(term.digits, 1);
    let zeros = leading_zeros(c, at_least_one);
    let zeros = c.resize(zeros, 32, false);
    let shift = c.sub(zeros, spare);
    let (amount, exponent) = (c.resize(shift, width, false), c.sub(term.exponent, shift));
    let exponent = c.choose(is_nonzero, exponent, -(1 << 16));
    Term { digits: c.shl(term.digits, amount), exponent, ..term }
}

/// Shifts right, and sets the last digit if any that fell off was set.
fn shift_sticky(c: &mut Code<'_, '_>, digits: Value, amount: Value) -> Value {
    let width = c.width(digits);
    let amount = c.extreme(Op::ULessThan, amount, width - 1);
    let amount = c.resize(amount, width, false);
    let kept = c.lshr(digits, amount);
    let restored = c.shl(kept, amount);
    let (is_exact, marked) = (c.eq(restored, digits), c.or(kept, 1));
    c.choose(is_exact, kept, marked)
}

/// Exact but for a sticky last digit, which lies far below those that rounding keeps.
fn sum(c: &mut Code<'_, '_>, one: Term, other: Term) -> Term {
    let terms = [one, other].map(|term| normalise(c, term, 1));
    let exponent = c.extreme(Op::SGreaterThan, terms[0].exponent, terms[1].exponent);
    let [first, second] = terms.map(|term| {
        let gap = c.sub(exponent, term.exponent);
        shift_sticky(c, term.digits, gap)
    });
    let (subtracts, is_smaller) = (c.xor(one.negative, other.negative), c.ult(first, second));
    let turns = c.and(subtracts, is_smaller);
    let second = c.negate_if(subtracts, second);
    let total = c.add(first, second);
    // Terms that cancel give +0.
    let (sign, is_nonzero) = (c.xor(one.negative, turns), c.ne(total, 0));
    Term { negative: c.and(sign, is_nonzero), digits: c.negate_if(turns, total), exponent }
}

/// The bits of the nearest float, with ties to even.
fn round(c: &mut Code<'_, '_>, format: Format, term: Term) -> Value {
    let (term, wide) = (normalise(c, term, 0), 2 * format.width);
    let last = c.add(term.exponent, wide - format.fraction - 1);
    let last = c.extreme(Op::SGreaterThan, last, least_exponent(format));
    // Two more digits tell below, at and above a half.
    let dropped = c.sub(last, term.exponent);
    let dropped = c.sub(dropped, 2);
    let quarters = shift_sticky(c, term.digits, dropped);
    let whole = c.lshr(quarters, 2);
    let odd = c.and(whole, 1);
    let bias = c.add(odd, 1);
    let nudged = c.add(quarters, bias);
    let digits = c.lshr(nudged, 2);
    // The leading digit, and any carry, adds itself to the exponent's field.
    let field = c.sub(last, least_exponent(format));
    let field = c.resize(field, wide, false);
    let field = c.shl(field, format.fraction);
    let (size, ty) = (c.add(field, digits), c.ty(digits));
    let infinity = c.mask(ty, format.fraction..format.width - 1);
    let size = c.extreme(Op::ULessThan, size, infinity);
    let size = c.resize(size, format.width, false);
    let ty = c.ty(size);
    let sign = c.mask(ty, format.width - 1..format.width);
    let negated = c.or(size, sign);
    c.choose(term.negative, negated, size)
}

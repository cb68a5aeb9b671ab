//! Conversions between floats and integers of several limbs.

use super::limbs;
use crate::forward::legalise::code::{Code, Values};
use crate::forward::legalise::intrinsics::leading_zeros;
use rspv_ir::{Error, Glsl, Op, OpenCl, Result, Type, Value};

/// The nearest float of type `ty`.
pub(super) fn from_limbs(
    c: &mut Code<'_, '_>,
    ty: Type,
    mut limbs: Values,
    signed: bool,
) -> Result<Value> {
    let negative = if signed { limbs::is_negative(c, &limbs) } else { c.module.const_bool(false) };
    limbs = limbs::negate_if(c, negative, &limbs);
    let size = if c.width_of(ty) > c.width(limbs[0]) {
        add_up(c, ty, &limbs)?
    } else {
        round(c, ty, &limbs)
    };
    let negated = c.unary(Op::FNegate, size);
    Ok(c.choose(negative, negated, size))
}

/// A double from words. Each converts exactly, so only their sum is rounded.
fn add_up(c: &mut Code<'_, '_>, ty: Type, words: &[Value]) -> Result<Value> {
    let &[low, high] = words else {
        return Err(Error::unsupported(
            "An integer of over 64 bits converts to a double only with the capability Int64.",
        ));
    };
    let [low, high] = [low, high].map(|word| c.make(Op::ConvertUToF, ty, &[word]));
    let weight = c.float(high, 2f64.powi(32))?;
    let high = c.op(Op::FMul, high, weight);
    Ok(c.op(Op::FAdd, high, low))
}

/// A float that has fewer digits than one limb.
fn round(c: &mut Code<'_, '_>, ty: Type, limbs: &[Value]) -> Value {
    let width = c.width(limbs[0]);
    // The highest limb that is not zero, the next, the rest in one, and the weight of the first.
    let zero = c.number(limbs[0], 0);
    let (mut window, mut rest) = (Values::from_slice(&[limbs[0], zero, zero, zero]), zero);
    for (pair, index) in limbs.windows(2).zip(1..) {
        let (is_set, weight) = (c.ne(pair[1], 0), c.number(zero, width * index));
        window = limbs::choose(c, is_set, &[pair[1], pair[0], rest, weight], &window);
        rest = c.or(rest, pair[0]);
    }
    let (high, low, rest, weight) = (window[0], window[1], window[2], window[3]);
    // The lowest limb converts as it is. No other can be zero here.
    let (zeros, is_lowest) = (leading_zeros(c, high), c.eq(weight, 0));
    let shift = c.choose(is_lowest, zero, zeros);
    let (top, left_over) = (limbs::funnel(c, true, high, low, shift), c.shl(low, shift));
    // Any bit that does not fit tips a tie.
    let lost = c.or(left_over, rest);
    let inexact = c.ne(lost, 0);
    let sticky = c.resize(inexact, width, false);
    let (top, exponent) = (c.or(top, sticky), c.sub(weight, shift));
    let (rounded, exponent) = (c.make(Op::ConvertUToF, ty, &[top]), c.resize(exponent, 32, false));
    c.op(if c.module.target.uses_glsl() { Glsl::Ldexp } else { OpenCl::Ldexp }, rounded, exponent)
}

/// The words of the integer part of a double, which has more digits than one. Each step is exact.
fn take_apart(c: &mut Code<'_, '_>, value: Value, count: u32) -> Result<Values> {
    let (word, mut rest) = (c.module.int_type(32), c.unary(Glsl::FAbs, value));
    let mut words = Values::new();
    for index in (0..count as i32).rev() {
        let [weight, inverse] =
            [32, -32].map(|step| c.float(value, 2f64.powi(step * index.min(31))));
        let scaled = c.op(Op::FMul, rest, inverse?);
        let digit = c.unary(Glsl::Trunc, scaled);
        let taken = c.op(Op::FMul, digit, weight?);
        rest = c.op(Op::FSub, rest, taken);
        words.insert(0, c.make(Op::ConvertFToU, word, &[digit]));
    }
    let zero = c.float(value, 0.0)?;
    let negative = c.test(Op::FOrdLessThan, value, zero);
    Ok(limbs::negate_if(c, negative, &words))
}

/// The integer part of `value`, in `count` limbs of `width` bits.
pub(super) fn to_limbs(
    c: &mut Code<'_, '_>,
    mut value: Value,
    width: u32,
    count: u32,
) -> Result<Values> {
    if c.width(value) > width {
        return take_apart(c, value, count);
    }
    if !c.module.target.has_all_integers && c.width(value) < 32 {
        // The bits of a narrower float would be an integer that the shader may lack.
        let single = c.module.float_type(32);
        value = c.convert(Op::FConvert, single, value)?;
    }
    let (ty, limb) = (c.ty(value), c.module.int_type(width));
    let (format, magnitude) = (c.format(ty)?, c.magnitude(value));
    let bits = c.resize(magnitude, width, false);
    let [fraction, hidden] =
        [0..format.fraction, format.fraction..format.fraction + 1].map(|bits| c.mask(limb, bits));
    let (fraction, biased) = (c.and(bits, fraction), c.lshr(bits, format.fraction));
    let (digits, up) = (c.or(fraction, hidden), c.sub(biased, format.bias() + format.fraction));
    let (zero, shrinks) = (c.number(up, 0), c.slt(up, 0));
    let down = c.sub(zero, up);
    let down = c.extreme(Op::ULessThan, down, width - 1);
    let small = c.lshr(digits, down);
    let mut limbs = Values::from_elem(zero, count as usize);
    limbs[0] = c.choose(shrinks, small, digits);
    let (up, negative) = (c.choose(shrinks, zero, up), c.is_negative(value));
    let size = limbs::shift(c, Op::ShiftLeftLogical, &limbs, up);
    Ok(limbs::negate_if(c, negative, &size))
}

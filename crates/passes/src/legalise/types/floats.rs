//! Conversions between floats and integers of several limbs.

use super::super::code::{Code, Values};
use super::super::intrinsics::leading_zeros;
use super::limbs::{self, LIMB};
use rspv_ir::{Glsl, Op, OpenCl, Result, Type, Value};

/// The nearest float of type `ty`.
pub(super) fn from_limbs(
    c: &mut Code<'_, '_>,
    ty: Type,
    mut limbs: Values,
    signed: bool,
) -> Result<Value> {
    let negative = if signed { limbs::is_negative(c, &limbs) } else { c.module.const_bool(false) };
    limbs = limbs::negate_if(c, negative, &limbs);
    // The highest limb that is not zero, the next, the rest in one, and the weight of the first.
    let zero = c.number(limbs[0], 0);
    let (mut window, mut rest) = (Values::from_slice(&[limbs[0], zero, zero, zero]), zero);
    for (pair, index) in limbs.windows(2).zip(1..) {
        let (is_set, weight) = (c.ne(pair[1], 0), c.number(zero, LIMB * index));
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
    let sticky = c.resize(inexact, LIMB, false);
    let (top, exponent) = (c.or(top, sticky), c.sub(weight, shift));
    let (rounded, exponent) = (c.make(Op::ConvertUToF, ty, &[top]), c.resize(exponent, 32, false));
    let size = c.op(if c.target.shader { Glsl::Ldexp } else { OpenCl::Ldexp }, rounded, exponent);
    let negated = c.unary(Op::FNegate, size);
    Ok(c.choose(negative, negated, size))
}

/// The integer part of `value`, in `count` limbs.
pub(super) fn to_limbs(c: &mut Code<'_, '_>, value: Value, count: u32) -> Result<Values> {
    let (ty, limb) = (c.ty(value), c.module.int_type(LIMB));
    let (format, magnitude) = (c.format(ty)?, c.magnitude(value));
    let bits = c.resize(magnitude, LIMB, false);
    let [fraction, hidden] =
        [0..format.fraction, format.fraction..format.fraction + 1].map(|bits| c.mask(limb, bits));
    let (fraction, biased) = (c.and(bits, fraction), c.lshr(bits, format.fraction));
    let (digits, up) = (c.or(fraction, hidden), c.sub(biased, format.bias() + format.fraction));
    let (zero, shrinks) = (c.number(up, 0), c.slt(up, 0));
    let down = c.sub(zero, up);
    let down = c.extreme(Op::ULessThan, down, LIMB - 1);
    let small = c.lshr(digits, down);
    let mut limbs = Values::from_elem(zero, count as usize);
    limbs[0] = c.choose(shrinks, small, digits);
    let (up, negative) = (c.choose(shrinks, zero, up), c.is_negative(value));
    let size = limbs::shift(c, Op::ShiftLeftLogical, &limbs, up);
    Ok(limbs::negate_if(c, negative, &size))
}

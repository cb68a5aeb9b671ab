//! Integer arithmetic: extremes, overflow, saturation and fixed point.

use super::Call;
use crate::forward::legalise::code::Code;
use rspv_ir::{Glsl, Llvm, Op, OpenCl, Ops, Result, Value};

pub(super) fn expand(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let (op, a) = (call.op, call.arg(0)?);
    if let Some(native) = native(op, c.module.target.uses_glsl())
        .filter(|_| c.consumer.computes_with(c.width_of(call.ty)))
    {
        let count = if op == Llvm::Abs { 1 } else { 2 };
        return Ok(c.make(native, call.ty, &call.args::<2>()?[..count]));
    }
    let b = call.arg(1)?;
    let signed = is_signed(op);
    Ok(match op {
        Llvm::Abs => {
            let negative = c.slt(a, 0);
            c.negate_if(negative, a)
        }
        Llvm::SMax => c.extreme(Op::SGreaterThan, a, b),
        Llvm::SMin => c.extreme(Op::SLessThan, a, b),
        Llvm::UMax => c.extreme(Op::UGreaterThan, a, b),
        Llvm::UMin => c.extreme(Op::ULessThan, a, b),
        Llvm::SCmp | Llvm::UCmp => {
            let at_most =
                c.test(if signed { Op::SLessThanEqual } else { Op::ULessThanEqual }, a, b);
            let below = c.test(if signed { Op::SLessThan } else { Op::ULessThan }, a, b);
            let [one, zero, minus_one] =
                [1, 0, -1].map(|number| c.module.const_signed(call.ty, number));
            let not_above = c.choose(below, minus_one, zero);
            c.choose(at_most, not_above, one)
        }
        _ if Ops::WITH_OVERFLOW.has(op) => {
            let (result, overflow) = checked(c, op, a, b)?;
            c.pair(call.ty, result, overflow)
        }
        _ if Ops::SATURATING.has(op) => saturated(c, op, a, b)?,
        _ => fixed_point(c, op, a, b, call.immediate(c, 2)?),
    })
}

fn native(op: Op, is_glsl: bool) -> Option<Op> {
    Some(match (op, is_glsl) {
        (Llvm::Abs, false) => OpenCl::SAbs,
        (Llvm::SAddSat, false) => OpenCl::SAddSat,
        (Llvm::UAddSat, false) => OpenCl::UAddSat,
        (Llvm::SSubSat, false) => OpenCl::SSubSat,
        (Llvm::USubSat, false) => OpenCl::USubSat,
        (Llvm::Abs, true) => Glsl::SAbs,
        (Llvm::SMax, true) => Glsl::SMax,
        (Llvm::SMin, true) => Glsl::SMin,
        (Llvm::UMax, true) => Glsl::UMax,
        (Llvm::UMin, true) => Glsl::UMin,
        _ => return None,
    })
}

fn is_signed(op: Op) -> bool {
    matches!(
        op,
        Llvm::SCmp
            | Llvm::SAddWithOverflow
            | Llvm::SSubWithOverflow
            | Llvm::SMulWithOverflow
            | Llvm::SAddSat
            | Llvm::SSubSat
            | Llvm::SShlSat
            | Llvm::SMulFix
            | Llvm::SMulFixSat
            | Llvm::SDivFix
            | Llvm::SDivFixSat
    )
}

/// The wrapped result of a sum, difference, shift or product, and whether it overflowed.
fn checked(c: &mut Code<'_, '_>, op: Op, a: Value, b: Value) -> Result<(Value, Value)> {
    let signed = is_signed(op);
    Ok(match op {
        Llvm::SAddWithOverflow | Llvm::UAddWithOverflow | Llvm::SAddSat | Llvm::UAddSat => {
            let sum = c.add(a, b);
            (sum, wrapped(c, sum, a, b, signed))
        }
        Llvm::SSubWithOverflow | Llvm::USubWithOverflow | Llvm::SSubSat | Llvm::USubSat => {
            let difference = c.sub(a, b);
            (difference, wrapped(c, a, difference, b, signed))
        }
        Llvm::SShlSat | Llvm::UShlSat => {
            let shifted = c.shl(a, b);
            let back = c.shr(shifted, b, signed);
            (shifted, c.ne(back, a))
        }
        _ => {
            let (low, high, top) = (c.mul(a, b), c.mul_high(a, b, signed)?, c.width(a) - 1);
            let extension = if signed { c.ashr(low, top) } else { c.number(low, 0) };
            (low, c.ne(high, extension))
        }
    })
}

/// Whether `sum` is `base + step` only by wrapping: it lies on the wrong side of `base`.
fn wrapped(c: &mut Code<'_, '_>, sum: Value, base: Value, step: Value, signed: bool) -> Value {
    if !signed {
        return c.ult(sum, base);
    }
    let (fell, should_fall) = (c.slt(sum, base), c.slt(step, 0));
    c.xor(fell, should_fall)
}

fn saturated(c: &mut Code<'_, '_>, op: Op, a: Value, b: Value) -> Result<Value> {
    let (result, overflow) = checked(c, op, a, b)?;
    let limit = if is_signed(op) {
        // Each of these can only leave the range on the side of its first operand.
        let (ty, top) = (c.ty(a), c.width(a) - 1);
        let (sign, largest) = (c.ashr(a, top), c.mask(ty, 0..top));
        c.xor(sign, largest)
    } else {
        c.number(a, if op == Llvm::USubSat { 0 } else { -1 })
    };
    Ok(c.choose(overflow, limit, result))
}

/// Computes at a width where nothing overflows, and rounds down.
fn fixed_point(c: &mut Code<'_, '_>, op: Op, a: Value, b: Value, scale: u32) -> Value {
    let (width, signed) = (c.width(a), is_signed(op));
    let [a, b] = [a, b].map(|side| c.resize(side, (2 * width).next_multiple_of(32), signed));
    let mut result = if Ops::FIXED_POINT_PRODUCTS.has(op) {
        let product = c.mul(a, b);
        c.shr(product, scale, signed)
    } else {
        let scaled = c.shl(a, scale);
        if signed { divide_down(c, scaled, b) } else { c.op(Op::UDiv, scaled, b) }
    };
    if matches!(op, Llvm::SMulFixSat | Llvm::UMulFixSat | Llvm::SDivFixSat | Llvm::UDivFixSat) {
        result = c.clamp_to_width(result, width, signed);
    }
    c.resize(result, width, false)
}

fn divide_down(c: &mut Code<'_, '_>, a: Value, b: Value) -> Value {
    let (quotient, rest, signs) = (c.op(Op::SDiv, a, b), c.op(Op::SRem, a, b), c.xor(a, b));
    let (inexact, negative) = (c.ne(rest, 0), c.slt(signs, 0));
    let (too_high, lower) = (c.and(inexact, negative), c.sub(quotient, 1));
    c.choose(too_high, lower, quotient)
}

impl Code<'_, '_> {
    /// The upper half of the full product.
    pub fn mul_high(&mut self, a: Value, b: Value, signed: bool) -> Result<Value> {
        let (ty, width) = (self.ty(a), self.width(a));
        if !self.consumer.computes_with(width) {
            let [a, b] =
                [a, b].map(|side| self.resize(side, (2 * width).next_multiple_of(32), signed));
            let product = self.mul(a, b);
            let high = self.lshr(product, width);
            return Ok(self.resize(high, width, false));
        }
        if !self.module.target.uses_glsl() {
            return Ok(self.op(if signed { OpenCl::SMulHi } else { OpenCl::UMulHi }, a, b));
        }
        if self.consumer.lacks_vector(self.module, ty) {
            return self.tabulate(ty, |c, index| {
                let (a, b) = (c.lane(a, index), c.lane(b, index));
                c.mul_high(a, b, signed)
            });
        }
        let halves = self.module.tuple_type(&[ty, ty]);
        let product =
            self.make(if signed { Op::SMulExtended } else { Op::UMulExtended }, halves, &[a, b]);
        self.extract(product, 1)
    }

    /// The nearest value, of the same type, that fits in `width` bits.
    pub fn clamp_to_width(&mut self, value: Value, width: u32, signed: bool) -> Value {
        let (ty, own, digits) = (self.ty(value), self.width(value), width - u32::from(signed));
        let most = self.mask(ty, 0..digits);
        let high = self.test(
            if signed { Op::SGreaterThanEqual } else { Op::UGreaterThanEqual },
            value,
            most,
        );
        let capped = self.choose(high, most, value);
        if !signed {
            return capped;
        }
        let least = self.mask(ty, digits..own);
        let low = self.test(Op::SLessThanEqual, value, least);
        self.choose(low, least, capped)
    }
}

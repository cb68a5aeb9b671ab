//! Byte offsets as a constant plus scaled values.
//!
//! Offsets are computed in 32 bits, since no object in Vulkan is larger.

use super::bounds;
use rspv_ir::{Builder, Op, Operand, Result, Value};
use smallvec::SmallVec;

/// Beyond any offset, and small enough that sums of a few cannot overflow.
pub const FAR: i64 = 1 << 40;

/// The least and the greatest value, both included.
pub type Range = (i64, i64);

/// `(value >> shift) * stride`, where the bits shifted out are known to be zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub value: Value,
    pub shift: u32,
    pub stride: i64,
    /// Of `value >> shift`.
    pub range: Range,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Offset {
    pub constant: i64,
    pub terms: SmallVec<[Term; 2]>,
}

pub fn gcd(a: i64, b: i64) -> i64 {
    let (mut a, mut b) = (a.abs(), b.abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

pub fn product(a: i64, b: i64) -> i64 {
    a.saturating_mul(b).clamp(-FAR, FAR)
}

impl Term {
    /// A term of which nothing else is known.
    pub fn new(value: Value, stride: i64) -> Term {
        Term { value, shift: 0, stride, range: (-FAR, FAR) }
    }
}

impl Offset {
    pub fn add(&mut self, bytes: i64) {
        self.constant = self.constant.saturating_add(bytes).clamp(-FAR, FAR);
    }

    /// Adds `index * stride`. `len` is the length of the array, if the index must lie within one.
    pub fn add_index(&mut self, b: &Builder<'_>, index: Value, stride: i64, len: Option<u64>) {
        if let Some(index) = b.module.signed_value(index) {
            return self.add(product(index, stride));
        }
        let ((mut low, mut high), zeros) = bounds::of(b, index);
        if let Some(len @ 1..) = len {
            (low, high) = (low.max(0), high.min(len.min(FAR as u64) as i64 - 1));
        }
        // Only an index of bytes hides the size of what it selects.
        let shift = if stride == 1 { zeros.min(8) } else { 0 };
        if stride != 0 {
            self.terms.push(Term {
                value: index,
                shift,
                stride: stride << shift,
                range: (low >> shift, high >> shift),
            });
        }
    }

    /// What all its possible values differ by multiples of; 0 if it is constant.
    pub fn step(&self) -> i64 {
        self.terms.iter().fold(0, |step, term| gcd(step, term.stride))
    }

    pub fn range(&self) -> Range {
        let add = |(low, high): Range, term: &Term| {
            (
                low.saturating_add(product(term.range.0, term.stride)),
                high.saturating_add(product(term.range.1, term.stride)),
            )
        };
        self.terms.iter().fold((self.constant, self.constant), add)
    }

    /// The least and the greatest value that it can have in `start..end`, if it can lie there.
    pub fn within(&self, start: i64, end: i64) -> Option<Range> {
        let (low, high) = self.range();
        let (low, high, step) = (low.max(start), high.min(end - 1), self.step().max(1));
        if low > high {
            return None;
        }
        let first = low + (self.constant - low).rem_euclid(step);
        let last = high - (high - self.constant).rem_euclid(step);
        (first <= last).then_some((first, last))
    }

    /// Computes the offset divided by `unit`, rounded down. `unit` must divide every stride.
    pub fn emit(&self, b: &mut Builder<'_>, unit: i64) -> Result<Value> {
        let constant = self.constant.div_euclid(unit) as u32;
        let mut sum = (constant != 0).then(|| b.module.const_u32(constant));
        for term in &self.terms {
            let word = as_word(b, term.value)?;
            let shift =
                if term.range.0 < 0 { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical };
            // Zeros need not be shifted out, only to be multiplied in again.
            let scale = term.stride / unit;
            let kept = term.shift.min(scale.trailing_zeros());
            let index = apply(b, shift, word, (term.shift - kept).into())?;
            let scaled = apply(b, Op::IMul, index, scale >> kept)?;
            sum = Some(sum.map_or(Ok(scaled), |sum| b.binary(Op::IAdd, scaled, sum))?);
        }
        Ok(sum.unwrap_or_else(|| b.module.const_u32(0)))
    }

    /// Takes whole multiples of `stride` out of the offset, and computes how many they were.
    pub fn divide(&mut self, b: &mut Builder<'_>, stride: i64) -> Result<Value> {
        let (whole, rest) = self.split(stride);
        if rest.terms.is_empty() || rest.range().0 >= 0 && rest.range().1 < stride {
            *self = rest;
            return whole.emit(b, stride);
        }
        // The small terms may reach into other elements.
        let whole = std::mem::take(self);
        let unit = gcd(whole.step(), stride);
        let units = whole.emit(b, unit)?;
        self.constant = whole.constant.rem_euclid(unit);
        if unit < stride {
            let rest = apply(b, Op::UMod, units, stride / unit)?;
            self.terms.push(Term { range: (0, stride / unit - 1), ..Term::new(rest, unit) });
        }
        apply(b, Op::UDiv, units, stride / unit)
    }

    /// The greatest value that [`divide`](Self::divide) can leave, of those below `end`.
    pub fn greatest_remainder(&self, stride: i64, end: i64) -> Option<i64> {
        let (_, mut rest) = self.split(stride);
        if rest.range().0 < 0 || rest.range().1 >= stride {
            let any =
                rest.terms.first().map(|term| Term::new(term.value, gcd(rest.step(), stride)));
            rest.terms = any.into_iter().collect();
        }
        Some(rest.within(0, end)?.1)
    }

    /// The multiples of `stride`, and the rest.
    fn split(&self, stride: i64) -> (Offset, Offset) {
        let (whole, terms) = self.terms.iter().copied().partition(|term| term.stride % stride == 0);
        let constant = self.constant.rem_euclid(stride);
        (Offset { constant: self.constant - constant, terms: whole }, Offset { constant, terms })
    }
}

/// `value op constant` in 32 bits, unless that changes nothing.
pub fn apply(b: &mut Builder<'_>, op: Op, value: Value, constant: i64) -> Result<Value> {
    let neutral = i64::from(matches!(op, Op::IMul | Op::UDiv));
    if constant == neutral {
        return Ok(value);
    }
    let constant = b.module.const_u32(constant as u32);
    b.binary(op, value, constant)
}

/// An index in 32 bits. Looking through its widening spares most shaders 64-bit integers.
pub fn as_word(b: &mut Builder<'_>, index: Value) -> Result<Value> {
    let word = b.module.int_type(32);
    if let Some(constant) = b.module.signed_value(index) {
        return Ok(b.module.const_signed(word, constant));
    }
    match b.definition(index) {
        (op @ (Op::UConvert | Op::SConvert), &[Operand::Value(narrow)])
            if b.module.scalar_width(b.type_of(index)?) >= Some(32) && index.inst().is_some() =>
        {
            b.convert(op, word, narrow)
        }
        _ => b.convert(Op::SConvert, word, index),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rspv_ir::Inst;
    use rspv_ir::entity::EntityRef;

    fn offset(constant: i64, stride: i64, range: Range) -> Offset {
        let term = Term { range, ..Term::new(Inst::new(0).into(), stride) };
        Offset { constant, terms: [term].into_iter().collect() }
    }

    #[test]
    fn an_offset_lies_only_where_its_step_and_range_allow() {
        assert_eq!(offset(4, 16, (0, FAR)).within(0, 64), Some((4, 52)));
        assert_eq!(offset(4, 16, (0, FAR)).within(8, 20), None);
        assert_eq!(offset(36, 16, (-1, 0)).within(0, 64), Some((20, 36)));
    }

    #[test]
    fn a_small_unbounded_term_can_leave_any_remainder() {
        assert_eq!(offset(0, 4, (0, 1)).greatest_remainder(16, 16), Some(4));
        assert_eq!(offset(0, 4, (0, FAR)).greatest_remainder(16, 16), Some(12));
        assert_eq!(offset(28, 32, (0, FAR)).greatest_remainder(16, 8), None);
    }
}

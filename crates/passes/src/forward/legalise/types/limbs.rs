//! Arithmetic on integers that are several limbs of 32 or 64 bits, lowest first. Operands have the
//! same number of limbs, and results wrap.

use crate::forward::legalise::bools::is_signed;
use crate::forward::legalise::code::{Code, Values};
use rspv_ir::{Op, Result, Value};

/// The arithmetic or bit instruction `op`. `b` is empty if it takes one operand.
pub(super) fn compute(c: &mut Code<'_, '_>, op: Op, a: &[Value], b: &[Value]) -> Result<Values> {
    Ok(match op {
        Op::IAdd | Op::ISub => add(c, op, a, b).0,
        Op::IMul => multiply(c, a, b)?,
        Op::UDiv | Op::UMod => divide(c, a, b, op == Op::UMod)?,
        Op::SDiv | Op::SRem => {
            let (a_negative, b_negative) = (is_negative(c, a), is_negative(c, b));
            let (a, b) = (negate_if(c, a_negative, a), negate_if(c, b_negative, b));
            let result = divide(c, &a, &b, op == Op::SRem)?;
            let negative = if op == Op::SRem { a_negative } else { c.xor(a_negative, b_negative) };
            negate_if(c, negative, &result)
        }
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
            shift(c, op, a, b[0])
        }
        Op::Not => a.iter().map(|&limb| c.not(limb)).collect(),
        _ => a.iter().zip(b).map(|(&a, &b)| c.op(op, a, b)).collect(),
    })
}

pub(super) fn choose(
    c: &mut Code<'_, '_>,
    condition: Value,
    yes: &[Value],
    no: &[Value],
) -> Values {
    yes.iter().zip(no).map(|(&yes, &no)| c.choose(condition, yes, no)).collect()
}

/// The limb that would come next, above all these.
pub(super) fn extension(c: &mut Code<'_, '_>, limbs: &[Value], signed: bool) -> Value {
    let (top, width) = (limbs[limbs.len() - 1], c.width(limbs[0]));
    if signed { c.ashr(top, width - 1) } else { c.number(top, 0) }
}

pub(super) fn is_negative(c: &mut Code<'_, '_>, limbs: &[Value]) -> Value {
    c.slt(limbs[limbs.len() - 1], 0)
}

pub(super) fn negate_if(c: &mut Code<'_, '_>, condition: Value, limbs: &[Value]) -> Values {
    let zero = Values::from_elem(c.number(limbs[0], 0), limbs.len());
    let negated = add(c, Op::ISub, &zero, limbs).0;
    choose(c, condition, &negated, limbs)
}

/// The sum or difference, and whether it carries or borrows.
fn add(c: &mut Code<'_, '_>, op: Op, a: &[Value], b: &[Value]) -> (Values, Value) {
    let step = |c: &mut Code<'_, '_>, a, b| {
        let result = c.op(op, a, b);
        (result, if op == Op::IAdd { c.ult(result, b) } else { c.ult(a, b) })
    };
    let (mut carry, width) = (c.module.const_bool(false), c.width(a[0]));
    let limb = |(&a, &b)| {
        let ((partial, first), incoming) = (step(c, a, b), c.resize(carry, width, false));
        let (result, second) = step(c, partial, incoming);
        carry = c.or(first, second);
        result
    };
    (a.iter().zip(b).map(limb).collect(), carry)
}

/// Any comparison. For a signed one, the top limbs have the sign.
pub(super) fn compare(c: &mut Code<'_, '_>, op: Op, a: &[Value], b: &[Value]) -> Value {
    let unsigned = match op {
        Op::SLessThan => Op::ULessThan,
        Op::SLessThanEqual => Op::ULessThanEqual,
        Op::SGreaterThan => Op::UGreaterThan,
        Op::SGreaterThanEqual => Op::UGreaterThanEqual,
        other => other,
    };
    let lowest = c.test(unsigned, a[0], b[0]);
    (1..a.len()).fold(lowest, |lower, at| {
        let here = c.test(if at + 1 == a.len() { op } else { unsigned }, a[at], b[at]);
        match op {
            Op::IEqual => c.and(lower, here),
            Op::INotEqual => c.or(lower, here),
            _ => {
                let tied = c.eq(a[at], b[at]);
                c.choose(tied, lower, here)
            }
        }
    })
}

fn multiply(c: &mut Code<'_, '_>, a: &[Value], b: &[Value]) -> Result<Values> {
    c.reserve(5 * (a.len() as u64).pow(2))?;
    let (zero, width) = (c.number(a[0], 0), c.width(a[0]));
    let mut product = Values::from_elem(zero, a.len());
    for (row, &a) in a.iter().enumerate().filter(|&(_, &a)| a != zero) {
        let mut carry = zero;
        for (sum, &b) in product[row..].iter_mut().zip(b) {
            // A product of two limbs plus two more limbs still fits in two.
            let (mut low, mut high) =
                (c.mul(a, b), if b == zero { zero } else { c.mul_high(a, b, false)? });
            for term in [*sum, carry] {
                low = c.add(low, term);
                let wrapped = c.ult(low, term);
                let wrapped = c.resize(wrapped, width, false);
                high = c.add(high, wrapped);
            }
            (*sum, carry) = (low, high);
        }
    }
    Ok(product)
}

/// Long division, a bit at a time: the quotient, or the remainder.
fn divide(c: &mut Code<'_, '_>, a: &[Value], b: &[Value], remainder: bool) -> Result<Values> {
    let (len, one, width) = (a.len(), c.number(a[0], 1), c.width(a[0]));
    // The quotient replaces the dividend from below, while that moves up into the remainder.
    let mut first = Values::from_slice(a);
    first.resize(2 * len, c.number(a[0], 0));
    first.push(c.module.const_u32(width * len as u32));
    let last = c.repeat(&first, |c, state| {
        // The remainder is no larger than the bits of the dividend so far, so none is lost.
        let mut next = shift(c, Op::ShiftLeftLogical, &state[..2 * len], one);
        let (rest, borrows) = add(c, Op::ISub, &next[len..], b);
        let (rest, fits) = (choose(c, borrows, &next[len..], &rest), c.not(borrows));
        let bit = c.resize(fits, width, false);
        next[0] = c.or(next[0], bit);
        next[len..].copy_from_slice(&rest);
        let left = c.sub(state[2 * len], 1);
        next.push(left);
        Ok((next, c.ne(left, 0)))
    })?;
    Ok(Values::from_slice(if remainder { &last[len..2 * len] } else { &last[..len] }))
}

/// The shift `op` by `amount`, which is one limb.
pub(super) fn shift(c: &mut Code<'_, '_>, op: Op, limbs: &[Value], amount: Value) -> Values {
    let (left, fill) = (op == Op::ShiftLeftLogical, extension(c, limbs, is_signed(op)));
    // In this order, bits move towards the front.
    let mut limbs = Values::from_slice(limbs);
    if left {
        limbs.reverse();
    }
    let spans = std::iter::successors(Some(1), |span| Some(span * 2));
    let (len, width) = (limbs.len(), c.width(fill));
    for span in spans.take_while(|&span| span < len) {
        let bit = c.and(amount, width * span as u32);
        let moves = c.ne(bit, 0);
        let moved: Values =
            limbs[span..].iter().copied().chain(std::iter::repeat_n(fill, span)).collect();
        limbs = choose(c, moves, &moved, &limbs);
    }
    let bits = c.and(amount, width - 1);
    limbs.push(fill);
    let mut shifted: Values =
        limbs.windows(2).map(|pair| funnel(c, left, pair[0], pair[1], bits)).collect();
    if left {
        shifted.reverse();
    }
    shifted
}

/// `limb` shifted by less than its width, with bits of `next` moving in.
pub(super) fn funnel(
    c: &mut Code<'_, '_>,
    left: bool,
    limb: Value,
    next: Value,
    bits: Value,
) -> Value {
    let (along, against) = match left {
        true => (Op::ShiftLeftLogical, Op::ShiftRightLogical),
        false => (Op::ShiftRightLogical, Op::ShiftLeftLogical),
    };
    let width = c.width(limb);
    let incoming = match c.module.int_value(bits) {
        Some(0) => return limb,
        Some(known) => c.op(against, next, width - known as u32),
        None => {
            // In two steps, since a shift by the whole width is undefined.
            let (once, rest) = (c.op(against, next, 1), c.xor(bits, width - 1));
            c.op(against, once, rest)
        }
    };
    let kept = c.op(along, limb, bits);
    c.or(kept, incoming)
}

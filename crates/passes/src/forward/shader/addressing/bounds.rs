//! What can be proved of an index from the instructions that compute it.

use super::offset::{FAR, Range, product};
use rspv_ir::{Builder, Glsl, Op, Value};

/// How far back an index is followed.
const LOOK_BACK: u32 = 5;

/// The signed range of an integer, and how many of its low bits are zero.
type Facts = (Range, u32);

const ANY: Range = (-FAR, FAR);
const UNKNOWN: Facts = (ANY, 0);

pub fn of(b: &Builder<'_>, index: Value) -> Facts {
    facts(b, index, LOOK_BACK)
}

fn facts(b: &Builder<'_>, value: Value, depth: u32) -> Facts {
    if let Some(constant) = b.module.signed_value(value) {
        let near = constant.clamp(-FAR, FAR);
        return ((near, near), constant.trailing_zeros());
    }
    let (op, operands) = b.definition(value);
    let operand = |index: usize| operands.get(index)?.value();
    let (Some(depth), Some(first)) = (depth.checked_sub(1), operand(0)) else {
        return UNKNOWN;
    };
    let of = |index| operand(index).map_or(UNKNOWN, |value| facts(b, value, depth));
    let width =
        |value| b.type_of(value).ok().and_then(|ty| b.module.scalar_width(ty)).unwrap_or(64);
    match op {
        Op::SConvert if width(first) < width(value) => of(0),
        Op::UConvert if width(first) < width(value) => {
            let (range, zeros) = of(0);
            ((range.0.max(0), unsigned(range).min((1 << width(first).min(40)) - 1)), zeros)
        }
        Op::UMod => match of(1).0 {
            (1.., high @ ..FAR) => ((0, high - 1), 0),
            _ => UNKNOWN,
        },
        Op::BitwiseAnd | Glsl::UMin | Op::IAdd | Op::BitwiseOr | Op::IMul => {
            unless_wrapped(combine(op, of(0), of(1)), width(value))
        }
        Op::ShiftLeftLogical => match operand(1).and_then(|bits| b.module.int_value(bits)) {
            Some(bits @ ..32) => {
                let ((low, high), zeros) = of(0);
                let range = (product(low, 1 << bits), product(high, 1 << bits));
                unless_wrapped((range, zeros + bits as u32), width(value))
            }
            _ => UNKNOWN,
        },
        Op::Select => join(of(1), of(2)),
        // Only short phis, so that the cost stays small.
        Op::Phi if operands.len() <= 8 => {
            (0..operands.len()).step_by(2).map(of).reduce(join).unwrap_or(UNKNOWN)
        }
        _ => UNKNOWN,
    }
}

/// The result of `op`. A range that starts below zero says nothing.
fn combine(op: Op, (left, left_zeros): Facts, (right, right_zeros): Facts) -> Facts {
    let lesser = (0, unsigned(left).min(unsigned(right)));
    match op {
        Op::BitwiseAnd => (lesser, left_zeros.max(right_zeros)),
        Glsl::UMin => (lesser, 0),
        Op::IMul => {
            let range = (left.0.min(right.0).min(0), product(left.1, right.1));
            (range, (left_zeros + right_zeros).min(64))
        }
        _ => {
            let low = if left.0 < 0 || right.0 < 0 { -1 } else { left.0.max(right.0) };
            ((low, left.1 + right.1), left_zeros.min(right_zeros))
        }
    }
}

/// The greatest value in a range, read as unsigned.
fn unsigned((low, high): Range) -> i64 {
    if low >= 0 { high } else { FAR }
}

/// A result past the greatest value of its type has wrapped around.
fn unless_wrapped(((low, high), zeros): Facts, width: u32) -> Facts {
    let fits = low >= 0 && high < FAR.min(1 << (width.min(63) - 1));
    (if fits { (low, high) } else { ANY }, zeros)
}

fn join((left, left_zeros): Facts, (right, right_zeros): Facts) -> Facts {
    ((left.0.min(right.0), left.1.max(right.1)), left_zeros.min(right_zeros))
}

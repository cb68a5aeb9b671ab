//! Folds operations on the bits of scalars that have at most 64.

use rspv_ir::{Module, Op, Type, Value};

/// An operand, read both ways.
#[derive(Clone, Copy)]
struct Number {
    unsigned: u64,
    signed: i64,
}

/// The result, unless it is undefined or the operation is not one on integers.
pub(super) fn fold(module: &mut Module, op: Op, ty: Type, values: &[Value]) -> Option<Value> {
    let width = module.scalar_width(ty).filter(|&width| width <= 64)?;
    let number = |&value: &Value| {
        Some(Number { unsigned: module.int_value(value)?, signed: module.signed_value(value)? })
    };
    let numbers: smallvec::SmallVec<[_; 3]> = values.iter().map(number).collect::<Option<_>>()?;
    let bits = match numbers[..] {
        [a] => unary(op, a, width)?,
        [a, b] => compare(op, a, b).map(u64::from).or_else(|| binary(op, a, b, width))?,
        [condition, a, b] if op == Op::Select => {
            (if condition.unsigned == 0 { b } else { a }).unsigned
        }
        _ => return None,
    };
    Some(module.const_int(ty, bits))
}

fn unary(op: Op, a: Number, width: u32) -> Option<u64> {
    Some(match op {
        Op::UConvert | Op::Bitcast => a.unsigned,
        Op::SConvert => a.signed.cast_unsigned(),
        Op::SNegate => a.unsigned.wrapping_neg(),
        Op::FNegate => a.unsigned ^ 1 << (width - 1),
        Op::Not | Op::LogicalNot => !a.unsigned,
        _ => return None,
    })
}

fn binary(op: Op, a: Number, b: Number, width: u32) -> Option<u64> {
    let amount = Some(b.unsigned).filter(|&amount| amount < width.into());
    Some(match op {
        Op::IAdd => a.unsigned.wrapping_add(b.unsigned),
        Op::ISub => a.unsigned.wrapping_sub(b.unsigned),
        Op::IMul => a.unsigned.wrapping_mul(b.unsigned),
        Op::UDiv => a.unsigned.checked_div(b.unsigned)?,
        Op::UMod => a.unsigned.checked_rem(b.unsigned)?,
        Op::SDiv => a.signed.checked_div(b.signed)?.cast_unsigned(),
        Op::SRem => a.signed.checked_rem(b.signed)?.cast_unsigned(),
        Op::SMod => {
            let remainder = a.signed.checked_rem(b.signed)?;
            let has_wrong_sign = remainder != 0 && (remainder ^ b.signed) < 0;
            (if has_wrong_sign { remainder + b.signed } else { remainder }).cast_unsigned()
        }
        Op::ShiftLeftLogical => a.unsigned << amount?,
        Op::ShiftRightLogical => a.unsigned >> amount?,
        Op::ShiftRightArithmetic => (a.signed >> amount?).cast_unsigned(),
        Op::BitwiseAnd | Op::LogicalAnd => a.unsigned & b.unsigned,
        Op::BitwiseOr | Op::LogicalOr => a.unsigned | b.unsigned,
        Op::BitwiseXor => a.unsigned ^ b.unsigned,
        _ => return None,
    })
}

fn compare(op: Op, a: Number, b: Number) -> Option<bool> {
    Some(match op {
        Op::IEqual | Op::LogicalEqual => a.unsigned == b.unsigned,
        Op::INotEqual | Op::LogicalNotEqual => a.unsigned != b.unsigned,
        Op::ULessThan => a.unsigned < b.unsigned,
        Op::ULessThanEqual => a.unsigned <= b.unsigned,
        Op::UGreaterThan => a.unsigned > b.unsigned,
        Op::UGreaterThanEqual => a.unsigned >= b.unsigned,
        Op::SLessThan => a.signed < b.signed,
        Op::SLessThanEqual => a.signed <= b.signed,
        Op::SGreaterThan => a.signed > b.signed,
        Op::SGreaterThanEqual => a.signed >= b.signed,
        _ => return None,
    })
}

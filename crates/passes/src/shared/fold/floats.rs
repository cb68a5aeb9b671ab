//! Folds operations on scalar floats.
//!
//! Arithmetic is done in doubles. They have more than twice the digits of any narrower format, so
//! rounding twice gives what rounding once would.

use std::cmp::Ordering::{Equal, Greater, Less};

use rspv_ir::{Module, Op, Type, Value};

pub(super) fn fold(module: &mut Module, op: Op, ty: Type, values: &[Value]) -> Option<Value> {
    let real = |value: Value| {
        Some(module.float_format(super::type_of(module, value)?)?.value(module.int_value(value)?))
    };
    let format = module.float_format(ty);
    let bits = match (op, values) {
        (Op::ConvertUToF, &[a]) => format?.round(module.int_value(a)?, 0),
        (Op::ConvertSToF, &[a]) => {
            let (number, format) = (module.signed_value(a)?, format?);
            format.round(number.unsigned_abs(), 0) | if number < 0 { format.sign() } else { 0 }
        }
        (Op::ConvertFToU | Op::ConvertFToS, &[a]) => {
            whole_part(real(a)?, module.scalar_width(ty)?, op == Op::ConvertFToS)?
        }
        (Op::FConvert, &[a]) => format?.bits(real(a)?),
        (_, &[a, b]) if module.is_bool(ty) => compare(op, real(a)?, real(b)?)?.into(),
        // Processors differ in the NaN that they give.
        (_, &[a, b]) => format?.bits(
            Some(arithmetic(op, real(a)?, real(b)?)?).filter(|it| !it.is_nan()).unwrap_or(f64::NAN),
        ),
        _ => return None,
    };
    Some(module.const_int(ty, bits))
}

fn whole_part(value: f64, width: u32, is_signed: bool) -> Option<u64> {
    let end = 1i128.checked_shl(width - u32::from(is_signed)).filter(|_| width <= 64)?;
    let (whole, start) = (value as i128, if is_signed { -end } else { 0 });
    (!value.is_nan() && (start..end).contains(&whole)).then_some(whole as u64)
}

fn arithmetic(op: Op, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        Op::FAdd => a + b,
        Op::FSub => a - b,
        Op::FMul => a * b,
        Op::FDiv => a / b,
        Op::FRem => a % b,
        Op::FMod if (a % b).copysign(b) == a % b => (a % b).copysign(b),
        Op::FMod => a % b + b,
        _ => return None,
    })
}

fn compare(op: Op, a: f64, b: f64) -> Option<bool> {
    let order = a.partial_cmp(&b);
    Some(match op {
        Op::Ordered => order.is_some(),
        Op::Unordered => order.is_none(),
        Op::FOrdEqual => a == b,
        Op::FOrdNotEqual => matches!(order, Some(Less | Greater)),
        Op::FOrdLessThan => a < b,
        Op::FOrdLessThanEqual => a <= b,
        Op::FOrdGreaterThan => a > b,
        Op::FOrdGreaterThanEqual => a >= b,
        Op::FUnordEqual => matches!(order, None | Some(Equal)),
        Op::FUnordNotEqual => a != b,
        Op::FUnordLessThan => matches!(order, None | Some(Less)),
        Op::FUnordLessThanEqual => order != Some(Greater),
        Op::FUnordGreaterThan => matches!(order, None | Some(Greater)),
        Op::FUnordGreaterThanEqual => order != Some(Less),
        _ => return None,
    })
}

//! Double-width products and dot products.

use super::{Operation, each_lane, resize};
use rspv_ir::{Builder, Llvm, Op, Result, Value};

/// Both halves of a product.
pub(super) fn extended(b: &mut Builder<'_>, it: &Operation) -> Result<Option<Value>> {
    let (left, right, signed) = (it.value(0)?, it.value(1)?, it.op == Op::SMulExtended);
    let ty = b.type_of(left)?;
    let high = match b.module.vector_len(ty) {
        None => high_half(b, left, right, signed)?,
        Some(_) => each_lane(b, ty, |b, index| {
            let (left, right) = (b.extract(left, index)?, b.extract(right, index)?);
            high_half(b, left, right, signed)
        })?,
    };
    let low = b.binary(Op::IMul, left, right)?;
    Ok(Some(b.construct(it.ty, &[low, high])))
}

fn high_half(b: &mut Builder<'_>, left: Value, right: Value, signed: bool) -> Result<Value> {
    let ty = b.type_of(left)?;
    let width = b.module.scalar_width(ty).unwrap_or(0);
    if width == 64 {
        return high_half_of_longs(b, left, right, signed);
    }
    let (left, right) = (resize(b, left, 2 * width, signed)?, resize(b, right, 2 * width, signed)?);
    let whole = b.binary(Op::IMul, left, right)?;
    let high = with_number(b, Op::ShiftRightLogical, whole, width.into())?;
    b.convert(Op::UConvert, ty, high)
}

/// From four products of 32 bits by 32, since not every back end has wider integers.
fn high_half_of_longs(
    b: &mut Builder<'_>,
    left: Value,
    right: Value,
    signed: bool,
) -> Result<Value> {
    let ([a0, a1], [b0, b1]) = (halves(b, left)?, halves(b, right)?);
    let lowest = b.binary(Op::IMul, a0, b0)?;
    let carry = with_number(b, Op::ShiftRightLogical, lowest, 32)?;
    let first = multiply_add(b, a1, b0, carry)?;
    let [first_low, first_high] = halves(b, first)?;
    let second = multiply_add(b, a0, b1, first_low)?;
    let carry = with_number(b, Op::ShiftRightLogical, second, 32)?;
    let high = multiply_add(b, a1, b1, first_high)?;
    let mut high = b.binary(Op::IAdd, high, carry)?;
    // Read as unsigned, a negative factor is too large by 2 to the 64.
    for (factor, other) in [(left, right), (right, left)].into_iter().filter(|_| signed) {
        let sign = with_number(b, Op::ShiftRightArithmetic, factor, 63)?;
        let excess = b.binary(Op::BitwiseAnd, sign, other)?;
        high = b.binary(Op::ISub, high, excess)?;
    }
    Ok(high)
}

fn halves(b: &mut Builder<'_>, long: Value) -> Result<[Value; 2]> {
    let low = with_number(b, Op::BitwiseAnd, long, u32::MAX.into())?;
    Ok([low, with_number(b, Op::ShiftRightLogical, long, 32)?])
}

fn with_number(b: &mut Builder<'_>, op: Op, value: Value, number: u64) -> Result<Value> {
    let ty = b.type_of(value)?;
    let number = b.module.const_int(ty, number);
    b.binary(op, value, number)
}

fn multiply_add(b: &mut Builder<'_>, left: Value, right: Value, term: Value) -> Result<Value> {
    let product = b.binary(Op::IMul, left, right)?;
    b.binary(Op::IAdd, product, term)
}

/// `dot` takes at most four lanes.
pub(super) fn float_dot(b: &mut Builder<'_>, it: &Operation) -> Result<Option<Value>> {
    let (left, right) = (it.value(0)?, it.value(1)?);
    let Some(lanes @ 5..) = b.module.vector_len(b.type_of(left)?) else {
        return Ok(None);
    };
    let products = b.binary(Op::FMul, left, right)?;
    let mut sum = b.extract(products, 0)?;
    for index in 1..lanes {
        let product = b.extract(products, index)?;
        sum = b.binary(Op::FAdd, sum, product)?;
    }
    Ok(Some(sum))
}

/// Its functions take four bytes, and give 32 bits.
pub(super) fn integer_dot(b: &mut Builder<'_>, it: &Operation) -> Result<Option<Value>> {
    let (factors, width) =
        ([it.value(0)?, it.value(1)?], b.module.scalar_width(it.ty).unwrap_or(0));
    let ty = b.type_of(factors[0])?;
    let lanes = b.module.vector_len(ty);
    if width == 32 && matches!((lanes, b.module.scalar_width(ty)), (None, _) | (Some(4), Some(8))) {
        return Ok(None);
    }
    let signs = match it.op {
        Op::SDot | Op::SDotAccSat => [true, true],
        Op::SUDot | Op::SUDotAccSat => [true, false],
        _ => [false, false],
    };
    let mut sum = b.module.const_zero(it.ty);
    for index in 0..lanes.unwrap_or(4) {
        let [left, right] = [0, 1].map(|side| {
            let lane = lane_or_byte(b, factors[side], index)?;
            resize(b, lane, width, signs[side])
        });
        sum = multiply_add(b, left?, right?, sum)?;
    }
    match it.value(2) {
        Ok(start) => {
            b.binary(if signs[0] { Llvm::SAddSat } else { Llvm::UAddSat }, sum, start).map(Some)
        }
        Err(_) => Ok(Some(sum)),
    }
}

fn lane_or_byte(b: &mut Builder<'_>, value: Value, index: u32) -> Result<Value> {
    if b.module.vector_len(b.type_of(value)?).is_some() {
        return b.extract(value, index);
    }
    let low = with_number(b, Op::ShiftRightLogical, value, (8 * index).into())?;
    resize(b, low, 8, false)
}

//! Counting, reversing and rotating bits.

use super::Call;
use crate::forward::legalise::code::{Code, Values};
use rspv_ir::{Extension, Glsl, Llvm, Op, OpenCl, Result, Value};

pub(super) fn expand(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let value = call.arg(0)?;
    let width = c.width(value);
    let count = match call.op {
        Llvm::Fshl | Llvm::Fshr => return Ok(funnel(c, call.op == Llvm::Fshl, call.args()?)),
        Llvm::Clmul => return Ok(carryless_product(c, value, call.arg(1)?)),
        Llvm::Bswap => return Ok(swap_bytes(c, value)),
        Llvm::BitReverse => return Ok(reverse(c, value)),
        Llvm::Ctpop => {
            let counts: Values =
                chunks(c, value).into_iter().map(|chunk| c.unary(Op::BitCount, chunk)).collect();
            counts.into_iter().reduce(|sum, count| c.add(sum, count))
        }
        op => zeros(c, value, op == Llvm::Ctlz),
    };
    Ok(c.resize(count.unwrap_or(value), width, false))
}

/// `value` in pieces of a width that bit instructions take, lowest first.
fn chunks(c: &mut Code<'_, '_>, value: Value) -> Values {
    let width = c.width(value);
    let size =
        if !c.module.target.has_all_integers { 32 } else { width.next_power_of_two().clamp(8, 64) };
    c.repack(&[value], size, width.div_ceil(size))
}

/// The number of leading zeros, with the type of `value`.
pub fn leading_zeros(c: &mut Code<'_, '_>, value: Value) -> Value {
    let (width, count) = (c.width(value), zeros(c, value, true));
    c.resize(count.unwrap_or(value), width, false)
}

/// The number of leading or trailing zeros.
fn zeros(c: &mut Code<'_, '_>, value: Value, leading: bool) -> Option<Value> {
    let mut chunks = chunks(c, value);
    let size = c.width(*chunks.first()?);
    let width = c.width(value);
    let padding = width.next_multiple_of(size) - width;
    if !leading {
        chunks.reverse();
    }
    if !leading && padding > 0 {
        let ty = c.ty(chunks[0]);
        let stop = c.mask(ty, size - padding..size);
        chunks[0] = c.or(chunks[0], stop);
    }
    let mut count = chunk_zeros(c, chunks[0], leading);
    for &chunk in &chunks[1..] {
        let (is_zero, further, here) =
            (c.eq(chunk, 0), c.add(count, size), chunk_zeros(c, chunk, leading));
        count = c.choose(is_zero, further, here);
    }
    Some(if leading && padding > 0 { c.sub(count, padding) } else { count })
}

fn chunk_zeros(c: &mut Code<'_, '_>, chunk: Value, leading: bool) -> Value {
    // The shader instructions give -1 for zero.
    match (c.module.target.uses_glsl(), leading) {
        (false, true) => c.unary(OpenCl::Clz, chunk),
        (false, false) => c.unary(OpenCl::Ctz, chunk),
        (true, true) => {
            let (last, highest) = (c.number(chunk, 31), c.unary(Glsl::FindUMsb, chunk));
            c.sub(last, highest)
        }
        (true, false) => {
            let lowest = c.unary(Glsl::FindILsb, chunk);
            c.op(Glsl::UMin, lowest, 32)
        }
    }
}

fn reverse(c: &mut Code<'_, '_>, value: Value) -> Value {
    let chunks = chunks(c, value).into_iter().rev();
    let reversed: Values = chunks.map(|chunk| reverse_chunk(c, chunk)).collect();
    let (width, all) = (c.width(value), reversed.iter().map(|&chunk| c.width(chunk)).sum());
    let mut joined = c.repack(&reversed, all, 1)[0];
    if all > width {
        joined = c.lshr(joined, all - width);
    }
    c.resize(joined, width, false)
}

fn reverse_chunk(c: &mut Code<'_, '_>, chunk: Value) -> Value {
    if !c.module.target.has_kernel_instructions()
        || c.consumer.allows(Extension::SPV_KHR_bit_instructions)
    {
        return c.unary(Op::BitReverse, chunk);
    }
    let (ty, width) = (c.ty(chunk), c.width(chunk));
    (0..width.ilog2()).map(|level| 1u32 << level).fold(chunk, |value, span| {
        let lower = c.mask(ty, (0..width).filter(|bit| bit & span == 0));
        let (low, high) = (c.and(value, lower), c.lshr(value, span));
        let (up, down) = (c.shl(low, span), c.and(high, lower));
        c.or(up, down)
    })
}

fn swap_bytes(c: &mut Code<'_, '_>, value: Value) -> Value {
    let (ty, last) = (c.ty(value), c.width(value).saturating_sub(8));
    let places = (0..=last / 8).rev().map(|byte| byte * 8);
    let shift = |to: u32| {
        if 2 * to > last { c.shl(value, 2 * to - last) } else { c.lshr(value, last - 2 * to) }
    };
    let moved: Values = places.clone().map(shift).collect();
    let isolate = |(to, moved)| {
        let byte = (to != 0 && to != last).then(|| c.mask(ty, to..to + 8));
        byte.map_or(moved, |byte| c.and(moved, byte))
    };
    let bytes: Values = places.zip(moved).map(isolate).collect();
    bytes.into_iter().reduce(|all, byte| c.or(all, byte)).unwrap_or(value)
}

fn funnel(c: &mut Code<'_, '_>, left: bool, [high, low, amount]: [Value; 3]) -> Value {
    let width = c.width(high);
    let amount = c.op(Op::UMod, amount, width);
    let (kept, whole) = (if left { high } else { low }, c.number(amount, width));
    if c.module.int_value(amount) == Some(0) {
        return kept;
    }
    let moved = if left { c.shl(high, amount) } else { c.lshr(low, amount) };
    let rest = c.sub(whole, amount);
    let rest = c.op(Op::UMod, rest, width);
    let filler = if left { c.lshr(low, rest) } else { c.shl(high, rest) };
    // With nothing moved out, there is no room for the filler.
    let (joined, unmoved) = (c.or(moved, filler), c.eq(amount, 0));
    c.choose(unmoved, kept, joined)
}

fn carryless_product(c: &mut Code<'_, '_>, a: Value, b: Value) -> Value {
    let (ty, zero) = (c.ty(a), c.number(a, 0));
    (0..c.width(a)).fold(zero, |sum, bit| {
        let place = c.mask(ty, bit..bit + 1);
        let power = c.and(b, place);
        let term = c.mul(a, power);
        c.xor(sum, term)
    })
}

//! Reductions, permutations, lane masks and matrices, for vectors of a fixed length.

use super::{Call, evaluate};
use crate::forward::legalise::code::{Code, Values};
use rspv_ir::{Error, Llvm, Op, Ops, Result, Type, Value};

pub(super) fn expand(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    if let Some(op) = reducer(call.op) {
        return reduce(c, call, op);
    }
    match call.op {
        Llvm::PartialReduceAdd | Llvm::PartialReduceFAdd => {
            let op = if call.op == Llvm::PartialReduceAdd { Op::IAdd } else { Op::FAdd };
            let (mut sums, terms) = (c.lanes(call.arg(0)?), c.lanes(call.arg(1)?));
            for (index, term) in (0..sums.len()).cycle().zip(terms) {
                sums[index] = c.op(op, sums[index], term);
            }
            Ok(c.assemble(call.ty, &sums))
        }
        Llvm::VectorDeinterleave => deinterleave(c, call),
        Llvm::MatrixMultiply => multiply(c, call),
        op if Ops::REARRANGING.has(op) || op == Llvm::MatrixTranspose => permute(c, call),
        Llvm::VectorCompress | Llvm::VectorExtractLastActive | Llvm::VectorMatch => {
            by_mask(c, call)
        }
        _ => count_lanes(c, call),
    }
}

/// The operation that a reduction applies.
pub(super) fn reducer(op: Op) -> Option<Op> {
    Some(match op {
        Llvm::ReduceAdd => Op::IAdd,
        Llvm::ReduceMul => Op::IMul,
        Llvm::ReduceAnd => Op::BitwiseAnd,
        Llvm::ReduceOr => Op::BitwiseOr,
        Llvm::ReduceXor => Op::BitwiseXor,
        Llvm::ReduceSMax => Llvm::SMax,
        Llvm::ReduceSMin => Llvm::SMin,
        Llvm::ReduceUMax => Llvm::UMax,
        Llvm::ReduceUMin => Llvm::UMin,
        Llvm::ReduceFAdd => Op::FAdd,
        Llvm::ReduceFMul => Op::FMul,
        Llvm::ReduceFMax => Llvm::Maxnum,
        Llvm::ReduceFMin => Llvm::Minnum,
        Llvm::ReduceFMaximum => Llvm::Maximum,
        Llvm::ReduceFMinimum => Llvm::Minimum,
        _ => return None,
    })
}

/// Sums and products of floats go in order from their start value; the rest go pair by pair.
fn reduce(c: &mut Code<'_, '_>, call: &Call, op: Op) -> Result<Value> {
    let in_order = matches!(op, Op::FAdd | Op::FMul);
    let vector = call.arg(usize::from(in_order))?;
    let ty = c.ty(vector);
    let indices = 0..c.len(ty);
    let read = |index| {
        let index = c.module.const_u32(index);
        c.make(Op::VectorExtractDynamic, call.ty, &[vector, index])
    };

    let mut lanes: Values = indices.map(read).collect();
    let mut combine = |a, b| evaluate(c, &call.with(op, call.ty, &[a, b]));
    if in_order {
        return lanes.into_iter().try_fold(call.arg(0)?, combine);
    }
    while lanes.len() > 1 {
        let halve = |pair: &[Value]| pair.get(1).map_or(Ok(pair[0]), |&b| combine(pair[0], b));
        lanes = lanes.chunks(2).map(halve).collect::<Result<_>>()?;
    }
    lanes.first().copied().ok_or_else(|| call.refuse("for an empty vector"))
}

/// The intrinsics whose result is some lanes of their vector arguments, joined end to end.
fn permute(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let arguments: Values = call.operands.iter().filter_map(|operand| operand.value()).collect();
    let is_vector =
        |&value: &Value| c.type_of(value).is_ok_and(|ty| c.module.vector_len(ty).is_some());
    let (vectors, numbers): (Values, Values) = arguments.into_iter().partition(is_vector);
    let lanes: Values = vectors.iter().flat_map(|&vector| c.lanes(vector)).collect();
    let (len, all, ways) = (c.len(call.ty), lanes.len() as u32, vectors.len().max(1) as u32);
    let known = |at: usize| Some(c.module.int_value(*numbers.get(at)?)? as u32);
    let (number, second) = (known(0).unwrap_or(0), known(1).unwrap_or(1).max(1));
    let element = c.module.scalar_of(call.ty);
    let filler = c.module.undef(element);

    c.tabulate(call.ty, |_, index| {
        let from = match call.op {
            Llvm::VectorExtract | Llvm::VectorSpliceLeft => index.saturating_add(number),
            Llvm::VectorSpliceRight => (index + len).wrapping_sub(number),
            Llvm::VectorInsert if index.wrapping_sub(number) < all - len => {
                len + index.wrapping_sub(number)
            }
            Llvm::VectorReverse => len - 1 - index,
            Llvm::VectorInterleave => index % ways * (len / ways) + index / ways,
            Llvm::MatrixTranspose => {
                (index % second).saturating_mul(number).saturating_add(index / second)
            }
            _ => index,
        };
        Ok(lanes.get(from as usize).copied().unwrap_or(filler))
    })
}

fn deinterleave(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let (vector, ways) = (call.arg(0)?, c.module.member_count(call.ty).unwrap_or(0) as u32);
    let ty =
        c.module.member_type(call.ty, 0).ok_or_else(|| Error::invalid("a result is no struct"))?;
    let parts =
        (0..ways).map(|way| c.tabulate(ty, |c, index| Ok(c.lane(vector, index * ways + way))));
    let parts = parts.collect::<Result<Values>>()?;
    Ok(c.construct(call.ty, &parts))
}

/// The product of two matrices that are stored column by column.
fn multiply(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let (left, right) = (c.lanes(call.arg(0)?), c.lanes(call.arg(1)?));
    let (rows, inner) = (call.immediate(c, 2)?.max(1) as usize, call.immediate(c, 3)? as usize);
    c.reserve(2 * u64::from(c.len(call.ty)) * inner as u64)?;
    let element = c.module.scalar_of(call.ty);
    let (mul, add) =
        if c.module.is_float(element) { (Op::FMul, Op::FAdd) } else { (Op::IMul, Op::IAdd) };
    c.tabulate(call.ty, |c, index| {
        let row = left.iter().skip(index as usize % rows).step_by(rows);
        let column = right.iter().skip(index as usize / rows * inner);
        let mut apply = |op, a, b| call.with(op, element, &[]).becomes(c, op, &[a, b]);
        let products: Values = row.zip(column).map(|(&a, &b)| apply(mul, a, b)).collect();
        let sum = products.into_iter().reduce(|sum, product| apply(add, sum, product));
        sum.ok_or_else(|| call.refuse("for an empty matrix"))
    })
}

/// The intrinsics that search or pack the active lanes of a vector.
fn by_mask(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let [first, second, third] = call.args()?;
    let (lanes, others) = (c.lanes(first), c.lanes(second));
    if call.op == Llvm::VectorExtractLastActive {
        let pairs = lanes.into_iter().zip(others);
        return Ok(pairs.fold(third, |last, (lane, active)| c.choose(active, lane, last)));
    }
    c.reserve(3 * lanes.len() as u64 * others.len() as u64)?;
    if call.op == Llvm::VectorMatch {
        let none = c.module.const_zero(call.ty);
        let found = others.into_iter().fold(none, |found, needle| {
            let needle = c.spread(needle, first);
            let equal = c.eq(first, needle);
            c.or(found, equal)
        });
        return Ok(c.and(found, third));
    }
    let (mut packed, mut taken) = (c.lanes(third), c.module.const_u32(0));
    for (index, (lane, active)) in lanes.into_iter().zip(others).enumerate() {
        for (position, slot) in (0..).zip(&mut packed).take(index + 1) {
            let new = c.choose(active, lane, *slot);
            *slot = c.choose_at(taken, position, new, *slot);
        }
        let step = c.resize(active, 32, false);
        taken = c.add(taken, step);
    }
    Ok(c.assemble(call.ty, &packed))
}

/// The intrinsics about the numbers of lanes.
fn count_lanes(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    if call.op == Llvm::StepVector {
        let element = c.module.scalar_of(call.ty);
        return c.tabulate(call.ty, |c, index| Ok(c.module.const_int(element, index.into())));
    }
    let [first, second] = call.args()?;
    match call.op {
        Llvm::GetActiveLaneMask => {
            let (any, left) = (c.ult(first, second), c.sub(second, first));
            let left = c.choose(any, left, 0);
            first_lanes(c, call.ty, left)
        }
        Llvm::GetVectorLength if call.immediate(c, 2)? == 0 => {
            let width = c.width(first).max(32);
            let [count, most] = [first, second].map(|value| c.resize(value, width, false));
            let length = c.extreme(Op::ULessThan, count, most);
            Ok(c.resize(length, 32, false))
        }
        Llvm::CttzElts => {
            let (ty, set) = (c.ty(first), c.ne(first, 0));
            let len = c.len(ty);
            let none = c.module.const_int(call.ty, len.into());
            Ok(first_set(c, set, none))
        }
        Llvm::LoopDependenceRawMask | Llvm::LoopDependenceWarMask => independent_lanes(c, call),
        _ => Err(call.refuse("for scalable vectors")),
    }
}

/// The mask of type `ty` that has the lanes below `count`.
fn first_lanes(c: &mut Code<'_, '_>, ty: Type, count: Value) -> Result<Value> {
    let width = c.width(count).max(32);
    let count = c.resize(count, width, false);
    c.tabulate(ty, |c, index| Ok(c.test(Op::UGreaterThan, count, index)))
}

/// The index of the first true lane, or `none`.
pub(super) fn first_set(c: &mut Code<'_, '_>, mask: Value, none: Value) -> Value {
    c.lanes(mask).into_iter().enumerate().rev().fold(none, |later, (index, set)| {
        let index = c.number(none, index as u32);
        c.choose(set, index, later)
    })
}

/// The lanes that a vector loop can run at once, given two pointers that it steps through.
fn independent_lanes(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let [first, second, size] = call.args()?;
    let (first, second, size) = (c.bits(first), c.bits(second), c.pointer_wide(size, false));
    let mut distance = c.sub(second, first);
    let behind = c.slt(distance, 0);
    distance = match call.op {
        Llvm::LoopDependenceRawMask => c.negate_if(behind, distance),
        _ => c.extreme(Op::SGreaterThan, distance, 0),
    };
    let elements = c.op(Op::UDiv, distance, size);
    let limited = c.ne(elements, 0);
    let count = c.choose(limited, elements, -1);
    first_lanes(c, call.ty, count)
}

//! Operations of work-groups and sub-groups. OpenCL C's take no vectors or booleans as a rule, a
//! work-group's take no narrow integers, and each id has one type.

use super::{Operation, each_lane, resize};
use rspv_ir::{Builder, GroupOperation, Op, OperandKind, Result, Scope, Value, operands};

pub(super) fn restate(b: &mut Builder<'_>, it: &Operation) -> Result<Option<Value>> {
    let grammar = it.op.info().map_or(&[][..], |info| info.operands());
    let has_scope = grammar.first().is_some_and(|first| first.kind == OperandKind::IdScope);
    let at = it.operands.iter().skip(1).position(|operand| operand.value().is_some());
    let Some(at) =
        at.map(|at| at + 1).filter(|_| has_scope && b.module.scalar_width(it.ty).is_some())
    else {
        return Ok(None);
    };
    let int = b.module.int_type(32);
    match it.op {
        Op::GroupAll | Op::GroupAny | Op::GroupNonUniformAll | Op::GroupNonUniformAny => Ok(None),
        Op::GroupNonUniformBallot | Op::GroupNonUniformInverseBallot => Ok(None),
        Op::GroupNonUniformBallotBitExtract => it.with_counts(b, at + 1, 32),
        Op::GroupNonUniformBallotBitCount
        | Op::GroupNonUniformBallotFindLSB
        | Op::GroupNonUniformBallotFindMSB => match b.module.scalar_width(it.ty) {
            Some(32) => Ok(None),
            _ => it.by_way_of(b, int, Op::UConvert),
        },
        Op::GroupNonUniformAllEqual => all_equal(b, it),
        Op::GroupNonUniformQuadSwap | Op::GroupNonUniformQuadBroadcast => quad(b, it).map(Some),
        _ if b.type_of(it.value(at)?)? == it.ty => on_data(b, it, at),
        _ => Ok(None),
    }
}

/// An operation whose result has the type of operand `at`.
fn on_data(b: &mut Builder<'_>, it: &Operation, at: usize) -> Result<Option<Value>> {
    let (data, lane) = (it.value(at)?, b.module.scalar_of(it.ty));
    let is_work_group = b.module.int_value(it.value(0)?) == Some(Scope::Workgroup.0.into());
    let is_broadcast = matches!(it.op, Op::GroupBroadcast | Op::GroupNonUniformBroadcast);
    let takes_vectors = is_broadcast && !is_work_group && !b.module.is_bool(it.ty);
    if lane != it.ty && !takes_vectors {
        let one = |b: &mut Builder<'_>, index| it.with(lane, at, b.extract(data, index)?).emit(b);
        return each_lane(b, it.ty, one).map(Some);
    }
    let is_narrow = b.module.is_int(it.ty) && b.module.scalar_width(it.ty) < Some(32);
    if is_narrow && is_work_group || b.module.is_bool(it.ty) && !is_logical(it.op) {
        return widened(b, it, at).map(Some);
    }
    if !is_work_group
        && let Ok(id) = it.value(at + 1)
        && b.module.vector_len(b.type_of(id)?).is_some()
    {
        return it.with(it.ty, at + 1, b.extract(id, 0)?).emit(b).map(Some);
    }
    it.with_counts(b, at + 1, if is_work_group { b.module.pointer_bits() } else { 32 })
}

fn is_logical(op: Op) -> bool {
    op.name().is_some_and(|name| name.contains("Logical"))
}

/// The operation on 32 bits. For a least or greatest, the value takes the top bits, so that the
/// identity with which a scan starts is that of its own width.
fn widened(b: &mut Builder<'_>, it: &Operation, at: usize) -> Result<Value> {
    let (int, width) = (b.module.int_type(32), b.module.scalar_width(it.ty).unwrap_or(32));
    let mut data = b.convert(Op::UConvert, int, it.value(at)?)?;
    let is_extreme = matches!(it.op, Op::GroupSMin | Op::GroupSMax | Op::GroupUMin | Op::GroupUMax);
    let spare = is_extreme.then(|| b.module.const_u32(32 - width));
    if let Some(spare) = spare {
        data = b.binary(Op::ShiftLeftLogical, data, spare)?;
    }
    let mut result = it.with(int, at, data).emit(b)?;
    if let Some(spare) = spare {
        result = b.binary(Op::ShiftRightLogical, result, spare)?;
    }
    b.convert(Op::UConvert, it.ty, result)
}

fn all_equal(b: &mut Builder<'_>, it: &Operation) -> Result<Option<Value>> {
    let data = it.value(1)?;
    let ty = b.type_of(data)?;
    let Some(lanes) = b.module.vector_len(ty) else {
        let widened = b.module.is_bool(ty).then(|| resize(b, data, 32, false)).transpose()?;
        return widened.map(|data| it.with(it.ty, 1, data).emit(b)).transpose();
    };
    let mut all = b.module.const_bool(true);
    for index in 0..lanes {
        let is_equal = it.with(it.ty, 1, b.extract(data, index)?).emit(b)?;
        all = b.binary(Op::LogicalAnd, all, is_equal)?;
    }
    Ok(Some(all))
}

/// A shuffle among four neighbours.
fn quad(b: &mut Builder<'_>, it: &Operation) -> Result<Value> {
    let operand = resize(b, it.value(2)?, 32, false)?;
    let mask = if it.op == Op::GroupNonUniformQuadSwap {
        let one = b.module.const_u32(1);
        b.binary(Op::IAdd, operand, one)?
    } else {
        // A work-item's id is how many come before it.
        let int = b.module.int_type(32);
        let ballot = b.module.vector_type(int, 4);
        let (everyone, three) = (b.module.const_signed(ballot, -1), b.module.const_u32(3));
        let count = operands![it.value(0)?, GroupOperation::ExclusiveScan.0, everyone];
        let id = b.emit(Op::GroupNonUniformBallotBitCount, int, &count);
        let place = b.binary(Op::BitwiseAnd, id, three)?;
        b.binary(Op::BitwiseXor, place, operand)?
    };
    Operation { op: Op::GroupNonUniformShuffleXor, ..it.with(it.ty, 2, mask) }.emit(b)
}

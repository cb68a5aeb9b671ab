//! Intrinsics about an invocation and its neighbours: ids, waves, quads, barriers and atomics.

use super::{Call, Lowered, gather, lanes, map_lanes, wrong_arguments};
use rspv_ir::{
    Builder, BuiltIn, Decoration, Error, ExecutionMode, GroupOperation, MemorySemantics, Op,
    OperandList, Operands, Result, Scope, StorageClass, Type, Value, operands,
};

/// Loads a builtin from its variable, which is made on first use.
fn load_builtin(b: &mut Builder<'_>, builtin: BuiltIn, ty: Type) -> Value {
    let globals = &b.module.globals;
    let known = b
        .module
        .roots
        .iter()
        .copied()
        .find(|&root| globals.decoration_word(root, Decoration::BuiltIn) == Some(builtin.0));
    let variable = known.unwrap_or_else(|| {
        let pointer = b.module.pointer_type(StorageClass::Input, ty);
        let variable = b.module.add_variable(pointer, None);
        b.module.globals.decorate(variable, Decoration::BuiltIn, &operands![builtin.0]);
        variable
    });
    b.emit(Op::Load, ty, &operands![variable])
}

/// Component `index` of a vector of ids, as a `ty`.
fn component(b: &mut Builder<'_>, ty: Type, vector: Value, index: Value) -> Result<Value> {
    let word = b.module.int_type(32);
    let value = match b.module.int_value(index) {
        Some(lane @ 0..3) => b.extract(vector, lane as u32)?,
        _ => b.emit(Op::VectorExtractDynamic, word, &operands![vector, index]),
    };
    b.convert(Op::UConvert, ty, value)
}

pub fn read_builtin(b: &mut Builder<'_>, call: &Call, builtin: BuiltIn) -> Result<Value> {
    let word = b.module.int_type(32);
    let Ok(index) = call.args.value(0) else {
        return Ok(load_builtin(b, builtin, word));
    };
    let triple = b.module.vector_type(word, 3);
    let vector = load_builtin(b, builtin, triple);
    component(b, call.ty, vector, index)
}

/// In Vulkan the size is no variable but a property of the entry point.
pub fn workgroup_size(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let mut sizes = b.module.modes.iter().filter(|mode| mode.kind == ExecutionMode::LocalSize);
    let first = sizes.next().filter(|first| sizes.all(|other| other.operands == first.operands));
    let size = first
        .ok_or_else(|| {
            Error::unsupported(
                "The workgroup size is read, but the entry points do not state one size.",
            )
        })?
        .operands
        .clone();
    let parts: Vec<_> =
        size.iter().filter_map(|side| side.word()).map(|side| b.module.const_u32(side)).collect();
    let word = b.module.int_type(32);
    let triple = b.module.vector_type(word, 3);
    let vector = b.module.const_composite(triple, &parts);
    component(b, call.ty, vector, call.args.value(0)?).map(Some)
}

pub fn global_size(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let size = workgroup_size(b, call)?.ok_or_else(wrong_arguments)?;
    let count = read_builtin(b, call, BuiltIn::NumWorkgroups)?;
    b.binary(Op::IMul, size, count).map(Some)
}

/// A dispatch has no offset that a shader can see.
pub fn global_offset(b: &mut Builder<'_>, call: &Call) -> Lowered {
    Ok(Some(b.module.const_zero(call.ty)))
}

/// DirectX's form takes a condition.
pub fn discard(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let Ok(condition) = call.args.value(0) else {
        b.effect(Op::DemoteToHelperInvocation, &[]);
        return Ok(None);
    };
    let (taken, after) = (b.new_block(), b.new_block());
    b.branch_if(condition, taken, after);
    b.start_block(taken);
    b.effect(Op::DemoteToHelperInvocation, &[]);
    b.branch(after);
    b.start_block(after);
    Ok(None)
}

fn in_subgroup(b: &mut Builder<'_>, op: Op, ty: Type, rest: &[rspv_ir::Operand]) -> Value {
    let mut operands = OperandList::from_slice(rest);
    operands.insert(0, b.module.const_u32(Scope::Subgroup.0).into());
    b.emit(op, ty, &operands)
}

fn ballot(b: &mut Builder<'_>, call: &Call) -> Value {
    let word = b.module.int_type(32);
    let mask = b.module.vector_type(word, 4);
    in_subgroup(b, Op::GroupNonUniformBallot, mask, &call.args)
}

pub fn subgroup(b: &mut Builder<'_>, call: &Call, op: Op) -> Lowered {
    if b.module.type_op(call.ty) == Op::TypeStruct && op == Op::GroupNonUniformBallot {
        let mask = ballot(b, call);
        let words = lanes(b, mask)?;
        return gather(b, call.ty, &words).map(Some);
    }
    Ok(Some(in_subgroup(b, op, call.ty, &call.args)))
}

/// HLSL compares each lane of a vector by itself.
pub fn all_equal(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let boolean = b.module.bool_type();
    let each = |b: &mut Builder<'_>, lane| {
        Ok(in_subgroup(b, Op::GroupNonUniformAllEqual, boolean, &operands![lane]))
    };
    map_lanes(b, call.ty, call.args.value(0)?, each).map(Some)
}

pub fn count_bits(b: &mut Builder<'_>, call: &Call, operation: GroupOperation) -> Lowered {
    let mask = ballot(b, call);
    Ok(Some(in_subgroup(
        b,
        Op::GroupNonUniformBallotBitCount,
        call.ty,
        &operands![operation.0, mask],
    )))
}

pub fn reduce(
    b: &mut Builder<'_>,
    call: &Call,
    operation: GroupOperation,
    int: Op,
    float: Op,
) -> Lowered {
    let op = if b.module.is_int(call.ty) { int } else { float };
    if op == Op::Nop || b.module.is_bool(call.ty) {
        return Err(wrong_arguments());
    }
    Ok(Some(in_subgroup(b, op, call.ty, &operands![operation.0, call.args.value(0)?])))
}

pub fn quad(b: &mut Builder<'_>, call: &Call, direction: u32) -> Lowered {
    let direction = b.module.const_u32(direction);
    Ok(Some(in_subgroup(
        b,
        Op::GroupNonUniformQuadSwap,
        call.ty,
        &operands![call.args.value(0)?, direction],
    )))
}

pub fn barrier(b: &mut Builder<'_>, scope: Scope, memory: u32, waits: bool) -> Option<Value> {
    let semantics = memory | MemorySemantics::AcquireRelease.0;
    let [group, scope, semantics] =
        [Scope::Workgroup.0, scope.0, semantics].map(|word| b.module.const_u32(word));
    if waits {
        b.effect(Op::ControlBarrier, &operands![group, scope, semantics]);
    } else {
        b.effect(Op::MemoryBarrier, &operands![scope, semantics]);
    }
    None
}

pub fn atomic(
    b: &mut Builder<'_>,
    ty: Type,
    op: Op,
    pointer: Value,
    value: Value,
) -> Result<Value> {
    let shared = b.module.storage_class(b.type_of(pointer)?) == Some(StorageClass::Workgroup);
    let scope = b.module.const_u32(if shared { Scope::Workgroup.0 } else { Scope::Device.0 });
    let relaxed = b.module.const_u32(0);
    Ok(b.emit(op, ty, &operands![pointer, scope, relaxed, value]))
}

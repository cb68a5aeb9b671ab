//! The builtins whose arguments are their operation's operands, at most after a scope: pipes,
//! events, copies, address spaces, bit fields, clocks and Intel's shuffles.

use rspv_ir::{Op, Result, Scope, StorageClass, Value};

use super::{Family, atomics, spirv};
use crate::Values;
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::Param::{Const, ConstUnsigned, ConstVoid, Signed, Unsigned, Void};
use crate::raise::{Form, Raising, Spelling, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

const DEVICE: Option<Scope> = Some(Scope::Device);
const WORK_GROUP: Option<Scope> = Some(Scope::Workgroup);
const SUB_GROUP: Option<Scope> = Some(Scope::Subgroup);

/// A function that is one operation.
#[derive(Clone, Copy)]
struct Function {
    /// One that starts with `__` is not mangled.
    name: &'static str,
    op: Op,
    /// The first operand, if the function leaves it out.
    scope: Option<Scope>,
    spelling: Spelling,
}

const fn function(
    name: &'static str,
    op: Op,
    scope: Option<Scope>,
    spelling: Spelling,
) -> Function {
    Function { name, op, scope, spelling }
}

const FUNCTIONS: &[Function] = &[
    function("popcount", Op::BitCount, None, &[Signed]),
    function("bit_reverse", Op::BitReverse, None, &[Signed]),
    function("bitfield_insert", Op::BitFieldInsert, None, &[Signed, Signed, Unsigned]),
    function("bitfield_extract_signed", Op::BitFieldSExtract, None, &[Signed, Unsigned]),
    function("bitfield_extract_unsigned", Op::BitFieldUExtract, None, &[Signed, Unsigned]),
    function(
        "async_work_group_strided_copy",
        Op::GroupAsyncCopy,
        WORK_GROUP,
        &[Unsigned, ConstUnsigned, Unsigned],
    ),
    function("wait_group_events", Op::GroupWaitEvents, WORK_GROUP, &[Signed]),
    function("get_default_queue", Op::GetDefaultQueue, None, &[Signed]),
    function("enqueue_marker", Op::EnqueueMarker, None, &[Signed, Unsigned, Const, Signed]),
    function("create_user_event", Op::CreateUserEvent, None, &[Signed]),
    function("retain_event", Op::RetainEvent, None, &[Signed]),
    function("release_event", Op::ReleaseEvent, None, &[Signed]),
    function("is_valid_event", Op::IsValidEvent, None, &[Signed]),
    function("set_user_event_status", Op::SetUserEventStatus, None, &[Signed]),
    function(
        "capture_event_profiling_info",
        Op::CaptureEventProfilingInfo,
        None,
        &[Signed, Signed, Void],
    ),
    function("is_valid_reserve_id", Op::IsValidReserveId, None, &[Signed]),
    function("__read_pipe_2", Op::ReadPipe, None, &[Signed]),
    function("__write_pipe_2", Op::WritePipe, None, &[Signed]),
    function("__read_pipe_2_bl", Op::ReadPipeBlockingINTEL, None, &[Signed]),
    function("__write_pipe_2_bl", Op::WritePipeBlockingINTEL, None, &[Signed]),
    function("__read_pipe_4", Op::ReservedReadPipe, None, &[Signed]),
    function("__write_pipe_4", Op::ReservedWritePipe, None, &[Signed]),
    function("__reserve_read_pipe", Op::ReserveReadPipePackets, None, &[Signed]),
    function("__reserve_write_pipe", Op::ReserveWritePipePackets, None, &[Signed]),
    function("__commit_read_pipe", Op::CommitReadPipe, None, &[Signed]),
    function("__commit_write_pipe", Op::CommitWritePipe, None, &[Signed]),
    function(
        "__work_group_reserve_read_pipe",
        Op::GroupReserveReadPipePackets,
        WORK_GROUP,
        &[Signed],
    ),
    function(
        "__work_group_reserve_write_pipe",
        Op::GroupReserveWritePipePackets,
        WORK_GROUP,
        &[Signed],
    ),
    function("__work_group_commit_read_pipe", Op::GroupCommitReadPipe, WORK_GROUP, &[Signed]),
    function("__work_group_commit_write_pipe", Op::GroupCommitWritePipe, WORK_GROUP, &[Signed]),
    function(
        "__sub_group_reserve_read_pipe",
        Op::GroupReserveReadPipePackets,
        SUB_GROUP,
        &[Signed],
    ),
    function(
        "__sub_group_reserve_write_pipe",
        Op::GroupReserveWritePipePackets,
        SUB_GROUP,
        &[Signed],
    ),
    function("__sub_group_commit_read_pipe", Op::GroupCommitReadPipe, SUB_GROUP, &[Signed]),
    function("__sub_group_commit_write_pipe", Op::GroupCommitWritePipe, SUB_GROUP, &[Signed]),
    function("__get_pipe_num_packets_ro", Op::GetNumPipePackets, None, &[Signed]),
    function("__get_pipe_num_packets_wo", Op::GetNumPipePackets, None, &[Signed]),
    function("__get_pipe_max_packets_ro", Op::GetMaxPipePackets, None, &[Signed]),
    function("__get_pipe_max_packets_wo", Op::GetMaxPipePackets, None, &[Signed]),
    function("clock_read_device", Op::ReadClockKHR, DEVICE, &[Signed]),
    function("clock_read_work_group", Op::ReadClockKHR, WORK_GROUP, &[Signed]),
    function("clock_read_sub_group", Op::ReadClockKHR, SUB_GROUP, &[Signed]),
    function("clock_read_hilo_device", Op::ReadClockKHR, DEVICE, &[Signed]),
    function("clock_read_hilo_work_group", Op::ReadClockKHR, WORK_GROUP, &[Signed]),
    function("clock_read_hilo_sub_group", Op::ReadClockKHR, SUB_GROUP, &[Signed]),
    function("intel_sub_group_shuffle", Op::SubgroupShuffleINTEL, None, &[Signed, Unsigned]),
    function("intel_sub_group_shuffle_xor", Op::SubgroupShuffleXorINTEL, None, &[Signed, Unsigned]),
    function(
        "intel_sub_group_shuffle_down",
        Op::SubgroupShuffleDownINTEL,
        None,
        &[Signed, Signed, Unsigned],
    ),
    function(
        "intel_sub_group_shuffle_up",
        Op::SubgroupShuffleUpINTEL,
        None,
        &[Signed, Signed, Unsigned],
    ),
];

/// The functions that take a generic pointer to one storage class.
const CASTS: [(&str, StorageClass); 3] = [
    ("__to_global", StorageClass::CrossWorkgroup),
    ("__to_local", StorageClass::Workgroup),
    ("__to_private", StorageClass::Function),
];

/// The strided copy without its stride.
const CONTIGUOUS_COPY: &str = "async_work_group_copy";

/// How far the flags of `get_fence` lie below the same bits of memory semantics.
const FENCE_SHIFT: u32 = 8;

/// Whether `name` is one of the functions here that are not mangled.
pub fn has_unmangled(name: &str) -> bool {
    let mut known = FUNCTIONS.iter().map(|function| function.name).chain(CASTS.map(|cast| cast.0));
    name.starts_with("__") && known.any(|known| known == name)
}

/// The operation that the function `name` stands for.
pub fn operation(name: &str) -> Option<Op> {
    row(name).map(|function| function.op)
}

fn row(name: &str) -> Option<&'static Function> {
    let name = if name == CONTIGUOUS_COPY { "async_work_group_strided_copy" } else { name };
    FUNCTIONS.iter().find(|function| function.name == name)
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration
        .opencl_name()
        .or(Some(declaration.name).filter(|name| name.starts_with("__")))?;
    if CASTS.iter().any(|&(known, _)| known == name || known[2..] == *name) {
        return lowering(|call| spirv::cast_from_generic(call, Op::GenericCastToPtrExplicit));
    }
    let is_contiguous = name == CONTIGUOUS_COPY;
    if name == "get_fence" {
        return lowering(|call| {
            let (semantics, shift) =
                (call.forward(Op::GenericPtrMemSemantics)?, call.b.module.const_u32(FENCE_SHIFT));
            call.b.binary(Op::ShiftRightLogical, semantics, shift)
        });
    }
    let &Function { op, scope, .. } = row(name)?;
    lowering(move |call| {
        if is_contiguous {
            let count = call.arg_type(2)?;
            call.args.insert(3, call.b.module.const_int(count, 1));
        }
        call.args.insert_many(0, scope.map(|scope| call.b.module.const_u32(scope.0)));
        if op == Op::GroupAsyncCopy { async_copy(call, 0) } else { call.forward(op) }
    })
}

/// Lowers a copy whose arguments are its operands, and whose first pointer is parameter `first`.
/// The count is in elements, so the pointers must have the type that the name gives them.
pub fn async_copy(call: &mut Call<'_, '_>, first: usize) -> Result<Value> {
    let (destination, source, event) = (call.arg(1)?, call.arg(2)?, call.arg(5)?);
    if let Some(element) = call.spelled_pointee(first).or(call.b.module.pointee(call.arg_type(1)?))
    {
        call.args[1] = call.retype(destination, element)?;
        call.args[2] = call.retype(source, element)?;
    }
    if call.b.definition(event).0 == Op::ConstantNull {
        let ty = call.b.module.intern_type(Op::TypeEvent, &[]);
        call.args[5] = call.b.module.const_zero(ty);
    }
    call.forward(Op::GroupAsyncCopy)
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    match raising.op {
        Op::GenericCastToPtrExplicit => return raise_cast(raising),
        Op::GenericPtrMemSemantics => {
            let (flags, shift) = (
                raising.forward(callee!["get_fence"].spelled(&[ConstVoid]))?,
                raising.b.module.const_u32(FENCE_SHIFT),
            );
            return raising.b.binary(Op::ShiftLeftLogical, flags, shift).map(Some);
        }
        _ => {}
    }
    let has_scope =
        |scope: Option<Scope>| scope.is_none_or(|scope| raising.number(0) == Some(scope.0));
    let mut functions = FUNCTIONS.iter().filter(|it| it.op == raising.op && has_scope(it.scope));
    let Some(&Function { name, op, scope, spelling }) =
        functions.nth(is_second_form(raising)?.into())
    else {
        return Ok(None);
    };
    let mut args: Values = raising.args_from(scope.iter().count());
    if op != Op::GroupAsyncCopy && op != Op::CaptureEventProfilingInfo {
        for arg in &mut args {
            if raising.b.module.storage_class(raising.b.type_of(*arg)?).is_some() {
                *arg = atomics::to_generic(raising, *arg)?;
            }
        }
    }
    let form = if name.starts_with("__") { Form::Plain } else { Form::OpenCl };
    raising.call(callee![name].form(form).spelled(spelling), &args).map(Some)
}

/// Whether an operation with two rows takes the second: for a pipe that writes, or a split clock.
fn is_second_form(raising: &Raising<'_, '_>) -> Result<bool> {
    let module = &raising.b.module;
    Ok(match raising.op {
        Op::GetNumPipePackets | Op::GetMaxPipePackets => {
            module.globals.operands(raising.arg_type(0)?.0) != [0.into()]
        }
        Op::ReadClockKHR => module.vector_len(raising.ty).is_some(),
        _ => false,
    })
}

fn raise_cast(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let cast = CASTS.iter().find(|&&(_, class)| raising.number(1) == Some(class.0));
    cast.map(|&(name, _)| raising.call(callee![name].form(Form::Plain), &[raising.arg(0)?]))
        .transpose()
}

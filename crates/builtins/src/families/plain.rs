//! The builtins whose arguments are their operation's operands, at most after a scope: pipes,
//! events, copies, address spaces, bit fields, clocks and Intel's shuffles.

use rspv_ir::{Op, Result, Scope, StorageClass, Value};

use super::{Family, atomics, spirv};
use crate::Values;
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::{Form, Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

/// A function's name, its operation, the scope that it leaves out, and its parameters as
/// `Callee::spelled` has them. A name that starts with `__` is not mangled.
type Function = (&'static str, Op, Option<Scope>, &'static str);

const DEVICE: Option<Scope> = Some(Scope::Device);
const WORK_GROUP: Option<Scope> = Some(Scope::Workgroup);
const SUB_GROUP: Option<Scope> = Some(Scope::Subgroup);

#[rustfmt::skip]
const FUNCTIONS: &[Function] = &[
    ("popcount", Op::BitCount, None, "s"),
    ("bit_reverse", Op::BitReverse, None, "s"),
    ("bitfield_insert", Op::BitFieldInsert, None, "ssu"),
    ("bitfield_extract_signed", Op::BitFieldSExtract, None, "su"),
    ("bitfield_extract_unsigned", Op::BitFieldUExtract, None, "su"),
    ("async_work_group_strided_copy", Op::GroupAsyncCopy, WORK_GROUP, "uKu"),
    ("wait_group_events", Op::GroupWaitEvents, WORK_GROUP, "s"),
    ("get_default_queue", Op::GetDefaultQueue, None, "s"),
    ("enqueue_marker", Op::EnqueueMarker, None, "suks"),
    ("create_user_event", Op::CreateUserEvent, None, "s"),
    ("retain_event", Op::RetainEvent, None, "s"),
    ("release_event", Op::ReleaseEvent, None, "s"),
    ("is_valid_event", Op::IsValidEvent, None, "s"),
    ("set_user_event_status", Op::SetUserEventStatus, None, "s"),
    ("capture_event_profiling_info", Op::CaptureEventProfilingInfo, None, "ssv"),
    ("is_valid_reserve_id", Op::IsValidReserveId, None, "s"),
    ("__read_pipe_2", Op::ReadPipe, None, ""),
    ("__write_pipe_2", Op::WritePipe, None, ""),
    ("__read_pipe_2_bl", Op::ReadPipeBlockingINTEL, None, ""),
    ("__write_pipe_2_bl", Op::WritePipeBlockingINTEL, None, ""),
    ("__read_pipe_4", Op::ReservedReadPipe, None, ""),
    ("__write_pipe_4", Op::ReservedWritePipe, None, ""),
    ("__reserve_read_pipe", Op::ReserveReadPipePackets, None, ""),
    ("__reserve_write_pipe", Op::ReserveWritePipePackets, None, ""),
    ("__commit_read_pipe", Op::CommitReadPipe, None, ""),
    ("__commit_write_pipe", Op::CommitWritePipe, None, ""),
    ("__work_group_reserve_read_pipe", Op::GroupReserveReadPipePackets, WORK_GROUP, ""),
    ("__work_group_reserve_write_pipe", Op::GroupReserveWritePipePackets, WORK_GROUP, ""),
    ("__work_group_commit_read_pipe", Op::GroupCommitReadPipe, WORK_GROUP, ""),
    ("__work_group_commit_write_pipe", Op::GroupCommitWritePipe, WORK_GROUP, ""),
    ("__sub_group_reserve_read_pipe", Op::GroupReserveReadPipePackets, SUB_GROUP, ""),
    ("__sub_group_reserve_write_pipe", Op::GroupReserveWritePipePackets, SUB_GROUP, ""),
    ("__sub_group_commit_read_pipe", Op::GroupCommitReadPipe, SUB_GROUP, ""),
    ("__sub_group_commit_write_pipe", Op::GroupCommitWritePipe, SUB_GROUP, ""),
    ("__get_pipe_num_packets_ro", Op::GetNumPipePackets, None, ""),
    ("__get_pipe_num_packets_wo", Op::GetNumPipePackets, None, ""),
    ("__get_pipe_max_packets_ro", Op::GetMaxPipePackets, None, ""),
    ("__get_pipe_max_packets_wo", Op::GetMaxPipePackets, None, ""),
    ("clock_read_device", Op::ReadClockKHR, DEVICE, "s"),
    ("clock_read_work_group", Op::ReadClockKHR, WORK_GROUP, "s"),
    ("clock_read_sub_group", Op::ReadClockKHR, SUB_GROUP, "s"),
    ("clock_read_hilo_device", Op::ReadClockKHR, DEVICE, "s"),
    ("clock_read_hilo_work_group", Op::ReadClockKHR, WORK_GROUP, "s"),
    ("clock_read_hilo_sub_group", Op::ReadClockKHR, SUB_GROUP, "s"),
    ("intel_sub_group_shuffle", Op::SubgroupShuffleINTEL, None, "su"),
    ("intel_sub_group_shuffle_xor", Op::SubgroupShuffleXorINTEL, None, "su"),
    ("intel_sub_group_shuffle_down", Op::SubgroupShuffleDownINTEL, None, "ssu"),
    ("intel_sub_group_shuffle_up", Op::SubgroupShuffleUpINTEL, None, "ssu"),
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
    let mut known = FUNCTIONS.iter().map(|function| function.0).chain(CASTS.map(|cast| cast.0));
    name.starts_with("__") && known.any(|known| known == name)
}

/// The operation that the function `name` stands for.
pub fn operation(name: &str) -> Option<Op> {
    row(name).map(|&(_, op, ..)| op)
}

fn row(name: &str) -> Option<&'static Function> {
    let name = if name == CONTIGUOUS_COPY { "async_work_group_strided_copy" } else { name };
    FUNCTIONS.iter().find(|&&(known, ..)| known == name)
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
    let &(_, op, scope, _) = row(name)?;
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
                raising.forward(callee!["get_fence"].spelled("V"))?,
                raising.b.module.const_u32(FENCE_SHIFT),
            );
            return raising.b.binary(Op::ShiftLeftLogical, flags, shift).map(Some);
        }
        _ => {}
    }
    let has_scope =
        |scope: Option<Scope>| scope.is_none_or(|scope| raising.number(0) == Some(scope.0));
    let mut functions =
        FUNCTIONS.iter().filter(|&&(_, op, scope, _)| op == raising.op && has_scope(scope));
    let Some(&(name, op, scope, spelling)) = functions.nth(is_second_form(raising)?.into()) else {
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

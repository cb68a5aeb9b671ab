//! What the specification says of an operation's types and effects, and its grammar does not.

use rspv_ir::{Class, InstSet, Module, Op, OpExt, OpenCl, Ops, Type};

/// The chapter of the specification that has `op`.
pub fn class(op: Op) -> Option<Class> {
    Some(op.info()?.class)
}

/// Whether the result is a boolean, or a vector of them. Source languages often say `int`.
pub fn returns_bool(op: Op) -> bool {
    let by_name = matches!(
        op,
        Op::IsValidEvent
            | Op::IsValidReserveId
            | Op::AtomicFlagTestAndSet
            | Op::GroupNonUniformElect
            | Op::GroupNonUniformAllEqual
            | Op::GroupNonUniformInverseBallot
            | Op::GroupNonUniformBallotBitExtract
    );
    match op {
        Op::Select | Op::GroupNonUniformBallot => false,
        _ => {
            by_name || bool_operand(op).is_some() || class(op) == Some(Class::RelationalAndLogical)
        }
    }
}

/// Which operand is a boolean, or a vector of them.
pub fn bool_operand(op: Op) -> Option<usize> {
    match op {
        Op::Any | Op::All | Op::Select => Some(0),
        Op::GroupAll
        | Op::GroupAny
        | Op::GroupNonUniformAll
        | Op::GroupNonUniformAny
        | Op::GroupNonUniformBallot => Some(1),
        Op::GroupLogicalAndKHR
        | Op::GroupLogicalOrKHR
        | Op::GroupLogicalXorKHR
        | Op::GroupNonUniformLogicalAnd
        | Op::GroupNonUniformLogicalOr
        | Op::GroupNonUniformLogicalXor => Some(2),
        _ => None,
    }
}

/// The opaque type of the result. Old front ends call it a pointer.
pub fn opaque_result(op: Op) -> Option<Op> {
    match op {
        Op::GetDefaultQueue => Some(Op::TypeQueue),
        Op::CreateUserEvent => Some(Op::TypeDeviceEvent),
        Op::GroupAsyncCopy => Some(Op::TypeEvent),
        Op::ReserveReadPipePackets
        | Op::ReserveWritePipePackets
        | Op::GroupReserveReadPipePackets
        | Op::GroupReserveWritePipePackets => Some(Op::TypeReserveId),
        _ => None,
    }
}

/// What the pointer operands of `op` must point to, given the types of its result and operands.
pub fn pointee(module: &mut Module, op: Op, result: Type, operands: &[Type]) -> Option<Type> {
    Some(match op {
        OpenCl::Fract | OpenCl::Modf | OpenCl::Sincos | Op::Load | Op::PredicatedLoadINTEL => {
            result
        }
        OpenCl::Frexp | OpenCl::LgammaR | OpenCl::Remquo => {
            let int = module.int_type(32);
            module.shaped_like(result, int)
        }
        OpenCl::Vloadn | Op::SubgroupBlockReadINTEL => module.scalar_of(result),
        OpenCl::Vstoren => module.scalar_of(*operands.first()?),
        Op::SubgroupBlockWriteINTEL => module.scalar_of(*operands.get(1)?),
        Op::Store | Op::PredicatedStoreINTEL => *operands.get(1)?,
        Op::AtomicStore => *operands.get(3)?,
        Op::AtomicFlagTestAndSet | Op::AtomicFlagClear => module.int_type(32),
        Op::GroupWaitEvents => module.intern_type(Op::TypeEvent, &[]),
        Op::EnqueueMarker => module.intern_type(Op::TypeDeviceEvent, &[]),
        OpenCl::Printf | Op::GenericCastToPtrExplicit | Op::CaptureEventProfilingInfo => {
            module.int_type(8)
        }
        _ if Ops::HALF_DATA.has(op) => module.float_type(16),
        _ if class(op) == Some(Class::Atomic) => result,
        // A packet may have any type, but must have one.
        _ if class(op) == Some(Class::Pipe) => {
            operands.iter().find_map(|&ty| module.pointee(ty)).unwrap_or_else(|| module.int_type(8))
        }
        _ => return None,
    })
}

/// Whether an untyped pointer will do where `op` has a [`pointee`].
pub fn takes_untyped_pointer(op: Op) -> bool {
    let needs_type =
        matches!(op, Op::AtomicFlagTestAndSet | Op::AtomicFlagClear) || Ops::VECTOR_DATA.has(op);
    !needs_type && matches!(class(op), Some(Class::Atomic | Class::Memory | Class::Extended))
}

/// Whether work-items must reach `op` together, so that no optimiser may move it across a branch.
pub fn is_convergent(op: Op) -> bool {
    let Some(info) = op.info() else { return false };
    let by_name = ["Group", "Subgroup", "ControlBarrier", "CooperativeMatrix"];
    op == Op::MemoryNamedBarrier || by_name.iter().any(|prefix| info.name().starts_with(prefix))
}

/// Whether `op` is a terminator that LLVM lacks. There it is a call, and then `unreachable`.
pub fn ends_invocation(op: Op) -> bool {
    op.is_terminator() && !rspv_ir::has_llvm_form(op)
}

/// Whether `op` works only in certain stages of a graphics or ray-tracing pipeline.
pub fn needs_shader_stage(op: Op) -> bool {
    ends_invocation(op) && op != Op::AbortKHR
        || matches!(class(op), Some(Class::Derivative | Class::Primitive))
}

/// Which operand is a function. In LLVM it is the function's address.
pub fn function_operand(op: Op) -> Option<usize> {
    match op {
        Op::TaskSequenceCreateINTEL
        | Op::GetKernelWorkGroupSize
        | Op::GetKernelPreferredWorkGroupSizeMultiple
        | Op::GetKernelMaxNumSubgroups => Some(0),
        Op::GetKernelNDrangeSubGroupCount
        | Op::GetKernelNDrangeMaxSubGroupSize
        | Op::GetKernelLocalSizeForSubgroupCount => Some(1),
        Op::EnqueueKernel => Some(6),
        _ => None,
    }
}

/// Whether the builtin for `op` is a function of its operands alone, provided that none is a pointer.
pub fn is_const_builtin(op: Op) -> bool {
    // A load is raised only when it reads a builtin variable.
    op.set() == InstSet::OpenCl || op == Op::Load
}

/// Whether fast-math flags mean anything on `op`, if its result is a float.
pub fn takes_fast_math(op: Op) -> bool {
    matches!(class(op), Some(Class::Extended | Class::Arithmetic))
}

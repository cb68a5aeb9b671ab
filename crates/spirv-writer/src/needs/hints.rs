//! What may be left out of a module, without changing what it computes, when it is not allowed.

use rspv_ir::{
    Decoration, EnumKind, ExecutionMode, Extension, FPFastMathMode, FunctionControl, LoopControl,
    MemoryAccess, Op,
};

/// Extensions whose decorations and execution modes only guide a compiler.
const EXTENSIONS: &[Extension] = &[
    Extension::SPV_INTEL_cache_controls,
    Extension::SPV_INTEL_fpga_argument_interfaces,
    Extension::SPV_INTEL_fpga_buffer_location,
    Extension::SPV_INTEL_fpga_cluster_attributes,
    Extension::SPV_INTEL_fpga_dsp_control,
    Extension::SPV_INTEL_fpga_invocation_pipelining_attributes,
    Extension::SPV_INTEL_fpga_latency_control,
    Extension::SPV_INTEL_fpga_loop_controls,
    Extension::SPV_INTEL_fpga_memory_accesses,
    Extension::SPV_INTEL_fpga_memory_attributes,
    Extension::SPV_INTEL_kernel_attributes,
    Extension::SPV_INTEL_loop_fuse,
    Extension::SPV_INTEL_maximum_registers,
    Extension::SPV_INTEL_memory_access_aliasing,
    Extension::SPV_INTEL_runtime_aligned,
    Extension::SPV_INTEL_unstructured_loop_controls,
];

pub fn is_hint_extension(extension: Extension) -> bool {
    EXTENSIONS.contains(&extension)
}

/// Whether an enumerant, or one bit of a mask, is a hint, whatever would bring it.
pub fn is_hint(kind: EnumKind, value: u32) -> bool {
    match kind {
        LoopControl::KIND | FunctionControl::KIND | FPFastMathMode::KIND => true,
        MemoryAccess::KIND => (MemoryAccess::AliasScopeINTELMask | MemoryAccess::NoAliasINTELMask)
            .contains(MemoryAccess(value)),
        Decoration::KIND => matches!(
            Decoration(value),
            Decoration::NoSignedWrap
                | Decoration::NoUnsignedWrap
                | Decoration::FPFastMathMode
                | Decoration::MaxByteOffset
                | Decoration::MaxByteOffsetId
                | Decoration::AlignmentId
                | Decoration::AliasScopeINTEL
                | Decoration::NoAliasINTEL
                | Decoration::UserSemantic
        ),
        ExecutionMode::KIND => ExecutionMode(value) == ExecutionMode::LocalSizeHintId,
        _ => false,
    }
}

/// Whether an instruction without a result is a hint.
pub fn is_hint_op(op: Op) -> bool {
    matches!(op, Op::AssumeTrueKHR | Op::LoopControlINTEL)
}

/// Whether `FPFastMathMode` may decorate `op` before SPIR-V 1.6.
pub fn always_takes_fast_math(op: Op) -> bool {
    matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod)
}

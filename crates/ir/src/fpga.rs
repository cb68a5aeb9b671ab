//! The names that LLVM IR has for the hints of Intel's FPGA extensions, for both directions.

use crate::{Decoration, ExecutionMode, LoopControl};

/// Function metadata whose numbers are the parameters of a decoration, with how many those are.
/// Where there are none, the metadata holds 1.
pub const FUNCTION_DECORATIONS: [(&str, Decoration, usize); 6] = [
    ("stall_enable", Decoration::StallEnableINTEL, 0),
    ("stall_free", Decoration::StallFreeINTEL, 0),
    ("loop_fuse", Decoration::FuseLoopsInFunctionINTEL, 2),
    ("initiation_interval", Decoration::InitiationIntervalINTEL, 1),
    ("max_concurrency", Decoration::MaxConcurrencyINTEL, 1),
    ("pipeline_kernel", Decoration::PipelineEnableINTEL, 1),
];

/// The function metadata for each parameter of `MathOpDSPModeINTEL`.
pub const DSP_MODE: [&str; 2] = ["prefer_dsp", "propagate_dsp_preference"];

/// Kernel metadata whose numbers are the parameters of a mode, with how many those are.
pub const KERNEL_MODES: [(&str, ExecutionMode, usize); 5] = [
    ("max_work_group_size", ExecutionMode::MaxWorkgroupSizeINTEL, 3),
    ("no_global_work_offset", ExecutionMode::NoGlobalOffsetINTEL, 0),
    ("max_global_work_dim", ExecutionMode::MaxWorkDimINTEL, 1),
    ("num_simd_work_items", ExecutionMode::NumSIMDWorkitemsINTEL, 1),
    ("scheduler_target_fmax_mhz", ExecutionMode::SchedulerTargetFmaxMhzINTEL, 1),
];

/// The first string of `ip_interface` metadata, its mode, and the string that sets the parameter.
pub const INTERFACES: [(&str, ExecutionMode, &str); 2] = [
    ("streaming", ExecutionMode::StreamingInterfaceINTEL, "stall_free_return"),
    ("csr", ExecutionMode::RegisterMapInterfaceINTEL, "wait_for_done_write"),
];

/// Loop hints whose number, if they have one, is the parameter of a control.
pub const LOOP_HINTS: [(&str, LoopControl); 8] = [
    ("llvm.loop.ii.count", LoopControl::InitiationIntervalINTEL),
    ("llvm.loop.max_concurrency.count", LoopControl::MaxConcurrencyINTEL),
    ("llvm.loop.intel.pipelining.enable", LoopControl::PipelineEnableINTEL),
    ("llvm.loop.coalesce.count", LoopControl::LoopCoalesceINTEL),
    ("llvm.loop.max_interleaving.count", LoopControl::MaxInterleavingINTEL),
    ("llvm.loop.intel.speculated.iterations.count", LoopControl::SpeculatedIterationsINTEL),
    ("llvm.loop.fusion.disable", LoopControl::NoFusionINTEL),
    ("llvm.loop.intel.max_reinvocation_delay.count", LoopControl::MaxReinvocationDelayINTEL),
];

/// The hint for `LoopCoalesceINTEL` with a depth of 0, which means any.
pub const COALESCE_ALL: &str = "llvm.loop.coalesce.enable";

/// The hints for the three 64-bit parameters of `LoopCountINTEL`. One that is absent is -1.
pub const LOOP_COUNTS: [&str; 3] = [
    "llvm.loop.intel.loopcount_min",
    "llvm.loop.intel.loopcount_max",
    "llvm.loop.intel.loopcount_avg",
];

/// The hint for `DependencyArrayINTEL`: index groups, then any safe length.
pub const PARALLEL_INDICES: &str = "llvm.loop.parallel_access_indices";

/// The metadata that puts a `getelementptr` in one index group, or in a list of them.
pub const INDEX_GROUP: &str = "llvm.index.group";

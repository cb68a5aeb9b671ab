//! The names that LLVM IR has for the hints of Intel's FPGA extensions, for both directions.

use crate::{Decoration, ExecutionMode, LoopControl};

/// Metadata whose numbers are the parameters of a decoration or a mode.
#[derive(Clone, Copy)]
pub struct Counted<K> {
    /// The name of the metadata.
    pub name: &'static str,
    /// The decoration or the mode.
    pub kind: K,
    /// How many parameters that has.
    pub count: usize,
}

const fn counted<K>(name: &'static str, kind: K, count: usize) -> Counted<K> {
    Counted { name, kind, count }
}

/// Those of functions. Where there are no parameters, the metadata holds 1.
pub const FUNCTION_DECORATIONS: [Counted<Decoration>; 6] = [
    counted("stall_enable", Decoration::StallEnableINTEL, 0),
    counted("stall_free", Decoration::StallFreeINTEL, 0),
    counted("loop_fuse", Decoration::FuseLoopsInFunctionINTEL, 2),
    counted("initiation_interval", Decoration::InitiationIntervalINTEL, 1),
    counted("max_concurrency", Decoration::MaxConcurrencyINTEL, 1),
    counted("pipeline_kernel", Decoration::PipelineEnableINTEL, 1),
];

/// The function metadata for each parameter of `MathOpDSPModeINTEL`.
pub const DSP_MODE: [&str; 2] = ["prefer_dsp", "propagate_dsp_preference"];

/// Those of kernels.
pub const KERNEL_MODES: [Counted<ExecutionMode>; 5] = [
    counted("max_work_group_size", ExecutionMode::MaxWorkgroupSizeINTEL, 3),
    counted("no_global_work_offset", ExecutionMode::NoGlobalOffsetINTEL, 0),
    counted("max_global_work_dim", ExecutionMode::MaxWorkDimINTEL, 1),
    counted("num_simd_work_items", ExecutionMode::NumSIMDWorkitemsINTEL, 1),
    counted("scheduler_target_fmax_mhz", ExecutionMode::SchedulerTargetFmaxMhzINTEL, 1),
];

/// One kind of `ip_interface` metadata.
#[derive(Clone, Copy)]
pub struct Interface {
    /// Its first string.
    pub name: &'static str,
    /// Its mode.
    pub kind: ExecutionMode,
    /// The string that sets the mode's parameter.
    pub flag: &'static str,
}

/// All of those.
pub const INTERFACES: [Interface; 2] = [
    Interface {
        name: "streaming",
        kind: ExecutionMode::StreamingInterfaceINTEL,
        flag: "stall_free_return",
    },
    Interface {
        name: "csr",
        kind: ExecutionMode::RegisterMapInterfaceINTEL,
        flag: "wait_for_done_write",
    },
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

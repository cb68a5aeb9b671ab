//! The passes for each direction and kind of module, in their order.
//!
//! A pass may assume the stage that the one before it leaves, and the first [`Stage::Read`].

use rspv_ir::Stage::{Legal, Raised, Read, ReadyForLlvm, Typed};
use rspv_ir::{ForwardOptions, Module, Result, ReverseOptions, Stage};

use crate::forward::shader::{self, conventions};
use crate::forward::{self, legalise};
use crate::reverse;
use crate::shared::{fast_math_defaults, promote};

/// One transformation of a module, under the options `O` of its direction.
pub struct Pass<O> {
    /// What `--print-after`, `--stop-after` and `--time-report` call it.
    pub name: &'static str,
    /// Does it.
    pub run: fn(&mut Module, &O) -> Result<()>,
    /// What holds of the module afterwards.
    pub leaves: Stage,
}

const fn pass<O>(
    name: &'static str,
    run: fn(&mut Module, &O) -> Result<()>,
    leaves: Stage,
) -> Pass<O> {
    Pass { name, run, leaves }
}

/// From LLVM IR to SPIR-V, for OpenCL.
pub const KERNEL_FORWARD: &[Pass<ForwardOptions>] = &[
    pass("drop-panic-messages", forward::panics::drop_messages, Read),
    pass("pack-variadics", forward::variadics::pack_arguments, Read),
    pass("close-cycles", forward::cycles::close_at_run_time, Read),
    pass("split-tables", forward::tables::split_long_tables, Read),
    pass("place-pointers", forward::spaces::place_pointers, Read),
    pass("infer-pointees", forward::pointees::infer_pointees, Typed),
    pass("lower-c-library", legalise::lower_c_library, Typed),
    pass("lower-builtins", rspv_builtins::lower, Typed),
    pass("promote", promote::promote_if_asked, Typed),
    pass("forbid-fusing", forward::contraction::forbid_fusing, Typed),
    pass("settle-blocks", legalise::settle_blocks, Typed),
    pass("lower-intrinsics", legalise::lower_intrinsics, Typed),
    pass("widen-bfloats", legalise::widen_bfloats, Typed),
    pass("replace-types", legalise::replace_types, Typed),
    pass("mend-forms", legalise::mend_forms, Typed),
    pass("pad-words", legalise::pad_words, Typed),
    pass("contain-poison", forward::undefined::contain_poison, Legal),
    pass("drop-misplaced", forward::decorations::drop_misplaced, Legal),
    pass("drop-idle-casts", forward::idle_casts::drop_idle_casts, Legal),
    pass("override-defaults", fast_math_defaults::override_defaults, Legal),
];

/// From LLVM IR to SPIR-V, for Vulkan.
pub const SHADER_FORWARD: &[Pass<ForwardOptions>] = &[
    pass("lower-builtins", rspv_builtins::lower, Read),
    pass("promote", promote::promote_if_asked, Read),
    pass("flatten", shader::prepare::flatten, Read),
    pass("lower-conventions", conventions::lower, Read),
    pass("widen-varyings", shader::varyings::widen_booleans, Read),
    pass("split-aggregates", shader::aggregates::split, Read),
    pass("type-parameters", shader::parameters::give_types, Read),
    pass("resolve-addresses", shader::addressing::resolve, Read),
    pass("address-elements", conventions::address_elements, Read),
    pass("lower-device-addresses", conventions::device_addresses::convert, Typed),
    pass("admit-numbers", shader::numbers::admit_edits, Typed),
    pass("complete-stages", shader::stages::complete, Typed),
    pass("settle-blocks", legalise::settle_blocks, Typed),
    pass("lower-intrinsics", legalise::lower_intrinsics, Typed),
    pass("replace-types", legalise::replace_types, Typed),
    pass("mend-forms", legalise::mend_forms, Typed),
    pass("pad-words", legalise::pad_words, Typed),
    pass("lower-idioms", shader::idioms::lower, Typed),
    pass("settle-arithmetic", shader::arithmetic::settle, Typed),
    pass("widen-stored", legalise::widen_stored, Typed),
    pass("override-defaults", fast_math_defaults::override_defaults, Typed),
    pass("export-constructors", shader::prepare::export_constructors, Typed),
    pass("apply-vulkan-rules", shader::rules::apply, Typed),
    pass("structurise", forward::structurise::structurise_all, Legal),
    pass("state-aliasing", conventions::device_addresses::state_aliasing, Legal),
    pass("lower-heaps", conventions::heaps::lower, Legal),
    pass("respell-buffer-blocks", shader::buffer_blocks::respell, Legal),
];

/// From SPIR-V to LLVM IR, for OpenCL.
pub const KERNEL_REVERSE: &[Pass<ReverseOptions>] = &[
    pass("specialise", reverse::specialise::specialise, Read),
    pass("separate-kernels", reverse::kernels::separate, Raised),
    pass("type-arrays", reverse::untyped_arrays::choose_elements, Read),
    pass("store-initialisers", reverse::memory::store_initialisers, Raised),
    pass("compute-constants", reverse::computed_constants::compute_operations, Raised),
    pass("apply-defaults", fast_math_defaults::apply_defaults, Raised),
    pass("guard-divisions", reverse::divisions::guard_divisions, Raised),
    pass("raise-helpers", reverse::intrinsics::raise_helpers, Raised),
    pass("expand-matrices", reverse::matrices::expand, Raised),
    pass("mark-unseen-code", reverse::convergence::mark_unseen_code, Raised),
    pass("fit-to-opencl", reverse::overloads::fit_to_opencl, Raised),
    pass("access-whole-vectors", reverse::bool_lanes::access_whole_vectors, Raised),
    pass("mark-volatile", reverse::volatile::mark_accesses, Raised),
    pass("raise-builtins", rspv_builtins::raise, Raised),
    pass("fold", reverse::constant_operations::fold, Raised),
    pass("expand", reverse::expansions::expand, Raised),
    pass("compute-samplers", reverse::computed_constants::compute_samplers, Raised),
    pass("align-packed", reverse::memory::align_packed_accesses, Raised),
    pass("mark-lifetimes", reverse::lifetimes::mark_variables, ReadyForLlvm),
    pass("mark-callers", reverse::convergence::mark_callers, ReadyForLlvm),
];

/// From SPIR-V to LLVM IR, for Vulkan.
pub const SHADER_REVERSE: &[Pass<ReverseOptions>] = &[
    pass("specialise", reverse::specialise::specialise, Read),
    pass("apply-defaults", fast_math_defaults::apply_defaults, Raised),
    pass("guard-divisions", reverse::divisions::guard_divisions, Raised),
    pass("raise-shader", reverse::shader::raise, Raised),
    pass("mark-volatile", reverse::volatile::mark_accesses, Raised),
    pass("raise-builtins", rspv_builtins::raise, Raised),
    pass("store-initialisers", reverse::memory::store_initialisers, Raised),
    pass("compute-constants", reverse::computed_constants::compute_operations, Raised),
    pass("expand", reverse::expansions::expand, Raised),
    pass("align-packed", reverse::memory::align_packed_accesses, Raised),
    pass("mark-lifetimes", reverse::lifetimes::mark_variables, ReadyForLlvm),
    pass("mark-callers", reverse::convergence::mark_callers, ReadyForLlvm),
];

/// The name of every pass. Some are in several lists.
pub fn names() -> impl Iterator<Item = &'static str> {
    let forward = KERNEL_FORWARD.iter().chain(SHADER_FORWARD).map(|pass| pass.name);
    forward.chain(KERNEL_REVERSE.iter().chain(SHADER_REVERSE).map(|pass| pass.name))
}

//! The passes for each direction and kind of module, in their order.

use rspv_ir::{ForwardOptions, Module, Result, ReverseOptions};
use rspv_passes::{self as passes, reverse};

pub(super) struct Pass<O> {
    pub name: &'static str,
    pub run: fn(&mut Module, &O) -> Result<()>,
}

const fn pass<O>(name: &'static str, run: fn(&mut Module, &O) -> Result<()>) -> Pass<O> {
    Pass { name, run }
}

fn promote(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    for func in if options.mem2reg { module.definitions() } else { Vec::new() } {
        passes::promote::promote(module, func);
    }
    Ok(())
}

pub(super) const KERNEL_FORWARD: &[Pass<ForwardOptions>] = &[
    pass("infer-pointees", rspv_llvm_reader::infer_pointees),
    pass("lower-builtins", rspv_builtins::lower),
    pass("promote", promote),
    pass("forbid-fusing", passes::contraction::forbid_fusing),
    pass("legalise", passes::legalise),
    pass("contain-poison", passes::undefined::contain_poison),
    pass("drop-misplaced", passes::decorations::drop_misplaced),
    pass("override-defaults", |module, _| {
        Ok(passes::fast_math_defaults::override_defaults(module))
    }),
];

pub(super) const SHADER_FORWARD: &[Pass<ForwardOptions>] = &[
    pass("lower-builtins", rspv_builtins::lower),
    pass("promote", promote),
    pass("lower-shader", passes::shader::lower),
];

pub(super) const KERNEL_REVERSE: &[Pass<ReverseOptions>] = &[
    pass("specialise", reverse::specialise::specialise),
    pass("separate-kernels", reverse::kernels::separate),
    pass("store-initialisers", reverse::memory::store_initialisers),
    pass("compute-constants", reverse::computed_constants::compute_operations),
    pass("apply-defaults", |module, _| Ok(passes::fast_math_defaults::apply_defaults(module))),
    pass("guard-divisions", passes::undefined::guard_divisions),
    pass("raise-intrinsics", |module, _| Ok(passes::restore_intrinsics(module))),
    pass("expand-matrices", passes::matrices::expand),
    pass("mark-unseen-code", reverse::convergence::mark_unseen_code),
    pass("fit-to-opencl", passes::overloads::fit_to_opencl),
    pass("access-whole-vectors", |module, _| passes::bool_lanes::access_whole_vectors(module)),
    pass("mark-volatile", |module, _| Ok(passes::volatile::mark_accesses(module))),
    pass("raise-builtins", rspv_builtins::raise),
    pass("fold", reverse::constant_operations::fold),
    pass("expand", reverse::expansions::expand),
    pass("compute-samplers", reverse::computed_constants::compute_samplers),
    pass("align-packed", reverse::memory::align_packed_accesses),
    pass("mark-lifetimes", reverse::lifetimes::mark_variables),
    pass("mark-callers", reverse::convergence::mark_callers),
];

pub(super) const SHADER_REVERSE: &[Pass<ReverseOptions>] = &[
    pass("specialise", reverse::specialise::specialise),
    pass("apply-defaults", |module, _| Ok(passes::fast_math_defaults::apply_defaults(module))),
    pass("guard-divisions", passes::undefined::guard_divisions),
    pass("raise-shader", |module, _| passes::shader::raise(module)),
    pass("mark-volatile", |module, _| Ok(passes::volatile::mark_accesses(module))),
    pass("raise-builtins", rspv_builtins::raise),
    pass("store-initialisers", reverse::memory::store_initialisers),
    pass("compute-constants", reverse::computed_constants::compute_operations),
    pass("expand", reverse::expansions::expand),
    pass("align-packed", reverse::memory::align_packed_accesses),
    pass("mark-lifetimes", reverse::lifetimes::mark_variables),
    pass("mark-callers", reverse::convergence::mark_callers),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let forward = KERNEL_FORWARD.iter().chain(SHADER_FORWARD).map(|pass| pass.name);
    forward.chain(KERNEL_REVERSE.iter().chain(SHADER_REVERSE).map(|pass| pass.name))
}

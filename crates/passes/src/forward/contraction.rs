//! Forbids a kernel to fuse floating-point operations where its source did.
//!
//! LLVM says so on each instruction, and SPIR-V once for a kernel and all that it calls. A front
//! end that allows fusing writes `llvm.fmuladd` or the `contract` flag, so any other sum forbids
//! it: once a driver has inlined and promoted, its operand may be a product. A function that is out
//! of sight may hold such a sum.

use rspv_ir::{
    Callers, Decoration, ExecutionMode, FPFastMathMode, ForwardOptions, FpContract, Func, Function,
    Inst, Mode, Module, Op, OperandList, Result,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Adds `ContractionOff`. Builtins must be lowered, so that each declaration left is an import.
pub fn forbid_fusing(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let mut kernels = match options.fp_contract {
        FpContract::On if !module.entry_points.is_empty() => strict_kernels(module),
        FpContract::Off => module.entry_functions(),
        _ => return Ok(()),
    };
    for mode in module.modes.iter().filter(|mode| mode.kind == ExecutionMode::ContractionOff) {
        kernels.remove(&mode.func);
    }
    let order = module.entry_points.iter().map(|entry| entry.func);
    let places: FxHashMap<Func, usize> = order.clone().zip(0..).collect();
    let (kind, operands) = (ExecutionMode::ContractionOff, OperandList::new);
    let strict = order.filter(|func| kernels.contains(func));
    module.modes.extend(strict.map(|func| Mode { func, kind, operands: operands() }));
    module.modes.sort_by_key(|mode| places.get(&mode.func).copied());
    Ok(())
}

fn strict_kernels(module: &Module) -> FxHashSet<Func> {
    let forbids = |(&func, body): (&Func, &Function)| {
        (module.is_import(func) || body.body().any(|inst| may_be_strict_sum(body, inst)))
            .then_some(func)
    };
    let forbidding: Vec<Func> = module.functions.iter().filter_map(forbids).collect();
    if forbidding.is_empty() {
        return FxHashSet::default();
    }
    let strict = Callers::new(module).leading_to(forbidding);
    module.entry_functions().into_iter().filter(|&func| strict.contains(func)).collect()
}

fn may_be_strict_sum(body: &Function, inst: Inst) -> bool {
    const FUSING: u32 = FPFastMathMode::AllowContract.0 | FPFastMathMode::Fast.0;
    match body.insts.op(inst) {
        Op::FAdd | Op::FSub => {
            body.insts.decoration_word(inst, Decoration::FPFastMathMode).unwrap_or(0) & FUSING == 0
        }
        op => op == Op::FunctionPointerCallINTEL,
    }
}

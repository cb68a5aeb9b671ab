//! Bridges what LLVM and SPIR-V leave undefined. `docs/undefined-values.md` has the model.
//!
//! Where LLVM gives poison, which is harmless until it is used, SPIR-V often has undefined behaviour
//! at once, and only an extension has `freeze`.

mod frozen;
mod speculated;
mod total;

pub(crate) use total::without_undefined;

use rspv_ir::entity::EntitySet;
use rspv_ir::{
    ExecutionMode, Extension, ForwardOptions, Func, Inst, Llvm, Mode, Module, Op, Result,
};

/// What one walk over a module's code finds.
#[derive(Default)]
struct Survey {
    /// Each `freeze` that has no instruction of its own.
    freezes: Vec<(Func, Inst)>,
    uses_extension: bool,
    called: EntitySet<Func>,
}

/// Makes total each operation of a legal kernel module that LLVM may run on operands for which it
/// has no result: those that feed a `freeze`, and those whose result may go unused.
pub fn contain_poison(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let survey = survey(module);
    let uses_extension =
        survey.uses_extension || module.globals.may_hold(&[Op::PoisonKHR]) && has_poison(module);
    let has_poison = settle_mode(module, options, uses_extension);
    frozen::thaw(module, survey.freezes)?;
    for func in module.definitions() {
        let is_called = survey.called.contains(func);
        let risky = speculated::find(module, &module.functions[&func], is_called, has_poison);
        total::make_total(module, func, risky, total::Aim::NoUndefinedBehaviour)?;
    }
    Ok(())
}

fn has_poison(module: &Module) -> bool {
    module.globals.keys().any(|global| module.globals.op(global) == Op::PoisonKHR)
}

fn survey(module: &Module) -> Survey {
    let mut survey = Survey::default();
    for (&func, body) in &module.functions {
        for inst in body.body() {
            match body.insts.op(inst) {
                Llvm::Freeze => survey.freezes.push((func, inst)),
                Op::FreezeKHR => survey.uses_extension = true,
                Op::FunctionCall => survey.called.extend(body.callee(inst)),
                _ => {}
            }
        }
    }
    survey
}

/// Gives `ArithmeticPoisonKHR` to all kernels or to none, as its extension asks, and says which.
/// LLVM IR means the same with it and without.
fn settle_mode(module: &mut Module, options: &ForwardOptions, is_needed: bool) -> bool {
    let (kind, before) = (ExecutionMode::ArithmeticPoisonKHR, module.modes.len());
    module.modes.retain(|mode| mode.kind != kind);
    let is_wanted = is_needed || module.modes.len() < before;
    let is_set = is_wanted && options.allows(Extension::SPV_KHR_poison_freeze);
    let kernels = module.entry_points.iter().filter(|_| is_set);
    module.modes.extend(kernels.map(|it| Mode {
        func: it.func,
        kind,
        operands: Default::default(),
    }));
    is_set
}

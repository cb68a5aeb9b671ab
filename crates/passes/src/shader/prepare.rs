//! Brings pointers and handles within one function's reach, and decides which functions stay.

use super::aggregates::Abstract;
use crate::inline::inline;
use crate::promote::promote;
use crate::simplify::{remove_unused_functions, simplify};
use rspv_ir::{
    Decoration, ExecutionMode, Func, FunctionControl, LinkageType, Llvm, Module, Op, OpExt,
    Operands, Result, Shader,
};

/// Inlines what cannot stay a call, and turns local variables into values.
pub fn flatten(module: &mut Module) -> Result<()> {
    remove_unused_functions(module, is_root);
    let types = Abstract::find(module);
    inline(module, |module, func| must_inline(module, &types, func))?;
    remove_unused_functions(module, is_root);
    tidy(module);
    remove_unused_functions(module, is_root);
    Ok(())
}

/// Promotes and simplifies every function.
pub fn tidy(module: &mut Module) {
    for func in module.definitions() {
        promote(module, func);
        if simplify(module, func) && promote(module, func) {
            simplify(module, func);
        }
    }
}

fn is_exported(module: &Module, func: Func) -> bool {
    module
        .linkage(func)
        .is_some_and(|(_, kind)| kind == LinkageType::Export)
}

/// Whether the module is a library.
pub fn has_exports(module: &Module) -> bool {
    module
        .functions
        .keys()
        .any(|&func| is_exported(module, func))
}

fn is_constructor(module: &Module, func: Func) -> bool {
    module
        .modes
        .iter()
        .any(|mode| mode.func == func && mode.kind == ExecutionMode::Initializer)
}

fn is_root(module: &Module, func: Func) -> bool {
    is_exported(module, func) || is_constructor(module, func)
}

/// A function that binds a resource may get the binding as a parameter.
fn must_inline(module: &Module, types: &Abstract, func: Func) -> bool {
    let body = &module.functions[&func];
    let control = module.globals.operands(func.0).word(0).unwrap_or(0);
    control & FunctionControl::Inline.0 != 0
        || module
            .signature(func)
            .is_some_and(|signature| types.contains(signature))
        || body
            .body()
            .any(|inst| matches!(body.insts.op(inst), Shader::Bind | Shader::BindCounter))
}

/// A library's handles now refer to their bindings directly. A constructor that has more to do
/// than that is exported, for the shader that links the library to call.
pub fn export_constructors(module: &mut Module) {
    let has_exports = has_exports(module);
    let constructors: Vec<_> = module
        .modes
        .extract_if(.., |mode| mode.kind == ExecutionMode::Initializer)
        .collect();
    for func in constructors.into_iter().map(|mode| mode.func) {
        if has_exports && has_effect(module, func) {
            let name = module.name_of(func).unwrap_or("constructor").to_owned();
            module
                .globals
                .retain_decorations(func.0, |decor| decor.kind != Decoration::LinkageAttributes);
            module.set_linkage(func, &name, LinkageType::Export);
        }
    }
    remove_unused_functions(module, is_root);
}

fn has_effect(module: &Module, func: Func) -> bool {
    let is_idle = |op: Op| {
        matches!(
            op,
            Op::Return | Llvm::ConvergenceEntry | Llvm::ConvergenceUse
        ) || op.is_debug_record()
    };
    module
        .functions
        .get(&func)
        .is_some_and(|body| !body.body().all(|inst| is_idle(body.insts.op(inst))))
}

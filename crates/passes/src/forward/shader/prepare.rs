//! Brings pointers and handles within one function's reach, and decides which functions stay.

use super::aggregates::Abstract;
use super::numbers::Lacking;
use super::parameters;
use crate::shared::inline::{calls, inline};
use crate::shared::promote::promote;
use crate::shared::simplify::{remove_unused_functions, simplify};
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Decoration, ExecutionMode, ForwardOptions, Func, FunctionControl, LinkageType, Llvm, Module,
    Op, OpExt, Operand, Operands, Result, Rewrite, Shader,
};
use rustc_hash::FxHashSet;

/// Inlines what cannot stay a call, and turns local variables into values.
pub fn flatten(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    module.version = module.version.map(|version| version.min(options.max_version));
    let is_root = roots(module);
    remove_unused_functions(module, &is_root);
    let (types, mut binds) = (Abstract::find(module), SecondaryMap::new());
    let (lacking, typed) = (Lacking::of(module), parameters::type_by_callers(module)?);
    let should_inline = |module: &Module, func| {
        binds[func] = !module.states_needs() && binds_resource(module, func, &binds);
        let is_awkward = |ty| types.contains(ty) || lacking.is_within(module, ty);
        let mut signature =
            module.signature(func).into_iter().flat_map(|it| module.globals.operands(it.0));
        let has_awkward_type = signature.any(|part| part.ty().is_some_and(is_awkward));
        binds[func] || asks_for_inlining(module, func) || has_awkward_type && !typed.contains(func)
    };
    let named = module.addressed_functions();
    inline(module, should_inline, |module, func| is_root(module, func) || named.contains(func))?;
    remove_unused_functions(module, &is_root);
    tidy(module);
    thaw(module)?;
    remove_unused_functions(module, &is_root);
    Ok(())
}

/// Every result in a shader is some fixed value, so a `freeze` only hides it from later passes.
/// That of a constant stays for legalising, which replaces its undefined parts.
fn thaw(module: &mut Module) -> Result<()> {
    for func in module.definitions() {
        let mut thawed = false;
        module.rewrite(func, |b, inst| match b.definition(inst.into()) {
            (Llvm::Freeze, &[Operand::Value(value)])
                if value.inst().is_some() || b.module.int_value(value).is_some() =>
            {
                thawed = true;
                Ok(Rewrite::Replace(value))
            }
            _ => Ok(Rewrite::Keep),
        })?;
        if thawed {
            tidy_function(module, func);
        }
    }
    Ok(())
}

/// Promotes and simplifies every function.
pub fn tidy(module: &mut Module) {
    module.definitions().into_iter().for_each(|func| tidy_function(module, func));
}

fn tidy_function(module: &mut Module, func: Func) {
    promote(module, func);
    if simplify(module, func) && promote(module, func) {
        simplify(module, func);
    }
}

fn is_exported(module: &Module, func: Func) -> bool {
    module.linkage(func).is_some_and(|(_, kind)| kind == LinkageType::Export)
}

/// Whether the module is a library.
pub fn has_exports(module: &Module) -> bool {
    module.functions.keys().any(|&func| is_exported(module, func))
}

/// Picks the functions that stay although no entry point calls them: exports and constructors.
fn roots(module: &Module) -> impl Fn(&Module, Func) -> bool + use<> {
    let modes = module.modes.iter();
    let constructors: FxHashSet<Func> = modes
        .filter(|mode| mode.kind == ExecutionMode::Initializer)
        .map(|mode| mode.func)
        .collect();
    move |module, func| is_exported(module, func) || constructors.contains(&func)
}

/// Whether `func` binds a resource, itself or through a callee that `binds`. In HLSL such a function
/// may get the binding as a parameter.
fn binds_resource(module: &Module, func: Func, binds: &SecondaryMap<Func, bool>) -> bool {
    let body = &module.functions[&func];
    calls(module, body).any(|(callee, _)| binds[callee])
        || body.body().any(|inst| matches!(body.insts.op(inst), Shader::Bind | Shader::BindCounter))
}

fn asks_for_inlining(module: &Module, func: Func) -> bool {
    module.globals.operands(func.0).word(0).unwrap_or(0) & FunctionControl::Inline.0 != 0
}

/// A library's handles now refer to their bindings directly. A constructor that has more to do
/// than that is exported, for the shader that links the library to call.
pub fn export_constructors(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    let has_exports = has_exports(module);
    let constructors: Vec<_> =
        module.modes.extract_if(.., |mode| mode.kind == ExecutionMode::Initializer).collect();
    for func in constructors.into_iter().map(|mode| mode.func) {
        if has_exports && has_effect(module, func) {
            let name = module.name_of(func).unwrap_or("constructor").to_owned();
            module
                .globals
                .retain_decorations(func.0, |decor| decor.kind != Decoration::LinkageAttributes);
            module.set_linkage(func, &name, LinkageType::Export);
        }
    }
    remove_unused_functions(module, roots(module));
    Ok(())
}

fn has_effect(module: &Module, func: Func) -> bool {
    let is_idle = |op: Op| {
        matches!(op, Op::Return | Llvm::ConvergenceEntry | Llvm::ConvergenceUse)
            || op.is_debug_record()
    };
    module
        .functions
        .get(&func)
        .is_some_and(|body| !body.body().all(|inst| is_idle(body.insts.op(inst))))
}

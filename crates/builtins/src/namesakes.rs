//! A module's own symbols that have the name of a builtin.
//!
//! In SPIR-V a builtin has no name, so nothing clashes. In LLVM IR one symbol must give way, and
//! only the builtin's name is known to a driver.

use rspv_ir::{Decoration, ForwardOptions, Func, Global, LinkageType, Llvm, Module, operands};

use crate::base_name;
use crate::lower::Builtin;

/// What the name of a symbol that gave way ends with.
const SUFFIX: &str = ".own";

/// Towards LLVM: marks the imports that look like builtins of OpenCL C in a module of another
/// language, and gives the rest. A builtin of the same name may share a declaration with those.
pub fn sort_imports(module: &mut Module) -> Vec<Func> {
    let imports = module.functions.iter().filter(|(_, body)| body.is_declaration());
    let mut imports: Vec<Func> = imports.map(|(&func, _)| func).collect();
    if module.source.has_opencl_names() || module.target.is_hlsl() {
        return imports;
    }
    let (options, mark) = (ForwardOptions::default(), operands![module.symbol("nobuiltin")]);
    imports.retain(|&func| {
        let name = module.name_of(func).unwrap_or_default();
        let is_reserved = base_name(name).starts_with("__") || base_name(name) == name;
        let is_own = !is_reserved && Builtin::resolve(module, func, &options).is_some();
        if is_own {
            module.globals.decorate(func.0, Llvm::ATTRIBUTE, &mark);
        }
        !is_own
    });
    imports
}

/// Towards LLVM: renames each symbol for which `is_taken` says that another has its name.
pub fn give_way(module: &mut Module, is_taken: impl Fn(&str, Global) -> bool) {
    for global in symbols(module) {
        if let Some((name, _)) = module.linkage(global)
            && is_taken(module.text(name), global)
        {
            let name = format!("{}{SUFFIX}", module.text(name));
            rename(module, global, &name);
        }
    }
}

/// Towards SPIR-V, once builtins are known: gives imports their names back, and removes the reader's
/// marks. A definition keeps its new name, as it would capture the builtin in a driver too.
pub fn lower(module: &mut Module) {
    for global in symbols(module) {
        if module.globals.decoration(global, Llvm::NOT_OPENCL).is_some() {
            module.globals.retain_decorations(global, |decor| decor.kind != Llvm::NOT_OPENCL);
        }
        let import = module.linkage(global).filter(|&(_, kind)| kind == LinkageType::Import);
        let linked = import.map(|(name, _)| module.text(name));
        let own = linked.and_then(|name| name.strip_suffix(SUFFIX));
        if let Some(name) = own.filter(|name| crate::is_builtin(name)).map(str::to_owned) {
            rename(module, global, &name);
        }
    }
}

fn symbols(module: &Module) -> Vec<Global> {
    module.functions.keys().map(|func| func.0).chain(module.roots.iter().copied()).collect()
}

fn rename(module: &mut Module, global: Global, name: &str) {
    if let Some((_, kind)) = module.linkage(global) {
        module
            .globals
            .retain_decorations(global, |decor| decor.kind != Decoration::LinkageAttributes);
        module.set_linkage(global, name, kind);
        module.set_name(global, name);
    }
}

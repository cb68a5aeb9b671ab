//! Entry points become exported functions with clang's attributes for stage and workgroup size.

use rspv_ir::{
    BuiltIn, Decoration, Error, ExecutionMode, Func, LinkageType, Llvm, Mode, Module, Operand,
    OperandList, Result, operands,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::types::Types;
use crate::shared::formulas;

pub fn describe(module: &mut Module, types: &mut Types) -> Result<()> {
    let (mut names, mut functions) = (FxHashSet::default(), FxHashSet::default());
    let (mut sizes, is_builtin) = take_workgroup_sizes(module);
    for entry in module.entry_points.clone() {
        let name = module.text(entry.name).to_owned();
        if !names.insert(entry.name) || !functions.insert(entry.func) {
            return Err(Error::unsupported(format!(
                "Two entry points share the name or the function of `{name}`, which LLVM IR cannot express."
            )));
        }
        let stage = rspv_ir::stage_name(entry.model).ok_or_else(|| {
            Error::unsupported(format!("LLVM has no name for the stage {:?}.", entry.model))
        })?;
        module
            .globals
            .retain_decorations(entry.func.0, |decor| decor.kind != Decoration::LinkageAttributes);
        module.globals.set_name(entry.func.0, entry.name);
        module.set_linkage(entry.func, &name, LinkageType::Export);
        module.globals.decorate(entry.func.0, Llvm::C_CONVENTION, &[]);
        add_attribute(module, entry.func, "hlsl.shader", stage);
        if let Some(sides) = sizes.remove(&entry.func) {
            state_workgroup_size(module, entry.func, sides, is_builtin)?;
        }
    }
    for func in module.definitions() {
        // A driver has no `memset` for the optimiser to turn a loop into, and would copy the table
        // that a switch becomes for each invocation.
        add_attribute(module, func, "no-builtins", "");
        add_attribute(module, func, "no-jump-tables", "true");
    }
    for index in 0..module.modes.len() {
        let mut operands = module.modes[index].operands.clone();
        for operand in &mut operands {
            *operand = match *operand {
                Operand::Value(constant) => formulas::encode(module, constant)?.into(),
                Operand::Type(ty) => types.value(module, ty)?.into(),
                other => other,
            };
        }
        module.modes[index].operands = operands;
    }
    Ok(())
}

fn add_attribute(module: &mut Module, func: Func, name: &str, text: &str) {
    let operands = operands![module.symbol(name), module.symbol(text)];
    module.globals.decorate(func.0, Llvm::ATTRIBUTE, &operands);
}

/// Removes the modes that give workgroup sizes, and gives each entry point's true size. Also says
/// whether the `WorkgroupSize` builtin decides them.
fn take_workgroup_sizes(module: &mut Module) -> (FxHashMap<Func, OperandList>, bool) {
    let entries = module.entry_functions();
    let is_size = |mode: &mut Mode| {
        entries.contains(&mode.func)
            && matches!(mode.kind, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId)
    };
    let stated = module.modes.extract_if(.., is_size);
    let mut sizes: FxHashMap<_, _> = stated.map(|mode| (mode.func, mode.operands)).collect();
    let globals = &module.globals;
    let builtin = globals.keys().find(|&global| {
        globals.decoration_word(global, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize.0)
    });
    if let Some(constant) = builtin {
        if let [only] = &module.entry_points[..] {
            sizes.entry(only.func).or_default();
        }
        for sides in sizes.values_mut() {
            *sides = OperandList::from_slice(globals.operands(constant));
        }
    }
    (sizes, builtin.is_some())
}

/// `hlsl.numthreads` holds the size. If specialisation decides it, that is the default, and a
/// `LocalSizeId` mode says more. A `LocalSize` beside it means that the builtin said so.
fn state_workgroup_size(
    module: &mut Module,
    func: Func,
    mut sides: OperandList,
    is_builtin: bool,
) -> Result<()> {
    let mut numbers = Vec::new();
    for side in &mut sides {
        let constant = side.value().unwrap_or_else(|| module.const_u32(side.word().unwrap_or(1)));
        numbers.push(formulas::default_value(module, constant)? as u32);
        *side = constant.into();
    }
    let texts: Vec<_> = numbers.iter().map(u32::to_string).collect();
    add_attribute(module, func, "hlsl.numthreads", &texts.join(","));
    if sides.iter().filter_map(|side| side.value()).any(|side| module.int_value(side).is_none()) {
        module.modes.push(Mode { func, kind: ExecutionMode::LocalSizeId, operands: sides });
        let operands = numbers.into_iter().map(Operand::Word).collect();
        module.modes.extend(is_builtin.then_some(Mode {
            func,
            kind: ExecutionMode::LocalSize,
            operands,
        }));
    }
    Ok(())
}

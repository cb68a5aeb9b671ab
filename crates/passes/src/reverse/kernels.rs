//! Gives each entry point a function of its own, since an LLVM kernel has one name and cannot be
//! called.
//!
//! Where an entry point's function is called or has several names, the kernel is a new function
//! that calls it. Conversely, llvm-spirv 14 to 21 wrap every kernel in such a function, and that
//! wrapper is dropped.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{EntryPoint, Func, Mode, Module, Op, Operand, Result, ReverseOptions};
use rustc_hash::{FxHashMap, FxHashSet};

/// Leaves each entry point with a function that nothing else names.
pub fn separate(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    let (uses, mut dropped) = (count_uses(module), FxHashSet::default());
    let mut successors = FxHashMap::<Func, Vec<Func>>::default();
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        let old = entry.func;
        let new = match wrapped_function(module, entry).filter(|&inner| uses[inner] == 1) {
            _ if uses[old] > 1 => wrap(module, old)?,
            Some(inner) => inner,
            None => continue,
        };
        dropped.extend((uses[old] == 1).then_some(old));
        successors.entry(old).or_default().push(new);
        module.entry_points[index].func = new;
    }
    if !dropped.is_empty() {
        module.functions.retain(|func, _| !dropped.contains(func));
    }
    for mode in std::mem::take(&mut module.modes) {
        let owners =
            successors.get(&mode.func).map_or(std::slice::from_ref(&mode.func), Vec::as_slice);
        module.modes.extend(owners.iter().map(|&func| Mode { func, ..mode.clone() }));
    }
    Ok(())
}

/// How many calls and entry points name each function.
fn count_uses(module: &Module) -> SecondaryMap<Func, u32> {
    let mut uses = SecondaryMap::<Func, u32>::new();
    let calls = module.functions.values().flat_map(|body| body.calls().map(|(_, callee)| callee));
    module
        .entry_points
        .iter()
        .map(|entry| entry.func)
        .chain(calls)
        .for_each(|func| uses[func] += 1);
    uses
}

/// The function with the entry point's name that its function does nothing but call.
fn wrapped_function(module: &Module, entry: &EntryPoint) -> Option<Func> {
    let body = module.functions.get(&entry.func)?;
    let mut code = body.body().map(|inst| (body.insts.op(inst), body.insts.operands(inst)));
    let (Op::FunctionCall, [callee, arguments @ ..]) = code.next()? else {
        return None;
    };
    let callee = module.as_func(callee.value()?)?;
    let forwards = arguments.iter().copied().eq(body.params.iter().map(|&it| Operand::from(it)));
    let is_defined = !module.functions.get(&callee)?.is_declaration();
    let has_name = module.name_of(callee) == Some(module.text(entry.name));
    (forwards && is_defined && has_name && code.next()?.0 == Op::Return).then_some(callee)
}

/// A function with the header and the parameters of `code`, which only calls that.
fn wrap(module: &mut Module, code: Func) -> Result<Func> {
    let wrapper = module.add_function_like(code);
    module.remove_linkage(wrapper);
    module.edit(wrapper, |b| b.forward_to(code)).map(|()| wrapper)
}

//! A panic of Rust's is a trap, and its message is never formatted. This drops what served only that:
//! locations, tables of methods, and the functions that they name, most of which are imports.

use rspv_ir::entity::EntitySet;
use rspv_ir::{
    ForwardOptions, Func, Global, LinkageType, Llvm, Module, Op, OpExt, Result, Rewrite,
    StorageClass, operands,
};

use super::legalise::c_library;

/// Makes traps of panics, and removes the functions and variables that nothing reaches then.
pub fn drop_messages(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let mut has_panics = false;
    module.rewrite_all(&[Llvm::Panic], |b, panic| {
        has_panics = true;
        b.func.insts.set_op(panic, Llvm::Trap);
        Ok(Rewrite::Keep)
    })?;
    if !has_panics {
        return Ok(());
    }
    if !module.entry_points.is_empty() {
        make_own_names_internal(module);
    }
    let mut live = reached(module, false);
    if calls_no_address(module, &live, options) {
        number_functions(module);
    } else {
        live = reached(module, true);
    }
    module.functions.retain(|func, _| live.contains(func.0));
    module.roots.retain(|&root| live.contains(root));
    Ok(())
}

/// A crate with kernels is a whole program, so only other languages could want its exports.
fn make_own_names_internal(module: &mut Module) {
    let symbols = module.functions.keys().map(|func| func.0).chain(module.roots.iter().copied());
    let is_own = |&symbol: &Global| {
        module.linkage(symbol).is_some_and(|(name, kind)| {
            kind != LinkageType::Import && rspv_builtins::is_rust_name(module.text(name))
        })
    };
    for symbol in symbols.filter(is_own).collect::<Vec<_>>() {
        module.remove_linkage(symbol);
    }
}

/// All that the kernels and the exports lead to; through the addresses of functions too, if asked.
fn reached(module: &Module, through_addresses: bool) -> EntitySet<Global> {
    let is_export = |global: Global| module.linkage(global).map(|it| it.1 != LinkageType::Import);
    let is_unplaced =
        |root| module.variable(root).is_some_and(|it| it.class == StorageClass::Function);
    let stays = |&root: &Global| is_export(root).unwrap_or(!is_unplaced(root));
    let mut pending: Vec<Global> = module.roots.iter().copied().filter(stays).collect();
    pending.extend(module.entry_points.iter().map(|entry| entry.func.0));
    pending.extend(
        module.functions.keys().map(|func| func.0).filter(|&it| is_export(it) == Some(true)),
    );
    let mut live = EntitySet::new();
    while let Some(global) = pending.pop() {
        let is_address = module.globals.op(global) == Op::ConstantFunctionPointerINTEL;
        if !live.insert(global) || is_address && !through_addresses {
            continue;
        }
        pending
            .extend(module.globals.operands(global).iter().filter_map(|it| it.value()?.global()));
        if let Some(body) = module.functions.get(&Func(global)) {
            let code = body.body().filter(|&inst| !body.insts.op(inst).is_debug_record());
            let operands = code.flat_map(|inst| body.insts.operands(inst));
            pending.extend(operands.filter_map(|it| it.value()?.global()));
        }
    }
    live
}

/// Whether the module is a whole program whose `live` code never calls through a pointer.
fn calls_no_address(module: &Module, live: &EntitySet<Global>, options: &ForwardOptions) -> bool {
    let mut functions = module.functions.iter().filter(|(func, _)| live.contains(func.0));
    !module.entry_points.is_empty()
        && functions.all(|(&func, body)| match body.is_declaration() {
            true => {
                c_library::find(module, func).is_some()
                    || rspv_builtins::lowers(module, func, options)
            }
            false => body.body().all(|inst| body.insts.op(inst) != Op::FunctionPointerCallINTEL),
        })
}

/// Makes the address of each function a number that only tells it from the others.
fn number_functions(module: &mut Module) {
    for address in module.globals.keys() {
        if module.globals.op(address) == Op::ConstantFunctionPointerINTEL {
            let (ty, size) = (module.globals.ty(address), module.size_type());
            let number = module.const_int(size, u64::from(address.as_u32()) + 1);
            let operands = operands![Op::ConvertUToPtr.0, number];
            module.globals.replace(address, Op::SpecConstantOp, ty, &operands);
        }
    }
}

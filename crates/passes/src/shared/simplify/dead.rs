//! Removes instructions and functions that nothing needs.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Builder, Class, Func, Function, Glsl, Inst, InstSet, Llvm, Module, Op, OpExt, Operand,
};

/// Removes the instructions without an effect whose results are not needed, cycles of phis too.
/// Returns whether there was one.
pub fn remove_dead_code(builder: &mut Builder<'_>) -> bool {
    remove_unneeded(builder, is_removable)
}

/// Removes only the instructions with this opcode whose results are not needed.
pub fn remove_dead(builder: &mut Builder<'_>, op: Op) -> bool {
    remove_unneeded(builder, |func, inst| func.insts.op(inst) == op)
}

fn remove_unneeded(builder: &mut Builder<'_>, may_go: impl Fn(&Function, Inst) -> bool) -> bool {
    let func = &mut *builder.func;
    let (records, mut pending): (Vec<_>, Vec<_>) = func
        .body()
        .filter(|&inst| !may_go(func, inst))
        .partition(|&inst| func.insts.op(inst).is_debug_record());
    pending.extend(&func.params);
    let mut needed = SecondaryMap::with_capacity(func.insts.len());
    pending.iter().chain(&records).for_each(|&inst| needed[inst] = true);
    while let Some(inst) = pending.pop() {
        let used = func.insts.operands(inst).iter().filter_map(|operand| operand.inst());
        pending.extend(used.filter(|&used| !std::mem::replace(&mut needed[used], true)));
    }
    for record in records {
        for index in 0..func.insts.operands(record).len() {
            let gone = func.insts.operands(record)[index].inst().filter(|&used| !needed[used]);
            if let Some(ty) = gone.and_then(|gone| func.insts.ty(gone)) {
                func.insts.operands_mut(record)[index] = builder.module.undef(ty).into();
            }
        }
    }
    func.retain(|_, inst| needed[inst])
}

/// Whether an instruction can go once nothing uses its result. It may still read memory.
fn is_removable(func: &Function, inst: Inst) -> bool {
    match func.insts.op(inst) {
        Op::Load => !func.is_volatile(inst),
        Op::Phi | Op::Undef | Op::ImageTexelPointer | Op::ArrayLength => true,
        op if op.only_computes() || op.is_access_chain() || op.is_variable() => true,
        Llvm::Freeze | Llvm::AddrSpaceCast => true,
        Llvm::ConvergenceEntry | Llvm::ConvergenceAnchor | Llvm::ConvergenceLoop => true,
        Op::ImageWrite | Glsl::Modf | Glsl::Frexp => false,
        op if op.set() == InstSet::Glsl || op.set() == rspv_ir::Shader::SET => true,
        op => op.info().is_some_and(|info| matches!(info.class, Class::Derivative | Class::Image)),
    }
}

/// Removes the functions that neither an entry point, a variable's initialiser nor a function that
/// `is_root` picks can reach.
pub fn remove_unused_functions(module: &mut Module, is_root: impl Fn(&Module, Func) -> bool) {
    let picked = module.functions.keys().copied().filter(|&func| is_root(module, func));
    let entries = module.entry_points.iter().map(|entry| entry.func);
    let mut pending: Vec<_> =
        picked.chain(entries).map(|func| func.0).chain(module.roots.iter().copied()).collect();
    let mut used = SecondaryMap::with_capacity(module.globals.len());
    while let Some(global) = pending.pop() {
        if std::mem::replace(&mut used[global], true) {
            continue;
        }
        let as_global = |operand: &Operand| operand.value()?.global();
        pending.extend(module.globals.operands(global).iter().filter_map(as_global));
        if let Some(body) = module.functions.get(&Func(global)) {
            pending.extend(
                body.body().flat_map(|inst| body.insts.operands(inst)).filter_map(as_global),
            );
        }
    }
    module.functions.retain(|func, _| used[func.0]);
}

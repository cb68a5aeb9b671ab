//! An untyped access chain may not step over pointers, so it steps over integers as wide.

use super::Consumer;
use rspv_ir::entity::EntityRef;
use rspv_ir::{Arena, Extension, Module, Op, OpExt, Operand, held_operation};

/// Mends each such chain. Pointers must have the target's size by now.
pub(super) fn step_over_integers(module: &mut Module, consumer: &Consumer<'_>) {
    if !consumer.allows(Extension::SPV_KHR_untyped_pointers) {
        return;
    }
    for (global, at) in pointer_strides(module, &module.globals) {
        module.globals.operands_mut(global)[at] = module.size_type().into();
    }
    for index in 0..module.functions.len() {
        for (inst, at) in pointer_strides(module, &module.functions[index].insts) {
            module.functions[index].insts.operands_mut(inst)[at] = module.size_type().into();
        }
    }
}

/// Each chain whose base type is a pointer, with the place of that among its operands.
fn pointer_strides<K: EntityRef>(module: &Module, arena: &Arena<K>) -> Vec<(K, usize)> {
    let stride = |key: K| {
        let all = arena.operands(key);
        let (op, operands) = held_operation(arena.op(key), all);
        let is_chain = op.without_bounds() == Op::UntypedPtrAccessChainKHR;
        let &Operand::Type(base) = operands.first().filter(|_| is_chain)? else { return None };
        module.storage_class(base).map(|_| (key, all.len() - operands.len()))
    };
    arena.keys().filter_map(stride).collect()
}

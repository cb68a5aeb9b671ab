//! Only `SPV_KHR_abort` can stop a program. Without it, a trap returns from its function.
//!
//! Leaving it out would not do. A driver takes the `unreachable` after it as a promise, and deletes
//! the check that leads there.

use super::Target;
use rspv_ir::{
    Block, Builder, Extension, Function, Inst, Llvm, Module, Op, Result, Type, TypeKind, operands,
};

/// Replaces every trap. The blocks need tidying afterwards.
pub fn replace(module: &mut Module, target: &Target<'_>) -> Result<()> {
    let has_trap = |func: &Function| func.insts.keys().any(|inst| is_trap(func.insts.op(inst)));
    if !module.functions.values().any(has_trap) {
        return Ok(());
    }
    for func in module.definitions() {
        let Some(result) = module.globals.ty(func.0) else { continue };
        module.edit(func, |builder| {
            for block in builder.func.layout.clone() {
                let trap = cut_at_trap(builder.func, block);
                if target.allows(Extension::SPV_KHR_abort) {
                    trap.into_iter().for_each(|trap| make_abort(builder, trap));
                } else if let Some(exit) = trap.or(dead_end(builder.func, block)) {
                    make_return(builder, exit, result);
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn is_trap(op: Op) -> bool {
    matches!(op, Llvm::Trap | Llvm::UbsanTrap)
}

/// Makes the first trap of `block` its last instruction.
fn cut_at_trap(func: &mut Function, block: Block) -> Option<Inst> {
    let Function { blocks, insts, .. } = func;
    let at = blocks[block].insts.iter().position(|&inst| is_trap(insts.op(inst)))?;
    let (trap, rest) = (blocks[block].insts[at], blocks[block].insts.split_off(at + 1));
    let &last = rest.last()?;
    if insts.op(last) != Op::Unreachable || rest.len() > 1 {
        // As a dead block, the rest loses its values and edges like any other.
        insts.replace(last, Op::Unreachable, None, &[]);
        let dead = func.new_block();
        func.blocks[dead].insts = rest;
        func.layout.push(dead);
    }
    Some(trap)
}

/// The `unreachable` after a call, which is reached now if the callee traps.
fn dead_end(func: &Function, block: Block) -> Option<Inst> {
    let calls = || func.blocks[block].insts.iter().any(|&it| func.insts.op(it) == Op::FunctionCall);
    func.terminator(block).filter(|&last| func.insts.op(last) == Op::Unreachable && calls())
}

/// As from LLVM's back end, the message is the sanitiser's code, or else all ones.
fn make_abort(builder: &mut Builder<'_>, trap: Inst) {
    let Builder { module, func, .. } = builder;
    let code = func.insts.operands(trap).first().and_then(|code| module.int_value(code.value()?));
    let message = module.const_u32(code.map_or(u32::MAX, |code| code as u32));
    func.insts.replace(trap, Op::AbortKHR, None, &operands![module.int_type(32), message]);
}

fn make_return(builder: &mut Builder<'_>, inst: Inst, ty: Type) {
    let Builder { module, func, .. } = builder;
    let value = match module.kind(module.scalar_of(ty)) {
        TypeKind::Void => return func.insts.replace(inst, Op::Return, None, &[]),
        TypeKind::Bool
        | TypeKind::Int { .. }
        | TypeKind::Float { .. }
        | TypeKind::Pointer { .. } => module.const_zero(ty),
        // An image has no zero, and an aggregate may hold one.
        _ => module.undef(ty),
    };
    func.insts.replace(inst, Op::ReturnValue, None, &operands![value]);
}

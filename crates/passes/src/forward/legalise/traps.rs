//! Only `SPV_KHR_abort` can stop a program. Without it, a trap ends its work-item: it sets a flag
//! and returns, and so does each caller that finds the flag set.
//!
//! Leaving a trap out would not do. A driver takes the `unreachable` after it as a promise, and
//! deletes the check that leads there.

mod pointers;
mod reports;

use super::Consumer;
use rspv_ir::{
    Block, Builder, Callers, Extension, Func, Function, Inst, Llvm, Module, Op, OperandList,
    Result, Type, TypeKind, operands,
};

const TRAPS: [Op; 2] = [Llvm::Trap, Llvm::UbsanTrap];

/// Replaces every trap. The blocks need tidying afterwards.
pub fn replace(module: &mut Module, consumer: &Consumer<'_>) -> Result<()> {
    let aborts = consumer.allows(Extension::SPV_KHR_abort);
    let stops = |body: &Function| {
        body.insts.may_hold(&TRAPS) && body.body().any(|inst| is_trap(body.insts.op(inst)))
            || !aborts
                && body.insts.may_hold(&[Op::Unreachable])
                && body.layout.iter().any(|&block| dead_end(module, body, block).is_some())
    };
    let stopping = module.functions.iter().filter(|(_, body)| stops(body));
    let mut stopping: Vec<Func> = stopping.map(|(&func, _)| func).collect();
    for &func in &stopping {
        module.edit(func, |builder| {
            for block in builder.func.layout.clone() {
                end_at_trap(builder, block, aborts);
            }
            Ok(())
        })?;
    }
    if aborts || stopping.is_empty() {
        return Ok(());
    }
    let addressed = module.addressed_functions();
    pointers::call_directly(module, consumer, &addressed, &mut stopping)?;
    let callers = Callers::new(module);
    reports::return_through_callers(module, consumer, &callers, stopping, &addressed)
}

fn end_at_trap(builder: &mut Builder<'_>, block: Block, aborts: bool) {
    match cut_at_trap(builder.func, block) {
        Some(trap) if aborts => make_abort(builder, trap),
        None if let Some(end) =
            dead_end(builder.module, builder.func, block).filter(|_| !aborts) =>
        {
            builder.func.insts.set_op(end, Llvm::Trap);
        }
        _ => {}
    }
}

fn is_trap(op: Op) -> bool {
    TRAPS.contains(&op)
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

/// The `unreachable` after a call of code that is out of sight. A trap there returns to it.
fn dead_end(module: &Module, func: &Function, block: Block) -> Option<Inst> {
    let last = func.terminator(block).filter(|&last| func.insts.op(last) == Op::Unreachable)?;
    let is_unseen = |&inst: &Inst| {
        func.insts.op(inst) == Op::FunctionPointerCallINTEL
            || func.callee(inst).is_some_and(|callee| module.is_import(callee))
    };
    func.blocks[block].insts.iter().any(is_unseen).then_some(last)
}

/// As from LLVM's back end, the message is the sanitiser's code, or else all ones.
fn make_abort(builder: &mut Builder<'_>, trap: Inst) {
    let Builder { module, func, .. } = builder;
    let code = func.insts.operands(trap).first().and_then(|code| module.int_value(code.value()?));
    let message = module.const_u32(code.map_or(u32::MAX, |code| code as u32));
    func.insts.replace(trap, Op::AbortKHR, None, &operands![module.int_type(32), message]);
}

/// The instruction that leaves a function whose result, of type `ty`, means nothing.
fn early_return(module: &mut Module, ty: Type) -> (Op, OperandList) {
    let value = match module.kind(module.scalar_of(ty)) {
        TypeKind::Void => return (Op::Return, OperandList::new()),
        TypeKind::Bool
        | TypeKind::Int { .. }
        | TypeKind::Float { .. }
        | TypeKind::Pointer { .. } => module.const_zero(ty),
        // An image has no zero, and an aggregate may hold one.
        _ => module.undef(ty),
    };
    (Op::ReturnValue, operands![value][..].into())
}

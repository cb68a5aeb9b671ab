//! Turns local variables into SSA values, whether their pointers are typed or not.

mod phis;
mod split;
mod ssa;

use rspv_ir::{
    Builder, Func, Function, Inst, Llvm, MemoryAccess, Module, Op, Operand, StorageClass, Type,
    Value, operands,
};

pub(crate) use ssa::promote_variables;

/// A round frees the variables whose addresses were kept in those of the round before. Real code
/// needs a few; the bound keeps the time linear.
const MAX_ROUNDS: usize = 32;

/// Promotes in every function, if `options` ask for that.
pub fn promote_if_asked(
    module: &mut Module,
    options: &rspv_ir::ForwardOptions,
) -> rspv_ir::Result<()> {
    if options.mem2reg {
        module.definitions().into_iter().for_each(|func| _ = promote(module, func));
    }
    Ok(())
}

/// Splits the small aggregates of `func` that are only reached at constant offsets, and replaces
/// every variable that is only loaded and stored by SSA values. Returns whether anything changed.
pub fn promote(module: &mut Module, func: Func) -> bool {
    let rounds = module.edit(func, |builder| {
        let mut rounds = 0;
        while rounds < MAX_ROUNDS && (split::split_variables(builder)? | promote_variables(builder))
        {
            rounds += 1;
        }
        Ok(rounds)
    });
    rounds != Ok(0)
}

/// A variable of type `content`, in no block yet, whose address is typed if `like` is.
pub(crate) fn new_variable(builder: &mut Builder<'_>, like: Type, content: Type) -> Inst {
    let class = StorageClass::Function;
    if builder.module.pointee(like).is_some() {
        let pointer = builder.module.pointer_type(class, content);
        builder.create(Op::Variable, Some(pointer), &operands![class.0])
    } else {
        builder.create(Op::UntypedVariableKHR, Some(like), &operands![class.0, content])
    }
}

/// What a local variable holds, and its initialiser.
fn variable(module: &Module, func: &Function, inst: Inst) -> Option<(Type, Option<Value>)> {
    let operand = |index: usize| func.insts.operands(inst).get(index).copied();
    match func.insts.op(inst) {
        Op::Variable => {
            Some((module.pointee(func.insts.ty(inst)?)?, operand(1).and_then(Operand::value)))
        }
        Op::UntypedVariableKHR => Some((operand(1)?.ty()?, operand(2).and_then(Operand::value))),
        _ => None,
    }
}

/// The type that a load or store moves, unless it is volatile.
fn moved_type(module: &Module, func: &Function, inst: Inst) -> Option<Type> {
    let operands = func.insts.operands(inst);
    let (ty, rest) = match (func.insts.op(inst), operands) {
        (Op::Load, [_, rest @ ..]) => (func.insts.ty(inst), rest),
        (Op::Store, [_, Operand::Value(value), rest @ ..]) => (func.type_of(module, *value), rest),
        _ => return None,
    };
    ty.filter(|_| !is_volatile(rest))
}

/// Whether these memory operands make an access volatile.
pub(crate) fn is_volatile(memory_operands: &[Operand]) -> bool {
    matches!(memory_operands, [Operand::Word(mask), ..] if mask & MemoryAccess::Volatile.0 != 0)
}

fn is_lifetime_marker(op: Op) -> bool {
    matches!(op, Op::LifetimeStart | Op::LifetimeStop | Llvm::LifetimeStart | Llvm::LifetimeEnd)
}

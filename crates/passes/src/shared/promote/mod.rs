//! Turns local variables into SSA values, whether their pointers are typed or not.

mod phis;
mod split;
mod ssa;

use rspv_ir::{
    Builder, Func, Function, Inst, Llvm, Module, Op, Operand, StorageClass, Type, Value, operands,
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
    let variable = module.variable_in(&func.insts, inst)?;
    Some((variable.contents?, variable.initialiser))
}

/// The type that a load or store moves, unless it is volatile.
fn moved_type(module: &Module, func: &Function, inst: Inst) -> Option<Type> {
    let ty = match (func.insts.op(inst), func.insts.operands(inst)) {
        (Op::Load, _) => func.insts.ty(inst),
        (Op::Store, [_, Operand::Value(value), ..]) => func.type_of(module, *value),
        _ => return None,
    };
    ty.filter(|_| !func.is_volatile(inst))
}

fn is_lifetime_marker(op: Op) -> bool {
    matches!(op, Op::LifetimeStart | Op::LifetimeStop | Llvm::LifetimeStart | Llvm::LifetimeEnd)
}

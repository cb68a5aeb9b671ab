//! Moves the mark of a non-uniform index onto the bindings that use it.

use rspv_ir::{Inst, Module, Op, Operand, Operands, Result, Rewrite, Shader};
use rustc_hash::FxHashMap;

/// The optimiser may have put a choice or some arithmetic between the two.
pub fn lower(module: &mut Module) -> Result<()> {
    for func in module.definitions() {
        let body = &mut module.functions[&func];
        let mut pending: Vec<_> =
            body.body().filter(|&inst| body.insts.op(inst) == Shader::NonUniformIndex).collect();
        if pending.is_empty() {
            continue;
        }
        let mut users = FxHashMap::<Inst, Vec<Inst>>::default();
        for user in body.body() {
            for used in body.insts.operands(user).iter().filter_map(|operand| operand.inst()) {
                users.entry(used).or_default().push(user);
            }
        }
        while let Some(inst) = pending.pop() {
            match (body.insts.op(inst), body.insts.operands_mut(inst).get_mut(Shader::BIND_FLAGS)) {
                (Shader::Bind, Some(Operand::Word(flags))) => *flags |= Shader::NON_UNIFORM,
                (Op::Load, _) => {}
                _ => pending.extend(users.remove(&inst).unwrap_or_default()),
            }
        }
        module.rewrite(func, |b, inst| match b.definition(inst.into()) {
            (Shader::NonUniformIndex, operands) => operands.value(0).map(Rewrite::Replace),
            _ => Ok(Rewrite::Keep),
        })?;
    }
    Ok(())
}

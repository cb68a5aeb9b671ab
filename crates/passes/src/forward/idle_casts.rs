//! Removes the casts of a value to its own type. LLVM's `bitcast ptr to ptr` is one, and so is a cast
//! between two types that legalising has made the same.

use rspv_ir::{ForwardOptions, Function, Inst, Module, Op, Result, Rewrite, Value};

/// Gives each use of such a cast its operand.
pub fn drop_idle_casts(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    for func in module.definitions_with(&[Op::Bitcast]) {
        let body = &module.functions[&func];
        if body.body().any(|inst| operand_of_idle_cast(module, body, inst).is_some()) {
            module.rewrite(func, |b, inst| {
                let operand = operand_of_idle_cast(b.module, b.func, inst);
                Ok(operand.map_or(Rewrite::Keep, Rewrite::Replace))
            })?;
        }
    }
    Ok(())
}

/// A cast with a decoration is not idle: it says something of its own uses, and of no others.
#[inline]
fn operand_of_idle_cast(module: &Module, body: &Function, inst: Inst) -> Option<Value> {
    (body.insts.op(inst) == Op::Bitcast).then_some(())?;
    let operand = body.insts.operands(inst).first()?.value()?;
    let is_same = body.type_of(module, operand) == body.insts.ty(inst);
    (is_same && body.insts.decorations(inst).next().is_none()).then_some(operand)
}

//! Folds the instructions whose operands are all constants, as they are once those are specialised.

use rspv_ir::{
    Decoration, Function, Inst, Module, Op, OpExt, Operand, Result, ReverseOptions, Rewrite,
};

/// Replaces each such instruction by its result.
pub fn fold(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    for func in module.definitions() {
        let body = &module.functions[&func];
        if body.body().any(|inst| may_fold(body, inst)) {
            module.rewrite(func, |b, inst| {
                let insts = &b.func.insts;
                if let (
                    Op::Select,
                    &[Operand::Value(condition), Operand::Value(yes), Operand::Value(no)],
                ) = b.definition(inst.into())
                    && let Some(truth) = b.module.int_value(condition)
                {
                    return Ok(Rewrite::Replace(if truth == 0 { no } else { yes }));
                }
                let ty = insts.ty(inst).filter(|_| may_fold(b.func, inst));
                let result = ty.and_then(|ty| {
                    crate::shared::fold::rounded(b.module, insts.op(inst), ty, insts.operands(inst))
                });
                Ok(result.map_or(Rewrite::Keep, Rewrite::Replace))
            })?;
        }
    }
    Ok(())
}

/// Any other decoration may change the result, or must stay on an instruction.
#[inline(always)]
fn may_fold(body: &Function, inst: Inst) -> bool {
    let is_promise = |kind| {
        matches!(
            kind,
            Decoration::NoSignedWrap | Decoration::NoUnsignedWrap | Decoration::FPFastMathMode
        )
    };
    let decisive = if body.insts.op(inst) == Op::Select { 1 } else { usize::MAX };
    body.insts.operands(inst).iter().take(decisive).all(|operand| operand.inst().is_none())
        && body.insts.op(inst).only_computes()
        && body.insts.decorations(inst).all(|decor| is_promise(decor.kind))
}

//! Arithmetic of which Vulkan promises less than LLVM does, and the marks that keep floats exact.

use rspv_ir::{
    Builder, Capability, Decoration, ForwardOptions, Glsl, Inst, Module, Op, Operands, Result,
    Rewrite, Shader, operands,
};

/// Runs after legalising, whose expansions have remainders and floats of their own.
pub fn settle(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    // This capability brings `FPFastMathMode`, and forbids `NoContraction` beside a default for it.
    let has_modes = module.declares(Capability::FloatControls2);
    for func in module.definitions() {
        module.rewrite(func, |b, inst| {
            let op = b.func.insts.op(inst);
            let is_verbatim = b.func.insts.decoration(inst, Shader::VERBATIM).is_some();
            let can_be_exact = !has_modes && takes_no_contraction(b, inst);
            b.func.insts.retain_decorations(inst, |decor| match decor.kind {
                Decoration::NoContraction => can_be_exact,
                Decoration::FPFastMathMode => has_modes,
                kind => kind != Shader::VERBATIM,
            });
            if op == Op::SRem && !is_verbatim { remainder(b, inst) } else { Ok(Rewrite::Keep) }
        })?;
    }
    Ok(())
}

fn takes_no_contraction(b: &Builder<'_>, inst: Inst) -> bool {
    let op = b.func.insts.op(inst);
    let has_floats = b.func.insts.ty(inst).is_some_and(|ty| !b.module.is_int(ty));
    has_floats && (Shader::can_fuse(op) || matches!(op, Op::FNegate | Glsl::FMix))
}

/// Without the feature `maintenance8`, `OpSRem` has no defined result for a negative operand.
fn remainder(b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
    let (ty, operands) = (b.type_of(inst.into())?, b.func.insts.operands(inst));
    let (dividend, divisor) = (operands.value(0)?, operands.value(1)?);
    let quotient = b.emit(Op::SDiv, ty, &operands![dividend, divisor]);
    let whole = b.binary(Op::IMul, quotient, divisor)?;
    b.binary(Op::ISub, dividend, whole).map(Rewrite::Replace)
}

//! LLVM's `freeze` makes the result of a broken promise, such as `nsw`, safe to use. In SPIR-V that
//! is undefined behaviour at once, so what leads to a `freeze` must promise nothing.

use rspv_ir::{Decoration, FPFastMathMode, Function, Inst, Llvm, Op, operands};
use rustc_hash::FxHashSet;

/// Takes the promises from every instruction that the operand of a `freeze` is computed from.
pub fn withdraw_before_freezes(body: &mut Function) {
    let mut pending: Vec<Inst> =
        body.body().filter(|&inst| body.insts.op(inst) == Llvm::Freeze).collect();
    let mut seen = FxHashSet::default();
    while let Some(inst) = pending.pop() {
        // A broken promise behind an address is undefined behaviour in LLVM too.
        if body.insts.op(inst) != Op::Load && seen.insert(inst) {
            pending.extend(body.insts.operands(inst).iter().filter_map(|operand| operand.inst()));
            withdraw(body, inst);
        }
    }
}

fn withdraw(body: &mut Function, inst: Inst) {
    const OF_FLOATS: u32 =
        FPFastMathMode::NotNaN.0 | FPFastMathMode::NotInf.0 | FPFastMathMode::Fast.0;
    let flags = body.insts.decoration_word(inst, Decoration::FPFastMathMode);
    body.insts.retain_decorations(inst, |decor| {
        !matches!(
            decor.kind,
            Decoration::NoSignedWrap | Decoration::NoUnsignedWrap | Decoration::FPFastMathMode
        )
    });
    if let Some(kept @ 1..) = flags.map(|flags| flags & !OF_FLOATS) {
        body.insts.decorate(inst, Decoration::FPFastMathMode, &operands![kept]);
    }
}

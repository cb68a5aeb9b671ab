//! What a shader says of its floating-point arithmetic, in terms that LLVM keeps to.

use rspv_ir::{
    Arena, Class, Decoration, ExecutionMode, FPFastMathMode, Function, Glsl, Inst, InstSet, Module,
    Op, Operand, Shader, operands,
};

/// Vulkan may fuse arithmetic unless told not to; LLVM may only if told to.
pub fn restate_contraction(module: &Module, insts: &mut Arena<Inst>, inst: Inst) {
    let is_float = |ty| module.is_float(module.member_type(ty, 0).unwrap_or(ty));
    if !Shader::can_fuse(insts.op(inst)) || !insts.ty(inst).is_some_and(is_float) {
        return;
    }
    if insts.decoration(inst, Decoration::NoContraction).is_some() {
        insts.retain_decorations(inst, |decor| decor.kind != Decoration::NoContraction);
    } else if insts.decoration(inst, Decoration::FPFastMathMode).is_none() {
        allow_fusing(insts, inst);
    }
}

pub fn allow_fusing(insts: &mut Arena<Inst>, inst: Inst) {
    insts.decorate(inst, Decoration::FPFastMathMode, &operands![FPFastMathMode::AllowContract.0]);
}

/// LLVM computes with constants as IEEE 754 does by default. Where a shader asks for something
/// else, its operations become calls that LLVM knows nothing of.
pub fn hide_other_environments(module: &mut Module) {
    let modes = module.modes.iter().filter(|mode| {
        matches!(mode.kind, ExecutionMode::RoundingModeRTZ | ExecutionMode::DenormFlushToZero)
    });
    let mut widths: Vec<_> = modes.filter_map(|mode| mode.operands.first()?.word()).collect();
    widths.sort_unstable();
    widths.dedup();
    for func in module.definitions() {
        let body = &module.functions[&func];
        if widths.is_empty() && !body.insts.has_any(Decoration::FPRoundingMode) {
            continue;
        }
        let is_hidden =
            |&inst: &Inst| computes_in(module, body, inst, &widths) || stores_rounded(body, inst);
        for inst in body.body().filter(is_hidden).collect::<Vec<_>>() {
            module.functions[&func].insts.decorate(inst, Shader::VERBATIM, &[]);
        }
    }
}

fn computes_in(module: &Module, body: &Function, inst: Inst, widths: &[u32]) -> bool {
    let (op, operands) = (body.insts.op(inst), body.insts.operands(inst));
    let computes = match op.info().map(|info| info.class) {
        _ if matches!(op, Op::Bitcast | Op::Select | Op::FNegate | Glsl::FAbs) => false,
        Some(Class::Arithmetic | Class::Conversion | Class::RelationalAndLogical) => true,
        _ => op.set() == InstSet::Glsl,
    };
    let types = operands.iter().filter_map(|operand| body.type_of(module, operand.value()?));
    let mut floats = types.chain(body.insts.ty(inst)).filter(|&ty| module.is_float(ty));
    computes && floats.any(|ty| module.scalar_width(ty).is_some_and(|it| widths.contains(&it)))
}

/// Vulkan lets a conversion have a rounding mode only if stores alone use it, so the optimiser must
/// neither merge such a store with another, nor hand its value to a load.
fn stores_rounded(body: &Function, inst: Inst) -> bool {
    let is_rounded = |value: &Operand| {
        value
            .inst()
            .is_some_and(|it| body.insts.decoration(it, Decoration::FPRoundingMode).is_some())
    };
    body.insts.op(inst) == Op::Store && body.insts.operands(inst).get(1).is_some_and(is_rounded)
}

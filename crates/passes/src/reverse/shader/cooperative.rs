//! Cooperative matrices and vectors, which LLVM can only move and pass to calls.

use rspv_ir::{Func, Function, Inst, Module, Op, Operand, Result, Shader, Type, operands};

use super::layout::{Fit, Packing};
use super::types::Types;

/// Marks whatever computes with one, so that it becomes a call.
pub fn hide_arithmetic(module: &mut Module) {
    if !module.globals.keys().any(|global| module.cooperative_lane(Type(global)).is_some()) {
        return;
    }
    for func in module.definitions() {
        let body = &module.functions[&func];
        let computing: Vec<_> = body.body().filter(|&inst| computes(module, body, inst)).collect();
        for inst in computing {
            module.functions[&func].insts.decorate(inst, Shader::VERBATIM, &[]);
        }
    }
}

fn computes(module: &Module, body: &Function, inst: Inst) -> bool {
    let (op, operands) = (body.insts.op(inst), body.insts.operands(inst));
    let only_moves = rspv_ir::OpExt::is_ir_only(op)
        || matches!(op, Op::Load | Op::Store | Op::Phi | Op::FunctionCall | Op::ReturnValue);
    let types = operands.iter().filter_map(|operand| body.type_of(module, operand.value()?));
    !only_moves && types.chain(body.insts.ty(inst)).any(|ty| module.cooperative_lane(ty).is_some())
}

/// A load through a tensor layout calls its decoding function with the address of each block, and
/// takes the size of a block from the type of that parameter. An opaque pointer would lose it.
pub fn note_decoded_blocks(module: &mut Module, types: &mut Types) -> Result<()> {
    let bodies = module.functions.values();
    let loads = bodies.flat_map(|body| {
        let is_load = |&inst: &Inst| body.insts.op(inst) == Op::CooperativeMatrixLoadTensorNV;
        body.body().filter(is_load).flat_map(|load| body.insts.operands(load))
    });
    let named = loads.copied().filter_map(Operand::value).filter_map(|it| module.as_func(it));
    let mut decoders: Vec<Func> = named.collect();
    decoders.sort_unstable();
    decoders.dedup();
    for decoder in decoders {
        let body = &module.functions[&decoder];
        let first = body.params.first().and_then(|&first| body.insts.ty(first));
        if let Some(block) = first.and_then(|ty| module.pointee(ty)) {
            let stored = types.memory(module, block, Packing::EXPLICIT, Fit::Open)?.ty;
            let root = module.globals.push(Shader::Pointee, None, &operands![decoder, stored]);
            module.roots.push(root);
        }
    }
    Ok(())
}

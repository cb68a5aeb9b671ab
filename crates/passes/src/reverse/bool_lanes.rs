//! LLVM packs a vector of booleans into bits, so no pointer can name one lane of it. An access
//! through such a pointer becomes an access of the whole vector.

use rspv_ir::{
    Builder, Error, Function, Inst, Module, Op, OpExt, Operand, Operands, Result, ReverseOptions,
    Rewrite, Type, Value, operands,
};
use rustc_hash::FxHashMap;

/// What a pointer to a lane stands for.
#[derive(Clone, Copy)]
struct Lane {
    vector: Value,
    ty: Type,
    index: Value,
}

/// Leaves no access chain of a kernel module that ends in a lane of booleans.
pub fn access_whole_vectors(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    let mut types = module.globals.keys().map(Type);
    if !types.any(|ty| module.vector_len(ty).is_some() && module.is_bool(ty)) {
        return Ok(());
    }
    for func in module.definitions() {
        let body = &module.functions[&func];
        let mut chains = body.body().filter(|&inst| body.insts.op(inst).is_access_chain());
        if chains.any(|inst| indexed_vector(module, body, inst).is_some()) {
            drop(chains);
            module.edit(func, replace_lanes)?;
        }
    }
    Ok(())
}

fn replace_lanes(b: &mut Builder<'_>) -> Result<()> {
    let mut lanes = FxHashMap::default();
    b.rewrite(|b, inst| visit(b, inst, &mut lanes))?;
    let is_lane = |operand: &Operand| operand.inst().is_some_and(|used| lanes.contains_key(&used));
    let Some(user) = b.func.body().find(|&inst| b.func.insts.operands(inst).iter().any(is_lane))
    else {
        return Ok(());
    };
    b.site = b.func.sites[user];
    Err(Error::unsupported(
        "LLVM has no pointer to one lane of a vector of booleans, so that can only be loaded and \
         stored directly",
    ))
}

fn visit(b: &mut Builder<'_>, inst: Inst, lanes: &mut FxHashMap<Inst, Lane>) -> Result<Rewrite> {
    let mut old = b.func.insts.get(inst);
    if let Some(ty) = indexed_vector(b.module, b.func, inst) {
        let index = old.operands.value(old.operands.len() - 1)?;
        old.operands.pop();
        let pointer = b.type_of(inst.into())?;
        let class = b.module.storage_class(pointer).filter(|_| b.module.pointee(pointer).is_some());
        let pointer = class.map_or(pointer, |class| b.module.pointer_type(class, ty));
        lanes.insert(inst, Lane { vector: b.emit(old.op, pointer, &old.operands), ty, index });
        return Ok(Rewrite::Remove);
    }
    let lane = old.operands.first().and_then(|pointer| lanes.get(&pointer.inst()?));
    let (Op::Load | Op::Store, Some(&Lane { vector, ty, index })) = (old.op, lane) else {
        return Ok(Rewrite::Keep);
    };
    let whole = b.emit(Op::Load, ty, &operands![vector]);
    if let Some(boolean) = old.ty {
        let lane = b.emit(Op::VectorExtractDynamic, boolean, &operands![whole, index]);
        return Ok(Rewrite::Replace(lane));
    }
    let whole =
        b.emit(Op::VectorInsertDynamic, ty, &operands![whole, old.operands.value(1)?, index]);
    b.effect(Op::Store, &operands![vector, whole]);
    Ok(Rewrite::Remove)
}

/// The vector of booleans that the last index of `inst` goes into, if it is such an access chain.
fn indexed_vector(module: &Module, body: &Function, inst: Inst) -> Option<Type> {
    let (op, operands) = (body.insts.op(inst), body.insts.operands(inst));
    let (ty, _) = body.chain_steps(module, op, operands).last()?;
    (module.vector_len(ty).is_some() && module.is_bool(ty)).then_some(ty)
}

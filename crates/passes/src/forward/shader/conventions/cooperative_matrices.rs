//! An element of a cooperative matrix is picked at run time only through a pointer, which logical
//! addressing cannot make, since such a matrix has no layout.

use rspv_ir::{
    ForwardOptions, Module, Op, Operands, Result, Rewrite, StorageClass, Type, operands,
};

/// Runs after logical addressing. Each such matrix passes through a variable.
pub fn address_elements(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    if !module.globals.keys().any(|global| module.cooperative_lane(Type(global)).is_some()) {
        return Ok(());
    }
    for func in module.definitions() {
        module.rewrite(func, |b, inst| {
            let old = b.func.insts.get(inst);
            if !matches!(old.op, Op::VectorExtractDynamic | Op::VectorInsertDynamic) {
                return Ok(Rewrite::Keep);
            }
            let (matrix, index) =
                (old.operands.value(0)?, old.operands.value(old.operands.len() - 1)?);
            let ty = b.type_of(matrix)?;
            let Some(element) = b.module.cooperative_lane(ty) else {
                return Ok(Rewrite::Keep);
            };
            let variable = b.variable(ty);
            b.effect(Op::Store, &operands![variable, matrix]);
            let pointer = b.module.pointer_type(StorageClass::Function, element);
            let address = b.emit(Op::AccessChain, pointer, &operands![variable, index]);
            if old.op == Op::VectorExtractDynamic {
                return Ok(Rewrite::Replace(b.emit(Op::Load, element, &operands![address])));
            }
            b.effect(Op::Store, &operands![address, old.operands.value(1)?]);
            Ok(Rewrite::Replace(b.emit(Op::Load, ty, &operands![variable])))
        })?;
    }
    Ok(())
}

//! A builtin variable whose address is used for more than loads is read into private memory. The
//! pointers into that copy must then be private too, as named address spaces do not overlap.

use rspv_ir::{Builder, Error, Inst, Module, Op, OpExt, Result, StorageClass, Type, Value};
use rustc_hash::FxHashSet;

/// In a kernel only builtins are `Input`, so every such pointer is now one into a copy.
pub fn make_inputs_private(module: &mut Module) {
    for global in module.globals.keys() {
        if module.storage_class(Type(global)) == Some(StorageClass::Input) {
            module.globals.operands_mut(global)[0] = StorageClass::Function.0.into();
        }
    }
}

/// Retypes the pointers into `copies`, which stand for builtins in memory that has other data too.
pub fn make_private(b: &mut Builder<'_>, copies: Vec<Value>) -> Result<()> {
    let mut private = b.func.derived_addresses(b.module, copies);
    private.retain(|&inst| {
        let class = b.func.insts.ty(inst).and_then(|ty| b.module.storage_class(ty));
        !matches!(class, Some(StorageClass::Input | StorageClass::Generic))
    });
    if let Some(user) = b.func.body().find(|&inst| needs_own_class(b, inst, &private)) {
        b.site = b.func.sites[user];
        return Err(Error::unsupported(
            "The address of a builtin variable is stored, passed on or mixed with another. \
             Keep the variable with --spirv-target-env=SPV-IR --spirv-builtin-format=global",
        ));
    }
    for inst in private {
        let ty = match b.module.pointee(b.type_of(inst.into())?) {
            Some(pointee) => b.module.pointer_type(StorageClass::Function, pointee),
            None => b.module.untyped_pointer_type(StorageClass::Function),
        };
        b.func.insts.set_type(inst, ty);
    }
    Ok(())
}

/// Whether `inst` uses one of `private` where a pointer of another storage class would not do.
fn needs_own_class(b: &Builder<'_>, inst: Inst, private: &FxHashSet<Inst>) -> bool {
    let op = b.func.insts.op(inst);
    let is_private = |value: Value| value.inst().is_some_and(|inst| private.contains(&inst));
    let is_pointer =
        |&value: &Value| b.type_of(value).is_ok_and(|ty| b.module.storage_class(ty).is_some());
    let operands = b.func.insts.operands(inst).iter();
    let mut pointers = operands.filter_map(|operand| operand.value()).filter(is_pointer);
    match op {
        Op::Phi | Op::Select if private.contains(&inst) => !pointers.all(is_private),
        Op::Load | Op::CopyMemory | Op::CopyMemorySized | Op::PtrCastToGeneric => false,
        _ => !op.is_debug_record() && !private.contains(&inst) && pointers.any(is_private),
    }
}

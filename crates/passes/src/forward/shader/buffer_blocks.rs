//! Before SPIR-V 1.3 the `StorageBuffer` class takes an extension. A shader that did without it
//! gets the older spelling back: the `Uniform` class, and `BufferBlock` for `Block`.

use rspv_ir::{
    Decoration, Extension, ForwardOptions, Module, Op, Operand, Result, StorageClass, TypeKind,
    Version,
};

/// Comes last, as it leaves some pointer types twice, which only SPIR-V allows.
pub fn respell(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    let has_class = module.version >= Some(Version::V1_3)
        || module.extensions.contains(Extension::SPV_KHR_storage_buffer_storage_class)
        || module.extensions.contains(Extension::SPV_KHR_variable_pointers);
    if has_class || !module.states_needs() {
        return Ok(());
    }
    let old = Operand::Word(StorageClass::StorageBuffer.0);
    for global in module.globals.keys() {
        let op = module.globals.op(global);
        if !matches!(op, Op::TypePointer | Op::Variable)
            || module.globals.operands(global)[0] != old
        {
            continue;
        }
        module.globals.operands_mut(global)[0] = StorageClass::Uniform.0.into();
        if let Some(mut block) = module.globals.ty(global).and_then(|ty| module.pointee(ty)) {
            if let TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element } =
                module.kind(block)
            {
                block = element;
            }
            module.globals.retain_decorations(block.0, |decor| decor.kind != Decoration::Block);
            module.globals.decorate(block.0, Decoration::BufferBlock, &[]);
        }
    }
    Ok(())
}

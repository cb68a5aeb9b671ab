//! Makes the helper functions of a translator intrinsics again.

use rspv_ir::{Decoration, Function, LinkageType, Module, Result, ReverseOptions};

use crate::shared::helper_names::intrinsic_behind;

/// Turns each helper that stands for an LLVM intrinsic into a declaration of that intrinsic.
pub fn raise_helpers(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    for func in module.definitions() {
        if let Some(name) = module.name_of(func).and_then(intrinsic_behind) {
            let body = &mut module.functions[&func];
            let params: Vec<_> =
                body.params.iter().filter_map(|&param| body.insts.ty(param)).collect();
            *body = Function::with_params(&params);
            module
                .globals
                .retain_decorations(func.0, |decor| decor.kind != Decoration::LinkageAttributes);
            module.set_name(func, &name);
            module.set_linkage(func, &name, LinkageType::Import);
        }
    }
    Ok(())
}

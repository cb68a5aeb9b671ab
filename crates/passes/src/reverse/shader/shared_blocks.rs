//! Blocks of shared memory overlap each other, so all of them become one array of integers.

use rspv_ir::{Decoration, Global, Module, Result, StorageClass, Type};
use rustc_hash::FxHashSet;

use super::Raiser;
use super::layout::{Fit, Packing, as_element};
use super::types::{elastic_length, needs_specialising};
use super::variables::{add_variable, contents};

impl Raiser {
    pub fn declare_shared_blocks(&mut self, module: &mut Module, roots: &[Global]) -> Result<()> {
        let (mut blocks, mut size, mut is_zeroed) = (Vec::new(), 0, false);
        for &root in roots {
            let pointer = module
                .globals
                .ty(root)
                .filter(|&ty| module.storage_class(ty) == Some(StorageClass::Workgroup));
            if pointer.is_some()
                && let Ok((ty, initialiser)) =
                    contents(module, pointer, module.globals.operands(root))
                && module.globals.decoration(ty.0, Decoration::Block).is_some()
            {
                size = size.max(self.types.memory(module, ty, Packing::EXPLICIT, Fit::Tight)?.size);
                is_zeroed |= initialiser.is_some();
                blocks.push(ty);
            }
        }
        let Some(width) = narrowest_scalar(module, blocks)? else {
            return Ok(());
        };
        let element = module.int_type(width);
        let element = as_element(module, element);
        let ty = module.array_type(element, (size * 8).div_ceil(width.into()));
        let initialiser = is_zeroed.then(|| module.const_zero(ty));
        let variable = add_variable(module, StorageClass::Workgroup, ty, initialiser);
        module.set_name(variable, "shared");
        self.variables.expose(module, variable);
        self.variables.shared_blocks = Some(variable);
        Ok(())
    }
}

/// With wider elements, a store to one scalar would race with those to its neighbours.
fn narrowest_scalar(module: &Module, mut pending: Vec<Type>) -> Result<Option<u32>> {
    let (mut seen, mut widths) = (FxHashSet::default(), Vec::new());
    while let Some(ty) = pending.pop() {
        if elastic_length(module, ty).is_some() {
            return Err(needs_specialising(
                "a block of shared memory whose size a specialisation constant decides",
            ));
        }
        widths.extend(module.scalar_width(ty).filter(|&width| width >= 8));
        pending.extend(
            module
                .globals
                .operands(ty.0)
                .iter()
                .filter_map(|part| part.ty())
                .filter(|&part| seen.insert(part)),
        );
    }
    Ok(widths.into_iter().min())
}

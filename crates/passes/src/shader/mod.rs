//! Makes a shader that was read from LLVM IR into one that Vulkan accepts, and the reverse.

mod addressing;
mod aggregates;
mod formulas;
mod parameters;
mod prepare;
mod raise;
mod restore;
mod rules;
mod stages;
mod varyings;

use rspv_ir::{AddressingModel, ForwardOptions, Module, Result};

pub use raise::raise;

/// Inlines and promotes until pointers can be traced, resolves them, legalises what is left, and
/// structures the control flow.
///
/// # Errors
/// If the shader does what Vulkan forbids.
pub fn lower(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    module.version = module.version.map(|version| version.min(options.max_version));
    prepare::flatten(module)?;
    restore::restore(module)?;
    varyings::widen_booleans(module)?;
    aggregates::split(module)?;
    parameters::give_types(module)?;
    addressing::resolve(module)?;
    if module.addressing == AddressingModel::Physical32 {
        // DXIL's pointer width has mattered only for the sizes of handles.
        module.addressing = AddressingModel::Logical;
    }
    restore::address_elements(module)?;
    stages::complete(module)?;
    crate::legalise(module, options)?;
    prepare::export_constructors(module);
    rules::apply(module)?;
    module
        .definitions()
        .into_iter()
        .try_for_each(|func| crate::structurise::structurise(module, func))
}

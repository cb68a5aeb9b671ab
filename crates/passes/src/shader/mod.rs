//! Makes a shader that was read from LLVM IR into one that Vulkan accepts, and the reverse.

mod addressing;
mod aggregates;
mod arithmetic;
mod buffer_blocks;
mod formulas;
mod idioms;
pub(crate) mod numbers;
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
    addressing::resolve(module, options)?;
    if module.addressing == AddressingModel::Physical32 {
        // DXIL's pointer width has mattered only for the sizes of handles.
        module.addressing = AddressingModel::Logical;
    }
    restore::address_elements(module)?;
    restore::device_addresses::convert(module)?;
    numbers::admit_edits(module);
    stages::complete(module)?;
    crate::legalise(module, options)?;
    idioms::restore(module, options)?;
    arithmetic::settle(module, options)?;
    crate::legalise::widen_stored(module, options)?;
    crate::fast_math_defaults::override_defaults(module);
    prepare::export_constructors(module);
    rules::apply(module)?;
    for func in module.definitions() {
        crate::structurise::structurise(module, func)?;
    }
    restore::device_addresses::state_aliasing(module);
    restore::heaps::restore(module)?;
    buffer_blocks::respell(module);
    Ok(())
}

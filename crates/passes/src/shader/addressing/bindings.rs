//! Gives each descriptor its name, set and binding, and asks for what its indexing needs.

use super::objects::{Binding, Objects};
use rspv_ir::entity::EntitySet;
use rspv_ir::{Capability, Decoration, Dim, Global, Module, Shader, StorageClass, operands};
use rustc_hash::FxHashMap;

/// Resources without a binding take, in the order of their declarations, the lowest numbers in
/// their sets that are free. Those that the shader does not use take none.
pub fn assign(module: &mut Module, objects: &Objects, used: &EntitySet<Global>) {
    let described = objects
        .roots
        .values()
        .filter_map(|root| Some((root, root.variable.global()?, root.binding?)));
    let mut descriptors: Vec<_> = described.collect();
    descriptors.sort_by_key(|(_, _, binding)| {
        (binding.flags & Shader::IMPLICIT, binding.number, binding.counter_of.is_some())
    });
    let mut taken = rustc_hash::FxHashSet::default();
    let mut next: FxHashMap<u32, u32> = FxHashMap::default();
    for (root, variable, binding) in descriptors {
        let mut number = binding.number;
        if binding.flags & Shader::IMPLICIT == 0 {
            taken.insert((binding.set, number));
        } else if used.contains(variable) {
            let next = next.entry(binding.set).or_default();
            number =
                (*next..).find(|&number| !taken.contains(&(binding.set, number))).unwrap_or(*next);
            *next = number + 1;
        }
        if used.contains(variable) {
            module.globals.decorate(variable, Decoration::DescriptorSet, &operands![binding.set]);
            module.globals.decorate(variable, Decoration::Binding, &operands![number]);
            name(module, variable, &binding);
            // A handle has no decorations, so the string that names it stands in.
            binding
                .name
                .into_iter()
                .for_each(|name| module.globals.copy_decorations(name, variable));
            if root.indexed && binding.count != 1 && !module.states_needs() {
                require_indexing(module, &binding);
            }
        }
    }
}

fn name(module: &mut Module, variable: Global, binding: &Binding) {
    let text = binding.name.and_then(|name| module.string_in(name));
    let Some(text) = text.filter(|text| !text.is_empty()) else {
        return;
    };
    let suffix = if binding.counter_of.is_some() { ".counter" } else { "" };
    module.set_name(variable, &format!("{text}{suffix}"));
}

fn require_indexing(module: &mut Module, binding: &Binding) {
    let image = module.image_type(binding.ty);
    let capability = match (image.map(|image| (image.dim, image.storage)), binding.class) {
        (Some((Dim::Buffer, true)), _) => Capability::StorageTexelBufferArrayDynamicIndexing,
        (Some((Dim::Buffer, false)), _) => Capability::UniformTexelBufferArrayDynamicIndexing,
        (Some((_, true)), _) => Capability::StorageImageArrayDynamicIndexing,
        (_, StorageClass::Uniform) => Capability::UniformBufferArrayDynamicIndexing,
        (_, StorageClass::StorageBuffer) => Capability::StorageBufferArrayDynamicIndexing,
        _ => Capability::SampledImageArrayDynamicIndexing,
    };
    if !module.capabilities.contains(&capability) {
        module.capabilities.push(capability);
    }
}

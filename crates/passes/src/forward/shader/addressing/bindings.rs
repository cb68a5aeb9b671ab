//! Gives each descriptor its name, set and binding, and asks for what its indexing needs.

use super::objects::{Binding, Objects};
use rspv_ir::entity::EntitySet;
use rspv_ir::{
    Capability, Decoration, Dim, Error, ForwardOptions, Func, Global, Module, Op, Position,
    Register, Result, Shader, StorageClass, operands,
};
use rustc_hash::FxHashMap;

/// The kind of register that HLSL binds such a resource to.
fn register(module: &Module, binding: &Binding) -> Register {
    match (binding.class, module.image_type(binding.ty)) {
        (StorageClass::Uniform, _) => Register::B,
        (StorageClass::StorageBuffer, _) if binding.flags & Shader::READ_ONLY == 0 => Register::U,
        (_, Some(image)) if image.storage => Register::U,
        _ if module.type_op(binding.ty) == Op::TypeSampler => Register::S,
        _ => Register::T,
    }
}

/// `binding` with the shift of its register. A shader from SPIR-V has bindings and no registers.
fn shifted(module: &Module, options: &ForwardOptions, mut binding: Binding) -> Result<Binding> {
    let mut shifts = options.register_shifts.iter().filter(|shift| {
        shift.register == register(module, &binding)
            && shift.space.is_none_or(|it| it == binding.set)
    });
    if let Some(last) = shifts.next_back()
        && binding.flags & Shader::IMPLICIT == 0
        && binding.counter_of.is_none()
        && !module.states_needs()
    {
        binding.number = binding.number.checked_add(last.shift).ok_or_else(|| {
            Error::unsupported("A shifted register's number does not fit in 32 bits.")
        })?;
    }
    Ok(binding)
}

/// Resources without a binding take, in the order of their declarations, the lowest numbers in
/// their sets that are free. Those that the shader does not use take none.
pub fn assign(
    module: &mut Module,
    objects: &Objects,
    used: &EntitySet<Global>,
    options: &ForwardOptions,
) -> Result<()> {
    let described = objects
        .roots
        .values()
        .filter_map(|root| Some((root, root.variable.global()?, root.binding?)));
    let described =
        described.map(|(root, it, binding)| Ok((root, it, shifted(module, options, binding)?)));
    let mut descriptors = described.collect::<Result<Vec<_>>>()?;
    let mut registers = FxHashMap::default();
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
            registers.insert(variable, (register(module, &binding), binding.set, number));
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
    if objects.states_needs { Ok(()) } else { refuse_clashes(module, &registers) }
}

/// HLSL's `t0`, `u0`, `b0` and `s0` are four places, and a Vulkan binding holds one descriptor.
/// Entry points that use different ones of them need not agree.
fn refuse_clashes(
    module: &Module,
    registers: &FxHashMap<Global, (Register, u32, u32)>,
) -> Result<()> {
    let clash_among = |variables: Vec<Global>| {
        let mut first = FxHashMap::default();
        variables.into_iter().find_map(|variable| {
            let &(register, set, number) = registers.get(&variable)?;
            let &mut (kind, other) = first.entry((set, number)).or_insert((register, variable));
            (kind != register).then_some([other, variable])
        })
    };
    if clash_among(registers.keys().copied().collect()).is_none() {
        return Ok(());
    }
    let entries = module.entry_functions();
    let is_start = |func: &Func| entries.contains(func) || module.linkage(*func).is_some();
    for func in module.definitions().into_iter().filter(is_start) {
        if let Some(pair) = clash_among(crate::forward::shader::stages::variables_of(module, func))
        {
            let [(_, set, number), (second, ..)] = pair.map(|variable| registers[&variable]);
            let letter = |register| format!("{register:?}").to_lowercase();
            let [one, other] = pair.map(|variable| {
                let name = module.name_of(variable).unwrap_or("<unnamed>");
                format!("`{name}` (a `{}` register)", letter(registers[&variable].0))
            });
            let error = Error::unsupported(format!(
                "{one} and {other} both have binding {number} of set {set}. Move one kind of register, \
                 as with `-fvk-{}-shift 100 all`, or give one of them a [[vk::binding]].",
                letter(second)
            ));
            return Err(
                error.at(|| Position::Global(module.name_of(func).unwrap_or_default().into()))
            );
        }
    }
    Ok(())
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

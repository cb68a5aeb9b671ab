//! Logical addressing: in Vulkan a pointer is only a typed path into a variable, never a value.
//!
//! [`trace`] gives each pointer and handle a symbolic address: the objects that it may point into,
//! each with a byte offset. Where pointers merge, integers merge in their place. [`rewrite`] then
//! resolves each access against the [`shape`] of its object, with a switch wherever the object or
//! the member is known only at run time.

mod address;
mod bindings;
mod bounds;
mod bulk;
mod initialiser;
mod objects;
mod offset;
mod open;
mod operands;
mod place;
mod pools;
mod resources;
mod rewrite;
mod shape;
mod trace;
mod transfer;
mod unused;

use rspv_ir::{AddressingModel, Error, ForwardOptions, Global, Module, Result, StorageClass, Type};

use super::numbers::leaves;

/// Whether values of type `ty` must be resolved. Device addresses are real, and stay.
fn is_traced(module: &Module, ty: Type) -> bool {
    match module.storage_class(ty) {
        Some(class) => class != StorageClass::PhysicalStorageBuffer,
        None => module.is_handle(ty),
    }
}

/// Gives every variable a legal type, and turns every use of a pointer into an access chain.
pub fn resolve(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    pools::gather(module)?;
    let (mut tracer, functions) = trace::Tracer::run(module)?;
    for (func, traced) in &functions {
        module.edit(*func, |b| rewrite::Rewriter::run(b, &mut tracer, traced))?;
        module.update_signature(*func);
    }
    resources::type_decoders(module, &mut tracer.objects)?;
    resources::declare_unused(module, &mut tracer.objects)?;
    unused::remove_blind_stores(module);
    super::prepare::tidy(module);
    let used = unused::remove_variables(module, &mut tracer.objects)?;
    refuse_stored_pointers(module)?;
    if module.addressing == AddressingModel::Physical32 {
        // DXIL's pointer width has mattered only for the sizes of handles.
        module.addressing = AddressingModel::Logical;
    }
    bindings::assign(module, &tracer.objects, &used, options)
}

/// Memory that is still declared must have no room for a pointer, even if only its other parts are used.
fn refuse_stored_pointers(module: &Module) -> Result<()> {
    let is_pointer = |ty| module.storage_class(ty).is_some() && is_traced(module, ty);
    let check = |contents: Vec<Type>, owner: Global| {
        if !leaves(module, contents).any(is_pointer) {
            return Ok(());
        }
        Err(Error::unsupported("Vulkan has no pointers as data, so no variable can hold one.")
            .at(|| module.position_of(owner)))
    };
    for &root in &module.roots {
        check(Vec::from_iter(module.variable_contents(&module.globals, root)), root)?;
    }
    module.functions.iter().try_for_each(|(func, body)| {
        let locals = body.body().filter_map(|inst| module.variable_contents(&body.insts, inst));
        check(locals.collect(), func.0)
    })
}

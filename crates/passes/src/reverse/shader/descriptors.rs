//! Descriptors, which in LLVM IR are no variables but handles that are made from their bindings.

use rspv_ir::entity::EntitySet;
use rspv_ir::{
    Builder, Capability, Decoration, Error, Global, Inst, Llvm, Module, Op, OperandList, Result,
    Shader, StorageClass, Type, Value, operands,
};
use std::rc::Rc;

use super::Raiser;
use super::layout::{Fit, Packing, element_count};
use super::places::At;
use super::types::{elastic_length, innermost, members, nested_elements};
use super::variables::{add_string, has};
use crate::shared::formulas;

#[derive(Clone)]
pub struct Descriptor {
    handle: Type,
    /// The operands of [`Shader::Bind`], with an index of 0.
    binding: OperandList,
    /// For a buffer: the type of pointers into it, and unless it is just an array, where each
    /// member of its block has gone.
    pub buffer: Option<(Type, Option<Rc<[u32]>>)>,
}

impl Raiser {
    pub fn describe(
        &mut self,
        module: &mut Module,
        old: Global,
        mut class: StorageClass,
        ty: Type,
    ) -> Result<Descriptor> {
        let inner = innermost(module, ty);
        let name = name_string(module, old, inner);
        let (mut handle, mut buffer) = (inner, None);
        if class != StorageClass::UniformConstant {
            if has(module, inner, Decoration::BufferBlock) {
                class = StorageClass::StorageBuffer;
            }
            let writable =
                class == StorageClass::StorageBuffer && !has(module, name, Decoration::NonWritable);
            module.globals.retain_decorations(name, |decor| decor.kind != Decoration::NonWritable);
            let block = self.types.memory(module, inner, Packing::EXPLICIT, Fit::Open)?;
            let elements = only_array(module, inner, block.ty);
            let parameters = operands![
                module.symbol("spirv.VulkanBuffer"),
                elements.unwrap_or(block.ty),
                class.0,
                u32::from(writable)
            ];
            handle = module.intern_type(Llvm::TypeTarget, &parameters);
            buffer = Some((
                module.untyped_pointer_type(class),
                elements.is_none().then_some(block.positions),
            ));
        }
        let is_unbounded =
            nested_elements(module, ty).any(|ty| module.type_op(ty) == Op::TypeRuntimeArray);
        let count = element_count(module, ty);
        let mut range =
            if is_unbounded { 0 } else { formulas::default_value(module, count)? as u32 };
        if nested_elements(module, ty).any(|ty| elastic_length(module, ty).is_some()) {
            // The pipeline's layout says how many there are, whatever the specialisation.
            range = 0;
        }
        let find = |kind| {
            module.globals.decoration_word(old, kind).ok_or_else(|| {
                Error::unsupported(
                    "A uniform has no descriptor set or no binding, as only OpenGL allows.",
                )
            })
        };
        let numbers = [find(Decoration::DescriptorSet)?, find(Decoration::Binding)?, range, 0];
        let mut binding = OperandList::from_slice(&operands![inner, inner, class.0, 0]);
        let [set, number, range, index] = numbers.map(|number| module.const_u32(number));
        binding.extend(operands![set, number, range, index, name]);
        let declaration = operands![handle, set, number, range, name];
        let declaration = module.globals.push(Shader::Descriptor, None, &declaration);
        module.roots.push(declaration);
        Ok(Descriptor { handle, binding, buffer })
    }

    /// The handle of a descriptor, or of one `element` of an array of them.
    pub fn handle(
        &mut self,
        b: &mut Builder<'_>,
        variable: Global,
        element: Option<Value>,
        non_uniform: bool,
    ) -> Result<Value> {
        let Descriptor { handle, mut binding, .. } = self.variables.descriptors[&variable].clone();
        if let Some(mut index) = element {
            if non_uniform && index.inst().is_some() {
                index = b.emit(Shader::NonUniformIndex, b.type_of(index)?, &operands![index]);
            }
            binding[Shader::BIND_INDEX] = index.into();
        }
        Ok(b.emit(Shader::Bind, handle, &binding))
    }

    pub fn buffer_member(
        &mut self,
        b: &mut Builder<'_>,
        variable: Global,
        handle: Value,
        member: u32,
    ) -> Result<At> {
        let buffer = self.variables.descriptors[&variable].buffer.as_ref();
        let (pointer, positions) = buffer.ok_or_else(|| {
            Error::unsupported("A struct of descriptors, which only OpenGL allows, has no handle.")
        })?;
        let Some(&position) =
            positions.as_ref().and_then(|positions| positions.get(member as usize))
        else {
            return Ok(At::Elements { handle, pointer: *pointer });
        };
        let position = b.module.const_u32(position);
        Ok(At::Address(b.emit(Shader::Pointer, *pointer, &operands![handle, position])))
    }
}

/// The pointers and handles of a function that may differ between invocations. Compilers put the
/// mark on an index, on the handle or pointer that is used in the end, or on anything between.
pub fn non_uniform(b: &Builder<'_>) -> EntitySet<Inst> {
    let (module, body, mut found) = (&*b.module, &*b.func, EntitySet::new());
    if !module.declares(Capability::ShaderNonUniform) {
        return found;
    }
    let is_marked = |inst: Inst| body.insts.decoration(inst, Decoration::NonUniform).is_some();
    let leads_to_descriptor = |inst: &Inst| {
        let ty = body.insts.ty(*inst);
        ty.is_some_and(|ty| module.is_handle(ty) || module.storage_class(ty).is_some())
    };
    let used = |inst| body.insts.operands(inst).iter().filter_map(|operand| operand.inst());
    // A callee may mark what it is given.
    let is_end = |&inst: &Inst| {
        is_marked(inst) || used(inst).any(is_marked) || body.insts.op(inst) == Op::FunctionCall
    };
    let mut pending: Vec<_> = body.body().filter(is_end).collect();
    while let Some(inst) = pending.pop() {
        if found.insert(inst) {
            pending.extend(used(inst).filter(leads_to_descriptor));
        }
    }
    found
}

/// The unsized array that is all of a block. Clang describes a structured buffer by that alone.
fn only_array(module: &Module, block: Type, stored: Type) -> Option<Type> {
    let (&[array], &[stored]) = (&members(module, block)[..], &members(module, stored)[..]) else {
        return None;
    };
    let stride = module.globals.decoration_word(array.0, Decoration::ArrayStride)?;
    (module.type_op(array) == Op::TypeRuntimeArray && stride > 1).then_some(stored)
}

/// The string that names a descriptor. It also carries the decorations, which a handle cannot.
fn name_string(module: &mut Module, variable: Global, block: Type) -> Global {
    let name = [variable, block.0]
        .iter()
        .find_map(|&global| module.name_of(global).filter(|name| !name.is_empty()));
    let name = name.unwrap_or_default().to_owned();
    let string = add_string(module, &name);
    module.globals.copy_decorations(variable, string);
    module.globals.retain_decorations(string, |decor| {
        !matches!(
            decor.kind,
            Decoration::DescriptorSet | Decoration::Binding | Decoration::LinkageAttributes
        )
    });
    // A promise holds for the buffer if each member makes it, and a demand if any does.
    let count = module.member_count(block).unwrap_or(0).max(1) as usize;
    for (kind, needed) in [
        (Decoration::NonWritable, count),
        (Decoration::NonReadable, count),
        (Decoration::Restrict, count),
        (Decoration::Coherent, 1),
        (Decoration::Volatile, 1),
    ] {
        if module.globals.decorations(block.0).filter(|decor| decor.kind == kind).count() >= needed
            && !has(module, string, kind)
        {
            module.globals.decorate(string, kind, &[]);
        }
    }
    string
}

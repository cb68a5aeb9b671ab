//! From bindings to descriptors, and from descriptors to the memory behind them.

use super::address::{Address, Target};
use super::objects::{Binding, Object, Objects, View};
use super::offset::as_word;
use super::shape::Parts;
use rspv_ir::{
    Builder, Capability, Error, Function, Global, Module, Op, Operand, Operands, Result, Shader,
    StorageClass, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

fn constant(module: &Module, operands: &[Operand], index: usize) -> Result<u32> {
    let value = module.int_value(operands.value(index)?);
    value
        .map(|value| value as u32)
        .ok_or_else(|| Error::unsupported("The binding of a resource must be a constant."))
}

fn no_memory() -> Error {
    Error::unsupported("This resource has no memory that could be addressed in this way.")
}

fn binding_of(objects: &Objects, handle: &Target) -> Result<Binding> {
    objects.root_of(handle.object).binding.ok_or_else(no_memory)
}

/// Removes the [`Shader::Members`] roots. Each member maps to its handle's variable and its ordinal.
pub fn take_members(module: &mut Module) -> FxHashMap<Global, (Global, usize)> {
    let mut members = FxHashMap::default();
    let globals = &module.globals;
    module.roots.retain(|&root| {
        let (Shader::Members, [Operand::Value(Value::Global(holder)), rest @ ..]) =
            (globals.op(root), globals.operands(root))
        else {
            return true;
        };
        members.extend(
            rest.iter()
                .enumerate()
                .filter_map(|(ordinal, member)| Some((member.global()?, (*holder, ordinal)))),
        );
        false
    });
    members
}

/// What the operands of a [`Shader::Bind`] say.
fn binding(module: &Module, operands: &[Operand]) -> Result<Binding> {
    Ok(Binding {
        ty: operands.ty(0)?,
        lane: operands.ty(1)?,
        class: StorageClass(operands.word(2)?),
        flags: operands.word(Shader::BIND_FLAGS)? & !Shader::NON_UNIFORM,
        set: constant(module, operands, 4)?,
        number: constant(module, operands, 5)?,
        // Older clangs write -1 for an unbounded array.
        count: Some(constant(module, operands, 6)?).filter(|&count| count != u32::MAX).unwrap_or(0),
        name: operands.value(8)?.global(),
        counter_of: None,
    })
}

/// Declares the descriptors that roots list, where no code has bound one of that name.
pub fn declare_unused(module: &mut Module, objects: &mut Objects) -> Result<()> {
    let globals = &module.globals;
    let listed: Vec<_> =
        module.roots.extract_if(.., |root| globals.op(*root) == Shader::Bind).collect();
    let bound: FxHashSet<_> =
        objects.roots.values().filter_map(|root| root.binding?.name).collect();
    for root in listed {
        let binding = binding(module, module.globals.operands(root))?;
        if !binding.name.is_some_and(|name| bound.contains(&name)) {
            objects.descriptor(module, binding)?;
        }
    }
    Ok(())
}

/// Gives the first parameter of each function that a [`Shader::Pointee`] names its true type.
pub fn type_decoders(module: &mut Module, objects: &mut Objects) -> Result<()> {
    let globals = &module.globals;
    let listed: Vec<_> =
        module.roots.extract_if(.., |root| globals.op(*root) == Shader::Pointee).collect();
    for root in listed {
        let &[Operand::Value(func), Operand::Type(block)] = module.globals.operands(root) else {
            continue;
        };
        let Some(func) = module.as_func(func) else { continue };
        let block = objects.shapes.block(module, block)?;
        let ty = module.pointer_type(StorageClass::PhysicalStorageBuffer, objects.shapes[block].ty);
        module.edit(func, |b| {
            let (Some(&old), Some(entry)) = (b.func.params.first(), b.func.entry()) else {
                return Ok(());
            };
            let new = b.create(Op::FunctionParameter, Some(ty), &[]);
            b.func.insts.copy_decorations(old, new);
            b.func.insts.retain_decorations(old, |_| false);
            b.func.insts.set_op(old, Op::Bitcast);
            b.func.insts.set_operands(old, &[new.into()]);
            b.func.params[0] = new;
            let Function { blocks, insts, .. } = &mut *b.func;
            let start = blocks[entry].insts.partition_point(|&it| insts.op(it) == Op::Variable);
            blocks[entry].insts.insert(start, old);
            Ok(())
        })?;
        module.update_signature(func);
    }
    Ok(())
}

pub fn bind(b: &mut Builder<'_>, objects: &mut Objects, operands: &[Operand]) -> Result<Target> {
    let binding = binding(b.module, operands)?;
    let mut target = Target::new(objects.descriptor(b.module, binding)?);
    if binding.count == 1 {
        return Ok(target);
    }
    let (index, object) = (operands.value(Shader::BIND_INDEX)?, objects[target.object].clone());
    target.indices.push(index);
    if operands.word(Shader::BIND_FLAGS)? & Shader::NON_UNIFORM != 0 {
        objects.roots[object.root].non_uniform = true;
    } else if objects.states_needs {
        // Merging two indices would need a feature for dynamic or non-uniform indexing.
        let object = objects.intern(Object { picked_by: Some(index), ..object });
        target = Target { object, case: object, ..target };
    }
    Ok(target)
}

pub fn counter(
    b: &mut Builder<'_>,
    objects: &mut Objects,
    buffer: &Target,
    operands: &[Operand],
) -> Result<Target> {
    let word = b.module.int_type(32);
    let own = binding_of(objects, buffer)?;
    if own.counter_of.is_some() {
        return Err(Error::unsupported("A counter is asked for a counter of its own."));
    }
    let mut binding = Binding {
        ty: word,
        lane: word,
        flags: operands.word(1)?,
        counter_of: Some(objects[buffer.object].root),
        ..own
    };
    if operands.len() > 2 {
        (binding.number, binding.set) =
            (constant(b.module, operands, 2)?, constant(b.module, operands, 3)?);
    } else if own.flags & Shader::IMPLICIT == 0 {
        binding.number = 0;
    }
    Ok(Target { object: objects.descriptor(b.module, binding)?, ..buffer.clone() })
}

/// The part `index` of what `handle` refers to, or all of it.
pub fn contents(
    b: &mut Builder<'_>,
    objects: &mut Objects,
    handle: &Target,
    index: Option<Value>,
) -> Result<Target> {
    let ty = binding_of(objects, handle)?.ty;
    let mut target = handle.clone();
    let Some(index) = index else {
        return Ok(target);
    };
    if b.module.image_type(ty).is_some() {
        target.object =
            objects.intern(Object { view: View::Texel(ty), ..objects[handle.object].clone() });
        target.indices.push(index);
        return Ok(target);
    }
    if b.module.type_op(ty) == Op::TypeStruct {
        let member = b.module.int_value(index).ok_or_else(no_memory)?;
        return member_of(b, objects, target, member);
    }
    target.object = objects.member_at(handle.object, 0).ok_or_else(no_memory)?;
    let mut object = objects[target.object].clone();
    let (View::Memory(array), Some(element)) = (object.view, b.module.member_type(ty, 0)) else {
        return Ok(target);
    };
    let stride = objects.shapes.stride_of(b.module, element)?;
    match objects.shapes[array].parts {
        Parts::Elements { shape, .. } if stride > 1 => {
            object.view = View::Memory(shape);
            object.path.push(None);
            let array = std::mem::replace(&mut target.object, objects.intern(object));
            objects.arrays.insert(target.object, (array, stride));
            target.indices.push(index);
        }
        // In a byte-address buffer an access goes on past its "element".
        _ => target.offset.add_index(b, index, stride, Some(u32::MAX.into())),
    }
    Ok(target)
}

/// The same place in the whole array, if `target` may have stepped out of its element of a buffer.
/// A run-time step that is smaller than the element is an index into a member, unless the module has
/// variable pointers.
pub fn beyond_element(b: &Builder<'_>, objects: &Objects, target: &Target) -> Option<Target> {
    let &(_, stride) = objects.arrays.get(&target.object)?;
    let has_left = !(0..stride).contains(&target.offset.constant)
        || target.offset.terms.iter().any(|term| term.stride >= stride)
        || b.module.declares(Capability::VariablePointersStorageBuffer);
    has_left.then(|| in_array(b, objects, target))
}

/// `target`, counted from the start of the array if it is in an element of a buffer.
fn in_array(b: &Builder<'_>, objects: &Objects, target: &Target) -> Target {
    let mut target = target.clone();
    if let Some(&(array, stride)) = objects.arrays.get(&target.object)
        && let Some(index) = target.indices.pop()
    {
        target.object = array;
        target.offset.add_index(b, index, stride, None);
    }
    target
}

fn member_of(
    b: &mut Builder<'_>,
    objects: &mut Objects,
    mut block: Target,
    member: u64,
) -> Result<Target> {
    let ty = binding_of(objects, &block)?.ty;
    let offset = objects.shapes.offset_in(b.module, ty, member)?;
    match objects.member_at(block.object, offset) {
        Some(object) => block.object = object,
        None => block.offset.add(offset),
    }
    Ok(block)
}

/// The member of a constant buffer that is number `ordinal`, not counting padding.
pub fn nth_member(
    b: &mut Builder<'_>,
    objects: &mut Objects,
    block: Target,
    ordinal: usize,
) -> Result<Target> {
    let ty = binding_of(objects, &block)?.ty;
    let is_data = |(_, member): &(u64, &Operand)| {
        member.ty().is_some_and(|ty| b.module.padding(ty).is_none())
    };
    let (member, _) = (0..)
        .zip(b.module.globals.operands(ty.0))
        .filter(is_data)
        .nth(ordinal)
        .ok_or_else(no_memory)?;
    member_of(b, objects, block, member)
}

/// The access chain to the object of `target`.
pub fn path(
    b: &mut Builder<'_>,
    objects: &mut Objects,
    target: &Target,
) -> Result<smallvec::SmallVec<[Value; 6]>> {
    let root = objects[target.object].root;
    objects.roots[root].indexed |=
        target.indices.first().is_some_and(|&index| b.module.int_value(index).is_none());
    let mut indices = target.indices.iter();
    let step = |step: &Option<u32>| match (step, step.is_none().then(|| indices.next()).flatten()) {
        (_, Some(&index)) => as_word(b, index),
        (member, None) => Ok(b.module.const_u32(member.unwrap_or(0))),
    };
    objects[target.object].path.iter().map(step).collect()
}

/// How many bytes `target` lies from the start of its variable.
pub fn offset_in_root(b: &mut Builder<'_>, objects: &Objects, target: &Target) -> Result<Value> {
    let mut target = in_array(b, objects, target);
    if !target.indices.is_empty() {
        return Err(Error::unsupported(
            "A pointer into this resource cannot be compared or used as a number.",
        ));
    }
    target.offset.add(objects.starts.get(&target.object).copied().unwrap_or(0));
    target.offset.emit(b, 1)
}

/// A number that tells pointers apart as their addresses would. Null is 0.
pub fn as_number(b: &mut Builder<'_>, objects: &Objects, address: &Address) -> Result<Value> {
    let wide = b.module.int_type(64);
    let number = address.pick(b, |b, target| {
        let offset = offset_in_root(b, objects, target)?;
        let offset = b.convert(Op::UConvert, wide, offset)?;
        let object = &objects[target.object];
        let rank =
            if object.view == View::Nothing { 0 } else { u64::from(object.root.as_u32()) + 1 };
        let start = b.module.const_int(wide, rank << 32);
        b.binary(Op::IAdd, start, offset)
    })?;
    Ok(number.unwrap_or_else(|| b.module.const_zero(wide)))
}

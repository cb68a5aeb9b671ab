//! What pointers and handles can refer to: variables and descriptors, and the objects inside them.

use super::shape::{Parts, Rules, ShapeId, Shapes, elastic_array};
use crate::forward::shader::conventions::device_addresses::holds_address;
use indexmap::IndexSet;
use rspv_ir::entity::{PrimaryMap, entity_impl};
use rspv_ir::{
    Arena, Builder, BuiltIn, Decoration, Error, Func, Global, Inst, LinkageType, Module, Op,
    OperandList, Operands, Result, Shader, StorageClass, Type, Value, operands,
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RootId(u32);
entity_impl!(RootId, "root");

/// An object's index, which is also the number that stands for it at run time.
pub type ObjectId = u32;

/// A variable or parameter, where every access chain starts.
pub struct Root {
    pub variable: Value,
    pub class: StorageClass,
    pub binding: Option<Binding>,
    /// An element of this descriptor array is picked at run time.
    pub indexed: bool,
    /// Lanes may pick different elements of this descriptor array.
    pub non_uniform: bool,
}

/// Where a descriptor is bound, and what it is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Binding {
    pub set: u32,
    /// The binding, or its rank if `flags` says that it is implicit.
    pub number: u32,
    pub flags: u32,
    /// 1 for no array, 0 for an unbounded one.
    pub count: u32,
    pub ty: Type,
    pub lane: Type,
    pub class: StorageClass,
    pub counter_of: Option<RootId>,
    /// The constant that holds its name.
    pub name: Option<Global>,
}

/// What an offset counts from: a variable, a descriptor, or one element of a buffer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Object {
    pub root: RootId,
    /// The access chain to it. Each `None` takes one of a target's indices.
    pub path: SmallVec<[Option<u32>; 4]>,
    pub view: View,
    /// The index of a descriptor, where each index counts as an object of its own.
    pub picked_by: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    Memory(ShapeId),
    /// An image, sampler or the like, of this type.
    Opaque(Type),
    /// One texel of an image of this type. The target's last index is its coordinate.
    Texel(Type),
    /// What the null pointer points to.
    Nothing,
}

#[derive(Default)]
pub struct Objects {
    pub roots: PrimaryMap<RootId, Root>,
    pub shapes: Shapes,
    /// See [`Module::states_needs`].
    pub states_needs: bool,
    /// For each element of a buffer, the array that it is in, and the stride.
    pub arrays: FxHashMap<ObjectId, (ObjectId, i64)>,
    /// For each member of a block, its offset.
    pub starts: FxHashMap<ObjectId, i64>,
    all: IndexSet<Object, FxBuildHasher>,
    variables: FxHashMap<(Option<Func>, Value), ObjectId>,
    descriptors: FxHashMap<Binding, ObjectId>,
    null: Option<RootId>,
}

impl std::ops::Index<ObjectId> for Objects {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.all[id as usize]
    }
}

/// The type and initialiser of a typed or untyped variable.
fn declaration<K: rspv_ir::entity::EntityRef>(
    module: &Module,
    arena: &Arena<K>,
    key: K,
) -> Result<(Type, Option<Value>)> {
    let operands = arena.operands(key);
    match arena.ty(key).and_then(|ty| module.pointee(ty)) {
        Some(ty) => Ok((ty, operands.value(1).ok())),
        None => Ok((operands.ty(1)?, operands.value(2).ok())),
    }
}

impl Objects {
    pub fn new(module: &Module) -> Objects {
        Objects {
            states_needs: module.states_needs(),
            shapes: Shapes::new(module),
            ..Objects::default()
        }
    }

    pub fn intern(&mut self, object: Object) -> ObjectId {
        self.all.insert_full(object).0 as ObjectId
    }

    pub fn root_of(&self, object: ObjectId) -> &Root {
        &self.roots[self[object].root]
    }

    fn add_variable(
        &mut self,
        owner: Option<Func>,
        variable: Value,
        class: StorageClass,
        shape: ShapeId,
    ) -> ObjectId {
        let root = self.roots.push(Root {
            variable,
            class,
            binding: None,
            indexed: false,
            non_uniform: false,
        });
        let object = self.intern(Object {
            root,
            path: SmallVec::new(),
            view: View::Memory(shape),
            picked_by: None,
        });
        self.variables.insert((owner, variable), object);
        object
    }

    /// The object of the null pointer, which can be compared and no more.
    pub fn nothing(&mut self, null: Value) -> ObjectId {
        let root = *self.null.get_or_insert_with(|| {
            self.roots.push(Root {
                variable: null,
                class: StorageClass::Function,
                binding: None,
                indexed: false,
                non_uniform: false,
            })
        });
        self.intern(Object { root, path: SmallVec::new(), view: View::Nothing, picked_by: None })
    }

    /// The operands of the typed form of a variable.
    fn typed(
        &mut self,
        module: &mut Module,
        class: StorageClass,
        shape: ShapeId,
        initialiser: Option<Value>,
    ) -> Result<(Type, OperandList)> {
        let mut operands = OperandList::from_slice(&operands![class.0]);
        let defined = |value: &Value| {
            value.global().is_none_or(|global| module.globals.op(global) != Op::Undef)
        };
        if let Some(value) = initialiser.filter(defined) {
            operands.push(self.shapes.constant(module, value, shape)?.into());
        }
        Ok((module.pointer_type(class, self.shapes[shape].ty), operands))
    }

    /// A local variable or a pointer parameter, which gets its final type on first sight.
    pub fn local(&mut self, b: &mut Builder<'_>, func: Func, inst: Inst) -> Result<ObjectId> {
        if let Some(&known) = self.variables.get(&(Some(func), inst.into())) {
            return Ok(known);
        }
        let (ty, initialiser) = declaration(b.module, &b.func.insts, inst)?;
        let shape = self.shapes.of_variable(b.module, ty)?;
        let (pointer, operands) =
            self.typed(b.module, StorageClass::Function, shape, initialiser)?;
        if b.func.insts.op(inst) == Op::FunctionParameter {
            b.func.insts.set_type(inst, pointer);
        } else {
            b.func.insts.replace(inst, Op::Variable, Some(pointer), &operands);
        }
        Ok(self.add_variable(Some(func), inst.into(), StorageClass::Function, shape))
    }

    /// A module-level variable, which gets its final type on first sight.
    pub fn global(&mut self, module: &mut Module, global: Global) -> Result<ObjectId> {
        if let Some(&known) = self.variables.get(&(None, global.into())) {
            return Ok(known);
        }
        let (ty, mut initialiser) = declaration(module, &module.globals, global)?;
        let is_elastic = elastic_array(module, ty).is_some();
        let class = storage_class(module, global, is_elastic)?;
        let builtin = module.globals.decoration_word(global, Decoration::BuiltIn).map(BuiltIn);
        let shape = match (class, builtin) {
            (
                StorageClass::PushConstant
                | StorageClass::ShaderRecordBufferKHR
                | StorageClass::Uniform
                | StorageClass::StorageBuffer,
                _,
            ) => self.shapes.block(module, ty)?,
            _ if module.globals.decoration(global, Decoration::PerTaskNV).is_some() => {
                self.shapes.block(module, ty)?
            }
            // HLSL keeps a `bool` in 32 bits.
            (
                _,
                Some(BuiltIn::FrontFacing | BuiltIn::HelperInvocation | BuiltIn::FullyCoveredEXT),
            ) => {
                let size = self.shapes.stride_of(module, ty)?;
                self.shapes.leaf(module.bool_type(), size)
            }
            // No constant is an address.
            (StorageClass::Private, _) if initialiser.is_some() && holds_address(module, ty) => {
                self.shapes.in_words(module, ty)?
            }
            (StorageClass::Private, _) => self.shapes.of_variable(module, ty)?,
            _ => self.shapes.of(module, ty, Rules::Private)?,
        };
        if class == StorageClass::Workgroup {
            let op = initialiser.and_then(Value::global).map(|value| module.globals.op(value));
            let is_zero = op == Some(Op::ConstantNull)
                || initialiser.and_then(|value| module.int_value(value)) == Some(0);
            if !is_zero && op.is_some_and(|op| op != Op::Undef) {
                return Err(Error::unsupported(
                    "Vulkan can initialise shared memory only with zeros.",
                ));
            }
            initialiser = is_zero
                .then(|| module.intern(Op::ConstantNull, Some(self.shapes[shape].ty), &[]).into());
        }
        let (pointer, operands) = self.typed(module, class, shape, initialiser)?;
        module.globals.replace(global, Op::Variable, Some(pointer), &operands);
        Ok(self.add_variable(None, global.into(), class, shape))
    }

    /// The descriptor, or the element of an array of them, at `binding`.
    pub fn descriptor(&mut self, module: &mut Module, binding: Binding) -> Result<ObjectId> {
        if let Some(&known) = self.descriptors.get(&binding) {
            return Ok(known);
        }
        let (mut ty, view) = if module.is_handle(binding.ty) {
            (binding.ty, View::Opaque(binding.ty))
        } else {
            let shape = self.shapes.block(module, binding.ty)?;
            (self.shapes[shape].ty, View::Memory(shape))
        };
        match binding.count {
            1 => {}
            0 => ty = module.intern_type(Op::TypeRuntimeArray, &operands![ty]),
            count => ty = module.array_type(ty, count.into()),
        }
        let pointer = module.pointer_type(binding.class, ty);
        let variable = module.add_variable(pointer, None);
        if binding.flags & Shader::READ_ONLY != 0 && binding.class == StorageClass::StorageBuffer {
            module.globals.decorate(variable, Decoration::NonWritable, &[]);
        }
        let non_uniform =
            !self.states_needs && module.declares(rspv_ir::Capability::ShaderNonUniform);
        let root = self.roots.push(Root {
            variable: variable.into(),
            class: binding.class,
            binding: Some(binding),
            indexed: false,
            non_uniform,
        });
        let path = (binding.count != 1).then_some(None).into_iter().collect();
        let object = self.intern(Object { root, path, view, picked_by: None });
        self.descriptors.insert(binding, object);
        Ok(object)
    }

    /// The member of a block that starts at `offset`.
    pub fn member_at(&mut self, block: ObjectId, offset: i64) -> Option<ObjectId> {
        let mut object = self[block].clone();
        let View::Memory(shape) = object.view else {
            return None;
        };
        let Parts::Members(members) = &self.shapes[shape].parts else {
            return None;
        };
        let index = members.binary_search_by_key(&offset, |member| member.0).ok()?;
        object.view = View::Memory(members[index].1);
        object.path.push(Some(index as u32));
        let member = self.intern(object);
        self.starts.insert(member, offset);
        Some(member)
    }
}

/// DXIL, and constant tables on any target, use address spaces that mean nothing to Vulkan.
fn storage_class(module: &Module, global: Global, is_elastic: bool) -> Result<StorageClass> {
    // Only a declaration can tell LLVM that the size of a variable is open.
    let is_defined =
        is_elastic || module.linkage(global).is_none_or(|(_, kind)| kind != LinkageType::Import);
    let is_builtin = module.globals.decoration(global, Decoration::BuiltIn).is_some();
    match StorageClass(module.globals.operands(global).word(0)?) {
        StorageClass::Function
        | StorageClass::CrossWorkgroup
        | StorageClass::UniformConstant
        | StorageClass::Generic => match (is_defined, is_builtin) {
            (true, _) => Ok(StorageClass::Private),
            (_, true) => Ok(StorageClass::Input),
            _ => Err(undefined(module, global)),
        },
        StorageClass::Uniform | StorageClass::StorageBuffer
            if module.globals.decoration(global, Decoration::Binding).is_none() =>
        {
            Err(undefined(module, global))
        }
        StorageClass::Private if !is_defined => Err(undefined(module, global)),
        class => Ok(class),
    }
}

fn undefined(module: &Module, global: Global) -> Error {
    let name = module.name_of(global).unwrap_or_default();
    Error::unsupported(format!("The variable @{name} has neither a definition nor a binding."))
}

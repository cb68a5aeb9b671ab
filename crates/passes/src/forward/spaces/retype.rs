//! The new forms of types and constants, once each group of open pointers has its class.

use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{
    Error, ForwardOptions, Global, Instruction, Module, Op, OpExt, Operand, Result, StorageClass,
    Type, Value, held_operation,
};

use super::Open;
use super::flow::Plan;
use super::groups::Node;

pub(super) struct Retyper<'a> {
    pub open: &'a Open,
    pub options: &'a ForwardOptions,
    pub plan: Plan,
    /// The variables that had no address space.
    pub moved: EntitySet<Global>,
    types: SecondaryMap<Type, Option<Type>>,
    constants: SecondaryMap<Global, Option<Global>>,
}

impl<'a> Retyper<'a> {
    pub fn new(open: &'a Open, plan: Plan, options: &'a ForwardOptions) -> Self {
        let (moved, types, constants) = Default::default();
        Retyper { open, options, plan, moved, types, constants }
    }

    pub fn pointer_like(&mut self, module: &mut Module, node: Node) -> Type {
        module.opaque_pointer(self.plan.groups.class(node), self.options)
    }

    /// The new type of the value that has `node`.
    pub fn value_type(&mut self, module: &mut Module, old: Type, node: Node) -> Type {
        match self.plan.fixed.get(&node) {
            _ if !self.open.is_pointer(module, old) => self.stored_type(module, old),
            Some(&class) => module.opaque_pointer(class, self.options),
            None => self.pointer_like(module, node),
        }
    }

    /// The new form of a type in memory.
    pub fn stored_type(&mut self, module: &mut Module, old: Type) -> Type {
        if !self.open.holders.contains(old)
            || self.plan.groups.class(Node::STORED) == self.open.class
        {
            return old;
        }
        if let Some(known) = self.types[old] {
            return known;
        }
        let Instruction { op, mut operands, .. } = module.globals.get(old.0);
        let is_interned = module.interned(op, None, &operands) == Some(old.0);
        for operand in &mut operands {
            *operand = operand.ty().map_or(*operand, |part| self.stored_type(module, part).into());
        }
        let new = if self.open.is_pointer(module, old) {
            self.pointer_like(module, Node::STORED)
        } else if is_interned {
            module.intern_type(op, &operands)
        } else {
            let new = module.globals.push(op, None, &operands);
            module.globals.set_name(new, module.globals.name(old.0));
            module.globals.copy_decorations(old.0, new);
            Type(new)
        };
        *self.types[old].insert(new)
    }

    /// The new form of a constant, with the class that it has of itself if it is a pointer.
    pub fn constant(&mut self, module: &mut Module, old: Global) -> Result<Global> {
        if let Some(known) = self.constants[old] {
            return Ok(known);
        }
        let new = match (module.globals.op(old), module.globals.ty(old)) {
            (Op::ConstantComposite | Op::SpecConstantOp, Some(ty)) => {
                self.rebuild(module, old, ty)?
            }
            (op, Some(ty)) if op.is_blank() && !self.open.is_pointer(module, ty) => {
                let ty = self.stored_type(module, ty);
                module.intern(op, Some(ty), &[])
            }
            _ => old,
        };
        Ok(*self.constants[old].insert(new))
    }

    /// The same, but an open pointer gets the class of the group `like`.
    pub fn constant_like(
        &mut self,
        module: &mut Module,
        old: Global,
        like: Node,
    ) -> Result<Global> {
        let is_open = self.was_open(module, old);
        let new = self.constant(module, old)?;
        let class = self.plan.groups.class(like);
        if is_open { self.cast(module, new, class) } else { Ok(new) }
    }

    /// Whether the reader gave a constant the type of an open pointer.
    fn was_open(&self, module: &Module, constant: Global) -> bool {
        self.moved.contains(constant)
            || module.globals.ty(constant).is_some_and(|ty| self.open.is_pointer(module, ty))
    }

    /// A constant pointer in `class`.
    pub fn cast(
        &self,
        module: &mut Module,
        pointer: Global,
        class: StorageClass,
    ) -> Result<Global> {
        let (op, ty) = (module.globals.op(pointer), module.opaque_pointer(class, self.options));
        match op {
            _ if module.globals.ty(pointer) == Some(ty) => Ok(pointer),
            _ if op.is_blank() => Ok(module.intern(op, Some(ty), &[])),
            _ => module.const_class_cast(pointer, ty, self.options).ok_or_else(|| {
                Error::unsupported("A constant is cast to constant memory, and may not lie there")
            }),
        }
    }

    fn rebuild(&mut self, module: &mut Module, old: Global, old_type: Type) -> Result<Global> {
        let (node, Instruction { op, mut operands, .. }) =
            (Plan::global_node(old), module.globals.get(old));
        let (ty, (held, own)) =
            (self.value_type(module, old_type, node), held_operation(op, &operands));
        let class =
            module.storage_class(ty).filter(|_| held.casts_pointer() && held != Op::Bitcast);
        if let (Some(class), &[Operand::Value(Value::Global(source))]) = (class, own) {
            let source = self.constant(module, source)?;
            return self.cast(module, source, class);
        }
        let like = if self.open.is_pointer(module, old_type) { node } else { Node::STORED };
        for operand in &mut operands {
            *operand = match *operand {
                Operand::Type(ty) => self.stored_type(module, ty).into(),
                Operand::Value(Value::Global(part)) => {
                    self.constant_like(module, part, like)?.into()
                }
                other => other,
            };
        }
        let is_same = ty == old_type && operands[..] == *module.globals.operands(old);
        Ok(if is_same { old } else { module.globals.push(op, Some(ty), &operands) })
    }
}

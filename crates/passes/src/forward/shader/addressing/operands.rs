//! Any other instruction that takes pointers or handles: atomics, image operations and calls.

use super::address::{Address, Target};
use super::objects::{ObjectId, View};
use super::offset::apply;
use super::open::Intent;
use super::place::{Accessor, BytePlace, Outcome};
use super::rewrite::traced_value;
use super::shape::{Parts, Shape};
use rspv_ir::{
    Builder, Class, Decoration, Error, InstSet, Instruction, Llvm, Module, Op, OpExt, Operand,
    OperandList, Result, Shader, StorageClass, Type, TypeKind, Value, operands,
};
use rustc_hash::FxHashSet;

use crate::forward::shader::numbers::{leaves, within};

/// An operand, and what takes its place.
type Substitute = (Value, Value);

/// Such a value must be made in the block that uses it, so it is made anew for each use.
fn is_remade(b: &Builder<'_>, value: Value) -> bool {
    matches!(
        b.definition(value).0,
        Op::SampledImage | Op::Image | Op::ConvertUToAccelerationStructureKHR
    )
}

/// LLVM's atomics are the only operations of its own that get here with a pointer.
fn is_atomic(op: Op) -> bool {
    op.info().map_or(op.set() == Llvm::SET, |info| info.class == Class::Atomic)
}

/// Whether `op` on an `own` means the same on memory of type `ty`.
fn can_retype(module: &Module, op: Op, own: Type, ty: Type) -> bool {
    matches!(op, Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange)
        || module.is_int(own)
            && module.is_int(ty)
            && module.scalar_width(own) == module.scalar_width(ty)
}

/// The traced pointers and handles that `operands` are, or are made from.
pub fn inputs(b: &Builder<'_>, operands: &[Operand]) -> Vec<Value> {
    let (mut pending, mut found) = (operands.to_vec(), Vec::new());
    while let Some(operand) = pending.pop() {
        match traced_value(b, operand) {
            Some(value) if is_remade(b, value) => pending.extend(b.definition(value).1),
            Some(value) if !found.contains(&value) => found.push(value),
            _ => {}
        }
    }
    found
}

impl Accessor<'_, '_> {
    /// Emits `instruction` once for each combination of its inputs' targets.
    pub fn other(
        &mut self,
        instruction: &Instruction,
        inputs: &[(Value, Address)],
        done: &mut Vec<Substitute>,
    ) -> Outcome {
        rspv_ir::limits::NESTING.check(inputs.len())?;
        let Some(((input, address), rest)) = inputs.split_first() else {
            return self.emit_with(instruction, done, 0);
        };
        let mut go_on = |this: &mut Self, instruction: &Instruction, value| {
            done.push((*input, value));
            let result = this.other(instruction, rest, done);
            done.pop();
            result
        };
        self.choose(address, &mut |this, target| match this.objects[target.object].view {
            View::Opaque(ty) => {
                let descriptor = this.descriptor(target, ty)?;
                go_on(this, instruction, descriptor)
            }
            View::Texel(image) => {
                let (pointer, ty) = this.texel_pointer(target, image)?;
                this.retyped(instruction, ty, &mut |this, instruction| {
                    go_on(this, instruction, pointer)
                })
            }
            View::Memory(_) | View::Nothing => this.with_pointer(instruction, target, &mut go_on),
        })
    }

    /// The type of the memory that an instruction works on, where its types tell.
    fn pointee(&self, instruction: &Instruction) -> Option<Type> {
        let operand = |index: usize| self.b.type_of(instruction.operands.get(index)?.value()?).ok();
        match instruction.op {
            Op::FunctionCall | Op::ArrayLength => None,
            _ if let Some(&Operand::Type(stated)) = instruction.operands.last() => Some(stated),
            Op::AtomicStore => operand(3),
            Llvm::CmpXchg => operand(4),
            op if is_atomic(op) || op.set() != InstSet::Core => instruction.ty,
            _ => None,
        }
    }

    /// Where the types do not tell: the parts of `object` that `op` is not meant to work on, though
    /// they may start at the same address as one that it is.
    fn skipped_types(&self, op: Op, object: ObjectId) -> FxHashSet<Type> {
        let (View::Memory(shape), module) = (self.objects[object].view, &*self.b.module) else {
            return FxHashSet::default();
        };
        let is_skipped = |&ty: &Type| {
            let is_array = matches!(module.type_op(ty), Op::TypeArray | Op::TypeRuntimeArray);
            match op {
                Op::FunctionCall => false,
                Op::CooperativeMatrixLoadTensorNV | Op::CooperativeMatrixStoreTensorNV => {
                    is_array || module.globals.decoration(ty.0, Decoration::Block).is_some()
                }
                _ if Shader::takes_arrays(op) => !is_array,
                // Ray queries and hit objects.
                _ => {
                    is_array
                        && leaves(module, vec![ty])
                            .all(|it| matches!(module.kind(it), TypeKind::Other(_)))
                }
            }
        };
        within(module, vec![self.objects.shapes[shape].ty]).filter(is_skipped).collect()
    }

    fn with_pointer(
        &mut self,
        instruction: &Instruction,
        target: &Target,
        go_on: &mut dyn FnMut(&mut Self, &Instruction, Value) -> Outcome,
    ) -> Outcome {
        let pointee = self.pointee(instruction);
        let size = pointee.map_or(Ok(0), |ty| self.size_of(ty))?;
        let skipped = pointee.is_none().then(|| self.skipped_types(instruction.op, target.object));
        let wanted = |shape: &Shape| match &skipped {
            Some(skipped) => !skipped.contains(&shape.ty),
            None => Some(shape.ty) == pointee,
        };
        let mut then = |this: &mut Self, place: BytePlace| {
            if is_atomic(instruction.op)
                && !matches!(
                    place.class,
                    StorageClass::StorageBuffer
                        | StorageClass::Workgroup
                        | StorageClass::TaskPayloadWorkgroupEXT
                )
            {
                return Err(Error::unsupported(
                    "Vulkan has atomic operations only on buffers, images and shared memory.",
                ));
            }
            let shape = this.shape(&place).clone();
            let is_pun = shape.size == size
                && this.b.module.scalar_width(shape.ty).is_some()
                && this.b.module.vector_len(shape.ty).is_none();
            if !place.is_whole() || !(wanted(&shape) || is_pun) {
                return Err(Error::unsupported(format!(
                    "{} uses memory as a type that it is not declared with.",
                    instruction.op.describe()
                )));
            }
            let pointer = this.pointer(&place);
            this.retyped(instruction, shape.ty, &mut |this, instruction| {
                go_on(this, instruction, pointer)
            })
        };
        // LLVM's optimiser drops the array type that kept an index within one member.
        let usable = |module: &Module, shape: &Shape| {
            pointee.is_none_or(|own| {
                own == shape.ty
                    || shape.size == size
                        && matches!(shape.parts, Parts::None)
                        && can_retype(module, instruction.op, own, shape.ty)
            })
        };
        self.open(&target.clone().into(), size.max(1), Intent::Read, &mut |this, place| {
            // It must hit one whole part, so only its first byte decides which.
            this.locate_among(place, size.min(1), &wanted, &usable, &mut then)
        })
    }

    /// Lets an atomic operation work on memory of type `ty`, which has the same size as its own.
    fn retyped(
        &mut self,
        instruction: &Instruction,
        ty: Type,
        go_on: &mut dyn FnMut(&mut Self, &Instruction) -> Outcome,
    ) -> Outcome {
        let Some(own) = self.pointee(instruction).filter(|&own| own != ty) else {
            return go_on(self, instruction);
        };
        if !can_retype(self.b.module, instruction.op, own, ty) {
            return Err(Error::unsupported(format!(
                "{} is applied to memory of another type, which Vulkan forbids.",
                instruction.op.describe()
            )));
        }
        let mut changed = Instruction { ty: instruction.ty.map(|_| ty), ..instruction.clone() };
        let first_value =
            3 + usize::from(matches!(instruction.op, Op::AtomicCompareExchange | Llvm::CmpXchg));
        for operand in changed.operands.iter_mut().skip(first_value) {
            if let Operand::Value(value) = operand {
                *value = self.b.convert(Op::Bitcast, ty, *value)?;
            }
        }
        if instruction.op == Llvm::CmpXchg {
            changed.op = Op::AtomicCompareExchange;
            changed.operands.truncate(6);
        }
        let Some(result) = go_on(self, &changed)? else {
            return Ok(None);
        };
        let old = self.b.convert(Op::Bitcast, own, result)?;
        match (instruction.op, instruction.ty, instruction.operands.get(5)) {
            (Llvm::CmpXchg, Some(pair), Some(&Operand::Value(expected))) => {
                let matched = self.b.compare(Op::IEqual, old, expected)?;
                Ok(Some(self.b.construct(pair, &[old, matched])))
            }
            _ => Ok(Some(old)),
        }
    }

    fn emit_with(
        &mut self,
        instruction: &Instruction,
        substitutes: &[Substitute],
        depth: u32,
    ) -> Outcome {
        rspv_ir::limits::NESTING.check(depth)?;
        if matches!(instruction.op, Op::ReturnValue | Op::CompositeInsert | Op::CompositeConstruct)
        {
            return Err(Error::unsupported(
                "Vulkan has no pointers or handles as data, so they cannot be returned or put in a composite.",
            ));
        }
        let mut operands = OperandList::new();
        let mut non_uniform = false;
        // A type at the end has only said what the pointer points to.
        let stated = instruction.operands.last().and_then(|last| last.ty());
        for &operand in &instruction.operands[..instruction.operands.len() - stated.iter().len()] {
            let value = match traced_value(self.b, operand) {
                Some(value @ Value::Inst(inst)) if is_remade(self.b, value) => {
                    self.emit_with(&self.b.func.insts.get(inst), substitutes, depth + 1)?
                }
                value => {
                    substitutes.iter().find(|known| Some(known.0) == value).map(|known| known.1)
                }
            };
            non_uniform |= value.and_then(Value::inst).is_some_and(|inst| {
                self.b.func.insts.decoration(inst, Decoration::NonUniform).is_some()
            });
            operands.push(value.map_or(operand, Operand::Value));
        }
        // The types of these follow from the descriptors, not from LLVM's handles.
        let first = operands.first().and_then(|first| self.b.type_of(first.value()?).ok());
        let ty = match (instruction.op, first) {
            (Op::ConvertUToAccelerationStructureKHR, _) => {
                Some(self.b.module.intern_type(Op::TypeAccelerationStructureKHR, &[]))
            }
            (Op::SampledImage, Some(image)) => {
                Some(self.b.module.intern_type(Op::TypeSampledImage, &operands![image]))
            }
            (Op::Image, Some(sampled)) => {
                self.b.module.globals.operands(sampled.0).first().and_then(|image| image.ty())
            }
            _ => instruction.ty,
        };
        let result = self.b.append(instruction.op, ty, &operands);
        let is_value = ty.is_some_and(|ty| self.b.module.type_op(ty) != Op::TypeVoid);
        Ok(is_value.then(|| self.mark(result.into(), non_uniform && depth > 0)))
    }

    /// The number of elements in the buffer `target`, as LLVM counts them.
    pub fn length(&mut self, target: &Target, ty: Type) -> Result<Value> {
        let no_array =
            || Error::unsupported("The length is asked of a buffer that has no unsized array.");
        let (View::Memory(block), Some(binding)) =
            (self.objects[target.object].view, self.objects.root_of(target.object).binding)
        else {
            return Err(no_array());
        };
        let (member, (_, array)) =
            self.objects.shapes.parts(block).enumerate().last().ok_or_else(no_array)?;
        if self.b.module.type_op(self.objects.shapes[array].ty) != Op::TypeRuntimeArray {
            return Err(no_array());
        }
        let pointer = self.object_pointer(target, self.objects.shapes[block].ty)?;
        let len = self.b.emit(Op::ArrayLength, ty, &operands![pointer, member as u32]);
        // Bytes are declared as words.
        let holds_bytes = self.b.module.type_op(binding.ty) != Op::TypeStruct
            && self.objects.shapes.offset_in(self.b.module, binding.ty, 1)? == 1;
        apply(self.b, Op::IMul, len, if holds_bytes { 4 } else { 1 })
    }
}

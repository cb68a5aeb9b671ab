//! Memory behind buffer device addresses. Each access casts its address to a pointer of its own type.
//!
//! With `Int64`, a `getelementptr` is a sum. Without, it steps over elements of the right size.

use rspv_ir::{
    Access, AddressingModel, Builder, Class, Decoration, Error, Inst, Layouts, Llvm, Module, Op,
    OpExt, Operand, OperandList, Operands, Result, Rewrite, Shader, StorageClass, Type, TypeKind,
    Value, operands,
};
use rustc_hash::FxHashMap;

use crate::forward::shader::numbers::{Lacking, Support};

const CLASS: StorageClass = StorageClass::PhysicalStorageBuffer;

#[derive(Default)]
struct Accesses {
    layouts: Layouts,
    lacking: Lacking,
    /// For each stride, the pointer type that has it.
    strided: FxHashMap<u32, Type>,
    /// For each type, and whether it is coherent, a pointer to a block that holds it.
    blocks: FxHashMap<(Type, bool), Type>,
    /// The pointer to an array of words.
    array: Option<Type>,
}

pub fn lower(module: &mut Module) -> Result<()> {
    if module.addressing != AddressingModel::PhysicalStorageBuffer64 {
        return Ok(());
    }
    let mut accesses = Accesses { lacking: Lacking::of(module), ..Accesses::default() };
    let mut all = module.definitions().into_iter();
    all.try_for_each(|func| module.rewrite(func, |b, inst| accesses.visit(b, inst)))
}

fn is_address(b: &Builder<'_>, operand: &Operand) -> bool {
    let value = operand.value().filter(|&value| b.module.as_func(value).is_none());
    value.is_some_and(|it| b.type_of(it).is_ok_and(|ty| b.module.is_device_address(ty)))
}

fn not_scalar(op: Op) -> Error {
    Error::unsupported(format!(
        "{} through a buffer device address can move only scalars and vectors.",
        op.describe()
    ))
}

/// `address` as a pointer of type `ty`, with no more than one cast.
fn recast(b: &mut Builder<'_>, ty: Type, address: Value) -> Result<Value> {
    match b.definition(address) {
        (Op::Bitcast, [source]) if is_address(b, source) => {
            b.convert(Op::Bitcast, ty, source.value().unwrap_or(address))
        }
        _ => b.convert(Op::Bitcast, ty, address),
    }
}

impl Accesses {
    fn visit(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        let old = b.func.insts.get(inst);
        let operands = &old.operands[..];
        let Some(first) = operands.iter().position(|operand| is_address(b, operand)) else {
            return Ok(Rewrite::Keep);
        };
        let is_atomic = old.op.info().is_some_and(|info| info.class == Class::Atomic)
            || old.op.describe().starts_with("atomicrmw");
        let pointee = match (old.op, old.ty) {
            (op, _) if op.is_access_chain() => {
                return self.advance(b, operands).map(Rewrite::Replace);
            }
            (Llvm::Memcpy | Llvm::Memmove | Llvm::Memset, _) => return Err(not_scalar(old.op)),
            (op, _) if Shader::takes_arrays(op) => return self.point_to_arrays(b, inst),
            _ if first != 0 => return Ok(Rewrite::Keep),
            _ if let [own @ .., Operand::Type(stated)] = operands => {
                b.func.insts.set_operands(inst, own);
                *stated
            }
            (Op::Store, _) => b.type_of(operands.value(1)?)?,
            (Op::AtomicStore, _) => b.type_of(operands.value(3)?)?,
            (Llvm::CmpXchg, _) => b.type_of(operands.value(4)?)?,
            (op, Some(ty)) if op == Op::Load || is_atomic => ty,
            _ => return Ok(Rewrite::Keep),
        };
        self.point_to(b, inst, pointee).map(|()| Rewrite::Keep)
    }

    /// Gives `access` a pointer to `pointee`.
    fn point_to(&mut self, b: &mut Builder<'_>, access: Inst, pointee: Type) -> Result<()> {
        let (op, mut operands) =
            (b.func.insts.op(access), OperandList::from_slice(b.func.insts.operands(access)));
        let is_plain = b.module.vector_len(pointee).is_none_or(|len| (2..=4).contains(&len));
        let width =
            b.module.scalar_width(pointee).or(b.module.is_device_address(pointee).then_some(64));
        let width = width.filter(|&width| is_plain && matches!(width, 8 | 16 | 32 | 64));
        let (address, ty) = (operands.value(0)?, b.module.pointer_type(CLASS, pointee));
        let is_coherent = b.func.insts.decoration(access, Decoration::Coherent).is_some();
        // With no variable, only a member can say that memory is coherent. And spirv-val allows no
        // cast to a plain pointer to numbers that are only stored.
        operands[0] = if is_coherent || self.lacking.is_within(b.module, pointee) {
            let block = *self.blocks.entry((pointee, is_coherent)).or_insert_with(|| {
                let block = struct_of(b.module, pointee, is_coherent);
                b.module.globals.decorate(block.0, Decoration::Block, &[]);
                b.module.pointer_type(CLASS, block)
            });
            let (block, first) = (recast(b, block, address)?, b.module.const_u32(0));
            b.emit(Op::AccessChain, ty, &operands![block, first]).into()
        } else {
            recast(b, ty, address)?.into()
        };
        let bytes = width.ok_or_else(|| not_scalar(op))? / 8;
        b.func.insts.set_operands(access, &operands);
        if matches!(op, Op::Load | Op::Store) {
            // Vulkan wants every such access to state an alignment, of a lane at least.
            b.func.change_access(access, |old| {
                let kept = if is_coherent { old.not_volatile() } else { old };
                Access { alignment: Some(bytes), ..kept }
            });
            b.func.insts.retain_decorations(access, |decor| decor.kind != Decoration::Coherent);
        }
        Ok(())
    }

    /// Makes each address that `inst` takes one of an array.
    fn point_to_arrays(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        let ty = *self.array.get_or_insert_with(|| {
            let word = b.module.int_type(32);
            let array = with_stride(b.module, Op::TypeRuntimeArray, &operands![word], 4);
            b.module.pointer_type(CLASS, array)
        });
        let mut operands = b.func.insts.get(inst).operands;
        for index in 0..operands.len() {
            if is_address(b, &operands[index]) {
                operands[index] = recast(b, ty, operands.value(index)?)?.into();
            }
        }
        b.func.insts.set_operands(inst, &operands);
        Ok(Rewrite::Keep)
    }

    /// The address that a `getelementptr` gives.
    fn advance(&mut self, b: &mut Builder<'_>, operands: &[Operand]) -> Result<Value> {
        let no_size = || Error::invalid("an index selects from what has no size");
        let (mut ty, mut address, mut constant) = (operands.ty(0)?, operands.value(1)?, 0i64);
        let (own, long) = (b.type_of(address)?, b.module.int_type(64));
        for position in 2..operands.len() {
            let index = operands.value(position)?;
            let known = b.module.signed_value(index);
            let is_member = position > 2 && matches!(b.module.kind(ty), TypeKind::Struct { .. });
            let (count, bytes) = match known {
                Some(member) if is_member => {
                    (Some(1), self.layouts.offset(b.module, ty, member as u64))
                }
                _ if position == 2 => (known, self.layouts.size(b.module, ty)),
                _ => (known, self.layouts.stride(b.module, ty)),
            };
            let bytes = bytes.ok_or_else(no_size)?;
            match count {
                Some(count) => constant = constant.wrapping_add(count.wrapping_mul(bytes as i64)),
                None => address = self.step(b, address, index, bytes)?,
            }
            if position > 2 {
                ty = b.module.member_type(ty, known.unwrap_or(0) as u64).ok_or_else(no_size)?;
            }
        }
        if constant != 0 {
            let unit = 1 << constant.trailing_zeros().min(2);
            let count = b.module.const_signed(long, constant / unit);
            address = self.step(b, address, count, unit as u64)?;
        }
        recast(b, own, address)
    }

    /// `address` advanced by the signed `index` times `stride` bytes.
    fn step(
        &mut self,
        b: &mut Builder<'_>,
        address: Value,
        index: Value,
        stride: u64,
    ) -> Result<Value> {
        let unit_bits = 8 << stride.trailing_zeros().min(2);
        let can_step =
            self.lacking.int(64) != Support::Full && self.lacking.int(unit_bits) != Support::None;
        let small = u32::try_from(stride).ok().filter(|&it| can_step && (1..1 << 30).contains(&it));
        if let Some(stride) = small
            && let Some((word, is_signed)) = as_word(b, index)?
        {
            if is_signed {
                return self.step_over(b, address, word, stride);
            }
            // An index is signed, so one of 2^31 or more takes two steps.
            let one = b.module.const_u32(1);
            let (pairs, odd) =
                (b.binary(Op::ShiftRightLogical, word, one)?, b.binary(Op::BitwiseAnd, word, one)?);
            let address = self.step_over(b, address, pairs, 2 * stride)?;
            return self.step_over(b, address, odd, stride);
        }
        let (long, ty) = (b.module.int_type(64), b.module.device_address_type());
        let number = match b.definition(address) {
            (Op::ConvertUToPtr, &[Operand::Value(number)]) => {
                b.convert(Op::UConvert, long, number)?
            }
            _ => b.emit(Op::ConvertPtrToU, long, &operands![address]),
        };
        let (index, stride) =
            (b.convert(Op::SConvert, long, index)?, b.module.const_int(long, stride));
        let offset = b.binary(Op::IMul, index, stride)?;
        let sum = b.binary(Op::IAdd, number, offset)?;
        Ok(b.emit(Op::ConvertUToPtr, ty, &operands![sum]))
    }

    fn step_over(
        &mut self,
        b: &mut Builder<'_>,
        address: Value,
        index: Value,
        stride: u32,
    ) -> Result<Value> {
        let ty = *self.strided.entry(stride).or_insert_with(|| strided_pointer(b.module, stride));
        let base = recast(b, ty, address)?;
        Ok(b.emit(Op::PtrAccessChain, ty, &operands![base, index]))
    }
}

fn struct_of(module: &mut Module, member: Type, is_coherent: bool) -> Type {
    let block = module.new_struct_type(&[member]);
    module.globals.decorate_member(block.0, 0, Decoration::Offset, &operands![0]);
    if is_coherent {
        module.globals.decorate_member(block.0, 0, Decoration::Coherent, &[]);
    }
    block
}

fn with_stride(module: &mut Module, op: Op, operands: &[Operand], stride: u32) -> Type {
    let ty = module.globals.push(op, None, operands);
    module.globals.decorate(ty, Decoration::ArrayStride, &operands![stride]);
    Type(ty)
}

/// A pointer to something of `stride` bytes, whose neighbours lie that far apart.
fn strided_pointer(module: &mut Module, stride: u32) -> Type {
    let unit = 1 << stride.trailing_zeros().min(2);
    let mut pointee = module.int_type(8 * unit);
    if stride > unit {
        let len = module.const_u32(stride / unit);
        pointee = with_stride(module, Op::TypeArray, &operands![pointee, len], unit);
    }
    if unit < 4 {
        pointee = struct_of(module, pointee, false);
    }
    with_stride(module, Op::TypePointer, &operands![CLASS.0, pointee], stride)
}

/// An index in 32 bits and whether those are signed, if they hold all of it.
fn as_word(b: &mut Builder<'_>, index: Value) -> Result<Option<(Value, bool)>> {
    let word = b.module.int_type(32);
    if let Some(known) = b.module.signed_value(index) {
        return Ok(i32::try_from(known).ok().map(|_| (b.module.const_signed(word, known), true)));
    }
    let width =
        |b: &Builder<'_>, value| b.type_of(value).ok().and_then(|ty| b.module.scalar_width(ty));
    let (op, narrow) = match b.definition(index) {
        _ if width(b, index) <= Some(32) => (Op::SConvert, index),
        (op @ (Op::SConvert | Op::UConvert), &[Operand::Value(narrow)])
            if width(b, narrow) <= Some(32) =>
        {
            (op, narrow)
        }
        _ => return Ok(None),
    };
    let is_signed = op == Op::SConvert || width(b, narrow) < Some(32);
    Ok(Some((b.convert(op, word, narrow)?, is_signed)))
}

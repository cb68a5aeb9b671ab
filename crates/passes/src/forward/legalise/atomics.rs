//! Atomic operations that SPIR-V lacks, as compare-exchange loops on a whole word.

use super::code::{Code, Values};
use super::{Consumer, intrinsics};
use rspv_ir::{
    Error, Extension, Function, Inst, Instruction, Llvm, Module, Op, OpExt, Operands, Ops, Result,
    Rewrite, StorageClass, Type, TypeKind, Value, operands,
};

/// The narrowest integer that every target can update atomically.
pub const WORD: u32 = 32;

/// Whether the core instruction `op` cannot work on `ty`: LLVM allows narrow types, pointers and
/// vectors too.
pub fn needs_cell(module: &Module, op: Op, ty: Type, consumer: &Consumer<'_>) -> bool {
    let is_core = Ops::ATOMICS.has(op);
    let lacks = |width| {
        width < WORD && !(width == 16 && consumer.allows(Extension::SPV_INTEL_16bit_atomics))
    };
    match module.kind(ty) {
        _ if module.target.has_logical_pointers => false,
        TypeKind::Vector { .. } if !is_core => !has_vector_atomics(module, ty, consumer),
        _ if !is_core => false,
        TypeKind::Int { width, .. } | TypeKind::Float { width, encoding: None } => lacks(width),
        TypeKind::Pointer { .. } | TypeKind::Vector { .. } => true,
        _ => false,
    }
}

/// Whether `SPV_NV_shader_atomic_fp16_vector` may add, or take the least or the greatest, of a `ty`.
fn has_vector_atomics(module: &Module, ty: Type, consumer: &Consumer<'_>) -> bool {
    consumer.allows(Extension::SPV_NV_shader_atomic_fp16_vector)
        && matches!(module.vector_len(ty), Some(2 | 4))
        && module.kind(module.scalar_of(ty)) == TypeKind::Float { width: 16, encoding: None }
}

/// The pointer to shared memory that the address of an atomic instruction was made generic from.
/// Intel's CPU runtime links an atomic on a generic pointer only if the host asks for OpenCL C 2.0.
pub fn named_pointer(module: &Module, func: &Function, inst: Inst) -> Option<Value> {
    let address = func.insts.operands(inst).first()?.value()?;
    let source = |value, cast| {
        let (op, operands) = func.definition(module, value);
        let (op, operands) = rspv_ir::held_operation(op, operands);
        operands.first()?.value().filter(|_| op == cast)
    };
    let named = source(source(address, Op::Bitcast).unwrap_or(address), Op::PtrCastToGeneric)?;
    let class = module.storage_class(func.type_of(module, named)?)?;
    matches!(class, StorageClass::CrossWorkgroup | StorageClass::Workgroup).then_some(named)
}

/// Replaces `cmpxchg`, whose result also says whether it matched.
pub fn compare_exchange(c: &mut Code<'_, '_>, inst: Inst) -> Result<Value> {
    let operands = c.func.insts.get(inst).operands;
    let (pair, expected) = (c.ty(inst.into()), operands.value(5)?);
    let ty = c.ty(expected);
    let old = c.emit(Op::AtomicCompareExchange, ty, &operands[..6]);
    let (matched, empty) = (c.eq(old, expected), c.module.undef(pair));
    let half = c.emit(Op::CompositeInsert, pair, &operands![old, empty, 0]);
    Ok(c.emit(Op::CompositeInsert, pair, &operands![matched, half, 1]))
}

/// Replaces an `atomicrmw` that has no core instruction.
pub fn read_modify_write(c: &mut Code<'_, '_>, inst: Inst) -> Result<Rewrite> {
    let Instruction { op, mut operands, .. } = c.func.insts.get(inst);
    let ty = c.ty(inst.into());
    let Some(native) = float_instruction(c, op, ty) else {
        return through_cell(c, inst);
    };
    if op == Llvm::AtomicFSub {
        let negated = c.unary(Op::FNegate, operands.value(3)?);
        operands[3] = negated.into();
    }
    Ok(Rewrite::Replace(c.remake(inst, native, ty, &operands)))
}

fn float_instruction(c: &Code<'_, '_>, op: Op, ty: Type) -> Option<Op> {
    let TypeKind::Float { width, encoding } = c.module.kind(c.module.scalar_of(ty)) else {
        return None;
    };
    let (native, extension) = match op {
        Llvm::AtomicFMax => (Op::AtomicFMaxEXT, Extension::SPV_EXT_shader_atomic_float_min_max),
        Llvm::AtomicFMin => (Op::AtomicFMinEXT, Extension::SPV_EXT_shader_atomic_float_min_max),
        Llvm::AtomicFAdd | Llvm::AtomicFSub if width == 16 => {
            (Op::AtomicFAddEXT, Extension::SPV_EXT_shader_atomic_float16_add)
        }
        Llvm::AtomicFAdd | Llvm::AtomicFSub => {
            (Op::AtomicFAddEXT, Extension::SPV_EXT_shader_atomic_float_add)
        }
        _ => return None,
    };
    if c.module.vector_len(ty).is_some() {
        return has_vector_atomics(c.module, ty, c.consumer).then_some(native);
    }
    // A shader cannot see a float as a word, and other encodings need an extension in any case.
    (c.module.target.has_logical_pointers || encoding.is_some() || c.consumer.allows(extension))
        .then_some(native)
}

/// Does what an atomic instruction does, on the word that holds its value.
pub fn through_cell(c: &mut Code<'_, '_>, inst: Inst) -> Result<Rewrite> {
    let Instruction { op, ty, operands } = c.func.insts.get(inst);
    let arguments: Values = operands.iter().filter_map(|operand| operand.value()).collect();
    let (scope, semantics) = (operands.value(1)?, operands.value(2)?);
    let ty = match ty {
        Some(ty) => ty,
        None => c.type_of(operands.value(3)?)?,
    };
    let cell = Cell::around(c, operands.value(0)?, ty)?;
    let moves_only = matches!(op, Op::AtomicStore | Op::AtomicExchange | Op::AtomicCompareExchange);
    let word = if op == Op::AtomicLoad || moves_only && cell.shift.is_none() {
        let data_from = if op == Op::AtomicCompareExchange { 4 } else { 3 };
        let mut operands = operands;
        operands[0] = cell.pointer.into();
        for (operand, &data) in operands.iter_mut().zip(&arguments).skip(data_from) {
            *operand = cell.bits(c, data).into();
        }
        c.append(op, (op != Op::AtomicStore).then_some(cell.word), &operands).into()
    } else {
        cell.update(c, scope, semantics, |c, old| updated(c, op, old, &arguments[3..]))?
    };
    Ok(if op == Op::AtomicStore { Rewrite::Remove } else { Rewrite::Replace(cell.read(c, word)) })
}

/// What `op` leaves in memory.
fn updated(c: &mut Code<'_, '_>, op: Op, old: Value, data: &[Value]) -> Result<Value> {
    let value = match data.last() {
        Some(&value) => value,
        None => c.number(old, 1),
    };
    Ok(match op {
        Op::AtomicStore | Op::AtomicExchange => value,
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak if data.len() == 3 => {
            let matches = c.eq(old, value);
            c.choose(matches, data[1], old)
        }
        Op::AtomicIAdd | Op::AtomicIIncrement => c.add(old, value),
        Op::AtomicISub | Op::AtomicIDecrement => c.sub(old, value),
        Op::AtomicAnd => c.and(old, value),
        Op::AtomicOr => c.or(old, value),
        Op::AtomicXor => c.xor(old, value),
        Op::AtomicSMin => c.extreme(Op::SLessThan, old, value),
        Op::AtomicSMax => c.extreme(Op::SGreaterThan, old, value),
        Op::AtomicUMin => c.extreme(Op::ULessThan, old, value),
        Op::AtomicUMax => c.extreme(Op::UGreaterThan, old, value),
        Llvm::AtomicFAdd | Op::AtomicFAddEXT => c.op(Op::FAdd, old, value),
        Llvm::AtomicFSub => c.op(Op::FSub, old, value),
        Llvm::AtomicFMax | Op::AtomicFMaxEXT => {
            intrinsics::float_extreme(c, Llvm::Maxnum, old, value)
        }
        Llvm::AtomicFMin | Op::AtomicFMinEXT => {
            intrinsics::float_extreme(c, Llvm::Minnum, old, value)
        }
        Llvm::AtomicFMaximumNum => intrinsics::float_extreme(c, Llvm::Maximumnum, old, value),
        Llvm::AtomicFMinimumNum => intrinsics::float_extreme(c, Llvm::Minimumnum, old, value),
        Llvm::AtomicFMaximum => intrinsics::float_extreme(c, Llvm::Maximum, old, value),
        Llvm::AtomicFMinimum => intrinsics::float_extreme(c, Llvm::Minimum, old, value),
        Llvm::AtomicNand => {
            let both = c.and(old, value);
            c.not(both)
        }
        Llvm::AtomicUIncWrap => {
            let (fits, next) = (c.ult(old, value), c.add(old, 1));
            c.choose(fits, next, 0)
        }
        Llvm::AtomicUDecWrap => {
            // One less than 0 is too large as well.
            let next = c.sub(old, 1);
            c.extreme(Op::ULessThan, next, value)
        }
        Llvm::AtomicUSubCond | Llvm::AtomicUSubSat => {
            let (fits, rest) = (c.test(Op::UGreaterThanEqual, old, value), c.sub(old, value));
            if op == Llvm::AtomicUSubSat {
                c.choose(fits, rest, 0)
            } else {
                c.choose(fits, rest, old)
            }
        }
        _ => {
            return Err(Error::invalid(format!("{} has the wrong operands", op.describe())));
        }
    })
}

/// The word in memory that holds a value.
struct Cell {
    ty: Type,
    /// The integer as wide as the value.
    bits: Type,
    word: Type,
    pointer: Value,
    /// Where in the word a narrower value starts.
    shift: Option<Value>,
}

impl Cell {
    fn around(c: &mut Code<'_, '_>, pointer: Value, ty: Type) -> Result<Cell> {
        let width = c.width_of(ty).saturating_mul(c.len(ty));
        if width > 64
            || c.module.target.has_logical_pointers && (width < WORD || !c.module.is_int(ty))
        {
            let message = format!("SPIR-V has no such atomic operation on a value of {width} bits");
            return Err(Error::unsupported(message));
        }
        let (bits, word) = (c.module.int_type(width), c.module.int_type(width.max(WORD)));
        let (mut pointer, mut shift) = (pointer, None);
        if width < WORD {
            let (address, byte) = (c.bits(pointer), c.module.int_type(8));
            let (zero, inside) = (c.size(0), c.and(address, WORD / 8 - 1));
            let back = c.sub(zero, inside);
            pointer = c.step(pointer, byte, back, false)?;
            c.decorated(pointer, Llvm::WORD_AROUND, &[]);
            let inside = c.resize(inside, WORD, false);
            shift = Some(c.shl(inside, 3));
        }
        if !c.module.target.has_logical_pointers {
            pointer = c.pointer_to(pointer, word)?;
        }
        Ok(Cell { ty, bits, word, pointer, shift })
    }

    fn bits(&self, c: &mut Code<'_, '_>, value: Value) -> Value {
        let pieces = c.pieces(value);
        c.join(self.bits, &pieces)
    }

    fn read(&self, c: &mut Code<'_, '_>, word: Value) -> Value {
        let low = self.shift.map_or(word, |shift| c.lshr(word, shift));
        c.join(self.ty, &[low])
    }

    fn write(&self, c: &mut Code<'_, '_>, word: Value, value: Value) -> Value {
        let bits = self.bits(c, value);
        let Some(shift) = self.shift else { return bits };
        let width = c.width_of(self.bits);
        let (field, bits) = (c.mask(self.word, 0..width), c.resize(bits, WORD, false));
        let (field, bits) = (c.shl(field, shift), c.shl(bits, shift));
        let others = c.not(field);
        let kept = c.and(word, others);
        c.or(kept, bits)
    }

    /// Stores `change` of the value, and gives the word that held it before.
    fn update(
        &self,
        c: &mut Code<'_, '_>,
        scope: Value,
        semantics: Value,
        change: impl FnOnce(&mut Code<'_, '_>, Value) -> Result<Value>,
    ) -> Result<Value> {
        let relaxed = c.module.const_u32(0);
        let first = c.make(Op::AtomicLoad, self.word, &[self.pointer, scope, relaxed]);
        let last = c.repeat(&[first], |c, state| {
            let old = self.read(c, state[0]);
            let new = change(c, old)?;
            let new = self.write(c, state[0], new);
            let arguments = [self.pointer, scope, semantics, relaxed, new, state[0]];
            let seen = c.make(Op::AtomicCompareExchange, self.word, &arguments);
            Ok((Values::from_slice(&[seen]), c.ne(seen, state[0])))
        })?;
        Ok(last[0])
    }
}

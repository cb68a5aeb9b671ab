//! Copying and filling memory, lifetimes, the stack, and what intrinsics do to pointers.

use super::Call;
use crate::forward::legalise::code::Code;
use rspv_ir::{
    Access, Decoration, Extension, Llvm, Op, OperandList, Result, StorageClass, Type, Value,
    Version, operands,
};

/// The most bytes that a fill or a move keeps in a local variable, rather than looping.
const BUFFER_BYTES: u64 = 256;

pub(super) fn expand(c: &mut Code<'_, '_>, call: &Call) -> Result<Option<Value>> {
    match call.op {
        Llvm::LifetimeStart => lifetime(c, Op::LifetimeStart, call.arg(0)?),
        Llvm::LifetimeEnd => lifetime(c, Op::LifetimeStop, call.arg(0)?),
        Llvm::StackSave | Llvm::StackRestore | Llvm::DynamicAlloca => return stack(c, call),
        Llvm::PtrMask | Llvm::LoadRelative | Llvm::ObjectSize => {
            return on_pointer(c, call).map(Some);
        }
        _ if c.module.int_value(call.arg(2)?) == Some(0) => {}
        Llvm::Memcpy | Llvm::MemcpyInline => copy(c, &Transfer::new(c, call)?),
        Llvm::Memmove => move_bytes(c, call)?,
        Llvm::MemcpyAtomic | Llvm::MemmoveAtomic | Llvm::MemsetAtomic => by_elements(c, call)?,
        _ => set(c, call)?,
    }
    Ok(None)
}

/// One end of a copy, with its alignment or 0.
type End = (Value, u32);

#[derive(Clone, Copy)]
struct Transfer {
    to: End,
    from: End,
    size: Value,
    volatile: bool,
}

impl Transfer {
    fn new(c: &Code<'_, '_>, call: &Call) -> Result<Self> {
        let ([to, from, size], volatile) = (call.args()?, call.immediate(c, 3)? == 1);
        Ok(Transfer {
            to: (to, call.alignment(0)),
            from: (from, call.alignment(1)),
            size,
            volatile,
        })
    }
}

fn copy(c: &mut Code<'_, '_>, transfer: &Transfer) {
    let Transfer { to, from, mut size, volatile } = *transfer;
    if !matches!(c.width(size), 32 | 64) {
        size = c.pointer_wide(size, false);
    }
    let mut operands = OperandList::from_slice(&operands![to.0, from.0, size]);
    if to.1 != from.1 && c.consumer.has_version(Version::V1_4) {
        operands.extend(Access::new(to.1, volatile).operands());
        operands.extend(Access::new(from.1, volatile).operands());
    } else {
        operands.extend(Access::new(to.1.min(from.1), volatile).operands());
    }
    c.effect(Op::CopyMemorySized, &operands);
}

/// `size`, if a local variable of that size is small enough.
fn buffered(c: &Code<'_, '_>, size: Value) -> Option<u64> {
    c.module.int_value(size).filter(|&size| size <= BUFFER_BYTES)
}

fn bytes(c: &mut Code<'_, '_>, size: u64) -> Type {
    let byte = c.module.int_type(8);
    c.module.array_type(byte, size)
}

/// A variable of `size` bytes, each of them `byte`.
fn filled(c: &mut Code<'_, '_>, size: u64, byte: Value, align: u32) -> End {
    let ty = bytes(c, size);
    let contents = match c.module.int_value(byte) {
        Some(0) => c.module.const_zero(ty),
        _ => c.module.const_composite(ty, &vec![byte; size as usize]),
    };
    let variable = c.local(ty, Some(contents));
    aligned(c, variable, align)
}

fn aligned(c: &mut Code<'_, '_>, variable: Value, align: u32) -> End {
    if align > 0 {
        c.decorated(variable, Decoration::Alignment, &operands![align]);
    }
    (variable, align)
}

fn move_bytes(c: &mut Code<'_, '_>, call: &Call) -> Result<()> {
    let transfer = Transfer::new(c, call)?;
    let Some(size) = buffered(c, transfer.size) else {
        let (byte, access) = (c.module.int_type(8), Access::new(1, transfer.volatile));
        return in_safe_order(c, call.args()?, |c, index| {
            let (from, to) =
                (c.element(transfer.from.0, byte, index)?, c.element(transfer.to.0, byte, index)?);
            let value = c.load(byte, from, access)?;
            c.store(to, value, access)
        });
    };
    // The variable is typed even among untyped pointers, so that its short life can be marked.
    let ty = bytes(c, size);
    let variable = c.variable(ty);
    let middle = aligned(c, variable, transfer.from.1);
    lifetime(c, Op::LifetimeStart, middle.0);
    copy(c, &Transfer { to: middle, ..transfer });
    copy(c, &Transfer { from: middle, ..transfer });
    lifetime(c, Op::LifetimeStop, middle.0);
    Ok(())
}

/// Calls `step` for each index below `count`: downwards if the source lies below the target.
fn in_safe_order(
    c: &mut Code<'_, '_>,
    [to, from, count]: [Value; 3],
    step: impl Fn(&mut Code<'_, '_>, Value) -> Result<()>,
) -> Result<()> {
    let count = c.pointer_wide(count, false);
    c.if_any(count, |c| {
        let mut ends = [from, to];
        if [c.class_of(from)?, c.class_of(to)?].contains(&StorageClass::Generic) {
            for end in &mut ends {
                *end = c.cast_to_class(*end, StorageClass::Generic)?;
            }
        }
        let [source, target] = ends.map(|pointer| c.bits(pointer));
        let below = c.ult(source, target);
        c.either(below, |c, downwards| c.each_below(count, downwards, &step))
    })
}

/// Whether a fill is too long, or too little is known of it, to be a copy of a constant.
pub(super) fn sets_in_a_loop(c: &Code<'_, '_>, call: &Call) -> Result<bool> {
    let (known, size) = (c.module.int_value(call.arg(1)?).is_some(), buffered(c, call.arg(2)?));
    Ok(size != Some(0) && !(known && size.is_some()))
}

fn set(c: &mut Code<'_, '_>, call: &Call) -> Result<()> {
    let (transfer, [to, value, count]) = (Transfer::new(c, call)?, call.args()?);
    let ty = c.ty(value);
    if call.op != Llvm::MemsetPattern && !sets_in_a_loop(c, call)? {
        let size = buffered(c, count).unwrap_or_default();
        let from = filled(c, size, value, transfer.to.1);
        copy(c, &Transfer { from, ..transfer });
        return Ok(());
    }
    let count = c.pointer_wide(count, false);
    c.count_to(count, |c, index| {
        let place = c.element(to, ty, index)?;
        c.store(place, value, Access::new(1, transfer.volatile))
    })
}

/// The forms in which each element is read and written atomically.
fn by_elements(c: &mut Code<'_, '_>, call: &Call) -> Result<()> {
    const RELAXED: u32 = 0;
    const CROSS_DEVICE: u32 = 0;
    let ([to, from, size], bytes) = (call.args()?, call.immediate(c, 3)?.clamp(1, 16));
    let (ty, count) = (c.module.int_type(bytes * 8), c.lshr(size, bytes.ilog2()));
    let [scope, semantics] = [CROSS_DEVICE, RELAXED].map(|word| c.module.const_u32(word));
    let store = |c: &mut Code<'_, '_>, index, value: Value| {
        let place = c.element(to, ty, index)?;
        c.effect(Op::AtomicStore, &operands![place, scope, semantics, value]);
        Ok(())
    };
    if call.op == Llvm::MemsetAtomic {
        let (value, count) =
            (c.join(ty, &vec![from; bytes as usize]), c.pointer_wide(count, false));
        return c.count_to(count, |c, index| store(c, index, value));
    }
    in_safe_order(c, [to, from, count], |c, index| {
        let place = c.element(from, ty, index)?;
        let value = c.make(Op::AtomicLoad, ty, &[place, scope, semantics]);
        store(c, index, value)
    })
}

/// Marks the start or end of a variable's life. Only a typed one in a kernel can have such marks.
fn lifetime(c: &mut Code<'_, '_>, op: Op, pointer: Value) {
    if c.module.target.keeps_promises
        && pointer.inst().is_some()
        && c.definition(pointer).0 == Op::Variable
    {
        c.effect(op, &operands![pointer, 0]);
    }
}

fn stack(c: &mut Code<'_, '_>, call: &Call) -> Result<Option<Value>> {
    let extension = Extension::SPV_INTEL_variable_length_array;
    let has_stack = c.consumer.allows(extension);
    Ok(match call.op {
        // Without dynamic allocas, the stack never moves.
        Llvm::StackSave if !has_stack => Some(c.module.const_zero(call.ty)),
        Llvm::StackRestore if !has_stack => None,
        Llvm::StackSave => Some(call.becomes(c, Op::SaveMemoryINTEL, &[])),
        Llvm::StackRestore => {
            c.effect(Op::RestoreMemoryINTEL, &operands![call.arg(0)?]);
            None
        }
        _ if !has_stack => {
            return Err(rspv_ir::Error::requires(
                extension,
                "an alloca has a run-time size, or outlives an iteration of its loop",
            ));
        }
        _ if c.module.pointee(call.ty).is_some() => {
            Some(call.becomes(c, Op::VariableLengthArrayINTEL, &[call.arg(1)?]))
        }
        _ => {
            Some(c.remake(call.inst, Op::UntypedVariableLengthArrayINTEL, call.ty, &call.operands))
        }
    })
}

fn on_pointer(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let ([pointer, operand], byte) = (call.args()?, c.module.int_type(8));
    if call.op == Llvm::ObjectSize {
        // The answers for an object of unknown size, which an optimiser has already tried to beat.
        let wants_least = call.immediate(c, 1)? == 1;
        return Ok(c.module.const_signed(call.ty, if wants_least { 0 } else { -1 }));
    }
    let element = c.module.scalar_of(call.ty);
    c.tabulate(call.ty, |c, index| {
        let (pointer, operand) = (c.lane(pointer, index), c.lane(operand, index));
        let operand = c.pointer_wide(operand, true);
        let distance = if call.op == Llvm::PtrMask {
            let address = c.bits(pointer);
            let masked = c.and(address, operand);
            c.sub(masked, address)
        } else {
            let (int, place) = (c.module.int_type(32), c.element(pointer, byte, operand)?);
            c.load(int, place, Access::new(4, false))?
        };
        let moved = c.step(pointer, byte, distance, false)?;
        c.convert(Op::Bitcast, element, moved)
    })
}

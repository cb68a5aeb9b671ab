//! Core instructions with operands that SPIR-V, or this target, does not give them.

use super::code::{self, Code, Values};
use super::lanes::is_lanewise;
use super::{Consumer, atomics, bools, intrinsics};
use rspv_ir::{
    Class, Error, Func, Function, Inst, InstSet, Instruction, Llvm, Module, Op, OpExt, OpenCl,
    Operand, Operands, Ops, Result, Rewrite, StorageClass, Type, TypeKind, Value, Version,
    operands,
};

/// What is wrong with an instruction.
#[derive(Clone, Copy)]
enum Fault {
    BoolArithmetic,
    BoolIndex,
    BoolInMemory,
    PointerComparison,
    ClassCast,
    /// One condition chooses between composites, before SPIR-V 1.4.
    WholeSelect,
    /// `OpSelect` takes no events, images or samplers.
    OpaqueSelect,
    /// `OpOrdered` and `OpUnordered` are for kernels only.
    Ordering,
    Atomic,
    /// Some consumers have atomics for named address spaces only.
    GenericAtomic,
    /// The extensions for other lengths of vector do not extend `OpenCL.std`.
    LongVector,
    /// `SPV_INTEL_masked_gather_scatter` has no access chains, nor casts of pointees.
    PointerLanes,
    /// Drivers with llvm-spirv 14 or 15 crash unless each part is a constant.
    Construction,
}

/// Mends every faulty instruction of a function.
pub fn mend(module: &mut Module, func: Func, consumer: &Consumer<'_>) -> Result<()> {
    // A mending may leave simpler faults, as an atomic loop leaves logic on booleans.
    loop {
        let body = &module.functions[&func];
        let mut all = body.body();
        if !all.any(|inst| fault(module, body, inst, consumer).is_some()) {
            return Ok(());
        }
        drop(all);
        code::rewrite(module, func, consumer, |c, inst| {
            match fault(c.module, c.func, inst, consumer) {
                Some(fault) => mend_one(c, inst, fault),
                None => Ok(Rewrite::Keep),
            }
        })?;
    }
}

#[inline(always)]
fn fault(module: &Module, func: &Function, inst: Inst, consumer: &Consumer<'_>) -> Option<Fault> {
    let (op, operands) = (func.insts.op(inst), func.insts.operands(inst));
    let type_of = |operand: &Operand| func.type_of(module, operand.value()?);
    let operand_type = |index: usize| type_of(operands.get(index)?);
    let is_bool = |ty: Option<Type>| ty.is_some_and(|ty| module.is_bool(ty));
    let (found, fault) = match op {
        Op::Load | Op::Store => {
            let ty = func.insts.ty(inst).or_else(|| operand_type(1))?;
            let found = module.type_op(ty) == Op::TypeBool
                && !module.target.has_logical_pointers
                && is_shared_memory(module, func, operands.first()?.value()?);
            (found, Fault::BoolInMemory)
        }
        _ if op == Op::IEqual || op == Op::INotEqual || bools::is_ordering(op) => {
            match module.type_op(module.scalar_of(operand_type(0)?)) {
                Op::TypeInt => return None,
                Op::TypeBool => (true, Fault::BoolArithmetic),
                other => (
                    matches!(other, Op::TypePointer | Op::TypeUntypedPointerKHR),
                    Fault::PointerComparison,
                ),
            }
        }
        _ if (op == Op::Bitcast || op.is_access_chain())
            && has_pointer_lanes(module, func, inst) =>
        {
            (true, Fault::PointerLanes)
        }
        _ if is_integer_operation(op) => {
            let converts = Ops::CONVERSIONS.has(op);
            (
                is_bool(func.insts.ty(inst)) || converts && is_bool(operand_type(0)),
                Fault::BoolArithmetic,
            )
        }
        Op::Switch => (is_bool(operand_type(0)), Fault::BoolIndex),
        Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
            (is_bool(type_of(operands.last()?)), Fault::BoolIndex)
        }
        _ if op.is_access_chain() => {
            (operands.iter().skip(1).any(|index| is_bool(type_of(index))), Fault::BoolIndex)
        }
        Op::Select if matches!(module.kind(func.insts.ty(inst)?), TypeKind::Other(_)) => {
            (!module.target.has_logical_pointers, Fault::OpaqueSelect)
        }
        Op::Select if !consumer.has_version(Version::V1_4) => {
            let is_composite = module.member_count(func.insts.ty(inst)?).is_some();
            (is_composite && module.vector_len(operand_type(0)?).is_none(), Fault::WholeSelect)
        }
        Op::CompositeConstruct if module.target.has_kernel_instructions() => {
            let count = module.member_count(func.insts.ty(inst)?);
            (count == Some(operands.len() as u64), Fault::Construction)
        }
        Op::Ordered | Op::Unordered => (!module.target.has_kernel_instructions(), Fault::Ordering),
        Llvm::AddrSpaceCast => (true, Fault::ClassCast),
        _ if op.set() == InstSet::OpenCl => {
            let is_long = !matches!(module.vector_len(func.insts.ty(inst)?)?, 2..=4 | 8 | 16);
            (is_long && !consumer.vector_compute, Fault::LongVector)
        }
        _ if op.info()?.class == Class::Atomic => {
            let ty = func.insts.ty(inst).or_else(|| operand_type(3))?;
            match atomics::needs_cell(module, op, ty, consumer) {
                true => (true, Fault::Atomic),
                false => {
                    (atomics::named_pointer(module, func, inst).is_some(), Fault::GenericAtomic)
                }
            }
        }
        _ => return None,
    };
    found.then_some(fault)
}

/// Whether LLVM has `op` as an instruction on integers, comparisons aside.
pub fn is_integer_operation(op: Op) -> bool {
    matches!(
        op,
        Op::IAdd | Op::ISub | Op::IMul | Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::Bitcast
    ) || Ops::BITWISE.has(op)
        || Ops::CONVERSIONS_OF_INTEGERS.has(op)
        || matches!(op, Op::ConvertPtrToU | Op::ConvertUToPtr)
}

fn has_pointer_lanes(module: &Module, func: &Function, inst: Inst) -> bool {
    func.insts.ty(inst).is_some_and(|ty| {
        module.vector_len(ty).is_some() && module.storage_class(module.scalar_of(ty)).is_some()
    })
}

/// Whether the host may have laid out what `pointer` points to.
fn is_shared_memory(module: &Module, func: &Function, pointer: Value) -> bool {
    let class = func.type_of(module, pointer).and_then(|ty| module.storage_class(ty));
    !func.definition(module, pointer).0.is_variable()
        && class.is_some_and(|class| class != StorageClass::Function)
}

fn mend_one(c: &mut Code<'_, '_>, inst: Inst, fault: Fault) -> Result<Rewrite> {
    let Instruction { op, operands, .. } = c.func.insts.get(inst);
    let value = |index| operands.value(index);
    Ok(Rewrite::Replace(match fault {
        Fault::BoolIndex => return bools::index(c, inst),
        Fault::BoolInMemory => return bools::access(c, inst),
        Fault::Atomic => return atomics::through_cell(c, inst),
        Fault::GenericAtomic => {
            let mut pointer = atomics::named_pointer(c.module, c.func, inst).unwrap_or(value(0)?);
            if let Some(pointee) = c.module.pointee(c.type_of(value(0)?)?) {
                pointer = c.pointer_to(pointer, pointee)?;
            }
            c.func.insts.operands_mut(inst)[0] = pointer.into();
            return Ok(Rewrite::Keep);
        }
        Fault::BoolArithmetic => bools::compute(c, inst)?,
        Fault::Construction => insert_parts(c, inst)?,
        Fault::LongVector => compute_lanes(c, inst)?,
        Fault::PointerLanes => {
            let ty = c.ty(inst.into());
            c.scalarise(inst, ty)?
        }
        Fault::PointerComparison => compare_pointers(c, op, value(0)?, value(1)?)?,
        Fault::WholeSelect => select_parts(c, value(0)?, value(1)?, value(2)?)?,
        Fault::OpaqueSelect => {
            let (yes, no) = (value(1)?, value(2)?);
            // A select may have poison as its condition, and a branch may not.
            let condition = c.unary(Llvm::Freeze, value(0)?);
            c.when(condition, Some(no), |_| Ok(Some(yes)))?.unwrap_or(no)
        }
        Fault::ClassCast => {
            let (ty, class) = (c.ty(inst.into()), c.class_of(inst.into())?);
            let cast = c.cast_to_class(value(0)?, class)?;
            c.convert(Op::Bitcast, ty, cast)?
        }
        Fault::Ordering => {
            let ty = c.ty(inst.into());
            let [left, right] = [value(0)?, value(1)?].map(|side| c.make(Op::IsNan, ty, &[side]));
            let unordered = c.op(Op::LogicalOr, left, right);
            if op == Op::Ordered { c.unary(Op::LogicalNot, unordered) } else { unordered }
        }
    }))
}

/// A constant with the parts that are known, into which the others are inserted.
fn insert_parts(c: &mut Code<'_, '_>, inst: Inst) -> Result<Value> {
    let (operands, ty) = (c.func.insts.get(inst).operands, c.ty(inst.into()));
    let (mut known, mut others) = (Values::new(), Vec::new());
    for (index, part) in (0..).zip(operands.iter().filter_map(|part| part.value())) {
        let is_known = intrinsics::is_constant(c, part);
        let part_type = c.ty(part);
        known.push(if is_known { part } else { c.module.undef(part_type) });
        others.extend((!is_known).then_some((index, part)));
    }
    let start = if others.len() == known.len() && !known.is_empty() {
        c.module.undef(ty)
    } else {
        c.module.const_composite(ty, &known)
    };
    Ok(others.into_iter().fold(start, |whole, (index, part): (u32, _)| {
        c.emit(Op::CompositeInsert, ty, &operands![part, whole, index])
    }))
}

/// An `OpenCL.std` instruction, one lane at a time.
pub fn compute_lanes(c: &mut Code<'_, '_>, inst: Inst) -> Result<Value> {
    let (Instruction { op, mut operands, .. }, ty) = (c.func.insts.get(inst), c.ty(inst.into()));
    let lane = c.module.scalar_of(ty);
    // These write a second vector through their last operand.
    let second = match op {
        OpenCl::Fract | OpenCl::Modf | OpenCl::Sincos => lane,
        OpenCl::Frexp | OpenCl::LgammaR | OpenCl::Remquo => c.module.int_type(32),
        _ if is_lanewise(c, op, ty, &operands) => return c.scalarise(inst, ty),
        _ => {
            let (name, len) = (op.describe(), c.len(ty));
            return Err(Error::unsupported(format!("{name} takes no vector of {len} elements")));
        }
    };
    let pointer = operands.value(operands.len().saturating_sub(1))?;
    operands.pop();
    c.tabulate(ty, |c, index| {
        let (mut operands, index) = (c.lane_operands(&operands, index), c.size(index.into()));
        operands.push(c.element(pointer, second, index)?.into());
        Ok(c.remake(inst, op, lane, &operands))
    })
}

fn compare_pointers(c: &mut Code<'_, '_>, op: Op, left: Value, right: Value) -> Result<Value> {
    let ty = c.ty(left);
    if c.consumer.has_version(Version::V1_4)
        && !bools::is_ordering(op)
        && c.module.vector_len(ty).is_none()
    {
        let right = c.convert(Op::Bitcast, ty, right)?;
        return c.compare(
            if op == Op::IEqual { Op::PtrEqual } else { Op::PtrNotEqual },
            left,
            right,
        );
    }
    let (left, right) = (c.bits(left), c.bits(right));
    c.compare(op, left, right)
}

fn select_parts(c: &mut Code<'_, '_>, condition: Value, yes: Value, no: Value) -> Result<Value> {
    let ty = c.ty(yes);
    let count = match c.module.member_count(ty) {
        Some(count) if c.module.vector_len(ty).is_none() => count,
        _ => {
            let condition = c.spread(condition, yes);
            return c.select(condition, yes, no);
        }
    };
    c.reserve(count)?;
    let mut parts = Values::new();
    for index in 0..count as u32 {
        let (yes, no) = (c.extract(yes, index)?, c.extract(no, index)?);
        parts.push(select_parts(c, condition, yes, no)?);
    }
    Ok(c.construct(ty, &parts))
}

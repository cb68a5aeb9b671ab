//! Expands the operations of SPIR-V's core that LLVM has no one instruction for.

use rspv_ir::{
    Access, Builder, Decoration, EXPANDED_FOR_LLVM, Error, Inst, Layouts, Llvm, Module, Op,
    Operand, Operands, Result, ReverseOptions, Rewrite, StorageClass, Type, TypeKind, Value,
    limits, operands,
};

/// That of the variable which a logical copy goes through, as LLVM prefers it for aggregates.
const ALIGNMENT: u32 = 8;

/// Replaces each of them where it stands.
pub fn expand(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    let mut layouts = Layouts::default();
    module.rewrite_all(&EXPANDED_FOR_LLVM, |b, inst| {
        let old = b.func.insts.get(inst);
        let (first, second) = (old.operands.value(0), old.operands.value(1));
        let mut pointee_size =
            |b: &Builder<'_>, index| pointee_size(b, &mut layouts, *old.operands.get(index)?);
        Ok(Rewrite::Replace(match old.op {
            Op::SMod => signed_modulo(b, first?, second?)?,
            Op::FMod => float_modulo(b, first?, second?)?,
            Op::IAddCarry => with_carry(b, Llvm::UAddWithOverflow, inst, first?, second?)?,
            Op::ISubBorrow => with_carry(b, Llvm::USubWithOverflow, inst, first?, second?)?,
            Op::CopyLogical => recast(b, first?, b.type_of(inst.into())?, &mut 0)?,
            Op::PtrDiff => pointer_difference(b, inst, first?, second?, pointee_size(b, 0))?,
            Op::SizeOf => {
                b.module.const_int(b.type_of(inst.into())?, pointee_size(b, 0).ok_or_else(no_size)?)
            }
            Op::CopyMemory => {
                let size = pointee_size(b, 0).or_else(|| pointee_size(b, 1)).ok_or_else(no_size)?;
                let (mut operands, ty) = (old.operands, b.module.size_type());
                operands.insert(2, b.module.const_int(ty, size).into());
                b.func.insts.replace(inst, Op::CopyMemorySized, None, &operands);
                return Ok(Rewrite::Keep);
            }
            _ => {
                let factor = b.splat(b.type_of(inst.into())?, second?);
                b.func.insts.replace(inst, Op::FMul, old.ty, &operands![first?, factor]);
                return Ok(Rewrite::Keep);
            }
        }))
    })
}

fn no_size() -> Error {
    Error::invalid("a size is needed, and the pointer's type has none")
}

/// llvm-spirv takes the pointer's type, too, for the pointer of `OpSizeOf`.
fn pointee_size(b: &Builder<'_>, layouts: &mut Layouts, pointer: Operand) -> Option<u64> {
    let ty = pointer.ty().or_else(|| b.type_of(pointer.value()?).ok())?;
    layouts.size(b.module, b.module.pointee(b.module.scalar_of(ty))?)
}

/// The remainder with the sign of the divisor.
fn signed_modulo(b: &mut Builder<'_>, dividend: Value, divisor: Value) -> Result<Value> {
    let zero = b.module.const_zero(b.type_of(dividend)?);
    let remainder = b.binary(Op::SRem, dividend, divisor)?;
    let signs = b.binary(Op::BitwiseXor, dividend, divisor)?;
    let signs_differ = b.compare(Op::SLessThan, signs, zero)?;
    let is_inexact = b.compare(Op::INotEqual, remainder, zero)?;
    let moved = b.binary(Op::IAdd, remainder, divisor)?;
    let must_move = b.binary(Op::LogicalAnd, signs_differ, is_inexact)?;
    b.select(must_move, moved, remainder)
}

fn float_modulo(b: &mut Builder<'_>, dividend: Value, divisor: Value) -> Result<Value> {
    let remainder = b.binary(Op::FRem, dividend, divisor)?;
    let signed = b.binary(Llvm::Copysign, remainder, divisor)?;
    let moved = b.binary(Op::FAdd, remainder, divisor)?;
    let must_move = b.compare(Op::FOrdNotEqual, remainder, signed)?;
    b.select(must_move, moved, signed)
}

/// LLVM's intrinsic gives the carry as a boolean, and SPIR-V as a number.
fn with_carry(
    b: &mut Builder<'_>,
    intrinsic: Op,
    inst: Inst,
    left: Value,
    right: Value,
) -> Result<Value> {
    let (number, boolean) = (b.type_of(left)?, b.module.bool_type());
    let flag = b.module.shaped_like(number, boolean);
    let pair = b.module.tuple_type(&[number, flag]);
    let both = b.emit(intrinsic, pair, &operands![left, right]);
    let (result, carry) = (b.extract(both, 0)?, b.extract(both, 1)?);
    let carry = b.convert(Op::UConvert, number, carry)?;
    Ok(b.construct(b.type_of(inst.into())?, &[result, carry]))
}

/// Untyped pointers, and those to what has no size, differ by bytes.
pub(super) fn pointer_difference(
    b: &mut Builder<'_>,
    inst: Inst,
    left: Value,
    right: Value,
    stride: Option<u64>,
) -> Result<Value> {
    let (ty, address) = (b.type_of(inst.into())?, b.module.size_type());
    let address = b.module.shaped_like(ty, address);
    let [left, right] = [left, right].map(|it| b.emit(Op::ConvertPtrToU, address, &operands![it]));
    let mut difference = b.binary(Op::ISub, left, right)?;
    if let Some(stride @ 2..) = stride {
        let stride = b.module.const_int(address, stride);
        let quotient = b.append(Op::SDiv, Some(address), &operands![difference, stride]);
        b.func.insts.decorate(quotient, Llvm::EXACT, &[]);
        difference = quotient.into();
    }
    b.convert(Op::SConvert, ty, difference)
}

/// `value` as a type with the same members. `steps` counts the work so far.
fn recast(b: &mut Builder<'_>, value: Value, ty: Type, steps: &mut u64) -> Result<Value> {
    let from = b.type_of(value)?;
    if from == ty {
        return Ok(value);
    }
    if have_one_layout(b.module, from, ty, steps)? {
        let (slot, pointer) = (b.variable(from), b.module.pointer_type(StorageClass::Function, ty));
        let access = Access::new(ALIGNMENT, false).operands();
        slot.inst()
            .into_iter()
            .for_each(|it| b.func.insts.decorate(it, Decoration::Alignment, &operands![ALIGNMENT]));
        b.effect(Op::Store, &[&operands![slot, value], &access[..]].concat());
        let slot = b.emit(Op::Bitcast, pointer, &operands![slot]);
        return Ok(b.emit(Op::Load, ty, &[&operands![slot], &access[..]].concat()));
    }
    let count = b.module.member_count(ty).ok_or_else(unlike)?;
    limits::EXPANSION.check(count.saturating_add(*steps))?;
    let part = |index: u32| {
        let (part, ty) = (b.extract(value, index)?, b.module.member_type(ty, index.into()));
        recast(b, part, ty.ok_or_else(unlike)?, steps)
    };
    let parts: Vec<Value> = (0..count as u32).map(part).collect::<Result<_>>()?;
    Ok(b.construct(ty, &parts))
}

fn unlike() -> Error {
    Error::invalid("OpCopyLogical: the two types do not have the same members")
}

/// Whether two types that differ only in their names and packing are laid out alike.
fn have_one_layout(module: &Module, first: Type, second: Type, steps: &mut u64) -> Result<bool> {
    *steps += 1;
    limits::EXPANSION.check(*steps)?;
    let compared = match (module.kind(first), module.kind(second)) {
        _ if first == second => return Ok(true),
        _ if module.member_count(first) != module.member_count(second) => return Err(unlike()),
        (TypeKind::Struct { members }, TypeKind::Struct { .. }) => members.len() as u64,
        (TypeKind::Array { .. }, TypeKind::Array { .. }) => 1,
        (own, other) => return if own == other { Ok(true) } else { Err(unlike()) },
    };
    for index in 0..compared {
        let members = module.member_type(first, index).zip(module.member_type(second, index));
        let (own, other) = members.ok_or_else(unlike)?;
        if !have_one_layout(module, own, other, steps)? {
            return Ok(false);
        }
    }
    let is_packed = |ty: Type| module.globals.decoration(ty.0, Decoration::CPacked).is_some();
    Ok(is_packed(first) == is_packed(second))
}

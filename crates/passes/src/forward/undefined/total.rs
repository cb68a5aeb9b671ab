//! Gives an operation a result for all operands, and keeps the results that it had.

use rspv_ir::entity::EntitySet;
use rspv_ir::{
    Access, Builder, Decoration, FPFastMathMode, Func, Function, Inst, Module, Op, OpExt, Operand,
    Operands, Result, Rewrite, Type, TypeKind, Value, operands,
};

/// The component of `OpVectorShuffle` that has no source.
const UNDEFINED_LANE: Operand = Operand::Word(u32::MAX);
/// How many operations deep the bound of a value is sought.
const BOUND_DEPTH: u32 = 4;

/// How far to go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// The operation may run, though its result may be poison.
    NoUndefinedBehaviour,
    /// Its result is a fixed value, if its operands are.
    NoPoison,
}

/// Whether `inst` may have undefined behaviour in SPIR-V where LLVM has poison. With
/// `ArithmeticPoisonKHR`, only the index of a lane may.
#[inline]
pub(super) fn is_partial(module: &Module, body: &Function, inst: Inst, has_poison: bool) -> bool {
    let has = |kind| body.insts.decoration(inst, kind).is_some();
    match body.insts.op(inst) {
        Op::VectorExtractDynamic | Op::VectorInsertDynamic => excess(module, body, inst).is_some(),
        _ if has_poison => false,
        Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical => {
            has(Decoration::NoSignedWrap) || has(Decoration::NoUnsignedWrap)
        }
        Op::ConvertFToS | Op::ConvertFToU => !has(Decoration::SaturatedConversion),
        _ => false,
    }
}

pub(super) fn make_total(
    module: &mut Module,
    func: Func,
    insts: Vec<Inst>,
    aim: Aim,
) -> Result<()> {
    if insts.is_empty() {
        return Ok(());
    }
    module.edit(func, |b| {
        let mut need_code = EntitySet::new();
        for inst in insts {
            withdraw_promises(b.func, inst, aim);
            if aim == Aim::NoPoison {
                define_operands(b, inst);
            }
            let is_shift = is_shift(b.func.insts.op(inst));
            let is_excessive =
                (aim == Aim::NoPoison || !is_shift) && excess(b.module, b.func, inst).is_some();
            if is_excessive || !saturate(b, inst) {
                need_code.insert(inst);
            }
        }
        if need_code.is_empty() {
            return Ok(());
        }
        b.rewrite(|b, inst| match need_code.contains(inst) {
            true => add_guard(b, inst),
            false => Ok(Rewrite::Keep),
        })
    })
}

fn withdraw_promises(body: &mut Function, inst: Inst, aim: Aim) {
    const ABOUT_VALUES: u32 =
        FPFastMathMode::NotNaN.0 | FPFastMathMode::NotInf.0 | FPFastMathMode::Fast.0;
    let insts = &mut body.insts;
    let flags = insts.decoration_word(inst, Decoration::FPFastMathMode);
    insts.retain_decorations(inst, |decor| match decor.kind {
        Decoration::NoSignedWrap | Decoration::NoUnsignedWrap => false,
        Decoration::FPFastMathMode => aim != Aim::NoPoison,
        _ => true,
    });
    if aim != Aim::NoPoison {
        return;
    }
    if let Some(kept @ 1..) = flags.map(|flags| flags & !ABOUT_VALUES) {
        insts.decorate(inst, Decoration::FPFastMathMode, &operands![kept]);
    }
    insts.set_op(inst, insts.op(inst).without_bounds());
}

/// Replaces undefined constants and lanes by zero. What a load reads is then hidden from a driver.
fn define_operands(b: &mut Builder<'_>, inst: Inst) {
    let mut operands = b.func.insts.get(inst).operands;
    let op = b.func.insts.op(inst);
    for operand in &mut operands {
        match *operand {
            Operand::Value(value) => *operand = without_undefined(b.module, value).into(),
            UNDEFINED_LANE if op == Op::VectorShuffle => *operand = Operand::Word(0),
            _ => {}
        }
    }
    b.func.insts.set_operands(inst, &operands);
    if op == Op::Load {
        b.func.change_access(inst, Access::volatile);
    }
}

/// `value` with zero for each part of it that is plainly undefined.
pub(crate) fn without_undefined(module: &mut Module, value: Value) -> Value {
    let Some((global, ty)) = value.global().and_then(|it| Some((it, module.globals.ty(it)?)))
    else {
        return value;
    };
    match module.globals.op(global) {
        // An image has no zero.
        op if op.is_undefined() && !matches!(module.kind(ty), TypeKind::Other(_)) => {
            module.const_zero(ty)
        }
        Op::ConstantComposite => {
            let old: Vec<_> =
                module.globals.operands(global).iter().filter_map(|it| it.value()).collect();
            let new: Vec<_> = old.iter().map(|&part| without_undefined(module, part)).collect();
            if new == old { value } else { module.const_composite(ty, &new) }
        }
        _ => value,
    }
}

/// Makes a conversion to an integer saturate. False if it is one, and its width cannot say that.
fn saturate(b: &mut Builder<'_>, inst: Inst) -> bool {
    let insts = &mut b.func.insts;
    let is_partial = matches!(insts.op(inst), Op::ConvertFToS | Op::ConvertFToU)
        && insts.decoration(inst, Decoration::SaturatedConversion).is_none();
    match insts.ty(inst).and_then(|ty| b.module.scalar_width(ty)).filter(|_| is_partial) {
        Some(8 | 16 | 32 | 64) => insts.decorate(inst, Decoration::SaturatedConversion, &[]),
        Some(..64) => return false,
        _ => {}
    }
    true
}

fn add_guard(b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
    if let Some((at, limit)) = excess(b.module, b.func, inst) {
        let value = b.func.insts.operands(inst).value(at)?;
        b.func.insts.operands_mut(inst)[at] = below(b, value, limit)?.into();
        return Ok(Rewrite::Keep);
    }
    let (ty, long) = (b.type_of(inst.into())?, b.module.int_type(64));
    if !matches!(b.func.insts.op(inst), Op::ConvertFToS | Op::ConvertFToU) {
        return Ok(Rewrite::Keep);
    }
    let (old, wide) = (b.func.insts.get(inst), b.module.shaped_like(ty, long));
    let wide = b.append(old.op, Some(wide), &old.operands);
    b.func.insts.copy_decorations(inst, wide);
    saturate(b, wide);
    b.convert(Op::UConvert, ty, wide.into()).map(Rewrite::Replace)
}

/// `value` where it is less than `limit`, and elsewhere some number that is.
fn below(b: &mut Builder<'_>, value: Value, limit: u32) -> Result<Value> {
    let ty = b.type_of(value)?;
    if b.module.int_value(value).is_some() {
        return Ok(b.module.const_zero(ty));
    }
    let (op, number) =
        if limit.is_power_of_two() { (Op::BitwiseAnd, limit - 1) } else { (Op::UMod, limit) };
    let number = b.module.const_int(ty, number.into());
    b.binary(op, value, number)
}

fn is_shift(op: Op) -> bool {
    matches!(op, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic)
}

/// Which operand is the amount of a shift or the index of a lane, and the limit that it may reach.
fn excess(module: &Module, body: &Function, inst: Inst) -> Option<(usize, u32)> {
    let operands = body.insts.operands(inst);
    let first = || body.type_of(module, operands.first()?.value()?);
    let (at, limit) = match body.insts.op(inst) {
        Op::VectorExtractDynamic => (1, module.vector_len(first()?)?),
        Op::VectorInsertDynamic => (2, module.vector_len(first()?)?),
        op if is_shift(op) => (1, module.scalar_width(first()?)?),
        _ => return None,
    };
    let most = bound(module, body, operands.get(at)?.value()?, BOUND_DEPTH);
    (most >= limit.into()).then_some((at, limit))
}

/// A number that no lane of the integer `value` exceeds.
fn bound(module: &Module, body: &Function, value: Value, depth: u32) -> u64 {
    let all_ones = |ty: Type| Some(u64::MAX >> 64u32.checked_sub(module.scalar_width(ty)?)?);
    let any = body.type_of(module, value).and_then(all_ones).unwrap_or(u64::MAX);
    let (op, operands) = body.definition(module, value);
    let of = |operand: Operand| match (operand.value(), depth.checked_sub(1)) {
        (Some(value), Some(depth)) => bound(module, body, value, depth),
        _ => u64::MAX,
    };
    any.min(match (op, operands) {
        (Op::ConstantNull, _) => 0,
        (Op::ConstantComposite, lanes) => lanes.iter().copied().map(of).max().unwrap_or(0),
        (Op::BitwiseAnd, &[left, right]) => of(left).min(of(right)),
        (Op::UMod, &[_, divisor]) => of(divisor).saturating_sub(1),
        (Op::UConvert | Op::ShiftRightLogical, &[source, ..]) => of(source),
        (Op::Select, &[Operand::Value(condition), yes, no]) => {
            let tested = match body.definition(module, condition) {
                (Op::ULessThan, &[left, limit]) if left == yes => of(limit).saturating_sub(1),
                _ => u64::MAX,
            };
            of(yes).min(tested).max(of(no))
        }
        _ => module.int_value(value).unwrap_or(u64::MAX),
    })
}

//! Integer operations on `i1`, which SPIR-V does not count among the integers.

use super::Code;
use rspv_ir::{Access, Inst, Instruction, Op, Operand, Operands, Ops, Result, Rewrite, Value};

/// The width at which a boolean is an integer that every target has.
const WIDE: u32 = 32;

/// Replaces an arithmetic, bit, relational or conversion instruction that involves booleans.
pub fn compute(c: &mut Code<'_, '_>, inst: Inst) -> Result<Value> {
    let Instruction { op, operands, .. } = c.func.insts.get(inst);
    let (ty, first) = (c.type_of(inst.into())?, operands.value(0)?);
    if let Some(logical) = logical(op) {
        return Ok(c.emit(logical, ty, &operands));
    }
    let signed = is_signed(op);
    let first_is_bool = c.width(first) == 1;
    Ok(match op {
        Op::Bitcast => c.recast(ty, first),
        Op::UConvert | Op::SConvert if first_is_bool => widen(c, first, c.width_of(ty), signed),
        Op::UConvert | Op::SConvert => narrow(c, first),
        _ => {
            let wide = |&operand: &Operand| match operand {
                Operand::Value(value) if first_is_bool => widen(c, value, WIDE, signed).into(),
                other => other,
            };
            let operands: Vec<_> = operands.iter().map(wide).collect();
            if c.module.is_bool(ty) && !is_ordering(op) {
                let wide_type = c.ints_like(first, WIDE);
                let result = c.emit(op, wide_type, &operands);
                narrow(c, result)
            } else {
                c.remake(inst, op, ty, &operands)
            }
        }
    })
}

fn logical(op: Op) -> Option<Op> {
    Some(match op {
        Op::BitwiseAnd | Op::IMul => Op::LogicalAnd,
        Op::BitwiseOr => Op::LogicalOr,
        Op::BitwiseXor | Op::IAdd | Op::ISub | Op::INotEqual => Op::LogicalNotEqual,
        Op::IEqual => Op::LogicalEqual,
        Op::Not => Op::LogicalNot,
        _ => return None,
    })
}

/// Whether `op` reads its integer operands as signed.
pub fn is_signed(op: Op) -> bool {
    matches!(
        op,
        Op::SConvert
            | Op::ConvertSToF
            | Op::SDiv
            | Op::SRem
            | Op::ShiftRightArithmetic
            | Op::SLessThan
            | Op::SLessThanEqual
            | Op::SGreaterThan
            | Op::SGreaterThanEqual
    )
}

/// Whether `op` compares the sizes of two integers.
pub fn is_ordering(op: Op) -> bool {
    Ops::INT_ORDERINGS.has(op)
}

/// A boolean as 0 and 1, or as 0 and -1.
pub fn widen(c: &mut Code<'_, '_>, value: Value, width: u32, signed: bool) -> Value {
    let ty = c.ints_like(value, width);
    let zero = c.module.const_zero(ty);
    let set = c.module.const_signed(ty, if signed { -1 } else { 1 });
    c.make(Op::Select, ty, &[value, set, zero])
}

/// The lowest bit of an integer.
fn narrow(c: &mut Code<'_, '_>, value: Value) -> Value {
    let (ty, bit) = (c.ty(value), c.and(value, 1));
    let zero = c.module.const_zero(ty);
    c.ne(bit, zero)
}

/// A boolean has no layout, so in memory that others can see it is a byte.
pub fn access(c: &mut Code<'_, '_>, inst: Inst) -> Result<Rewrite> {
    let Instruction { op, operands, .. } = c.func.insts.get(inst);
    let (pointer, byte) = (operands.value(0)?, c.module.int_type(8));
    if op == Op::Load {
        let loaded = c.load(byte, pointer, Access::of(&operands[1..]))?;
        return Ok(Rewrite::Replace(narrow(c, loaded)));
    }
    let stored = widen(c, operands.value(1)?, 8, false);
    c.store(pointer, stored, Access::of(&operands[2..]))?;
    Ok(Rewrite::Remove)
}

/// Gives each boolean selector or index an integer type. As an offset, `true` is -1.
pub fn index(c: &mut Code<'_, '_>, inst: Inst) -> Result<Rewrite> {
    let Instruction { op, mut operands, .. } = c.func.insts.get(inst);
    let (first, signed) = match op {
        Op::Switch => (0, false),
        Op::VectorExtractDynamic => (1, false),
        Op::VectorInsertDynamic => (2, false),
        _ => (1, true),
    };
    for operand in operands.iter_mut().skip(first) {
        if let Some(value) = operand.value().filter(|&value| c.width(value) == 1) {
            *operand = widen(c, value, WIDE, signed).into();
        }
    }
    c.func.insts.set_operands(inst, &operands);
    Ok(Rewrite::Keep)
}

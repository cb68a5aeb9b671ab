//! Arithmetic, logic and comparisons.

use rspv_ir::{Decoration, FPFastMathMode, Inst, Llvm, Op, Operand};
use rspv_llvm::{FastMath, IllTyped, Opcode, Predicate, Value};

use super::Operation;
use super::conversions::Conversion;
use crate::{Result, Writer};

/// How an operation on plain values is written.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Binary(Opcode),
    Shift(Opcode),
    Compare(Predicate),
    Negate,
    FloatNegate,
    Not,
    Freeze,
    SignedModulo,
    FloatModulo,
    Select,
    ExtractElement,
    InsertElement,
    /// The result and the carry of this intrinsic.
    Carry(&'static str),
}

#[inline]
pub(super) fn form_of(op: Op) -> Option<Form> {
    use Form::{Binary, Shift};
    Some(match op {
        Op::IAdd => Binary(Opcode::Add),
        Op::ISub => Binary(Opcode::Sub),
        Op::IMul => Binary(Opcode::Mul),
        Op::UDiv => Binary(Opcode::UDiv),
        Op::SDiv => Binary(Opcode::SDiv),
        Op::UMod => Binary(Opcode::URem),
        Op::SRem => Binary(Opcode::SRem),
        Op::FAdd => Binary(Opcode::FAdd),
        Op::FSub => Binary(Opcode::FSub),
        Op::FMul => Binary(Opcode::FMul),
        Op::FDiv => Binary(Opcode::FDiv),
        Op::FRem => Binary(Opcode::FRem),
        Op::BitwiseAnd | Op::LogicalAnd => Binary(Opcode::And),
        Op::BitwiseOr | Op::LogicalOr => Binary(Opcode::Or),
        Op::BitwiseXor => Binary(Opcode::Xor),
        Op::ShiftLeftLogical => Shift(Opcode::Shl),
        Op::ShiftRightLogical => Shift(Opcode::LShr),
        Op::ShiftRightArithmetic => Shift(Opcode::AShr),
        Op::SNegate => Form::Negate,
        Op::FNegate => Form::FloatNegate,
        Op::Not | Op::LogicalNot => Form::Not,
        Op::FreezeKHR | Llvm::Freeze => Form::Freeze,
        Op::SMod => Form::SignedModulo,
        Op::FMod => Form::FloatModulo,
        Op::Select => Form::Select,
        Op::VectorExtractDynamic => Form::ExtractElement,
        Op::VectorInsertDynamic => Form::InsertElement,
        Op::IAddCarry => Form::Carry("llvm.uadd.with.overflow"),
        Op::ISubBorrow => Form::Carry("llvm.usub.with.overflow"),
        _ => Form::Compare(predicate_of(op)?),
    })
}

#[inline]
fn predicate_of(op: Op) -> Option<Predicate> {
    Some(match op {
        Op::IEqual | Op::LogicalEqual => Predicate::Eq,
        Op::INotEqual | Op::LogicalNotEqual => Predicate::Ne,
        Op::UGreaterThan => Predicate::Ugt,
        Op::UGreaterThanEqual => Predicate::Uge,
        Op::ULessThan => Predicate::Ult,
        Op::ULessThanEqual => Predicate::Ule,
        Op::SGreaterThan => Predicate::Sgt,
        Op::SGreaterThanEqual => Predicate::Sge,
        Op::SLessThan => Predicate::Slt,
        Op::SLessThanEqual => Predicate::Sle,
        Op::FOrdEqual => Predicate::FOeq,
        Op::FOrdNotEqual | Op::LessOrGreater => Predicate::FOne,
        Op::FOrdGreaterThan => Predicate::FOgt,
        Op::FOrdGreaterThanEqual => Predicate::FOge,
        Op::FOrdLessThan => Predicate::FOlt,
        Op::FOrdLessThanEqual => Predicate::FOle,
        Op::FUnordEqual => Predicate::FUeq,
        Op::FUnordNotEqual => Predicate::FUne,
        Op::FUnordGreaterThan => Predicate::FUgt,
        Op::FUnordGreaterThanEqual => Predicate::FUge,
        Op::FUnordLessThan => Predicate::FUlt,
        Op::FUnordLessThanEqual => Predicate::FUle,
        Op::Ordered => Predicate::FOrd,
        Op::Unordered => Predicate::FUno,
        _ => return None,
    })
}

/// The flags that an `FPFastMathMode` mask stands for.
pub(super) fn fast_math(mask: u32) -> FastMath {
    let flags = [
        (FPFastMathMode::NotNaN, FastMath::NO_NANS),
        (FPFastMathMode::NotInf, FastMath::NO_INFS),
        (FPFastMathMode::NSZ, FastMath::NO_SIGNED_ZEROS),
        (FPFastMathMode::AllowRecip, FastMath::RECIPROCAL),
        (FPFastMathMode::Fast, FastMath::FAST),
        (FPFastMathMode::AllowContract, FastMath::CONTRACT),
        (FPFastMathMode::AllowReassoc, FastMath::REASSOC),
        (FPFastMathMode::AllowTransform, FastMath::CONTRACT | FastMath::REASSOC),
    ];
    let set = flags.into_iter().filter(|&(bit, _)| FPFastMathMode(mask).contains(bit));
    set.fold(FastMath::NONE, |all, (_, flag)| all | flag)
}

impl<'a> Writer<'a> {
    /// The constant that arithmetic on plain numbers gives, unless a decoration changes its rounding.
    #[inline]
    pub(super) fn folded(&mut self, inst: Inst, it: Operation<'_>) -> Option<Value<'a>> {
        let is_number =
            |operand: &Operand| operand.value().and_then(|it| self.ir.int_value(it)).is_some();
        let form = it
            .operands
            .iter()
            .all(is_number)
            .then(|| form_of(it.op))?
            .filter(|_| it.op != Op::FNegate)?;
        if self.body.ir.insts.decoration(inst, Decoration::FPRoundingMode).is_some() {
            return None;
        }
        let block = self.llvm.move_to(None);
        let constant = self.arithmetic(form, it).ok();
        self.llvm.move_to(block);
        constant
    }

    pub(super) fn arithmetic(&mut self, form: Form, it: Operation<'_>) -> Result<Value<'a>> {
        let operands = self.values(it.operands)?;
        let llvm = &self.llvm;
        Ok(match (form, &operands[..]) {
            (Form::Binary(opcode), &[a, b]) => llvm.binary(opcode, a, b)?,
            (Form::Compare(predicate), &[a, b]) => llvm.compare(predicate, a, b)?,
            // SPIR-V lets the amount have a width of its own.
            (Form::Shift(opcode), &[a, b]) => {
                llvm.binary(opcode, a, self.convert(Conversion::Unsigned, b, a.ty())?)?
            }
            (Form::Negate, &[a]) => llvm.binary(Opcode::Sub, llvm.null(a.ty())?, a)?,
            (Form::FloatNegate, &[a]) => llvm.fneg(a)?,
            (Form::Not, &[a]) => llvm.binary(Opcode::Xor, a, llvm.all_ones(a.ty())?)?,
            (Form::Freeze, &[a]) => llvm.freeze(a)?,
            (Form::SignedModulo, &[a, b]) => self.signed_modulo(a, b)?,
            (Form::FloatModulo, &[a, b]) => self.float_modulo(a, b)?,
            (Form::Select, &[condition, a, b]) => llvm.select(condition, a, b)?,
            (Form::ExtractElement, &[vector, index]) => llvm.extract_element(vector, index)?,
            (Form::InsertElement, &[vector, new, index]) => {
                llvm.insert_element(vector, new, index)?
            }
            (Form::Carry(intrinsic), &[a, b]) => self.with_carry(intrinsic, a, b)?,
            _ => return Err(IllTyped.into()),
        })
    }

    /// The remainder with the sign of the divisor.
    fn signed_modulo(&self, a: Value<'a>, b: Value<'a>) -> Result<Value<'a>> {
        let llvm = &self.llvm;
        let zero = llvm.null(a.ty())?;
        let remainder = self.named("srem.res", llvm.binary(Opcode::SRem, a, b))?;
        let signs = self.named("xor.res", llvm.binary(Opcode::Xor, a, b))?;
        let differ = self.named("cmpsign.res", llvm.compare(Predicate::Slt, signs, zero))?;
        let inexact = self.named("cmpsrem.res", llvm.compare(Predicate::Ne, remainder, zero))?;
        let moved = self.named("add.res", llvm.binary(Opcode::Add, remainder, b))?;
        llvm.add_wrap_flags(moved, true, false);
        let must_move = self.named("cmp.res", llvm.binary(Opcode::And, differ, inexact))?;
        Ok(llvm.select(must_move, moved, remainder)?)
    }

    fn float_modulo(&self, a: Value<'a>, b: Value<'a>) -> Result<Value<'a>> {
        let llvm = &self.llvm;
        let remainder = self.named("frem.res", llvm.binary(Opcode::FRem, a, b))?;
        let signed = self.copy_sign(remainder, b)?;
        let moved = self.named("fadd.res", llvm.binary(Opcode::FAdd, remainder, b))?;
        let differ = self.named("cmp.res", llvm.compare(Predicate::FOne, remainder, signed))?;
        Ok(llvm.select(differ, moved, signed)?)
    }

    fn copy_sign(&self, magnitude: Value<'a>, sign: Value<'a>) -> Result<Value<'a>> {
        let llvm = &self.llvm;
        if llvm.current_block().is_some() {
            let call = llvm.call_intrinsic("llvm.copysign", sign.ty(), &[magnitude, sign]);
            return self.named("copysign.res", call);
        }
        // A constant cannot call. Here `sign` is a divisor, so that of a zero does not matter.
        let is_negative =
            |value: Value<'a>| llvm.compare(Predicate::FOlt, value, llvm.null(value.ty())?);
        let differ = llvm.binary(Opcode::Xor, is_negative(magnitude)?, is_negative(sign)?)?;
        Ok(llvm.select(differ, llvm.fneg(magnitude)?, magnitude)?)
    }

    fn with_carry(&self, intrinsic: &str, a: Value<'a>, b: Value<'a>) -> Result<Value<'a>> {
        let llvm = &self.llvm;
        let flag = self.shaped_like(a.ty(), llvm.int_type(1)?)?;
        let both =
            llvm.call_intrinsic(intrinsic, llvm.struct_type("", &[a.ty(), flag], false)?, &[a, b])?;
        let (result, carry) = (llvm.extract_value(both, &[0])?, llvm.extract_value(both, &[1])?);
        self.assemble(
            llvm.struct_type("", &[a.ty(); 2], false)?,
            &[result, self.convert(Conversion::Unsigned, carry, a.ty())?],
        )
    }
}

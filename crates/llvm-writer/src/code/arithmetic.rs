//! Arithmetic, logic and comparisons.

use rspv_ir::{FPFastMathMode, Llvm, Op};
use rspv_llvm::{FastMath, Opcode, Predicate, ValueId};

use super::Operation;
use super::conversions::Conversion;
use crate::fault::ILL_TYPED;
use crate::{Result, Writer};

/// How an operation on plain values is written.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// The operands carry over as they are.
    Plain(Opcode),
    Shift(Opcode),
    Compare(Predicate),
    Negate,
    Not,
}

#[inline]
pub(super) fn form_of(op: Op) -> Option<Form> {
    use Form::{Plain, Shift};
    Some(match op {
        Op::IAdd => Plain(Opcode::Add),
        Op::ISub => Plain(Opcode::Sub),
        Op::IMul => Plain(Opcode::Mul),
        Op::UDiv => Plain(Opcode::UDiv),
        Op::SDiv => Plain(Opcode::SDiv),
        Op::UMod => Plain(Opcode::URem),
        Op::SRem => Plain(Opcode::SRem),
        Op::FAdd => Plain(Opcode::FAdd),
        Op::FSub => Plain(Opcode::FSub),
        Op::FMul => Plain(Opcode::FMul),
        Op::FDiv => Plain(Opcode::FDiv),
        Op::FRem => Plain(Opcode::FRem),
        Op::BitwiseAnd | Op::LogicalAnd => Plain(Opcode::And),
        Op::BitwiseOr | Op::LogicalOr => Plain(Opcode::Or),
        Op::BitwiseXor => Plain(Opcode::Xor),
        Op::ShiftLeftLogical => Shift(Opcode::Shl),
        Op::ShiftRightLogical => Shift(Opcode::LShr),
        Op::ShiftRightArithmetic => Shift(Opcode::AShr),
        Op::SNegate => Form::Negate,
        Op::FNegate => Plain(Opcode::FNeg),
        Op::Not | Op::LogicalNot => Form::Not,
        Op::FreezeKHR | Llvm::Freeze => Plain(Opcode::Freeze),
        Op::Select => Plain(Opcode::Select),
        Op::VectorExtractDynamic => Plain(Opcode::ExtractElement),
        Op::VectorInsertDynamic => Plain(Opcode::InsertElement),
        _ => Form::Compare(predicate_of(op)?),
    })
}

#[inline]
fn predicate_of(op: Op) -> Option<Predicate> {
    Some(match op {
        Op::IEqual | Op::LogicalEqual | Op::PtrEqual => Predicate::Eq,
        Op::INotEqual | Op::LogicalNotEqual | Op::PtrNotEqual => Predicate::Ne,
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

impl Writer<'_> {
    #[inline]
    pub(super) fn arithmetic(&mut self, form: Form, it: Operation<'_>) -> Result<ValueId> {
        let operands = self.values(it.operands)?;
        let ty = self.llvm.type_of(*operands.first().ok_or(ILL_TYPED)?);
        let (opcode, both) = match (form, &operands[..]) {
            (Form::Plain(opcode), _) => return Ok(self.llvm.operation(opcode, &operands)?),
            (Form::Compare(predicate), &[a, b]) => {
                return Ok(self.llvm.compare(predicate, a, b)?);
            }
            // SPIR-V lets the amount have a width of its own.
            (Form::Shift(opcode), &[a, b]) => {
                (opcode, [a, self.convert(Conversion::Unsigned, b, ty)?])
            }
            (Form::Negate, &[a]) => (Opcode::Sub, [self.llvm.null(ty)?, a]),
            (Form::Not, &[a]) => (Opcode::Xor, [a, self.llvm.all_ones(ty)?]),
            _ => return Err(ILL_TYPED.into()),
        };
        Ok(self.llvm.operation(opcode, &both)?)
    }
}

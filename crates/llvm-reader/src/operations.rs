//! The opcode for each LLVM operation whose operands carry over as they are. Instructions and
//! constant expressions share these.

use crate::{Reader, untranslatable};
use rspv_ir::{Llvm, Op, Operand, OperandList, Result, class_cast};
use rspv_llvm::{self as llvm, Opcode, Predicate};

impl<'a> Reader<'a> {
    /// The opcode for `value`. Operands that precede its own are added to `operands`.
    #[inline]
    pub(crate) fn operation(
        &mut self,
        value: llvm::Value<'a>,
        opcode: Opcode,
        operands: &mut OperandList,
    ) -> Result<Op> {
        Ok(match opcode {
            Opcode::Add => Op::IAdd,
            Opcode::Sub => Op::ISub,
            Opcode::Mul => Op::IMul,
            Opcode::UDiv => Op::UDiv,
            Opcode::SDiv => Op::SDiv,
            Opcode::URem => Op::UMod,
            Opcode::SRem => Op::SRem,
            Opcode::FNeg => Op::FNegate,
            Opcode::FAdd => Op::FAdd,
            Opcode::FSub => Op::FSub,
            Opcode::FMul => Op::FMul,
            Opcode::FDiv => Op::FDiv,
            Opcode::FRem => Op::FRem,
            Opcode::Shl => Op::ShiftLeftLogical,
            Opcode::LShr => Op::ShiftRightLogical,
            Opcode::AShr => Op::ShiftRightArithmetic,
            Opcode::And => Op::BitwiseAnd,
            Opcode::Or => Op::BitwiseOr,
            Opcode::Xor => Op::BitwiseXor,
            Opcode::Trunc | Opcode::ZExt => Op::UConvert,
            Opcode::SExt => Op::SConvert,
            Opcode::FPToUI => Op::ConvertFToU,
            Opcode::FPToSI => Op::ConvertFToS,
            Opcode::UIToFP => Op::ConvertUToF,
            Opcode::SIToFP => Op::ConvertSToF,
            Opcode::FPTrunc | Opcode::FPExt => Op::FConvert,
            Opcode::PtrToInt | Opcode::PtrToAddr => Op::ConvertPtrToU,
            Opcode::IntToPtr if self.is_narrow_stack_address(value) => {
                return Err(untranslatable(
                    "the data layout gives an alloca's address fewer bits than the target does",
                ));
            }
            Opcode::IntToPtr => Op::ConvertUToPtr,
            Opcode::VAArg if !self.module.target.has_logical_pointers => Llvm::VaArg,
            Opcode::BitCast => Op::Bitcast,
            Opcode::Select => Op::Select,
            Opcode::Freeze => Llvm::Freeze,
            Opcode::AddrSpaceCast => self.address_space_cast(value)?,
            // Without an index it is the address itself, which no access chain can say.
            Opcode::GetElementPtr if value.operands().len() == 1 => Op::Bitcast,
            Opcode::GetElementPtr => {
                operands.push(Operand::Type(self.inner_type(value)?));
                if value.is_in_bounds() {
                    Op::UntypedInBoundsPtrAccessChainKHR
                } else {
                    Op::UntypedPtrAccessChainKHR
                }
            }
            _ => {
                return Err(untranslatable(format_args!("SPIR-V has nothing like {opcode:?}")));
            }
        })
    }

    fn is_narrow_stack_address(&self, pointer: llvm::Value<'a>) -> bool {
        let space = pointer.ty().scalar().address_space();
        space != 0
            && space == self.stack_space
            && pointer.id().is_local()
            && self.llvm.data_layout().pointer_bits(space) < self.module.pointer_bits()
    }

    fn address_space_cast(&self, cast: llvm::Value<'a>) -> Result<Op> {
        let source = cast.operand(0).unwrap_or(cast);
        let from = self.storage_class(source.ty().address_space())?;
        let to = self.storage_class(cast.ty().address_space())?;
        Ok(match class_cast(from, to) {
            _ if self.module.target.has_logical_pointers => Llvm::AddrSpaceCast,
            _ if from == to => Op::Bitcast,
            direct => direct.unwrap_or(Llvm::AddrSpaceCast),
        })
    }
}

/// What a comparison does.
pub(crate) enum Comparison {
    Op(Op),
    Always(bool),
}

pub(crate) fn comparison(predicate: Predicate) -> Comparison {
    Comparison::Op(match predicate {
        Predicate::FFalse => return Comparison::Always(false),
        Predicate::FTrue => return Comparison::Always(true),
        Predicate::FOeq => Op::FOrdEqual,
        Predicate::FOgt => Op::FOrdGreaterThan,
        Predicate::FOge => Op::FOrdGreaterThanEqual,
        Predicate::FOlt => Op::FOrdLessThan,
        Predicate::FOle => Op::FOrdLessThanEqual,
        Predicate::FOne => Op::FOrdNotEqual,
        Predicate::FOrd => Op::Ordered,
        Predicate::FUno => Op::Unordered,
        Predicate::FUeq => Op::FUnordEqual,
        Predicate::FUgt => Op::FUnordGreaterThan,
        Predicate::FUge => Op::FUnordGreaterThanEqual,
        Predicate::FUlt => Op::FUnordLessThan,
        Predicate::FUle => Op::FUnordLessThanEqual,
        Predicate::FUne => Op::FUnordNotEqual,
        Predicate::Eq => Op::IEqual,
        Predicate::Ne => Op::INotEqual,
        Predicate::Ugt => Op::UGreaterThan,
        Predicate::Uge => Op::UGreaterThanEqual,
        Predicate::Ult => Op::ULessThan,
        Predicate::Ule => Op::ULessThanEqual,
        Predicate::Sgt => Op::SGreaterThan,
        Predicate::Sge => Op::SGreaterThanEqual,
        Predicate::Slt => Op::SLessThan,
        Predicate::Sle => Op::SLessThanEqual,
    })
}

/// The lane that operand `index` names, if it is constant. One past the end gives poison, which
/// only the dynamic instructions can say.
pub(crate) fn fixed_lane(source: llvm::Value<'_>, index: usize) -> Option<u32> {
    let lane = source.operand(index)?.as_u64()?;
    (lane < source.operand(0)?.ty().length()).then_some(lane as u32)
}

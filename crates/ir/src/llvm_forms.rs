//! The operations of SPIR-V that need no builtin in LLVM IR.

use crate::{Op, OpExt, Ops};

/// Those that a pass expands to the ones below.
pub const EXPANDED_FOR_LLVM: [Op; 9] = [
    Op::SMod,
    Op::FMod,
    Op::IAddCarry,
    Op::ISubBorrow,
    Op::VectorTimesScalar,
    Op::CopyLogical,
    Op::CopyMemory,
    Op::PtrDiff,
    Op::SizeOf,
];

/// Whether LLVM has an instruction, an intrinsic or metadata for `op`, or it means nothing there.
#[inline]
#[rustfmt::skip]
pub fn has_llvm_form(op: Op) -> bool {
    match op {
        Op::Load | Op::Store | Op::CopyMemorySized | Op::Variable | Op::UntypedVariableKHR
        | Op::FunctionCall | Op::Phi | Op::Branch | Op::BranchConditional | Op::Switch | Op::Return
        | Op::ReturnValue | Op::Unreachable | Op::LoopMerge | Op::SelectionMerge
        | Op::Nop | Op::Line | Op::NoLine | Op::Undef | Op::PoisonKHR | Op::FreezeKHR | Op::CopyObject
        | Op::CompositeConstruct | Op::CompositeConstructReplicateEXT | Op::CompositeExtract
        | Op::CompositeInsert | Op::VectorShuffle | Op::VectorExtractDynamic | Op::VectorInsertDynamic
        | Op::FConvert | Op::ConvertPtrToU | Op::ConvertUToPtr
        | Op::SNegate | Op::IAdd | Op::ISub | Op::IMul | Op::UDiv | Op::SDiv | Op::UMod | Op::SRem
        | Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FmaKHR
        | Op::BitReverse | Op::LessOrGreater | Op::Ordered | Op::Unordered | Op::PtrEqual | Op::PtrNotEqual
        | Op::ExpectKHR | Op::AssumeTrueKHR | Op::ArithmeticFenceEXT
        | Op::FunctionPointerCallINTEL | Op::AsmCallINTEL | Op::LoopControlINTEL | Op::FPGARegINTEL
        | Op::VariableLengthArrayINTEL | Op::UntypedVariableLengthArrayINTEL
        | Op::SaveMemoryINTEL | Op::RestoreMemoryINTEL | Op::MaskedGatherINTEL | Op::MaskedScatterINTEL => true,
        _ => {
            let families = [Ops::CONVERSIONS_OF_INTEGERS, Ops::LOGIC, Ops::INT_COMPARISONS, Ops::FLOAT_COMPARISONS, Ops::BITWISE];
            families.iter().any(|family| family.has(op)) || op.is_access_chain() || op.casts_pointer() || op.is_ir_only()
        }
    }
}

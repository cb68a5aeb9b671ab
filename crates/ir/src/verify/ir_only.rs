//! The types that the operations of [`Llvm`] and [`Shader`] take and give.

use super::signatures::{FLOATS, INT_SCALAR, INTS, POINTERS, STRUCT, Signature, VECTOR, Want};
use crate::{Llvm, Op, Ops, Shader, Variant};

const BOOLS: Want = Want::Lanes(&Want::Bool);

/// Each listed operand must be there. Any that follow are flags, masks or alignments.
#[rustfmt::skip]
pub fn of(op: Op) -> Signature {
    use Want::*;
    match op {
        _ if Variant::of(op).is_some() => &[Any, Any],
        Llvm::Freeze | Llvm::Identity | Llvm::ArithmeticFence | Shader::NonUniformIndex => &[Any, AsResult],
        Llvm::AddrSpaceCast => &[Pointer, POINTERS],
        Llvm::CmpXchg => &[STRUCT, Pointer, INT_SCALAR, INT_SCALAR, INT_SCALAR, Any, Any],
        _ if Ops::LLVM_ATOMICS.has(op) => &[Any, Pointer, INT_SCALAR, INT_SCALAR, AsResult],
        Llvm::Memcpy | Llvm::Memmove | Llvm::MemcpyInline | Llvm::MemcpyAtomic | Llvm::MemmoveAtomic => &[Any, Pointer, Pointer, INT_SCALAR],
        Llvm::Memset | Llvm::MemsetInline | Llvm::MemsetAtomic | Llvm::MemsetPattern => &[Any, Pointer, Any, INT_SCALAR],
        Llvm::LifetimeStart | Llvm::LifetimeEnd | Llvm::StackRestore | Llvm::ObjectSize | Llvm::Annotated => &[Any, Pointer],
        Llvm::StackSave | Llvm::DynamicAlloca => &[Pointer],
        Llvm::PtrMask | Llvm::LoadRelative => &[Pointer, Pointer, Int],
        Llvm::Abs | Llvm::BitReverse | Llvm::Bswap | Llvm::Ctlz | Llvm::Cttz | Llvm::Ctpop => &[Int, AsResult],
        Llvm::SMax | Llvm::SMin | Llvm::UMax | Llvm::UMin | Llvm::Clmul | Llvm::Expect | Llvm::ExpectWithProbability => &[Int, AsResult, AsResult],
        _ if Ops::SATURATING.has(op) || Ops::FIXED_POINT.has(op) => &[Int, AsResult, AsResult],
        Llvm::Fshl | Llvm::Fshr => &[Int, AsResult, AsResult, AsResult],
        Llvm::SCmp | Llvm::UCmp => &[Int, INTS, AsFirst],
        _ if Ops::WITH_OVERFLOW.has(op) => &[STRUCT, Int, AsFirst],
        Llvm::Sincos | Llvm::Sincospi | Llvm::Frexp | Llvm::Modf => &[STRUCT, Float],
        Llvm::Powi | Llvm::Ldexp => &[Float, AsResult, Int],
        Llvm::Atan2 | Llvm::Pow | Llvm::Copysign | Llvm::Maxnum | Llvm::Minnum | Llvm::Maximum | Llvm::Minimum
        | Llvm::Maximumnum | Llvm::Minimumnum => &[Float, AsResult, AsResult],
        Llvm::Fma | Llvm::FMulAdd => &[Float, AsResult, AsResult, AsResult],
        Llvm::Sqrt | Llvm::Fabs | Llvm::Ceil | Llvm::Floor | Llvm::Trunc | Llvm::Rint | Llvm::NearbyInt | Llvm::Round
        | Llvm::RoundEven | Llvm::Canonicalize => &[Float, AsResult],
        _ if Ops::TRANSCENDENTAL.has(op) => &[Float, AsResult],
        Llvm::Lrint | Llvm::Llrint | Llvm::Lround | Llvm::Llround | Llvm::FpToSiSat | Llvm::FpToUiSat | Llvm::ConvertToFp16 => &[Int, FLOATS],
        Llvm::FpTruncRound => &[Float, FLOATS],
        Llvm::ConvertFromFp16 => &[Float, INTS],
        Llvm::IsFpClass => &[Bool, FLOATS, INT_SCALAR],
        Llvm::FCmp => &[Bool, FLOATS, AsFirst],
        Llvm::ReduceFAdd | Llvm::ReduceFMul => &[Float, AsResult, VECTOR],
        _ if Ops::REDUCTIONS.has(op) => &[LaneOfFirst, VECTOR],
        Llvm::PartialReduceAdd | Llvm::PartialReduceFAdd | Llvm::VectorInsert | Llvm::VectorSpliceLeft | Llvm::VectorSpliceRight
        | Llvm::VectorCompress => &[VECTOR, AsResult, VECTOR],
        Llvm::VectorReverse | Llvm::VpReverse | Llvm::VpSplice | Llvm::MatrixTranspose => &[VECTOR, AsResult],
        Llvm::VectorExtract | Llvm::VectorInterleave | Llvm::MatrixMultiply | Llvm::VectorMatch | Llvm::VpICmp => &[VECTOR, VECTOR],
        Llvm::VectorDeinterleave | Llvm::VectorExtractLastActive | Llvm::CttzElts => &[Any, VECTOR],
        Llvm::GetActiveLaneMask => &[Bool, INT_SCALAR, AsFirst],
        Llvm::LoopDependenceRawMask | Llvm::LoopDependenceWarMask => &[Bool, Pointer, Pointer],
        Llvm::MaskedLoad | Llvm::MaskedGather | Llvm::MaskedExpandLoad => &[VECTOR, Pointer, BOOLS, AsResult],
        Llvm::VpLoad | Llvm::VpGather | Llvm::VpStridedLoad | Llvm::MatrixColumnMajorLoad => &[VECTOR, Pointer],
        Llvm::MaskedStore | Llvm::MaskedScatter | Llvm::MaskedCompressStore | Llvm::VpStore | Llvm::VpScatter
        | Llvm::VpStridedStore | Llvm::MatrixColumnMajorStore => &[Any, VECTOR, Pointer],
        Llvm::HistogramAdd | Llvm::HistogramUAddSat | Llvm::HistogramUMax | Llvm::HistogramUMin => &[Any, Pointer, INT_SCALAR, Bool],
        Llvm::VpMerge => &[VECTOR, BOOLS, AsResult, AsResult],
        Llvm::Assume => &[Any, Bool],
        Llvm::IsConstant | Llvm::Allow => &[Bool],
        Llvm::GetRounding | Llvm::GetVectorLength | Llvm::StepVector => &[Int],
        Llvm::ConvergenceUse => &[Any, Is(Llvm::TypeToken)],
        Shader::Pointer => &[Pointer, Any],
        Shader::Length => &[INT_SCALAR, Any],
        _ => &[Any],
    }
}

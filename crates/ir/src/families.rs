//! Runs of opcodes that belong together. Nothing else relies on how opcodes are numbered.

use crate::{Glsl, Llvm, Op, OpenCl};

/// The operations from one to another, in the order of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ops(Op, Op);

macro_rules! families {
    ($($name:ident: $first:expr, $last:expr;)*) => {
        impl Ops {$(
            #[doc = concat!("From `", stringify!($first), "` to `", stringify!($last), "`.")]
            pub const $name: Ops = Ops($first, $last);
        )*}
    };
}

families! {
    FIRST_TYPES: Op::TypeVoid, Op::TypeFunction;
    AVC_TYPES: Op::TypeAvcImePayloadINTEL, Op::TypeAvcSicResultINTEL;
    AVC_PAYLOAD_TYPES: Op::TypeAvcImePayloadINTEL, Op::TypeAvcSicPayloadINTEL;
    SPEC_CONSTANTS: Op::SpecConstantTrue, Op::SpecConstantOp;
    CONVERSIONS: Op::ConvertFToU, Op::Bitcast;
    CONVERSIONS_OF_INTEGERS: Op::ConvertFToU, Op::SConvert;
    CONVERSIONS_ACROSS_KINDS: Op::ConvertFToU, Op::ConvertUToF;
    POINTER_CASTS: Op::PtrCastToGeneric, Op::Bitcast;
    TESTS: Op::Any, Op::SignBitSet;
    FLOAT_TESTS: Op::IsNan, Op::Unordered;
    LOGIC: Op::LogicalEqual, Op::Select;
    INT_COMPARISONS: Op::IEqual, Op::SLessThanEqual;
    INT_ORDERINGS: Op::UGreaterThan, Op::SLessThanEqual;
    FLOAT_COMPARISONS: Op::FOrdEqual, Op::FUnordGreaterThanEqual;
    DIVISIONS: Op::UDiv, Op::SMod;
    SHIFTS: Op::ShiftRightLogical, Op::ShiftLeftLogical;
    BITWISE: Op::ShiftRightLogical, Op::Not;
    INT_DOT_PRODUCTS: Op::SDot, Op::SUDotAccSat;
    DERIVATIVES: Op::DPdx, Op::FwidthCoarse;
    ATOMICS: Op::AtomicLoad, Op::AtomicXor;
    ATOMIC_UPDATES: Op::AtomicExchange, Op::AtomicXor;
    ATOMIC_ARITHMETIC: Op::AtomicIIncrement, Op::AtomicXor;
    SAMPLING: Op::ImageSampleImplicitLod, Op::ImageSampleProjDrefExplicitLod;
    SAMPLING_AND_GATHERING: Op::ImageSampleImplicitLod, Op::ImageDrefGather;
    IMAGE_QUERIES: Op::ImageQueryFormat, Op::ImageQuerySamples;
    PIPES: Op::ReadPipe, Op::GetMaxPipePackets;
    GROUP_PIPES: Op::GroupReserveReadPipePackets, Op::GroupCommitWritePipe;
    SUBGROUP: Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap;
    SUBGROUP_SHUFFLES: Op::GroupNonUniformShuffle, Op::GroupNonUniformShuffleDown;
    SUBGROUP_ARITHMETIC: Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor;

    OPENCL_FLOATS: OpenCl::Acos, OpenCl::FastNormalize;
    OPENCL_COMMON: OpenCl::Fclamp, OpenCl::Smoothstep;
    OPENCL_EXTREMES: OpenCl::SMax, OpenCl::UMin;
    VECTOR_DATA: OpenCl::Vloadn, OpenCl::VstoreaHalfnR;
    HALF_DATA: OpenCl::VloadHalf, OpenCl::VstoreaHalfnR;

    PACKING: Glsl::PackSnorm4x8, Glsl::PackDouble2x32;
    UNPACKING: Glsl::UnpackSnorm2x16, Glsl::UnpackDouble2x32;
    INTERPOLATION: Glsl::InterpolateAtCentroid, Glsl::InterpolateAtOffset;

    LLVM_ATOMICS: Llvm::AtomicNand, Llvm::AtomicUSubSat;
    CONVERGENCE: Llvm::ConvergenceEntry, Llvm::ConvergenceUse;
    MEMORY_INTRINSICS: Llvm::Memcpy, Llvm::ObjectSize;
    INTEGER_INTRINSICS: Llvm::Abs, Llvm::UDivFixSat;
    BIT_INTRINSICS: Llvm::BitReverse, Llvm::Fshr;
    MATHS_INTRINSICS: Llvm::Acos, Llvm::Modf;
    FLOAT_INTRINSICS: Llvm::Maxnum, Llvm::GetRounding;
    VECTOR_INTRINSICS: Llvm::ReduceAdd, Llvm::MatrixMultiply;
    IRREGULAR_VARIANTS: Llvm::VpMerge, Llvm::FCmp;
    MASKED_INTRINSICS: Llvm::MatrixColumnMajorLoad, Llvm::HistogramUMin;
    WITH_OVERFLOW: Llvm::SAddWithOverflow, Llvm::UMulWithOverflow;
    SATURATING: Llvm::SAddSat, Llvm::UShlSat;
    FIXED_POINT: Llvm::SMulFix, Llvm::UDivFixSat;
    FIXED_POINT_PRODUCTS: Llvm::SMulFix, Llvm::UMulFixSat;
    TRANSCENDENTAL: Llvm::Acos, Llvm::Powi;
    REDUCTIONS: Llvm::ReduceAdd, Llvm::ReduceFMinimum;
    REARRANGING: Llvm::VectorExtract, Llvm::VectorInterleave;
}

impl Ops {
    /// Whether `op` is one of them.
    #[inline]
    pub fn has(self, op: Op) -> bool {
        (self.0..=self.1).contains(&op)
    }
}

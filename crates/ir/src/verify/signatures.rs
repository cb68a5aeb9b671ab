//! The types that regular instructions take and give, as one table.

use super::Subject;
use crate::{Glsl, InstSet, Op, OpExt, OpenCl, Ops, Result, Type};

/// What a type must be. Numbers and booleans may be scalars, vectors or cooperative matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    Any,
    Bool,
    Int,
    Float,
    Pointer,
    /// A type with this opcode.
    Is(Op),
    /// The result type. Integers may differ in sign.
    AsResult,
    /// The type of the first operand. Integers may differ in sign.
    AsFirst,
    /// Has as many lanes as the result.
    Lanes(&'static Want),
    /// The type of one lane of the first operand.
    LaneOfFirst,
    /// The type of one lane of the result.
    LaneOfResult,
    /// What the first operand points to.
    PointeeOfFirst,
}

/// What the result must be, then each of the leading operands.
pub type Signature = &'static [Want];

pub const INT_SCALAR: Want = Want::Is(Op::TypeInt);
const BOOL_SCALAR: Want = Want::Is(Op::TypeBool);
pub const VECTOR: Want = Want::Is(Op::TypeVector);
const IMAGE: Want = Want::Is(Op::TypeImage);
const SAMPLED_IMAGE: Want = Want::Is(Op::TypeSampledImage);
const PIPE: Want = Want::Is(Op::TypePipe);
const MATRIX: Want = Want::Is(Op::TypeMatrix);
pub const STRUCT: Want = Want::Is(Op::TypeStruct);
pub const INTS: Want = Want::Lanes(&Want::Int);
pub const FLOATS: Want = Want::Lanes(&Want::Float);
pub const POINTERS: Want = Want::Lanes(&Want::Pointer);

#[inline]
pub fn of(op: Op) -> Option<Signature> {
    match op.set() {
        InstSet::Core => core(op),
        InstSet::OpenCl => Some(opencl(op)),
        InstSet::Glsl => glsl(op),
        _ if op.is_ir_only() => Some(super::ir_only::of(op)),
        _ => None,
    }
}

#[inline]
#[rustfmt::skip]
fn core(op: Op) -> Option<Signature> {
    use Want::*;
    Some(match op {
        Op::IAdd | Op::ISub | Op::IMul | Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod | Op::SNegate
        | Op::BitwiseOr | Op::BitwiseXor | Op::BitwiseAnd | Op::Not | Op::BitReverse => &[Int, AsResult, AsResult],
        Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod | Op::FNegate | Op::FmaKHR | Op::QuantizeToF16
        | Op::FSigmoidINTEL => &[Float, AsResult, AsResult, AsResult],
        Op::LogicalEqual | Op::LogicalNotEqual | Op::LogicalOr | Op::LogicalAnd | Op::LogicalNot => &[Bool, AsResult, AsResult],
        Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::ShiftLeftLogical => &[Int, AsResult, INTS],
        Op::BitFieldInsert => &[Int, AsResult, AsResult, INT_SCALAR, INT_SCALAR],
        Op::BitFieldSExtract | Op::BitFieldUExtract => &[Int, AsResult, INT_SCALAR, INT_SCALAR],
        Op::BitwiseFunctionINTEL => &[Int, AsResult, AsResult, AsResult, INT_SCALAR],
        Op::BitCount | Op::UConvert | Op::SConvert | Op::SatConvertSToU | Op::SatConvertUToS => &[Int, INTS],
        Op::ConvertFToU | Op::ConvertFToS => &[Int, FLOATS],
        Op::ConvertSToF | Op::ConvertUToF => &[Float, INTS],
        Op::FConvert => &[Float, FLOATS],
        Op::ConvertUToPtr => &[Pointer, INTS],
        Op::PtrCastToGeneric | Op::GenericCastToPtr | Op::GenericCastToPtrExplicit
        | Op::PtrCastToCrossWorkgroupINTEL | Op::CrossWorkgroupCastToPtrINTEL => &[Pointer, POINTERS],
        Op::PtrEqual | Op::PtrNotEqual => &[Bool, POINTERS, AsFirst],
        Op::PtrDiff => &[Int, POINTERS, AsFirst],
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => &[STRUCT, Int, AsFirst],
        Op::Any | Op::All => &[BOOL_SCALAR, Bool],
        Op::Dot => &[LaneOfFirst, Float, AsFirst],
        Op::VectorTimesScalar => &[Float, AsResult, LaneOfResult],
        Op::MatrixTimesScalar => &[Any, AsResult],
        Op::VectorTimesMatrix => &[VECTOR, VECTOR, MATRIX],
        Op::MatrixTimesVector => &[VECTOR, MATRIX, VECTOR],
        Op::MatrixTimesMatrix | Op::Transpose => &[MATRIX, MATRIX, MATRIX],
        Op::OuterProduct => &[MATRIX, VECTOR, VECTOR],
        Op::VectorExtractDynamic => &[LaneOfFirst, Any, INT_SCALAR],
        Op::VectorInsertDynamic => &[Any, AsResult, LaneOfResult, INT_SCALAR],
        Op::CopyObject | Op::FreezeKHR | Op::ArithmeticFenceEXT | Op::FPGARegINTEL | Op::ExpectKHR => &[Any, AsResult, AsResult],
        Op::BranchConditional | Op::AssumeTrueKHR => &[Any, BOOL_SCALAR],
        Op::CopyMemory => &[Any, Pointer, Pointer],
        Op::CopyMemorySized => &[Any, Pointer, Pointer, INT_SCALAR],
        Op::LifetimeStart | Op::LifetimeStop | Op::RestoreMemoryINTEL | Op::FunctionPointerCallINTEL
        | Op::AtomicFlagClear => &[Any, Pointer],
        Op::SizeOf => &[INT_SCALAR],
        Op::ArrayLength | Op::GenericPtrMemSemantics => &[INT_SCALAR, Pointer],
        Op::VariableLengthArrayINTEL => &[Pointer, INT_SCALAR],
        Op::SaveMemoryINTEL | Op::ConstantFunctionPointerINTEL => &[Pointer],
        Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse => &[BOOL_SCALAR],
        Op::ConstantSampler => &[Is(Op::TypeSampler)],
        Op::AtomicFlagTestAndSet => &[BOOL_SCALAR, Pointer],
        Op::AtomicStore => &[Any, Pointer, Any, Any, PointeeOfFirst],
        Op::AtomicLoad | Op::AtomicExchange => &[PointeeOfFirst, Pointer, Any, Any, AsResult],
        Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => &[PointeeOfFirst, Pointer, Any, Any, Any, AsResult, AsResult],
        Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => &[Float, Pointer, Any, Any, AsResult],
        Op::SampledImage => &[SAMPLED_IMAGE, IMAGE, Is(Op::TypeSampler)],
        Op::Image => &[IMAGE, SAMPLED_IMAGE],
        Op::ImageFetch | Op::ImageRead | Op::ImageWrite => &[Any, IMAGE],
        Op::ImageGather | Op::ImageDrefGather | Op::ImageQueryLod => &[VECTOR, SAMPLED_IMAGE],
        Op::ImageTexelPointer => &[Pointer, Pointer, Int, INT_SCALAR],
        Op::IsValidReserveId => &[BOOL_SCALAR, Is(Op::TypeReserveId)],
        Op::MaskedGatherINTEL => &[VECTOR, POINTERS],
        Op::MaskedScatterINTEL => &[Any, VECTOR, Pointer],
        _ if Ops::INT_COMPARISONS.has(op) => &[Bool, INTS, AsFirst],
        _ if Ops::FLOAT_COMPARISONS.has(op) || Ops::FLOAT_TESTS.has(op) => &[Bool, FLOATS, AsFirst],
        _ if Ops::ATOMIC_ARITHMETIC.has(op) => &[INT_SCALAR, Pointer, Any, Any, AsResult],
        _ if Ops::SAMPLING.has(op) => &[Any, SAMPLED_IMAGE],
        _ if Ops::IMAGE_QUERIES.has(op) => &[Int, IMAGE],
        _ if Ops::PIPES.has(op) => &[Any, PIPE],
        _ if Ops::GROUP_PIPES.has(op) => &[Any, Any, PIPE],
        _ if Ops::DERIVATIVES.has(op) => &[Float, AsResult],
        _ if Ops::INT_DOT_PRODUCTS.has(op) => &[INT_SCALAR, Int, Int],
        _ => return None,
    })
}

#[rustfmt::skip]
fn opencl(op: Op) -> Signature {
    use Want::*;
    match op {
        OpenCl::Fract | OpenCl::Frexp | OpenCl::LgammaR | OpenCl::Modf | OpenCl::Sincos => &[Float, AsResult, Pointer],
        OpenCl::Remquo => &[Float, AsResult, AsResult, Pointer],
        OpenCl::Ldexp | OpenCl::Pown | OpenCl::Rootn => &[Float, AsResult, Int],
        OpenCl::Ilogb => &[Int, FLOATS],
        OpenCl::Nan => &[Float, INTS],
        OpenCl::Distance | OpenCl::Length | OpenCl::FastDistance | OpenCl::FastLength => &[LaneOfFirst, Float, AsFirst],
        OpenCl::UUpsample | OpenCl::SUpsample => &[Int, INTS, AsFirst],
        OpenCl::Vloadn | OpenCl::VloadHalf | OpenCl::VloadHalfn | OpenCl::VloadaHalfn => &[Any, INT_SCALAR, Pointer],
        OpenCl::Shuffle => &[VECTOR, VECTOR, INTS],
        OpenCl::Shuffle2 => &[VECTOR, VECTOR, AsFirst, INTS],
        OpenCl::Printf => &[INT_SCALAR, Pointer],
        OpenCl::Prefetch => &[Any, Pointer, INT_SCALAR],
        OpenCl::Bitselect => &[Any, AsResult, AsResult, AsResult],
        OpenCl::Select => &[Any, AsResult, AsResult, INTS],
        _ if Ops::VECTOR_DATA.has(op) => &[Any, Any, INT_SCALAR, Pointer],
        _ if Ops::OPENCL_FLOATS.has(op) => &[Float, AsResult, AsResult, AsResult],
        _ => &[Int, AsResult, AsResult, AsResult],
    }
}

#[rustfmt::skip]
fn glsl(op: Op) -> Option<Signature> {
    use Want::*;
    Some(match op {
        Glsl::SAbs | Glsl::SSign | Glsl::UMin | Glsl::SMin | Glsl::UMax | Glsl::SMax | Glsl::UClamp | Glsl::SClamp
        | Glsl::FindILsb | Glsl::FindSMsb | Glsl::FindUMsb => &[Int, AsResult, AsResult, AsResult],
        Glsl::Determinant | Glsl::MatrixInverse => &[Any, MATRIX],
        Glsl::Modf | Glsl::Frexp => &[Float, AsResult, Pointer],
        Glsl::ModfStruct | Glsl::FrexpStruct => &[STRUCT, Float],
        Glsl::Ldexp => &[Float, AsResult, INTS],
        Glsl::Length | Glsl::Distance => &[LaneOfFirst, Float, AsFirst],
        Glsl::Refract => &[Float, AsResult, AsResult, Is(Op::TypeFloat)],
        Glsl::IMix => return None,
        _ if Ops::PACKING.has(op) => &[Any, VECTOR],
        _ if Ops::UNPACKING.has(op) => &[VECTOR],
        _ if Ops::INTERPOLATION.has(op) => &[PointeeOfFirst, Pointer],
        _ => &[Float, AsResult, AsResult, AsResult],
    })
}

impl Subject<'_> {
    #[inline]
    pub(super) fn signature(&self, signature: Signature) -> Result<()> {
        if let Some(ty) = self.ty {
            self.require(
                self.meets(ty, signature[0])? || self.stands_for(ty, signature[0]),
                "its result has the wrong type",
            )?;
        }
        self.require(
            self.operands.len() + 1 >= signature.len() || !self.op.is_ir_only(),
            "it has too few operands",
        )?;
        for (index, &want) in signature[1..].iter().enumerate().take(self.operands.len()) {
            let ty = self.operand_type(index)?;
            if !self.meets(ty, want)? && !self.stands_for(ty, want) {
                return Err(self.fault(&format!("operand {index} has the wrong type")));
            }
        }
        Ok(())
    }

    #[inline]
    fn meets(&self, ty: Type, want: Want) -> Result<bool> {
        let module = self.module;
        Ok(match want {
            Want::Any => true,
            Want::Bool => module.type_op(self.lane(ty)) == Op::TypeBool,
            Want::Int => self.is_int(self.lane(ty)),
            Want::Float => module.type_op(self.lane(ty)) == Op::TypeFloat,
            Want::Pointer => module.storage_class(self.lane(ty)).is_some(),
            Want::Is(Op::TypeInt) => self.is_int(ty),
            Want::Is(op) => module.type_op(ty) == op,
            Want::AsResult => self.fits_but_for_sign(ty, self.result()?),
            Want::AsFirst => self.fits_but_for_sign(ty, self.operand_type(0)?),
            Want::Lanes(&lane) => {
                module.vector_len(ty) == module.vector_len(self.result()?)
                    && self.meets(ty, lane)?
            }
            Want::LaneOfFirst => self.fits(ty, self.lane(self.operand_type(0)?)),
            Want::LaneOfResult => self.fits(ty, self.lane(self.result()?)),
            Want::PointeeOfFirst => self.points_to(self.operand_type(0)?, ty),
        })
    }

    /// The type of each component of a vector or a cooperative matrix; any other type itself.
    #[inline]
    pub(super) fn lane(&self, ty: Type) -> Type {
        let has_lanes = matches!(
            self.module.type_op(ty),
            Op::TypeVector
                | Op::TypeVectorIdEXT
                | Op::TypeCooperativeMatrixKHR
                | Op::TypeCooperativeMatrixNV
        );
        let lane = || self.module.globals.operands(ty.0).first()?.ty();
        has_lanes.then(lane).flatten().unwrap_or(ty)
    }

    #[inline]
    fn fits_but_for_sign(&self, found: Type, wanted: Type) -> bool {
        let module = self.module;
        let shape =
            |ty| module.is_int(ty).then(|| (module.vector_len(ty), module.scalar_width(ty)));
        self.fits(found, wanted) || shape(found).is_some() && shape(found) == shape(wanted)
    }
}

//! The general form: any operation as `__spirv_Name` or `__spirv_ocl_name`, with its postfixes.

use rspv_ir::{
    Capability, Class, Decoration, Error, FPEncoding, InstSet, Module, Op, OpExt, OpenCl, Ops,
    Result, StorageClass, TargetEnv, Type, TypeKind, Value, operands,
};

use super::conversions::{self, Modifiers};
use super::{Family, avc, images, maths, never_raises};
use crate::facts;
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::pointers::strip_casts;
use crate::raise::Param::{Const, ConstUnsigned, Signed, Unsigned};
use crate::raise::{Callee, Form, Part, Raising, Spelling, callee};

pub const FAMILY: Family = Family { lower, raise: never_raises, is_opencl: false };

/// The operation that a name stands for, and the postfixes that follow it.
pub fn parse(name: &str) -> Option<(Op, &str)> {
    let name = name.strip_prefix("__spirv_")?;
    if let Some(name) = name.strip_prefix("ocl_") {
        let (name, postfixes) = name.split_at(name.find("_R").unwrap_or(name.len()));
        return Some((InstSet::OpenCl.op_named(name.trim_end_matches('_'))?, postfixes));
    }
    let (name, postfixes) = name.split_at(name.find(['_', '.']).unwrap_or(name.len()));
    Op::from_name(name).filter(|&op| can_be_called(op)).map(|op| (op, postfixes))
}

/// Whether `op` is an ordinary instruction of a block, and no part of a module's structure.
fn can_be_called(op: Op) -> bool {
    let is_structure = matches!(
        facts::class(op),
        Some(
            Class::Debug
                | Class::Annotation
                | Class::Extension
                | Class::ModeSetting
                | Class::TypeDeclaration
                | Class::ConstantCreation
                | Class::Function
                | Class::ControlFlow
        )
    );
    (!is_structure || facts::ends_invocation(op))
        && !op.is_variable()
        && !op.name().is_some_and(|name| name.starts_with("Type"))
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let (op, postfixes) = parse(declaration.name)?;
    let modifiers = Modifiers::parse(postfixes).1;
    match op {
        _ if facts::needs_shader_stage(op)
            && declaration.module.target.capability != Capability::Shader =>
        {
            lowering(|call| Err(call.error("Only a shader has this operation")))
        }
        Op::AtomicCompareExchangeWeak => lowering(|call| call.forward(Op::AtomicCompareExchange)),
        Op::LessOrGreater => lowering(|call| call.forward(Op::FOrdNotEqual)),
        Op::GenericCastToPtr | Op::GenericCastToPtrExplicit => {
            lowering(move |call| cast_from_generic(call, op))
        }
        Op::ImageRead | Op::ImageWrite | Op::ImageSampleExplicitLod => {
            images::lower_friendly(declaration, op, postfixes)
        }
        Op::SampledImage | Op::VmeImageINTEL => {
            lowering(move |call| images::pair(call, op, call.arg(0)?, call.arg(1)?))
        }
        _ if let Some(index) = facts::function_operand(op) => lowering(move |call| {
            call.args[index] = strip_casts(call.b, call.arg(index)?);
            if op != Op::TaskSequenceCreateINTEL {
                call.shared.blocks.extend(call.b.module.as_func(call.args[index]));
            }
            call.forward(op)
        }),
        _ if facts::ends_invocation(op) => lowering(move |call| end_invocation(call, op)),
        Op::GroupAsyncCopy => lowering(|call| super::plain::async_copy(call, 1)),
        _ if op.set() == InstSet::OpenCl => lowering(move |call| maths::extended(call, op)),
        _ if facts::is_convergent(op) && is_wrapper(declaration) => {
            lowering(move |call| unwrapped(call, op))
        }
        _ => lowering(move |call| {
            let result = call.forward(op)?;
            modifiers.decorate(call, result);
            Ok(result)
        }),
    }
}

/// What follows the call goes to a block that nothing reaches.
fn end_invocation(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    let end = match op {
        Op::AbortKHR => {
            let ty = call.arg_type(0)?;
            check_abort_message(call.b.module, ty)?;
            call.emit(op, None, &operands![ty, call.arg(0)?])
        }
        _ => call.forward(op)?,
    };
    let rest = call.b.new_block();
    call.b.start_block(rest);
    Ok(end)
}

/// The host reads a shader's message by its explicit layout, which a call has no place for.
pub fn check_abort_message(module: &Module, ty: Type) -> Result<()> {
    if module.target.has_logical_pointers && module.scalar_width(ty).is_none() {
        return Err(Error::unsupported(
            "A shader's OpAbortKHR is translated only with a number or a vector as its message",
        ));
    }
    Ok(())
}

/// Casts a generic pointer to the storage class of the call's result.
pub fn cast_from_generic(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    let class = call
        .b
        .module
        .storage_class(call.ty)
        .ok_or_else(|| call.error("The result is not a pointer"))?;
    let byte = call.b.module.int_type(8);
    let pointer = call.point_to(call.arg(0)?, byte)?;
    let ty = match call.b.module.pointee(call.b.type_of(pointer)?) {
        Some(pointee) => call.b.module.pointer_type(class, pointee),
        None => call.b.module.untyped_pointer_type(class),
    };
    let operands = operands![pointer, class.0];
    let cast = call.emit(op, Some(ty), &operands[..if op == Op::GenericCastToPtr { 1 } else { 2 }]);
    call.b.convert(Op::Bitcast, call.ty, cast)
}

/// Whether the result is a class around one number, as SYCL's `half` and `bfloat16` are.
fn is_wrapper(declaration: &Declaration<'_>) -> bool {
    matches!(declaration.module.kind(declaration.ty), TypeKind::Struct { members: [_] })
}

/// Applies a group operation to the number inside a wrapper.
fn unwrapped(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    call.load_by_value()?;
    let (mut args, mut wrapper) = (call.args.clone(), call.b.module.undef(call.ty));
    for arg in &mut args {
        if call.b.type_of(*arg)? == call.ty {
            wrapper = *arg;
            *arg = call.b.extract(wrapper, 0)?;
        }
    }
    let inner = call.b.module.member_type(call.ty, 0).unwrap_or(call.ty);
    let result = call.typed_operation(op, inner, &args)?;
    Ok(call.b.emit(Op::CompositeInsert, call.ty, &operands![result, wrapper, 0]))
}

/// The `__spirv_*` function for an operation.
pub fn callee(raising: &mut Raising<'_, '_>) -> Option<Callee> {
    // Without its hints, this is OpenCL's prefetch of bytes, which more libraries define.
    if raising.op == Op::UntypedPrefetchKHR && raising.args.len() == 2 {
        raising.op = OpenCl::Prefetch;
        return Some(callee(raising)?.pointing_to(raising.b.module.int_type(8)));
    }
    let op = if raising.op == Op::AtomicCompareExchangeWeak {
        Op::AtomicCompareExchange
    } else {
        raising.op
    };
    let prefix = match op.set() {
        InstSet::Core => "__spirv_",
        InstSet::OpenCl => "__spirv_ocl_",
        InstSet::Glsl => "__spirv_glsl_",
        _ => return None,
    };
    let mut callee =
        callee![prefix, op.info()?.legacy_name()].form(Form::Spirv).spelled(spelling(raising));
    if names_result(raising) {
        let is_unsigned = conversions::signs(op).is_some_and(|(_, result)| result)
            || matches!(op, Op::UDot | Op::UDotAccSat | Op::ReadClockKHR)
            || images::is_unsigned(raising);
        callee = callee.then("_R").then(Part::TypeName(raising.ty, is_unsigned));
    }
    if conversions::signs(op).is_some() {
        let saturates = raising.take_decoration(Decoration::SaturatedConversion).is_some();
        callee = callee
            .then(if saturates { "_sat" } else { "" })
            .then(conversions::take_rounding(raising));
    }
    Some(callee.then(variant(raising)))
}

/// Whether the operands' types leave the result's type open.
fn names_result(raising: &Raising<'_, '_>) -> bool {
    match raising.op {
        Op::ImageRead
        | Op::ImageSampleExplicitLod
        | Op::ImageQuerySize
        | Op::ImageQuerySizeLod
        | Op::ConvertPtrToU
        | Op::ReadClockKHR
        | Op::SubgroupBlockReadINTEL
        | Op::SubgroupImageBlockReadINTEL
        | Op::SubgroupImageMediaBlockReadINTEL
        | Op::CooperativeMatrixLoadKHR
        | Op::CooperativeMatrixLoadCheckedINTEL
        | Op::CooperativeMatrixLoadOffsetINTEL
        | Op::ConvertHandleToImageINTEL
        | Op::ConvertHandleToSampledImageINTEL
        | Op::TaskSequenceCreateINTEL
        | Op::ClampConvertFToFINTEL
        | Op::ClampConvertFToSINTEL
        | Op::StochasticRoundFToFINTEL
        | Op::ClampStochasticRoundFToFINTEL
        | Op::ClampStochasticRoundFToSINTEL
        | OpenCl::Vloadn
        | OpenCl::VloadHalf
        | OpenCl::VloadHalfn
        | OpenCl::VloadaHalfn => true,
        OpenCl::Nan => is_bfloat16(raising, raising.ty),
        op => conversions::signs(op).is_some() || Ops::INT_DOT_PRODUCTS.has(op),
    }
}

/// Whether `ty` is `bfloat` or a vector of it.
pub fn is_bfloat16(raising: &Raising<'_, '_>, ty: Type) -> bool {
    let module = &raising.b.module;
    module.kind(module.scalar_of(ty))
        == TypeKind::Float { width: 16, encoding: Some(FPEncoding::BFloat16KHR.0) }
}

/// The postfix that tells apart results which are pointers or pipes.
fn variant(raising: &Raising<'_, '_>) -> &'static str {
    let module = &raising.b.module;
    match (raising.op, module.storage_class(raising.ty)) {
        (Op::GenericCastToPtrExplicit, Some(StorageClass::CrossWorkgroup)) => "_ToGlobal",
        (Op::GenericCastToPtrExplicit, Some(StorageClass::Workgroup)) => "_ToLocal",
        (Op::GenericCastToPtrExplicit, _) => "_ToPrivate",
        (Op::CreatePipeFromPipeStorage, _)
            if module.globals.operands(raising.ty.0) == operands![0] =>
        {
            "_read"
        }
        (Op::CreatePipeFromPipeStorage, _) => "_write",
        _ => "",
    }
}

/// The signs and qualifiers of the parameters; see [`Callee::spelled`].
fn spelling(raising: &Raising<'_, '_>) -> Spelling {
    let op = raising.op;
    match op {
        Op::AtomicUMin | Op::AtomicUMax => &[Unsigned, Signed, Signed, Unsigned],
        Op::GroupUMin
        | Op::GroupUMax
        | Op::GroupNonUniformUMin
        | Op::GroupNonUniformUMax
        | Op::GroupBroadcast
        | Op::GroupNonUniformBroadcast
        | Op::GroupNonUniformBallotBitCount
        | Op::GroupNonUniformRotateKHR
        | Op::BitFieldInsert
        | Op::SubgroupShuffleDownINTEL
        | Op::SubgroupShuffleUpINTEL
        | Op::SubgroupImageBlockWriteINTEL => &[Signed, Signed, Unsigned],
        Op::GroupNonUniformInverseBallot
        | Op::GroupNonUniformBallotBitExtract
        | Op::GroupNonUniformBallotFindLSB
        | Op::GroupNonUniformBallotFindMSB
        | Op::BitFieldSExtract
        | Op::SubgroupShuffleINTEL
        | Op::SubgroupShuffleXorINTEL => &[Signed, Unsigned],
        Op::BitFieldUExtract
        | Op::SubgroupBlockWriteINTEL
        | Op::ConvertHandleToImageINTEL
        | Op::ConvertHandleToSamplerINTEL
        | Op::ConvertHandleToSampledImageINTEL => &[Unsigned],
        Op::SubgroupBlockReadINTEL | Op::SubgroupBlockPrefetchINTEL => &[ConstUnsigned],
        Op::GenericPtrMemSemantics => &[Const],
        Op::EnqueueMarker => &[Signed, Unsigned, Signed],
        Op::GroupAsyncCopy => &[Signed, Signed, Const, Unsigned, Unsigned, Signed],
        Op::ImageWrite if images::is_unsigned(raising) => &[Signed, Signed, Unsigned, Signed],
        Op::UDot | Op::UDotAccSat if raising.env == TargetEnv::SpvIr => &[Unsigned],
        Op::SUDot | Op::SUDotAccSat if raising.env == TargetEnv::SpvIr => {
            &[Signed, Unsigned, Signed]
        }
        _ if Ops::SUBGROUP_SHUFFLES.has(op) => &[Signed, Signed, Unsigned],
        _ if Ops::SUBGROUP_ARITHMETIC.has(op) => &[Signed, Signed, Signed, Unsigned],
        _ if conversions::signs(op).is_some_and(|(source, _)| source) => &[Unsigned, Signed],
        _ if op.set() == InstSet::OpenCl => maths::spelling(op),
        _ => avc::spelling(op).unwrap_or(&[Signed]),
    }
}

//! The functions of OpenCL.std, which the grammar names much as OpenCL C does, and `printf`.

use rspv_ir::{
    Error, Extension, InstSet, Layouts, Op, OpenCl, OperandList, Ops, Result, StorageClass, Value,
    operands,
};

use super::{Family, spirv, vector_data};
use crate::CType;
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::Param::{Const, Signed, Unsigned};
use crate::raise::{Form, Raising, Spelling, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

/// The float functions whose instruction has another name.
const RENAMED: [(&str, Op); 3] =
    [("clamp", OpenCl::Fclamp), ("max", OpenCl::FmaxCommon), ("min", OpenCl::FminCommon)];

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    if declaration.name == "printf" {
        return lowering(|call| extended(call, OpenCl::Printf));
    }
    // The core has an instruction for `popcount`.
    let name = declaration.opencl_name().filter(|&name| name != "popcount")?;
    let is_number = |param: &CType| {
        matches!(param.scalar(), CType::Int { .. } | CType::Float(_) | CType::BFloat16)
    };
    let by_sign = |prefix| InstSet::OpenCl.op_named(&format!("{prefix}_{name}"));
    let renamed = RENAMED.iter().find(|(known, _)| *known == name).map(|&(_, op)| op);
    let op = InstSet::OpenCl.op_named(name).filter(|&op| opencl_name(op) == Some(name));
    let op = op.or_else(|| declaration.by_kind(0, [by_sign("s"), by_sign("u"), renamed])?)?;
    if op.info()?.operands().len() != declaration.params.len()
        || !declaration.params.iter().all(is_number)
    {
        return None;
    }
    lowering(move |call| extended(call, op))
}

/// Lowers a call to the extended instruction `op`.
pub fn extended(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    match op {
        OpenCl::Fma if call.options.allows(Extension::SPV_KHR_fma) => {
            return call.forward(Op::FmaKHR);
        }
        OpenCl::Printf => check_format(call)?,
        OpenCl::Prefetch => return prefetch(call),
        _ if takes_scalars_for_vectors(op) => {
            for index in 0..call.args.len() {
                call.args[index] = broadcast(call, call.args[index])?;
            }
        }
        _ => {}
    }
    call.forward(op)
}

/// `prefetch` counts elements, which an untyped pointer does not have: its own form counts bytes.
fn prefetch(call: &mut Call<'_, '_>) -> Result<Value> {
    let (pointer, count) = (call.arg(0)?, call.arg(1)?);
    let element = call.spelled_pointee(0);
    if call.b.module.pointee(call.arg_type(0)?).is_some() {
        let pointer = element.map_or(Ok(pointer), |element| call.retype(pointer, element))?;
        return call.operation(OpenCl::Prefetch, &[pointer, count]);
    }
    let (ty, size) = (
        call.arg_type(1)?,
        element.and_then(|element| Layouts::default().size(call.b.module, element)),
    );
    let bytes = match size.filter(|&size| size != 1).map(|size| call.b.module.const_int(ty, size)) {
        Some(size) => call.b.binary(Op::IMul, count, size)?,
        None => count,
    };
    call.operation(Op::UntypedPrefetchKHR, &[pointer, bytes])
}

fn check_format(call: &mut Call<'_, '_>) -> Result<()> {
    if call.b.module.storage_class(call.arg_type(0)?) != Some(StorageClass::UniformConstant) {
        let extension = Extension::SPV_EXT_relaxed_printf_string_address_space;
        if !call.options.allows(extension) {
            let construct = format!(
                "{extension} extension should be allowed to translate this module, because this LLVM module \
                 contains the printf function with format string, whose address space is not equal to 2 (constant)."
            );
            return Err(Error::requires(extension, construct));
        }
        call.b.module.extensions.insert(extension);
    }
    Ok(())
}

fn takes_scalars_for_vectors(op: Op) -> bool {
    let is_common = Ops::OPENCL_COMMON.has(op);
    let is_integer = Ops::OPENCL_EXTREMES.has(op) || matches!(op, OpenCl::SClamp | OpenCl::UClamp);
    is_common
        || is_integer
        || matches!(op, OpenCl::Fmax | OpenCl::Fmin | OpenCl::Ldexp | OpenCl::Pown | OpenCl::Rootn)
}

/// A scalar in each lane of the call's result; a vector itself.
fn broadcast(call: &mut Call<'_, '_>, value: Value) -> Result<Value> {
    let scalar = call.b.type_of(value)?;
    let module = &mut *call.b.module;
    let (Some(lanes), None) = (module.vector_len(call.ty), module.vector_len(scalar)) else {
        return Ok(value);
    };
    let ty = module.vector_type(scalar, lanes);
    let undefined = module.undef(ty);
    let first = call.b.emit(Op::CompositeInsert, ty, &operands![value, undefined, 0]);
    let mut shuffle = OperandList::from_slice(&operands![first, undefined]);
    shuffle.resize(2 + lanes as usize, 0.into());
    Ok(call.b.emit(Op::VectorShuffle, ty, &shuffle))
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let callee = match raising.op {
        Op::UntypedPrefetchKHR => {
            // The further operands are only hints.
            raising.args.truncate(2);
            callee!["prefetch"]
                .spelled(spelling(OpenCl::Prefetch))
                .pointing_to(raising.b.module.int_type(8))
        }
        OpenCl::Printf
            if raising.b.module.storage_class(raising.arg_type(0)?)
                == Some(StorageClass::UniformConstant) =>
        {
            callee!["printf"].form(Form::Variadic)
        }
        // OpenCL C has no `bfloat`, and the name would be that of the function for `half`.
        OpenCl::Nan if spirv::is_bfloat16(raising, raising.ty) => return Ok(None),
        op => match opencl_name(op) {
            Some(name @ ("shuffle" | "shuffle2")) => callee![name].spelled(&[Unsigned]),
            Some(name) => callee![name].spelled(spelling(op)),
            None => return Ok(None),
        },
    };
    raising.forward(callee).map(Some)
}

/// The function with the same operands as `op`.
fn opencl_name(op: Op) -> Option<&'static str> {
    if op.set() != InstSet::OpenCl || op == OpenCl::Printf || vector_data::has(op) {
        return None;
    }
    let name =
        RENAMED.iter().find(|&&(_, renamed)| renamed == op).map_or(op.name()?, |&(name, _)| name);
    Some(name.strip_prefix("s_").or(name.strip_prefix("u_")).unwrap_or(name))
}

/// The signs and qualifiers of an extended instruction's parameters.
pub fn spelling(op: Op) -> Spelling {
    match op {
        OpenCl::Nan => &[Unsigned],
        OpenCl::SUpsample | OpenCl::Shuffle => &[Signed, Unsigned],
        OpenCl::Shuffle2 => &[Signed, Signed, Unsigned],
        OpenCl::Prefetch => &[Const, Unsigned],
        OpenCl::Vloadn | OpenCl::VloadHalf | OpenCl::VloadHalfn | OpenCl::VloadaHalfn => {
            &[Unsigned, Const, Signed]
        }
        _ if vector_data::has(op) => &[Signed, Unsigned, Signed],
        _ if op.name().is_some_and(|name| name.starts_with("u_")) => &[Unsigned],
        _ => &[Signed],
    }
}

//! What the `__spirv_*` calls of a shader need beyond those of a kernel.

use rspv_ir::{
    Class, DebugPrintf, InstSet, Module, Op, OpExt, Operand, OperandList, Ops, Result, Shader,
    Type, Value, operands,
};

use crate::facts;
use crate::families::spirv;
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::{Form, Raising, callee};
use crate::shader::{lanes, types::descriptor};

/// The extended instruction sets of shaders, and what the names of their functions start with.
const SETS: [(InstSet, &str); 7] = [
    (InstSet::Glsl, "__spirv_glsl_"),
    (InstSet::DebugPrintf, "__spirv_debug_"),
    (InstSet::DebugBreak, "__spirv_debug_"),
    (InstSet::AmdGcn, "__spirv_amd_"),
    (InstSet::AmdBallot, "__spirv_amd_"),
    (InstSet::AmdVertexParameter, "__spirv_amd_"),
    (InstSet::AmdMinMax, "__spirv_amd_"),
];

pub fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    if let Some(&(_, prefix)) = SETS.iter().find(|set| set.0 == raising.op.set()) {
        return raising.forward(callee![prefix, raising.op.describe()].form(Form::Spirv)).map(Some);
    }
    if raising.op == Op::AbortKHR {
        spirv::check_abort_message(raising.b.module, raising.arg_type(0)?)?;
    }
    // The stride of a cooperative matrix counts in what its pointer points to, so the name says that.
    let last = raising.b.func.insts.operands(raising.inst).last().and_then(|last| last.ty());
    let Some(pointee) = last.filter(|_| Shader::MATRIX_MOVES.contains(&raising.op)) else {
        return Ok(None);
    };
    spirv::callee(raising).map(|callee| raising.forward(callee.pointing_to(pointee))).transpose()
}

pub fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let stem = |prefix| declaration.name.strip_prefix(prefix)?.split(['_', '.']).next();
    let mut sets = SETS
        .into_iter()
        .chain([(InstSet::Core, "__spirv_")])
        .filter(|_| declaration.module.target.is_hlsl());
    let op = sets.find_map(|(set, prefix)| set.op_named(stem(prefix)?))?;
    match op {
        Op::ImageTexelPointer => lowering(texel_pointer),
        Op::DemoteToHelperInvocation => lowering(move |call| call.forward(op)),
        DebugPrintf::DebugPrintf => lowering(print),
        _ if Shader::MATRIX_ALGEBRA.contains(&op) => lowering(move |call| with_matrices(call, op)),
        Op::SRem | Op::SMod => lowering(move |call| {
            let remainder = call.forward(op)?;
            call.decorate(remainder, Shader::VERBATIM, &[]);
            Ok(remainder)
        }),
        _ if op.set() != InstSet::Core => lowering(move |call| call.forward(op)),
        _ if ["ObjectToWorld", "WorldToObject"].iter().any(|it| op.describe().contains(it)) => {
            lowering(move |call| with_matrices(call, op))
        }
        _ if facts::class(op) == Some(Class::Image) => {
            lowering(move |call| image_operation(call, op))
        }
        _ if Shader::MATRIX_MOVES.contains(&op) => lowering(move |call| move_matrix(call, op)),
        Op::CooperativeMatrixLoadTensorNV
        | Op::CooperativeMatrixReduceNV
        | Op::CooperativeMatrixPerElementOpNV => lowering(move |call| with_functions(call, op)),
        Op::BitcastExtractEXT => lowering(extract_bits),
        _ => None,
    }
}

/// Logical addressing takes the type that the pointer of `operation` points to from its last operand.
fn state_pointee(call: &mut Call<'_, '_>, operation: Value, pointee: Type) {
    if let Value::Inst(inst) = operation {
        let mut operands = OperandList::from_slice(call.b.func.insts.operands(inst));
        operands.push(Operand::Type(pointee));
        call.b.func.insts.set_operands(inst, &operands);
    }
}

fn move_matrix(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    let pointee = call
        .spelled_pointee(0)
        .ok_or_else(|| call.error("The name does not say what the pointer points to"))?;
    let result = call.forward(op)?;
    state_pointee(call, result, pointee);
    Ok(result)
}

/// The matrix type that LLVM has as `ty`, if that is an array of vectors of floats.
fn matrix_for(module: &mut Module, ty: Type) -> Option<Type> {
    let (column, count) = (module.member_type(ty, 0)?, module.member_count(ty)?);
    let fits = module.is_float(column) && module.vector_len(column).is_some() && count <= 4;
    fits.then(|| module.intern_type(Op::TypeMatrix, &operands![column, count as u32]))
}

/// The `ty` with the columns of `value`.
fn with_columns(call: &mut Call<'_, '_>, ty: Type, value: Value) -> Result<Value> {
    let count = call.b.module.member_count(ty).unwrap_or(0) as u32;
    let columns = (0..count).map(|index| call.b.extract(value, index));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    Ok(call.b.construct(ty, &columns))
}

/// An operation whose operands and result are matrices wherever LLVM has arrays of vectors.
fn with_matrices(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    let mut args = call.args.clone();
    for arg in &mut args {
        let ty = call.b.type_of(*arg)?;
        if let Some(matrix) = matrix_for(call.b.module, ty) {
            *arg = with_columns(call, matrix, *arg)?;
        }
    }
    let matrix = matrix_for(call.b.module, call.ty);
    let result = call.typed_operation(op, matrix.unwrap_or(call.ty), &args)?;
    matrix.map_or(Ok(result), |_| with_columns(call, call.ty, result))
}

/// An operation that names functions, of which LLVM passes the addresses.
fn with_functions(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    let mut args = call.args.clone();
    for arg in &mut args {
        if let (Op::ConstantFunctionPointerINTEL, &[Operand::Value(func)]) = call.b.definition(*arg)
        {
            *arg = func;
        }
    }
    call.operation(op, &args)
}

/// The result is a narrow float, which LLVM has as its bits.
fn extract_bits(call: &mut Call<'_, '_>) -> Result<Value> {
    let (base, ty) = (call.arg(0)?, call.arg_type(0)?);
    let offset = call.b.convert(Op::UConvert, call.b.module.scalar_of(ty), call.arg(1)?)?;
    let offset = call.b.splat(ty, offset);
    let shifted = call.b.binary(Op::ShiftRightLogical, base, offset)?;
    let bits = call.b.module.int_type(call.b.module.scalar_width(call.ty).unwrap_or(32));
    let bits = call.b.module.shaped_like(ty, bits);
    let bits = call.b.convert(Op::UConvert, bits, shifted)?;
    call.b.convert(Op::Bitcast, call.ty, bits)
}

fn print(call: &mut Call<'_, '_>) -> Result<Value> {
    let format = call.arg(0)?.global().and_then(|format| call.b.module.string_in(format));
    let format = format.ok_or_else(|| call.error("The format is not a constant string"))?;
    let format = call.b.module.symbol(&format);
    let mut operands: OperandList = call.args.iter().copied().map(Operand::Value).collect();
    operands[0] = call.b.module.intern(Op::String, None, &operands![format]).into();
    Ok(call.emit(DebugPrintf::DebugPrintf, Some(call.ty), &operands))
}

/// The sample of a multisampled image becomes the last lane of the coordinate.
fn texel_pointer(call: &mut Call<'_, '_>) -> Result<Value> {
    let (image, mut coordinate) = (call.arg(0)?, call.arg(1)?);
    let handle = call.arg_type(0)?;
    let described = descriptor(call.b.module, handle)?.ty;
    if call.b.module.image_type(described).is_some_and(|image| image.multisampled) {
        let mut parts = lanes(call.b, coordinate)?;
        parts.push(call.arg(2)?);
        let ty = call.b.module.vector_type(call.arg_type(2)?, parts.len() as u32);
        coordinate = call.b.construct(ty, &parts);
    }
    Ok(call.emit(Shader::Pointer, Some(call.ty), &operands![image, coordinate]))
}

/// The texels of an image may be signed, which the integers of LLVM are not.
fn image_operation(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    let is_query = Ops::IMAGE_QUERIES.has(op);
    if is_query || matches!(op, Op::SampledImage | Op::Image | Op::ImageSparseTexelsResident) {
        return call.forward(op);
    }
    let (lane, mut args) = (lane_of(call)?, call.args.clone());
    if op == Op::ImageWrite {
        args[2] = call.b.convert_texel(call.arg(2)?, lane)?;
        return call.operation(op, &args);
    }
    let Some((status, texel)) = sparse_parts(call) else {
        let ty = call.b.module.shaped_like(call.ty, lane);
        let texel = call.typed_operation(op, ty, &args)?;
        return call.b.convert_texel(texel, call.b.module.scalar_of(call.ty));
    };
    let signed = call.b.module.shaped_like(texel, lane);
    let pair = call.b.module.tuple_type(&[status, signed]);
    let both = call.typed_operation(op, pair, &args)?;
    let (code, signed) = (call.b.extract(both, 0)?, call.b.extract(both, 1)?);
    let texel = call.b.convert_texel(signed, call.b.module.scalar_of(texel))?;
    Ok(call.b.construct(call.ty, &[code, texel]))
}

fn sparse_parts(call: &Call<'_, '_>) -> Option<(Type, Type)> {
    let module = &call.b.module;
    module
        .member_type(call.ty, 0)
        .zip(module.member_type(call.ty, 1))
        .filter(|_| module.type_op(call.ty) == Op::TypeStruct)
}

fn lane_of(call: &mut Call<'_, '_>) -> Result<Type> {
    let handle = call.arg_type(0)?;
    let described = descriptor(call.b.module, handle)?.ty;
    let module = &call.b.module;
    let within = module.globals.operands(described.0).first().and_then(|image| image.ty());
    let image = module.image_type(described).or_else(|| module.image_type(within?));
    Ok(image.ok_or_else(|| call.error("The first argument is no image"))?.lane)
}

//! Conversions of floats and integers of 8 and 4 bits: `__builtin_spirv_ConvertFP16ToE4M3EXT` and
//! its kin. LLVM has no such floats, and holds their bits in integers.

use rspv_ir::{
    Builder, Capability, Decoration, ErrorKind, Extension, FPEncoding, Module, Op, Result, Type,
    TypeKind, Value, operands,
};

use super::Family;
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::{Form, Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: false };

const PREFIX: &str = "__builtin_spirv_";
const SATURATES: Decoration = Decoration::SaturatedToLargestFloat8NormalConversionEXT;

/// A format's name and its scalar type.
type Format = (&'static str, TypeKind<'static>);

const fn float(width: u32, encoding: FPEncoding) -> TypeKind<'static> {
    TypeKind::Float { width, encoding: Some(encoding.0) }
}

const INT4: Format = ("Int4", TypeKind::Int { width: 4, signed: false });
/// Intel numbered this encoding before Khronos did. Only `Convert…INTEL` still means that one.
const INTEL_E2M1: Format = ("E2M1", float(4, FPEncoding::Float4E2M1INTEL));

const FORMATS: [Format; 12] = [
    ("FP32", TypeKind::Float { width: 32, encoding: None }),
    ("FP16", TypeKind::Float { width: 16, encoding: None }),
    ("BF16", float(16, FPEncoding::BFloat16KHR)),
    ("E4M3", float(8, FPEncoding::Float8E4M3EXT)),
    ("E5M2", float(8, FPEncoding::Float8E5M2EXT)),
    ("E2M1", float(4, FPEncoding::Float4E2M1EXT)),
    ("E2M3", float(6, FPEncoding::Float6E2M3EXT)),
    ("E3M2", float(6, FPEncoding::Float6E3M2EXT)),
    ("E8M0", float(8, FPEncoding::Float8UnsignedE8M0EXT)),
    ("MXInt8", float(8, FPEncoding::MXInt8EXT)),
    INTEL_E2M1,
    INT4,
];

/// A vector's or a cooperative matrix's element; any other type itself.
fn element(module: &Module, ty: Type) -> Type {
    let is_matrix = module.type_op(ty) == Op::TypeCooperativeMatrixKHR;
    let component = module.globals.operands(ty.0).first().and_then(|component| component.ty());
    component.filter(|_| is_matrix).unwrap_or_else(|| module.scalar_of(ty))
}

fn format_of(module: &Module, ty: Type) -> Option<Format> {
    FORMATS.into_iter().find(|&(_, kind)| kind == module.kind(element(module, ty)))
}

fn width(format: Format) -> u32 {
    match format.1 {
        TypeKind::Float { width, .. } | TypeKind::Int { width, .. } => width,
        _ => 0,
    }
}

/// Whether `ty` holds numbers of one of the formats below 16 bits.
pub fn is_small(module: &Module, ty: Type) -> bool {
    format_of(module, ty).is_some_and(|format| width(format) < 16)
}

/// Whether the conversion `op` is left to a builtin. LLVM's own casts do for 4-bit integers, but
/// Intel's libraries convert signed ones to and from 16-bit floats.
pub fn needs_builtin(module: &Module, op: Op, from: Type, to: Type) -> bool {
    match [from, to].map(|ty| format_of(module, ty)) {
        [Some(INT4), other] | [other, Some(INT4)] => other.is_some_and(|other| {
            width(other) < 16
                || width(other) == 16 && matches!(op, Op::ConvertFToS | Op::ConvertSToF)
        }),
        _ => is_small(module, from) || is_small(module, to),
    }
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.name.strip_prefix(PREFIX)?;
    let (name, clamps) = name.strip_prefix("Clamp").map_or((name, false), |name| (name, true));
    let (name, is_stochastic) = name
        .strip_prefix("Convert")
        .map(|name| (name, false))
        .or(name.strip_prefix("StochasticRound").map(|name| (name, true)))?;
    let (from, to) = name.strip_suffix("EXT").or(name.strip_suffix("INTEL"))?.split_once("To")?;
    let is_intel = name.ends_with("INTEL") && !is_stochastic;
    let find = |name| {
        if is_intel && name == INTEL_E2M1.0 {
            Some(INTEL_E2M1)
        } else {
            FORMATS.into_iter().find(|&(known, _)| known == name)
        }
    };
    let (from, to) = (find(from)?, find(to)?);
    let op = match (to == INT4, is_stochastic) {
        (true, true) => Op::ClampStochasticRoundFToSINTEL,
        (true, false) if clamps => Op::ClampConvertFToSINTEL,
        (true, false) => Op::ConvertFToS,
        (false, true) => Op::StochasticRoundFToFINTEL,
        (false, false) if from == INT4 => Op::ConvertSToF,
        (false, false) => Op::FConvert,
    };
    lowering(move |call| convert(call, op, [from, to], clamps && to != INT4))
}

fn convert(
    call: &mut Call<'_, '_>,
    op: Op,
    [from, to]: [Format; 2],
    saturates: bool,
) -> Result<Value> {
    if [from, to].iter().any(|&format| width(format) == 8) && call.b.module.target.lists_extensions
    {
        call.options
            .require(Extension::SPV_EXT_float8, "a conversion builtin has an 8-bit float")?;
    }
    let (source, result) =
        (unpacked(call.b.module, call.arg_type(0)?, from), unpacked(call.b.module, call.ty, to));
    if !call.b.module.target.has_all_integers && width(from) < 8 && call.b.module.is_float(source) {
        return convert_from_bytes(call, op, source);
    }
    call.args[0] = call.b.convert(Op::Bitcast, source, call.args[0])?;
    let args = call.args.clone();
    let converted = call.typed_operation(op, result, &args)?;
    if saturates {
        call.decorate(converted, SATURATES, &[]);
    }
    call.b.convert(Op::Bitcast, call.ty, converted)
}

/// A shader has no integer below 8 bits to cast, so each lane is taken out of a wider one.
fn convert_from_bytes(call: &mut Call<'_, '_>, op: Op, source: Type) -> Result<Value> {
    let (byte, zero) = (call.b.module.int_type(8), call.b.module.const_u32(0));
    let bytes = call.b.module.shaped_like(source, byte);
    let bytes = call.b.convert(Op::UConvert, bytes, call.args[0])?;
    if call.b.module.declares(Capability::BitcastExtractEXT)
        || call.b.module.scalar_width(source) != Some(4)
    {
        let numbers = call.b.emit(Op::BitcastExtractEXT, source, &operands![bytes, zero]);
        return call.operation(op, &[numbers]);
    }
    let pair = call.b.module.vector_type(call.b.module.scalar_of(source), 2);
    let wide_pair = call.b.module.vector_type(call.b.module.scalar_of(call.ty), 2);
    let ty = call.ty;
    crate::shader::map_lanes(call.b, ty, bytes, |b, byte| {
        let numbers = b.emit(Op::Bitcast, pair, &operands![byte]);
        let converted = b.emit(op, wide_pair, &operands![numbers]);
        b.extract(converted, 0)
    })
}

/// The numbers of `format` that the bits of a `ty` hold.
fn unpacked(module: &mut Module, ty: Type, format: Format) -> Type {
    let scalar = match format.1 {
        TypeKind::Float { width, encoding: Some(encoding) } => {
            module.intern_type(Op::TypeFloat, &operands![width, encoding])
        }
        TypeKind::Float { width, .. } => module.float_type(width),
        _ => module.int_type(width(format)),
    };
    if module.type_op(ty) == Op::TypeCooperativeMatrixKHR {
        let mut operands = module.globals.get(ty.0).operands;
        operands[0] = scalar.into();
        return module.intern_type(Op::TypeCooperativeMatrixKHR, &operands);
    }
    match module.scalar_width(ty).unwrap_or(0).saturating_mul(module.vector_len(ty).unwrap_or(1))
        / width(format)
    {
        0 | 1 => scalar,
        lanes => module.vector_type(scalar, lanes),
    }
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let (clamps, action) = match raising.op {
        Op::FConvert | Op::ConvertFToS | Op::ConvertSToF => (false, "Convert"),
        Op::ClampConvertFToFINTEL | Op::ClampConvertFToSINTEL => (true, "Convert"),
        Op::StochasticRoundFToFINTEL => (false, "StochasticRound"),
        Op::ClampStochasticRoundFToFINTEL | Op::ClampStochasticRoundFToSINTEL => {
            (true, "StochasticRound")
        }
        _ => return Ok(None),
    };
    let has_own_clamp =
        matches!(raising.op, Op::ClampConvertFToFINTEL | Op::ClampStochasticRoundFToFINTEL);
    if has_own_clamp && raising.take_decoration(SATURATES).is_some() {
        let fault = "is not valid on OpClampConvertFToFINTEL or OpClampStochasticRoundFToFINTEL.";
        return Err(ErrorKind::InvalidInstruction(format!("{SATURATES:?} {fault}")).into());
    }
    let formats = [raising.arg_type(0)?, raising.ty].map(|ty| format_of(raising.b.module, ty));
    let [Some(from), Some(to)] = formats else {
        return Ok(None);
    };
    if width(from) >= 16 && width(to) >= 16 {
        return Ok(None);
    }
    let clamps = raising.take_decoration(SATURATES).is_some() || clamps;
    let is_khronos =
        !clamps && raising.op == Op::FConvert && from != INTEL_E2M1 && to != INTEL_E2M1;
    let (clamp, vendor) =
        (if clamps { "Clamp" } else { "" }, if is_khronos { "EXT" } else { "INTEL" });
    raising
        .forward(callee![PREFIX, clamp, action, from.0, "To", to.0, vendor].form(Form::Spirv))
        .map(Some)
}

/// The operand of a bitcast that does nothing once small floats are integers.
pub fn erased_bitcast(b: &Builder<'_>, cast: Value) -> Result<Option<Value>> {
    let Some(source) = b.definition(cast).1.first().and_then(|source| source.value()) else {
        return Ok(None);
    };
    let types = [b.type_of(source)?, b.type_of(cast)?];
    let [from, to] = types.map(|ty| {
        (
            b.module.type_op(ty),
            b.module.vector_len(ty),
            b.module.scalar_width(element(b.module, ty)),
        )
    });
    let is_scalar = |op| matches!(op, Op::TypeInt | Op::TypeFloat);
    let has_same_shape = from == to || is_scalar(from.0) && is_scalar(to.0) && from.2 == to.2;
    Ok((has_same_shape && types.iter().any(|&ty| is_small(b.module, ty))).then_some(source))
}

/// Makes each small float type the integer of its width. Nothing computes with one any more.
pub fn erase_types(module: &mut Module) {
    for global in module.globals.keys() {
        if let TypeKind::Float { width: width @ ..16, .. } = module.kind(Type(global)) {
            module.globals.replace(global, Op::TypeInt, None, &operands![width, 0]);
        }
    }
}

//! Arithmetic intrinsics that are more than one instruction in Vulkan.

use super::{Call, Lowered, gather, lanes, map_lanes, wrong_arguments};
use rspv_ir::{Builder, Glsl, Op, Operands, Ops, Result, Type, Value, operands};

pub fn plain(b: &mut Builder<'_>, call: &Call, op: Op) -> Lowered {
    let mut args = call.args.clone();
    if op == Glsl::Refract {
        let eta = b.convert(Op::FConvert, b.module.scalar_of(call.ty), args.value(2)?)?;
        args[2] = eta.into();
    }
    let is_derivative = Ops::DERIVATIVES.has(op);
    if is_derivative && b.module.scalar_width(call.ty) != Some(32) {
        // Vulkan has derivatives of 32-bit floats only.
        let single = b.module.float_type(32);
        let wide = b.convert_texel(args.value(0)?, single)?;
        let result = b.emit(op, b.type_of(wide)?, &operands![wide]);
        return b.convert(Op::FConvert, call.ty, result).map(Some);
    }
    Ok(Some(b.emit(op, call.ty, &args)))
}

fn fold(b: &mut Builder<'_>, op: Op, values: &[Value]) -> Result<Value> {
    let (&first, rest) = values.split_first().ok_or_else(wrong_arguments)?;
    rest.iter().try_fold(first, |total, &value| b.binary(op, total, value))
}

/// `all` and `any`, of lanes of any type.
pub fn fold_lanes(b: &mut Builder<'_>, call: &Call, op: Op) -> Lowered {
    let mut value = call.args.value(0)?;
    let ty = b.type_of(value)?;
    if !b.module.is_bool(ty) {
        let differs = if b.module.is_float(ty) { Op::FUnordNotEqual } else { Op::INotEqual };
        let zero = b.module.const_zero(ty);
        value = b.compare(differs, value, zero)?;
    }
    if matches!(b.module.vector_len(ty), Some(2..=4)) {
        let whole = if op == Op::LogicalAnd { Op::All } else { Op::Any };
        return Ok(Some(b.emit(whole, call.ty, &operands![value])));
    }
    let lanes = lanes(b, value)?;
    fold(b, op, &lanes).map(Some)
}

pub fn dot(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let (left, right) = (call.args.value(0)?, call.args.value(1)?);
    let is_float = b.module.is_float(call.ty);
    if is_float && matches!(b.module.vector_len(b.type_of(left)?), Some(2..=4)) {
        return Ok(Some(b.emit(Op::Dot, call.ty, &call.args)));
    }
    let (multiply, add) = if is_float { (Op::FMul, Op::FAdd) } else { (Op::IMul, Op::IAdd) };
    let products = b.binary(multiply, left, right)?;
    let products = lanes(b, products)?;
    fold(b, add, &products).map(Some)
}

/// The arguments are any addend, the lanes of one vector, and those of the other.
pub fn dot_of_scalars(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let values: Vec<_> = call.args.iter().filter_map(|arg| arg.value()).collect();
    let (addend, factors) = values.split_at(values.len() % 2);
    let (left, right) = factors.split_at(factors.len() / 2);
    let mut terms = addend.to_vec();
    for (&left, &right) in left.iter().zip(right) {
        let left = b.convert(Op::FConvert, call.ty, left)?;
        let right = b.convert(Op::FConvert, call.ty, right)?;
        terms.push(b.binary(Op::FMul, left, right)?);
    }
    fold(b, Op::FAdd, &terms).map(Some)
}

pub fn packed_dot(b: &mut Builder<'_>, call: &Call, extract: Op) -> Lowered {
    let mut sum = call.args.value(0)?;
    for byte in 0..4 {
        let (start, len) = (b.module.const_u32(byte * 8), b.module.const_u32(8));
        let left = b.emit(extract, call.ty, &operands![call.args.value(1)?, start, len]);
        let right = b.emit(extract, call.ty, &operands![call.args.value(2)?, start, len]);
        let product = b.binary(Op::IMul, left, right)?;
        sum = b.binary(Op::IAdd, sum, product)?;
    }
    Ok(Some(sum))
}

/// Vulkan searches 32-bit integers only.
pub fn first_bit(b: &mut Builder<'_>, call: &Call, op: Op) -> Lowered {
    let value = call.args.value(0)?;
    if b.module.scalar_width(b.type_of(value)?) == Some(64) {
        return map_lanes(b, call.ty, value, |b, lane| first_bit_of_64(b, lane, op)).map(Some);
    }
    let widen = if op == Glsl::FindSMsb { Op::SConvert } else { Op::UConvert };
    let value = b.convert(widen, call.ty, value)?;
    Ok(Some(b.emit(op, call.ty, &operands![value])))
}

fn first_bit_of_64(b: &mut Builder<'_>, mut value: Value, mut op: Op) -> Result<Value> {
    if op == Glsl::FindSMsb {
        let top = b.module.const_int(b.type_of(value)?, 63);
        let sign = b.binary(Op::ShiftRightArithmetic, value, top)?;
        (value, op) = (b.binary(Op::BitwiseXor, value, sign)?, Glsl::FindUMsb);
    }
    let (pair, halves) = halves(b, value);
    let found = b.emit(op, pair, &operands![halves]);
    let (low, high) = (b.extract(found, 0)?, b.extract(found, 1)?);
    // "Not found" is -1, which this leaves alone, and which loses either comparison below.
    let upper = b.module.const_u32(32);
    let high = b.binary(Op::BitwiseOr, high, upper)?;
    b.binary(if op == Glsl::FindILsb { Glsl::UMin } else { Glsl::SMax }, low, high)
}

/// DirectX counts from the most significant bit.
pub fn first_bit_from_top(b: &mut Builder<'_>, call: &Call, op: Op) -> Lowered {
    let width =
        b.module.scalar_width(b.type_of(call.args.value(0)?)?).ok_or_else(wrong_arguments)?;
    let found = first_bit(b, call, op)?.ok_or_else(wrong_arguments)?;
    let (top, none) =
        (b.module.const_int(call.ty, u64::from(width) - 1), b.module.const_signed(call.ty, -1));
    let from_top = b.binary(Op::ISub, top, found)?;
    let missing = b.compare(Op::IEqual, found, none)?;
    b.select(missing, none, from_top).map(Some)
}

/// The two words of a 64-bit scalar, and their type.
fn halves(b: &mut Builder<'_>, value: Value) -> (Type, Value) {
    let word = b.module.int_type(32);
    let pair = b.module.vector_type(word, 2);
    (pair, b.emit(Op::Bitcast, pair, &operands![value]))
}

/// The constant 2^`exponent` of an IEEE type, where `None` is its least normal number.
fn power_of_two(b: &mut Builder<'_>, ty: Type, exponent: Option<u64>) -> Value {
    let (bias, fraction_bits) = match b.module.scalar_width(ty) {
        Some(16) => (15, 10),
        Some(32) => (127, 23),
        _ => (1023, 52),
    };
    b.module.const_int(ty, exponent.map_or(1, |exponent| exponent + bias) << fraction_bits)
}

pub fn saturate(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let (zero, one) = (b.module.const_zero(call.ty), power_of_two(b, call.ty, Some(0)));
    Ok(Some(b.emit(Glsl::NClamp, call.ty, &operands![call.args.value(0)?, zero, one])))
}

pub fn sign(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let ty = b.type_of(call.args.value(0)?)?;
    let (op, convert) = if b.module.is_float(ty) {
        (Glsl::FSign, Op::ConvertFToS)
    } else {
        (Glsl::SSign, Op::SConvert)
    };
    let sign = b.emit(op, ty, &call.args);
    b.convert(convert, call.ty, sign).map(Some)
}

fn finite(b: &mut Builder<'_>, call: &Call) -> Result<Value> {
    let (infinite, nan) =
        (b.emit(Op::IsInf, call.ty, &call.args), b.emit(Op::IsNan, call.ty, &call.args));
    let either = b.binary(Op::LogicalOr, infinite, nan)?;
    Ok(b.emit(Op::LogicalNot, call.ty, &operands![either]))
}

pub fn is_finite(b: &mut Builder<'_>, call: &Call) -> Lowered {
    finite(b, call).map(Some)
}

pub fn is_normal(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let ty = b.type_of(call.args.value(0)?)?;
    let (size, least) = (b.emit(Glsl::FAbs, ty, &call.args), power_of_two(b, ty, None));
    let large = b.compare(Op::FOrdGreaterThanEqual, size, least)?;
    let finite = finite(b, call)?;
    b.binary(Op::LogicalAnd, large, finite).map(Some)
}

pub fn multiply_add(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let product = b.binary(Op::IMul, call.args.value(0)?, call.args.value(1)?)?;
    b.binary(Op::IAdd, product, call.args.value(2)?).map(Some)
}

/// DirectX puts the high half first.
pub fn multiply_wide(b: &mut Builder<'_>, call: &Call, op: Op) -> Lowered {
    let product = b.emit(op, call.ty, &call.args);
    let halves = [b.extract(product, 1)?, b.extract(product, 0)?];
    Ok(Some(b.construct(call.ty, &halves)))
}

pub fn join_double(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let (lows, highs) = (lanes(b, call.args.value(0)?)?, lanes(b, call.args.value(1)?)?);
    let mut doubles = Vec::new();
    for (low, high) in lows.into_iter().zip(highs) {
        let pair = b.module.vector_type(b.type_of(low)?, 2);
        let halves = b.construct(pair, &[low, high]);
        doubles.push(b.convert(Op::Bitcast, b.module.scalar_of(call.ty), halves)?);
    }
    gather(b, call.ty, &doubles).map(Some)
}

pub fn split_double(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let ty = b.module.member_type(call.ty, 0).ok_or_else(wrong_arguments)?;
    let mut half = |index| {
        map_lanes(b, ty, call.args.value(0)?, |b, lane| {
            let (_, halves) = halves(b, lane);
            b.extract(halves, index)
        })
    };
    let parts = [half(0)?, half(1)?];
    Ok(Some(b.construct(call.ty, &parts)))
}

pub fn from_half_bits(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let pair = b.module.vector_type(b.module.scalar_of(call.ty), 2);
    let convert = |b: &mut Builder<'_>, lane| {
        let both = b.emit(Glsl::UnpackHalf2x16, pair, &operands![lane]);
        b.extract(both, 0)
    };
    map_lanes(b, call.ty, call.args.value(0)?, convert).map(Some)
}

pub fn to_half_bits(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let convert = |b: &mut Builder<'_>, lane| {
        let float = b.type_of(lane)?;
        let (pair, zero) = (b.module.vector_type(float, 2), b.module.const_zero(float));
        let both = b.construct(pair, &[lane, zero]);
        Ok(b.emit(Glsl::PackHalf2x16, b.module.scalar_of(call.ty), &operands![both]))
    };
    map_lanes(b, call.ty, call.args.value(0)?, convert).map(Some)
}

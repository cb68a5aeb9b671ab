//! `convert_uint4_sat_rte` and its kin.

use rspv_ir::{Decoration, Module, Op, Result, Type, TypeKind, Value, operands};

use super::{Family, lanes_suffix};
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::Param::{Signed, Unsigned};
use crate::raise::{Part, Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

/// The postfix of each `FPRoundingMode`, by its number.
pub const ROUNDINGS: [&str; 4] = ["_rte", "_rtz", "_rtp", "_rtn"];

/// What the end of a conversion's name asks for.
#[derive(Clone, Copy)]
pub struct Modifiers {
    saturates: bool,
    /// The `FPRoundingMode`.
    pub rounding: Option<u32>,
}

impl Modifiers {
    /// Splits them off a name.
    pub fn parse(name: &str) -> (&str, Modifiers) {
        let rounded = (0..)
            .zip(ROUNDINGS)
            .find_map(|(mode, postfix)| Some((name.strip_suffix(postfix)?, mode)));
        let name = rounded.map_or(name, |(name, _)| name);
        let saturated = name.strip_suffix("_sat");
        (
            saturated.unwrap_or(name),
            Modifiers { saturates: saturated.is_some(), rounding: rounded.map(|(_, mode)| mode) },
        )
    }

    /// Puts them on the conversion that gives `result`.
    pub fn decorate(self, call: &mut Call<'_, '_>, result: Value) {
        let op = call.b.definition(result).0;
        if self.saturates && !matches!(op, Op::SatConvertSToU | Op::SatConvertUToS) {
            call.decorate(result, Decoration::SaturatedConversion, &[]);
        }
        let is_exact =
            matches!(op, Op::UConvert | Op::SConvert | Op::SatConvertSToU | Op::SatConvertUToS);
        if let Some(mode) = self.rounding.filter(|_| !is_exact) {
            call.decorate(result, Decoration::FPRoundingMode, &operands![mode]);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// The conversion between each two kinds. Between signs it is the one that saturates.
const CONVERSIONS: [(Kind, Kind, Op); 9] = [
    (Kind::Signed, Kind::Signed, Op::SConvert),
    (Kind::Signed, Kind::Unsigned, Op::SatConvertSToU),
    (Kind::Signed, Kind::Float, Op::ConvertSToF),
    (Kind::Unsigned, Kind::Signed, Op::SatConvertUToS),
    (Kind::Unsigned, Kind::Unsigned, Op::UConvert),
    (Kind::Unsigned, Kind::Float, Op::ConvertUToF),
    (Kind::Float, Kind::Signed, Op::ConvertFToS),
    (Kind::Float, Kind::Unsigned, Op::ConvertFToU),
    (Kind::Float, Kind::Float, Op::FConvert),
];

/// Whether the source and the result of a numeric conversion are unsigned.
pub fn signs(op: Op) -> Option<(bool, bool)> {
    let &(from, to, _) = CONVERSIONS.iter().find(|&&(.., known)| known == op)?;
    Some((from == Kind::Unsigned, to == Kind::Unsigned))
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let (target, modifiers) =
        Modifiers::parse(declaration.opencl_name()?.strip_prefix("convert_")?);
    let scalar = target.trim_end_matches(|letter: char| letter.is_ascii_digit());
    lanes_suffix(&target[scalar.len()..])?;
    let from = declaration.by_kind(0, [Kind::Signed, Kind::Unsigned, Kind::Float])?;
    let to = match scalar {
        "char" | "short" | "int" | "long" => Kind::Signed,
        "uchar" | "ushort" | "uint" | "ulong" => Kind::Unsigned,
        "half" | "float" | "double" => Kind::Float,
        _ => return None,
    };
    // Without saturation, only the source's sign decides how an integer is extended.
    let wraps = !modifiers.saturates && from != Kind::Float && to != Kind::Float;
    let to = if wraps { from } else { to };
    let &(.., op) =
        CONVERSIONS.iter().find(|&&(source, result, _)| (source, result) == (from, to))?;
    let widths =
        [*declaration.types.first()?, declaration.ty].map(|ty| declaration.module.scalar_width(ty));
    if from == to && widths[0] == widths[1] {
        return lowering(|call| call.arg(0));
    }
    lowering(move |call| {
        let result = call.forward(op)?;
        modifiers.decorate(call, result);
        Ok(result)
    })
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let Some((mut from_unsigned, mut to_unsigned)) = signs(raising.op) else {
        return Ok(None);
    };
    let types = [raising.arg_type(0)?, raising.ty];
    if !has_opencl_name(raising.b.module, raising.op, types) {
        return Ok(None);
    }
    let changes_sign = matches!(raising.op, Op::SatConvertSToU | Op::SatConvertUToS);
    let saturates =
        raising.take_decoration(Decoration::SaturatedConversion).is_some() || changes_sign;
    if raising.op == Op::UConvert && !saturates {
        // The sign matters only to the source of an extension, and llvm-spirv says it only there.
        let [from, to] = types.map(|ty| raising.b.module.scalar_width(ty));
        (from_unsigned, to_unsigned) = (from < to, false);
    }
    let saturation = if saturates && raising.b.module.is_int(raising.ty) { "_sat" } else { "" };
    let callee = callee![
        "convert_",
        Part::TypeName(raising.ty, to_unsigned),
        saturation,
        take_rounding(raising)
    ];
    raising.forward(callee.spelled(if from_unsigned { &[Unsigned] } else { &[Signed] })).map(Some)
}

/// Removes the operation's rounding mode, and gives its postfix.
pub fn take_rounding(raising: &mut Raising<'_, '_>) -> &'static str {
    let mode = raising.take_decoration(Decoration::FPRoundingMode);
    mode.and_then(|mode| ROUNDINGS.get(mode as usize)).copied().unwrap_or("")
}

/// Whether OpenCL C has a `convert_*` function for `op` between these types.
pub fn has_opencl_name(module: &Module, op: Op, types: [Type; 2]) -> bool {
    signs(op).is_some() && types.iter().all(|&ty| is_opencl_number(module, ty))
}

fn is_opencl_number(module: &Module, ty: Type) -> bool {
    matches!(module.vector_len(ty), None | Some(2 | 3 | 4 | 8 | 16))
        && matches!(
            module.kind(module.scalar_of(ty)),
            TypeKind::Int { width: 8 | 16 | 32 | 64, .. } | TypeKind::Float { encoding: None, .. }
        )
}

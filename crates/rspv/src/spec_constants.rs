//! Lists a module's specialisation constants, and reads and checks the values of `--spec-const`.
//!
//! Drivers parse the list and match the messages, so both are llvm-spirv's.

use std::str::FromStr;

use rspv_ir::{Decoration, ErrorKind, Module, Result};

use crate::UsageError;

const TYPES: [&str; 8] = ["i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"];

/// A value for a specialisation constant, parsed from `ID:TYPE:VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecValue {
    id: u32,
    scalar: Scalar,
    bits: u64,
    text: String,
}

impl SpecValue {
    pub(crate) fn id_and_bits(&self) -> (u32, u64) {
        (self.id, self.bits)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Scalar {
    is_float: bool,
    width: u32,
}

impl Scalar {
    fn bytes(self) -> u32 {
        self.width.div_ceil(8)
    }
}

impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", if self.is_float { 'f' } else { 'i' }, self.width)
    }
}

/// The id and type of each specialisation constant that a caller can set.
fn constants(module: &Module) -> impl Iterator<Item = (u32, Scalar)> {
    module.globals.keys().filter_map(|global| {
        let id = module.globals.decoration_word(global, Decoration::SpecId)?;
        let ty = module.globals.ty(global)?;
        Some((id, Scalar { is_float: module.is_float(ty), width: module.scalar_width(ty)? }))
    })
}

/// What `--spec-const-info` prints.
pub(crate) fn list(module: &Module) -> String {
    let count = constants(module).count();
    let rows = constants(module).map(|(id, scalar)| {
        format!("Spec const id = {id}, size in bytes = {}, type = {scalar}\n", scalar.bytes())
    });
    let heading = format!("Number of scalar specialization constants in the module = {count}\n");
    std::iter::once(heading).chain(rows).collect()
}

/// The id and bits of each of `values`, if `module` has a constant of its id and size.
pub(crate) fn resolve(values: &[SpecValue], module: &Module) -> Result<Vec<(u32, u64)>> {
    if values.is_empty() {
        return Ok(Vec::new());
    }
    let known: std::collections::BTreeMap<_, _> = constants(module).collect();
    let resolve_one = |SpecValue { id, scalar, bits, text }: &SpecValue| {
        let fault = match known.get(id) {
            Some(found) if found.bytes() == scalar.bytes() => return Ok((*id, *bits)),
            Some(found) => format!(
                "CL_INVALID_VALUE. In \"{text}\": Size of type {scalar} ({} bytes) does not match \
                 the size of the specialization constant in the module ({} bytes)",
                scalar.bytes(),
                found.bytes()
            ),
            None => format!(
                "CL_INVALID_SPEC_ID. \"{text}\": There is no specialization constant with \
                 id = {id} in the SPIR-V module."
            ),
        };
        Err(ErrorKind::Unsupported(fault).into())
    };
    values.iter().map(resolve_one).collect()
}

impl FromStr for SpecValue {
    type Err = UsageError;

    fn from_str(text: &str) -> Result<Self, UsageError> {
        let invalid = |part: &str, cause: String| {
            UsageError::Value(format!(
                "Invalid {part} for '-spec-const' option! In \"{text}\": {cause}"
            ))
        };
        let [id, ty, value] = text.split(':').collect::<Vec<_>>()[..] else {
            return Err(UsageError::Value(format!(
                "Invalid format of -spec-const option: \"{text}\". \
                 Expected format: -spec-const \"<id1:type1:value1 id2:type2:value2 ...>\""
            )));
        };
        let id = id
            .parse()
            .map_err(|_| invalid("id", format!("\"{id}\" must be a 32-bit unsigned integer")))?;
        let scalar = parse_type(ty).ok_or_else(|| {
            let types = TYPES.join(", ");
            invalid("type", format!("\"{ty}\" - is not allowed type. Allowed types are: {types}"))
        })?;
        let bits = parse_bits(value, scalar).ok_or_else(|| {
            let kind = if scalar.is_float { "floating point" } else { "integer" };
            invalid(
                "value",
                format!("can't convert \"{value}\" to {}-bit {kind} number", scalar.width),
            )
        })?;
        Ok(Self { id, scalar, bits, text: text.into() })
    }
}

fn parse_type(name: &str) -> Option<Scalar> {
    let (kind, width) = TYPES.contains(&name).then(|| name.split_at(1))?;
    Some(Scalar { is_float: kind == "f", width: width.parse().ok()? })
}

fn parse_bits(text: &str, Scalar { is_float, width }: Scalar) -> Option<u64> {
    let number: i128 = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?.into(),
        None if is_float => return parse_float(text, width),
        None => text.parse().ok()?,
    };
    let fits = (-1 << (width - 1)..1 << width).contains(&number);
    fits.then_some(number as u64 & u64::MAX >> (64 - width))
}

/// Nothing if the number is finite and too large for the type.
fn parse_float(text: &str, width: u32) -> Option<u64> {
    let wide: f64 = text.parse().ok()?;
    let (bits, is_infinite) = match width {
        16 => {
            let bits = half_bits(wide);
            (bits, bits & 0x7fff == HALF_INFINITY)
        }
        32 => {
            let single: f32 = text.parse().ok()?;
            (single.to_bits().into(), single.is_infinite())
        }
        _ => (wide.to_bits(), wide.is_infinite()),
    };
    let overflowed = is_infinite && text.contains(|c: char| c.is_ascii_digit());
    (!overflowed).then_some(bits)
}

const HALF_INFINITY: u64 = 0x7c00;

fn half_bits(value: f64) -> u64 {
    if value.is_nan() {
        return HALF_INFINITY | 0x200;
    }
    let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).clamp(-14, 16);
    // The leading one of a normal number carries into the exponent, as does rounding up.
    let significand = (value.abs() * 2f64.powi(10 - exponent)).round_ties_even() as u64;
    let magnitude = (((exponent + 14) as u64) << 10).saturating_add(significand);
    u64::from(value.is_sign_negative()) << 15 | magnitude.min(HALF_INFINITY)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(typed: &str) -> Option<u64> {
        format!("0:{typed}").parse::<SpecValue>().ok().map(|value| value.bits)
    }

    #[test]
    fn integers_fit_signed_or_unsigned() {
        assert_eq!(
            ["i8:255", "i8:-128", "i8:256", "i8:-129"].map(bits),
            [Some(255), Some(128), None, None]
        );
        assert_eq!(["i1:1", "i1:2", "i64:-1"].map(bits), [Some(1), None, Some(u64::MAX)]);
    }

    #[test]
    fn halves_round_to_nearest_even() {
        let cases = [
            ("-2", 0xc000),
            ("2049", 0x6800),
            ("2051", 0x6802),
            ("65519", 0x7bff),
            ("6e-8", 1),
            ("0", 0),
        ];
        for (text, expected) in cases {
            assert_eq!(bits(&format!("f16:{text}")), Some(expected), "{text}");
        }
    }

    #[test]
    fn only_infinity_itself_is_infinite() {
        assert_eq!(["f16:65520", "f32:1e39", "f64:1e309"].map(bits), [None; 3]);
        assert_eq!(["f16:-inf", "f32:inf"].map(bits), [Some(0xfc00), Some(0x7f80_0000)]);
    }
}

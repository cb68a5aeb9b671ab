//! Lists a module's specialisation constants, and reads and checks the values of `--spec-const`.
//!
//! Drivers parse the list and match the messages, so both are llvm-spirv's.

use std::str::FromStr;

use rspv_ir::{ErrorKind, FloatFormat, Result};

use crate::UsageError;

const TYPES: [&str; 8] = ["i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"];

/// A value for a specialisation constant, parsed from `ID:TYPE:VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecValue {
    constant: SpecConstant,
    bits: u64,
    text: String,
}

impl SpecValue {
    pub(crate) fn id_and_bits(&self) -> (u32, u64) {
        (self.constant.id, self.bits)
    }
}

/// A specialisation constant that a caller can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpecConstant {
    /// Its `SpecId`.
    pub id: u32,
    /// Whether it is a float, and not an integer or a boolean.
    pub is_float: bool,
    /// Its width, which is 1 for a boolean.
    pub bits: u32,
}

impl SpecConstant {
    /// The bytes that a value for it takes.
    pub fn size(self) -> u32 {
        self.bits.div_ceil(8)
    }

    /// Its type as `--spec-const` spells it, such as `i32` or `f16`.
    pub fn type_name(self) -> String {
        format!("{}{}", if self.is_float { 'f' } else { 'i' }, self.bits)
    }
}

/// What `--spec-const-info` prints.
pub(crate) fn list(constants: &[SpecConstant]) -> String {
    let count = constants.len();
    let rows = constants.iter().map(|it| {
        format!(
            "Spec const id = {}, size in bytes = {}, type = {}\n",
            it.id,
            it.size(),
            it.type_name()
        )
    });
    let heading = format!("Number of scalar specialization constants in the module = {count}\n");
    std::iter::once(heading).chain(rows).collect()
}

/// The id and bits of each of `values`, if one of `constants` has its id and size.
pub(crate) fn resolve(values: &[SpecValue], constants: &[SpecConstant]) -> Result<Vec<(u32, u64)>> {
    let known: std::collections::BTreeMap<_, _> = constants.iter().map(|it| (it.id, it)).collect();
    let resolve_one = |SpecValue { constant, bits, text }: &SpecValue| {
        let (id, scalar) = (&constant.id, constant.type_name());
        let fault = match known.get(id) {
            Some(found) if found.size() == constant.size() => return Ok((*id, *bits)),
            Some(found) => format!(
                "CL_INVALID_VALUE. In \"{text}\": Size of type {scalar} ({} bytes) does not match \
                 the size of the specialization constant in the module ({} bytes)",
                constant.size(),
                found.size()
            ),
            None => format!(
                "CL_INVALID_SPEC_ID. \"{text}\": There is no specialization constant with \
                 id = {id} in the SPIR-V module."
            ),
        };
        Err(ErrorKind::WrongSpecConstant(fault).into())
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
        let scalar = parse_type(id, ty).ok_or_else(|| {
            let types = TYPES.join(", ");
            invalid("type", format!("\"{ty}\" - is not allowed type. Allowed types are: {types}"))
        })?;
        let bits = parse_bits(value, scalar).ok_or_else(|| {
            let kind = if scalar.is_float { "floating point" } else { "integer" };
            invalid(
                "value",
                format!("can't convert \"{value}\" to {}-bit {kind} number", scalar.bits),
            )
        })?;
        Ok(Self { constant: scalar, bits, text: text.into() })
    }
}

fn parse_type(id: u32, name: &str) -> Option<SpecConstant> {
    let (kind, width) = TYPES.contains(&name).then(|| name.split_at(1))?;
    Some(SpecConstant { id, is_float: kind == "f", bits: width.parse().ok()? })
}

fn parse_bits(text: &str, SpecConstant { is_float, bits: width, .. }: SpecConstant) -> Option<u64> {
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
            let bits = FloatFormat::HALF.bits(wide);
            (bits, FloatFormat::HALF.value(bits).is_infinite())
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

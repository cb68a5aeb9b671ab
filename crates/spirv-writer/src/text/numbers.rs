//! Literal numbers of Khronos assembly, spelt as spirv-dis spells them.

use super::put;
use rspv_ir::{FloatFormat, NumberType};

/// Prints the literal `words`, which are as many as `ty` takes.
pub fn print(words: &[u32], ty: NumberType, out: &mut String) {
    let bits = words.iter().take(2).rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
    match ty {
        NumberType::Int { width: 65.., .. } => {
            out.push_str("0x");
            words.iter().rev().for_each(|word| put!(out, "{word:08x}"));
        }
        NumberType::Int { signed: false, .. } => put!(out, "{bits}"),
        NumberType::Int { width: 33.., .. } => put!(out, "{}", bits.cast_signed()),
        NumberType::Int { .. } => put!(out, "{}", bits as i32),
        NumberType::Float(format) => {
            let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
            match format {
                FloatFormat::SINGLE if single.is_normal() || single == 0.0 => {
                    decimal(single.into(), 9, out)
                }
                FloatFormat::DOUBLE if double.is_normal() || double == 0.0 => {
                    decimal(double, 17, out)
                }
                _ => hexadecimal(bits, format, out),
            }
        }
    }
}

/// C's `%.{digits}g`.
fn decimal(value: f64, digits: usize, out: &mut String) {
    let scientific = format!("{value:.*e}", digits - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or_default();
    if (-4..digits as i32).contains(&exponent) {
        let fixed = format!("{value:.*}", (digits as i32 - 1 - exponent) as usize);
        out.push_str(trim_fraction(&fixed));
    } else {
        put!(out, "{}e{exponent:+03}", trim_fraction(mantissa));
    }
}

/// C's `%a`, normalised; infinities and NaNs have the exponent after the largest.
fn hexadecimal(bits: u64, format: FloatFormat, out: &mut String) {
    let FloatFormat { exponent_bits, fraction_bits } = format;
    let fraction_mask = (1 << fraction_bits) - 1;
    let stored = (bits >> fraction_bits & ((1 << exponent_bits) - 1)) as i64;
    let fraction = bits & fraction_mask;
    let (leading, fraction, exponent) = match (stored, fraction.checked_ilog2()) {
        (0, None) => (0, 0, 0),
        (0, Some(top)) => {
            let shift = fraction_bits - top;
            (1, fraction << shift & fraction_mask, 1 - format.bias() - i64::from(shift))
        }
        _ => (1, fraction, stored - format.bias()),
    };
    let nibbles = fraction_bits.div_ceil(4);
    let digits =
        format!("{leading}.{:01$x}", fraction << (nibbles * 4 - fraction_bits), nibbles as usize);
    let sign = if bits >> format.sign_bit() & 1 == 1 { "-" } else { "" };
    put!(out, "{sign}0x{}p{exponent:+}", trim_fraction(&digits));
}

fn trim_fraction(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_are_decimal_only_when_normal() {
        let cases = [
            (0.1f32.to_bits(), "0.100000001"),
            (1e10f32.to_bits(), "1e+10"),
            (100f32.to_bits(), "100"),
            (0x8000_0000, "-0"),
            (3, "0x1.8p-148"),
            (0xffc0_0000, "-0x1.8p+128"),
        ];
        for (bits, text) in cases {
            let mut out = String::new();
            print(&[bits], NumberType::Float(FloatFormat::SINGLE), &mut out);
            assert_eq!(out, text);
        }
    }
}

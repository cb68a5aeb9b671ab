//! Literal numbers of Khronos assembly.

use rspv_ir::{FloatFormat, NumberType, limits};

/// Appends the words of the literal `text` of type `ty`, if it is one.
pub fn parse(text: &str, ty: NumberType, words: &mut Vec<u32>) -> Option<()> {
    let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
    let negative = text.starts_with('-');
    let hex = magnitude.strip_prefix("0x").or(magnitude.strip_prefix("0X"));
    match ty {
        NumberType::Int { width, signed } => {
            words.extend(integer(magnitude, hex, negative, width, signed)?)
        }
        NumberType::Float(format) => {
            let bits =
                hex.map_or_else(|| decimal_float(magnitude, format), |hex| hex_float(hex, format))?;
            let bits = bits | u64::from(negative) << format.sign_bit();
            words.extend(&[bits as u32, (bits >> 32) as u32][..ty.words()]);
        }
    }
    Some(())
}

/// An integer of any width. In hexadecimal it gives the bits, so it may set the sign.
fn integer(
    magnitude: &str,
    hex: Option<&str>,
    negative: bool,
    width: u32,
    signed: bool,
) -> Option<Vec<u32>> {
    let octal = magnitude.strip_prefix('0').filter(|digits| !digits.is_empty());
    let (digits, radix) =
        hex.map(|hex| (hex, 16)).or(octal.map(|octal| (octal, 8))).unwrap_or((magnitude, 10));
    if digits.is_empty() || width == 0 || limits::INT_BITS.check(width).is_err() {
        return None;
    }
    let mut words = vec![0; width.div_ceil(32) as usize];
    for digit in digits.chars() {
        (multiply_add(&mut words, radix, digit.to_digit(radix)?) == 0).then_some(())?;
    }
    let (unused, top) = (words.len() as u32 * 32 - width, words.len() - 1);
    (words[top].leading_zeros() >= unused).then_some(())?;
    let negative = negative && words.iter().any(|&word| word != 0);
    if negative {
        words.iter_mut().for_each(|word| *word = !*word);
        multiply_add(&mut words, 1, 1);
    }
    let high = words[top] << unused;
    let sign_is_set = high.cast_signed() < 0;
    words[top] =
        if signed { (high.cast_signed() >> unused).cast_unsigned() } else { high >> unused };
    let fits =
        if negative { signed && sign_is_set } else { !(signed && sign_is_set) || hex.is_some() };
    fits.then_some(words)
}

/// Sets `words` to `words * factor + addend`, and gives what does not fit.
fn multiply_add(words: &mut [u32], factor: u32, addend: u32) -> u32 {
    words.iter_mut().fold(addend, |carry, word| {
        let wide = u64::from(*word) * u64::from(factor) + u64::from(carry);
        *word = wide as u32;
        (wide >> 32) as u32
    })
}

/// Narrow formats go through `f32` and then round toward zero, as in spirv-as.
fn decimal_float(text: &str, format: FloatFormat) -> Option<u64> {
    text.starts_with(|first: char| first.is_ascii_digit() || first == '.').then_some(())?;
    if format == FloatFormat::DOUBLE {
        return text.parse().ok().filter(|value: &f64| value.is_finite()).map(f64::to_bits);
    }
    let bits = text.parse().ok().filter(|value: &f32| value.is_finite())?.to_bits();
    let (stored, fraction) = (i64::from(bits >> 23), u64::from(bits & 0x7f_ffff));
    let significand = fraction | u64::from(stored > 0) << 23;
    let packed = pack(significand, stored.max(1) - 150, format)?;
    // Formats with under five bits of exponent use its largest value for numbers too.
    let overflows = packed >> format.fraction_bits == (1 << format.exponent_bits) - 1;
    (!overflows || format.exponent_bits < 5).then_some(packed)
}

/// The exponent after the largest one spells infinities and NaNs.
fn hex_float(text: &str, format: FloatFormat) -> Option<u64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut significand = 0;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        match significand >> 60 {
            0 => significand = significand << 4 | digit,
            _ => exponent += 4,
        }
    }
    pack(significand, exponent, format)
}

/// The bits of `significand × 2^exponent`, rounded toward zero.
fn pack(significand: u64, exponent: i64, format: FloatFormat) -> Option<u64> {
    let Some(top) = significand.checked_ilog2() else {
        return Some(0);
    };
    let stored = exponent + i64::from(top) + format.bias();
    (stored < 1 << format.exponent_bits).then_some(())?;
    let dropped = i64::from(63 - format.fraction_bits) + (1 - stored).max(0);
    let kept = (significand << (63 - top)).checked_shr(dropped.min(64) as u32).unwrap_or(0);
    let fraction = kept & ((1 << format.fraction_bits) - 1);
    Some((stored.max(0) as u64) << format.fraction_bits | fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str, ty: NumberType) -> Option<Vec<u32>> {
        let mut words = Vec::new();
        parse(text, ty, &mut words).map(|()| words)
    }

    #[test]
    fn integers_must_fit_their_type() {
        let int = |text, width, signed| words(text, NumberType::Int { width, signed });
        assert_eq!(int("-128", 8, true), Some(vec![0xffff_ff80]));
        assert_eq!(int("0xff", 8, true), Some(vec![u32::MAX]));
        assert_eq!(int("18446744073709551616", 65, false), Some(vec![0, 0, 1]));
        for (text, signed) in
            [("-129", true), ("128", true), ("256", false), ("-1", false), ("", false)]
        {
            assert_eq!(int(text, 8, signed), None, "{text}");
        }
    }

    #[test]
    fn floats_reach_subnormals_and_nans() {
        let half = NumberType::Float(FloatFormat::new(16, None).unwrap());
        let single = NumberType::Float(FloatFormat::SINGLE);
        assert_eq!(words("-1.5", half), Some(vec![0xbe00]));
        assert_eq!(words("0x1p-24", half), Some(vec![1]));
        assert_eq!(words("70000", half), None);
        assert_eq!(words("0x1.8p+128", single), Some(vec![0x7fc0_0000]));
        assert_eq!(words("1e-45", single), Some(vec![1]));
    }
}

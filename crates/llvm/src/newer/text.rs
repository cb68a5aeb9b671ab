//! Rewrites words of LLVM 23's text, line for line, so that errors keep their line numbers.

/// The data layout is among the first lines.
const HEAD: usize = 1 << 16;

const FAST_MATH: &[&[u8]] =
    &[b"fast", b"reassoc", b"nnan", b"ninf", b"nsz", b"arcp", b"contract", b"afn"];
const NEW_ATTRIBUTES: &[&[u8]] =
    &[b"dead_on_return", b"denormal_fpenv", b"nooutline", b"flatten", b"noipa"];

/// A binary floating-point format.
#[derive(Clone, Copy)]
struct Format {
    exponent: u32,
    fraction: u32,
}

const DOUBLE: Format = Format { exponent: 11, fraction: 52 };

/// None unless the data layout shows that LLVM 23 wrote a shader.
pub(super) fn respell(input: &[u8]) -> Option<Vec<u8>> {
    let mut lines = input[..input.len().min(HEAD)].split(|&byte| byte == b'\n');
    let layout = lines.find(|line| line.trim_ascii_start().starts_with(b"target datalayout"))?;
    layout.split(|&byte| matches!(byte, b'-' | b'"')).find(|&rule| rule == b"ve")?;

    let (mut output, mut rest) = (Vec::with_capacity(input.len()), input);
    // A literal has the type that was named last.
    let (mut format, mut in_conversion) = (DOUBLE, false);
    while !rest.is_empty() {
        let (word, after) = rest.split_at(word_len(rest));
        rest = after;
        let is_label = rest.starts_with(b":");
        match word {
            b"half" => format = Format { exponent: 5, fraction: 10 },
            b"bfloat" => format = Format { exponent: 8, fraction: 7 },
            b"float" => format = Format { exponent: 8, fraction: 23 },
            b"double" => format = DOUBLE,
            _ if in_conversion && FAST_MATH.contains(&word) => continue,
            _ if NEW_ATTRIBUTES.contains(&word) && !is_label => {
                take_argument(&mut rest);
                continue;
            }
            _ => {}
        }
        in_conversion =
            matches!(word, b"sitofp" | b"uitofp") || in_conversion && word.trim_ascii().is_empty();
        match (!is_label).then(|| format.parse(word, &mut rest)).flatten() {
            Some(bits) => output.extend(format.spell(bits).bytes()),
            None if word == b"target_mem" && is_label => output.extend(b"target_mem0"),
            None => output.extend(word),
        }
    }
    Some(output)
}

/// The length of the string, comment, name, keyword or number at the start; else 1.
fn word_len(text: &[u8]) -> usize {
    let until =
        |is_end: fn(&u8) -> bool| 1 + text[1..].iter().position(is_end).unwrap_or(text.len() - 1);
    match text[0] {
        b'"' => (until(|&byte| byte == b'"') + 1).min(text.len()),
        b';' => until(|&byte| byte == b'\n'),
        first if first.is_ascii_alphanumeric() || b"%@!#$_.+-".contains(&first) => {
            until(|byte| !byte.is_ascii_alphanumeric() && !b"$_.+-".contains(byte))
        }
        _ => 1,
    }
}

/// Takes `(…)` off the front of `rest`, if it is there, and returns what it encloses.
fn take_argument<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let inner = rest.strip_prefix(b"(")?;
    let end = inner.iter().position(|&byte| byte == b')')?;
    *rest = &inner[end + 1..];
    Some(&inner[..end])
}

impl Format {
    fn infinity(self) -> u64 {
        ((1 << self.exponent) - 1) << self.fraction
    }

    /// The bits of a literal that LLVM 22 may not understand.
    fn parse(self, word: &[u8], rest: &mut &[u8]) -> Option<u64> {
        let word = str::from_utf8(word).ok()?;
        if let Some(digits) = word.strip_prefix("f0x") {
            return u64::from_str_radix(digits, 16).ok();
        }
        let mut payload = || {
            u64::from_str_radix(str::from_utf8(take_argument(rest)?).ok()?.strip_prefix("0x")?, 16)
                .ok()
        };
        let (size, quiet) = (word.strip_prefix(['+', '-']), 1 << (self.fraction - 1));
        let bits = match (size, size.unwrap_or(word)) {
            (Some("inf"), _) => self.infinity(),
            (Some("qnan"), _) => self.infinity() | quiet,
            (Some("nan"), _) => self.infinity() | quiet | payload()?,
            (Some("snan"), _) => self.infinity() | payload()?,
            (_, digits)
                if digits.starts_with(|first: char| first.is_ascii_digit())
                    && digits.contains('.') =>
            {
                self.round(digits)?
            }
            _ => return None,
        };
        Some(u64::from(word.starts_with('-')) << (self.exponent + self.fraction) | bits)
    }

    /// The nearest value to a decimal number without a sign.
    fn round(self, digits: &str) -> Option<u64> {
        let value: f64 = digits.parse().ok()?;
        Some(match self.fraction {
            52 => value.to_bits(),
            23 => digits.parse::<f32>().ok()?.to_bits().into(),
            fraction => {
                let least = 2 - (1 << (self.exponent - 1));
                let power = ((value.to_bits() >> 52) as i32 - 1023).max(least);
                let steps = (value * 2f64.powi(fraction as i32 - power)).round_ties_even() as u64;
                (((power - least) as u64) << fraction).saturating_add(steps).min(self.infinity())
            }
        })
    }

    /// LLVM 22 writes a `float` as the `double` of the same value.
    fn spell(self, bits: u64) -> String {
        let single = f32::from_bits(bits as u32);
        match self.fraction {
            7 => format!("0xR{bits:04X}"),
            10 => format!("0xH{bits:04X}"),
            23 if single.is_nan() => format!(
                "0x{:016X}",
                bits >> 31 << 63 | DOUBLE.infinity() | (bits & 0x7f_ffff) << 29
            ),
            23 => format!("0x{:016X}", f64::from(single).to_bits()),
            _ => format!("0x{bits:016X}"),
        }
    }
}

#[cfg(test)]
mod tests {
    fn respelled(line: &str) -> String {
        let text =
            super::respell(format!("target datalayout = \"e-ve\"\r\n{line}").as_bytes()).unwrap();
        String::from_utf8(text).unwrap().lines().nth(1).unwrap().into()
    }

    #[test]
    fn literals_become_exact_bits_of_their_type() {
        assert_eq!(
            respelled("fadd float %x1.0, 1.000000e-01"),
            "fadd float %x1.0, 0x3FB99999A0000000"
        );
        assert_eq!(
            respelled("<half 9.997550e-02, half -inf, half 5.960460e-08>"),
            "<half 0xH2E66, half 0xHFC00, half 0xH0001>"
        );
        assert_eq!(
            respelled("float -nan(0x1), float f0x3F800000"),
            "float 0xFFF8000020000000, float 0x3FF0000000000000"
        );
    }

    #[test]
    fn new_hints_go_but_not_from_strings_or_labels() {
        assert_eq!(respelled("sitofp nsz i32 %x; nsz"), "sitofp  i32 %x; nsz");
        assert_eq!(
            respelled("flatten: dead_on_return(8) \"flatten 0.1\""),
            "flatten:  \"flatten 0.1\""
        );
    }

    #[test]
    fn older_text_is_left_alone() {
        assert!(super::respell(b"target datalayout = \"e-v96:32\"\nfloat 0.1").is_none());
    }
}

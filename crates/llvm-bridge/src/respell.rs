//! Prepares text for LLVM 22's parser: refuses nesting that would exhaust its stack, and rewrites the
//! words that only another release has. Lines stay lines, so that errors keep their numbers.

use std::ffi::CString;

use rspv_ir::{Error, ErrorKind, FloatFormat, Position, Result, limits};

use crate::expressions;

const FAST_MATH: &[&[u8]] =
    &[b"fast", b"reassoc", b"nnan", b"ninf", b"nsz", b"arcp", b"contract", b"afn"];

/// The bytes that names, keywords and numbers are made of.
pub static IN_WORDS: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'_' | b'.' | b'+' | b'-');
        byte += 1;
    }
    table
};

pub fn respell(text: &[u8]) -> Result<CString> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let output = Vec::with_capacity(text.len() + 1);
    let mut scan = Scan {
        text,
        rest: text,
        copied: 0,
        output,
        format: FloatFormat::DOUBLE,
        node: b"",
        has_old_expressions: false,
    };
    scan.run().map_err(|error| error.at(|| position(text, scan.offset())))?;
    scan.output.extend(&text[scan.copied..]);
    if scan.has_old_expressions {
        scan.output = expressions::compute_in_functions(&scan.output);
    }
    CString::new(scan.output).map_err(|zero| {
        let error = Error::from(ErrorKind::Syntax("text cannot hold a zero byte".into()));
        error.at(|| position(&zero.clone().into_vec(), zero.nul_position() + 1))
    })
}

/// The place of the byte before `end`.
fn position(text: &[u8], end: usize) -> Position {
    let mut lines = text[..end].rsplit(|&byte| byte == b'\n');
    let column = lines.next().map_or(0, <[u8]>::len) as u32;
    Position::Text { line: lines.count() as u32 + 1, column }
}

struct Scan<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    /// How much of the text the output stands for so far.
    copied: usize,
    output: Vec<u8>,
    /// A literal has the type that was named last.
    format: FloatFormat,
    /// The kind of debug node that was named last.
    node: &'a [u8],
    has_old_expressions: bool,
}

impl<'a> Scan<'a> {
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.iter().take_while(|&&it| wanted(it)).count());
        taken
    }

    fn take_word(&mut self) -> &'a [u8] {
        self.take_while(|byte| IN_WORDS[usize::from(byte)])
    }

    /// Takes `(…)`, if that comes next, and returns what it encloses.
    fn take_argument(&mut self) -> Option<&'a [u8]> {
        self.rest = self.rest.strip_prefix(b"(")?;
        let argument = self.take_while(|byte| !matches!(byte, b')' | b'\n'));
        self.rest = self.rest.strip_prefix(b")")?;
        Some(argument)
    }

    /// Puts `new` in place of what was taken from `start` on.
    fn replace(&mut self, start: usize, new: &str) {
        self.output.extend(&self.text[self.copied..start]);
        self.output.extend(new.bytes());
        self.copied = self.offset();
    }

    fn run(&mut self) -> Result<()> {
        let mut depth = 0u32;
        while let Some((&byte, rest)) = self.rest.split_first() {
            if IN_WORDS[usize::from(byte)] {
                self.word();
                continue;
            }
            self.rest = rest;
            match byte {
                b'!' if rest.starts_with(b"DI") => self.node = self.take_word(),
                b'%' | b'@' | b'!' | b'#' => _ = self.take_word(),
                b';' => _ = self.take_while(|byte| byte != b'\n'),
                b'"' => _ = self.take_string(),
                b'(' | b'[' | b'{' | b'<' => {
                    depth += 1;
                    limits::BRACKETS.check(depth)?;
                }
                b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        Ok(())
    }

    /// Takes the rest of a string, and its closing quote.
    fn take_string(&mut self) -> &'a [u8] {
        let string = self.take_while(|byte| byte != b'"');
        self.rest = self.rest.get(1..).unwrap_or_default();
        string
    }

    fn word(&mut self) {
        let (start, word) = (self.offset(), self.take_word());
        self.has_old_expressions |= expressions::is_old(word, self.rest);
        match word {
            b"target_mem" if self.rest.starts_with(b":") => self.replace(start, "target_mem0"),
            _ if self.rest.starts_with(b":") => self.field(start, word),
            b"DW_CC_LLVM_OpenCLKernel" => self.replace(start, "DW_CC_LLVM_DeviceKernel"),
            b"DW_LNAME_HIP" => self.replace(start, "DW_LNAME_C_plus_plus"),
            b"inrange" if !self.rest.starts_with(b"(") => self.replace(start, ""),
            [b'b', width @ ..] if is_byte_type(word) => {
                self.replace(start, &format!("i{}", width.escape_ascii()))
            }
            b"bitcast" => self.cast_of_bytes(start),
            b"module" => self.drop_assembly(start),
            b"half" => self.format = FloatFormat::HALF,
            b"bfloat" => self.format = FloatFormat::BFLOAT,
            b"float" => self.format = FloatFormat::SINGLE,
            b"double" => self.format = FloatFormat::DOUBLE,
            b"datalayout" => self.data_layout(),
            b"sitofp" | b"uitofp" => self.drop_fast_math(),
            b"dead_on_return" | b"denormal_fpenv" | b"nooutline" | b"flatten" | b"noipa"
            | b"prefalign" | b"elementwise" => {
                self.take_argument();
                self.replace(start, "");
            }
            [b'0'..=b'9' | b'+' | b'-', ..] | [b'f', b'0', b'x', ..] => {
                if let Some(bits) = self.literal(word) {
                    self.replace(start, &spell(self.format, bits));
                }
            }
            _ => {}
        }
    }

    /// Drops a field of debug info that only LLVM 23 has, and that the IR has no place for.
    fn field(&mut self, start: usize, name: &[u8]) {
        let is_new = match self.node {
            b"DICompileUnit" => name == b"dialect",
            b"DIBasicType" | b"DIFixedPointType" => matches!(name, b"file" | b"line" | b"scope"),
            _ => false,
        };
        let before = self.text[self.copied..start].trim_ascii_end();
        if is_new && before.ends_with(b",") {
            self.take_while(|byte| !matches!(byte, b',' | b')' | b'\n'));
            self.replace(self.copied + before.len() - 1, "");
        }
    }

    /// Bytes may be cast to and from pointers as they are; the integers that stand for them may not.
    fn cast_of_bytes(&mut self, start: usize) {
        let line =
            self.rest.split(|&byte| byte == b'\n').next().filter(|_| !self.rest.starts_with(b" ("));
        let words =
            line.unwrap_or_default().split(|&byte| !IN_WORDS[usize::from(byte)] && byte != b'%');
        let mut types =
            words.filter(|&word| word == b"ptr" || is_byte_type(word)).map(is_byte_type);
        match (types.next(), types.next()) {
            (Some(true), Some(false)) => self.replace(start, "inttoptr"),
            (Some(false), Some(true)) => self.replace(start, "ptrtoint"),
            _ => {}
        }
    }

    /// LLVM 23 gives `module asm` properties and several strings. No translation reads it.
    fn drop_assembly(&mut self, start: usize) {
        self.take_while(|byte| byte == b' ');
        if self.take_word() != b"asm" {
            return;
        }
        self.take_argument();
        while let Some(rest) = self.rest.trim_ascii_start().strip_prefix(b"\"") {
            self.rest = rest;
            self.take_string();
        }
        let lines = self.text[start..self.offset()].iter().filter(|&&byte| byte == b'\n');
        self.replace(start, &"\n".repeat(lines.count()));
    }

    /// `ve` aligns vectors as their elements. The shader's reader takes these two rules for that.
    fn data_layout(&mut self) {
        self.take_while(|byte| matches!(byte, b' ' | b'\t' | b'=' | b'"'));
        let (start, layout) =
            (self.offset(), String::from_utf8_lossy(self.take_while(|byte| byte != b'"')));
        let rules =
            layout.split('-').map(|rule| if rule == "ve" { "v96:32-v128:32" } else { rule });
        self.replace(start, &rules.collect::<Vec<_>>().join("-"));
        self.take_string();
    }

    fn drop_fast_math(&mut self) {
        loop {
            let (start, before) = (self.offset(), self.rest);
            self.take_while(|byte| byte == b' ');
            if !FAST_MATH.contains(&self.take_word()) {
                self.rest = before;
                return;
            }
            self.replace(start, "");
        }
    }

    /// The bits of a float that LLVM 22 may not understand.
    fn literal(&mut self, word: &[u8]) -> Option<u64> {
        let (word, format) = (str::from_utf8(word).ok()?, self.format);
        if let Some(digits) = word.strip_prefix("f0x") {
            return u64::from_str_radix(digits, 16).ok();
        }
        let mut payload = || {
            u64::from_str_radix(str::from_utf8(self.take_argument()?).ok()?.strip_prefix("0x")?, 16)
                .ok()
        };
        let bits = match word.trim_start_matches(['+', '-']) {
            "inf" => format.infinity(),
            "qnan" => format.infinity() | format.quiet(),
            "nan" => format.infinity() | format.quiet() | payload()?,
            "snan" => format.infinity() | payload()?,
            digits if digits.contains('.') => inexact(digits, format)?,
            _ => return None,
        };
        Some(if word.starts_with('-') { bits | format.sign() } else { bits })
    }
}

/// Whether `word` is one of LLVM 23's types of raw bits, such as `b8`.
fn is_byte_type(word: &[u8]) -> bool {
    matches!(word, [b'b', width @ ..] if !width.is_empty() && width.iter().all(u8::is_ascii_digit))
}

/// The nearest value to a decimal number, unless it is that value itself as a double.
fn inexact(digits: &str, format: FloatFormat) -> Option<u64> {
    let value: f64 = digits.parse().ok()?;
    let bits = match format {
        FloatFormat::SINGLE => digits.parse::<f32>().ok()?.to_bits().into(),
        _ => format.bits(value),
    };
    (format.value(bits) != value).then_some(bits)
}

/// LLVM 22 writes a `float` as the `double` of the same value.
fn spell(format: FloatFormat, bits: u64) -> String {
    match format {
        FloatFormat::BFLOAT => format!("0xR{bits:04X}"),
        FloatFormat::HALF => format!("0xH{bits:04X}"),
        _ => format!("0x{:016X}", format.convert(bits, FloatFormat::DOUBLE)),
    }
}

#[cfg(test)]
mod tests {
    fn respelled(text: &str) -> String {
        super::respell(text.as_bytes()).unwrap().into_string().unwrap()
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
        assert_eq!(respelled("sitofp nsz afn i32 %x; nsz"), "sitofp i32 %x; nsz");
        assert_eq!(
            respelled("flatten: dead_on_return(8) \"flatten 0.1\""),
            "flatten:  \"flatten 0.1\""
        );
    }

    #[test]
    fn bytes_become_integers() {
        assert_eq!(
            respelled("b1: %b8 = bitcast b64 %x to ptr"),
            "b1: %b8 = inttoptr i64 %x to ptr"
        );
        assert_eq!(
            respelled("bitcast <2 x ptr> %b8 to <2 x b64>"),
            "ptrtoint <2 x ptr> %b8 to <2 x i64>"
        );
    }

    #[test]
    fn new_debug_fields_go_only_from_their_nodes() {
        assert_eq!(
            respelled(
                "!DIBasicType(name: \"t\", file: !1, line: 2, size: 8) !DILabel(a: 1, line: 2)"
            ),
            "!DIBasicType(name: \"t\", size: 8) !DILabel(a: 1, line: 2)"
        );
    }

    #[test]
    fn what_llvm_22_reads_is_left_alone() {
        let text = "target datalayout = \"e-v96:32\"\r\nfloat 5.0e-01, double 0.1, i32 -1";
        assert_eq!(respelled(text), text);
    }

    #[test]
    fn deep_nesting_is_refused_where_it_passes_the_limit() {
        let error = super::respell(format!("\n@a = {}", "[".repeat(2000)).as_bytes()).unwrap_err();
        assert_eq!(*error.position(), rspv_ir::Position::Text { line: 2, column: 1030 });
    }
}

//! The forms that a module is stored in, and how to tell them apart.

use rspv_ir::{ErrorKind, Result, limits};

/// A form of LLVM IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LlvmForm {
    /// `.bc`.
    Bitcode,
    /// `.ll`.
    Text,
}

/// A form of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpirvForm {
    /// `.spv`, in either byte order.
    Binary,
    /// `.spt`, llvm-spirv's text.
    Text,
    /// `.spvasm`, Khronos assembly.
    Assembly,
}

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// LLVM IR.
    Llvm(LlvmForm),
    /// SPIR-V.
    Spirv(SpirvForm),
}

/// Files that get handed to a translator by mistake, by their first bytes.
const STRANGERS: &[(&[u8], &str)] = &[
    (b"\x7fELF", "an ELF file; for LLVM IR, compile with -emit-llvm"),
    (b"!<arch>", "an archive; extract its members with llvm-ar"),
    (b"DXBC", "a DirectX container; for LLVM IR, compile with -emit-llvm"),
    (b"__CLANG_OFFLOAD_BUNDLE__", "an offload bundle; unpack it with clang-offload-bundler"),
    (b"\xff\xfe", "UTF-16 text; save it as UTF-8"),
    (b"\xfe\xff", "UTF-16 text; save it as UTF-8"),
];

/// How source code in OpenCL C, HLSL or GLSL tends to start.
const SOURCE_STARTS: &[&str] = &["#", "//", "/*", "kernel ", "__kernel ", "typedef ", "void "];

const LLVM_STARTS: &[&str] =
    &["source_filename", "target", "define", "declare", "attributes", "module", "@", "%", "!", "$"];

impl Format {
    /// Tells the format by content; the name of a file never matters.
    pub fn of(input: &[u8]) -> Option<Self> {
        match input {
            _ if rspv_llvm::is_bitcode(input) => Some(Self::Llvm(LlvmForm::Bitcode)),
            [3, 2, 0x23, 7, ..] | [7, 0x23, 2, 3, ..] => Some(Self::Spirv(SpirvForm::Binary)),
            _ => Self::of_first_line(&first_line(input)),
        }
    }

    fn of_first_line(line: &str) -> Option<Self> {
        let after_result = line.strip_prefix('%').and_then(|rest| rest.split_once('='));
        if line.starts_with("119734787") {
            Some(Self::Spirv(SpirvForm::Text))
        } else if after_result.map_or(line, |(_, rest)| rest.trim_start()).starts_with("Op") {
            Some(Self::Spirv(SpirvForm::Assembly))
        } else {
            starts_with_any(line, LLVM_STARTS).then_some(Self::Llvm(LlvmForm::Text))
        }
    }

    /// The usual extension of such a file, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Llvm(LlvmForm::Bitcode) => "bc",
            Self::Llvm(LlvmForm::Text) => "ll",
            Self::Spirv(SpirvForm::Binary) => "spv",
            Self::Spirv(SpirvForm::Text) => "spt",
            Self::Spirv(SpirvForm::Assembly) => "spvasm",
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Llvm(_) => "LLVM IR; translate it without -r, -to-text or -to-binary",
            Self::Spirv(SpirvForm::Binary) => {
                "SPIR-V; translate it with -r, or convert it with -to-text"
            }
            Self::Spirv(_) => "SPIR-V text; translate it with -r, or convert it with -to-binary",
        }
    }
}

/// The start of the first line that is neither blank nor a comment.
fn first_line(input: &[u8]) -> std::borrow::Cow<'_, str> {
    let text = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input);
    let mut lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let line = lines.find(|line| !matches!(line, [] | [b';', ..])).unwrap_or_default();
    String::from_utf8_lossy(&line[..line.len().min(1024)])
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

/// The form of `input`, which must be LLVM IR. Text of no known kind is left to LLVM's parser.
pub(crate) fn expect_llvm(input: &[u8]) -> Result<LlvmForm> {
    check_size(input)?;
    let may_be_text = || !input.contains(&0) && !first_line(input).is_empty();
    match Format::of(input) {
        Some(Format::Llvm(form)) => Ok(form),
        None if identify(input).is_none() && may_be_text() => Ok(LlvmForm::Text),
        _ => {
            let what = identify(input).unwrap_or("no LLVM IR in any form");
            Err(ErrorKind::Syntax(format!("Invalid bitcode signature\nThe input is {what}")).into())
        }
    }
}

/// The form of `input`, which must be SPIR-V.
pub(crate) fn expect_spirv(input: &[u8]) -> Result<SpirvForm> {
    check_size(input)?;
    match Format::of(input) {
        Some(Format::Spirv(form)) => Ok(form),
        _ => Err(ErrorKind::NotSpirv(identify(input).unwrap_or("no SPIR-V in any form")).into()),
    }
}

fn check_size(input: &[u8]) -> Result<()> {
    if input.is_empty() {
        return Err(ErrorKind::EmptyInput.into());
    }
    limits::INPUT_BYTES.check(input.len())
}

/// What `input` is, and what to do with it.
fn identify(input: &[u8]) -> Option<&'static str> {
    let stranger = || Some(STRANGERS.iter().find(|(magic, _)| input.starts_with(magic))?.1);
    let source = || {
        starts_with_any(&first_line(input), SOURCE_STARTS).then_some(
            "source code; compile it first, as with `clang --target=spir64 -c -emit-llvm`",
        )
    };
    let one_line = || {
        (input.contains(&b'\r') && !input.contains(&b'\n') && !input.contains(&0))
            .then_some("text whose lines end in a bare carriage return; save it with LF or CRLF")
    };
    Format::of(input).map(Format::advice).or_else(stranger).or_else(source).or_else(one_line)
}

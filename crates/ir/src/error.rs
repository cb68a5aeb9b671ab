//! The one error type of every stage: a cause and a position.
//!
//! A message that starts with a word like `InvalidModule:` is one that callers of llvm-spirv match.

use crate::debug::{DebugInfo, Field};
use crate::stream::{Fault, MAX_WORDS, Malformed};
use crate::{Extension, Func, Global, Module, Origin, Site, Version};
use std::fmt;

/// The result of any stage.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why and where a translation failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.kind, Suffix(&.0.position))]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    position: Position,
}

/// Why a translation failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum ErrorKind {
    /// Text that does not parse, or bytes of the wrong kind.
    #[error("{0}")]
    Syntax(String),
    #[error("Can't translate, file is empty")]
    EmptyInput,
    /// With what the input is instead.
    #[error("Invalid SPIR-V binary: \"{magic}\"\nThe input is {0}", magic = Fault::Magic)]
    NotSpirv(&'static str),
    #[error(transparent)]
    Malformed(Fault),
    #[error("InvalidLlvmModule: Invalid LLVM module: {0}")]
    InvalidLlvmModule(String),
    #[error("InvalidModule: Invalid SPIR-V module: {0}")]
    InvalidModule(String),
    #[error("InvalidModule: Invalid SPIR-V module: operand {index} is not {wanted}")]
    WrongOperand { index: usize, wanted: &'static str },
    #[error(
        "InvalidTargetTriple: Expects spir-unknown-unknown or spir64-unknown-unknown. \
         Actual target triple is {0}"
    )]
    InvalidTargetTriple(String),
    #[error("InvalidSubArch: {0}")]
    UnknownSubArch(String),
    #[error(
        "TripleMaxVersionIncompatible: Triple version and maximum version are incompatible. \
         The triple asks for SPIR-V {asked}, and --spirv-max-version allows {allowed}"
    )]
    TripleTooNew { asked: Version, allowed: Version },
    #[error("InvalidAddressingModel: Expects 0-2. Actual addressing mode is {0}")]
    UnknownAddressingModel(u32),
    #[error("InvalidMemoryModel: Expects 0-3. Actual memory model is {0}")]
    UnknownMemoryModel(u32),
    #[error("InvalidBuiltinSetName: Expects OpenCL.std. Actual is {0}")]
    UnknownInstructionSet(String),
    #[error("InvalidBitWidth: Invalid bit width in input: {width}\n{detail}")]
    IntegerWidth { width: u32, detail: String },
    #[error(
        "InvalidWordCount: Can't encode instruction with word count greater than {MAX_WORDS}:\n{0}"
    )]
    InstructionTooLong(String),
    #[error(
        "UnsupportedVarArgFunction: Variadic functions other than 'printf' are not supported in SPIR-V."
    )]
    VariadicImport,
    #[error(
        "DeprecatedExtension: Feature requires the following deprecated SPIR-V extension:\n{0}"
    )]
    DeprecatedExtension(&'static str),
    /// A value for a specialisation constant that the module lacks, or has with another size.
    #[error("{0}")]
    WrongSpecConstant(String),
    #[error("InvalidInstruction: Can't translate llvm instruction:\n{0}")]
    InvalidInstruction(String),
    #[error("InvalidFunctionCall: Unexpected llvm intrinsic:\n{0}")]
    UnknownIntrinsic(String),
    #[error(
        "RequiresExtension: Feature requires the following SPIR-V extension:\n{name}\n\
         NOTE: {construct}\nAllow it with --spirv-ext=+{name}",
        name = .extension.name()
    )]
    RequiresExtension { extension: Extension, construct: String },
    #[error(
        "RequiresVersion: Cannot fulfill SPIR-V version restriction:\n\
         SPIR-V version was restricted to at most {allowed} ({}) but a construct from the input \
         requires SPIR-V version {needed} ({}) or above\nNOTE: the construct is {construct}",
        .allowed.to_word(), .needed.to_word()
    )]
    RequiresVersion { needed: Version, allowed: Version, construct: String },
    /// Valid input that has no translation.
    #[error("{0}")]
    Unsupported(String),
    #[error("{what} is {found}, past the limit of {most}")]
    LimitExceeded { what: &'static str, found: u64, most: u64 },
    #[error("out of memory")]
    OutOfMemory,
    /// A fault of rspv's own.
    #[error("rspv failed unexpectedly; please report this, with the input\n{0}")]
    Internal(String),
}

/// Where in the input an error lies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Position {
    /// The module as a whole.
    #[default]
    Module,
    /// A place in text, counted from 1.
    Text {
        /// The line.
        line: u32,
        /// The byte in the line.
        column: u32,
    },
    /// The offset of a SPIR-V instruction, in words.
    Word(u32),
    /// An offset into bitcode, in bytes.
    Byte(u64),
    /// A named variable, function or type.
    Global(String),
    /// An instruction of an LLVM function.
    Instruction {
        /// The function's name.
        function: String,
        /// The instruction's place in the function, from 1.
        index: u32,
        /// The instruction as text, or its place in the source, where known.
        detail: Option<String>,
    },
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The position.
    pub fn position(&self) -> &Position {
        &self.0.position
    }

    /// The position, to make it more exact.
    pub fn position_mut(&mut self) -> &mut Position {
        &mut self.0.position
    }

    /// Gives the error a position, unless it has one.
    #[must_use]
    pub fn at(mut self, position: impl FnOnce() -> Position) -> Error {
        if self.0.position == Position::Module {
            self.0.position = position();
        }
        self
    }

    /// For an error on the way from LLVM IR, whose fault a broken rule is.
    #[must_use]
    pub fn in_llvm_input(self) -> Error {
        self.recast(ErrorKind::InvalidLlvmModule)
    }

    /// For an error in what `step` has made of valid input.
    #[must_use]
    pub fn in_output_of(self, step: &str) -> Error {
        self.recast(|reason| ErrorKind::Internal(format!("after {step}: {reason}")))
    }

    /// For an error in the translation of SPIR-V that breaks a rule which only LLVM has a check for.
    #[must_use]
    pub fn in_spirv_input(self) -> Error {
        self.recast(|reason| {
            ErrorKind::InvalidModule(format!("its translation is not valid LLVM IR:\n{reason}"))
        })
    }

    /// Says anew whose fault a broken rule is. Any other error stays as it is.
    fn recast(mut self, kind: impl FnOnce(String) -> ErrorKind) -> Error {
        self.0.kind = match self.0.kind {
            ErrorKind::InvalidModule(reason) | ErrorKind::InvalidLlvmModule(reason) => kind(reason),
            ErrorKind::WrongOperand { index, wanted } => {
                kind(format!("operand {index} is not {wanted}"))
            }
            other => other,
        };
        self
    }

    /// A fault of rspv's own.
    #[cold]
    pub fn internal(detail: impl Into<String>) -> Error {
        ErrorKind::Internal(detail.into()).into()
    }

    /// A module that breaks a rule. It is said to be SPIR-V until [`Error::in_llvm_input`] says otherwise.
    #[cold]
    pub fn invalid(reason: impl Into<String>) -> Error {
        ErrorKind::InvalidModule(reason.into()).into()
    }

    /// Valid input that has no translation; `message` is a whole sentence.
    #[cold]
    pub fn unsupported(message: impl Into<String>) -> Error {
        ErrorKind::Unsupported(message.into()).into()
    }

    /// `construct` has no translation without `extension`.
    #[cold]
    pub fn requires(extension: Extension, construct: impl Into<String>) -> Error {
        ErrorKind::RequiresExtension { extension, construct: construct.into() }.into()
    }
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Error {
        Error(Box::new(Details { kind, position: Position::Module }))
    }
}

impl Module {
    /// The position of a variable, function or type as a whole.
    pub fn position_of(&self, global: Global) -> Position {
        Position::Global(self.name_of(global).unwrap_or("<unnamed>").to_owned())
    }

    /// The position in the input of what has `site` in `func`.
    pub fn position(&self, func: Func, site: Site) -> Position {
        let function = self.name_of(func).unwrap_or("<unnamed>").to_owned();
        match (self.origin, site.origin) {
            (_, 0) => Position::Global(function),
            (Origin::Spirv, offset) => Position::Word(offset),
            (Origin::Llvm, index) => {
                Position::Instruction { function, index, detail: self.source_position(site) }
            }
        }
    }

    /// The innermost place that debug info has a line for, as `file:line:column`.
    fn source_position(&self, site: Site) -> Option<String> {
        let DebugInfo { graph, places, .. } = &self.debug;
        let first = places.get(site.location.expand()?);
        let mut chain =
            std::iter::successors(first, |place| places.get(place.inlined_at.expand()?));
        let place = chain.find(|place| place.line != 0)?;
        let file = graph.text(graph.node(place.scope.expand()?, Field::File)?, Field::Name);
        Some(format!("{file}:{}:{}", place.line, place.column))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Position::Module => write!(f, "in the module"),
            Position::Text { line, column } => write!(f, "at line {line}, column {column}"),
            Position::Word(offset) => write!(f, "at word {offset}"),
            Position::Byte(offset) => write!(f, "near byte {offset}"),
            Position::Global(name) => write!(f, "in @{name}"),
            Position::Instruction { function, index, detail } => {
                write!(f, "in @{function}, instruction {index}")?;
                detail.iter().try_for_each(|detail| write!(f, ": {detail}"))
            }
        }
    }
}

/// A position on a line of its own, if it says anything.
struct Suffix<'a>(&'a Position);

impl fmt::Display for Suffix<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Position::Module => Ok(()),
            position => write!(f, "\n  {position}"),
        }
    }
}

impl From<Malformed> for Error {
    #[cold]
    fn from(Malformed(fault, offset): Malformed) -> Error {
        let error = Error::from(ErrorKind::Malformed(fault));
        error.at(|| if offset == 0 { Position::Module } else { Position::Word(offset) })
    }
}

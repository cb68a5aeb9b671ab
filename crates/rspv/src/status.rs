//! The exit status for each kind of error. Where llvm-spirv 22 has one, it is the same.

use crate::{Error, UsageError};

/// The message for a crash or a panic.
pub const INTERNAL_ERROR: &str = "rspv failed unexpectedly; please report this, with the input";

/// The status for a crash or a panic: `EX_SOFTWARE`.
pub const INTERNAL_ERROR_STATUS: u8 = 70;

/// By the words that a message starts with. Any other error has status 1.
const STATUSES: &[(&str, u8)] = &[
    ("InvalidSubArch:", 2),
    ("TripleMaxVersionIncompatible:", 3),
    ("InvalidAddressingModel:", 4),
    ("InvalidMemoryModel:", 5),
    ("InvalidBuiltinSetName:", 7),
    ("InvalidFunctionCall:", 8),
    ("InvalidBitWidth:", 9),
    ("InvalidModule:", 10),
    ("Invalid SPIR-V binary:", 10),
    ("InvalidLlvmModule:", 11),
    ("UnimplementedOpCode:", 12),
    ("FunctionPointers:", 13),
    ("InvalidInstruction:", 14),
    ("InvalidWordCount:", 15),
    ("RequiresVersion:", 17),
    ("RequiresExtension:", 18),
    ("UnsupportedVarArgFunction:", 23),
    ("DeprecatedExtension:", 24),
    ("InvalidNumberOfOperands:", 25),
    ("Can't translate, file is empty", 255),
    ("CL_INVALID_", 255),
];

/// The status for options that describe no job.
pub fn of_usage_error(error: &UsageError) -> u8 {
    match error {
        UsageError::Syntax(_) => 1,
        UsageError::Value(_) => 255,
    }
}

/// The status for a job that failed.
pub fn of_error(error: &Error) -> u8 {
    let message = error.kind().to_string();
    let known = STATUSES.iter().find(|(start, _)| message.starts_with(start));
    known.map_or(1, |&(_, status)| status)
}

//! The exit status for each kind of error. Where llvm-spirv 22 has one, it is the same.

use rspv_ir::stream::Fault;

use crate::{Error, ErrorKind, UsageError};

/// The message for a crash or a panic.
pub const INTERNAL_ERROR: &str = "rspv failed unexpectedly; please report this, with the input";

/// The status for a fault of rspv's own: `EX_SOFTWARE`.
pub const INTERNAL_ERROR_STATUS: u8 = 70;

/// The status for options that describe no job.
pub fn of_usage_error(error: &UsageError) -> u8 {
    match error {
        UsageError::Syntax(_) => 1,
        UsageError::Value(_) => 255,
    }
}

/// The status for a job that failed.
pub fn of_error(error: &Error) -> u8 {
    use ErrorKind as Kind;
    match error.kind() {
        Kind::UnknownSubArch(_) => 2,
        Kind::TripleTooNew { .. } => 3,
        Kind::UnknownAddressingModel(_) => 4,
        Kind::UnknownMemoryModel(_) => 5,
        Kind::UnknownInstructionSet(_) => 7,
        Kind::UnknownIntrinsic(_) => 8,
        Kind::IntegerWidth { .. } => 9,
        Kind::Malformed(Fault::UnknownOpcode(_)) => 12,
        Kind::Malformed(Fault::WordCount(_)) | Kind::InstructionTooLong(_) => 15,
        Kind::InvalidModule(_)
        | Kind::WrongOperand { .. }
        | Kind::NotSpirv(_)
        | Kind::Malformed(_) => 10,
        Kind::InvalidLlvmModule(_) => 11,
        Kind::InvalidInstruction(_) => 14,
        Kind::RequiresVersion { .. } => 17,
        Kind::RequiresExtension { .. } => 18,
        Kind::VariadicImport => 23,
        Kind::DeprecatedExtension(_) => 24,
        Kind::Internal(_) => INTERNAL_ERROR_STATUS,
        Kind::EmptyInput | Kind::WrongSpecConstant(_) => 255,
        _ => 1,
    }
}

/// What a status says, in a few words.
pub fn describe(status: u8) -> Option<&'static str> {
    Some(match status {
        0 => "success",
        1 => "the input cannot be read or translated",
        2 => "the triple names an unknown version of SPIR-V",
        3 => "the triple's version of SPIR-V is above the highest that is allowed",
        4 => "unknown addressing model",
        5 => "unknown memory model",
        7 => "unknown set of extended instructions",
        8 => "an intrinsic has no translation",
        9 => "an integer's width has no translation",
        10 => "invalid SPIR-V",
        11 => "invalid LLVM IR",
        12 => "unknown opcode",
        14 => "an instruction has no translation",
        15 => "an instruction has an impossible length",
        17 => "the module needs a higher version of SPIR-V",
        18 => "the module needs an extension",
        23 => "a variadic function of another module is called",
        24 => "the module needs a withdrawn extension",
        INTERNAL_ERROR_STATUS => INTERNAL_ERROR,
        255 => "the options conflict, or the input is empty",
        _ => return None,
    })
}

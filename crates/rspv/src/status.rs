//! The exit status that llvm-spirv gives each kind of error.

use rspv_ir::Error;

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

/// The status, never 0, that the command exits with for `error`. It is llvm-spirv 22's.
pub fn exit_status(error: &Error) -> u8 {
    let message = error.kind().to_string();
    let known = STATUSES
        .iter()
        .find(|(start, _)| message.starts_with(start));
    known.map_or(1, |&(_, status)| status)
}

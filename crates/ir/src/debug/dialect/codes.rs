//! The dialects' numbers for DWARF's tags, encodings, flags, languages and operations.

use crate::debug::dwarf::{encoding, language, op, tag};
use crate::debug::flags;
use crate::{DebugDialect, StorageClass, address_space_of, storage_class_of};

/// A translation between the numbers of a field and those of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codes {
    /// Of a basic type.
    Encoding,
    /// The tag of a qualified type.
    Qualifier,
    /// The tag of a composite.
    Composite,
    /// The tag of an import.
    Import,
    /// A pointer's address space.
    StorageClass,
    /// The usual flags.
    Flags,
    /// The flags of a module.
    IsDeclaration,
}

impl Codes {
    /// The field's numbers in the order of the operand's.
    fn table(self, dialect: DebugDialect) -> &'static [u64] {
        use encoding::*;
        const ENCODINGS: [u64; 9] =
            [0, ADDRESS, BOOLEAN, FLOAT, SIGNED, SIGNED_CHAR, UNSIGNED, UNSIGNED_CHAR, COMPLEX];
        match self {
            Codes::Encoding if dialect == DebugDialect::Shader200 => &ENCODINGS,
            Codes::Encoding => &ENCODINGS[..8],
            Codes::Qualifier => &[tag::CONST, tag::VOLATILE, tag::RESTRICT, tag::ATOMIC],
            Codes::Composite => &[tag::CLASS, tag::STRUCTURE, tag::UNION],
            Codes::Import => &[tag::IMPORTED_MODULE, tag::IMPORTED_DECLARATION],
            Codes::IsDeclaration => &[0, flags::FORWARD],
            Codes::StorageClass | Codes::Flags => &[],
        }
    }

    /// The operand for a field's number, if the dialect has one.
    pub fn encode(self, dialect: DebugDialect, number: u64) -> Option<u32> {
        match (self, number) {
            (Codes::Flags, _) => Some(encode_flags(dialect, number)),
            (Codes::StorageClass, _) => Some(storage_class_of(number.try_into().ok()?)?.0),
            (Codes::Encoding, encoding::UTF) => self.encode(dialect, encoding::UNSIGNED),
            _ => self
                .table(dialect)
                .iter()
                .position(|&known| known == number)
                .map(|code| code as u32),
        }
    }

    /// The field's number for an operand, if it has one.
    pub fn decode(self, dialect: DebugDialect, code: u32) -> Option<u64> {
        match self {
            Codes::Flags => Some(decode_flags(dialect, code)),
            Codes::StorageClass => {
                address_space_of(StorageClass(code)).filter(|&space| space != 0).map(u64::from)
            }
            _ => self.table(dialect).get(code as usize).copied(),
        }
    }
}

/// The flag that each bit stands for, from the lowest. The last is only in version 200.
const FLAGS: [u64; 19] = [
    flags::PROTECTED,
    flags::PRIVATE,
    flags::LOCAL,
    flags::DEFINITION,
    flags::FORWARD,
    flags::ARTIFICIAL,
    flags::EXPLICIT,
    flags::PROTOTYPED,
    flags::OBJECT_POINTER,
    flags::STATIC_MEMBER,
    0,
    flags::LVALUE_REFERENCE,
    flags::RVALUE_REFERENCE,
    flags::OPTIMISED,
    flags::ENUM_CLASS,
    flags::PASS_BY_VALUE,
    flags::PASS_BY_REFERENCE,
    0,
    flags::BIT_FIELD,
];

fn flag_bits(dialect: DebugDialect) -> impl Iterator<Item = (u32, u64)> {
    let count = FLAGS.len() - usize::from(dialect != DebugDialect::Shader200);
    FLAGS.into_iter().take(count).enumerate().map(|(bit, flag)| (1 << bit, flag))
}

fn encode_flags(dialect: DebugDialect, flags: u64) -> u32 {
    flag_bits(dialect).filter(|(_, flag)| flags & flag != 0).map(|(bit, _)| bit).sum()
}

fn decode_flags(dialect: DebugDialect, bits: u32) -> u64 {
    flag_bits(dialect).filter(|(bit, _)| bits & bit != 0).map(|(_, flag)| flag).sum()
}

/// The languages of version 200, from number 200.
const LANGUAGES: [u64; 20] = {
    use language::*;
    [
        PYTHON, JULIA, RUST, D, FORTRAN_77, FORTRAN_90, FORTRAN_95, FORTRAN_03, FORTRAN_08,
        FORTRAN_18, C, C99, C11, C17, CPP, CPP_03, CPP_11, CPP_14, CPP_17, CPP_20,
    ]
};
const FIRST_LANGUAGE: u32 = 200;

/// The number of a DWARF language, or of its nearest relative.
pub fn encode_language(dialect: DebugDialect, dwarf: u64) -> u32 {
    use crate::SourceLanguage as Core;
    use language::*;
    let own = LANGUAGES.iter().position(|&known| known == dwarf);
    if let Some(index) = own.filter(|_| dialect == DebugDialect::Shader200) {
        return FIRST_LANGUAGE + index as u32;
    }
    let relative = match dwarf {
        OPENCL | C89 | C | C99 | C11 | C17 => Core::OpenCL_C,
        CPP | CPP_03 | CPP_11 | CPP_14 | CPP_17 | CPP_20 | CPP_FOR_OPENCL | HIP | SYCL => {
            Core::CPP_for_OpenCL
        }
        OPENCL_CPP => Core::OpenCL_CPP,
        GLSL => Core::GLSL,
        GLSL_ES => Core::ESSL,
        HLSL => Core::HLSL,
        _ => Core::Unknown,
    };
    relative.0
}

/// The DWARF language that debuggers understand best for a number, if the number is known.
pub fn decode_language(code: u32) -> Option<u64> {
    use crate::SourceLanguage as Core;
    match Core(code) {
        Core::OpenCL_CPP => Some(language::CPP_14),
        Core::CPP_for_OpenCL | Core::SYCL => Some(language::CPP_17),
        _ if Core::KIND.enumerant(code).is_some() => Some(language::OPENCL),
        _ => LANGUAGES.get(code.checked_sub(FIRST_LANGUAGE)? as usize).copied(),
    }
}

/// Runs of operations: the first number, the first `DW_OP_*` and how many follow in step.
const OPERATIONS: &[(u32, u64, u32)] = &[
    (0, op::DEREF, 1),
    (1, 0x22, 1), // plus
    (2, 0x1c, 1), // minus
    (3, op::PLUS_UCONST, 1),
    (4, op::BIT_PIECE, 1),
    (5, op::SWAP, 1),
    (6, op::XDEREF, 1),
    (7, op::STACK_VALUE, 1),
    (8, op::CONSTU, 1),
    (9, op::FRAGMENT, 1),
    (10, op::CONVERT, 1),
    (20, op::CONSTS, 5), // to pick
    (25, 0x17, 1),       // rot
    (26, 0x19, 3),       // abs, and, div
    (29, 0x1d, 5),       // mod to or
    (34, 0x24, 4),       // shl to xor
    (39, 0x29, 6),       // the comparisons
    (46, op::LIT0, 97),  // literals, registers, and offsets from them
    (144, op::BREGX, 1),
    (146, op::DEREF_SIZE, 4), // to push_object_address
    (165, op::ARG, 1),
    (166, op::STACK_VALUE, 1),
    (168, op::TAG_OFFSET, 1),
];
/// The highest operation that every dialect has.
const LAST_COMMON_OPERATION: u32 = 9;

/// The number of a DWARF operation. Most have one only among the `extended` ones of version 200.
pub fn encode_operation(dwarf: u64, extended: bool) -> Option<u32> {
    let code = OPERATIONS.iter().find_map(|&(code, first, count)| {
        let step = dwarf.checked_sub(first).filter(|&step| step < count.into())?;
        Some(code + step as u32)
    })?;
    (extended || code <= LAST_COMMON_OPERATION).then_some(code)
}

/// The DWARF operation with this number.
pub fn decode_operation(code: u32) -> Option<u64> {
    OPERATIONS.iter().find_map(|&(first, dwarf, count)| {
        let step = code.checked_sub(first).filter(|&step| step < count)?;
        Some(dwarf + u64::from(step))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operations_have_the_numbers_of_the_specification() {
        for (code, dwarf) in
            [(24, op::PICK), (33, 0x21), (44, 0x2e), (110, op::BREG0), (142, op::REGX), (149, 0x97)]
        {
            assert_eq!(decode_operation(code), Some(dwarf));
            assert_eq!(encode_operation(dwarf, true), Some(code));
            assert_eq!(encode_operation(dwarf, false), None);
        }
    }

    #[test]
    fn private_and_protected_change_places() {
        let flags = flags::PRIVATE | flags::DEFINITION | flags::BIT_FIELD;
        assert_eq!(encode_flags(DebugDialect::OpenCl100, flags), 0b1010);
        let all = encode_flags(DebugDialect::Shader200, flags);
        assert_eq!(decode_flags(DebugDialect::Shader200, all), flags);
    }
}

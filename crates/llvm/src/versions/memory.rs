//! What a function does to memory: `memory(…)`, and the keywords that said it before LLVM 16.
//!
//! Each kind of memory has two bits, for reading and writing. The model has the kinds of LLVM 22.

use rspv_ir::LlvmVersion;

use super::attributes::Keyword;

// Where the bits of each kind are.
const ARGUMENTS: u32 = 0;
const INACCESSIBLE: u32 = 2;
const ERRNO: u32 = 4;
const OTHER: u32 = 6;
/// Two kinds that LLVM 22 split off from inaccessible memory.
const TARGET: [u32; 2] = [8, 10];

pub(crate) const READ_ALL: u64 = 0x555;
const WRITE_ALL: u64 = READ_ALL << 1;
const ALL_INACCESSIBLE: u64 = 3 << INACCESSIBLE | 3 << TARGET[0] | 3 << TARGET[1];

/// The highest byte says which kinds there are.
const REVISION: u32 = 56;

/// The effects that each old keyword allows.
const KEYWORDS: [(Keyword, u64); 6] = [
    (Keyword::READ_NONE, 0),
    (Keyword::READ_ONLY, READ_ALL),
    (Keyword::WRITE_ONLY, WRITE_ALL),
    (Keyword::ARGUMENT_MEMORY, 3 << ARGUMENTS),
    (Keyword::INACCESSIBLE_MEMORY, ALL_INACCESSIBLE),
    (Keyword::INACCESSIBLE_OR_ARGUMENT_MEMORY, 3 << ARGUMENTS | ALL_INACCESSIBLE),
];

/// The effects that an old keyword of a function allows.
pub(crate) fn allowed_by(keyword: Keyword) -> Option<u64> {
    Some(KEYWORDS.iter().find(|row| row.0 == keyword)?.1)
}

/// The old keywords that say as much of `effects` as they can.
pub(crate) fn keywords(effects: u64) -> impl Iterator<Item = Keyword> {
    let first =
        move |rows: &[(Keyword, u64)]| Some(rows.iter().find(|row| effects & !row.1 == 0)?.0);
    let (access, kinds) = KEYWORDS.split_at(3);
    first(access).into_iter().chain(first(kinds).filter(|_| effects != 0))
}

/// The effects that a number in bitcode stands for.
pub(crate) fn decode(number: u64) -> u64 {
    if number >> REVISION != 0 {
        return number & (READ_ALL | WRITE_ALL);
    }
    let (inaccessible, other) = (number >> INACCESSIBLE & 3, number >> ERRNO & 3);
    number & 0x3f | other << OTHER | inaccessible << TARGET[0] | inaccessible << TARGET[1]
}

/// The inverse of [`decode`].
pub(crate) fn encode(effects: u64, version: LlvmVersion) -> u64 {
    let merged =
        effects & 0xff | ((effects >> TARGET[0] | effects >> TARGET[1]) & 3) << INACCESSIBLE;
    match version.0 {
        ..=20 => merged & 0x3f | (effects >> OTHER & 3) << ERRNO,
        21 => merged | 1 << REVISION,
        22 => effects | 1 << REVISION,
        _ => effects | 2 << REVISION,
    }
}

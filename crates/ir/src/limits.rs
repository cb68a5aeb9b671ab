//! Every limit on input. Each is well above real use, and a module past one is refused at once.

use crate::{ErrorKind, Result};

/// A bound on one measure of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// What is measured, as it reads in a message.
    pub what: &'static str,
    /// The most that is accepted.
    pub most: u64,
}

impl Limit {
    /// Refuses a measure past the limit.
    #[inline]
    pub fn check(self, found: impl TryInto<u64>) -> Result<()> {
        let found = found.try_into().unwrap_or(u64::MAX);
        if found <= self.most {
            return Ok(());
        }
        Err(ErrorKind::LimitExceeded { what: self.what, found, most: self.most }.into())
    }
}

/// The size of one input file.
pub const INPUT_BYTES: Limit = Limit { what: "the size of the input in bytes", most: 1 << 30 };

/// How far the id bound in a SPIR-V header exceeds the module's words, so that a small file cannot
/// ask for a large table. This is the bound that the specification has every tool accept.
pub const ID_BOUND: Limit =
    Limit { what: "the id bound, less the number of words,", most: 1 << 22 };

/// How deeply types, and constants, may contain one another. Code may recurse this far.
pub const NESTING: Limit = Limit { what: "the nesting of types or constants", most: 256 };

/// How deeply brackets may nest in LLVM's text. A level of a constant takes up to four.
pub const BRACKETS: Limit = Limit { what: "the nesting of brackets", most: 4 * NESTING.most };

/// The width of an integer type.
pub const INT_BITS: Limit = Limit { what: "the width of an integer", most: 1 << 16 };

/// The length of a vector type.
pub const VECTOR_LANES: Limit = Limit { what: "the length of a vector", most: 1 << 16 };

/// How many instructions one instruction may become, or inlining may add to one function.
pub const EXPANSION: Limit =
    Limit { what: "the number of instructions in an expansion", most: 1 << 22 };

/// How many members a shader's buffer may have, counting a nested struct's each time.
pub const TYPE_SPELLING: Limit = Limit { what: "the number of members in a buffer", most: 1 << 18 };

//! The sections of a module, which fill side by side and are joined at the end.

use rspv_ir::stream::{MAX_WORDS, encode_string, finish_instruction};
use rspv_ir::{Error, ErrorKind, Op, Result};
use std::ops::{Index, IndexMut};

/// A section, in the order of the output.
///
/// Integer types and constants come before other types, as array lengths need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    #[default]
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    Modes,
    Strings,
    Source,
    Names,
    Processes,
    AliasScopes,
    Decorations,
    ForwardPointers,
    IntTypes,
    IntConstants,
    Types,
    Values,
    /// Extended instructions outside functions.
    Extended,
    /// Those that name a function, and so must follow it.
    AfterFunctions,
}

/// The most bytes of text that fit an instruction with a few other operands.
pub const MAX_TEXT_BYTES: usize = (MAX_WORDS - 5) * 4;

#[derive(Default)]
pub struct Sections([Vec<u32>; Section::AfterFunctions as usize + 1]);

impl Sections {
    /// Appends an instruction whose operands are `words`, then `text` if there is any.
    pub fn put(
        &mut self,
        section: Section,
        op: Op,
        words: &[u32],
        text: Option<&str>,
    ) -> Result<()> {
        let out = &mut self[section];
        let start = begin(out);
        out.extend_from_slice(words);
        text.into_iter().for_each(|text| encode_string(text, out));
        finish(out, start, op)
    }

    /// The sections before the functions, and the one after them.
    pub fn around_functions(&self) -> (impl Iterator<Item = &[u32]> + Clone, &[u32]) {
        let [before @ .., after] = &self.0;
        (before.iter().map(Vec::as_slice), after)
    }
}

impl Index<Section> for Sections {
    type Output = Vec<u32>;

    fn index(&self, section: Section) -> &Vec<u32> {
        &self.0[section as usize]
    }
}

impl IndexMut<Section> for Sections {
    fn index_mut(&mut self, section: Section) -> &mut Vec<u32> {
        &mut self.0[section as usize]
    }
}

/// Starts an instruction, and says where.
#[inline]
pub fn begin(out: &mut Vec<u32>) -> usize {
    out.push(0);
    out.len() - 1
}

/// Ends the instruction that began at `start`.
#[inline]
pub fn finish(out: &mut [u32], start: usize, op: Op) -> Result<()> {
    finish_instruction(out, start, op).map_err(|_| too_long(&format!("OpCode: {op:?}")))
}

#[cold]
pub fn too_long(details: &str) -> Error {
    ErrorKind::InstructionTooLong(details.into()).into()
}

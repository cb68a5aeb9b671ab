//! `DebugSource`.
//!
//! spirv-val checks each line and column against the text of its source, which may be a mere
//! checksum, or differ from what `#line` says. So a file with text has a second `DebugSource`
//! without, for the places that the text lacks.

use super::operands::Words;
use crate::writer::{Writer, pieces};
use indexmap::IndexMap;
use rspv_ir::Result;
use rspv_ir::debug::dialect::{CHECKSUM_PREFIXES, Instruction};
use rspv_ir::debug::{Field, Node};
use rustc_hash::FxBuildHasher;

pub type Sources = IndexMap<Option<Node>, Source, FxBuildHasher>;

#[derive(Default)]
pub struct Source {
    path: u32,
    whole: u32,
    /// The one without text, or 0 until it is needed.
    bare: u32,
    /// The length of each line of the text, if places must keep within them.
    lines: Option<Vec<u32>>,
}

impl Writer<'_> {
    /// The id of the `OpString` with a file's path.
    pub(super) fn path(&mut self, file: Option<Node>) -> Result<u32> {
        Ok(self.source_of(file)?.path)
    }

    /// The id of a `DebugSource` of `file` that has this place.
    pub(super) fn source_at(&mut self, file: Option<Node>, line: u32, column: u32) -> Result<u32> {
        let source = self.source_of(file)?;
        let has_place = |lines: &Vec<u32>| {
            line == 0 || lines.get(line as usize - 1).is_some_and(|&length| column <= length)
        };
        if source.lines.as_ref().is_none_or(has_place) {
            return Ok(source.whole);
        }
        if source.bare == 0 {
            let path = source.path;
            self.source_of(file)?.bare = self.put_source(Words::from_slice(&[path]))?;
        }
        Ok(self.source_of(file)?.bare)
    }

    /// llvm-spirv 14 and 15 abort on a source whose text is left out, so there it is empty.
    fn put_source(&mut self, mut words: Words) -> Result<u32> {
        if words.len() == 1 && !self.debug.dialect.is_non_semantic() {
            words.push(self.text("")?);
        }
        self.put_words(Instruction::Source, 0, &words)
    }

    fn source_of(&mut self, file: Option<Node>) -> Result<&mut Source> {
        let index = match self.debug.sources.get_index_of(&file) {
            Some(index) => index,
            None => {
                let source = self.new_source(file)?;
                self.debug.sources.insert_full(file, source).0
            }
        };
        Ok(&mut self.debug.sources[index])
    }

    fn new_source(&mut self, file: Option<Node>) -> Result<Source> {
        let graph = self.graph();
        let field = |field| file.map_or("", |file| graph.text(file, field));
        let (own_text, checksum) = (field(Field::Text), field(Field::Checksum));
        let kind = file.map_or(0, |file| graph.number(file, Field::ChecksumKind));
        let path = self.text(field(Field::Name))?;
        let mut words = Words::from_slice(&[path]);
        // Only the non-semantic dialects can continue a text.
        let is_too_long =
            pieces(own_text).nth(1).is_some() && !self.debug.dialect.is_non_semantic();
        let mut text = if is_too_long || own_text.contains('\0') {
            String::new()
        } else {
            own_text.to_owned()
        };
        match CHECKSUM_PREFIXES.get(kind as usize).filter(|_| !checksum.is_empty()) {
            Some(_) if self.debug.is_200() => {
                words.extend([self.constant(kind)?, self.text(checksum)?])
            }
            Some(prefix) => text.extend([*prefix, checksum]),
            None if self.debug.is_200() && !text.is_empty() => words.extend([self.none()?; 2]),
            None => {}
        }
        let strings: Words =
            pieces(&text).map(|piece| self.string(piece)).collect::<Result<_>>()?;
        words.extend(strings.first().copied());
        let whole = self.put_source(words)?;
        let continues = self.debug.dialect.is_non_semantic();
        for &piece in strings.iter().skip(1).filter(|_| continues) {
            self.put_words(Instruction::SourceContinued, 0, &[piece])?;
        }
        let is_checked = self.debug.dialect.is_validated() && !text.is_empty();
        let lines = is_checked.then(|| text.lines().map(|line| line.len() as u32).collect());
        Ok(Source { path, whole, bare: 0, lines })
    }
}

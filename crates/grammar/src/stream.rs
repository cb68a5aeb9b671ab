//! A module as a stream of words: its header, its instructions and their operands.

use crate::{Op, OpInfo, OperandKind, OperandWalk, Version};

/// The first word of a module.
pub const MAGIC: u32 = 0x0723_0203;

/// How many words the header has.
pub const HEADER_WORDS: usize = 5;

/// The most words that one instruction can have.
pub const MAX_WORDS: usize = u16::MAX as usize;

/// A fault in a stream of words. The texts with a prefix are matched by callers of llvm-spirv.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Fault {
    #[error("InvalidMagicNumber: Invalid Magic Number.")]
    Magic,
    #[error("InvalidModule: Invalid SPIR-V module: it ends inside its header")]
    ShortHeader,
    #[error("InvalidWordCount: Can't encode instruction with word count of {0}")]
    WordCount(usize),
    #[error("InvalidModule: Invalid SPIR-V module: it ends inside an instruction")]
    Truncated,
    #[error("UnimplementedOpCode: Unimplemented opcode {0}")]
    UnknownOpcode(u16),
    #[error("InvalidModule: Invalid SPIR-V module: Op{0:?} has too few operands")]
    TooFewOperands(Op),
    #[error("InvalidModule: Invalid SPIR-V module: Op{0:?} has too many operands")]
    TooManyOperands(Op),
    #[error("InvalidModule: Invalid SPIR-V module: Op{0:?} has a string with no end")]
    EndlessString(Op),
}

/// A fault, and the offset in words of the instruction that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed(pub Fault, pub u32);

/// The header of a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The version of SPIR-V, as a word: it may be none that exists.
    pub version: u32,
    /// The tool that wrote the module in the high half, and its version in the low.
    pub generator: u32,
    /// Every id is below this.
    pub bound: u32,
    /// Reserved, and zero.
    pub schema: u32,
}

impl Header {
    /// A header with a schema of zero.
    pub fn new(version: Version, generator: u32, bound: u32) -> Self {
        Header { version: version.to_word(), generator, bound, schema: 0 }
    }

    /// The header at the start of `words`.
    pub fn read(words: &[u32]) -> Result<Self, Malformed> {
        match *words {
            [MAGIC, version, generator, bound, schema, ..] => {
                Ok(Header { version, generator, bound, schema })
            }
            [MAGIC, ..] => Err(Malformed(Fault::ShortHeader, 0)),
            _ => Err(Malformed(Fault::Magic, 0)),
        }
    }

    /// Its words.
    pub fn words(self) -> [u32; HEADER_WORDS] {
        [MAGIC, self.version, self.generator, self.bound, self.schema]
    }
}

/// One instruction of a stream, with its operands still in words.
#[derive(Clone, Copy, Debug)]
pub struct RawInst<'a> {
    /// Where it starts in the module, in words.
    pub offset: u32,
    /// Its opcode.
    pub op: Op,
    /// What the grammar says of it.
    pub info: &'static OpInfo,
    /// The id of its result type.
    pub ty: Option<u32>,
    /// Its result id.
    pub result: Option<u32>,
    /// The words after those.
    pub operands: &'a [u32],
}

impl<'a> RawInst<'a> {
    /// The instruction that starts at `offset` in the module `words`.
    #[inline]
    pub fn at(words: &'a [u32], offset: u32) -> Result<Self, Malformed> {
        let fault = |fault| Malformed(fault, offset);
        let start = offset as usize;
        let first = *words.get(start).ok_or(fault(Fault::Truncated))?;
        let (count, op) = ((first >> 16) as usize, Op(first & 0xffff));
        if count == 0 {
            return Err(fault(Fault::WordCount(0)));
        }
        let info = op.info().ok_or(fault(Fault::UnknownOpcode(op.number())))?;
        let mut operands = words.get(start + 1..start + count).ok_or(fault(Fault::Truncated))?;
        let mut take = |present: bool| match operands.split_first() {
            _ if !present => Ok(None),
            Some((&id, rest)) => {
                operands = rest;
                Ok(Some(id))
            }
            None => Err(fault(Fault::TooFewOperands(op))),
        };
        let (ty, result) = (take(info.has_type)?, take(info.has_result)?);
        Ok(RawInst { offset, op, info, ty, result, operands })
    }

    /// How many words it has in all.
    #[inline]
    pub fn word_count(&self) -> u32 {
        1 + u32::from(self.ty.is_some())
            + u32::from(self.result.is_some())
            + self.operands.len() as u32
    }

    /// Where the next instruction starts.
    #[inline]
    pub fn end(&self) -> u32 {
        self.offset + self.word_count()
    }

    /// Its operands, one at a time.
    #[inline]
    pub fn decode(&self) -> OperandDecoder<'a> {
        OperandDecoder {
            walk: OperandWalk::new(self.info.operands()),
            rest: self.operands,
            number_words: None,
            op: self.op,
            offset: self.offset,
        }
    }
}

/// The instructions of the module `words`, up to the first fault.
#[inline]
pub fn instructions(words: &[u32]) -> impl Iterator<Item = Result<RawInst<'_>, Malformed>> {
    let mut offset = HEADER_WORDS;
    std::iter::from_fn(move || {
        let inst = (offset < words.len()).then(|| RawInst::at(words, offset as u32))?;
        offset = inst.map_or(words.len(), |inst| inst.end() as usize);
        Some(inst)
    })
}

/// Splits the words of an instruction into operands.
#[derive(Clone, Debug)]
pub struct OperandDecoder<'a> {
    /// What is expected next.
    pub walk: OperandWalk,
    /// The words that are left.
    pub rest: &'a [u32],
    /// How many words a case of `OpSwitch` has. Without it, a number takes all that are left.
    pub number_words: Option<usize>,
    op: Op,
    offset: u32,
}

impl<'a> OperandDecoder<'a> {
    /// The kind and the words of the next operand, of which there is at least one.
    #[inline(always)]
    pub fn next_operand(&mut self) -> Result<Option<(OperandKind, &'a [u32])>, Malformed> {
        let (op, offset) = (self.op, self.offset);
        let too_few = Malformed(Fault::TooFewOperands(op), offset);
        let Some(&first) = self.rest.first() else {
            return if self.walk.is_complete() { Ok(None) } else { Err(too_few) };
        };
        let kind = self.walk.next().ok_or(Malformed(Fault::TooManyOperands(op), offset))?;
        let length = match kind {
            OperandKind::LiteralString => {
                string_words(self.rest).ok_or(Malformed(Fault::EndlessString(op), offset))?
            }
            OperandKind::LiteralContextDependentNumber => {
                self.number_words.unwrap_or(self.rest.len()).max(1)
            }
            _ => 1,
        };
        let (words, rest) = self.rest.split_at_checked(length).ok_or(too_few)?;
        self.rest = rest;
        self.walk.saw(kind, first);
        Ok(Some((kind, words)))
    }
}

/// How many of `words` the string at their start takes, if it ends.
pub fn string_words(words: &[u32]) -> Option<usize> {
    Some(words.iter().position(|word| word.to_le_bytes().contains(&0))? + 1)
}

/// The string that `words` hold. Bytes that are not UTF-8 become U+FFFD.
pub fn decode_string(words: &[u32]) -> String {
    let mut bytes = Vec::with_capacity(words.len() * 4);
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0));
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Appends `text` as a literal string. SPIR-V ends one at the first zero byte.
pub fn encode_string(text: &str, words: &mut Vec<u32>) {
    let text = text.split_once('\0').map_or(text, |(before, _)| before);
    let (whole, tail) = text.as_bytes().as_chunks::<4>();
    words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
    words.push(tail.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
}

/// Sets the first word of the instruction that runs from `start` to the end of `words`.
#[inline]
pub fn finish_instruction(words: &mut [u32], start: usize, op: Op) -> Result<(), Fault> {
    let count = words.len() - start;
    if count > MAX_WORDS {
        return Err(Fault::WordCount(count));
    }
    words[start] = (count as u32) << 16 | u32::from(op.number());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_of_every_length_come_back() {
        for text in ["", "a", "abc", "abcd", "größe"] {
            let mut words = Vec::new();
            encode_string(text, &mut words);
            assert_eq!(words.len(), text.len() / 4 + 1);
            assert_eq!(decode_string(&words), text);
        }
    }

    #[test]
    fn a_word_count_of_zero_ends_the_stream() {
        let words = [MAGIC, 0, 0, 0, 0, 0, 1 << 16];
        let all: Vec<_> = instructions(&words).map(|inst| inst.err()).collect();
        assert_eq!(all, [Some(Malformed(Fault::WordCount(0), 5))]);
    }
}

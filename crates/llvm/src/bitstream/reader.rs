//! Reads blocks and records. No input makes it use more than linear time and memory.

use std::ops::Range;

use rspv_ir::Result;

use super::*;
use crate::fault::damaged;

/// What comes next in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    /// A record with this code.
    Record(u32),
    /// A block with this id, which must now be entered or skipped.
    Block(u32),
    /// The block has ended.
    End,
}

/// The contents of the latest record.
#[derive(Default)]
pub(crate) struct Record<'a> {
    pub fields: Vec<u64>,
    pub blob: &'a [u8],
}

/// How one number is encoded. All forms share their fields, so that reading seldom branches.
#[derive(Clone, Copy, Default)]
struct Scalar {
    /// Its value, if it takes no bits.
    literal: u64,
    /// The bits of each chunk.
    width: u32,
    /// The bit of a chunk which says that another follows; none in a number of fixed width.
    more: u32,
    is_letter: bool,
}

#[derive(Clone, Copy)]
enum Rest {
    Nothing,
    Array(Scalar),
    Blob,
    /// A list that is not last. Zig defines such an abbreviation, and LLVM refuses only a use of it.
    Impossible,
}

#[derive(Clone)]
struct Abbreviation {
    code: Scalar,
    /// In `Reader::scalars`.
    fields: Range<usize>,
    rest: Rest,
}

#[derive(Clone, Copy)]
struct Frame {
    id_width: u32,
    /// Where its abbreviations start in `Reader::active`.
    first: usize,
    /// The bit after its last.
    end: usize,
}

/// A cursor over bits. Past the end it reads zeros, so bounds are checked once for each record.
#[derive(Clone, Copy)]
pub(crate) struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Bits<'a> {
    /// At least 57 bits, from one unaligned load.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = self.position / 8;
        let word = match self.bytes.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            Some(&word) => u64::from_le_bytes(word),
            None => padded(self.bytes, start),
        };
        word >> (self.position % 8)
    }

    #[inline(always)]
    fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        value
    }

    #[inline(always)]
    fn variable(&mut self, width: u32) -> u64 {
        let first = self.fixed(width);
        self.continued(first, width, 1 << (width - 1))
    }

    /// The number that starts with `chunk`.
    #[inline(always)]
    fn continued(&mut self, mut chunk: u64, width: u32, more: u64) -> u64 {
        let (mut value, mut shift) = (chunk & !more, 0);
        while chunk & more != 0 {
            (chunk, shift) = (self.fixed(width), (shift + width - 1).min(64));
            value |= (chunk & !more).unbounded_shl(shift);
        }
        value
    }

    #[inline(always)]
    fn scalar(&mut self, scalar: Scalar) -> u64 {
        const LETTERS: &[u8; 64] =
            b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        let first = self.fixed(scalar.width);
        match scalar.is_letter {
            true => LETTERS[first as usize % 64].into(),
            false => self.continued(first, scalar.width, scalar.more.into()) | scalar.literal,
        }
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

#[cold]
fn padded(bytes: &[u8], start: usize) -> u64 {
    bytes.iter().skip(start).rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

pub(crate) struct Reader<'a> {
    bits: Bits<'a>,
    frame: Frame,
    outer: Vec<Frame>,
    /// The abbreviations of all open blocks.
    active: Vec<Abbreviation>,
    /// Those that each kind of block starts with.
    shared: Vec<(u32, Abbreviation)>,
    scalars: Vec<Scalar>,
    /// How many more fields may be read. A literal takes no bits, so size alone is no bound.
    budget: usize,
}

impl<'a> Reader<'a> {
    /// More than any writer defines for all kinds of block together.
    const MOST_SHARED: usize = 256;
    /// It keeps every count within 32 bits.
    const MOST_FIELDS: usize = 1 << 30;

    /// A reader of bare bitcode, just after its magic number.
    pub fn new(bytes: &'a [u8]) -> Self {
        let end = bytes.len().saturating_mul(8);
        Reader {
            bits: Bits { bytes, position: MAGIC.len() * 8 },
            frame: Frame { id_width: 2, first: 0, end },
            outer: Vec::new(),
            active: Vec::new(),
            shared: Vec::new(),
            scalars: Vec::new(),
            budget: end.saturating_mul(8).min(Self::MOST_FIELDS),
        }
    }

    /// The numbers in a blob, each in chunks of the usual width.
    pub fn numbers(bytes: &[u8]) -> impl Iterator<Item = u64> {
        let mut bits = Bits { bytes, position: 0 };
        std::iter::from_fn(move || (bits.position / 8 < bytes.len()).then(|| bits.variable(CHUNK)))
    }

    /// The byte that has been reached.
    pub fn offset(&self) -> usize {
        self.bits.position / 8
    }

    /// How many bits the block has left: a bound on any count of things in it.
    pub fn room(&self) -> usize {
        self.frame.end.saturating_sub(self.bits.position)
    }

    /// Counts work that a short record can ask for again and again, as if that were `fields` more.
    pub fn charge(&mut self, fields: usize) -> Result<()> {
        self.budget = self
            .budget
            .checked_sub(fields)
            .ok_or_else(|| damaged("it says far more than its size allows"))?;
        Ok(())
    }

    /// Reads on to the next record, block or end.
    #[inline]
    pub fn next(&mut self, record: &mut Record<'a>) -> Result<Item> {
        loop {
            return match self.bits.fixed(self.frame.id_width) {
                END_BLOCK => self.leave().map(|()| Item::End),
                ENTER_BLOCK => Ok(Item::Block(narrow(self.bits.variable(8)))),
                DEFINE_ABBREVIATION => {
                    let abbreviation = self.abbreviation()?;
                    self.active.push(abbreviation);
                    continue;
                }
                id => self.record(id, record).map(Item::Record),
            };
        }
    }

    /// The code of the next record, past any blocks; none at the end of this block.
    #[inline]
    pub fn next_record(&mut self, record: &mut Record<'a>) -> Result<Option<u32>> {
        loop {
            match self.next(record)? {
                Item::Record(code) => return Ok(Some(code)),
                Item::Block(id) => self.skip(id)?,
                Item::End => return Ok(None),
            }
        }
    }

    /// Goes into the block whose id has just been read.
    pub fn enter(&mut self, id: u32) -> Result<()> {
        let frame = self.header()?;
        self.outer.push(std::mem::replace(&mut self.frame, frame));
        let own = self.shared.iter().filter(|(block, _)| *block == id);
        self.active.extend(own.map(|(_, abbreviation)| abbreviation.clone()));
        Ok(())
    }

    /// Passes over the block whose id has just been read, but for abbreviations that it shares.
    pub fn skip(&mut self, id: u32) -> Result<()> {
        if id == BLOCK_INFO {
            return self.read_block_info();
        }
        self.bits.position = self.header()?.end;
        Ok(())
    }

    fn header(&mut self) -> Result<Frame> {
        let id_width = narrow(self.bits.variable(4));
        self.bits.align();
        let words = self.bits.fixed(32) as usize;
        if words > self.room() / 32 || self.bits.position > self.frame.end {
            return Err(damaged("a block runs past the end of what holds it"));
        }
        if !(2..=32).contains(&id_width) {
            return Err(damaged("a block has an impossible header"));
        }
        Ok(Frame { id_width, first: self.active.len(), end: self.bits.position + words * 32 })
    }

    fn leave(&mut self) -> Result<()> {
        self.bits.align();
        let outer = self.outer.pop().filter(|_| self.bits.position == self.frame.end);
        self.active.truncate(self.frame.first);
        self.frame = outer.ok_or_else(|| damaged("a block does not end where it says"))?;
        Ok(())
    }

    fn read_block_info(&mut self) -> Result<()> {
        self.shared.clear();
        self.enter(BLOCK_INFO)?;
        let (mut record, mut block) = (Record::default(), BLOCK_INFO);
        loop {
            match self.bits.fixed(self.frame.id_width) {
                END_BLOCK => return self.leave(),
                DEFINE_ABBREVIATION if self.shared.len() < Self::MOST_SHARED => {
                    let abbreviation = self.abbreviation()?;
                    self.shared.push((block, abbreviation));
                }
                id => {
                    if let (SET_BLOCK, &[id, ..]) =
                        (self.record(id, &mut record)?, &record.fields[..])
                    {
                        block = narrow(id);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn record(&mut self, id: u64, record: &mut Record<'a>) -> Result<u32> {
        // A copy stays in registers, as long as no closure takes it.
        let (mut bits, fields) = (self.bits, &mut record.fields);
        fields.clear();
        let code = if id == PLAIN_RECORD {
            let code = bits.variable(CHUNK);
            for _ in 0..self.count(&mut bits)? {
                fields.push(bits.variable(CHUNK));
            }
            code
        } else {
            let index = id.wrapping_sub(FIRST_ABBREVIATION) as usize;
            let known = self.active[self.frame.first..].get(index);
            let known = known.ok_or_else(|| damaged("a record has an unknown abbreviation"))?;
            let code = bits.scalar(known.code);
            for &scalar in &self.scalars[known.fields.clone()] {
                fields.push(bits.scalar(scalar));
            }
            match known.rest {
                Rest::Nothing => {}
                Rest::Array(element) => {
                    for _ in 0..self.count(&mut bits)? {
                        fields.push(bits.scalar(element));
                    }
                }
                Rest::Impossible => return Err(impossible()),
                Rest::Blob => record.blob = self.blob(&mut bits)?,
            }
            code
        };
        self.bits = bits;
        if bits.position > self.frame.end || fields.len() > self.budget {
            return Err(overrun());
        }
        self.budget -= fields.len();
        Ok(narrow(code))
    }

    #[inline(always)]
    fn count(&self, bits: &mut Bits<'a>) -> Result<usize> {
        let count = bits.variable(CHUNK);
        if count > self.room().min(self.budget) as u64 {
            return Err(overrun());
        }
        Ok(count as usize)
    }

    #[inline(always)]
    fn blob(&self, bits: &mut Bits<'a>) -> Result<&'a [u8]> {
        let len = self.count(bits)?;
        bits.align();
        let blob = bits.bytes.get(bits.position / 8..).and_then(|rest| rest.get(..len));
        let blob = blob.ok_or_else(overrun)?;
        bits.position += len * 8;
        bits.align();
        Ok(blob)
    }

    fn abbreviation(&mut self) -> Result<Abbreviation> {
        let mut left = self.bits.variable(5).checked_sub(1).ok_or_else(impossible)?;
        let code = self.encoding().ok().ok_or_else(impossible)?;
        let (start, mut rest) = (self.scalars.len(), Rest::Nothing);
        while left > 0 {
            left -= 1;
            match (self.encoding(), left) {
                (Ok(scalar), _) if self.room() > 0 => self.scalars.push(scalar),
                (Err(BLOB | ARRAY), _) if matches!(rest, Rest::Impossible) => {}
                (Err(BLOB), 0) => rest = Rest::Blob,
                (Err(BLOB), _) | (Err(ARRAY), 0 | 2..) => rest = Rest::Impossible,
                (Err(ARRAY), 1) => {
                    (rest, left) = (Rest::Array(self.encoding().ok().ok_or_else(impossible)?), 0);
                }
                _ => return Err(impossible()),
            }
        }
        Ok(Abbreviation { code, fields: start..self.scalars.len(), rest })
    }

    /// The encoding of one number, or else the kind of encoding that stands there.
    fn encoding(&mut self) -> Result<Scalar, u64> {
        let zero = Scalar::default();
        if self.bits.fixed(1) == 1 {
            return Ok(Scalar { literal: self.bits.variable(8), ..zero });
        }
        match self.bits.fixed(3) {
            CHAR6 => Ok(Scalar { width: 6, is_letter: true, ..zero }),
            kind @ (FIXED | VARIABLE) => match (kind, narrow(self.bits.variable(5))) {
                (_, 0) => Ok(zero),
                (FIXED, width @ ..=32) => Ok(Scalar { width, ..zero }),
                (VARIABLE, width @ 2..=32) => Ok(Scalar { width, more: 1 << (width - 1), ..zero }),
                _ => Err(kind),
            },
            kind => Err(kind),
        }
    }
}

/// A code too large for 32 bits becomes one that means nothing.
#[inline]
fn narrow(code: u64) -> u32 {
    u32::try_from(code).unwrap_or(u32::MAX)
}

#[cold]
fn impossible() -> rspv_ir::Error {
    damaged("an abbreviation is impossible")
}

#[cold]
fn overrun() -> rspv_ir::Error {
    damaged("a record runs past the end of its block")
}

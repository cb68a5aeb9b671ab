//! Writes blocks and records.

use super::*;

/// An abbreviation. Each field is in chunks, so any record of the right length fits.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub code: u32,
    /// The width of a chunk of each leading field.
    pub widths: &'static [u32],
    pub tail: Tail,
}

/// What follows the leading fields of a [`Shape`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tail {
    Nothing,
    /// Any number of fields, in chunks of this width.
    Numbers(u32),
    /// Any number of fields below 256.
    Bytes,
    /// The bytes that [`Writer::blob`] takes.
    Blob,
}

pub(crate) struct Writer {
    bytes: Vec<u8>,
    /// Fewer than 32 bits that are not in `bytes` yet.
    pending: u64,
    pending_bits: u32,
    id_width: u32,
}

impl Writer {
    /// Room for the ids of twelve abbreviations.
    const ID_WIDTH: u32 = 4;

    /// A stream that holds the magic number, with room for `size` bytes.
    pub fn new(size: usize) -> Self {
        let mut bytes = Vec::with_capacity(size);
        bytes.extend_from_slice(MAGIC);
        Writer { bytes, ..Self::empty() }
    }

    fn empty() -> Self {
        Writer { bytes: Vec::new(), pending: 0, pending_bits: 0, id_width: 2 }
    }

    /// Numbers as [`Reader::numbers`] reads them.
    pub fn numbers(numbers: impl Iterator<Item = u64>) -> Vec<u8> {
        let mut writer = Self::empty();
        numbers.for_each(|number| writer.variable(number, CHUNK));
        writer.finish()
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }

    /// Writes a block with whatever `contents` writes.
    pub fn block<T>(&mut self, id: u32, contents: impl FnOnce(&mut Self) -> T) -> T {
        self.fixed(ENTER_BLOCK, self.id_width);
        self.variable(id.into(), 8);
        self.variable(Self::ID_WIDTH.into(), 4);
        self.align();
        self.fixed(0, 32);
        let (start, outer) = (self.bytes.len(), self.id_width);
        self.id_width = Self::ID_WIDTH;
        let result = contents(self);
        self.fixed(END_BLOCK, self.id_width);
        self.align();
        self.id_width = outer;
        let words = ((self.bytes.len() - start) / 4) as u32;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        result
    }

    /// Gives every later block of each kind its abbreviations.
    pub fn share(&mut self, blocks: &[(u32, &[Shape])]) {
        self.block(BLOCK_INFO, |writer| {
            for &(id, shapes) in blocks {
                writer.record(SET_BLOCK, &[id.into()]);
                writer.define(shapes);
            }
        });
    }

    /// Gives this block its abbreviations.
    pub fn define(&mut self, shapes: &[Shape]) {
        for shape in shapes {
            let tail: &[(u64, Option<u32>)] = match shape.tail {
                Tail::Nothing => &[],
                Tail::Numbers(width) => &[(ARRAY, None), (VARIABLE, Some(width))],
                Tail::Bytes => &[(ARRAY, None), (FIXED, Some(8))],
                Tail::Blob => &[(BLOB, None)],
            };
            self.fixed(DEFINE_ABBREVIATION, self.id_width);
            self.variable((1 + shape.widths.len() + tail.len()) as u64, 5);
            self.fixed(1, 1);
            self.variable(shape.code.into(), 8);
            let leading = shape.widths.iter().map(|&width| (VARIABLE, Some(width)));
            for (encoding, width) in leading.chain(tail.iter().copied()) {
                self.fixed(encoding << 1, 4);
                width.into_iter().for_each(|width| self.variable(width.into(), 5));
            }
        }
    }

    /// Writes a record with no abbreviation.
    pub fn record(&mut self, code: u32, fields: &[u64]) {
        self.fixed(PLAIN_RECORD, self.id_width);
        self.variable(code.into(), CHUNK);
        self.variable(fields.len() as u64, CHUNK);
        fields.iter().for_each(|&field| self.variable(field, CHUNK));
    }

    /// Writes a record that holds nothing but text.
    pub fn text(&mut self, code: u32, text: &str) {
        self.record(code, &text.bytes().map(u64::from).collect::<Vec<_>>());
    }

    /// Writes a record with the first of the block's `shapes` that fits it, or else with none.
    #[inline]
    pub fn fitted(&mut self, shapes: &[Shape], code: u32, fields: &[u64]) {
        let fits = |shape: &Shape| {
            shape.code == code
                && match shape.tail {
                    Tail::Nothing => fields.len() == shape.widths.len(),
                    _ => fields.len() >= shape.widths.len(),
                }
        };
        match shapes.iter().position(fits) {
            Some(index) => self.shaped(shapes, index, fields),
            None => self.record(code, fields),
        }
    }

    /// Writes a record with abbreviation `index` of the block's `shapes`.
    #[inline]
    pub fn shaped(&mut self, shapes: &[Shape], index: usize, fields: &[u64]) {
        let shape = &shapes[index];
        self.fixed(FIRST_ABBREVIATION + index as u64, self.id_width);
        let (leading, rest) = fields.split_at(shape.widths.len());
        leading.iter().zip(shape.widths).for_each(|(&field, &width)| self.variable(field, width));
        match shape.tail {
            Tail::Nothing | Tail::Blob => {}
            Tail::Numbers(width) => {
                self.variable(rest.len() as u64, CHUNK);
                rest.iter().for_each(|&field| self.variable(field, width));
            }
            Tail::Bytes => {
                self.variable(rest.len() as u64, CHUNK);
                rest.iter().for_each(|&byte| self.fixed(byte, 8));
            }
        }
    }

    /// Ends a record whose shape has a blob.
    pub fn blob(&mut self, blob: &[u8]) {
        self.variable(blob.len() as u64, CHUNK);
        self.align();
        self.bytes.extend_from_slice(blob);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
    }

    #[inline(always)]
    fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    #[inline(always)]
    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }
}

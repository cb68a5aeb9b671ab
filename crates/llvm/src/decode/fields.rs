//! A cursor over the fields of one record.

use rspv_ir::{Error, Result};

use crate::bitstream::Record;
use crate::fault::damaged;

#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    /// Those that remain.
    pub rest: &'a [u64],
    pub blob: &'a [u8],
}

impl<'a> Fields<'a> {
    #[inline]
    pub fn of(record: &'a Record<'_>) -> Self {
        Fields { rest: &record.fields, blob: record.blob }
    }

    pub fn new(rest: &'a [u64]) -> Self {
        Fields { rest, blob: &[] }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline]
    pub fn optional(&mut self) -> Option<u64> {
        self.rest.split_off_first().copied()
    }

    /// A field that older releases lack.
    #[inline]
    pub fn or_zero(&mut self) -> u64 {
        self.optional().unwrap_or(0)
    }

    #[inline]
    pub fn next(&mut self) -> Result<u64> {
        self.optional().ok_or_else(too_short)
    }

    /// The next field, which must fit a smaller type.
    #[inline]
    pub fn small<T: TryFrom<u64>>(&mut self) -> Result<T> {
        small(self.next()?)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u64; N]> {
        let (first, rest) = self.rest.split_first_chunk().ok_or_else(too_short)?;
        self.rest = rest;
        Ok(*first)
    }

    pub fn take(&mut self, count: u64) -> Result<Fields<'a>> {
        Ok(Fields::new(self.rest.split_off(..small(count)?).ok_or_else(too_short)?))
    }

    /// The remaining fields, as the bytes of a string.
    pub fn text(self) -> String {
        let bytes: Vec<u8> = self.rest.iter().map(|&byte| byte as u8).collect();
        String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
    }

    /// A string that ends in a zero.
    pub fn terminated_text(&mut self) -> Result<String> {
        let text =
            self.take(self.rest.iter().take_while(|&&byte| byte != 0).count() as u64)?.text();
        self.next().map(|_| text)
    }

    /// A string that its length precedes.
    pub fn counted_text(&mut self) -> Result<String> {
        let len = self.next()?;
        Ok(self.take(len)?.text())
    }

    /// Passes over a range of integers of `bits` bits.
    pub fn skip_range(&mut self, bits: u64) -> Result<()> {
        let words = if bits > 64 {
            self.next().map(|both| (both & 0xffff_ffff) + (both >> 32))?
        } else {
            2
        };
        self.take(words).map(drop)
    }
}

#[inline]
pub(super) fn small<T: TryFrom<u64>>(field: u64) -> Result<T> {
    T::try_from(field).map_err(|_| damaged("a number is too large for its place"))
}

#[cold]
fn too_short() -> Error {
    damaged("a record is too short")
}

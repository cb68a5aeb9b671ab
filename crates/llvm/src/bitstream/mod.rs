//! The container under bitcode: nested blocks of records, each a code and some numbers.

mod reader;
mod writer;

pub(crate) use reader::{Item, Reader, Record};
pub(crate) use writer::{Shape, Tail, Writer};

/// What bare bitcode starts with.
pub(crate) const MAGIC: &[u8; 4] = b"BC\xc0\xde";

// The ids that every block has. Those of abbreviations follow them.
const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const PLAIN_RECORD: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// The block that holds abbreviations for other blocks, and its record that says for which.
const BLOCK_INFO: u32 = 0;
const SET_BLOCK: u32 = 1;

// The encodings of a field, as an abbreviation numbers them.
const FIXED: u64 = 1;
const VARIABLE: u64 = 2;
const ARRAY: u64 = 3;
const CHAR6: u64 = 4;
const BLOB: u64 = 5;

/// The width of each chunk of a number whose width nothing states.
const CHUNK: u32 = 6;

/// A signed number as bitcode holds it: with the sign in the lowest bit.
pub(crate) fn fold_sign(number: u64) -> u64 {
    if number.cast_signed() < 0 { number.wrapping_neg() << 1 | 1 } else { number << 1 }
}

/// The inverse of [`fold_sign`].
pub(crate) fn unfold_sign(field: u64) -> u64 {
    match (field >> 1, field & 1) {
        (size, 0) => size,
        (0, _) => 1 << 63,
        (size, _) => size.wrapping_neg(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_unfold_at_the_ends_of_the_range() {
        for number in [0, 1, -1, i64::MAX, i64::MIN, i64::MIN + 1] {
            assert_eq!(unfold_sign(fold_sign(number as u64)) as i64, number);
        }
    }

    #[test]
    fn what_is_written_is_read() {
        const PAIR: Shape = Shape { code: 7, widths: &[2, 9], tail: Tail::Bytes };
        let mut writer = Writer::new(0);
        writer.block(8, |writer| {
            writer.define(&[PAIR]);
            writer.record(5, &[u64::MAX, 0, 32]);
            writer.shaped(&[PAIR], 0, &[1 << 40, 3, 255, 0]);
        });
        let bytes = writer.finish();

        let (mut reader, mut record) = (Reader::new(&bytes), Record::default());
        assert_eq!(reader.next(&mut record).unwrap(), Item::Block(8));
        reader.enter(8).unwrap();
        assert_eq!(reader.next(&mut record).unwrap(), Item::Record(5));
        assert_eq!(record.fields, [u64::MAX, 0, 32]);
        assert_eq!(reader.next(&mut record).unwrap(), Item::Record(7));
        assert_eq!(record.fields, [1 << 40, 3, 255, 0]);
        assert_eq!(reader.next(&mut record).unwrap(), Item::End);
    }
}

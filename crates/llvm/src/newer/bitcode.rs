//! Patches records in place. Bitcode holds offsets into itself, so no bit may move; but a number
//! may take more chunks than it needs, and so can fill the room of what is dropped.

use std::ops::Range;

pub(super) const MAGIC: &[u8] = b"BC\xc0\xde";

const BLOCK_INFO: u64 = 0;
const MODULE: u64 = 8;
const ATTRIBUTE_GROUPS: u64 = 10;
const FUNCTION: u64 = 12;
const IDENTIFICATION: u64 = 13;
const METADATA: u64 = 15;

const NEWEST_KNOWN_MAJOR: u32 = 22;
const LAST_KNOWN_ATTRIBUTE: u64 = 105;
/// It has gained a size.
const DEAD_ON_RETURN: u64 = 103;
/// The codes of `DIBasicType` and `DICompileUnit`, and how many fields LLVM 22 allows them.
const METADATA_FIELDS: [(u64, usize); 2] = [(15, 9), (20, 23)];
/// The width of a chunk in a record without an abbreviation.
const CHUNK: usize = 6;

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(usize),
    Variable(usize),
    Array,
    Char6,
    Blob,
}

type Abbreviation = Vec<Encoding>;

/// A number of a record, and the bits that hold it.
#[derive(Clone)]
struct Field {
    value: u64,
    bits: Range<usize>,
}

struct Stream<'a> {
    input: &'a [u8],
    position: usize,
    /// The abbreviations that every block of a kind starts with.
    shared: Vec<(u64, Abbreviation)>,
    patches: Vec<Field>,
}

/// None if the producer is not newer, or the stream is damaged, which LLVM will then report.
pub(super) fn respell(input: &[u8]) -> Option<Vec<u8>> {
    let mut stream =
        Stream { input, position: MAGIC.len() * 8, shared: Vec::new(), patches: Vec::new() };
    for expected in [IDENTIFICATION, MODULE] {
        (stream.fixed(2)? == 1 && stream.variable(8)? == expected).then_some(())?;
        stream.block(expected, 0)?;
    }
    let mut output = input.to_vec();
    for Field { mut value, bits } in stream.patches {
        for start in bits.clone().step_by(CHUNK) {
            let chunk = value & 31 | u64::from(start + CHUNK < bits.end) << 5;
            for (bit, at) in (start..start + CHUNK).enumerate() {
                output[at / 8] =
                    output[at / 8] & !(1 << (at % 8)) | ((chunk >> bit & 1) as u8) << (at % 8);
            }
            value >>= 5;
        }
    }
    Some(output)
}

impl Stream<'_> {
    fn fixed(&mut self, width: usize) -> Option<u64> {
        (width <= 32).then_some(())?;
        let bytes = self.input.get(self.position / 8..(self.position + width).div_ceil(8))?;
        let window = bytes.iter().rfold(0, |window, &byte| window << 8 | u64::from(byte));
        let value = window >> (self.position % 8) & ((1 << width) - 1);
        self.position += width;
        Some(value)
    }

    fn variable(&mut self, width: usize) -> Option<u64> {
        let payload = width.checked_sub(1).filter(|&payload| payload > 0)?;
        let mut value = 0;
        for shift in (0..64).step_by(payload) {
            let chunk = self.fixed(width)?;
            value |= (chunk & !(1 << payload)) << shift;
            if chunk >> payload == 0 {
                return Some(value);
            }
        }
        None
    }

    fn field(&mut self) -> Option<Field> {
        let start = self.position;
        Some(Field { value: self.variable(CHUNK)?, bits: start..self.position })
    }

    /// Moves on by `bytes`, and then to the next word.
    fn skip(&mut self, bytes: u64) -> Option<()> {
        let bytes = usize::try_from(bytes).ok().filter(|&bytes| bytes <= self.input.len())?;
        self.position = (self.position + bytes * 8).next_multiple_of(32);
        Some(())
    }

    /// Reads the block `kind`, whose number has just been read.
    fn block(&mut self, kind: u64, depth: u32) -> Option<()> {
        let width = self.variable(4)? as usize;
        self.skip(0)?;
        let words = self.fixed(32)?;
        if depth > 2
            || !matches!(
                kind,
                BLOCK_INFO | MODULE | ATTRIBUTE_GROUPS | FUNCTION | IDENTIFICATION | METADATA
            )
        {
            return self.skip(words * 4);
        }
        let mut abbreviations: Vec<_> = self
            .shared
            .iter()
            .filter(|shared| shared.0 == kind)
            .map(|shared| shared.1.clone())
            .collect();
        let mut described = 0;
        loop {
            match self.fixed(width)? {
                0 => return self.skip(0),
                1 => self.variable(8).and_then(|inner| self.block(inner, depth + 1))?,
                2 if kind == BLOCK_INFO => {
                    self.abbreviation().map(|new| self.shared.push((described, new)))?
                }
                2 => abbreviations.push(self.abbreviation()?),
                3 => {
                    let (code, count) = (self.field()?.value, self.field()?);
                    let fields =
                        (0..count.value).map(|_| self.field()).collect::<Option<Vec<_>>>()?;
                    match kind {
                        BLOCK_INFO if code == 1 => described = fields.first()?.value,
                        ATTRIBUTE_GROUPS => self.blank_new_attributes(fields.get(2..)?)?,
                        METADATA => self.drop_new_fields(code, count, &fields),
                        _ => {}
                    }
                }
                id => {
                    let values = self.abbreviated(abbreviations.get(id as usize - 4)?)?;
                    if let (IDENTIFICATION, [1, producer @ ..]) = (kind, &values[..]) {
                        is_newer(producer).then_some(())?;
                    }
                }
            }
        }
    }

    fn abbreviation(&mut self) -> Option<Abbreviation> {
        let count = self.variable(5)?;
        let encoding = |_| {
            if self.fixed(1)? == 1 {
                return self.variable(8).map(Encoding::Literal);
            }
            match self.fixed(3)? {
                1 => Some(Encoding::Fixed(self.variable(5)? as usize)),
                2 => Some(Encoding::Variable(self.variable(5)? as usize)),
                3 => Some(Encoding::Array),
                4 => Some(Encoding::Char6),
                5 => Some(Encoding::Blob),
                _ => None,
            }
        };
        (0..count).map(encoding).collect()
    }

    fn scalar(&mut self, encoding: Encoding) -> Option<u64> {
        const CHAR6: &[u8; 64] =
            b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match encoding {
            Encoding::Literal(value) => Some(value),
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Char6 => Some(CHAR6[self.fixed(6)? as usize].into()),
            Encoding::Array | Encoding::Blob => None,
        }
    }

    fn abbreviated(&mut self, abbreviation: &[Encoding]) -> Option<Vec<u64>> {
        let (mut values, mut encodings) = (Vec::new(), abbreviation.iter().copied());
        while let Some(encoding) = encodings.next() {
            match encoding {
                Encoding::Array => {
                    // Elements that take no room would let a short input ask for much.
                    let element = encodings.next().filter(|element| {
                        !matches!(element, Encoding::Literal(_) | Encoding::Fixed(0))
                    })?;
                    for _ in 0..self.variable(CHUNK)? {
                        values.push(self.scalar(element)?);
                    }
                }
                Encoding::Blob => {
                    let len = self.variable(CHUNK)?;
                    self.skip(0).and_then(|()| self.skip(len))?;
                }
                _ => values.push(self.scalar(encoding)?),
            }
        }
        Some(values)
    }

    /// Turns each attribute that LLVM 22 would refuse into a string that means nothing.
    fn blank_new_attributes(&mut self, mut fields: &[Field]) -> Option<()> {
        let past_nul = |fields: &[Field], start: usize| {
            Some(start + fields.get(start..)?.iter().position(|field| field.value == 0)? + 1)
        };
        while let [form, key, ..] = fields {
            let range = |at: usize, width: u64| {
                if width <= 64 {
                    Some(2)
                } else {
                    Some(
                        1 + fields.get(at)?.value as u32 as usize
                            + (fields.get(at)?.value >> 32) as usize,
                    )
                }
            };
            let len = match form.value {
                0 | 5 => 2,
                1 | 6 => 3,
                3 => past_nul(fields, 1)?,
                4 => past_nul(fields, past_nul(fields, 1)?)?,
                7 => 3 + range(3, fields.get(2)?.value)?,
                8 => 4usize.checked_add((fields.get(2)?.value as usize).checked_mul(2)?)?,
                _ => return None,
            };
            let own = fields.get(..len)?;
            if form.value < 2
                && (key.value > LAST_KNOWN_ATTRIBUTE
                    || (form.value, key.value) == (1, DEAD_ON_RETURN))
            {
                let spelling: &[u64] = if len == 2 { &[3, 0] } else { &[3, b'x' as u64, 0] };
                self.patches.extend(
                    own.iter()
                        .zip(spelling)
                        .map(|(field, &value)| Field { value, ..field.clone() }),
                );
            }
            fields = &fields[len..];
        }
        Some(())
    }

    fn drop_new_fields(&mut self, code: u64, count: Field, fields: &[Field]) {
        let known = METADATA_FIELDS.iter().find(|known| known.0 == code && known.1 < fields.len());
        if let (Some(&(_, known)), Some(last)) = (known, fields.last()) {
            let kept = &fields[known - 1];
            self.patches.push(Field { value: known as u64, ..count });
            self.patches.push(Field { value: kept.value, bits: kept.bits.start..last.bits.end });
        }
    }
}

/// The producer reads like `LLVM23.1.3`.
fn is_newer(producer: &[u64]) -> bool {
    let producer: String = producer.iter().map(|&code| char::from(code as u8)).collect();
    let major = producer
        .strip_prefix("LLVM")
        .and_then(|version| version.split('.').next()?.parse::<u32>().ok());
    major.is_some_and(|major| major > NEWEST_KNOWN_MAJOR)
}

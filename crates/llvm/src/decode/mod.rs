//! Reads the bitcode of any LLVM from 14 on into the model.

mod attributes;
mod body;
mod constants;
mod fields;
mod instructions;
mod metadata;
mod symbols;
mod types;

use rspv_ir::{Error, ErrorKind, LlvmVersion, Position, Result, limits};

use crate::bitstream::{Item, MAGIC, Reader, Record};
use crate::fault::damaged;
use crate::model::{AttributeList, Names};
use crate::versions::changes;
use crate::versions::codes::{block, entry, module};
use crate::{Module, TypeId, ValueId};
use fields::Fields;

/// What a wrapper around bitcode starts with.
const WRAPPER: &[u8; 4] = &0x0b17_c0de_u32.to_le_bytes();

/// Whether `bytes` start as bitcode does, bare or in a wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER)
}

/// Reads bitcode, and does not verify it.
///
/// What means nothing to SPIR-V is dropped: module assembly, comdats, DLL storage, garbage collectors, prefix and
/// prologue data, `!tbaa`, debug labels and assignments, the order of uses, and summaries. Names
/// that are not UTF-8 are converted lossily.
pub fn decode(bytes: &[u8]) -> Result<Module> {
    limits::INPUT_BYTES.check(bytes.len())?;
    let bytes = unwrapped(bytes).ok_or_else(|| damaged("it does not start as bitcode does"))?;
    let mut decoder = Decoder::new(bytes);
    let read = decoder.find_strings().and_then(|()| decoder.read_file(bytes));
    read.map_err(|error| error.at(|| Position::Byte(decoder.stream.offset() as u64)))?;
    changes::upgrade(&mut decoder.module)?;
    Ok(decoder.module)
}

fn unwrapped(bytes: &[u8]) -> Option<&[u8]> {
    let word =
        |index: usize| Some(u32::from_le_bytes(*bytes.get(index * 4..)?.first_chunk()?) as usize);
    let bare =
        if bytes.starts_with(WRAPPER) { bytes.get(word(2)?..)?.get(..word(3)?)? } else { bytes };
    bare.starts_with(MAGIC).then_some(bare)
}

/// A value as the file numbers it.
#[derive(Clone, Copy)]
struct Operand {
    id: ValueId,
    ty: TypeId,
}

/// The module so far, and what each number of the file stands for in it.
struct Decoder<'a> {
    stream: Reader<'a>,
    module: Module,
    producer: String,
    strings: &'a [u8],
    types: Vec<TypeId>,
    /// Whether any type is one of LLVM 23's bytes, which are read as integers.
    has_bytes: bool,
    values: Vec<Operand>,
    groups: attributes::Groups,
    attribute_lists: Vec<AttributeList>,
    bundle_tags: Vec<usize>,
    sync_scopes: Vec<u8>,
    symbols: symbols::Pending,
    metadata: metadata::Numbering,
    body: body::Body,
}

impl<'a> Decoder<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Decoder {
            stream: Reader::new(bytes),
            module: Module::default(),
            producer: String::new(),
            strings: &[],
            types: Vec::new(),
            has_bytes: false,
            values: Vec::new(),
            groups: Default::default(),
            attribute_lists: Vec::new(),
            bundle_tags: Vec::new(),
            sync_scopes: Vec::new(),
            symbols: Default::default(),
            metadata: Default::default(),
            body: Default::default(),
        }
    }

    /// The id of the next block of the file. Padding may follow the last.
    fn next_top_block(&mut self) -> Result<Option<u32>> {
        if self.stream.room() < 64 {
            return Ok(None);
        }
        match self.stream.next(&mut Record::default())? {
            Item::Block(id) => Ok(Some(id)),
            _ => Err(damaged("a record stands outside every block")),
        }
    }

    /// The names of symbols come after their module.
    fn find_strings(&mut self) -> Result<()> {
        let mut modules = 0;
        while let Some(id) = self.next_top_block()? {
            modules += u32::from(id == block::MODULE);
            match id {
                block::STRINGS if modules > 1 => {
                    return Err(Error::unsupported(
                        "The bitcode holds several modules; link them first",
                    ));
                }
                block::STRINGS => {
                    let mut record = Record::default();
                    self.stream.enter(id)?;
                    while self.stream.next_record(&mut record)?.is_some() {}
                    self.strings = record.blob;
                    break;
                }
                _ => self.stream.skip(id)?,
            }
        }
        Ok(())
    }

    /// Reads the module twice over: first its types alone, as some producers put attributes, which
    /// name types, before them.
    fn read_file(&mut self, bytes: &'a [u8]) -> Result<()> {
        self.enter_module(bytes)?;
        self.find_types()?;
        self.enter_module(bytes)?;
        self.read_module()
    }

    fn enter_module(&mut self, bytes: &'a [u8]) -> Result<()> {
        self.stream = Reader::new(bytes);
        loop {
            match self.next_top_block()?.ok_or_else(|| damaged("it holds no module"))? {
                block::IDENTIFICATION => self.each_record(block::IDENTIFICATION, Self::identify)?,
                block::MODULE => return self.stream.enter(block::MODULE),
                id => self.stream.skip(id)?,
            }
        }
    }

    fn find_types(&mut self) -> Result<()> {
        let (mut record, mut format) = (Record::default(), None);
        loop {
            match self.stream.next(&mut record)? {
                Item::Record(module::VERSION) => format = record.fields.first().copied(),
                Item::Record(_) => {}
                Item::Block(block::TYPES) | Item::End if format != Some(module::FORMAT) => {
                    return Err(self.unknown("a module as LLVM wrote it before release 5"));
                }
                Item::Block(block::TYPES) => return self.read_types(),
                Item::Block(id) => self.stream.skip(id)?,
                Item::End => return Ok(()),
            }
        }
    }

    /// Gives `read` each record of the block whose id has just been read.
    #[inline]
    fn each_record(
        &mut self,
        id: u32,
        mut read: impl FnMut(&mut Self, u32, Fields<'_>) -> Result<()>,
    ) -> Result<()> {
        self.stream.enter(id)?;
        let mut record = Record { fields: std::mem::take(&mut self.body.spare_fields), blob: &[] };
        while let Some(code) = self.stream.next_record(&mut record)? {
            read(self, code, Fields::of(&record))?;
        }
        self.body.spare_fields = record.fields;
        Ok(())
    }

    fn identify(&mut self, code: u32, mut fields: Fields<'_>) -> Result<()> {
        match code {
            entry::PRODUCER => self.producer = fields.text(),
            entry::EPOCH if fields.next()? != 0 => return Err(self.unknown("a new epoch")),
            _ => {}
        }
        Ok(())
    }

    fn read_module(&mut self) -> Result<()> {
        // An instruction takes four bytes or more. Room that is never touched costs nothing.
        self.module.reserve(self.stream.room() / 40);
        let mut record = Record::default();
        loop {
            match self.stream.next(&mut record)? {
                Item::Record(code) => self.read_module_record(code, Fields::of(&record))?,
                Item::Block(id) => self.read_module_block(id)?,
                Item::End => return self.finish_symbols(),
            }
        }
    }

    fn read_module_block(&mut self, id: u32) -> Result<()> {
        match id {
            block::ATTRIBUTE_GROUPS => self.each_record(id, Self::read_attribute_group),
            block::ATTRIBUTE_LISTS => self.each_record(id, Self::read_attribute_list),
            block::CONSTANTS => self.read_constants(),
            block::METADATA_KINDS | block::METADATA => self.read_metadata(id),
            block::FUNCTION => self.read_body(),
            block::BUNDLE_TAGS => self.each_record(id, |decoder, _, fields| {
                decoder.bundle_tags.push(place_of(&mut decoder.module.bundle_tags, fields));
                Ok(())
            }),
            block::SYNC_SCOPES => self.each_record(id, |decoder, _, fields| {
                let scope = place_of(&mut decoder.module.sync_scopes, fields).try_into();
                decoder.sync_scopes.push(scope.map_err(|_| damaged("it has too many scopes"))?);
                Ok(())
            }),
            _ => self.stream.skip(id),
        }
    }

    /// The error for something that no LLVM that rspv knows writes.
    #[cold]
    fn unknown(&self, what: impl std::fmt::Display) -> Error {
        let producer =
            if self.producer.is_empty() { "an unnamed producer" } else { &self.producer };
        let (oldest, newest) = (LlvmVersion::OLDEST_READ, LlvmVersion::NEWEST.0);
        ErrorKind::Syntax(format!(
            "The bitcode of {producer} holds {what}, which rspv does not know: it reads {oldest} to {newest}"
        ))
        .into()
    }

    #[inline]
    fn ty(&self, number: u64) -> Result<TypeId> {
        numbered(&self.types, number).ok_or_else(|| damaged("a type is not defined"))
    }

    /// A value that has been read, by its number.
    #[inline]
    fn value(&self, number: u64) -> Result<Operand> {
        numbered(&self.values, number).ok_or_else(|| damaged("a value is not defined"))
    }

    #[inline]
    fn push_value(&mut self, id: ValueId) {
        self.values.push(Operand { id, ty: self.module.values.entry(id).ty });
    }
}

#[inline]
fn numbered<T: Copy>(table: &[T], number: u64) -> Option<T> {
    table.get(usize::try_from(number).ok()?).copied()
}

fn place_of(names: &mut Names, fields: Fields<'_>) -> usize {
    names.insert_full(fields.text().into()).0
}

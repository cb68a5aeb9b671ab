//! Blocks of metadata, of its kinds, and of what is attached where.

use rspv_ir::Result;
use rspv_ir::entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use super::fields::{Fields, small};
use super::{Decoder, numbered};
use crate::bitstream::Reader;
use crate::fault::damaged;
use crate::model::{NodeData, Span};
use crate::versions::codes::metadata::*;
use crate::versions::nodes::{Form, NodeLayout};
use crate::{MetadataId, MetadataKind, Place, ValueId};

/// What a number of the file stands for.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Node(MetadataId),
    /// The number of an argument or an instruction.
    Local(u64),
    /// The numbers of other metadata, in `Numbering::arguments`.
    Arguments(Span),
}

#[derive(Default)]
pub(super) struct Numbering {
    /// It runs past `defined` where a record has named a later one.
    slots: Vec<Slot>,
    defined: usize,
    pub arguments: Vec<u64>,
    /// None for a kind that is dropped.
    kinds: FxHashMap<u64, Option<Box<str>>>,
    /// The name of the next named list.
    name: String,
}

impl Numbering {
    pub fn len(&self) -> usize {
        self.defined
    }

    /// Forgets the metadata of a function.
    pub fn truncate(&mut self, len: usize) {
        self.slots.truncate(len);
        self.defined = len;
        self.arguments.clear();
    }

    #[inline]
    pub fn slot(&self, number: u64) -> Result<Slot> {
        numbered(&self.slots, number).ok_or_else(undefined)
    }

    /// Metadata that has been read, and that names no local value.
    #[inline]
    pub fn node(&self, number: u64) -> Result<MetadataId> {
        if let Slot::Node(node) = self.slot(number)? { Ok(node) } else { Err(undefined()) }
    }

    /// The same, from one more than its number, or none from 0.
    #[inline]
    pub fn optional_node(&self, field: u64) -> Result<PackedOption<MetadataId>> {
        Ok(field.checked_sub(1).map(|number| self.node(number)).transpose()?.into())
    }
}

#[cold]
fn undefined() -> rspv_ir::Error {
    damaged("a piece of metadata is not defined")
}

impl Decoder<'_> {
    pub(super) fn read_metadata(&mut self, block: u32) -> Result<()> {
        self.each_record(block, Self::read_metadata_record)?;
        if self.metadata.slots.len() > self.metadata.defined { Err(undefined()) } else { Ok(()) }
    }

    fn read_metadata_record(&mut self, code: u32, mut fields: Fields<'_>) -> Result<()> {
        match code {
            INDEX | INDEX_OFFSET => {}
            KIND => {
                let (number, name) = (fields.next()?, fields.text());
                let is_kept = !matches!(name.as_str(), "tbaa" | "tbaa.struct" | "DIAssignID");
                self.metadata.kinds.insert(number, is_kept.then(|| name.into()));
            }
            NAME => self.metadata.name = fields.text(),
            NAMED_NODE => {
                let nodes =
                    fields.rest.iter().map(|&it| self.reference(it)).collect::<Result<Vec<_>>>()?;
                let name = std::mem::take(&mut self.metadata.name);
                self.module.metadata.named.entry(name.into()).or_default().extend(nodes);
            }
            SYMBOL_ATTACHMENT => self.read_attachments(self.value(fields.next()?)?.id, fields)?,
            STRINGS => self.read_strings(fields)?,
            VALUE => {
                match fields.array().map(|[_, number]| (number, numbered(&self.values, number)))? {
                    (_, Some(value)) if self.module.view(value.id).is_constant() => {
                        self.define(NodeData::Value(value.id))
                    }
                    (number, _) => self.define_slot(Slot::Local(number)),
                }
            }
            ARGUMENTS => {
                let start = self.metadata.arguments.len();
                self.metadata.arguments.extend_from_slice(fields.rest);
                self.define_slot(Slot::Arguments(Span::between(
                    start,
                    self.metadata.arguments.len(),
                )));
            }
            _ => self.read_node(code, fields).map(|node| self.define(node))?,
        }
        Ok(())
    }

    fn read_node(&mut self, code: u32, mut fields: Fields<'_>) -> Result<NodeData> {
        Ok(match code {
            OLD_STRING => NodeData::Text(self.module.add_text(&fields.text())),
            NODE | DISTINCT_NODE => {
                let start = self.module.metadata.operands.0.len();
                for &field in fields.rest {
                    let operand = self.optional_reference(field)?;
                    self.module.metadata.operands.0.push(operand);
                }
                NodeData::Tuple {
                    is_distinct: code == DISTINCT_NODE,
                    operands: self.module.metadata.operands.since(start),
                }
            }
            LOCATION => {
                let [head, line, column, scope, inlined_at] = fields.array()?;
                let (scope, inlined_at) =
                    (self.reference(scope)?.into(), self.optional_reference(inlined_at)?);
                let place = Place { scope, inlined_at, ..place(line, column, fields.or_zero()) };
                NodeData::Location { is_distinct: head != 0, place }
            }
            _ => match NodeLayout::of_code(code) {
                Some(layout) => self.read_described(layout, fields)?,
                None => NodeData::Missing,
            },
        })
    }

    fn read_described(&mut self, layout: &NodeLayout, mut fields: Fields<'_>) -> Result<NodeData> {
        let (start, head) = (self.module.metadata.fields.0.len(), fields.next()?);
        if head & layout.revision != layout.revision {
            return Ok(NodeData::Missing);
        }
        self.module.metadata.fields.0.push(head & !layout.measures_are_references);
        for (form, &field) in layout.forms().zip(fields.rest) {
            let field = match form {
                Form::Reference(_) => self
                    .optional_reference(field)?
                    .expand()
                    .map_or(0, |it| u64::from(it.as_u32()) + 1),
                Form::Measure if head & layout.measures_are_references != 0 => {
                    let constant = self.optional_reference(field)?.expand();
                    constant.and_then(|it| self.module.view(it).as_u64()).unwrap_or(0)
                }
                _ => field,
            };
            self.module.metadata.fields.0.push(field);
        }
        Ok(NodeData::Described {
            code: layout.code,
            fields: self.module.metadata.fields.since(start),
        })
    }

    fn read_strings(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let short = || damaged("a table of strings is too short");
        let (count, start) = (fields.next()?, fields.small()?);
        let (lengths, mut texts) = fields.blob.split_at_checked(start).ok_or_else(short)?;
        let mut lengths = Reader::numbers(lengths);
        for _ in 0..count {
            let text =
                texts.split_off(..small(lengths.next().ok_or_else(short)?)?).ok_or_else(short)?;
            let text = self.module.add_text(&String::from_utf8_lossy(text));
            self.define(NodeData::Text(text));
        }
        Ok(())
    }

    fn define(&mut self, data: NodeData) {
        match self.metadata.slots.get(self.metadata.defined) {
            Some(&Slot::Node(early)) => self.module.metadata.data[early] = data,
            _ => self.metadata.slots.push(Slot::Node(self.module.metadata.data.push(data))),
        }
        self.metadata.defined += 1;
    }

    fn define_slot(&mut self, slot: Slot) {
        match self.metadata.slots.get_mut(self.metadata.defined) {
            Some(early) => *early = slot,
            None => self.metadata.slots.push(slot),
        }
        self.metadata.defined += 1;
    }

    /// Metadata by its number, which may be that of a later record of this block.
    #[inline]
    fn reference(&mut self, number: u64) -> Result<MetadataId> {
        // A record takes two bits at the very least.
        if number > (self.metadata.defined + self.stream.room() / 2) as u64 {
            return Err(undefined());
        }
        while self.metadata.slots.len() <= number as usize {
            self.metadata.slots.push(Slot::Node(self.module.metadata.data.push(NodeData::Missing)));
        }
        self.metadata.node(number)
    }

    #[inline]
    fn optional_reference(&mut self, field: u64) -> Result<PackedOption<MetadataId>> {
        Ok(field.checked_sub(1).map(|number| self.reference(number)).transpose()?.into())
    }

    /// Pairs of a kind and a node.
    pub(super) fn read_attachments(&mut self, to: ValueId, mut fields: Fields<'_>) -> Result<()> {
        while !fields.is_empty() {
            let [kind, node] = fields.array()?;
            if let Some(kind) = self.metadata_kind(kind)? {
                let node = self.reference(node)?;
                self.module.attachments_mut(to).push((kind, node));
            }
        }
        Ok(())
    }

    /// The module learns only of kinds that are in use.
    fn metadata_kind(&mut self, number: u64) -> Result<Option<MetadataKind>> {
        let name = self
            .metadata
            .kinds
            .get(&number)
            .ok_or_else(|| damaged("a kind of metadata is not defined"))?;
        Ok(name.as_ref().map(|name| self.module.add_metadata_kind(name)))
    }
}

/// A place with no scope yet. As in LLVM, a column too large to hold is none.
#[inline]
pub(super) fn place(line: u64, column: u64, is_implicit: u64) -> Place {
    Place {
        line: line as u32,
        column: column.try_into().unwrap_or(0),
        is_implicit: is_implicit != 0,
        ..Place::default()
    }
}

//! The block of one function: its instructions, and what names, places and describes them.

use rspv_ir::{ErrorKind, Position, Result};
use smallvec::SmallVec;

use super::fields::{Fields, small};
use super::metadata::{Slot, place};
use super::{Decoder, Operand, numbered};
use crate::bitstream::{Item, Record};
use crate::fault::{damaged, ill_formed};
use crate::model::{Bundle, Cursor, Span};
use crate::versions::codes::{block, entry, function};
use crate::{BlockId, DebugRecord, Place, TypeId, ValueId};

/// The state of the function being read. Its tables serve one function after another.
#[derive(Default)]
pub(super) struct Body {
    pub cursor: Cursor,
    pub blocks: Span,
    /// The number and the stated type of each value that was used before it was read.
    pub forward: Vec<(u32, TypeId)>,
    /// The bundles of the next call.
    pub bundles: Vec<Bundle>,
    /// What a place describes.
    pub latest: Latest,
    place: Place,
    pub records: Vec<RawRecord>,
    /// The file's numbers of the instructions that are left out: calls of `llvm.dbg.*`.
    pub left_out: Vec<usize>,
    pub first_instruction: usize,
    pub operands: Vec<Operand>,
    pub spare_fields: Vec<u64>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Latest {
    #[default]
    Nothing,
    Instruction(ValueId),
    Record,
}

/// A debug record, whose values may not have been read yet.
pub(super) struct RawRecord {
    pub before: ValueId,
    pub record: DebugRecord,
    pub values: Slot,
}

/// A value that is used before it is read has a position from here on, until the function ends.
pub(super) const FORWARD: usize = 1 << 30;

impl Decoder<'_> {
    pub(super) fn read_body(&mut self) -> Result<()> {
        let function =
            self.symbols.bodies.pop_front().ok_or_else(|| damaged("a body has no function"))?;
        let (values, nodes) = (self.values.len(), self.metadata.len());
        let operands = self.module.values.operands.0.len();
        let read = self.read_function_block(function).and_then(|()| self.finish_body(operands));
        self.values.truncate(values);
        self.metadata.truncate(nodes);
        read.map_err(|error| match error.kind() {
            ErrorKind::Syntax(_) => error,
            _ => error.at(|| Position::Global(self.module.view(function).name().into())),
        })
    }

    fn read_function_block(&mut self, function: ValueId) -> Result<()> {
        self.stream.enter(block::FUNCTION)?;
        let mut record = Record::default();
        match (self.stream.next(&mut record)?, &record.fields[..]) {
            (Item::Record(function::BLOCK_COUNT), &[count, ..])
                if count <= self.stream.room() as u64 / 2 =>
            {
                self.start_body(function, count as usize)?;
            }
            _ => return Err(damaged("a function does not start with the number of its blocks")),
        }
        loop {
            match self.stream.next(&mut record)? {
                Item::Record(code) => self.read_function_record(code, Fields::of(&record))?,
                Item::Block(block::CONSTANTS) => self.read_constants()?,
                Item::Block(block::METADATA) => self.read_metadata(block::METADATA)?,
                Item::Block(id @ block::NAMES) => self.each_record(id, Self::read_name)?,
                Item::Block(id @ block::ATTACHMENTS) => {
                    self.each_record(id, |decoder, _, fields| {
                        decoder.read_attachment(function, fields)
                    })?;
                }
                Item::Block(id) => self.stream.skip(id)?,
                Item::End => return Ok(()),
            }
        }
    }

    fn start_body(&mut self, function: ValueId, blocks: usize) -> Result<()> {
        self.body.cursor = self.module.start_body(function, blocks)?;
        self.body.blocks = self.module.symbol_mut(function)?.blocks;
        self.body.first_instruction = self.module.local_count();
        (self.body.latest, self.body.place) = Default::default();
        self.body.left_out.clear();
        let parameters = self.module.view(function).parameters();
        self.stream.charge(parameters.len())?;
        self.values.extend(parameters.map(|it| Operand { id: it.id, ty: it.ty().id }));
        Ok(())
    }

    #[inline]
    fn read_function_record(&mut self, code: u32, mut fields: Fields<'_>) -> Result<()> {
        match code {
            function::PLACE => {
                let [line, column, scope, inlined_at] = fields.array()?;
                let (scope, inlined_at) =
                    (self.metadata.optional_node(scope)?, self.metadata.optional_node(inlined_at)?);
                self.body.place =
                    Place { scope, inlined_at, ..place(line, column, fields.or_zero()) };
                self.place_latest();
            }
            function::SAME_PLACE => self.place_latest(),
            function::DEBUG_LABEL | function::BLOCK_ADDRESS_USERS => {}
            function::DEBUG_VALUE
            | function::DEBUG_SIMPLE_VALUE
            | function::DEBUG_ASSIGN
            | function::DEBUG_DECLARE
            | function::DEBUG_DECLARE_VALUE => self.read_debug_record(code, fields)?,
            function::BUNDLE => self.read_bundle(fields)?,
            _ => self.read_instruction(code, fields)?,
        }
        Ok(())
    }

    #[inline]
    fn place_latest(&mut self) {
        match (self.body.latest, self.body.records.last_mut()) {
            (Latest::Instruction(instruction), _) => {
                self.module.set_place(instruction, self.body.place)
            }
            (Latest::Record, Some(raw)) => raw.record.place = self.body.place,
            _ => {}
        }
    }

    /// A record follows the instruction that it stands before.
    fn read_debug_record(&mut self, code: u32, mut fields: Fields<'_>) -> Result<()> {
        let Latest::Instruction(before) = self.body.latest else {
            return Err(damaged("a debug record has no instruction"));
        };
        let [location, variable, expression, values] = fields.array()?;
        let values = match code {
            function::DEBUG_SIMPLE_VALUE => Slot::Local(self.absolute(values).into()),
            _ => self.metadata.slot(values)?,
        };
        let place = self.module.view(self.metadata.node(location)?).as_place().unwrap_or_default();
        self.add_record(
            before,
            place,
            [variable, expression],
            values,
            code == function::DEBUG_DECLARE,
        )
    }

    pub(super) fn add_record(
        &mut self,
        before: ValueId,
        place: Place,
        nodes: [u64; 2],
        values: Slot,
        is_address: bool,
    ) -> Result<()> {
        let (variable, expression) = (self.metadata.node(nodes[0])?, self.metadata.node(nodes[1])?);
        let is_list = matches!(values, Slot::Arguments(_));
        let record = DebugRecord {
            variable,
            expression,
            place,
            values: SmallVec::new(),
            is_address,
            is_list,
        };
        self.body.records.push(RawRecord { before, record, values });
        Ok(())
    }

    fn read_name(&mut self, code: u32, mut fields: Fields<'_>) -> Result<()> {
        match (code, fields.next()?) {
            (entry::VALUE_NAME, number) => {
                let value = Some(self.value(number)?.id).filter(|value| value.is_local());
                value.into_iter().for_each(|value| self.module.set_name(value, &fields.text()));
            }
            (entry::BLOCK_NAME, number) => {
                self.module.name_block(BlockId::from_u32(self.block(number)?), &fields.text())
            }
            _ => {}
        }
        Ok(())
    }

    fn read_attachment(&mut self, function: ValueId, mut fields: Fields<'_>) -> Result<()> {
        if fields.rest.len().is_multiple_of(2) {
            return self.read_attachments(function, fields);
        }
        let number: u32 = fields.small()?;
        let Err(left_out) = self.body.left_out.binary_search(&(number as usize)) else {
            return Ok(());
        };
        let position = self.body.first_instruction + number as usize - left_out;
        if position >= self.module.local_count() {
            return Err(damaged("metadata is attached to no instruction"));
        }
        self.read_attachments(ValueId::local(position), fields)
    }

    #[inline]
    pub(super) fn block(&self, number: u64) -> Result<u32> {
        match small::<u32>(number)? {
            number if number < self.body.blocks.len => Ok(self.body.blocks.start + number),
            _ => Err(damaged("a block is not defined")),
        }
    }

    fn finish_body(&mut self, first_operand: usize) -> Result<()> {
        if self.body.cursor.block().is_some() || !self.body.bundles.is_empty() {
            return Err(ill_formed("a block does not end in a terminator"));
        }
        if !self.body.forward.is_empty() {
            for operand in &mut self.module.values.operands.0[first_operand..] {
                if let Some(index) = operand.position().checked_sub(FORWARD) {
                    let (number, ty) = self.body.forward[index];
                    let real = numbered(&self.values, number.into()).filter(|real| real.ty == ty);
                    *operand =
                        real.ok_or_else(|| damaged("a value is not defined as it was used"))?.id;
                }
            }
            self.body.forward.clear();
        }
        let mut records = std::mem::take(&mut self.body.records);
        records.drain(..).try_for_each(|raw| self.finish_record(raw))?;
        self.body.records = records;
        Ok(())
    }

    fn finish_record(&mut self, RawRecord { before, mut record, values }: RawRecord) -> Result<()> {
        let one = |decoder: &Self, slot| match slot {
            Slot::Local(number) => decoder.value(number).map(|value| Some(value.id)),
            Slot::Node(node) => Ok(decoder.module.view(node).as_value().map(|value| value.id)),
            Slot::Arguments(_) => Err(damaged("a list of values holds another")),
        };
        match values {
            Slot::Arguments(span) => {
                self.stream.charge(span.len as usize)?;
                for &number in &self.metadata.arguments[span.range()] {
                    record.values.extend(one(self, self.metadata.slot(number)?)?);
                }
            }
            _ => record.values.extend(one(self, values)?),
        }
        if before.position() < self.module.local_count() {
            self.module.add_record(before, record);
        }
        Ok(())
    }
}

//! The block of one function: its instructions, and what names, places and describes them.

use rspv_ir::Result;

use super::Encoder;
use super::instructions::SHAPES;
use crate::bitstream::{Shape, Tail, Writer};
use crate::versions::codes::{block, entry, function::*, metadata};
use crate::versions::since;
use crate::{DebugRecord, Place, Value, ValueId};

pub(super) const NAME_SHAPES: &[Shape] = &[
    Shape { code: entry::VALUE_NAME, widths: &[8], tail: Tail::Bytes },
    Shape { code: entry::BLOCK_NAME, widths: &[6], tail: Tail::Bytes },
];

/// The numbers of the function being written.
#[derive(Default)]
pub(super) struct Numbering {
    first_local: usize,
    pub first_block: u32,
    /// Of each argument and instruction. One with no result has that of the next.
    locals: Vec<u32>,
    /// That of the current instruction.
    pub current: u32,
    /// For each debug record, the numbers of the metadata for its location and for its values.
    records: std::collections::VecDeque<[u64; 2]>,
    place: Option<Place>,
    /// How many records of instructions have been written.
    count: u64,
}

impl<'a> Encoder<'a> {
    pub(super) fn write_body(&mut self, out: &mut Writer, function: Value<'a>) -> Result<()> {
        self.number_locals(function);
        out.record(BLOCK_COUNT, &[function.blocks().len() as u64]);
        if function.instructions().any(|it| it.debug_records().next().is_some()) {
            out.block(block::METADATA, |out| self.write_record_parts(out, function));
        }
        let mut described = Vec::new();
        for instruction in function.instructions() {
            self.body.current = self.number(instruction.id);
            let has_records = self.version >= since::DEBUG_RECORDS;
            instruction
                .debug_records()
                .filter(|_| !has_records)
                .for_each(|it| self.write_debug_call(out, it));
            self.write_instruction(out, instruction)
                .map_err(|error| error.at(|| function.position_of(instruction)))?;
            described.extend(instruction.has_metadata().then_some((self.body.count, instruction)));
            self.finish_instruction(out, instruction.place());
            instruction
                .debug_records()
                .filter(|_| has_records)
                .for_each(|it| self.write_debug_record(out, it));
        }
        self.write_local_names(out, function);
        if function.has_metadata() || !described.is_empty() {
            out.block(block::ATTACHMENTS, |out| {
                self.write_attachments(out, entry::ATTACHMENT, None, function);
                described.iter().for_each(|&(number, it)| {
                    self.write_attachments(out, entry::ATTACHMENT, Some(number), it)
                });
            });
        }
        Ok(())
    }

    fn number_locals(&mut self, function: Value<'_>) {
        let (body, void, mut next) = (&mut self.body, self.module.void_type(), self.global_count);
        (body.first_local, body.place, body.count) = (function.locals().start, None, 0);
        body.first_block = function.blocks().next().map_or(0, |entry| entry.id.as_u32());
        body.locals.clear();
        body.locals.extend(self.module.values.entries[1][function.locals()].iter().map(|entry| {
            next += u32::from(entry.ty != void);
            next - u32::from(entry.ty != void)
        }));
    }

    #[inline]
    pub(super) fn number(&self, value: ValueId) -> u32 {
        match value.is_local() {
            true => self.body.locals[value.position() - self.body.first_local],
            false => self.globals[value.position()],
        }
    }

    #[inline]
    fn finish_instruction(&mut self, out: &mut Writer, place: Option<Place>) {
        self.body.count += 1;
        match place {
            Some(own) if self.body.place.replace(own) != place => {
                out.fitted(SHAPES, PLACE, &self.place_fields(own))
            }
            Some(_) => out.fitted(SHAPES, SAME_PLACE, &[]),
            None => {}
        }
    }

    /// The locations and the values of debug records are metadata of their function.
    fn write_record_parts(&mut self, out: &mut Writer, function: Value<'_>) {
        let mut numbers = u64::from(self.node_count)..;
        let mut next = || numbers.next().unwrap_or(0);
        let mut latest = None;
        for record in function.instructions().flat_map(Value::debug_records) {
            if self.version >= since::DEBUG_RECORDS
                && latest.is_none_or(|(place, _)| place != record.place)
            {
                self.write_location(out, false, record.place);
                latest = Some((record.place, next()));
            }
            let mut values = smallvec::SmallVec::<[u64; 2]>::new();
            for &value in &record.values {
                self.write_value(out, self.module.view(value), self.number(value).into());
                values.push(next());
            }
            let all = match values[..] {
                [only] if !record.is_list => only,
                _ => {
                    out.record(
                        if record.is_list { metadata::ARGUMENTS } else { metadata::NODE },
                        &values,
                    );
                    next()
                }
            };
            self.body.records.push_back([latest.map_or(0, |(_, number)| number), all]);
        }
    }

    /// The numbers of the location, the variable, the expression and the values of the next record.
    fn record_fields(&mut self, record: &DebugRecord) -> [u64; 4] {
        let [location, values] = self.body.records.pop_front().unwrap_or_default();
        let [variable, expression] =
            [record.variable, record.expression].map(|it| self.node_number(it).unwrap_or(0));
        [location, variable, expression, values]
    }

    fn write_debug_record(&mut self, out: &mut Writer, record: &DebugRecord) {
        let fields = self.record_fields(record);
        out.record(if record.is_address { DEBUG_DECLARE } else { DEBUG_VALUE }, &fields);
    }

    fn write_debug_call(&mut self, out: &mut Writer, record: &DebugRecord) {
        let [_, variable, expression, values] = self.record_fields(record);
        if let Some((callee, ty)) = self.debug_functions[usize::from(record.is_address)]
            .and_then(|it| Some((it, it.inner_type()?)))
        {
            let [callee, values, variable, expression] =
                [self.global_number(callee.id), values, variable, expression]
                    .map(|it| self.distance(it as u32));
            out.fitted(
                SHAPES,
                CALL,
                &[0, CALL_HAS_TYPE, self.type_number(ty.id), callee, values, variable, expression],
            );
            self.finish_instruction(out, Some(record.place));
        }
    }

    fn write_local_names(&mut self, out: &mut Writer, function: Value<'_>) {
        let named = function
            .locals()
            .take_while(|&position| position < self.module.values.local_names.len());
        let values = named
            .map(|it| function.at(ValueId::local(it)))
            .map(|it| (entry::VALUE_NAME, self.number(it.id), it.name()));
        let blocks = (0..)
            .zip(function.blocks())
            .map(|(number, block)| (entry::BLOCK_NAME, number, block.name()));
        let mut names = values.chain(blocks).filter(|(_, _, name)| !name.is_empty()).peekable();
        if names.peek().is_some() {
            let mut fields = Vec::new();
            out.block(block::NAMES, |out| {
                for (code, number, name) in names {
                    fields.clear();
                    fields.extend([number.into()].into_iter().chain(name.bytes().map(u64::from)));
                    out.fitted(NAME_SHAPES, code, &fields);
                }
            });
        }
    }
}

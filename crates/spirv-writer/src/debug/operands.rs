//! Spells an instruction from the dialect's table, with the strings and constants that it needs.

use crate::sections::{MAX_TEXT_BYTES, Section, begin, finish};
use crate::writer::Writer;
use rspv_ir::debug::dialect::{Codes, Form, Instruction, Slot};
use rspv_ir::debug::{Datum, Field, Node};
use rspv_ir::stream::MAX_WORDS;
use rspv_ir::{DebugDialect, Op, Operand, Result, StorageClass, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::borrow::Cow;

pub type Words = SmallVec<[u32; 16]>;

/// What an operand says in place of the node's own field.
#[derive(Clone, Copy)]
pub enum Argument<'m, 'a> {
    Absent,
    Number(u64),
    Text(&'m str),
    Id(u32),
    Ids(&'a [u32]),
}

/// What is written once, and named by many instructions.
#[derive(Default)]
pub struct Shared<'m> {
    strings: FxHashMap<Cow<'m, str>, u32>,
    /// By value, and by whether they have 64 bits.
    constants: FxHashMap<(u64, bool), u32>,
    int_types: [u32; 2],
    bool_type: u32,
    booleans: [u32; 2],
    void: u32,
    none: u32,
    undefined: u32,
}

/// As much of `text` as fits one instruction after `taken` other bytes.
pub fn fitting(text: &str, taken: usize) -> &str {
    let text = text.split('\0').next().unwrap_or_default();
    &text[..text.floor_char_boundary(MAX_TEXT_BYTES - taken)]
}

impl<'m> Writer<'m> {
    /// Writes `instruction` outside functions, for `node` but with `parts` in place of its fields.
    pub(super) fn put(
        &mut self,
        instruction: Instruction,
        node: Option<Node>,
        parts: &[(Field, Argument<'m, '_>)],
    ) -> Result<u32> {
        let words = self.spell(self.debug.dialect, instruction, node, parts)?;
        self.put_words(instruction, 0, &words)
    }

    /// Writes an instruction outside functions, with a new id unless `id` is not 0.
    pub(super) fn put_words(
        &mut self,
        instruction: Instruction,
        id: u32,
        words: &[u32],
    ) -> Result<u32> {
        self.void()?;
        let mut out = std::mem::take(&mut self.sections[Section::Extended]);
        let id = self.append(&mut out, instruction, id, words);
        self.sections[Section::Extended] = out;
        id
    }

    /// Appends an instruction. A list that is too long for one loses its end.
    pub(super) fn append(
        &mut self,
        out: &mut Vec<u32>,
        instruction: Instruction,
        id: u32,
        words: &[u32],
    ) -> Result<u32> {
        let id = if id == 0 { self.new_ids(1) } else { id };
        let head = [self.void()?, id, self.import(self.debug.dialect.set())?, instruction as u32];
        let start = begin(out);
        out.extend_from_slice(&head);
        out.extend_from_slice(&words[..words.len().min(MAX_WORDS - 1 - head.len())]);
        finish(out, start, Op::ExtInst).map(|()| id)
    }

    /// The operands of `instruction` as `layout` has them.
    pub(super) fn spell(
        &mut self,
        layout: DebugDialect,
        instruction: Instruction,
        node: Option<Node>,
        parts: &[(Field, Argument<'m, '_>)],
    ) -> Result<Words> {
        let (mut words, mut needed) = (Words::new(), 0);
        for slot in instruction.slots(layout) {
            let own = node.map_or(Datum::None, |node| self.graph().get(node, slot.field));
            let given = parts.iter().find(|part| part.0 == slot.field).map(|part| part.1);
            let is_absent =
                given.map_or(own == Datum::None, |given| matches!(given, Argument::Absent));
            match given {
                _ if is_absent && slot.optional => words.push(self.none()?),
                Some(Argument::Id(id)) => words.push(id),
                Some(Argument::Ids(ids)) => words.extend_from_slice(ids),
                Some(Argument::Text(text)) => words.push(self.text(text)?),
                Some(Argument::Number(number)) => {
                    words.push(self.operand(slot, node, number.into())?)
                }
                Some(Argument::Absent) => words.push(self.operand(slot, node, Datum::None)?),
                None if slot.form == Form::Rest => {
                    for &item in self.graph().items(own) {
                        words.push(self.any(item)?);
                    }
                }
                None => words.push(self.operand(slot, node, own)?),
            }
            if !(is_absent && slot.optional) {
                needed = words.len();
            }
        }
        words.truncate(needed);
        Ok(words)
    }

    fn operand(&mut self, slot: Slot, node: Option<Node>, datum: Datum) -> Result<u32> {
        let (graph, number) = (self.graph(), datum.number().unwrap_or(0));
        let field = |field| node.map_or(0, |node| graph.number(node, field) as u32);
        match slot.form {
            Form::Text => self.text(graph.string(datum)),
            Form::Number => self.number(number as u32),
            Form::Code(Codes::StorageClass) => {
                let class = self.pointer_class(number);
                self.number(class)
            }
            Form::Code(codes) => self.number(codes.encode(self.debug.dialect, number).unwrap_or(0)),
            Form::Boolean(flag) => self.boolean(number & flag != 0),
            Form::Constant => self.constant(number),
            Form::Source => self.source_at(datum.node(), field(Field::Line), field(Field::Column)),
            Form::Parent => Ok(self.parent(datum.node(), node)),
            Form::Type => self.any(datum.node().filter(|&ty| graph.kind(ty).is_type()).into()),
            Form::Any | Form::Rest => self.any(datum),
        }
    }

    /// A storage class that is a literal needs its capability, which only OpenCL's own may add.
    fn pointer_class(&mut self, space: u64) -> u32 {
        const GENERIC: u64 = 4;
        let is_literal = !self.debug.dialect.is_non_semantic();
        let class = Codes::StorageClass.encode(self.debug.dialect, space);
        class
            .filter(|&class| {
                !is_literal
                    || space <= GENERIC && self.needs.enumerant(StorageClass::KIND, class).is_ok()
            })
            .unwrap_or(StorageClass::Function.0)
    }

    /// The id of what has been written for `datum`, or else of `DebugInfoNone`.
    pub(super) fn any(&mut self, datum: Datum) -> Result<u32> {
        let id = match datum {
            Datum::Number(number) => self.constant(number)?,
            Datum::Text(_) => self.text(self.graph().string(datum))?,
            Datum::Node(node) => self.debug.progress[node].reference(),
            Datum::Global(global) => self.globals.state(global).id,
            Datum::None | Datum::List(_) => 0,
        };
        if id == 0 { self.none() } else { Ok(id) }
    }

    /// The id of the nearest scope that has been written, or else of the unit of `child`.
    pub(super) fn parent(&self, scope: Option<Node>, child: Option<Node>) -> u32 {
        let scope = scope.and_then(|scope| self.debug.parents[scope].expand());
        let unit = child.and_then(|child| self.graph().node(child, Field::Unit));
        let mut ids = [scope, unit, self.debug.unit]
            .into_iter()
            .flatten()
            .map(|node| self.debug.progress[node].reference());
        ids.find(|&id| id != 0).unwrap_or(0)
    }

    pub(super) fn text(&mut self, text: impl Into<Cow<'m, str>>) -> Result<u32> {
        let text = text.into();
        if let Some(&id) = self.debug.shared.strings.get(&text) {
            return Ok(id);
        }
        let id = self.string(fitting(&text, 0))?;
        self.debug.shared.strings.insert(text, id);
        Ok(id)
    }

    /// A literal, or the id of a constant where the dialect has no literals.
    #[inline]
    pub(super) fn number(&mut self, number: u32) -> Result<u32> {
        if self.debug.dialect.is_non_semantic() {
            self.sized_constant(number.into(), false)
        } else {
            Ok(number)
        }
    }

    /// A constant of 32 bits if that is enough. Shaders get no other, as it would need a feature.
    pub(super) fn constant(&mut self, value: u64) -> Result<u32> {
        self.sized_constant(value, value > u32::MAX.into())
    }

    pub(super) fn sized_constant(&mut self, value: u64, is_wide: bool) -> Result<u32> {
        if let Some(&id) = self.debug.shared.constants.get(&(value, is_wide)) {
            return Ok(id);
        }
        let has_high_word = is_wide && self.module.target.has_all_integers;
        let halves = [value as u32, (value >> 32) as u32];
        let words = &halves[..1 + usize::from(has_high_word)];
        let ty = self.int_type(has_high_word)?;
        let id = self.declared(Section::IntConstants, Op::Constant, Some(ty), words)?;
        self.debug.shared.constants.insert((value, is_wide), id);
        Ok(id)
    }

    fn int_type(&mut self, is_wide: bool) -> Result<(Option<Type>, u32)> {
        let words = [32 << u32::from(is_wide), 0];
        if self.debug.shared.int_types[usize::from(is_wide)] == 0 {
            if is_wide {
                self.needs.capability(rspv_ir::Capability::Int64)?;
            }
            self.debug.shared.int_types[usize::from(is_wide)] =
                self.declared(Section::IntTypes, Op::TypeInt, None, &words)?;
        }
        let own = self.module.interned(Op::TypeInt, None, &words.map(Operand::Word));
        Ok((own.map(Type), self.debug.shared.int_types[usize::from(is_wide)]))
    }

    #[inline]
    pub(super) fn void(&mut self) -> Result<u32> {
        if self.debug.shared.void == 0 {
            self.debug.shared.void = self.declared(Section::Types, Op::TypeVoid, None, &[])?;
        }
        Ok(self.debug.shared.void)
    }

    fn boolean(&mut self, value: bool) -> Result<u32> {
        if self.debug.shared.bool_type == 0 {
            self.debug.shared.bool_type = self.declared(Section::Types, Op::TypeBool, None, &[])?;
        }
        if self.debug.shared.booleans[usize::from(value)] == 0 {
            let ty = (
                self.module.interned(Op::TypeBool, None, &[]).map(Type),
                self.debug.shared.bool_type,
            );
            let op = if value { Op::ConstantTrue } else { Op::ConstantFalse };
            self.debug.shared.booleans[usize::from(value)] =
                self.declared(Section::Values, op, Some(ty), &[])?;
        }
        Ok(self.debug.shared.booleans[usize::from(value)])
    }

    /// The value of a variable that is optimised out.
    pub(super) fn undefined(&mut self) -> Result<u32> {
        if self.debug.shared.undefined == 0 {
            let ty = self.int_type(false)?;
            self.debug.shared.undefined =
                self.declared(Section::Values, Op::Undef, Some(ty), &[])?;
        }
        Ok(self.debug.shared.undefined)
    }

    pub(super) fn none(&mut self) -> Result<u32> {
        if self.debug.shared.none == 0 {
            self.debug.shared.none = self.put_words(Instruction::InfoNone, 0, &[])?;
        }
        Ok(self.debug.shared.none)
    }

    /// The id of the module's own type or constant of this form, or else of a new one.
    fn declared(
        &mut self,
        section: Section,
        op: Op,
        ty: Option<(Option<Type>, u32)>,
        words: &[u32],
    ) -> Result<u32> {
        let operands: SmallVec<[_; 2]> = words.iter().copied().map(Operand::Word).collect();
        if let Some(own) = self.module.interned(op, ty.and_then(|ty| ty.0), &operands) {
            return self.global(own);
        }
        let id = self.new_ids(1);
        let all: Words =
            ty.map(|ty| ty.1).into_iter().chain([id]).chain(words.iter().copied()).collect();
        self.sections.put(section, op, &all, None).map(|()| id)
    }
}

//! Turns the operands of a debug instruction into fields, by the dialect's table.

use crate::ids::Meaning;
use crate::reader::Reader;
use rspv_ir::debug::dialect::{Form, Instruction};
use rspv_ir::debug::{Datum, Field, Kind, Node};
use rspv_ir::stream::RawInst;
use rspv_ir::{Class, DebugDialect, Op};
use smallvec::SmallVec;

pub type Fields = SmallVec<[(Field, Datum); 14]>;

/// A debug instruction.
#[derive(Clone, Copy)]
pub struct Spelt<'w> {
    pub dialect: DebugDialect,
    pub instruction: Instruction,
    pub id: u32,
    pub words: &'w [u32],
}

impl<'w> Reader<'w> {
    /// `inst`, if it is a debug instruction that rspv has a use for.
    #[inline]
    pub(super) fn spelt<'i>(&self, inst: &RawInst<'i>) -> Option<Spelt<'i>> {
        let (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[set, number, ref words @ ..]) =
            (inst.op, inst.operands)
        else {
            return None;
        };
        let Meaning::Set(set) = self.ids.meaning(set) else {
            return None;
        };
        Some(Spelt {
            dialect: DebugDialect::of(set)?,
            instruction: Instruction::numbered(number)?,
            id: inst.result?,
            words,
        })
    }

    pub(super) fn definition(&self, id: u32) -> Option<RawInst<'w>> {
        RawInst::at(self.words, self.ids.offset(id).ok()?).ok()
    }

    pub(super) fn spelt_at(&self, id: u32) -> Option<Spelt<'w>> {
        self.spelt(&self.definition(id)?)
    }

    /// The node for the debug instruction or the file name `id`, which may not have been read yet.
    #[inline]
    pub(super) fn node(&mut self, id: u32) -> Option<Node> {
        if let Some(known) = self.known_node(id) {
            return Some(known);
        }
        self.spelt_at(id)?;
        let node = self.module.debug.graph.reserve();
        self.set_node(id, node);
        Some(node)
    }

    #[inline]
    fn known_node(&self, id: u32) -> Option<Node> {
        self.debug.nodes.get(id as usize)?.expand()
    }

    fn set_node(&mut self, id: u32, node: Node) {
        let nodes = &mut self.debug.nodes;
        nodes.resize(nodes.len().max(id as usize + 1), None.into());
        nodes[id as usize] = node.into();
    }

    /// The one file with the path in the `OpString` `id`.
    pub(super) fn file_named(&mut self, id: u32) -> Option<Node> {
        if let Some(known) = self.known_node(id) {
            return Some(known);
        }
        let path = self.string(id).filter(|path| !path.is_empty())?.to_owned();
        let graph = &mut self.module.debug.graph;
        let file = *self.debug.files.entry(path).or_insert_with_key(|path| {
            let name = graph.add_text(path);
            graph.add(Kind::File, &[(Field::Name, name)])
        });
        self.set_node(id, file);
        Some(file)
    }

    pub(super) fn string(&self, id: u32) -> Option<&str> {
        let Meaning::Global(global) = self.ids.meaning(id) else {
            return None;
        };
        let is_string = self.module.globals.op(global) == Op::String;
        Some(
            self.module
                .text(self.module.globals.operands(global).first().filter(|_| is_string)?.text()?),
        )
    }

    fn debug_text(&mut self, id: u32) -> Datum {
        let mut graph = std::mem::take(&mut self.module.debug.graph);
        let text = self.string(id).map_or(Datum::None, |text| graph.add_text(text));
        self.module.debug.graph = graph;
        text
    }

    pub(super) fn debug_constant(&self, id: u32) -> Option<u64> {
        let Meaning::Global(global) = self.ids.meaning(id) else {
            return None;
        };
        self.module.int_value(global.into())
    }

    /// A literal, or the value of a constant where the dialect has no literals.
    #[inline]
    pub(super) fn debug_number(&self, dialect: DebugDialect, word: u32) -> Option<u64> {
        if dialect.is_non_semantic() { self.debug_constant(word) } else { Some(word.into()) }
    }

    pub(super) fn any(&mut self, id: u32) -> Datum {
        let Meaning::Global(global) = self.ids.meaning(id) else {
            return self.node(id).into();
        };
        match self.module.globals.op(global) {
            Op::String => self.debug_text(id),
            op if op.info().is_some_and(|info| info.class == Class::ConstantCreation) => {
                self.debug_constant(id).into()
            }
            _ => Datum::Global(global),
        }
    }

    pub(super) fn debug_fields(&mut self, it: Spelt<'_>) -> Fields {
        let mut fields = Fields::from_slice(&[(Field::Tag, it.instruction.describes().1.into())]);
        fields.retain(|(_, tag)| *tag != Datum::None);
        for (index, slot) in it.instruction.slots(it.dialect).enumerate() {
            let rest = it.words.get(index..).unwrap_or_default();
            let datum = match (slot.form, rest.first().copied()) {
                (Form::Rest, _) => {
                    let items: SmallVec<[_; 8]> = rest.iter().map(|&id| self.any(id)).collect();
                    self.module.debug.graph.add_list(items)
                }
                (_, None) => Datum::None,
                (Form::Text, Some(id)) => self.debug_text(id),
                (Form::Number, Some(word)) => self.debug_number(it.dialect, word).into(),
                (Form::Code(codes), Some(word)) => self
                    .debug_number(it.dialect, word)
                    .and_then(|code| codes.decode(it.dialect, code as u32))
                    .into(),
                (Form::Boolean(flag), Some(id)) => {
                    (self.debug_constant(id) == Some(1)).then_some(flag).into()
                }
                (Form::Constant, Some(id)) => self.debug_constant(id).into(),
                (Form::Source | Form::Parent | Form::Type, Some(id)) => self.node(id).into(),
                (Form::Any, Some(id)) => self.any(id),
            };
            fields.push((slot.field, datum));
        }
        fields
    }
}

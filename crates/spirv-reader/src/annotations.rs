//! Names and decorations, which come before their targets and so wait in a list for each id.

use crate::ids::Meaning;
use crate::reader::Reader;
use rspv_ir::entity::EntityRef;
use rspv_ir::stream::{RawInst, decode_string};
use rspv_ir::{
    Arena, Decor, Decoration, Error, Op, OperandList, Operands, Position, Result, Symbol, Type,
    limits,
};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
struct Entry {
    /// Where the `OpName` or the decorating instruction is.
    offset: u32,
    /// The member that `OpGroupMemberDecorate` applies it to.
    member: Option<u32>,
    /// The link to the target's annotation before this one. Links count from 1.
    previous: u32,
}

#[derive(Default)]
pub struct Annotations {
    entries: Vec<Entry>,
    /// How many of the entries come from groups.
    from_groups: usize,
}

impl Reader<'_> {
    /// Files an annotation under its target, and says whether `inst` was one.
    pub fn note_annotation(&mut self, inst: &RawInst<'_>) -> Result<bool> {
        match (inst.op, inst.operands) {
            (
                Op::Name
                | Op::Decorate
                | Op::DecorateId
                | Op::DecorateString
                | Op::MemberDecorate
                | Op::MemberDecorateString
                | Op::MemberDecorateIdEXT,
                &[target, ..],
            ) => self.file(target, inst.offset, None)?,
            (Op::GroupDecorate, &[group, ref targets @ ..]) => {
                targets.iter().try_for_each(|&target| self.apply_group(group, target, None))?;
            }
            (Op::GroupMemberDecorate, &[group, ref pairs @ ..]) => {
                let mut pairs = pairs.as_chunks().0.iter();
                pairs.try_for_each(|&[target, member]| {
                    self.apply_group(group, target, Some(member))
                })?;
            }
            (Op::DecorationGroup | Op::MemberName, _) => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn file(&mut self, target: u32, offset: u32, member: Option<u32>) -> Result<()> {
        let link = self.annotations.entries.len() as u32 + 1;
        let previous = self.ids.replace_annotation_link(target, link)?;
        self.annotations.entries.push(Entry { offset, member, previous });
        Ok(())
    }

    fn apply_group(&mut self, group: u32, target: u32, member: Option<u32>) -> Result<()> {
        let entries = self.entries(group);
        self.annotations.from_groups += entries.len();
        limits::EXPANSION.check(self.annotations.from_groups)?;
        for entry in entries {
            if !self.is_name(entry) {
                self.file(target, entry.offset, member)?;
            }
        }
        Ok(())
    }

    /// The annotations of `id`, in the module's order.
    fn entries(&self, id: u32) -> SmallVec<[Entry; 4]> {
        let follow = |link: u32| Some(self.annotations.entries[link.checked_sub(1)? as usize]);
        let last_first = std::iter::successors(follow(self.ids.annotation_link(id)), |entry| {
            follow(entry.previous)
        });
        let mut entries: SmallVec<_> = last_first.collect();
        entries.reverse();
        entries
    }

    fn is_name(&self, entry: Entry) -> bool {
        self.words[entry.offset as usize] & 0xffff == Op::Name.0
    }

    pub fn is_decorated(&self, id: u32) -> bool {
        self.entries(id).iter().any(|&entry| !self.is_name(entry))
    }

    /// The `OpName` of `id`.
    pub fn name(&mut self, id: u32) -> Result<Option<Symbol>> {
        let entry = self.entries(id).into_iter().rfind(|&entry| self.is_name(entry));
        entry.map(|entry| self.name_in(entry)).transpose().map(Option::flatten)
    }

    fn name_in(&mut self, entry: Entry) -> Result<Option<Symbol>> {
        let name = decode_string(&RawInst::at(self.words, entry.offset)?.operands[1..]);
        Ok((!name.is_empty()).then(|| self.module.symbol(&name)))
    }

    pub fn annotate_global(&mut self, inst: &RawInst<'_>) -> Result<()> {
        let id = inst.result.unwrap_or(0);
        match self.ids.meaning(id) {
            Meaning::Global(global) | Meaning::Type(Type(global)) => {
                self.annotate(id, global, |reader| &mut reader.module.globals)
            }
            _ => Ok(()),
        }
    }

    /// Gives the entry `key` of an arena the name and decorations of `id`.
    #[inline]
    pub fn annotate<K: EntityRef>(
        &mut self,
        id: u32,
        key: K,
        arena: fn(&mut Self) -> &mut Arena<K>,
    ) -> Result<()> {
        if self.ids.annotation_link(id) == 0 {
            return Ok(());
        }
        for entry in self.entries(id) {
            if self.is_name(entry) {
                let name = self.name_in(entry)?;
                arena(self).set_name(key, name);
                continue;
            }
            let mut operands = OperandList::new();
            let decor = self
                .decoration(entry, &mut operands)
                .map_err(|error| error.at(|| Position::Word(entry.offset)))?;
            arena(self).add_decoration(key, decor);
        }
        Ok(())
    }

    fn decoration<'o>(&mut self, entry: Entry, operands: &'o mut OperandList) -> Result<Decor<'o>> {
        let inst = RawInst::at(self.words, entry.offset)?;
        let on_member = matches!(
            inst.op,
            Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT
        );
        let at = usize::from(on_member);
        if let Some(&unknown) =
            inst.operands.get(1 + at).filter(|&&kind| Decoration(kind).info().is_none())
        {
            return Err(Error::invalid(format!("there is no decoration {unknown}")));
        }
        self.operands_after(1, &inst, operands)?;
        if operands.iter().any(|operand| operand.inst().is_some() || operand.block().is_some()) {
            return Err(Error::invalid("a decoration's parameter is not a constant"));
        }
        let member = if on_member { Some(operands.word(0)?) } else { entry.member };
        Ok(Decor { kind: Decoration(operands.word(at)?), member, operands: &operands[at + 1..] })
    }
}

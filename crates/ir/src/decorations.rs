//! The decorations of an arena's entries, as linked lists in one vector.

use crate::arena::{Span, grown};
use crate::{Arena, Decoration, Operand, OperandList};
use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

/// One decoration. The writer picks `OpDecorate`, `OpDecorateId` and their kin from its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decor<'a> {
    /// Which decoration.
    pub kind: Decoration,
    /// The struct member that it is on, if not on the whole target.
    pub member: Option<u32>,
    /// Its parameters.
    pub operands: &'a [Operand],
}

/// Links count from 1, so that the default of 0 ends a list.
type Link = u32;

#[derive(Clone, Debug)]
struct Entry {
    kind: Decoration,
    member: Option<u32>,
    operands: Span,
    next: Link,
}

#[derive(Clone, Debug)]
pub(crate) struct Decorations<K: EntityRef> {
    first_and_last: SecondaryMap<K, (Link, Link)>,
    entries: Vec<Entry>,
    pool: Vec<Operand>,
}

impl<K: EntityRef> Default for Decorations<K> {
    fn default() -> Self {
        Decorations { first_and_last: SecondaryMap::new(), entries: Vec::new(), pool: Vec::new() }
    }
}

impl<K: EntityRef> Arena<K> {
    /// Adds a decoration after those that `key` has.
    pub fn add_decoration(&mut self, key: K, decor: Decor<'_>) {
        let (entries, table) = (self.len(), &mut self.decorations);
        let operands = Span::append(&mut table.pool, decor.operands);
        table.entries.push(Entry { kind: decor.kind, member: decor.member, operands, next: 0 });
        let link = table.entries.len() as Link;
        let (first, last) = grown(&mut table.first_and_last, key, entries);
        match *last {
            0 => *first = link,
            last => table.entries[last as usize - 1].next = link,
        }
        *last = link;
    }

    /// Decorates `key` as a whole.
    pub fn decorate(&mut self, key: K, kind: Decoration, operands: &[Operand]) {
        self.add_decoration(key, Decor { kind, member: None, operands });
    }

    /// Decorates one member of the struct `key`.
    pub fn decorate_member(&mut self, key: K, member: u32, kind: Decoration, operands: &[Operand]) {
        self.add_decoration(key, Decor { kind, member: Some(member), operands });
    }

    /// The decorations of `key` and of its members, in the order they were added.
    #[inline]
    pub fn decorations(&self, key: K) -> impl Iterator<Item = Decor<'_>> {
        let table = &self.decorations;
        let mut link = table.first_and_last[key].0;
        std::iter::from_fn(move || {
            let entry = &table.entries[link.checked_sub(1)? as usize];
            link = entry.next;
            let operands = &table.pool[entry.operands.range()];
            Some(Decor { kind: entry.kind, member: entry.member, operands })
        })
    }

    /// The parameters of the first `kind` decoration on `key` as a whole.
    #[inline]
    pub fn decoration(&self, key: K, kind: Decoration) -> Option<&[Operand]> {
        let mut all = self.decorations(key);
        Some(all.find(|decor| decor.kind == kind && decor.member.is_none())?.operands)
    }

    /// The first parameter of the first `kind` decoration on `key`, where that is a number.
    pub fn decoration_word(&self, key: K, kind: Decoration) -> Option<u32> {
        self.decoration(key, kind)?.first()?.word()
    }

    /// The first parameter of the first `kind` decoration on `key`, where that is a type.
    pub fn decoration_type(&self, key: K, kind: Decoration) -> Option<crate::Type> {
        self.decoration(key, kind)?.first()?.ty()
    }

    /// The entries that have a decoration.
    pub fn decorated(&self) -> impl Iterator<Item = K> {
        let lists = self.decorations.first_and_last.iter();
        lists.filter(|(_, (first, _))| *first != 0).map(|(key, _)| key)
    }

    /// Whether anything in the arena has, or has had, a `kind` decoration.
    pub fn has_any(&self, kind: Decoration) -> bool {
        self.decorations.entries.iter().any(|entry| entry.kind == kind)
    }

    /// Whether any member of a struct has, or has had, a decoration.
    pub fn has_member_decorations(&self) -> bool {
        self.decorations.entries.iter().any(|entry| entry.member.is_some())
    }

    /// Removes the decorations of `key` that `keep` refuses.
    pub fn retain_decorations(&mut self, key: K, keep: impl FnMut(&Decor<'_>) -> bool) {
        if self.decorations(key).next().is_some() {
            let kept = self.snapshot(key, keep);
            self.decorations.first_and_last[key] = (0, 0);
            self.restore(key, kept);
        }
    }

    /// Gives `to` the decorations of `from` as well.
    pub fn copy_decorations(&mut self, from: K, to: K) {
        let all = self.snapshot(from, |_| true);
        self.restore(to, all);
    }

    fn snapshot(&self, key: K, keep: impl FnMut(&Decor<'_>) -> bool) -> Snapshot {
        let kept = self.decorations(key).filter(keep);
        kept.map(|decor| (decor.kind, decor.member, decor.operands.into())).collect()
    }

    fn restore(&mut self, key: K, snapshot: Snapshot) {
        for (kind, member, operands) in snapshot {
            self.add_decoration(key, Decor { kind, member, operands: &operands });
        }
    }
}

type Snapshot = SmallVec<[(Decoration, Option<u32>, OperandList); 2]>;

#[cfg(test)]
mod tests {
    use crate::{Arena, Decoration, Inst, Op, operands};

    #[test]
    fn decorations_keep_their_order_through_removal() {
        let mut arena = Arena::<Inst>::default();
        let inst = arena.push(Op::Nop, None, &[]);
        arena.decorate(inst, Decoration::Alignment, &operands![8]);
        arena.decorate(inst, Decoration::Volatile, &[]);
        arena.decorate(inst, Decoration::Restrict, &[]);
        arena.retain_decorations(inst, |decor| decor.kind != Decoration::Volatile);
        let kinds: Vec<_> = arena.decorations(inst).map(|decor| decor.kind).collect();
        assert_eq!(kinds, [Decoration::Alignment, Decoration::Restrict]);
        assert_eq!(arena.decoration_word(inst, Decoration::Alignment), Some(8));
    }
}

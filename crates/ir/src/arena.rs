//! Storage for instructions, the same for a module's globals and a function's body.

use crate::decorations::Decorations;
use crate::{Op, Operand, OperandList, Symbol, Type};
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, Keys, PrimaryMap, SecondaryMap};
use std::ops::Range;

/// A run of operands in an arena's pool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline]
    pub(crate) fn append(pool: &mut Vec<Operand>, operands: &[Operand]) -> Span {
        let start = pool.len() as u32;
        pool.extend_from_slice(operands);
        Span { start, len: operands.len() as u32 }
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    op: Op,
    ty: PackedOption<Type>,
    operands: Span,
}

/// The opcodes that an arena has held, and perhaps a few more: each has one bit, and those of
/// extensions share theirs.
#[derive(Clone, Debug, Default)]
struct Seen([u64; 16]);

impl Seen {
    /// The word and the bit. The core instructions of the first versions each have their own.
    #[inline]
    fn slot(op: Op) -> (usize, u64) {
        let index = if op.0 < 512 { op.0 } else { 512 + (op.0 + (op.0 >> 16) * 211) % 509 };
        (index as usize / 64 % 16, 1 << (index % 64))
    }

    #[inline]
    fn insert(&mut self, op: Op) {
        let (word, bit) = Seen::slot(op);
        self.0[word] |= bit;
    }
}

/// A copy of one instruction, for reading it while its arena changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// Its result type.
    pub ty: Option<Type>,
    /// What follows the result id in SPIR-V.
    pub operands: OperandList,
}

/// Instructions with their names and decorations, in creation order. Nothing is ever freed: an
/// entry that no block lists and nothing uses is simply not written.
#[derive(Clone, Debug)]
pub struct Arena<K: EntityRef> {
    entries: PrimaryMap<K, Entry>,
    pool: Vec<Operand>,
    seen: Seen,
    names: SecondaryMap<K, PackedOption<Symbol>>,
    pub(crate) decorations: Decorations<K>,
}

impl<K: EntityRef> Default for Arena<K> {
    fn default() -> Self {
        Arena {
            entries: PrimaryMap::new(),
            pool: Vec::new(),
            seen: Seen::default(),
            names: SecondaryMap::new(),
            decorations: Decorations::default(),
        }
    }
}

impl<K: EntityRef> Arena<K> {
    /// Adds an entry that is distinct from every other.
    #[inline]
    pub fn push(&mut self, op: Op, ty: Option<Type>, operands: &[Operand]) -> K {
        let operands = Span::append(&mut self.pool, operands);
        self.seen.insert(op);
        self.entries.push(Entry { op, ty: ty.into(), operands })
    }

    /// Makes room for `count` more entries of the usual size.
    pub fn reserve(&mut self, count: usize) {
        self.entries.reserve(count);
        self.pool.reserve(count * 3);
    }

    /// Changes an entry in place; its uses, name and decorations stay. Never for interned globals.
    pub fn replace(&mut self, key: K, op: Op, ty: Option<Type>, operands: &[Operand]) {
        self.set_op(key, op);
        self.entries[key].ty = ty.into();
        self.set_operands(key, operands);
    }

    /// Changes an entry's opcode.
    #[inline]
    pub fn set_op(&mut self, key: K, op: Op) {
        self.seen.insert(op);
        self.entries[key].op = op;
    }

    /// False if no entry has any of these opcodes. It takes no time, so a pass asks before it looks.
    #[inline]
    pub fn may_hold(&self, ops: &[Op]) -> bool {
        ops.iter().map(|&op| Seen::slot(op)).any(|(word, bit)| self.seen.0[word] & bit != 0)
    }

    /// Changes an entry's result type.
    #[inline]
    pub fn set_type(&mut self, key: K, ty: Type) {
        self.entries[key].ty = ty.into();
    }

    /// Changes an entry's operands.
    pub fn set_operands(&mut self, key: K, operands: &[Operand]) {
        let span = &mut self.entries[key].operands;
        if operands.len() <= span.len as usize {
            span.len = operands.len() as u32;
            self.pool[span.range()].copy_from_slice(operands);
        } else {
            *span = Span::append(&mut self.pool, operands);
        }
    }

    /// An entry's opcode.
    #[inline]
    pub fn op(&self, key: K) -> Op {
        self.entries[key].op
    }

    /// An entry's result type.
    #[inline]
    pub fn ty(&self, key: K) -> Option<Type> {
        self.entries[key].ty.expand()
    }

    /// An entry's operands: what follows the result id in SPIR-V.
    #[inline]
    pub fn operands(&self, key: K) -> &[Operand] {
        &self.pool[self.entries[key].operands.range()]
    }

    /// An entry's operands, to change one for another.
    #[inline]
    pub fn operands_mut(&mut self, key: K) -> &mut [Operand] {
        &mut self.pool[self.entries[key].operands.range()]
    }

    /// The operands of all entries, dead ones too, for one quick search.
    pub fn all_operands(&self) -> &[Operand] {
        &self.pool
    }

    /// The operands of all entries, dead ones too, for one sweep that substitutes uses.
    pub fn all_operands_mut(&mut self) -> &mut [Operand] {
        &mut self.pool
    }

    /// A copy of an entry.
    #[inline]
    pub fn get(&self, key: K) -> Instruction {
        let operands = OperandList::from_slice(self.operands(key));
        Instruction { op: self.op(key), ty: self.ty(key), operands }
    }

    /// An entry's name (`OpName`).
    #[inline]
    pub fn name(&self, key: K) -> Option<Symbol> {
        self.names[key].expand()
    }

    /// Names an entry, or removes its name.
    #[inline]
    pub fn set_name(&mut self, key: K, name: impl Into<Option<Symbol>>) {
        match name.into() {
            None if self.names.get(key).is_none() => {}
            name => *grown(&mut self.names, key, self.entries.len()) = name.into(),
        }
    }

    /// Every handle so far, in creation order. The iterator does not borrow the arena.
    pub fn keys(&self) -> Keys<K> {
        self.entries.keys()
    }

    /// How many entries there are; the size for a dense side table.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

/// A side table that has `len` entries already, and so need not grow one step at a time.
pub fn side_table<K: EntityRef, V: Clone + Default>(len: usize) -> SecondaryMap<K, V> {
    let mut table = SecondaryMap::new();
    table.resize(len);
    table
}

/// The entry of `key` in a side table, which grows in long steps: to twice `entries` at most.
#[inline]
pub(crate) fn grown<K: EntityRef, V: Clone>(
    table: &mut SecondaryMap<K, V>,
    key: K,
    entries: usize,
) -> &mut V {
    if table.get(key).is_none() {
        table.resize((key.index() * 2 + 64).min(entries * 2));
    }
    &mut table[key]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Inst, operands};

    #[test]
    fn an_instruction_is_four_words() {
        assert_eq!(size_of::<Entry>(), 16);
    }

    #[test]
    fn growing_operands_leaves_neighbours_alone() {
        let mut arena = Arena::<Inst>::default();
        let first = arena.push(Op::Nop, None, &operands![1]);
        let second = arena.push(Op::Nop, None, &operands![2]);
        arena.set_operands(first, &operands![3, 4]);
        assert_eq!(arena.operands(first), operands![3, 4]);
        assert_eq!(arena.operands(second), operands![2]);
    }
}

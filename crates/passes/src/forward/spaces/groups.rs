//! The union-find over open pointers, and the storage class that follows for each group.

use rspv_ir::StorageClass;

/// One open pointer, and through it its group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node(pub u32);

impl Node {
    /// All open pointers that are in memory, in a composite or in an integer. With one class for them,
    /// each type has one new form.
    pub const STORED: Node = Node(0);
}

/// A set of things that are known of a group.
pub(super) type Facts = u16;

/// It may point into this kind of memory.
pub(super) const PRIVATE: Facts = 1;
pub(super) const GLOBAL: Facts = 1 << 1;
pub(super) const LOCAL: Facts = 1 << 2;
pub(super) const CONSTANT: Facts = 1 << 3;
pub(super) const ANYWHERE: Facts = 1 << 4;
/// It may point to a constant with no address space, which can go where the group needs it.
pub(super) const TABLE: Facts = 1 << 5;
/// It may come from another module, or from a generic pointer.
pub(super) const FOREIGN: Facts = 1 << 6;
/// It may be an address that the host has supplied.
pub(super) const HOSTS: Facts = 1 << 7;
/// It may point to a kernel's argument, which the host has filled.
pub(super) const ARGUMENT: Facts = 1 << 8;
/// It cannot point into constant memory: it is written through, or cast.
pub(super) const WRITABLE: Facts = 1 << 9;
/// It is cast to a generic pointer, which may be cast back.
pub(super) const MADE_GENERIC: Facts = 1 << 10;
/// It is compared, or may outlive a function. So a copy of a table would not do.
pub(super) const OBSERVED: Facts = 1 << 11;

/// What it says of a group that a member points into `class`.
pub(super) fn pointing_into(class: StorageClass) -> Facts {
    match class {
        StorageClass::Function => PRIVATE,
        StorageClass::CrossWorkgroup => GLOBAL,
        StorageClass::Workgroup => LOCAL,
        StorageClass::UniformConstant => CONSTANT,
        _ => ANYWHERE,
    }
}

pub(super) struct Groups {
    parents: Vec<u32>,
    facts: Vec<Facts>,
    /// See [`super::Open::is_flat`].
    pub is_flat: bool,
}

impl Groups {
    pub fn new(count: usize, is_flat: bool) -> Groups {
        Groups { parents: (0..count as u32).collect(), facts: vec![0; count], is_flat }
    }

    pub fn add(&mut self) -> Node {
        self.parents.push(self.facts.len() as u32);
        self.facts.push(0);
        Node(self.facts.len() as u32 - 1)
    }

    fn root(&mut self, Node(mut node): Node) -> usize {
        while self.parents[node as usize] != node {
            let grandparent = self.parents[self.parents[node as usize] as usize];
            self.parents[node as usize] = grandparent;
            node = grandparent;
        }
        node as usize
    }

    pub fn join(&mut self, first: Node, second: Node) {
        let (first, second) = (self.root(first), self.root(second));
        let (kept, gone) = (first.min(second), first.max(second));
        self.parents[gone] = kept as u32;
        self.facts[kept] |= self.facts[gone];
    }

    pub fn note(&mut self, node: Node, facts: Facts) {
        let root = self.root(node);
        self.facts[root] |= facts;
    }

    pub fn facts(&mut self, node: Node) -> Facts {
        let root = self.root(node);
        self.facts[root]
    }

    /// Whether some group has all of these facts.
    pub fn any_has(&self, all: Facts) -> bool {
        self.facts.iter().any(|facts| facts & all == all)
    }

    /// The class of a group. `Function` for one with a table means that each function copies the table.
    pub fn class(&mut self, node: Node) -> StorageClass {
        let facts = self.facts(node);
        let has = |fact: Facts| facts & fact != 0;
        let mut places = facts & (PRIVATE | GLOBAL | LOCAL | CONSTANT | ANYWHERE);
        for (fact, if_flat) in [(FOREIGN, ANYWHERE), (HOSTS, GLOBAL)] {
            if has(fact) {
                places |= if self.is_flat { if_flat } else { PRIVATE };
            }
        }
        if has(TABLE) {
            places |= match places {
                0 | CONSTANT if !has(WRITABLE) => CONSTANT,
                PRIVATE if !self.is_flat && !has(OBSERVED) => PRIVATE,
                _ => GLOBAL,
            };
        }
        match places {
            0 | PRIVATE => StorageClass::Function,
            GLOBAL => StorageClass::CrossWorkgroup,
            LOCAL => StorageClass::Workgroup,
            CONSTANT if !has(WRITABLE) => StorageClass::UniformConstant,
            _ => StorageClass::Generic,
        }
    }
}

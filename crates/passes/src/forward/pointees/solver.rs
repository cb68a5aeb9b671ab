//! The union-find over what pointers point to.

use rspv_ir::entity::{SecondaryMap, entity_impl};
use rspv_ir::{Func, Type};

/// How long a chain of pointers to pointers may grow. A use that would lengthen it gets a cast.
const MAX_DEPTH: u8 = 16;

/// An unknown: what one pointer, or each in an array or vector of them, points to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node(u32);
entity_impl!(Node);

impl Node {
    /// Points to bytes.
    pub(super) const BYTES: Node = Node(0);

    pub(super) fn of_value(index: usize) -> Node {
        Node(index as u32 + 1)
    }
}

/// What is known of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Term {
    Unknown,
    Same(Node),
    /// Points to this type, whose own pointers, if it holds any, are like the node.
    Pointee(Type, Node),
    /// Points to this type even where pointers are untyped, and passes that to no other node.
    Pinned(Type),
    /// Is no pointer at all, but this opaque type.
    Handle(Type),
    Function(Func),
    /// Points to a function of the type that this one of `Inference::calls` has.
    Called(u32),
}

pub(super) struct Solver {
    terms: Vec<Term>,
    /// How many pointers lead to each node, one through another.
    depths: SecondaryMap<Node, u8>,
}

impl Solver {
    pub(super) fn new(values: usize, byte: Type) -> Solver {
        let mut terms = vec![Term::Unknown; values + 1];
        terms[0] = Term::Pointee(byte, Node::BYTES);
        Solver { terms, depths: SecondaryMap::new() }
    }

    pub(super) fn add(&mut self, term: Term) -> Node {
        self.terms.push(term);
        Node(self.terms.len() as u32 - 1)
    }

    /// Says what a node is before anything has been asked of it.
    pub(super) fn define(&mut self, node: Node, term: Term) {
        if let Term::Pointee(_, inner) = term {
            self.deepen(inner, 1);
        }
        self.terms[node.0 as usize] = term;
    }

    /// The node that stands for `node` and all like it, and what is known of them.
    #[inline]
    pub(super) fn find(&mut self, mut node: Node) -> (Node, Term) {
        loop {
            let Term::Same(parent) = self.terms[node.0 as usize] else {
                return (node, self.terms[node.0 as usize]);
            };
            if let grandparent @ Term::Same(_) = self.terms[parent.0 as usize] {
                self.define(node, grandparent);
            }
            node = parent;
        }
    }

    /// The node of the pointers in what `node` points to.
    pub(super) fn inner(&mut self, node: Node) -> Node {
        match self.find(node).1 {
            Term::Pointee(_, inner) => inner,
            _ => Node::BYTES,
        }
    }

    /// Makes two nodes the same, unless they differ already.
    pub(super) fn unify(&mut self, first: Node, second: Node) -> bool {
        self.unify_within(first, second, MAX_DEPTH)
    }

    fn unify_within(&mut self, first: Node, second: Node, depth: u8) -> bool {
        let ((first, first_term), (second, second_term)) = (self.find(first), self.find(second));
        let (from, to) = match (first_term, second_term) {
            _ if first == second => return true,
            (Term::Pinned(_), _) | (_, Term::Pinned(_)) => return first_term == second_term,
            (Term::Unknown, _) if self.may_become(first, second) => (first, second),
            (_, Term::Unknown) if self.may_become(second, first) => (second, first),
            (Term::Pointee(first_type, first_inner), Term::Pointee(second_type, second_inner)) => {
                return first_type == second_type
                    && depth > 0
                    && self.unify_within(first_inner, second_inner, depth - 1);
            }
            _ => return first_term == second_term,
        };
        self.deepen(to, self.depths[from]);
        self.define(from, Term::Same(to));
        true
    }

    /// Whether `unknown` can be like `known` without leading to itself or making too long a chain.
    fn may_become(&mut self, unknown: Node, mut known: Node) -> bool {
        for _ in self.depths[unknown]..MAX_DEPTH {
            known = self.inner(known);
            if known == Node::BYTES || self.find(known).0 == unknown {
                return known == Node::BYTES;
            }
        }
        false
    }

    /// Notes that `depth` pointers lead to `node`.
    fn deepen(&mut self, mut node: Node, depth: u8) {
        for depth in depth..=MAX_DEPTH {
            if node == Node::BYTES {
                break;
            }
            let root = self.find(node).0;
            if depth > self.depths[root] {
                self.depths[root] = depth;
            }
            node = self.inner(root);
        }
    }
}

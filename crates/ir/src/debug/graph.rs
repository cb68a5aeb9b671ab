//! Storage for nodes: each is a kind and a run of fields in one pool.

use super::dwarf::tag;
use super::{Field, Kind};
use crate::Global;
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{Keys, PrimaryMap, SecondaryMap, entity_impl};
use std::ops::Range;

/// A node of debug info: a unit, scope, type, variable or expression.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);
entity_impl!(Node, "!");

/// For each node, perhaps another.
pub type Links = SecondaryMap<Node, PackedOption<Node>>;

/// A stretch of one of a [`Graph`]'s pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Run {
    start: u32,
    end: u32,
}

impl Run {
    fn new(start: usize, end: usize) -> Run {
        Run { start: start as u32, end: end as u32 }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// What a field or an item of a list holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Datum {
    /// Nothing, which also reads as 0, as the empty string and as the empty list.
    #[default]
    None,
    /// A number; a negative one in two's complement.
    Number(u64),
    /// A string; see [`Graph::string`].
    Text(Run),
    /// Another node.
    Node(Node),
    /// A list that holds no list; see [`Graph::items`].
    List(Run),
    /// A variable or function of the module.
    Global(Global),
}

impl Datum {
    /// The node, if this is one.
    #[inline]
    pub fn node(self) -> Option<Node> {
        match self {
            Datum::Node(node) => Some(node),
            _ => None,
        }
    }

    /// The number, if this is one.
    #[inline]
    pub fn number(self) -> Option<u64> {
        match self {
            Datum::Number(number) => Some(number),
            _ => None,
        }
    }
}

impl From<u64> for Datum {
    fn from(number: u64) -> Datum {
        Datum::Number(number)
    }
}

impl From<Node> for Datum {
    fn from(node: Node) -> Datum {
        Datum::Node(node)
    }
}

impl<T: Into<Datum>> From<Option<T>> for Datum {
    fn from(option: Option<T>) -> Datum {
        option.map_or(Datum::None, T::into)
    }
}

/// The nodes of a module. They may refer to each other in cycles, but no chain of
/// [`Field::Scope`] or of [`Field::Type`] alone has one once [`Graph::cut_cycles`] has run.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: PrimaryMap<Node, (Kind, Run)>,
    fields: Vec<(Field, Datum)>,
    items: Vec<Datum>,
    text: String,
}

impl Graph {
    /// A node to refer to now and to [`fill`](Self::fill) later.
    pub fn reserve(&mut self) -> Node {
        self.nodes.push(Default::default())
    }

    /// Replaces all that a node says.
    pub fn fill(&mut self, node: Node, kind: Kind, fields: &[(Field, Datum)]) {
        let start = self.fields.len();
        self.fields.extend(fields.iter().filter(|(_, datum)| *datum != Datum::None));
        self.nodes[node] = (kind, Run::new(start, self.fields.len()));
    }

    /// A new node.
    pub fn add(&mut self, kind: Kind, fields: &[(Field, Datum)]) -> Node {
        let node = self.reserve();
        self.fill(node, kind, fields);
        node
    }

    /// Changes one field.
    pub fn set(&mut self, node: Node, field: Field, datum: impl Into<Datum>) {
        let (run, datum) = (self.nodes[node].1, datum.into());
        if let Some(known) = self.fields[run.range()].iter_mut().find(|it| it.0 == field) {
            known.1 = datum;
        } else if datum != Datum::None {
            let start = self.fields.len();
            self.fields.extend_from_within(run.range());
            self.fields.push((field, datum));
            self.nodes[node].1 = Run::new(start, self.fields.len());
        }
    }

    /// Stores a string.
    pub fn add_text(&mut self, text: &str) -> Datum {
        let start = self.text.len();
        self.text.push_str(text);
        if text.is_empty() { Datum::None } else { Datum::Text(Run::new(start, self.text.len())) }
    }

    /// Stores a list.
    pub fn add_list<T: Into<Datum>>(&mut self, items: impl IntoIterator<Item = T>) -> Datum {
        let start = self.items.len();
        self.items.extend(items.into_iter().map(T::into));
        Datum::List(Run::new(start, self.items.len()))
    }

    /// Replaces each reference to a node by what `substitute` gives for it, in one sweep.
    pub fn substitute(&mut self, substitute: impl Fn(Node) -> Datum) {
        let fields = self.fields.iter_mut().map(|(_, datum)| datum);
        for datum in fields.chain(&mut self.items) {
            *datum = datum.node().map_or(*datum, &substitute);
        }
    }

    /// Every node so far. The iterator does not borrow the graph.
    pub fn nodes(&self) -> Keys<Node> {
        self.nodes.keys()
    }

    /// What a node describes.
    #[inline]
    pub fn kind(&self, node: Node) -> Kind {
        self.nodes[node].0
    }

    /// All that a node says.
    #[inline]
    pub fn fields(&self, node: Node) -> &[(Field, Datum)] {
        &self.fields[self.nodes[node].1.range()]
    }

    /// One field.
    #[inline]
    pub fn get(&self, node: Node, field: Field) -> Datum {
        self.fields(node).iter().find(|it| it.0 == field).map_or(Datum::None, |it| it.1)
    }

    /// A field that is a node.
    #[inline]
    pub fn node(&self, node: Node, field: Field) -> Option<Node> {
        self.get(node, field).node()
    }

    /// A field that is a number.
    #[inline]
    pub fn number(&self, node: Node, field: Field) -> u64 {
        self.get(node, field).number().unwrap_or(0)
    }

    /// A field that is a string.
    pub fn text(&self, node: Node, field: Field) -> &str {
        self.string(self.get(node, field))
    }

    /// A field that is a list.
    pub fn list(&self, node: Node, field: Field) -> &[Datum] {
        self.items(self.get(node, field))
    }

    /// The nodes in a field that is a list.
    pub fn children(&self, node: Node, field: Field) -> impl DoubleEndedIterator<Item = Node> {
        self.list(node, field).iter().filter_map(|item| item.node())
    }

    /// A node's DWARF tag, or 0.
    #[inline]
    pub fn tag(&self, node: Node) -> u64 {
        self.number(node, Field::Tag)
    }

    /// Whether a node has any of `flags`.
    pub fn has(&self, node: Node, flags: u64) -> bool {
        self.number(node, Field::Flags) & flags != 0
    }

    /// Whether a node is a structure, a class or a union.
    pub fn is_record(&self, node: Node) -> bool {
        matches!(self.tag(node), tag::STRUCTURE | tag::CLASS | tag::UNION)
            && self.kind(node) == Kind::Composite
    }

    /// Whether a node is a data member or a base class.
    pub fn is_member(&self, node: Node) -> bool {
        matches!(self.tag(node), tag::MEMBER | tag::VARIABLE | tag::INHERITANCE)
            && self.kind(node) == Kind::Derived
    }

    /// The string that a datum holds.
    pub fn string(&self, datum: Datum) -> &str {
        match datum {
            Datum::Text(run) => &self.text[run.range()],
            _ => "",
        }
    }

    /// The list that a datum holds.
    pub fn items(&self, datum: Datum) -> &[Datum] {
        match datum {
            Datum::List(run) => &self.items[run.range()],
            _ => &[],
        }
    }

    /// Clears `link` in one node of each cycle that it forms.
    pub fn cut_cycles(&mut self, link: Field) {
        let mut reached_from: Links = crate::side_table(self.nodes.len());
        for start in self.nodes() {
            let mut node = start;
            while reached_from[node].is_none() {
                reached_from[node] = start.into();
                let Some(next) = self.node(node, link) else {
                    break;
                };
                if reached_from[next] == start.into() {
                    self.set(node, link, Datum::None);
                }
                node = next;
            }
        }
    }

    /// For each node, the first node along `link`, itself included, that `stop` accepts.
    pub fn nearest(&self, link: Field, stop: impl Fn(Node) -> bool) -> Links {
        let mut found: Links = crate::side_table(self.nodes.len());
        let mut seen = crate::side_table::<Node, bool>(self.nodes.len());
        let mut path = Vec::new();
        for start in self.nodes() {
            let mut next = Some(start);
            while let Some(node) = next.filter(|&node| !std::mem::replace(&mut seen[node], true)) {
                if stop(node) {
                    found[node] = node.into();
                    break;
                }
                path.push(node);
                next = self.node(node, link);
            }
            let answer = next.and_then(|end| found[end].expand()).into();
            path.drain(..).for_each(|node| found[node] = answer);
        }
        found
    }

    /// For each type, the one that is left without typedefs and qualifiers.
    pub fn underlying_types(&self) -> Links {
        use tag::{POINTER, POINTER_TO_MEMBER, REFERENCE, RVALUE_REFERENCE};
        self.nearest(Field::Type, |node| {
            self.kind(node) != Kind::Derived
                || matches!(
                    self.tag(node),
                    POINTER | POINTER_TO_MEMBER | REFERENCE | RVALUE_REFERENCE
                )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain(graph: &mut Graph, length: usize) -> Vec<Node> {
        let nodes: Vec<_> = (0..length).map(|_| graph.add(Kind::Block, &[])).collect();
        nodes.windows(2).for_each(|pair| graph.set(pair[0], Field::Scope, pair[1]));
        nodes
    }

    #[test]
    fn a_new_field_leaves_neighbours_alone() {
        let mut graph = Graph::default();
        let first = graph.add(Kind::Block, &[(Field::Line, 1.into())]);
        let second = graph.add(Kind::Block, &[(Field::Line, 2.into())]);
        graph.set(first, Field::Column, 3);
        assert_eq!(graph.fields(first), [(Field::Line, 1.into()), (Field::Column, 3.into())]);
        assert_eq!(graph.fields(second), [(Field::Line, 2.into())]);
    }

    #[test]
    fn the_nearest_node_is_found_along_a_long_chain() {
        let mut graph = Graph::default();
        let nodes = chain(&mut graph, 50_000);
        let goal = nodes[40_000];
        let nearest = graph.nearest(Field::Scope, |node| node == goal);
        assert_eq!(nearest[nodes[0]].expand(), Some(goal));
        assert_eq!(nearest[nodes[40_001]].expand(), None);
    }

    #[test]
    fn a_cycle_loses_exactly_one_link() {
        let mut graph = Graph::default();
        let nodes = chain(&mut graph, 5);
        graph.set(nodes[4], Field::Scope, nodes[2]);
        graph.cut_cycles(Field::Scope);
        let links = nodes.iter().filter_map(|&node| graph.node(node, Field::Scope));
        assert_eq!(links.collect::<Vec<_>>(), nodes[1..]);
    }
}

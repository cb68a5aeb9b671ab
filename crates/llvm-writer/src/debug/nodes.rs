//! Makes the metadata for each node.
//!
//! Every cycle passes through a distinct node. So those are made first, with placeholders for what
//! they refer to, and the rest can then be made after their parts.

use rspv_ir::debug::{Datum, Field, Graph, Kind, Node, flags};
use rspv_ir::entity::SecondaryMap;
use rspv_llvm::Metadata;
use rspv_llvm::debug::Item;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::Writer;

type Fields<'a> = SmallVec<[(Field, Item<'a, 'a>); 12]>;

fn is_distinct(graph: &Graph, node: Node) -> bool {
    match graph.kind(node) {
        Kind::Unit | Kind::Block | Kind::Global => true,
        Kind::Function => graph.has(node, flags::DEFINITION),
        _ => {
            graph.is_record(node)
                && !(graph.has(node, flags::FORWARD)
                    && graph.list(node, Field::Elements).is_empty())
        }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn write_nodes(&mut self) {
        let graph = self.graph();
        let mut seen = SecondaryMap::<Node, bool>::new();
        for file in graph.nodes().filter(|&node| graph.kind(node) == Kind::File) {
            self.write_with_parts(file, &mut seen);
        }
        let mut waiting = Vec::new();
        for node in graph.nodes().filter(|&node| is_distinct(graph, node)) {
            let is_ready = |&(field, datum): &(Field, Datum)| match datum {
                Datum::Node(part) => seen[part],
                _ => !matches!(
                    field,
                    Field::Elements
                        | Field::Templates
                        | Field::Enums
                        | Field::Globals
                        | Field::Imports
                ),
            };
            let late = graph.fields(node).iter().filter(|it| !is_ready(it));
            let late: SmallVec<[_; 4]> = late.map(|&(field, _)| field).collect();
            let (made, placeholders) =
                self.llvm.distinct_debug_node(graph.kind(node), &self.fields(node, &late), &late);
            (self.debug.nodes[node], seen[node]) = (made, true);
            waiting.extend(placeholders.into_iter().map(|placeholder| (node, placeholder)));
        }
        graph.nodes().for_each(|node| self.write_with_parts(node, &mut seen));
        for (node, (field, placeholder)) in waiting {
            placeholder.resolve(self.metadata(field, graph.get(node, field)));
        }
    }

    /// Makes a uniqued node after those it refers to. What leads back to it refers to nothing.
    fn write_with_parts(&mut self, root: Node, seen: &mut SecondaryMap<Node, bool>) {
        let graph = self.graph();
        let mut stack = SmallVec::<[_; 16]>::from_slice(&[(root, false)]);
        while let Some((node, has_parts)) = stack.pop() {
            if has_parts {
                self.debug.nodes[node] = self.uniqued(node);
            } else if !std::mem::replace(&mut seen[node], true) {
                stack.push((node, true));
                let data = graph
                    .fields(node)
                    .iter()
                    .flat_map(|(_, datum)| graph.items(*datum).iter().chain([datum]));
                stack.extend(
                    data.filter_map(|datum| datum.node())
                        .filter(|&part| !seen[part])
                        .map(|part| (part, false)),
                );
            }
        }
    }

    fn uniqued(&self, node: Node) -> Option<Metadata<'a>> {
        let graph = self.graph();
        match graph.kind(node) {
            Kind::Unknown => None,
            Kind::Expression => {
                let words =
                    graph.list(node, Field::Elements).iter().filter_map(|word| word.number());
                let words: SmallVec<[_; 8]> = words.collect();
                self.llvm.debug_node(Kind::Expression, &[(Field::Elements, Item::Words(&words))])
            }
            kind => self.llvm.debug_node(kind, &self.fields(node, &[])),
        }
    }

    /// The fields of a node as LLVM has them, but for those that are `late`.
    fn fields(&self, node: Node, late: &[Field]) -> Fields<'a> {
        let graph = self.graph();
        let mut fields = Fields::new();
        for &(field, datum) in graph.fields(node).iter().filter(|(field, _)| !late.contains(field))
        {
            let item = match (graph.kind(node), field, datum) {
                (Kind::File, Field::Name, _) => {
                    let (folder, name) = split(graph.string(datum));
                    fields.push((Field::Directory, Item::Text(folder.into())));
                    Some(Item::Text(name.into()))
                }
                (Kind::Derived | Kind::Parameter, Field::Value, Datum::Number(bits)) => {
                    self.constant_of(node, bits).map(Item::Node)
                }
                (_, _, Datum::Number(number)) => Some(Item::Number(number)),
                (_, _, Datum::Text(_)) => Some(Item::Text(graph.string(datum).into())),
                _ => self.metadata(field, datum).map(Item::Node),
            };
            fields.extend(item.map(|item| (field, item)));
        }
        fields
    }

    fn metadata(&self, field: Field, datum: Datum) -> Option<Metadata<'a>> {
        let one = |datum: &Datum| match datum.node()? {
            global if field == Field::Globals => self.placement(global),
            node => self.debug.nodes[node],
        };
        match datum {
            Datum::Global(global) => self.llvm.metadata_value(self.written(global)?).ok(),
            Datum::List(_) => {
                let mut items: SmallVec<[_; 8]> =
                    self.graph().items(datum).iter().map(one).collect();
                if field == Field::Enums {
                    let mut listed = FxHashSet::default();
                    items.retain(|item| listed.insert(*item));
                }
                Some(self.llvm.debug_list(&items))
            }
            _ => one(&datum),
        }
    }

    /// Pairs a global variable with its expression, and gives the pair to the module's variable.
    fn placement(&self, global: Node) -> Option<Metadata<'a>> {
        let expression =
            self.metadata(Field::Expression, self.graph().get(global, Field::Expression));
        let mut fields =
            Fields::from_iter([(Field::Entity, Item::Node(self.debug.nodes[global]?))]);
        fields.extend(expression.map(|expression| (Field::Expression, Item::Node(expression))));
        let placement = self.llvm.debug_node(Kind::Placement, &fields)?;
        if let Datum::Global(variable) = self.graph().get(global, Field::Value)
            && let Some(variable) = self.written(variable)
        {
            self.llvm.attach_debug_node(variable, placement);
        }
        Some(placement)
    }

    /// The constant with these bits that has the type of `node`.
    fn constant_of(&self, node: Node, bits: u64) -> Option<Metadata<'a>> {
        let width = Some(self.type_size(node)).filter(|size| (1..64).contains(size));
        self.llvm.metadata_int(width.unwrap_or(64) as u32, bits).ok()
    }
}

/// The folder and the name in a path.
fn split(path: &str) -> (&str, &str) {
    match path.rsplit_once(['/', '\\']) {
        None | Some((_, "")) => ("", path),
        Some(("", name)) => (&path[..1], name),
        Some(parts) => parts,
    }
}

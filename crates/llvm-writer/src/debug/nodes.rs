//! Makes the metadata for each node.
//!
//! Every cycle passes through a distinct node. So those are reserved first and filled last, and the
//! rest can be made after their parts.

use rspv_ir::debug::{Datum, Field, Graph, Kind, Node, flags, operations};
use rspv_ir::entity::SecondaryMap;
use rspv_llvm::MetadataId;
use rspv_llvm::debug::NewItem;
use rspv_llvm::versions::since;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::Writer;

type Fields<'a> = SmallVec<[(Field, NewItem<'a>); 12]>;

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
        let distinct: Vec<_> = graph.nodes().filter(|&node| is_distinct(graph, node)).collect();
        for &node in &distinct {
            (self.debug.nodes[node], seen[node]) = (Some(self.llvm.reserve_debug_node()), true);
        }
        graph.nodes().for_each(|node| self.write_with_parts(node, &mut seen));
        for node in distinct {
            if let (Some(made), fields) = (self.debug.nodes[node], self.fields(node)) {
                self.llvm.fill_debug_node(made, graph.kind(node), &fields);
            }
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

    fn uniqued(&mut self, node: Node) -> Option<MetadataId> {
        match self.graph().kind(node) {
            Kind::Expression => {
                let steps = operations(self.graph(), node);
                self.llvm.debug_expression(&steps)
            }
            kind => {
                let fields = self.fields(node);
                self.llvm.debug_node(kind, &fields)
            }
        }
    }

    /// The fields of a node as LLVM has them.
    fn fields(&mut self, node: Node) -> Fields<'a> {
        let (graph, mut fields) = (self.graph(), Fields::new());
        for &(field, datum) in graph.fields(node) {
            let item = match (graph.kind(node), field, datum) {
                (Kind::File, Field::Name, _) => {
                    let (folder, name) = split(graph.string(datum));
                    fields.push((Field::Directory, NewItem::Text(folder)));
                    Some(NewItem::Text(name))
                }
                (Kind::Derived | Kind::Parameter, Field::Value, Datum::Number(bits)) => {
                    self.constant_of(node, bits).map(NewItem::Node)
                }
                (_, _, Datum::Number(number)) => Some(NewItem::Number(number)),
                (_, _, Datum::Text(_)) => Some(NewItem::Text(graph.string(datum))),
                _ => self.metadata(field, datum).map(NewItem::Node),
            };
            fields.extend(item.map(|item| (field, item)));
        }
        if graph.kind(node) == Kind::Function && self.llvm.version() >= since::TYPED_SUBPROGRAMS {
            // A field that stands twice has its first content.
            fields.extend(
                self.llvm
                    .debug_node(Kind::Signature, &[])
                    .map(|unknown| (Field::Type, NewItem::Node(unknown))),
            );
        }
        fields
    }

    fn metadata(&mut self, field: Field, datum: Datum) -> Option<MetadataId> {
        match datum {
            Datum::Global(global) => {
                self.written(global).and_then(|symbol| self.llvm.metadata_value(symbol).ok())
            }
            Datum::List(_) => {
                let all = self.graph().items(datum).iter();
                let mut items: SmallVec<[_; 8]> =
                    all.map(|&item| item.node().and_then(|_| self.metadata(field, item))).collect();
                if field == Field::Enums {
                    let mut listed = FxHashSet::default();
                    items.retain(|item| listed.insert(*item));
                }
                Some(self.llvm.node(&items))
            }
            _ if field == Field::Globals => self.placement(datum.node()?),
            _ => self.debug.nodes[datum.node()?],
        }
    }

    /// Pairs a global variable with its expression, and gives the pair to the module's variable.
    fn placement(&mut self, global: Node) -> Option<MetadataId> {
        let expression =
            self.metadata(Field::Expression, self.graph().get(global, Field::Expression));
        let expression = expression.or_else(|| self.llvm.debug_expression(&[]))?;
        let fields = [
            (Field::Entity, NewItem::Node(self.debug.nodes[global]?)),
            (Field::Expression, NewItem::Node(expression)),
        ];
        let placement = self.llvm.debug_node(Kind::Placement, &fields)?;
        if let Datum::Global(variable) = self.graph().get(global, Field::Value)
            && let Some(variable) =
                self.written(variable).filter(|_| self.ir.variable(variable).is_some())
        {
            self.llvm.attach_debug_node(variable, placement);
        }
        Some(placement)
    }

    /// The constant with these bits that has the type of `node`.
    fn constant_of(&mut self, node: Node, bits: u64) -> Option<MetadataId> {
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

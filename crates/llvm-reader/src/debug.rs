//! Debug metadata. A node gets its handle when it is first named and its fields at the end, so no
//! chain or cycle of nodes takes any stack.

use crate::Reader;
use crate::functions::Callee;
use rspv_ir::debug::{Datum, Field, Kind, Location, Node, Operation, Place, operations};
use rspv_ir::entity::{SecondaryMap, packed_option::PackedOption};
use rspv_llvm::debug::Item;
use rspv_llvm::{self as llvm, Metadata, MetadataId, MetadataKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// What each piece of debug metadata has become.
#[derive(Default)]
pub(crate) struct Seen<'a> {
    nodes: SecondaryMap<MetadataId, PackedOption<Node>>,
    unread: Vec<(Metadata<'a>, Node)>,
    /// The places of inlined calls.
    calls: SecondaryMap<MetadataId, PackedOption<Location>>,
    /// The latest location, which the next instruction is likely to share.
    latest: Option<(llvm::Place, Location)>,
}

impl<'a> Seen<'a> {
    #[inline]
    fn node(&mut self, debug: &mut rspv_ir::debug::DebugInfo, source: Metadata<'a>) -> Node {
        self.nodes[source.id()].expand().unwrap_or_else(|| {
            let node = debug.graph.reserve();
            self.unread.push((source, node));
            self.nodes[source.id()] = node.into();
            node
        })
    }
}

impl<'a> Reader<'a> {
    pub(crate) fn start_debug_info(&mut self) {
        for unit in self.llvm.named_metadata("llvm.dbg.cu") {
            let unit = self.debug_node(unit);
            self.module.debug.units.push(unit);
        }
        let version = self.llvm.flag("Dwarf Version").and_then(Metadata::as_u64);
        self.module.debug.dwarf_version = version.unwrap_or(0) as u32;
    }

    #[inline]
    pub(crate) fn has_debug_info(&self) -> bool {
        !self.module.debug.units.is_empty()
    }

    pub(crate) fn debug_node(&mut self, source: Metadata<'a>) -> Node {
        self.debug.node(&mut self.module.debug, source)
    }

    pub(crate) fn subprogram(&mut self, function: llvm::Value<'a>) -> Option<Node> {
        self.module.debug.units.first()?;
        Some(self.debug_node(function.metadata(MetadataKind::DEBUG)?))
    }

    #[inline]
    pub(crate) fn location(&mut self, source: llvm::Place) -> Location {
        match self.debug.latest {
            Some((latest, location)) if latest == source => location,
            _ => {
                let location = self.location_with_calls(source);
                self.debug.latest = Some((source, location));
                location
            }
        }
    }

    /// Only calls are looked up: for other locations a copy is cheaper than a search.
    fn location_with_calls(&mut self, source: llvm::Place) -> Location {
        let first = self.module.debug.places.next_key();
        let mut next = Some(source);
        while let Some(place) = next.take() {
            let scope = place.scope.map(|scope| self.debug_node(self.llvm.view(scope))).into();
            let (line, column) = (place.line, place.column.into());
            let places = &mut self.module.debug.places;
            let made = places.push(Place { line, column, scope, inlined_at: None.into() });
            if let Some(call) = place.inlined_at.expand() {
                if self.debug.calls[call].is_none() {
                    next = self.llvm.view(call).as_place();
                    self.debug.calls[call] = next.map(|_| places.next_key()).into();
                }
                places[made].inlined_at = self.debug.calls[call];
            }
        }
        first
    }

    pub(crate) fn finish_debug_info(&mut self) {
        if !self.has_debug_info() {
            return;
        }
        let variables = self.placed_variables();
        while let Some((source, node)) = self.debug.unread.pop() {
            self.read_node(source, node);
        }
        self.fold_placements(&variables);
        self.read_language_literals();
        self.module.debug.graph.cut_cycles(Field::Scope);
        self.module.debug.graph.cut_cycles(Field::Type);
    }

    fn read_node(&mut self, source: Metadata<'a>, node: Node) {
        let (kind, items) = source.describe();
        let mut fields = SmallVec::<[(Field, Datum); 12]>::new();
        fields.extend(items.into_iter().map(|(field, item)| (field, self.datum(item))));
        let graph = &mut self.module.debug.graph;
        graph.fill(node, kind, &fields);
        match kind {
            Kind::File => {
                let path =
                    joined(graph.text(node, Field::Directory), graph.text(node, Field::Name));
                let path = graph.add_text(&path);
                graph.set(node, Field::Name, path);
            }
            Kind::Unit => {
                let lists = [Field::Enums, Field::Elements, Field::Globals, Field::Imports];
                let all: Vec<_> =
                    lists.iter().flat_map(|&list| graph.children(node, list)).collect();
                let all = graph.add_list(all);
                graph.set(node, Field::Elements, all);
            }
            _ => {}
        }
    }

    fn datum(&mut self, item: Item<'a>) -> Datum {
        let debug = &mut self.module.debug;
        match item {
            Item::Number(number) => number.into(),
            Item::Text(text) => debug.graph.add_text(text),
            Item::Node(node) => self.debug.node(debug, node).into(),
            Item::Words(words) => debug.graph.add_list(words.iter().copied()),
            Item::Global(global) => self.debug_global(global),
            Item::List(items) => {
                let nodes = items.operands().map(|item| Some(self.debug.node(debug, item?)));
                let nodes: SmallVec<[_; 8]> = nodes.collect();
                debug.graph.add_list(nodes)
            }
        }
    }

    /// A variable or function that the code has brought into the module. Debug info brings none.
    fn debug_global(&self, source: llvm::Value<'a>) -> Datum {
        if let Some(Callee::Function(func)) = self.callees[source.id()] {
            return Datum::Global(func.0);
        }
        let known = self.known_constant(source).and_then(|value| value.global());
        known.map_or(Datum::None, Datum::Global)
    }

    /// The placements that variables carry, each with its variable.
    fn placed_variables(&mut self) -> FxHashMap<Node, Datum> {
        let mut placed = FxHashMap::default();
        for variable in self.llvm.variables() {
            for (_, placement) in variable.attachments().filter(|it| it.0 == MetadataKind::DEBUG) {
                placed.insert(self.debug_node(placement), self.debug_global(variable));
            }
        }
        placed
    }

    /// Gives each global variable its address or its expression, and drops the placements.
    fn fold_placements(&mut self, variables: &FxHashMap<Node, Datum>) {
        let graph = &mut self.module.debug.graph;
        for placement in graph.nodes() {
            let is_placement = graph.kind(placement) == Kind::Placement;
            let Some(global) = graph.node(placement, Field::Entity).filter(|_| is_placement) else {
                continue;
            };
            let expression = graph.node(placement, Field::Expression);
            let steps =
                expression.map(|expression| operations(graph, expression)).unwrap_or_default();
            match (variables.get(&placement), Operation::without_address_space(&steps)) {
                (Some(&variable), []) => graph.set(global, Field::Value, variable),
                (None, [_, ..]) => graph.set(global, Field::Expression, expression),
                _ => {}
            }
        }
        let folded = graph.nearest(Field::Entity, |node| graph.kind(node) != Kind::Placement);
        graph.substitute(|node| folded[node].expand().into());
    }

    /// The numbers of unknown languages, which a translation from SPIR-V leaves in a module flag.
    fn read_language_literals(&mut self) {
        let entries = self.llvm.flag("Source Lang Literal");
        for entry in entries.into_iter().flat_map(Metadata::operands).flatten() {
            if let Some(unit) =
                entry.operand(0).and_then(|unit| self.debug.nodes[unit.id()].expand())
            {
                let literal = entry.operand(1).and_then(Metadata::as_u64);
                self.module.debug.graph.set(unit, Field::LanguageLiteral, literal);
            }
        }
    }
}

/// The path of `name` in `folder`. Both may come from any host.
fn joined(folder: &str, name: &str) -> String {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let is_absolute = name.starts_with(SEPARATORS) || name.get(1..2) == Some(":");
    if is_absolute || folder.is_empty() || name.is_empty() {
        name.to_owned()
    } else {
        format!("{}/{name}", folder.trim_end_matches(SEPARATORS))
    }
}

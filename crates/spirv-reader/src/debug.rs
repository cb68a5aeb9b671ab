//! Reads debug info in any of the four dialects, and makes a line table from `OpLine` alone.
//!
//! Each instruction becomes a node by its dialect's table ([`nodes`]). Once all are there,
//! [`links`] resolves those that only stand for others, [`shapes`] drops each reference of the
//! wrong kind and [`completion`] adds what SPIR-V leaves implicit. Debug info that makes no sense
//! is left out, and never refuses a module.

mod code;
mod completion;
mod links;
mod macros;
mod nodes;
mod operands;
mod shapes;

use crate::reader::Reader;
use rspv_ir::debug::dialect::Instruction;
use rspv_ir::debug::{Field, Kind, Location, Node};
use rspv_ir::entity::SecondaryMap;
use rspv_ir::entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct State {
    /// The node of each id, as far as the highest that has one.
    nodes: Vec<PackedOption<Node>>,
    /// The node of the instruction before.
    previous: Option<Node>,
    /// The nodes of instructions that add to others.
    additions: Vec<(Instruction, Node)>,
    /// Each macro, with the unit before it and its file.
    macros: Vec<macros::Found>,
    /// The file with each path.
    files: FxHashMap<String, Node>,
    /// The text of the latest source, which the next instruction may continue.
    text: Option<(Node, String)>,
    /// The location of each `DebugInlinedAt`.
    calls: FxHashMap<Node, Location>,
    /// The file that each location's line is in.
    line_files: SecondaryMap<Location, PackedOption<Node>>,
    cursor: code::Cursor,
    /// For each function with a line outside any scope: what stands for its scope, and that line.
    unscoped: Vec<(rspv_ir::Func, Node, Location)>,
}

impl Reader<'_> {
    pub fn finish_debug_info(&mut self) {
        if self.module.debug.graph.nodes().len() == 0 {
            return;
        }
        self.finish_source();
        if self.module.debug.units.is_empty() {
            self.describe_by_lines();
        }
        self.resolve_links();
        let graph = &mut self.module.debug.graph;
        graph.cut_cycles(Field::Scope);
        graph.cut_cycles(Field::Type);
        shapes::check(graph);
        self.complete();
        self.list_macros();
        self.settle_places();
    }

    /// Gives each place a scope in the file that its line is in, and forgets scopes that are none.
    fn settle_places(&mut self) {
        let debug = &mut self.module.debug;
        let mut made = FxHashMap::default();
        for (location, place) in &mut debug.places {
            let graph = &mut debug.graph;
            let scope = place.scope.expand().filter(|&scope| graph.kind(scope).is_local_scope());
            place.scope = match (scope, self.debug.line_files[location].expand()) {
                (Some(scope), Some(file)) if graph.node(scope, Field::File) != Some(file) => {
                    let fields = [(Field::Scope, scope.into()), (Field::File, file.into())];
                    (*made
                        .entry((scope, file))
                        .or_insert_with(|| graph.add(Kind::BlockFile, &fields)))
                    .into()
                }
                _ => scope.into(),
            };
        }
    }
}

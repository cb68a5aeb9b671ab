//! Macros. LLVM nests them by the files that include each other, and SPIR-V lists them in order.

use super::operands::Argument::{Id, Text};
use crate::writer::Writer;
use rspv_ir::debug::dialect::Instruction;
use rspv_ir::debug::dwarf::macro_info;
use rspv_ir::debug::{Field, Kind, Node};
use rspv_ir::entity::EntitySet;
use rspv_ir::{DebugDialect, Result};
use rustc_hash::FxHashMap;

impl Writer<'_> {
    pub(super) fn macros(&mut self, unit: Node) -> Result<()> {
        // The readers that need this dialect crash on macros.
        if self.debug.dialect == DebugDialect::Legacy {
            return Ok(());
        }
        let (graph, mut defined, mut opened) =
            (self.graph(), FxHashMap::default(), EntitySet::new());
        let mut pending: Vec<_> =
            graph.children(unit, Field::Macros).rev().map(|it| (it, "")).collect();
        while let Some((node, path)) = pending.pop() {
            // A definition's name ends in its parameters.
            let name = graph.text(node, Field::Name).split('(').next().unwrap_or_default();
            let source = (Field::Path, Text(path));
            match (graph.kind(node), graph.tag(node)) {
                (Kind::MacroFile, _) if opened.insert(node) => {
                    let path =
                        graph.node(node, Field::File).map_or("", |it| graph.text(it, Field::Name));
                    pending
                        .extend(graph.children(node, Field::Elements).rev().map(|it| (it, path)));
                }
                (Kind::Macro, macro_info::DEFINE) => {
                    defined.insert(name, self.put(Instruction::MacroDef, Some(node), &[source])?);
                }
                (Kind::Macro, macro_info::UNDEFINE) if let Some(id) = defined.remove(name) => {
                    self.put(
                        Instruction::MacroUndef,
                        Some(node),
                        &[source, (Field::Entity, Id(id))],
                    )?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

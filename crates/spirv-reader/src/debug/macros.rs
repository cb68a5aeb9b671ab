//! Macros. SPIR-V does not say which file includes which, so each run of them from one file becomes
//! a file of macros at the top of its unit.

use super::operands::Spelt;
use crate::reader::Reader;
use rspv_ir::debug::dialect::Instruction;
use rspv_ir::debug::dwarf::macro_info;
use rspv_ir::debug::{Field, Kind, Node};

pub(super) struct Found {
    node: Node,
    /// The unit before it.
    unit: Option<Node>,
    file: Option<Node>,
}

impl Reader<'_> {
    pub(super) fn read_macro(&mut self, it: Spelt<'_>, node: Node) {
        // Some producers name a `DebugSource` where the specifications ask for its path.
        let path = it
            .words
            .first()
            .map(|&id| self.spelt_at(id).and_then(|it| it.words.first().copied()).unwrap_or(id));
        let file = path.and_then(|path| self.file_named(path));
        let debug = &mut self.module.debug;
        let graph = &mut debug.graph;
        let line = (Field::Line, graph.get(node, Field::Line));
        let (tag, name, text) = match graph.node(node, Field::Entity) {
            Some(ended) if it.instruction == Instruction::MacroUndef => {
                let name =
                    graph.text(ended, Field::Name).split('(').next().unwrap_or_default().to_owned();
                (macro_info::UNDEFINE, graph.add_text(&name), Default::default())
            }
            _ => (macro_info::DEFINE, graph.get(node, Field::Name), graph.get(node, Field::Text)),
        };
        let kind = if graph.string(name).is_empty() { Kind::Unknown } else { Kind::Macro };
        graph.fill(
            node,
            kind,
            &[(Field::Tag, tag.into()), line, (Field::Name, name), (Field::Text, text)],
        );
        let found = Found { node, unit: debug.units.last().copied(), file };
        self.debug.macros.extend((kind == Kind::Macro).then_some(found));
    }

    pub(super) fn list_macros(&mut self) {
        let debug = &mut self.module.debug;
        let unit_of = |found: &Found| found.unit.or(debug.units.first().copied());
        for of_unit in self.debug.macros.chunk_by(|one, next| unit_of(one) == unit_of(next)) {
            let mut listed = Vec::new();
            for run in of_unit.chunk_by(|one, next| one.file == next.file) {
                let nodes = run.iter().map(|found| found.node);
                let Some(file) = run[0].file else {
                    listed.extend(nodes);
                    continue;
                };
                let fields = [
                    (Field::Tag, macro_info::START_FILE.into()),
                    (Field::File, file.into()),
                    (Field::Elements, debug.graph.add_list(nodes)),
                ];
                listed.push(debug.graph.add(Kind::MacroFile, &fields));
            }
            let listed = debug.graph.add_list(listed);
            unit_of(&of_unit[0])
                .into_iter()
                .for_each(|unit| debug.graph.set(unit, Field::Macros, listed));
        }
    }
}

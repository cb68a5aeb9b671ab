//! Writes debug info in any of the four dialects.
//!
//! [`order`] finds an order in which the dialect lets nodes refer to each other, [`nodes`] chooses
//! the instruction for each, and [`operands`] spells it from the dialect's table. Where spirv-val or
//! llvm-spirv would refuse the obvious instruction, a stand-in that both accept takes its place.

mod code;
mod expressions;
mod macros;
mod nodes;
mod operands;
mod order;
mod sources;
mod types;

use crate::sections::Section;
use crate::writer::Writer;
use operands::Argument::{Id, Number, Text};
use rspv_ir::debug::dialect::{Instruction, PRODUCER_PREFIX, encode_language};
use rspv_ir::debug::{Field, Graph, Kind, Links, Node, flags};
use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{Capability, DebugDialect, ForwardOptions, Func, Module, Result};

/// The version of the format that llvm-spirv writes into each unit.
const FORMAT_VERSION: u64 = 0x1_0000;
/// Says that two modules may have the same build identifier.
const POSSIBLE_DUPLICATES: u64 = 1;

#[derive(Default)]
pub struct State<'m> {
    /// The unit that is the parent of what has no other. There is none without debug info.
    unit: Option<Node>,
    dialect: DebugDialect,
    has_extended_operations: bool,
    /// Whether `SPV_INTEL_debug_module` is in use.
    has_intel_modules: bool,
    progress: SecondaryMap<Node, order::Progress>,
    /// The nearest scope that SPIR-V can name, the nearest type that is no typedef, and the
    /// nearest that is no qualifier either.
    parents: Links,
    unaliased: Links,
    underlying: Links,
    /// The declarations that a definition refers to.
    completed: EntitySet<Node>,
    /// The function that each node describes.
    described: SecondaryMap<Node, Option<Func>>,
    /// Where a function's id belongs among the extended instructions.
    function_operands: Vec<(usize, Func)>,
    /// The base type of each kind of remark.
    remarks: [u32; 3],
    shared: operands::Shared<'m>,
    sources: sources::Sources,
    expressions: expressions::Expressions,
    code: code::Cursor,
}

impl State<'_> {
    pub fn new(module: &Module, options: &ForwardOptions) -> Self {
        let dialect = module.target.debug_dialect.unwrap_or(options.debug_dialect);
        State {
            unit: module.debug.units.first().copied(),
            dialect,
            has_extended_operations: options.extra_debug_expressions
                || dialect == DebugDialect::Shader200,
            ..State::default()
        }
    }

    #[inline]
    pub fn is_present(&self) -> bool {
        self.unit.is_some()
    }

    fn is_200(&self) -> bool {
        self.dialect == DebugDialect::Shader200
    }
}

impl<'m> Writer<'m> {
    fn graph(&self) -> &'m Graph {
        &self.module.debug.graph
    }

    /// Writes the units, what they list, the functions and the variables. The code brings in the rest.
    pub fn start_debug_info(&mut self) -> Result<()> {
        let Some(first) = self.debug.unit else {
            return Ok(());
        };
        let (module, graph) = (self.module, self.graph());
        self.survey()?;
        module.debug.units.iter().try_for_each(|&unit| self.unit(unit))?;
        self.none()?;
        self.text("")?;
        for &unit in &module.debug.units {
            self.debug.unit = Some(unit);
            graph.children(unit, Field::Elements).try_for_each(|node| self.node(node).map(drop))?;
            self.macros(unit)?;
        }
        self.debug.unit = Some(first);
        // Entering a function through one of its own types could leave a cycle that nothing closes.
        for subrange in graph.nodes().filter(|&node| graph.kind(node) == Kind::Subrange) {
            let bounds = graph.fields(subrange).iter().filter_map(|(_, bound)| bound.node());
            bounds
                .filter(|&bound| graph.kind(bound) == Kind::Local)
                .try_for_each(|bound| self.node(bound).map(drop))?;
        }
        for subprogram in module.functions.values().filter_map(|body| body.subprogram) {
            self.node(subprogram)?;
        }
        // A variable whose records have all gone is still there, optimised out.
        graph
            .nodes()
            .filter(|&node| graph.kind(node) == Kind::Local)
            .try_for_each(|node| self.node(node).map(drop))
    }

    fn survey(&mut self) -> Result<()> {
        let graph = self.graph();
        let is_parent = |node| {
            graph.is_record(node)
                || graph.kind(node).is_scope() && graph.kind(node) != Kind::Composite
        };
        self.debug.parents = graph.nearest(Field::Scope, is_parent);
        self.debug.unaliased = graph.nearest(Field::Type, |node| !types::is_alias(graph, node));
        self.debug.underlying = graph.underlying_types();
        for declaration in graph.nodes().filter_map(|node| graph.node(node, Field::Declaration)) {
            self.debug.completed.insert(declaration);
        }
        for (&func, body) in self.module.functions.iter().rev() {
            body.subprogram.into_iter().for_each(|node| self.debug.described[node] = Some(func));
        }
        self.debug.has_intel_modules = !self.debug.is_200()
            && graph.nodes().any(|node| graph.kind(node) == Kind::Module)
            && self.needs.capability(Capability::DebugInfoModuleINTEL).is_ok();
        self.import(self.debug.dialect.set()).map(drop)
    }

    fn unit(&mut self, unit: Node) -> Result<()> {
        let (graph, dialect) = (self.graph(), self.debug.dialect);
        let source = self.source_at(graph.node(unit, Field::File), 0, 0)?;
        if dialect.is_non_semantic() && Some(unit) == self.debug.unit {
            let identifier = self.string(&graph.number(unit, Field::BuildId).to_string())?;
            let parts =
                [(Field::BuildId, Id(identifier)), (Field::Value, Number(POSSIBLE_DUPLICATES))];
            self.put(Instruction::BuildIdentifier, None, &parts)?;
            self.put(Instruction::StoragePath, Some(unit), &[])?;
        }
        let literal = graph
            .get(unit, Field::LanguageLiteral)
            .number()
            .filter(|_| dialect != DebugDialect::OpenCl100);
        let language = encode_language(dialect, graph.number(unit, Field::Language));
        let parts = [
            (Field::Value, Number(FORMAT_VERSION)),
            (Field::Count, Number(self.module.debug.dwarf_version.into())),
            (Field::File, Id(source)),
            (Field::Language, Number(literal.unwrap_or(language.into()))),
        ];
        let id = self.put(Instruction::CompilationUnit, Some(unit), &parts)?;
        self.debug.progress[unit].finish(id);
        Ok(())
    }

    /// Writes what needs the functions' ids, or belongs after all nodes.
    pub fn finish_debug_info(&mut self) -> Result<()> {
        let Some(first) = self.debug.unit else {
            return Ok(());
        };
        let (module, graph) = (self.module, self.graph());
        for (position, func) in std::mem::take(&mut self.debug.function_operands) {
            self.sections[Section::Extended][position] = self.global(func.0)?;
        }
        let producer = graph.text(first, Field::Producer);
        if !self.debug.is_200() && !producer.is_empty() {
            self.process(&format!(
                "{PRODUCER_PREFIX}{}",
                operands::fitting(producer, PRODUCER_PREFIX.len())
            ))?;
        }
        if !self.debug.dialect.is_non_semantic() {
            return Ok(());
        }
        let entries = module.entry_functions();
        for (func, node) in
            module.functions.iter().filter_map(|(func, body)| Some((func, body.subprogram?)))
        {
            if entries.contains(func) || graph.has(node, flags::MAIN) {
                let unit = graph.node(node, Field::Unit).unwrap_or(first);
                let parts = [
                    (Field::Entity, Id(self.node(node)?)),
                    (Field::Unit, Id(self.node(unit)?)),
                    (Field::Producer, Text(graph.text(unit, Field::Producer))),
                ];
                self.put(Instruction::EntryPoint, Some(unit), &parts)?;
            }
        }
        Ok(())
    }
}

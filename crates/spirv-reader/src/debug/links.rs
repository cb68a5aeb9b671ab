//! Resolves the nodes that stand for others, and applies those that add to others.

use crate::reader::Reader;
use rspv_ir::debug::dialect::{
    ADDRESS_INFIX, Instruction, PACK_SUFFIX, PRODUCER_PREFIX, TEMPLATE_PREFIX,
};
use rspv_ir::debug::dwarf::tag;
use rspv_ir::debug::{Datum, Field, Graph, Kind, Node, flags};
use rspv_ir::entity::EntitySet;
use rspv_ir::{Func, OpExt, Operand};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;

impl Reader<'_> {
    pub(super) fn resolve_links(&mut self) {
        join_declarations(&mut self.module.debug.graph);
        self.substitute_links();
        self.name_producer();
        self.restore_addresses();
        let mut described = EntitySet::new();
        for node in self.module.debug.graph.nodes() {
            self.describe(node, self.module.debug.graph.get(node, Field::Value), &mut described);
        }
        for (instruction, node) in std::mem::take(&mut self.debug.additions) {
            self.add(instruction, node, &mut described);
        }
        for (func, stand_in, _) in std::mem::take(&mut self.debug.unscoped) {
            let subprogram = self.module.functions.get(&func).and_then(|body| body.subprogram);
            self.module.debug.graph.set(stand_in, Field::Entity, subprogram);
        }
        let graph = &self.module.debug.graph;
        let real = graph.nearest(Field::Entity, |node| graph.kind(node) != Kind::Unknown);
        for place in self.module.debug.places.values_mut() {
            place.scope = place.scope.expand().and_then(|scope| real[scope].expand()).into();
        }
        self.debug
            .line_files
            .values_mut()
            .for_each(|file| *file = file.expand().and_then(|file| real[file].expand()).into());
    }

    fn substitute_links(&mut self) {
        let graph = &mut self.module.debug.graph;
        let real = graph.nearest(Field::Entity, |node| graph.kind(node) != Kind::Unknown);
        graph.substitute(|node| real[node].expand().into());
        for body in self.module.functions.values_mut() {
            for inst in body.insts.keys() {
                if body.insts.op(inst).is_debug_record()
                    && let [Operand::Node(variable), ..] = body.insts.operands_mut(inst)
                {
                    *variable = real[*variable].expand().unwrap_or(*variable);
                }
            }
        }
    }

    /// Gives the units that name no compiler the one that the module names.
    fn name_producer(&mut self) {
        let module = &mut self.module;
        let named = module
            .source
            .processes
            .iter()
            .find_map(|&process| module.text(process).strip_prefix(PRODUCER_PREFIX));
        let producer = named.unwrap_or("spirv").to_owned();
        let producer = module.debug.graph.add_text(&producer);
        for &unit in &module.debug.units {
            if module.debug.graph.get(unit, Field::Producer) == Datum::None {
                module.debug.graph.set(unit, Field::Producer, producer);
            }
        }
    }

    /// Gives template parameters the addresses that their names end in.
    fn restore_addresses(&mut self) {
        let mut graph = std::mem::take(&mut self.module.debug.graph);
        let module = &self.module;
        let symbols = LazyCell::new(|| {
            let globals =
                module.roots.iter().copied().chain(module.functions.keys().map(|func| func.0));
            globals
                .filter_map(|global| Some((module.name_of(global)?, global)))
                .collect::<FxHashMap<_, _>>()
        });
        for node in graph.nodes() {
            if graph.kind(node) == Kind::Parameter
                && let Some((name, symbol)) =
                    graph.text(node, Field::Name).split_once(ADDRESS_INFIX)
            {
                let (name, global) = (name.to_owned(), symbols.get(symbol).copied());
                let name = graph.add_text(&name);
                graph.set(node, Field::Name, name);
                graph.set(node, Field::Tag, tag::VALUE_PARAMETER);
                graph.set(node, Field::Value, global.map(Datum::Global));
            }
        }
        self.module.debug.graph = graph;
    }

    /// Makes `node` the debug info of `function`, if it is a definition and both are still free.
    fn describe(&mut self, node: Node, function: Datum, described: &mut EntitySet<Node>) {
        let graph = &self.module.debug.graph;
        if let Datum::Global(function) = function
            && graph.kind(node) == Kind::Function
            && graph.has(node, flags::DEFINITION)
            && let Some(body) = self.module.functions.get_mut(&Func(function))
            && body.subprogram.is_none()
            && described.insert(node)
        {
            body.subprogram = Some(node);
        }
    }

    fn add(&mut self, instruction: Instruction, node: Node, described: &mut EntitySet<Node>) {
        let debug = &mut self.module.debug;
        let graph = &mut debug.graph;
        match (instruction, graph.node(node, Field::Entity)) {
            (Instruction::TypeTemplate, Some(target))
                if !graph.list(node, Field::Elements).is_empty() =>
            {
                let parameters = parameters(graph, node);
                graph.set(target, Field::Templates, parameters);
            }
            (Instruction::FunctionDefinition, Some(target)) => {
                let function = graph.get(node, Field::Value);
                self.describe(target, function, described);
            }
            (Instruction::EntryPoint, Some(target)) => {
                graph.set(target, Field::Flags, graph.number(target, Field::Flags) | flags::MAIN);
                for field in [Field::Producer, Field::Options] {
                    if let (Some(unit), text @ Datum::Text(_)) =
                        (graph.node(node, Field::Unit), graph.get(node, field))
                    {
                        graph.set(unit, field, text);
                    }
                }
            }
            (Instruction::BuildIdentifier, _) => {
                let identifier = graph.text(node, Field::BuildId).parse::<u64>().ok();
                debug.units.iter().for_each(|&unit| graph.set(unit, Field::BuildId, identifier));
            }
            (Instruction::StoragePath, _) => debug
                .units
                .iter()
                .for_each(|&unit| graph.set(unit, Field::Path, graph.get(node, Field::Path))),
            _ => {}
        }
    }
}

/// Lets each forward declaration of a record stand for the next definition that looks the same.
fn join_declarations(graph: &mut Graph) {
    let (mut definitions, mut joined) = (FxHashMap::default(), Vec::new());
    for node in graph.nodes().rev().filter(|&node| graph.is_record(node)) {
        let numbers = [Field::Tag, Field::Line, Field::Size].map(|field| graph.number(node, field));
        let looks = (graph.text(node, Field::Name), graph.text(node, Field::Linkage), numbers);
        if graph.has(node, flags::FORWARD) && graph.list(node, Field::Elements).is_empty() {
            joined.extend(definitions.get(&looks).map(|&definition: &Node| (node, definition)));
        } else {
            definitions.insert(looks, node);
        }
    }
    for (declaration, definition) in joined {
        graph.fill(declaration, Kind::Unknown, &[(Field::Entity, definition.into())]);
    }
}

/// The parameters of a template, with its packs gathered again.
fn parameters(graph: &mut Graph, template: Node) -> Datum {
    let all: Vec<_> = graph.children(template, Field::Elements).collect();
    let pack_of = |node| graph.text(node, Field::Name).strip_suffix(PACK_SUFFIX).map(str::to_owned);
    let groups =
        all.chunk_by(|&one, &next| pack_of(one).is_some() && pack_of(one) == pack_of(next));
    let groups: Vec<_> = groups.map(|group| (pack_of(group[0]), group)).collect();
    let mut gathered = Vec::new();
    for (pack, group) in groups {
        let Some(name) = pack else {
            gathered.push(parameter(graph, group[0], graph.get(group[0], Field::Name)));
            continue;
        };
        let is_empty = matches!(*group, [only] if graph.get(only, Field::Type) == Datum::None);
        let elements: Vec<_> = group
            .iter()
            .filter(|_| !is_empty)
            .map(|&element| parameter(graph, element, Datum::None))
            .collect();
        let fields = [
            (Field::Tag, tag::PARAMETER_PACK.into()),
            (Field::Name, graph.add_text(&name)),
            (Field::Elements, graph.add_list(elements)),
        ];
        gathered.push(graph.add(Kind::Parameter, &fields));
    }
    graph.add_list(gathered)
}

/// The parameter called `name` that `node` stands for.
fn parameter(graph: &mut Graph, node: Node, name: Datum) -> Node {
    let ty = graph.node(node, Field::Type).filter(|&ty| graph.tag(ty) == tag::UNSPECIFIED);
    let Some(template) = ty
        .and_then(|ty| graph.text(ty, Field::Name).strip_prefix(TEMPLATE_PREFIX))
        .map(str::to_owned)
    else {
        graph.set(node, Field::Name, name);
        return node;
    };
    let fields = [
        (Field::Tag, tag::TEMPLATE_PARAMETER.into()),
        (Field::Name, name),
        (Field::Value, graph.add_text(&template)),
    ];
    graph.add(Kind::Parameter, &fields)
}

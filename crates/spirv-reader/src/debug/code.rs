//! The scopes, lines and records among a function's instructions.

use super::State;
use super::operands::Spelt;
use crate::ids::Meaning;
use crate::reader::Reader;
use rspv_ir::debug::dialect::Instruction;
use rspv_ir::debug::dwarf::{language, op};
use rspv_ir::debug::{
    Datum, Debug, Field, Kind, Location, Node, Operation, Place, flags, operations,
};
use rspv_ir::stream::RawInst;
use rspv_ir::{Block, Func, Op, OpExt, Operand, OperandList, Result, Site, operands};
use rustc_hash::FxHashMap;

/// What is in force in the block that is being read.
#[derive(Default)]
pub struct Cursor {
    /// The scope, line and column so far.
    place: Place,
    file: Option<Node>,
    has_line: bool,
    /// Whether a `DebugNoScope` is in force.
    is_hidden: bool,
    /// The location for all this, once an instruction has needed it.
    location: Option<Location>,
    /// What stands for the function's own scope, and its first use.
    own_scope: Option<(Node, Location)>,
    has_records: bool,
}

impl State {
    #[inline]
    pub fn leave_block(&mut self) {
        let Cursor { own_scope, has_records, .. } = self.cursor;
        self.cursor = Cursor { own_scope, has_records, ..Cursor::default() };
    }
}

impl Reader<'_> {
    /// The site of the instruction at `offset`.
    #[inline]
    pub fn site(&mut self, offset: u32) -> Site {
        let cursor = &self.debug.cursor;
        let is_located = cursor.place.scope.is_some() || cursor.has_line && !cursor.is_hidden;
        let location = cursor.location.or_else(|| is_located.then(|| self.new_location()));
        Site { origin: offset, location: location.into() }
    }

    fn new_location(&mut self) -> Location {
        let (cursor, debug) = (&mut self.debug.cursor, &mut self.module.debug);
        let location = debug.places.push(cursor.place);
        if cursor.place.scope.is_none() {
            let (scope, _) =
                cursor.own_scope.get_or_insert_with(|| (debug.graph.reserve(), location));
            debug.places[location].scope = (*scope).into();
        }
        self.debug.line_files[location] = cursor.file.into();
        *cursor.location.insert(location)
    }

    /// Takes in the operands of an `OpLine` or an `OpNoLine`.
    pub fn line(&mut self, operands: &[u32]) {
        let line = match *operands {
            [file, line, column, ..] => Some((self.file_named(file), line, column)),
            _ => None,
        };
        self.set_line(line);
    }

    fn set_line(&mut self, line: Option<(Option<Node>, u32, u32)>) {
        let cursor = &mut self.debug.cursor;
        (cursor.file, cursor.place.line, cursor.place.column) = line.unwrap_or_default();
        (cursor.has_line, cursor.location) = (line.is_some(), None);
    }

    /// Takes in a debug instruction inside a function.
    pub fn debug_step(&mut self, inst: &RawInst<'_>, block: Option<Block>) -> Result<()> {
        let Some(it) = self.spelt(inst) else {
            return Ok(());
        };
        match (it.instruction, it.words) {
            (Instruction::Scope | Instruction::NoScope, words) => {
                let scope = words.first().and_then(|&scope| self.node(scope));
                let call = words
                    .get(1)
                    .and_then(|&call| self.node(call))
                    .and_then(|call| self.debug.calls.get(&call));
                let cursor = &mut self.debug.cursor;
                (cursor.place.scope, cursor.place.inlined_at) =
                    (scope.into(), call.copied().into());
                (cursor.is_hidden, cursor.location) = (scope.is_none(), None);
            }
            (Instruction::Line, &[source, line, _, column, ..]) => {
                let file = self.node(source).or_else(|| self.file_named(source));
                let [line, column] =
                    [line, column].map(|id| self.debug_constant(id).unwrap_or(0) as u32);
                self.set_line(Some((file, line, column)));
            }
            (Instruction::NoLine, _) => self.set_line(None),
            (Instruction::Declare | Instruction::Value, _) => {
                _ = block.and_then(|block| self.record(it, inst.offset, block))
            }
            _ => self.read_node(it),
        }
        Ok(())
    }

    /// A record that names a part of its variable by indexes says only that it is not known.
    fn record(&mut self, it: Spelt<'_>, offset: u32, block: Block) -> Option<()> {
        let &[variable, value, expression, ref indexes @ ..] = it.words else {
            return None;
        };
        let mut operands =
            OperandList::from_slice(&operands![self.node(variable)?, self.node(expression)?]);
        let is_value = matches!(self.ids.meaning(value), Meaning::Inst(_) | Meaning::Global(_));
        if is_value && indexes.is_empty() {
            operands.extend(self.id(value).ok());
        }
        let op = if it.instruction == Instruction::Declare { Debug::Declare } else { Debug::Value };
        let record = self.body.insts.push(op, None, &operands);
        self.body.sites[record] = self.site(offset);
        self.body.blocks[block].insts.push(record);
        self.debug.cursor.has_records = true;
        Some(())
    }

    pub fn finish_debug_function(&mut self, func: Func) {
        let cursor = std::mem::take(&mut self.debug.cursor);
        self.debug.unscoped.extend(cursor.own_scope.map(|(scope, first)| (func, scope, first)));
        if !cursor.has_records {
            return;
        }
        self.restore_declarations();
        // SPIR-V lets records stand among the phis and variables that lead a block, and the IR does not.
        let insts = &self.body.insts;
        let leads =
            |&inst: &_| matches!(insts.op(inst), Op::Phi | Op::Variable | Op::UntypedVariableKHR);
        for block in self.body.blocks.values_mut() {
            let head = block
                .insts
                .iter()
                .take_while(|inst| leads(inst) || insts.op(**inst).is_debug_record())
                .count();
            block.insts[..head].sort_by_key(|inst| !leads(inst));
        }
    }

    /// Memory that spirv-val lets no one declare has one record instead, which loads from it.
    fn restore_declarations(&mut self) {
        let (body, graph) = (&mut self.body, &mut self.module.debug.graph);
        let is_memory = |inst| {
            matches!(body.insts.op(inst), Op::UntypedVariableKHR | Op::VariableLengthArrayINTEL)
        };
        if !body.body().any(is_memory) {
            return;
        }
        let mut sole_records = FxHashMap::default();
        for inst in body.body().filter(|&inst| body.insts.op(inst) == Debug::Value) {
            let operands = body.insts.operands(inst);
            let record = operands
                .get(2)
                .and_then(|value| value.inst())
                .is_some_and(is_memory)
                .then_some(inst);
            sole_records.entry(operands[0]).and_modify(|sole| *sole = None).or_insert(record);
        }
        for record in sole_records.into_values().flatten() {
            let Operand::Node(expression) = body.insts.operands(record)[1] else {
                continue;
            };
            let steps = operations(graph, expression);
            let (load, fragment) = Operation::split_fragment(&steps);
            let address = match load {
                [address @ .., last] if last.code == op::DEREF => address,
                _ if Operation::without_address_space(load) != load => load,
                _ => continue,
            };
            body.insts.operands_mut(record)[1] =
                graph.add_expression(address.iter().copied().chain(fragment)).into();
            body.insts.set_op(record, Debug::Declare);
        }
    }

    /// Makes a unit, and a node for each function, for a module that has only `OpLine`s.
    pub(super) fn describe_by_lines(&mut self) {
        let module = &mut self.module;
        let main =
            module.source.file.and_then(|path| self.debug.files.get(module.text(path))).copied();
        let first = self
            .debug
            .unscoped
            .iter()
            .find_map(|&(.., first)| self.debug.line_files[first].expand());
        let Some(file) = main.or(first) else { return };
        let mut graph = std::mem::take(&mut module.debug.graph);
        if let Some((main, text)) = main.zip(module.source.text) {
            let text = graph.add_text(module.text(text));
            graph.set(main, Field::Text, text);
        }
        let unit = graph.add(
            Kind::Unit,
            &[(Field::File, file.into()), (Field::Language, language::OPENCL.into())],
        );
        let unknown = graph.add_list([Datum::None]);
        let signature = graph.add(Kind::Signature, &[(Field::Elements, unknown)]);
        for &(func, _, first) in &self.debug.unscoped {
            let line = u64::from(module.debug.places[first].line).into();
            let fields = [
                (Field::Name, graph.add_text(module.name_of(func).unwrap_or_default())),
                (Field::File, self.debug.line_files[first].expand().unwrap_or(file).into()),
                (Field::Line, line),
                (Field::ScopeLine, line),
                (Field::Type, signature.into()),
                (Field::Flags, flags::DEFINITION.into()),
                (Field::Value, Datum::Global(func.0)),
            ];
            graph.add(Kind::Function, &fields);
        }
        module.debug.graph = graph;
        module.debug.units.push(unit);
    }
}

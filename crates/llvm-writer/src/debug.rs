//! Debug info: the module's units and flags, and each instruction's location and records.

mod nodes;

use rspv_ir::debug::dwarf::op;
use rspv_ir::debug::{Debug, Field, Graph, Kind, Links, Location, Node, Operation, operations};
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Inst, Op, Operand};
use rspv_llvm::debug::{Place, Record};
use rspv_llvm::{Metadata, Value};

use crate::{Result, Writer};

/// What the debug info has become.
#[derive(Default)]
pub(crate) struct Made<'a> {
    nodes: SecondaryMap<Node, Option<Metadata<'a>>>,
    /// Each call that code was inlined at, and the function that holds the outermost call.
    calls: SecondaryMap<Location, Option<(Metadata<'a>, Node)>>,
    /// The function around each local scope and variable.
    functions: Links,
    underlying: Links,
    /// The location of the instruction before, and what it became.
    latest: Option<(Location, Option<Metadata<'a>>)>,
}

/// How a module flag combines with that of another module.
const WARNING: u32 = 2;
const MAXIMUM: u32 = 7;
const METADATA_VERSION: u32 = 3;

impl<'a> Writer<'a> {
    fn graph(&self) -> &'a Graph {
        &self.ir.debug.graph
    }

    pub(crate) fn write_debug_info(&mut self) -> Result<()> {
        let (debug, graph) = (&self.ir.debug, self.graph());
        if debug.units.is_empty() {
            return Ok(());
        }
        self.debug.functions =
            graph.nearest(Field::Scope, |node| graph.kind(node) == Kind::Function);
        self.debug.underlying = graph.underlying_types();
        self.write_nodes();
        if debug.dwarf_version != 0 {
            self.add_flag(MAXIMUM, "Dwarf Version", self.metadata_word(debug.dwarf_version)?)?;
        }
        let (mut units, mut literals) = (Vec::new(), Vec::new());
        for (&unit, made) in
            debug.units.iter().filter_map(|unit| Some((unit, self.debug.nodes[*unit]?)))
        {
            units.push(made);
            if let Some(literal) = graph.get(unit, Field::LanguageLiteral).number() {
                literals.push(self.llvm.node(&[made, self.metadata_word(literal as u32)?]));
            }
        }
        if !literals.is_empty() {
            self.add_flag(WARNING, "Source Lang Literal", self.llvm.node(&literals))?;
        }
        self.add_flag(WARNING, "Debug Info Version", self.metadata_word(METADATA_VERSION)?)?;
        self.llvm.add_named_metadata("llvm.dbg.cu", &units);
        Ok(())
    }

    fn add_flag(&self, behaviour: u32, name: &str, value: Metadata<'a>) -> Result<()> {
        let flag = [self.metadata_word(behaviour)?, self.llvm.metadata_text(name), value];
        self.llvm.add_named_metadata("llvm.module.flags", &[self.llvm.node(&flag)]);
        Ok(())
    }

    pub(crate) fn attach_subprogram(&mut self, function: Value<'a>) {
        self.debug.latest = None;
        self.llvm.set_location(None);
        if let Some(subprogram) = self.body.ir.subprogram.and_then(|node| self.debug.nodes[node]) {
            self.llvm.attach_debug_node(function, subprogram);
        }
    }

    /// Gives the instructions that follow the location of `inst`.
    #[inline]
    pub(crate) fn locate(&mut self, inst: Inst) {
        if !self.ir.debug.units.is_empty() {
            let location = self.location_of(inst).or_else(|| self.location_for_call(inst));
            self.llvm.set_location(location);
        }
    }

    fn location_of(&mut self, inst: Inst) -> Option<Metadata<'a>> {
        let location = self.body.ir.sites[inst].location.expand()?;
        if self.debug.latest.is_none_or(|(latest, _)| latest != location) {
            self.write_calls_around(location);
            let made = self.make_location(location, false);
            let own = made
                .filter(|&(_, function)| self.body.ir.subprogram.is_none_or(|own| own == function));
            self.debug.latest = Some((location, own.map(|(made, _)| made)));
        }
        self.debug.latest?.1
    }

    /// LLVM wants a location on each call that it could inline with debug info.
    fn location_for_call(&self, inst: Inst) -> Option<Metadata<'a>> {
        let body = self.body.ir;
        let callee = body
            .insts
            .operands(inst)
            .first()
            .filter(|_| body.insts.op(inst) == Op::FunctionCall)?;
        self.ir.functions.get(&self.ir.as_func(callee.value()?)?)?.subprogram?;
        let scope = self.debug.nodes[body.subprogram?];
        self.llvm.debug_location(Place { scope, ..Place::default() }, false)
    }

    fn write_calls_around(&mut self, location: Location) {
        let outer = |&location: &Location| self.ir.debug.places[location].inlined_at.expand();
        let calls = std::iter::successors(outer(&location), outer);
        let missing: Vec<_> = calls.take_while(|&call| self.debug.calls[call].is_none()).collect();
        for &call in missing.iter().rev() {
            self.debug.calls[call] = self.make_location(call, true);
        }
    }

    /// A location whose call has been written, and the function that it belongs in.
    fn make_location(&self, location: Location, is_call: bool) -> Option<(Metadata<'a>, Node)> {
        let place = self.ir.debug.places[location];
        let scope = place.scope.expand()?;
        let (inlined_at, function) = match place.inlined_at.expand() {
            Some(call) => self.debug.calls[call].map(|(call, function)| (Some(call), function))?,
            None => (None, self.debug.functions[scope].expand()?),
        };
        let parts = Place {
            line: place.line,
            column: place.column,
            scope: self.debug.nodes[scope],
            inlined_at,
        };
        Some((self.llvm.debug_location(parts, is_call)?, function))
    }

    /// Writes a debug record, unless it contradicts its own location or variable.
    pub(crate) fn write_record(&mut self, inst: Inst) -> Result<()> {
        let body = self.body.ir;
        let &[Operand::Node(variable), Operand::Node(expression), ref value @ ..] =
            body.insts.operands(inst)
        else {
            return Ok(());
        };
        let scope = body.sites[inst]
            .location
            .expand()
            .and_then(|it| self.ir.debug.places[it].scope.expand());
        let steps = operations(self.graph(), expression);
        let is_in_scope = scope
            .is_some_and(|scope| self.debug.functions[scope] == self.debug.functions[variable]);
        if !is_in_scope || !self.has_part(variable, Operation::split_fragment(&steps).1) {
            return Ok(());
        }
        let expression = self.debug.nodes[expression];
        let value = value
            .first()
            .and_then(|value| self.described(value.value()?))
            .filter(|_| expression.is_some());
        let is_address = body.insts.op(inst) == Debug::Declare;
        let nothing = || {
            self.llvm.poison(if is_address {
                self.llvm.pointer_type(0)?
            } else {
                self.llvm.int_type(32)?
            })
        };
        self.llvm.debug_record(Record {
            variable: self.debug.nodes[variable],
            expression: expression.or_else(|| self.llvm.debug_node(Kind::Expression, &[])),
            location: self.debug.latest.and_then(|(_, made)| made),
            operand: Some(value.map_or_else(nothing, Ok)?),
            is_address,
            is_list: steps.iter().any(|step| step.code == op::ARG),
        });
        Ok(())
    }

    /// The value of a record, if it takes no code.
    fn described(&mut self, value: rspv_ir::Value) -> Option<Value<'a>> {
        match value {
            rspv_ir::Value::Inst(inst) => self.body.values[inst],
            rspv_ir::Value::Global(global) => self.constant(global).ok()?,
        }
    }

    /// The size of a node's type in bits, or 0.
    fn type_size(&self, node: Node) -> u64 {
        let ty =
            self.graph().node(node, Field::Type).and_then(|ty| self.debug.underlying[ty].expand());
        ty.map_or(0, |ty| self.graph().number(ty, Field::Size))
    }

    /// Whether `fragment`, if there is one, is a proper part of `variable`.
    fn has_part(&self, variable: Node, fragment: Option<Operation>) -> bool {
        match (fragment.as_ref().map(Operation::operands), self.type_size(variable)) {
            (Some(&[offset, size]), whole @ 1..) => size < whole && offset <= whole - size,
            _ => true,
        }
    }
}

//! Debug info: the module's units and flags, and each instruction's location and records.

mod nodes;

use rspv_ir::debug::dwarf::op;
use rspv_ir::debug::{Debug, Field, Graph, Kind, Links, Location, Node, Operation, operations};
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Inst, Op, Operand};
use rspv_llvm::{DebugRecord, MetadataId, Place, ValueId};

use crate::{Result, Writer};

/// What the debug info has become.
#[derive(Default)]
pub(crate) struct Made {
    nodes: SecondaryMap<Node, Option<MetadataId>>,
    /// Each call that code was inlined at, and the function that holds the outermost call.
    calls: SecondaryMap<Location, Option<(MetadataId, Node)>>,
    /// The function around each local scope and variable.
    functions: Links,
    underlying: Links,
    /// The location of the instruction before, and what it became.
    latest: Option<(Location, Option<Place>)>,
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
            let version = self.metadata_word(debug.dwarf_version)?;
            self.add_flag(MAXIMUM, "Dwarf Version", version)?;
        }
        let units: Vec<_> =
            debug.units.iter().filter_map(|&unit| Some((unit, self.debug.nodes[unit]?))).collect();
        let mut literals = Vec::new();
        for &(unit, made) in &units {
            if let Some(literal) = graph.get(unit, Field::LanguageLiteral).number() {
                literals.push(self.operands_node(&[made], &[Operand::Word(literal as u32)])?);
            }
        }
        if !literals.is_empty() {
            let all = self.llvm.node(&literals);
            self.add_flag(WARNING, "Source Lang Literal", all)?;
        }
        let version = self.metadata_word(METADATA_VERSION)?;
        self.add_flag(WARNING, "Debug Info Version", version)?;
        self.llvm.add_named_metadata(
            "llvm.dbg.cu",
            &units.into_iter().map(|it| it.1).collect::<Vec<_>>(),
        );
        Ok(())
    }

    fn add_flag(&mut self, behaviour: u32, name: &str, value: MetadataId) -> Result<()> {
        let parts = [self.metadata_word(behaviour)?, self.llvm.metadata_text(name), value];
        let flag = self.llvm.node(&parts);
        self.llvm.add_named_metadata("llvm.module.flags", &[flag]);
        Ok(())
    }

    pub(crate) fn attach_subprogram(&mut self, function: ValueId) {
        self.debug.latest = None;
        if let Some(subprogram) = self.body.ir.subprogram.and_then(|node| self.debug.nodes[node]) {
            self.llvm.attach_debug_node(function, subprogram);
        }
    }

    /// Gives the instructions that follow the location of `inst`.
    #[inline]
    pub(crate) fn locate(&mut self, inst: Inst) {
        if !self.ir.debug.units.is_empty() {
            let location = self.location_of(inst).or_else(|| self.location_for_call(inst));
            self.llvm.set_place(location);
        }
    }

    fn location_of(&mut self, inst: Inst) -> Option<Place> {
        let location = self.body.ir.sites[inst].location.expand()?;
        if self.debug.latest.is_none_or(|(latest, _)| latest != location) {
            self.write_calls_around(location);
            let made = self.make_place(location);
            let own = made
                .filter(|&(_, function)| self.body.ir.subprogram.is_none_or(|own| own == function));
            self.debug.latest = Some((location, own.map(|(made, _)| made)));
        }
        self.debug.latest?.1
    }

    /// LLVM wants a location on each call that it could inline with debug info.
    fn location_for_call(&self, inst: Inst) -> Option<Place> {
        let body = self.body.ir;
        let callee = body
            .insts
            .operands(inst)
            .first()
            .filter(|_| body.insts.op(inst) == Op::FunctionCall)?;
        self.ir.functions.get(&self.ir.as_func(callee.value()?)?)?.subprogram?;
        Some(Place { scope: self.debug.nodes[body.subprogram?]?.into(), ..Place::default() })
    }

    fn write_calls_around(&mut self, location: Location) {
        let outer = |&location: &Location| self.ir.debug.places[location].inlined_at.expand();
        let calls = std::iter::successors(outer(&location), outer);
        let missing: Vec<_> = calls.take_while(|&call| self.debug.calls[call].is_none()).collect();
        for &call in missing.iter().rev() {
            let made = self.make_place(call);
            self.debug.calls[call] =
                made.map(|(place, function)| (self.llvm.call_location(place), function));
        }
    }

    /// A location whose call has been written, and the function that it belongs in.
    fn make_place(&self, location: Location) -> Option<(Place, Node)> {
        let place = self.ir.debug.places[location];
        let scope =
            place.scope.expand().filter(|&scope| self.graph().kind(scope).is_local_scope())?;
        let (inlined_at, function) = match place.inlined_at.expand() {
            Some(call) => self.debug.calls[call].map(|(call, function)| (Some(call), function))?,
            None => (None, self.debug.functions[scope].expand()?),
        };
        let (column, scope) =
            (place.column.try_into().unwrap_or(0), self.debug.nodes[scope]?.into());
        Some((
            Place {
                line: place.line,
                column,
                is_implicit: false,
                scope,
                inlined_at: inlined_at.into(),
            },
            function,
        ))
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
        let (Some(variable), Some((_, Some(place)))) =
            (self.debug.nodes[variable], self.debug.latest)
        else {
            return Ok(());
        };
        let is_address = body.insts.op(inst) == Debug::Declare;
        let expression = self.debug.nodes[expression];
        let value = value.first().and_then(|value| self.value(value.value()?).ok());
        let is_usable = |&value: &ValueId| {
            expression.is_some() && self.llvm.view(value).as_inline_asm().is_none()
        };
        let value = match value.filter(is_usable) {
            Some(value) => value,
            None => {
                let ty =
                    if is_address { self.llvm.pointer_type(0)? } else { self.llvm.int_type(32)? };
                self.llvm.poison(ty)?
            }
        };
        let is_list = expression.is_some() && steps.iter().any(|step| step.code == op::ARG);
        if let Some(expression) = expression.or_else(|| self.llvm.debug_expression(&[])) {
            self.llvm.debug_record(DebugRecord {
                variable,
                expression,
                place,
                values: [value].into_iter().collect(),
                is_address,
                is_list,
            });
        }
        Ok(())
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

//! The scopes, lines and records among a function's instructions.

use super::expressions::Use;
use super::operands::Argument::{Absent, Id, Number};
use crate::functions::put;
use crate::writer::Writer;
use rspv_ir::debug::dialect::Instruction;
use rspv_ir::debug::{Debug, Field, Kind, Location, Node, Place};
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Block, Cfg, Class, DebugDialect, Dominators, Func, Function, Global, Inst, Op, OpExt, Operand,
    Result, TypeKind, Value,
};
use rustc_hash::FxHashSet;

/// What is in force in the block that is being written.
#[derive(Default)]
pub struct Cursor {
    location: Option<Location>,
    scope: Option<(Node, Option<Location>)>,
    line: Option<(Option<Node>, u32, u32)>,
    /// Whether the function still needs its `DebugFunctionDefinition`.
    is_unannounced: bool,
    /// The block of each instruction so far.
    homes: SecondaryMap<Inst, Option<Block>>,
    dominators: Option<Dominators>,
    valued: Option<FxHashSet<Operand>>,
    /// The id of each `DebugInlinedAt`.
    calls: SecondaryMap<Location, u32>,
}

fn is_merge(op: Op) -> bool {
    matches!(op, Op::LoopMerge | Op::SelectionMerge | Op::LoopControlINTEL)
}

impl Writer<'_> {
    /// Writes what goes before instruction `index` of `block`, and that too if it is a record.
    pub fn debug_instruction(
        &mut self,
        out: &mut Vec<u32>,
        func: Func,
        body: &Function,
        block: Block,
        index: usize,
    ) -> Result<()> {
        let insts = &body.blocks[block].insts;
        let (inst, op) = (insts[index], body.insts.op(insts[index]));
        if index == 0 {
            self.start_block(body, block);
        }
        self.debug.code.homes[inst] = Some(block);
        let leads_block = matches!(op, Op::Phi | Op::Variable | Op::UntypedVariableKHR);
        // Nothing may part a merge instruction from its branch.
        let follows_merge = index > 0 && is_merge(body.insts.op(insts[index - 1]));
        if leads_block && self.debug.dialect.is_non_semantic() || follows_merge {
            return Ok(());
        }
        if std::mem::take(&mut self.debug.code.is_unannounced)
            && let Some(subprogram) = body.subprogram
        {
            let words = [self.node(subprogram)?, self.global(func.0)?];
            self.append(out, Instruction::FunctionDefinition, 0, &words)?;
        }
        let located = insts.last().copied().filter(|_| is_merge(op)).unwrap_or(inst);
        self.move_to(out, body.sites[located].location.expand())?;
        if op.is_debug_record() && self.debug.code.scope.is_some() {
            self.debug_record(out, body, block, inst)?;
        }
        Ok(())
    }

    fn start_block(&mut self, body: &Function, block: Block) {
        let cursor = &mut self.debug.code;
        (cursor.location, cursor.scope, cursor.line) = (None, None, None);
        if body.entry() == Some(block) {
            cursor.is_unannounced = self.debug.dialect.is_non_semantic();
            cursor.homes.clear();
            (cursor.dominators, cursor.valued) = (None, None);
        }
    }

    #[inline]
    fn move_to(&mut self, out: &mut Vec<u32>, location: Option<Location>) -> Result<()> {
        if std::mem::replace(&mut self.debug.code.location, location) == location {
            return Ok(());
        }
        let place =
            location.map_or(Place::default(), |location| self.module.debug.places[location]);
        let scope = place.scope.expand().map(|scope| (scope, place.inlined_at.expand()));
        if std::mem::replace(&mut self.debug.code.scope, scope) != scope {
            self.scope(out, scope)?;
        }
        // spirv-val wants line 0 said as no line at all.
        let has_line = place.line != 0 || self.debug.dialect != DebugDialect::Shader100;
        let line = scope
            .filter(|_| has_line)
            .map(|(scope, _)| (self.graph().node(scope, Field::File), place.line, place.column));
        if std::mem::replace(&mut self.debug.code.line, line) != line {
            self.line(out, line)?;
        }
        Ok(())
    }

    fn scope(
        &mut self,
        out: &mut Vec<u32>,
        scope: Option<(Node, Option<Location>)>,
    ) -> Result<u32> {
        let Some((scope, call)) = scope else {
            return self.append(out, Instruction::NoScope, 0, &[]);
        };
        let words = [self.scope_id(Some(scope))?, self.inlined_at(call)?];
        self.append(out, Instruction::Scope, 0, &words[..1 + usize::from(call.is_some())])
    }

    fn scope_id(&mut self, scope: Option<Node>) -> Result<u32> {
        scope.map(|scope| self.node(scope)).transpose()?;
        Ok(self.parent(scope, None))
    }

    /// The id of the `DebugInlinedAt` for `call`, which is written after those of the calls around it.
    fn inlined_at(&mut self, call: Option<Location>) -> Result<u32> {
        let places = &self.module.debug.places;
        let calls = std::iter::successors(call, |&call| places[call].inlined_at.expand());
        let missing: Vec<_> = calls.take_while(|&call| self.debug.code.calls[call] == 0).collect();
        for &call in missing.iter().rev() {
            let place = places[call];
            let parts = [
                (Field::Line, Number(place.line.into())),
                (Field::Column, Number(place.column.into())),
                (Field::Scope, Id(self.scope_id(place.scope.expand())?)),
                (
                    Field::Entity,
                    place
                        .inlined_at
                        .expand()
                        .map_or(Absent, |outer| Id(self.debug.code.calls[outer])),
                ),
            ];
            self.debug.code.calls[call] = self.put(Instruction::InlinedAt, None, &parts)?;
        }
        Ok(call.map_or(0, |call| self.debug.code.calls[call]))
    }

    fn line(&mut self, out: &mut Vec<u32>, line: Option<(Option<Node>, u32, u32)>) -> Result<()> {
        match (line, self.debug.dialect.is_non_semantic()) {
            (None, false) => put(out, Op::NoLine, &[]),
            (None, true) => self.append(out, Instruction::NoLine, 0, &[]).map(drop),
            (Some((file, line, column)), false) => {
                put(out, Op::Line, &[self.path(file)?, line, column])
            }
            (Some((file, line, column)), true) => {
                let source = self.source_at(file, line, column)?;
                let (line, start, end) = (
                    self.number(line)?,
                    self.number(column)?,
                    self.number(column.saturating_add(1))?,
                );
                self.append(out, Instruction::Line, 0, &[source, line, line, start, end]).map(drop)
            }
        }
    }

    /// Where the value or the expression has no form, the variable is optimised out. A declaration
    /// holds throughout its scope, so one that says nothing must not end the variable's values.
    fn debug_record(
        &mut self,
        out: &mut Vec<u32>,
        body: &Function,
        block: Block,
        inst: Inst,
    ) -> Result<()> {
        let &[Operand::Node(source), Operand::Node(expression), ref value @ ..] =
            body.insts.operands(inst)
        else {
            return Ok(());
        };
        if self.graph().kind(source) != Kind::Local {
            return Ok(());
        }
        let value = value
            .first()
            .and_then(|value| value.value())
            .filter(|&value| self.can_describe(body, block, value));
        // spirv-val lets only a variable or a parameter be declared.
        let is_declarable = |value| {
            !self.debug.dialect.is_validated()
                || matches!(
                    body.definition(self.module, value).0,
                    Op::Variable | Op::FunctionParameter
                )
        };
        let (instruction, purpose) = match body.insts.op(inst) {
            Debug::Declare if value.is_some_and(is_declarable) => {
                (Instruction::Declare, Use::AsItIs)
            }
            Debug::Declare => (Instruction::Value, Use::Loaded),
            _ => (Instruction::Value, Use::AsItIs),
        };
        let variable = self.node(source)?;
        if let Some(value) = value
            && let Some(expression) = self.expression(expression, purpose)?
        {
            let value = match value {
                Value::Inst(inst) => self.local(inst),
                Value::Global(global) => self.global(global)?,
            };
            self.append(out, instruction, 0, &[variable, value, expression])?;
        } else if (body.insts.op(inst) == Debug::Value || !self.takes_values(body, source))
            && let Some(fragment) = self.expression(expression, Use::Fragment)?
        {
            let words = [variable, self.undefined()?, fragment];
            self.append(out, Instruction::Value, 0, &words)?;
        }
        Ok(())
    }

    /// Whether the function has a record of a value of `variable`.
    fn takes_values(&mut self, body: &Function, variable: Node) -> bool {
        let valued = self.debug.code.valued.get_or_insert_with(|| {
            let records = body.body().filter(|&inst| body.insts.op(inst) == Debug::Value);
            records.filter_map(|inst| body.insts.operands(inst).first().copied()).collect()
        });
        valued.contains(&variable.into())
    }

    /// Whether a record in `block` may name `value`. LLVM's need not be dominated by it.
    fn can_describe(&mut self, body: &Function, block: Block, value: Value) -> bool {
        let cursor = &mut self.debug.code;
        match value {
            Value::Global(global) => self.is_harmless(global),
            Value::Inst(inst) if body.insts.op(inst) == Op::FunctionParameter => {
                body.params.contains(&inst)
            }
            Value::Inst(inst) => cursor.homes[inst].is_some_and(|home| {
                home == block
                    || cursor
                        .dominators
                        .get_or_insert_with(|| Dominators::new(&Cfg::new(body)))
                        .dominates(home, block)
            }),
        }
    }

    /// Whether a global says something, and naming it asks no more of the device than the code does.
    fn is_harmless(&mut self, global: Global) -> bool {
        let (module, op) = (self.module, self.module.globals.op(global));
        let Some(ty) = module.globals.ty(global).filter(|_| !rspv_ir::OpExt::is_undefined(op))
        else {
            return false;
        };
        if self.globals.state(global).id != 0 {
            return true;
        }
        let scalar = module.scalar_of(ty);
        let is_constant = op.info().is_some_and(|info| info.class == Class::ConstantCreation);
        let has_usual_lanes = module.vector_len(ty).is_none_or(|lanes| matches!(lanes, 2..=4));
        let is_always_there = match module.kind(scalar) {
            TypeKind::Int { width: 8 | 16 | 64, .. }
            | TypeKind::Pointer { .. }
            | TypeKind::Other(Op::TypeSampler) => !module.target.spares_capabilities,
            _ => module.is_bool(scalar) || module.scalar_width(scalar) == Some(32),
        };
        is_constant && (self.globals.state(ty.0).id != 0 || has_usual_lanes && is_always_there)
    }
}

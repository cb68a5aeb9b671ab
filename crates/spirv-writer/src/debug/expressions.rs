//! `DebugExpression`, where the dialect has all of its operations.

use super::operands::Words;
use crate::writer::Writer;
use rspv_ir::Result;
use rspv_ir::debug::dialect::{Instruction, encode_operation};
use rspv_ir::debug::dwarf::op;
use rspv_ir::debug::{Node, Operation, operations};
use rustc_hash::FxHashMap;

/// What a record needs of its expression.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Use {
    AsItIs,
    /// It gives an address, and must give what is there.
    Loaded,
    /// Only which part of the variable it is about.
    Fragment,
}

#[derive(Default)]
pub struct Expressions {
    operations: FxHashMap<Operation, u32>,
    by_operations: FxHashMap<Words, u32>,
    by_use: FxHashMap<(Node, Use), Option<u32>>,
}

impl Writer<'_> {
    /// The id of an expression that is no record's, or 0 if it has no form.
    pub(super) fn whole_expression(&mut self, node: Node) -> Result<u32> {
        Ok(self.expression(node, Use::AsItIs)?.unwrap_or(0))
    }

    pub(super) fn expression(&mut self, node: Node, purpose: Use) -> Result<Option<u32>> {
        if let Some(&known) = self.debug.expressions.by_use.get(&(node, purpose)) {
            return Ok(known);
        }
        let steps = operations(self.graph(), node);
        let (mut body, fragment) = Operation::split_fragment(&steps);
        // A list of one value means the same as that value.
        if !self.debug.has_extended_operations {
            body = body.strip_prefix(&[Operation::new(op::ARG, [0])]).unwrap_or(body);
        }
        let mut load = None;
        match purpose {
            Use::AsItIs => {}
            Use::Loaded if Operation::without_address_space(body) == body => {
                load = Some(Operation::new(op::DEREF, []))
            }
            Use::Loaded => {}
            Use::Fragment => body = &[],
        }
        let steps: Vec<_> = body.iter().copied().chain(load).chain(fragment).collect();
        let id = self.steps(&steps)?;
        self.debug.expressions.by_use.insert((node, purpose), id);
        Ok(id)
    }

    fn steps(&mut self, steps: &[Operation]) -> Result<Option<u32>> {
        let codes: Option<Words> = steps.iter().map(|step| self.code_of(step)).collect();
        let Some(codes) = codes else { return Ok(None) };
        let ids: Words = steps
            .iter()
            .zip(codes)
            .map(|(&step, code)| self.operation(step, code))
            .collect::<Result<_>>()?;
        if let Some(&known) = self.debug.expressions.by_operations.get(&ids) {
            return Ok(Some(known));
        }
        let id = self.put_words(Instruction::Expression, 0, &ids)?;
        self.debug.expressions.by_operations.insert(ids, id);
        Ok(Some(id))
    }

    /// The number of an operation, if the dialect has it and can hold its operands.
    fn code_of(&self, step: &Operation) -> Option<u32> {
        let fits =
            self.debug.is_200() || step.operands().iter().all(|&operand| !is_wide(step, operand));
        encode_operation(step.code, self.debug.has_extended_operations).filter(|_| fits)
    }

    fn operation(&mut self, step: Operation, code: u32) -> Result<u32> {
        if let Some(&known) = self.debug.expressions.operations.get(&step) {
            return Ok(known);
        }
        let mut words = Words::from_slice(&[self.number(code)?]);
        for &operand in step.operands() {
            words.push(if is_wide(&step, operand) {
                self.sized_constant(operand, true)?
            } else {
                self.number(operand as u32)?
            });
        }
        let id = self.put_words(Instruction::Operation, 0, &words)?;
        self.debug.expressions.operations.insert(step, id);
        Ok(id)
    }
}

/// Whether 32 bits could be read as another number: readers differ in how they extend signed ones.
fn is_wide(step: &Operation, operand: u64) -> bool {
    operand > if step.is_signed() { i32::MAX as u64 } else { u32::MAX.into() }
}

//! Loop controls as `llvm.loop` metadata.

use rspv_ir::{self as ir, LoopControl, Operand, Operands};
use rspv_llvm::{Metadata, Value};

use super::Operation;
use crate::{Result, Writer};

/// The core controls that have a literal, in the order of their literals.
const WITH_LITERAL: [LoopControl; 6] = [
    LoopControl::DependencyLength,
    LoopControl::MinIterations,
    LoopControl::MaxIterations,
    LoopControl::IterationMultiple,
    LoopControl::PeelCount,
    LoopControl::PartialCount,
];

impl<'a> Writer<'a> {
    pub(super) fn start_loop(&mut self, header: ir::Block, merge: Operation<'_>) -> Result<()> {
        let hints = self.loop_hints(LoopControl(merge.operands.word(2)?), merge.rest(3))?;
        self.body.loops[header] = Some(self.llvm.distinct_node(&hints, true));
        Ok(())
    }

    /// LLVM describes a loop on the branches back to its header.
    pub(super) fn mark_back_edge(&self, terminator: Value<'a>, it: Operation<'_>) {
        if let Some(node) = it
            .operands
            .iter()
            .find_map(|operand| self.body.loops[operand.block()?])
        {
            self.attach(terminator, "llvm.loop", node);
        }
    }

    fn loop_hints(
        &mut self,
        control: LoopControl,
        literals: &[Operand],
    ) -> Result<Vec<Metadata<'a>>> {
        let literal = |wanted| {
            let present = WITH_LITERAL
                .into_iter()
                .filter(|&bit| control.contains(bit));
            present
                .zip(literals)
                .find_map(|(bit, &literal)| (bit == wanted).then_some(literal))
        };
        let unroll = control.contains(LoopControl::Unroll);
        let unrolling = match literal(LoopControl::PartialCount) {
            _ if control.contains(LoopControl::DontUnroll) => {
                Some(("llvm.loop.unroll.disable", None))
            }
            // This is how llvm-spirv writes a request to unroll fully.
            Some(Operand::Word(1)) if unroll => Some(("llvm.loop.unroll.full", None)),
            Some(count) => Some(("llvm.loop.unroll.count", Some(count))),
            None => unroll.then_some(("llvm.loop.unroll.enable", None)),
        };
        let hints = [
            unrolling,
            control
                .contains(LoopControl::DependencyInfinite)
                .then_some(("llvm.loop.ivdep.enable", None)),
            literal(LoopControl::DependencyLength).map(|it| ("llvm.loop.ivdep.safelen", Some(it))),
        ];
        let node = |(name, number): (&str, Option<Operand>)| {
            self.operands_node(&[self.llvm.metadata_text(name)], number.as_slice())
        };
        hints.into_iter().flatten().map(node).collect()
    }
}

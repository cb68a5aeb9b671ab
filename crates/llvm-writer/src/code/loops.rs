//! Loop controls as `llvm.loop` metadata.

use rspv_ir::{self as ir, LoopControl, Operand, Operands, mask_parts};
use rspv_llvm::ValueId;

use super::Operation;
use crate::{Result, Writer};

impl<'a> Writer<'a> {
    /// Takes a loop's mask of controls and their parameters.
    pub(super) fn start_loop(&mut self, header: ir::Block, controls: &[Operand]) -> Result<()> {
        let (mask, mut hints) = (LoopControl(controls.word(0)?), Vec::new());
        for (bit, parameters) in mask_parts(LoopControl::KIND, mask.0, &controls[1..]) {
            match core_hint(LoopControl(bit), mask, parameters) {
                Some((mut name, parameters)) => {
                    if self.ir.target.is_hlsl() && name == "llvm.loop.unroll.enable" {
                        name = ir::Shader::UNROLL_HINT;
                    }
                    hints.push(self.titled_node(name, parameters)?)
                }
                None => hints.extend(self.fpga_loop_hints(header, LoopControl(bit), parameters)?),
            }
        }
        self.body.loops[header] = self.llvm.distinct_node(&hints, true).into();
        Ok(())
    }

    /// LLVM describes a loop on the branches back to its header.
    pub(super) fn mark_back_edge(&mut self, terminator: ValueId, it: Operation<'_>) {
        if let Some(node) =
            it.operands.iter().find_map(|operand| self.body.loops[operand.block()?].expand())
        {
            self.llvm.attach(terminator, "llvm.loop", node);
        }
    }
}

/// The name and the operands of the hint for one `control` of `mask`.
fn core_hint(
    control: LoopControl,
    mask: LoopControl,
    parameters: &[Operand],
) -> Option<(&'static str, &[Operand])> {
    Some(match (control, parameters) {
        (LoopControl::DontUnroll, _) => ("llvm.loop.unroll.disable", &[]),
        (LoopControl::Unroll | LoopControl::PartialCount, _)
            if mask.contains(LoopControl::DontUnroll) =>
        {
            return None;
        }
        (LoopControl::Unroll, _) if !mask.contains(LoopControl::PartialCount) => {
            ("llvm.loop.unroll.enable", &[])
        }
        // This is how llvm-spirv writes a request to unroll fully.
        (LoopControl::PartialCount, [Operand::Word(1)]) if mask.contains(LoopControl::Unroll) => {
            ("llvm.loop.unroll.full", &[])
        }
        (LoopControl::PartialCount, _) => ("llvm.loop.unroll.count", parameters),
        (LoopControl::DependencyInfinite, _) => ("llvm.loop.ivdep.enable", &[]),
        (LoopControl::DependencyLength, _) => ("llvm.loop.ivdep.safelen", parameters),
        _ => return None,
    })
}

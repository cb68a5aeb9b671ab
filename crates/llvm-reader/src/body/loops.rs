//! `llvm.loop` metadata as loop controls.
//!
//! A kernel's control flow needs no structure, so `OpLoopMerge` is there only to carry the hints. A
//! loop whose shape gives it no valid operands gets `OpLoopControlINTEL`, or goes without.

use super::Body;
use crate::header::number;
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Block, Cfg, Dominators, Extension, LoopControl, Op, OpExt, Operand, OperandList, Result,
    Version, operands,
};
use rspv_llvm::Metadata;

/// A loop's controls, each with its parameters.
pub(crate) type Controls = Vec<(LoopControl, OperandList)>;

impl<'a> Body<'_, 'a> {
    pub(super) fn read_loop_hints(&mut self) -> Result<()> {
        let latches = std::mem::take(&mut self.latches);
        let hinted = latches.into_iter().map(|(latch, hints)| (latch, self.loop_controls(hints)));
        let hinted: Vec<_> = hinted.filter(|(_, controls)| !controls.is_empty()).collect();
        if hinted.is_empty() {
            return Ok(());
        }
        let cfg = Cfg::new(&self.func);
        let dominators = Dominators::new(&cfg);
        let mut is_merge: SecondaryMap<Block, bool> = SecondaryMap::new();
        for (latch, controls) in hinted {
            let mut targets = cfg.successors(latch).iter().copied();
            let Some(header) = targets.find(|&target| dominators.dominates(target, latch)) else {
                continue;
            };
            let exit = loop_exit(&cfg, &dominators, header, latch).filter(|&exit| !is_merge[exit]);
            let tests_at_an_end =
                [header, latch].iter().any(|&block| cfg.successors(block).len() > 1);
            let unstructured =
                self.reader.may_choose(Extension::SPV_INTEL_unstructured_loop_controls);
            if let Some(exit) = exit.filter(|_| tests_at_an_end || !unstructured) {
                is_merge[exit] = true;
                self.add_loop_control(header, Op::LoopMerge, &operands![exit, latch], controls);
            } else if unstructured {
                self.add_loop_control(header, Op::LoopControlINTEL, &[], controls);
            }
        }
        Ok(())
    }

    fn add_loop_control(
        &mut self,
        header: Block,
        op: Op,
        labels: &[Operand],
        mut controls: Controls,
    ) {
        let insts = &self.func.blocks[header].insts;
        let mut last_ops = insts.iter().rev().map(|&inst| self.func.insts.op(inst));
        if last_ops.next() == Some(Op::Switch) || last_ops.next().is_some_and(Op::controls_loop) {
            return;
        }
        // Parameters follow the mask in the order of their bits.
        controls.sort_by_key(|(control, _)| control.0);
        controls.dedup_by_key(|(control, _)| *control);
        let mut operands = OperandList::from_slice(labels);
        operands.push(controls.iter().fold(0, |mask, (control, _)| mask | control.0).into());
        operands.extend(controls.into_iter().flat_map(|(_, parameters)| parameters));
        let merge = self.func.insts.push(op, None, &operands);
        let insts = &mut self.func.blocks[header].insts;
        insts.insert(insts.len() - 1, merge);
    }

    fn loop_controls(&self, hints: Metadata<'a>) -> Controls {
        let mut controls = self.fpga_loop_controls(hints);
        for hint in hints.operands().flatten() {
            let Some(name) = hint.operand(0).and_then(Metadata::as_text) else {
                continue;
            };
            let since = |version| self.reader.max_version() >= version;
            let (control, parameter) = match (name, number(hint, 1)) {
                ("llvm.loop.unroll.disable", _) | ("llvm.loop.unroll.count", Some(1)) => {
                    (LoopControl::DontUnroll, None)
                }
                ("llvm.loop.unroll.enable" | rspv_ir::Shader::UNROLL_HINT, _) => {
                    (LoopControl::Unroll, None)
                }
                ("llvm.loop.unroll.full", _) => {
                    // This is how llvm-spirv, and so most drivers, tell it from `enable`.
                    if since(Version::V1_4) {
                        controls.push((LoopControl::PartialCount, operands![1][..].into()));
                    }
                    (LoopControl::Unroll, None)
                }
                ("llvm.loop.unroll.count", count @ Some(_)) if since(Version::V1_4) => {
                    (LoopControl::PartialCount, count)
                }
                ("llvm.loop.ivdep.enable", _) if since(Version::V1_1) => {
                    (LoopControl::DependencyInfinite, None)
                }
                ("llvm.loop.ivdep.safelen", length @ Some(_)) if since(Version::V1_1) => {
                    (LoopControl::DependencyLength, length)
                }
                _ => continue,
            };
            controls.push((control, parameter.into_iter().map(Operand::Word).collect()));
        }
        // LLVM lets a ban on unrolling win, and SPIR-V forbids saying both.
        if controls.iter().any(|(control, _)| *control == LoopControl::DontUnroll) {
            controls.retain(|(control, _)| {
                !matches!(*control, LoopControl::Unroll | LoopControl::PartialCount)
            });
        }
        controls
    }
}

/// A block that the loop leaves to: from its latch if that can, and else from its header or from
/// the way between the two.
fn loop_exit(cfg: &Cfg, dominators: &Dominators, header: Block, latch: Block) -> Option<Block> {
    if let Some(&exit) = cfg.successors(latch).iter().find(|&&target| target != header) {
        return Some(exit);
    }
    let mut inside = rustc_hash::FxHashSet::from_iter([header, latch]);
    let mut blocks = vec![latch];
    let mut next = 0;
    while let Some(&block) = blocks.get(next).filter(|_| latch != header) {
        let parents =
            cfg.predecessors(block).iter().filter(|&&parent| dominators.dominates(header, parent));
        blocks.extend(parents.filter(|&&parent| inside.insert(parent)));
        next += 1;
    }
    let exits = [header].into_iter().chain(blocks).flat_map(|block| cfg.successors(block));
    exits.copied().find(|target| !inside.contains(target))
}

//! Removes unreachable blocks, and joins those that always follow one another.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Block, Cfg, Function, Op, Operand, OperandList};

/// Also drops the parents that no longer branch to a phi. Returns whether anything changed.
pub fn remove_unreachable(func: &mut Function) -> bool {
    let cfg = Cfg::new(func);
    let mut changed = cfg.order().len() != func.layout.len();
    func.layout = cfg.order().to_vec();
    let mut branches_to: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    for &block in cfg.order() {
        cfg.predecessors(block).iter().for_each(|&parent| branches_to[parent] = Some(block));
        for index in 0..func.phis(block).len() {
            let phi = func.blocks[block].insts[index];
            let is_live = |pair: &&[Operand]| matches!(pair, [_, Operand::Block(parent)] if branches_to[*parent] == Some(block));
            let live: OperandList =
                func.insts.operands(phi).chunks(2).filter(is_live).flatten().copied().collect();
            changed |= live.len() != func.insts.operands(phi).len();
            func.insts.set_operands(phi, &live);
        }
        forget_dead_merge(func, &cfg, block);
    }
    changed
}

/// A selection that never merges is a plain branch. A loop keeps its hints, and names its header.
fn forget_dead_merge(func: &mut Function, cfg: &Cfg, block: Block) {
    let &[.., merge, _] = &func.blocks[block].insts[..] else {
        return;
    };
    let is_dead = |operand: &Operand| operand.block().is_some_and(|it| !cfg.is_reachable(it));
    match func.insts.op(merge) {
        Op::SelectionMerge if func.insts.operands(merge).iter().any(is_dead) => {
            let insts = &mut func.blocks[block].insts;
            insts.remove(insts.len() - 2);
        }
        Op::LoopMerge => {
            let dead = func.insts.operands_mut(merge).iter_mut().filter(|it| is_dead(it));
            dead.for_each(|operand| *operand = block.into());
        }
        _ => {}
    }
}

/// Appends each block to its only predecessor, if it is that block's only successor.
pub fn merge_straight_lines(func: &mut Function) -> bool {
    let cfg = Cfg::new(func);
    let mut merged_into: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    for &block in cfg.order() {
        let &[parent] = cfg.predecessors(block) else {
            continue;
        };
        let head = merged_into[parent].unwrap_or(parent);
        let mut ending = func.blocks[head].insts.iter().rev().map(|&inst| func.insts.op(inst));
        let just_jumps = ending.next() == Some(Op::Branch)
            && !matches!(ending.next(), Some(Op::LoopMerge | Op::LoopControlINTEL));
        if just_jumps && func.phis(block).is_empty() {
            let mut insts = std::mem::take(&mut func.blocks[block].insts);
            func.blocks[head].insts.pop();
            func.blocks[head].insts.append(&mut insts);
            merged_into[block] = Some(head);
        }
    }
    let len = func.layout.len();
    func.layout.retain(|&block| merged_into[block].is_none());
    for operand in func.insts.all_operands_mut() {
        if let Operand::Block(block) = operand {
            *block = merged_into[*block].unwrap_or(*block);
        }
    }
    func.layout.len() != len
}

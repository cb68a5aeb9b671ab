//! SPIR-V's rules on blocks: each follows its dominators, values are defined before use, a phi names each parent
//! once, and variables come first.

use super::allocas;
use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{
    Block, Builder, Cfg, Dominators, Func, Function, Inst, Llvm, Module, Op, OpExt, Operand,
    OperandList, Result, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Makes a function keep those rules.
pub fn tidy(module: &mut Module, func: Func) -> Result<()> {
    module.edit(func, |builder| {
        let edges = survey_edges(builder.func);
        if !edges.in_order {
            reorder(builder);
        }
        if !edges.in_order || edges.repeated {
            prune_edges(builder.func);
        }
        if edges.repeated && !builder.module.target.has_structured_flow {
            merge_cases(builder.func);
        }
        hoist_variables(builder)
    })
}

struct Edges {
    /// An earlier block branches to each block, so all are reachable and follow their dominators.
    in_order: bool,
    /// Some block has two edges to another.
    repeated: bool,
}

fn survey_edges(func: &Function) -> Edges {
    let mut edges = Edges { in_order: true, repeated: false };
    let mut last_parent = SecondaryMap::<Block, Option<Block>>::with_capacity(func.blocks.len());
    for &block in &func.layout {
        edges.in_order &= last_parent[block].is_some() || func.entry() == Some(block);
        for successor in func.successors(block) {
            edges.repeated |= last_parent[successor].replace(block) == Some(block);
        }
    }
    edges
}

/// Empties dead blocks (a shader loses them), and moves up each dominator that comes after a block
/// that it dominates.
fn reorder(builder: &mut Builder<'_>) {
    let cfg = Cfg::new(builder.func);
    let dominators = Dominators::new(&cfg);
    let (mut placed, mut dead) = (EntitySet::new(), EntitySet::new());
    let Builder { module, func, .. } = builder;
    for block in std::mem::take(&mut func.layout) {
        if !cfg.is_reachable(block) {
            dead.extend(func.blocks[block].insts.iter().copied());
            if !module.target.has_structured_flow {
                leave_stub(func, block);
            }
            continue;
        }
        let start = func.layout.len();
        let above = std::iter::successors(Some(block), |&block| dominators.parent(block));
        func.layout.extend(above.take_while(|&block| placed.insert(block)));
        func.layout[start..].reverse();
    }
    // A debug record may name a value that does not dominate it.
    let types = |inst| Some((inst, func.insts.ty(inst)?));
    let lost: SecondaryMap<Inst, Option<Value>> =
        (dead.iter().filter_map(types)).map(|(inst, ty)| (inst, Some(module.undef(ty)))).collect();
    func.substitute(|value| value.inst().and_then(|inst| lost[inst]).unwrap_or(value));
}

/// Keeps of a dead block only a plain branch. LLVM lets the rest use values in any order.
fn leave_stub(func: &mut Function, block: Block) {
    let branch = func.terminator(block).filter(|&last| func.insts.op(last) == Op::Branch);
    let last = branch.unwrap_or_else(|| func.insts.push(Op::Unreachable, None, &[]));
    func.blocks[block].insts = vec![last];
    func.layout.push(block);
}

/// Removes the mentions of edges that are gone, and the second mentions of others.
fn prune_edges(func: &mut Function) {
    let (mut live, mut parents) = (EntitySet::new(), EntitySet::new());
    live.extend(func.layout.iter().copied());
    parents.extend(live.iter().filter(|&block| func.successors(block).next().is_some()));
    let Function { layout, blocks, insts, .. } = func;
    let mut named_by = SecondaryMap::<Block, Option<Inst>>::new();
    for &block in layout.iter() {
        blocks[block].insts.retain(|&inst| match (insts.op(inst), insts.operands(inst)) {
            (Op::Phi, pairs) => {
                let mut is_new = |parent| {
                    parents.contains(parent) && named_by[parent].replace(inst) != Some(inst)
                };
                let kept =
                    pairs.chunks_exact(2).filter(|pair| pair[1].block().is_some_and(&mut is_new));
                let kept: OperandList = kept.flatten().copied().collect();
                insts.set_operands(inst, &kept);
                true
            }
            (Op::BranchConditional, &[_, yes, no, ..]) if yes == no => {
                insts.replace(inst, Op::Branch, None, &[yes]);
                true
            }
            (Op::LoopMerge | Op::SelectionMerge, operands) => operands
                .iter()
                .filter_map(|operand| operand.block())
                .all(|block| live.contains(block)),
            _ => true,
        });
    }
}

/// Sends the cases of a switch that share a target with phis through one new block. Older drivers
/// give such a phi one value for all those edges, which LLVM refuses.
fn merge_cases(func: &mut Function) {
    let mut merged = FxHashMap::<(Block, Block), Block>::default();
    for block in std::mem::take(&mut func.layout) {
        func.layout.push(block);
        let Some(switch) = func.terminator(block).filter(|&it| func.insts.op(it) == Op::Switch)
        else {
            continue;
        };
        let mut seen = FxHashSet::default();
        let shared =
            func.successors(block).filter(|&it| !seen.insert(it) && !func.phis(it).is_empty());
        for target in shared.collect::<Vec<_>>() {
            merged.entry((block, target)).or_insert_with(|| {
                let (via, branch) =
                    (func.new_block(), func.insts.push(Op::Branch, None, &[target.into()]));
                func.sites[branch] = func.sites[switch];
                func.blocks[via].insts.push(branch);
                func.layout.push(via);
                via
            });
        }
        redirect(func.insts.operands_mut(switch), |target| merged.get(&(block, target)).copied());
    }
    for target in merged.keys().map(|&(_, target)| target).collect::<FxHashSet<_>>() {
        for phi in func.phis(target).to_vec() {
            redirect(func.insts.operands_mut(phi), |parent| merged.get(&(parent, target)).copied());
        }
    }
}

fn redirect(operands: &mut [Operand], instead: impl Fn(Block) -> Option<Block>) {
    for operand in operands {
        *operand = operand.block().and_then(&instead).map_or(*operand, Operand::Block);
    }
}

fn leading_variables(func: &Function, block: Block) -> usize {
    func.blocks[block].insts.iter().take_while(|&&inst| func.insts.op(inst).is_variable()).count()
}

/// Puts `code` at the start of a function, but for the variables.
pub fn insert_after_variables(func: &mut Function, code: Vec<Inst>) {
    if let Some(entry) = func.entry() {
        let at = leading_variables(func, entry);
        func.blocks[entry].insts.splice(at..at, code);
    }
}

fn hoist_variables(builder: &mut Builder<'_>) -> Result<()> {
    let func = &*builder.func;
    let all = (func.body().map(|inst| func.insts.op(inst)))
        .filter(|&op| op.is_variable() || op == Llvm::DynamicAlloca)
        .count();
    if func.entry().is_none_or(|entry| leading_variables(func, entry) == all) {
        return Ok(());
    }
    allocas::size_by_constants(builder);
    allocas::keep_distinct(builder)?;
    let Function { layout, blocks, insts, .. } = &mut *builder.func;
    let mut variables = Vec::new();
    for &block in layout.iter() {
        variables.extend(blocks[block].insts.extract_if(.., |inst| insts.op(*inst).is_variable()));
    }
    insert_after_variables(builder.func, variables);
    Ok(())
}

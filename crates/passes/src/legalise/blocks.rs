//! SPIR-V's rules on blocks: each is reachable and follows its dominators, a phi names each parent
//! once, and variables come first.

use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{
    Block, Builder, Cfg, Dominators, Func, Function, Inst, Module, Op, OperandList, Result, Value,
};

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
        hoist_variables(builder.func);
        Ok(())
    })
}

struct Edges {
    /// An earlier block branches to each block, so all are reachable and follow their dominators.
    in_order: bool,
    /// Some block has two edges to another.
    repeated: bool,
}

fn survey_edges(func: &Function) -> Edges {
    let mut edges = Edges {
        in_order: true,
        repeated: false,
    };
    let mut last_parent = SecondaryMap::<Block, Option<Block>>::with_capacity(func.blocks.len());
    for &block in &func.layout {
        edges.in_order &= last_parent[block].is_some() || func.entry() == Some(block);
        for successor in func.successors(block) {
            edges.repeated |= last_parent[successor].replace(block) == Some(block);
        }
    }
    edges
}

/// Drops dead blocks, and delays each other one until its dominator is placed.
fn reorder(builder: &mut Builder<'_>) {
    let cfg = Cfg::new(builder.func);
    let dominators = Dominators::new(&cfg);
    let mut waiting = SecondaryMap::<Block, Vec<Block>>::new();
    let (mut placed, mut dead) = (EntitySet::new(), EntitySet::new());
    let Builder { module, func, .. } = builder;
    for block in std::mem::take(&mut func.layout) {
        if !cfg.is_reachable(block) {
            dead.extend(func.blocks[block].insts.iter().copied());
        } else if let Some(parent) = dominators
            .parent(block)
            .filter(|&parent| !placed.contains(parent))
        {
            waiting[parent].push(block);
        } else {
            let mut ready = vec![block];
            while let Some(block) = ready.pop() {
                placed.insert(block);
                func.layout.push(block);
                ready.extend(waiting[block].drain(..).rev());
            }
        }
    }
    // A debug record may name a value that does not dominate it.
    let types = |inst| Some((inst, func.insts.ty(inst)?));
    let lost: SecondaryMap<Inst, Option<Value>> = (dead.iter().filter_map(types))
        .map(|(inst, ty)| (inst, Some(module.undef(ty))))
        .collect();
    func.substitute(|value| value.inst().and_then(|inst| lost[inst]).unwrap_or(value));
}

/// Removes the mentions of dead blocks, and the second mentions of edges.
fn prune_edges(func: &mut Function) {
    let Function {
        layout,
        blocks,
        insts,
        ..
    } = func;
    let mut live = EntitySet::new();
    live.extend(layout.iter().copied());
    let mut named_by = SecondaryMap::<Block, Option<Inst>>::new();
    for &block in layout.iter() {
        blocks[block]
            .insts
            .retain(|&inst| match (insts.op(inst), insts.operands(inst)) {
                (Op::Phi, pairs) => {
                    let mut is_new = |parent| {
                        live.contains(parent) && named_by[parent].replace(inst) != Some(inst)
                    };
                    let kept = pairs
                        .chunks_exact(2)
                        .filter(|pair| pair[1].block().is_some_and(&mut is_new));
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

fn hoist_variables(func: &mut Function) {
    let Function {
        layout,
        blocks,
        insts,
        ..
    } = func;
    let is_variable =
        |inst: &Inst| matches!(insts.op(*inst), Op::Variable | Op::UntypedVariableKHR);
    let Some(&entry) = layout.first() else { return };
    let leading = blocks[entry]
        .insts
        .iter()
        .take_while(|inst| is_variable(inst))
        .count();
    let mut late = Vec::new();
    for &block in layout.iter() {
        let from = if block == entry { leading } else { 0 };
        late.extend(
            blocks[block]
                .insts
                .extract_if(from.., |inst| is_variable(inst)),
        );
    }
    blocks[entry].insts.splice(leading..leading, late);
}

//! Moves a function's instructions into the blocks of a plan.
//!
//! Phis, and what an invocation records on its way, become variables for the time being.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Block, Builder, Error, Inst, Llvm, Op, Operand, OperandList, Operands, Result, Value, operands,
};

use super::graph::Node;
use super::loops::Loops;
use super::plan::{Exit, Piece, Plan, Step};
use super::{Source, temporary};

struct Emitter<'a, 'b> {
    builder: &'a mut Builder<'b>,
    source: &'a Source,
    blocks: SecondaryMap<Piece, Option<Block>>,
    /// What each old block stores for the phis of its successors.
    phi_stores: SecondaryMap<Block, Vec<[Operand; 2]>>,
    /// The control operands that each loop and each branch asked for.
    loop_controls: SecondaryMap<Node, OperandList>,
    selection_controls: SecondaryMap<Node, u32>,
    /// Where each successor of the current terminator has moved to.
    moved: SecondaryMap<Block, Option<Block>>,
    /// The node that an invocation is on its way to.
    target: Inst,
    /// The edge that the next dispatcher takes.
    entry: Inst,
}

/// Returns the new variables, which are in no block yet.
pub fn emit(
    builder: &mut Builder<'_>,
    source: &Source,
    nest: &Loops,
    plan: &Plan,
) -> Result<Vec<Inst>> {
    let mut variables = Vec::new();
    let int = builder.module.int_type(32);
    let [target, entry] = [(); 2].map(|()| temporary(builder, int, &mut variables));
    let (blocks, phi_stores, loop_controls, selection_controls, moved) = Default::default();
    let mut emitter = Emitter {
        builder,
        source,
        blocks,
        phi_stores,
        loop_controls,
        selection_controls,
        moved,
        target,
        entry,
    };
    emitter.demote_phis(&mut variables)?;
    emitter.collect_controls(nest);
    emitter.builder.func.layout.clear();
    for &piece in &plan.order {
        let block = emitter.block(piece);
        emitter.builder.start_block(block);
        plan.pieces[piece].steps.iter().for_each(|&step| emitter.step(step));
        emitter.exit(&plan.pieces[piece].exit)?;
    }
    Ok(variables)
}

impl Emitter<'_, '_> {
    fn block(&mut self, piece: Piece) -> Block {
        *self.blocks[piece].get_or_insert_with(|| self.builder.new_block())
    }

    fn demote_phis(&mut self, variables: &mut Vec<Inst>) -> Result<()> {
        for &block in self.source.cfg.order() {
            for phi in self.builder.func.phis(block).to_vec() {
                let ty = self.builder.type_of(phi.into())?;
                let variable = temporary(self.builder, ty, variables);
                let insts = &mut self.builder.func.insts;
                for incoming in insts.operands(phi).chunks(2) {
                    self.phi_stores[incoming.block(1)?].push([variable.into(), incoming[0]]);
                }
                insts.set_name(variable, insts.name(phi));
                insts.replace(phi, Op::Load, Some(ty), &operands![variable]);
            }
        }
        Ok(())
    }

    /// Reads the hints, such as `Unroll` and `Flatten`. A loop's may stand at its header or a latch.
    fn collect_controls(&mut self, nest: &Loops) {
        let (graph, func) = (&self.source.graph, &*self.builder.func);
        for (node, block) in self.source.blocks.iter() {
            let Some(&[.., hint, _]) = block.map(|block| &func.blocks[block].insts[..]) else {
                continue;
            };
            let control = func
                .insts
                .operands(hint)
                .iter()
                .copied()
                .filter(|operand| operand.block().is_none());
            let mut targets = graph.nodes[node].outgoing.iter().map(|&edge| graph.edges[edge].to);
            match func.insts.op(hint) {
                Op::LoopMerge | Op::LoopControlINTEL => {
                    let header = targets.find(|&target| nest.is_back_edge(node, target));
                    self.loop_controls[header.unwrap_or(node)] = control.collect();
                }
                Op::SelectionMerge => {
                    self.selection_controls[node] = control.filter_map(Operand::word).sum()
                }
                _ => {}
            }
        }
    }

    fn step(&mut self, step: Step) {
        match step {
            Step::Run(node) => {
                self.source.blocks[node].into_iter().for_each(|block| self.run(block))
            }
            Step::Aim(node) => self.record(self.target, node.as_u32()),
            Step::Enter(index) => self.record(self.entry, index),
        }
    }

    fn record(&mut self, variable: Inst, number: u32) {
        let number = self.builder.module.const_u32(number);
        self.builder.effect(Op::Store, &operands![variable, number]);
    }

    fn recall(&mut self, variable: Inst) -> Value {
        let int = self.builder.module.int_type(32);
        self.builder.emit(Op::Load, int, &operands![variable])
    }

    fn run(&mut self, old: Block) {
        let new = self.builder.block();
        let func = &mut *self.builder.func;
        func.blocks[new].name = func.blocks[new].name.or(func.blocks[old].name);
        for index in 0..func.blocks[old].insts.len().saturating_sub(1) {
            let inst = func.blocks[old].insts[index];
            let is_hint = matches!(
                func.insts.op(inst),
                Op::LoopMerge | Op::SelectionMerge | Op::LoopControlINTEL
            );
            if !is_hint && !is_convergence_control(func.insts.op(inst)) {
                func.blocks[new].insts.push(inst);
            }
        }
        self.builder.site = func.terminator(old).map(|inst| func.sites[inst]).unwrap_or_default();
        for store in &self.phi_stores[old] {
            self.builder.effect(Op::Store, store);
        }
        // The records have served their purpose. Saying so keeps them out of the phis of loops.
        let int = self.builder.module.int_type(32);
        let undefined = self.builder.module.undef(int);
        for variable in [self.target, self.entry] {
            self.builder.effect(Op::Store, &operands![variable, undefined]);
        }
    }

    fn exit(&mut self, exit: &Exit) -> Result<()> {
        match *exit {
            Exit::Unreachable => _ = self.builder.effect(Op::Unreachable, &[]),
            Exit::Jump(piece) => self.jump(piece),
            Exit::Loop { header, body, next, merge } => {
                let mut operands =
                    OperandList::from_slice(&operands![self.block(merge), self.block(next)]);
                let control = &self.loop_controls[header];
                operands.extend_from_slice(if control.is_empty() {
                    &[Operand::Word(0)]
                } else {
                    control
                });
                self.builder.effect(Op::LoopMerge, &operands);
                self.jump(body);
            }
            Exit::Guard { target, taken, skipped, merge } => {
                let (actual, wanted) =
                    (self.recall(self.target), self.builder.module.const_u32(target.as_u32()));
                let condition = self.builder.compare(Op::IEqual, actual, wanted)?;
                self.merge(merge, 0);
                let (taken, skipped) = (self.block(taken), self.block(skipped));
                self.builder.branch_if(condition, taken, skipped);
            }
            Exit::Terminator { node, ref arms, merge } => match self.source.blocks[node] {
                Some(block) => {
                    self.merge(merge, self.selection_controls[node]);
                    self.terminator(block, arms)?;
                }
                None => self.dispatch(arms, merge),
            },
        }
        Ok(())
    }

    fn jump(&mut self, piece: Piece) {
        let block = self.block(piece);
        self.builder.branch(block);
    }

    fn merge(&mut self, merge: Option<Piece>, control: u32) {
        if let Some(merge) = merge {
            let merge = self.block(merge);
            self.builder.effect(Op::SelectionMerge, &operands![merge, control]);
        }
    }

    fn terminator(&mut self, old: Block, arms: &[Piece]) -> Result<()> {
        for (&target, &arm) in self.source.cfg.successors(old).iter().zip(arms) {
            self.moved[target] = Some(self.block(arm));
        }
        let terminator = self
            .builder
            .func
            .terminator(old)
            .ok_or_else(|| Error::invalid("a block has no terminator"))?;
        for operand in self.builder.func.insts.operands_mut(terminator) {
            if let Operand::Block(target) = operand {
                *target = self.moved[*target].unwrap_or(*target);
            }
        }
        self.builder.place(terminator);
        Ok(())
    }

    fn dispatch(&mut self, arms: &[Piece], merge: Option<Piece>) {
        let mut operands = vec![self.recall(self.entry).into()];
        for (index, &arm) in (0..).zip(arms) {
            operands.extend((index > 0).then_some(Operand::Word(index)));
            operands.push(self.block(arm).into());
        }
        self.merge(merge, 0);
        self.builder.effect(Op::Switch, &operands);
    }
}

fn is_convergence_control(op: Op) -> bool {
    matches!(
        op,
        Llvm::ConvergenceEntry
            | Llvm::ConvergenceAnchor
            | Llvm::ConvergenceLoop
            | Llvm::ConvergenceUse
    )
}

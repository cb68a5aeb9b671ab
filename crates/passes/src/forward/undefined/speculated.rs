//! Finds the partial operations whose result may go unused.
//!
//! LLVM's optimiser computes a value ahead of the `select` or branch that needs it, and relies on
//! poison being harmless until then. An operation may keep its promise only if its result, each
//! time it runs, goes on to steer a branch, form an address or leave the function's sight.

use super::total::is_partial;
use rspv_ir::entity::{EntityRef, EntitySet, SecondaryMap};
use rspv_ir::{
    Block, Cfg, Class, Dominators, Function, Inst, InstSet, Module, Op, OpExt, OpenCl, Operand,
    side_table,
};

/// The partial operations of `body` that may be speculated. If the function `is_called` in its own
/// module, so may its result be.
pub(super) fn find(
    module: &Module,
    body: &Function,
    is_called: bool,
    has_poison: bool,
) -> Vec<Inst> {
    let mut partial: Vec<Inst> =
        body.body().filter(|&inst| is_partial(module, body, inst, has_poison)).collect();
    if !partial.is_empty() {
        let used = Uses::new(module, body).certain(is_called);
        partial.retain(|&inst| !used.contains(inst));
    }
    partial
}

struct Uses<'a> {
    module: &'a Module,
    body: &'a Function,
    blocks: SecondaryMap<Inst, Option<Block>>,
    followers: Option<Dominators>,
    used: EntitySet<Inst>,
    pending: Vec<Inst>,
}

impl<'a> Uses<'a> {
    fn new(module: &'a Module, body: &'a Function) -> Self {
        let blocks = body.homes();
        let used = EntitySet::with_capacity(body.insts.len());
        Uses { module, body, blocks, followers: None, used, pending: Vec::new() }
    }

    /// The instructions whose every result is used.
    fn certain(mut self, is_called: bool) -> EntitySet<Inst> {
        let body = self.body;
        for inst in body.body() {
            let demanded = self.demanded(inst, is_called);
            self.mark(demanded, self.blocks[inst]);
        }
        while let Some(inst) = self.pending.pop() {
            match body.insts.op(inst) {
                Op::Phi => self.mark_incoming(inst),
                _ => self.mark(self.passed_on(inst), self.blocks[inst]),
            }
        }
        self.used
    }

    /// The operands that `inst` uses whatever becomes of its result.
    fn demanded(&self, inst: Inst, is_called: bool) -> &'a [Operand] {
        let (op, operands) = (self.body.insts.op(inst), self.body.insts.operands(inst));
        let is_visible = |callee| !self.module.is_import(callee);
        match op {
            Op::Load | Op::Store => operands,
            Op::UDiv | Op::SDiv | Op::UMod | Op::SRem => operands.get(1..).unwrap_or_default(),
            Op::ReturnValue if is_called => &[],
            Op::Phi | Op::FreezeKHR => &[],
            _ if op.is_debug_record() || self.can_be_speculated(inst) => &[],
            _ if self.body.callee(inst).is_some_and(is_visible) => &[],
            _ => operands,
        }
    }

    fn can_be_speculated(&self, inst: Inst) -> bool {
        let (module, body, op) = (self.module, self.body, self.body.insts.op(inst));
        let is_address = |operand: &Operand| {
            let ty = operand.value().and_then(|value| body.type_of(module, value));
            ty.is_some_and(|ty| module.storage_class(ty).is_some())
        };
        match op.set() {
            InstSet::OpenCl => !body.insts.operands(inst).iter().any(is_address),
            _ => {
                op.is_access_chain()
                    || op.only_computes()
                    || matches!(op, Op::ExpectKHR | Op::ArithmeticFenceEXT)
            }
        }
    }

    /// The operands of which poison anywhere makes the result of `inst` poison.
    fn passed_on(&self, inst: Inst) -> &'a [Operand] {
        let (op, operands) = (self.body.insts.op(inst), self.body.insts.operands(inst));
        let part = |range: std::ops::Range<usize>| operands.get(range).unwrap_or_default();
        match op {
            Op::CompositeInsert if self.fills_next_part(operands) => part(0..2),
            Op::Select | Op::CompositeInsert => part(0..1),
            Op::VectorExtractDynamic | Op::VectorInsertDynamic => part(1..operands.len()),
            Op::CompositeConstruct | Op::CopyObject => operands,
            OpenCl::Select | OpenCl::Shuffle | OpenCl::Shuffle2 => &[],
            _ if op.info().is_some_and(|info| info.class == Class::Composite) => &[],
            _ if self.can_be_speculated(inst) => operands,
            _ => &[],
        }
    }

    /// Whether an insertion follows one into an earlier part, so that it overwrites none of them.
    fn fills_next_part(&self, operands: &[Operand]) -> bool {
        let &[_, Operand::Value(whole), Operand::Word(index)] = operands else { return false };
        matches!(
            self.body.definition(self.module, whole),
            (Op::CompositeInsert, &[_, _, Operand::Word(earlier)]) if earlier < index
        )
    }

    fn mark_incoming(&mut self, phi: Inst) {
        let body = self.body;
        for pair in body.insts.operands(phi).chunks_exact(2) {
            let parent = pair[1].block().filter(|&parent| body.successors(parent).nth(1).is_none());
            self.mark(&pair[..1], parent);
        }
    }

    /// Notes that `operands` are used whenever the block `user` runs.
    fn mark(&mut self, operands: &[Operand], user: Option<Block>) {
        for inst in operands.iter().filter_map(|operand| operand.inst()) {
            if !self.used.contains(inst) && self.always_follows(user, self.blocks[inst]) {
                self.used.insert(inst);
                self.pending.push(inst);
            }
        }
    }

    fn always_follows(&mut self, later: Option<Block>, earlier: Option<Block>) -> bool {
        later.zip(earlier).is_some_and(|(later, earlier)| {
            later == earlier
                || self
                    .followers
                    .get_or_insert_with(|| followers(self.body))
                    .dominates(later, earlier)
        })
    }
}

/// The post-dominators, where a branch backwards counts as leaving the function. So a block runs
/// after each run of those that it dominates here, and not just after the last.
fn followers(body: &Function) -> Dominators {
    let exit = Block::new(body.blocks.len());
    let mut sources = side_table::<Block, smallvec::SmallVec<[Block; 2]>>(exit.index() + 1);
    let mut passed = EntitySet::new();
    for &block in &body.layout {
        passed.insert(block);
        let mut targets = body.successors(block).peekable();
        if targets.peek().is_none() {
            sources[exit].push(block);
        }
        for target in targets {
            sources[if passed.contains(target) { exit } else { target }].push(block);
        }
    }
    let edges = |block: Block| sources[block].iter().copied();
    Dominators::new(&Cfg::from_edges(exit.index() + 1, Some(exit), edges))
}

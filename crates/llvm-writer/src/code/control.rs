//! Terminators and phis.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{self as ir, Error, Inst, Op, Operands};
use rspv_llvm::{Block, IllTyped, Value};
use smallvec::SmallVec;

use super::{Operation, Values};
use crate::{Fault, Result, Writer};

type Blocks<'a> = SmallVec<[Block<'a>; 8]>;

/// For the block whose phis are being filled, how many edges come from each other block.
type EdgeCounts = SecondaryMap<ir::Block, u32>;

impl<'a> Writer<'a> {
    fn target(&self, block: ir::Block) -> Result<Block<'a>> {
        Ok(self.body.blocks[block].ok_or(IllTyped)?)
    }

    pub(super) fn terminator(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let terminator = match it.op {
            Op::Branch => self.llvm.branch(self.target(it.operands.block(0)?)?)?,
            Op::BranchConditional => self.conditional_branch(it)?,
            Op::Switch => self.switch(it)?,
            Op::Return => self.llvm.ret(None)?,
            Op::ReturnValue => {
                let result = self.operand(it, 0)?;
                self.llvm.ret(Some(result))?
            }
            Op::Unreachable => self.llvm.unreachable()?,
            op => return Err(Fault::unknown(op)),
        };
        self.mark_back_edge(terminator, it);
        Ok(terminator)
    }

    fn conditional_branch(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let condition = self.operand(it, 0)?;
        let (then, otherwise) =
            (self.target(it.operands.block(1)?)?, self.target(it.operands.block(2)?)?);
        let branch = self.llvm.branch_if(condition, then, otherwise)?;
        if let weights @ [_, _] = it.rest(3) {
            let node = self.operands_node(&[self.llvm.metadata_text("branch_weights")], weights)?;
            self.attach(branch, "prof", node);
        }
        Ok(branch)
    }

    fn switch(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let selector = self.operand(it, 0)?;
        let (mut cases, mut targets) = (Values::new(), Blocks::new());
        for case in it.rest(2).split_inclusive(|operand| operand.block().is_some()) {
            let (target, literal) = case.split_last().ok_or(IllTyped)?;
            cases.push(self.number(selector.ty(), literal)?);
            targets.push(self.target(target.block().ok_or(IllTyped)?)?);
        }
        Ok(self.llvm.switch(selector, self.target(it.operands.block(1)?)?, &cases, &targets)?)
    }

    pub(super) fn phi(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let ty = self.result_type(it)?;
        Ok(self.llvm.phi(ty, it.operands.len() as u32 / 2)?)
    }

    /// Nothing may stand before a phi, so the globals that it needs computed are computed first.
    pub(super) fn compute_phi_operands(&mut self) -> Result<()> {
        let body = self.body.ir;
        let phis = body.layout.iter().flat_map(|&block| body.phis(block));
        for global in phis.flat_map(|&phi| body.insts.operands(phi)).filter_map(|it| it.global()) {
            if self.constant(global)?.is_none() {
                let value = self.value(global.into())?;
                self.body.computed_at_entry.insert(global, value);
            }
        }
        Ok(())
    }

    pub(super) fn fill_phis(&mut self) -> std::result::Result<(), (Inst, Fault)> {
        let body = self.body.ir;
        let mut edges: Vec<_> = (body.layout.iter())
            .flat_map(|&from| body.successors(from).map(move |to| (to, from)))
            .filter(|&(to, _)| {
                body.blocks[to].insts.first().is_some_and(|&it| body.insts.op(it) == Op::Phi)
            })
            .collect();
        edges.sort_unstable();
        let mut counts = EdgeCounts::new();
        for edges in edges.chunk_by(|a, b| a.0 == b.0) {
            for &phi in body.phis(edges[0].0) {
                edges.iter().for_each(|&(_, from)| counts[from] += 1);
                self.fill_phi(phi, &mut counts, edges.len()).map_err(|fault| (phi, fault))?;
            }
        }
        Ok(())
    }

    /// SPIR-V lists each parent once, and LLVM once for each edge. Leaves `counts` at zero.
    fn fill_phi(&mut self, phi: Inst, counts: &mut EdgeCounts, edges: usize) -> Result<()> {
        let (mut values, mut blocks) = (Values::new(), Blocks::new());
        for pair in self.body.ir.insts.operands(phi).chunks(2) {
            let (value, from) = (pair.value(0)?, pair.block(1)?);
            for _ in 0..std::mem::take(&mut counts[from]) {
                let computed = value.global().and_then(|it| self.body.computed_at_entry.get(&it));
                values.push(computed.copied().map_or_else(|| self.value(value), Ok)?);
                blocks.push(self.target(from)?);
            }
        }
        if values.len() != edges {
            return Err(Error::invalid("OpPhi lacks a value for a predecessor of its block").into());
        }
        Ok(self.llvm.set_incoming(self.body.values[phi].ok_or(IllTyped)?, &values, &blocks)?)
    }
}

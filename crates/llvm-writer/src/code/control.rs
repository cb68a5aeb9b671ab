//! Terminators and phis.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{self as ir, Error, Inst, Op, Operands};
use rspv_llvm::{BlockId, Opcode, ValueId};
use smallvec::SmallVec;

use super::Operation;
use crate::fault::ILL_TYPED;
use crate::{Fault, Result, Writer};

type Pairs = SmallVec<[(ValueId, BlockId); 8]>;

/// For the block whose phis are being filled, how many edges come from each other block.
type EdgeCounts = SecondaryMap<ir::Block, u32>;

impl Writer<'_> {
    fn target(&self, block: ir::Block) -> Result<BlockId> {
        Ok(self.body.blocks[block].expand().ok_or(ILL_TYPED)?)
    }

    pub(super) fn terminator(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let terminator = match it.op {
            Op::Branch => {
                self.target(it.operands.block(0)?).and_then(|to| Ok(self.llvm.branch(to)?))?
            }
            Op::BranchConditional => self.conditional_branch(it)?,
            Op::Switch => self.switch(it)?,
            Op::Return | Op::ReturnValue => self
                .values(it.operands)
                .and_then(|result| Ok(self.llvm.operation(Opcode::Ret, &result)?))?,
            Op::Unreachable => self.llvm.operation(Opcode::Unreachable, &[])?,
            op => return Err(Fault::unknown(op)),
        };
        self.mark_back_edge(terminator, it);
        Ok(terminator)
    }

    fn conditional_branch(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let condition = self.operand(it, 0)?;
        let (then, otherwise) =
            (self.target(it.operands.block(1)?)?, self.target(it.operands.block(2)?)?);
        let branch = self.llvm.branch_if(condition, then, otherwise)?;
        if let weights @ [_, _] = it.rest(3) {
            let node = self.titled_node("branch_weights", weights)?;
            self.llvm.attach(branch, "prof", node);
        }
        Ok(branch)
    }

    fn switch(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let selector = self.operand(it, 0)?;
        let mut cases = Pairs::from_slice(&[(selector, self.target(it.operands.block(1)?)?)]);
        for case in it.rest(2).split_inclusive(|operand| operand.block().is_some()) {
            let (target, literal) = case.split_last().ok_or(ILL_TYPED)?;
            let target = self.target(target.block().ok_or(ILL_TYPED)?)?;
            cases.push((self.number(self.llvm.type_of(selector), literal)?, target));
        }
        Ok(self.llvm.switch(&cases)?)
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
        let mut incoming = Pairs::new();
        for pair in self.body.ir.insts.operands(phi).chunks(2) {
            let (value, from) = (pair.value(0)?, pair.block(1)?);
            for _ in 0..std::mem::take(&mut counts[from]) {
                incoming.push((self.value(value)?, self.target(from)?));
            }
        }
        if incoming.len() != edges {
            return Err(Error::invalid("OpPhi lacks a value for a predecessor of its block").into());
        }
        Ok(self.llvm.set_incoming(self.body.values[phi].expand().ok_or(ILL_TYPED)?, &incoming)?)
    }
}

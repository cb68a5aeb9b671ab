//! The operands of phis, switches and calls.

use super::Subject;
use crate::{Op, Operands, Result, Stage, TypeKind};

impl Subject<'_> {
    pub(super) fn phi(&self) -> Result<()> {
        let ty = self.result()?;
        self.require(self.is_data(ty), "its value is no data")?;
        for index in (0..self.operands.len()).step_by(2) {
            self.expect(index, ty)?;
            self.operands.block(index + 1)?;
        }
        Ok(())
    }

    pub(super) fn switch(&self) -> Result<()> {
        let selector = self.operand_type(0)?;
        let Some(width) = self.module.scalar_width(selector).filter(|_| self.is_int(selector))
        else {
            return Err(self.fault("its selector is not an integer"));
        };
        self.operands.block(1)?;
        let words = width.div_ceil(32) as usize;
        for case in self.operands[2..].chunks(words + 1) {
            case.block(words)?;
            (0..words).try_for_each(|index| case.word(index).map(drop))?;
        }
        Ok(())
    }

    pub(super) fn call(&self) -> Result<()> {
        let module = self.module;
        let callee = module.as_func(self.operands.value(0)?);
        let signature = callee.and_then(|callee| module.signature(callee));
        let Some(TypeKind::Function { result, params }) =
            signature.map(|signature| module.kind(signature))
        else {
            return Err(self.fault("its callee is not a function"));
        };
        self.require(self.fits(self.result()?, result), "its result is not the callee's")?;
        // llvm-spirv passes the extra arguments of a variadic declaration.
        let has_enough = self.operands.len() - 1 == params.len()
            || self.stage != Stage::Legal && self.operands.len() > params.len();
        self.require(has_enough, "it has the wrong number of arguments")?;
        for index in 1..self.operands.len() {
            self.require(
                module.as_func(self.operands.value(index)?).is_none(),
                "an argument is a function",
            )?;
        }
        // Until builtins are lowered, some take whatever pointer they are given.
        let is_open = self.stage == Stage::Typed && callee.is_some_and(|it| module.is_import(it));
        let subject = Subject { stage: if is_open { Stage::Read } else { self.stage }, ..*self };
        (0..params.len()).try_for_each(|index| subject.expect(index + 1, params.ty(index)?))
    }

    /// Checks which operands of a branch or a merge instruction are labels.
    pub(super) fn labels(&self) -> Result<()> {
        let labels = match self.op {
            Op::Branch | Op::SelectionMerge => 0..1,
            Op::LoopMerge => 0..2,
            Op::BranchConditional => 1..3,
            _ => return Ok(()),
        };
        labels.into_iter().try_for_each(|index| self.operands.block(index).map(drop))
    }
}

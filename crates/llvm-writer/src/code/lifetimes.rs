//! Lifetime markers.
//!
//! LLVM's markers take a whole `alloca`. They are only hints, but leaving out one could end a life
//! early, so a function keeps all of them or none.

use rspv_ir::{self as ir, Inst, Layouts, Llvm, Op, OpExt, Operand, limits};
use rspv_llvm::IllTyped;

use super::Operation;
use crate::variables::Variable;
use crate::{Result, Writer};

impl Writer<'_> {
    /// The local variable that `pointer` points to the start of.
    fn marked_variable(&self, mut pointer: ir::Value) -> Option<Inst> {
        let is_zero =
            |index: &Operand| index.value().and_then(|it| self.ir.int_value(it)) == Some(0);
        for _ in 0..limits::NESTING.most {
            let it = Operation::of(&self.body.ir.insts, pointer.inst()?);
            let from_base = it.rest(usize::from(it.operands.first()?.ty().is_some()));
            match it.op {
                Op::Variable | Op::UntypedVariableKHR => return pointer.inst(),
                Op::Bitcast | Op::CopyObject | Op::PtrCastToGeneric | Op::GenericCastToPtr => {}
                op if op.is_access_chain() && from_base.iter().skip(1).all(is_zero) => {}
                _ => return None,
            }
            pointer = from_base.first()?.value()?;
        }
        None
    }

    fn covers_a_variable(&self, marker: Operation<'_>, layouts: &mut Layouts) -> Option<bool> {
        let inst = self.marked_variable(marker.operands.first()?.value()?)?;
        let contents = Variable::of(self.ir, Operation::of(&self.body.ir.insts, inst))?.contents?;
        Some(match marker.operands.get(1) {
            Some(&Operand::Word(size)) if size != 0 => {
                u64::from(size) >= layouts.size(self.ir, contents)?
            }
            _ => true,
        })
    }

    pub(super) fn can_keep_lifetimes(&mut self) -> bool {
        let (body, mut layouts) = (self.body.ir, std::mem::take(&mut self.layouts));
        let mut markers = body.body().filter(|&inst| is_marker(body.insts.op(inst)));
        let keeps = markers.all(|inst| {
            self.covers_a_variable(Operation::of(&body.insts, inst), &mut layouts) == Some(true)
        });
        self.layouts = layouts;
        keeps
    }

    pub(super) fn mark_lifetime(&mut self, it: Operation<'_>) -> Result<()> {
        if self.body.keeps_lifetimes {
            let variable = it.operands.first().and_then(|it| self.marked_variable(it.value()?));
            let slot = self.value(variable.ok_or(IllTyped)?.into())?;
            let starts = matches!(it.op, Op::LifetimeStart | Llvm::LifetimeStart);
            self.llvm.mark_lifetime(slot, starts)?;
        }
        Ok(())
    }
}

pub(super) fn is_marker(op: Op) -> bool {
    matches!(op, Op::LifetimeStart | Op::LifetimeStop | Llvm::LifetimeStart | Llvm::LifetimeEnd)
}

//! Branches and loops inside an expansion.

use super::code::{Code, Values};
use rspv_ir::{Inst, Op, Result, Value, operands};

impl Code<'_, '_> {
    /// Runs `body` only where `condition` holds. If it gives a value, so does this: `otherwise`
    /// where it did not run.
    pub fn when(
        &mut self,
        condition: Value,
        otherwise: Option<Value>,
        body: impl FnOnce(&mut Self) -> Result<Option<Value>>,
    ) -> Result<Option<Value>> {
        match self.module.int_value(condition) {
            Some(0) => return Ok(otherwise),
            Some(_) => return body(self),
            None => {}
        }
        let (head, taken, join) = (self.block(), self.new_block(), self.new_block());
        self.branch_if(condition, taken, join);
        self.start_block(taken);
        let (result, tail) = (body(self)?, self.block());
        self.branch(join);
        self.start_block(join);
        Ok(result.zip(otherwise).map(|(result, otherwise)| {
            let ty = self.ty(result);
            self.emit(Op::Phi, ty, &operands![otherwise, head, result, tail])
        }))
    }

    /// A loop that runs at least once. From the state, `body` gives the next state and whether to
    /// go on; the last state is the result.
    pub fn repeat(
        &mut self,
        first: &[Value],
        body: impl FnOnce(&mut Self, &[Value]) -> Result<(Values, Value)>,
    ) -> Result<Values> {
        let (before, head, after) = (self.block(), self.new_block(), self.new_block());
        self.branch(head);
        self.start_block(head);
        let mut phi = |&value| {
            let ty = self.ty(value);
            self.append(Op::Phi, Some(ty), &[])
        };
        let phis: Vec<Inst> = first.iter().map(&mut phi).collect();
        let state: Values = phis.iter().copied().map(Value::Inst).collect();
        let ((next, again), latch) = (body(self, &state)?, self.block());
        for ((&phi, &first), &next) in phis.iter().zip(first).zip(&next) {
            self.func.insts.set_operands(phi, &operands![first, before, next, latch]);
        }
        self.branch_if(again, head, after);
        self.start_block(after);
        Ok(next)
    }

    /// Runs `body` with `true` where `condition` holds, and with `false` elsewhere.
    pub fn either(
        &mut self,
        condition: Value,
        mut body: impl FnMut(&mut Self, bool) -> Result<()>,
    ) -> Result<()> {
        let (yes, no, join) = (self.new_block(), self.new_block(), self.new_block());
        self.branch_if(condition, yes, no);
        for (block, holds) in [(yes, true), (no, false)] {
            self.start_block(block);
            body(self, holds)?;
            self.branch(join);
        }
        self.start_block(join);
        Ok(())
    }

    /// Runs `body` if `count` is not zero.
    pub fn if_any(
        &mut self,
        count: Value,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let none = self.eq(count, 0);
        let any = self.not(none);
        self.when(any, None, |c| body(c).map(|()| None)).map(drop)
    }

    /// Runs `body` for each index below `count`, which is not zero.
    pub fn each_below(
        &mut self,
        count: Value,
        downwards: bool,
        body: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        let zero = self.number(count, 0);
        let (first, last) = if downwards { (count, zero) } else { (zero, count) };
        let step = |c: &mut Self, state: &[Value]| {
            let next = c.op(if downwards { Op::ISub } else { Op::IAdd }, state[0], 1);
            body(c, if downwards { next } else { state[0] })?;
            Ok((Values::from_slice(&[next]), c.ne(next, last)))
        };
        self.repeat(&[first], step).map(drop)
    }

    /// Runs `body` for each index below `count`, upwards.
    pub fn count_to(
        &mut self,
        count: Value,
        body: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        self.if_any(count, |c| c.each_below(count, false, body))
    }
}

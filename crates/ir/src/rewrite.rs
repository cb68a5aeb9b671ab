//! Replacing instructions in one sweep over a function.

use crate::{Block, Builder, Func, Function, Inst, Module, Op, Operand, Result, Value};
use cranelift_entity::{EntityRef, SecondaryMap};
use std::mem::take;

/// What becomes of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// It stays, perhaps changed in place, after whatever was emitted.
    Keep,
    /// It goes, and its users get this value. A new, unnamed value takes its name, but not its
    /// decorations. To emit code after an instruction, `place` it and answer `Remove`.
    Replace(Value),
    /// It goes. It must have no user, unless it was placed again.
    Remove,
}

impl Module {
    /// Shows `visit` each instruction of `func` in layout order; see [`Builder::rewrite`].
    pub fn rewrite(
        &mut self,
        func: Func,
        visit: impl FnMut(&mut Builder<'_>, Inst) -> Result<Rewrite>,
    ) -> Result<()> {
        self.edit(func, |builder| builder.rewrite(visit))
    }

    /// [`Module::rewrite`], for the instructions whose opcode `is_wanted`. The others stay.
    pub fn rewrite_where(
        &mut self,
        func: Func,
        is_wanted: impl Fn(Op) -> bool,
        visit: impl FnMut(&mut Builder<'_>, Inst) -> Result<Rewrite>,
    ) -> Result<()> {
        self.edit(func, |builder| builder.rewrite_where(is_wanted, visit))
    }

    /// Shows `visit` each instruction of the module that has one of these opcodes.
    pub fn rewrite_all(
        &mut self,
        ops: &[Op],
        mut visit: impl FnMut(&mut Builder<'_>, Inst) -> Result<Rewrite>,
    ) -> Result<()> {
        let mut definitions = self.definitions_with(ops).into_iter();
        definitions
            .try_for_each(|func| self.rewrite_where(func, |op| ops.contains(&op), &mut visit))
    }
}

impl Builder<'_> {
    /// Shows `visit` each instruction in layout order, with the builder just before it.
    ///
    /// The instruction's operands already reflect earlier replacements. What `visit` emits is not
    /// visited. It may end the block and start others: the rest of the old block continues in the
    /// last of them, and phis in its successors follow. The layout is incomplete meanwhile.
    pub fn rewrite(
        &mut self,
        visit: impl FnMut(&mut Builder<'_>, Inst) -> Result<Rewrite>,
    ) -> Result<()> {
        self.rewrite_where(|_| true, visit)
    }

    fn rewrite_where(
        &mut self,
        is_wanted: impl Fn(Op) -> bool,
        mut visit: impl FnMut(&mut Builder<'_>, Inst) -> Result<Rewrite>,
    ) -> Result<()> {
        let layout = take(&mut self.func.layout);
        self.func.layout.reserve(layout.len());
        let mut replaced = Replacements { room: self.func.insts.len(), ..Default::default() };
        let (mut tails, mut insts) = (SecondaryMap::new(), Vec::new());
        for &block in &layout {
            insts.clear();
            insts.append(&mut self.func.blocks[block].insts);
            self.start_block(block);
            for &inst in &insts {
                replaced.apply(self.func.insts.operands_mut(inst));
                if !is_wanted(self.func.insts.op(inst)) {
                    self.place(inst);
                    continue;
                }
                self.site = self.func.sites[inst];
                let first_new = self.func.insts.len();
                match visit(self, inst)? {
                    Rewrite::Keep => self.place(inst),
                    Rewrite::Remove => {}
                    Rewrite::Replace(value) => {
                        pass_name(self.func, inst, value, first_new);
                        replaced.insert(inst, value);
                    }
                }
            }
            if self.block != Some(block) {
                tails[block] = self.block;
            }
        }
        replaced.apply(self.func.insts.all_operands_mut());
        if self.func.layout.len() != layout.len() {
            redirect_phis(self.func, &layout, &tails);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Replacements {
    values: SecondaryMap<Inst, Option<Value>>,
    /// The size that `values` takes with the first replacement.
    room: usize,
}

impl Replacements {
    fn insert(&mut self, inst: Inst, value: Value) {
        // Resolving first keeps the table free of cycles, even among the phis of dead code.
        let value = self.resolve(value);
        if value != Value::Inst(inst) {
            if self.values.is_empty() {
                self.values.resize(self.room);
            }
            self.values[inst] = Some(value);
        }
    }

    #[inline]
    fn resolve(&self, mut value: Value) -> Value {
        while let Some(next) = value.inst().and_then(|inst| self.values[inst]) {
            value = next;
        }
        value
    }

    #[inline]
    fn apply(&self, operands: &mut [Operand]) {
        if !self.values.is_empty() {
            for operand in operands {
                if let Operand::Value(value) = operand {
                    *value = self.resolve(*value);
                }
            }
        }
    }
}

fn pass_name(func: &mut Function, old: Inst, value: Value, first_new: usize) {
    if let (Some(name), Value::Inst(new)) = (func.insts.name(old), value)
        && new.index() >= first_new
        && func.insts.name(new).is_none()
    {
        func.insts.set_name(new, name);
    }
}

/// Makes the phis of the old blocks name the block in which each split parent now ends.
fn redirect_phis(func: &mut Function, old: &[Block], tails: &SecondaryMap<Block, Option<Block>>) {
    for &block in old {
        for index in 0..func.phis(block).len() {
            for operand in func.insts.operands_mut(func.blocks[block].insts[index]) {
                if let Operand::Block(parent) = operand {
                    *parent = tails[*parent].unwrap_or(*parent);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::*;

    #[test]
    fn phis_follow_replaced_values_and_split_blocks() {
        let mut module =
            Module::new(Origin::Llvm, AddressingModel::Physical64, MemoryModel::OpenCL);
        let (int, one) = (module.int_type(32), module.const_u32(1));
        let func = module.add_function(int, &[]);
        let build = |b: &mut Builder<'_>| {
            let (entry, body) = (b.block(), b.new_block());
            b.branch(body);
            b.start_block(body);
            let phi = b.append(Op::Phi, Some(int), &[]);
            let next = b.binary(Op::IAdd, phi.into(), one)?;
            b.func.insts.set_operands(phi, &operands![one, entry, next, body]);
            b.branch(body);
            Ok((phi, entry))
        };
        let (phi, entry) = module.edit(func, build).unwrap();

        let mut made = None;
        let split = |b: &mut Builder<'_>, inst| {
            if b.func.insts.op(inst) != Op::IAdd {
                return Ok(Rewrite::Keep);
            }
            let tail = b.new_block();
            b.branch(tail);
            b.start_block(tail);
            let value = b.binary(Op::ISub, phi.into(), one)?;
            made = Some((value, tail));
            Ok(Rewrite::Replace(value))
        };
        module.rewrite(func, split).unwrap();

        let (value, tail) = made.unwrap();
        assert_eq!(module.functions[&func].insts.operands(phi), operands![one, entry, value, tail]);
    }
}

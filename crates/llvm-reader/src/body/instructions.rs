//! The choice of a translation for each instruction, with those for values and control flow.

use super::Body;
use crate::operations::{Comparison, comparison, fixed_lane};
use crate::untranslatable;
use rspv_ir::{Inst, Op, Operand, OperandList, Result, SelectionControl, Value, operands};
use rspv_llvm::{self as llvm, Opcode};

impl<'a> Body<'_, 'a> {
    /// Translates an instruction or a constant expression.
    #[inline]
    pub(super) fn translate(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        let opcode = source.opcode().ok_or_else(|| untranslatable("the opcode is unknown"))?;
        let inst = match opcode {
            Opcode::Load => self.load(source),
            Opcode::Store => self.store(source),
            Opcode::Alloca => self.alloca(source),
            Opcode::Call => return self.call(source),
            Opcode::Invoke => return self.invoke(source),
            Opcode::Fence => self.fence(source),
            Opcode::AtomicRmw => self.atomic_update(source),
            Opcode::AtomicCmpXchg => self.compare_exchange(source),
            Opcode::ICmp | Opcode::FCmp => return self.compare(source),
            Opcode::ExtractElement => self.extract_element(source),
            Opcode::InsertElement => self.insert_element(source),
            Opcode::ShuffleVector => self.shuffle(source),
            Opcode::ExtractValue => self.aggregate_part(source, Op::CompositeExtract),
            Opcode::InsertValue => self.aggregate_part(source, Op::CompositeInsert),
            Opcode::Phi => self.phi(source),
            Opcode::Br => self.branch(source),
            Opcode::Switch => self.switch(source),
            Opcode::Ret => self.ret(source),
            Opcode::Unreachable => Ok(self.append(Op::Unreachable, None, &[])),
            _ => self.plain(source, opcode),
        };
        inst.map(Value::Inst)
    }

    fn plain(&mut self, source: llvm::Value<'a>, opcode: Opcode) -> Result<Inst> {
        let mut operands = OperandList::new();
        let op = self.reader.operation(source, opcode, &mut operands)?;
        self.push_values(&mut operands, source.operands())?;
        let inst = self.emit(source, op, &operands)?;
        self.read_flags(source, inst);
        Ok(inst)
    }

    fn compare(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        match comparison(
            source.predicate().ok_or_else(|| untranslatable("the predicate is unknown"))?,
        ) {
            Comparison::Always(answer) => {
                let ty = self.reader.ty(source.ty())?;
                let module = &mut self.reader.module;
                Ok(if answer { module.const_int(ty, 1) } else { module.const_zero(ty) })
            }
            Comparison::Op(op) => {
                let operands = [self.operand(source, 0)?, self.operand(source, 1)?];
                let inst = self.emit(source, op, &operands)?;
                self.read_fast_math(source, inst);
                Ok(inst.into())
            }
        }
    }

    fn extract_element(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let vector = self.operand(source, 0)?;
        if let Some(lane) = fixed_lane(source, 1) {
            return self.emit(source, Op::CompositeExtract, &operands![vector, lane]);
        }
        let operands = [vector, self.operand(source, 1)?];
        self.emit(source, Op::VectorExtractDynamic, &operands)
    }

    fn insert_element(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let (vector, element) = (self.operand(source, 0)?, self.operand(source, 1)?);
        if let Some(lane) = fixed_lane(source, 2) {
            return self.emit(source, Op::CompositeInsert, &operands![element, vector, lane]);
        }
        let operands = [vector, element, self.operand(source, 2)?];
        self.emit(source, Op::VectorInsertDynamic, &operands)
    }

    fn shuffle(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let mut operands = OperandList::new();
        self.push_values(&mut operands, source.operands().take(2))?;
        operands.extend(
            source.shuffle_mask().map(|lane| Operand::Word(lane.map_or(u32::MAX, |it| it as u32))),
        );
        self.emit(source, Op::VectorShuffle, &operands)
    }

    fn aggregate_part(&mut self, source: llvm::Value<'a>, op: Op) -> Result<Inst> {
        let mut operands = OperandList::new();
        self.push_values(&mut operands, source.operands())?;
        // SPIR-V has the inserted part before the aggregate.
        operands.reverse();
        operands.extend(source.indices().iter().copied().map(Operand::Word));
        self.emit(source, op, &operands)
    }

    fn phi(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let mut operands = OperandList::new();
        for (value, parent) in source.incoming() {
            if !self.handlers.contains(parent.id()) {
                operands.extend([self.value(value)?.into(), self.label(parent)]);
            }
        }
        self.emit(source, Op::Phi, &operands)
    }

    fn branch(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let mut operands = OperandList::new();
        let is_conditional = source.targets().len() > 1;
        if is_conditional {
            operands.push(self.operand(source, 0)?);
            self.read_branch_hint(source);
        }
        for target in source.targets() {
            operands.push(self.label(target));
        }
        if let Some(hints) = source.metadata(self.reader.kinds.loop_hints) {
            self.latches.push((self.block, hints));
        }
        Ok(self.append(
            if is_conditional { Op::BranchConditional } else { Op::Branch },
            None,
            &operands,
        ))
    }

    /// HLSL's `[branch]` and `[flatten]`. The structuriser adds the merge block.
    fn read_branch_hint(&mut self, source: llvm::Value<'a>) {
        let kind =
            self.reader.kinds.branch_hint.filter(|_| self.reader.module.target.has_structured_flow);
        let control = match kind.and_then(|kind| crate::header::number(source.metadata(kind)?, 1)) {
            Some(1) => SelectionControl::DontFlatten,
            Some(2) => SelectionControl::Flatten,
            _ => return,
        };
        self.append(Op::SelectionMerge, None, &operands![control.0]);
    }

    fn switch(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let mut operands = OperandList::from_slice(&[self.operand(source, 0)?]);
        self.read_branch_hint(source);
        operands.extend(source.targets().next().map(|default| self.label(default)));
        for (value, target) in source.cases() {
            let halves = value.words().iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
            operands.extend(
                halves.take(value.ty().int_width().div_ceil(32) as usize).map(Operand::Word),
            );
            operands.push(self.label(target));
        }
        Ok(self.append(Op::Switch, None, &operands))
    }

    fn ret(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let mut operands = OperandList::new();
        self.push_values(&mut operands, source.operands())?;
        Ok(self.append(
            if operands.is_empty() { Op::Return } else { Op::ReturnValue },
            None,
            &operands,
        ))
    }
}

//! Atomic instructions and fences.

use super::Body;
use crate::untranslatable;
use rspv_ir::{Inst, Llvm, MemorySemantics, Op, Operand, OperandList, Result, Scope};
use rspv_llvm::{self as llvm, Ordering, RmwOp};

impl<'a> Body<'_, 'a> {
    pub(super) fn atomic_update(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let op =
            source.rmw_op().ok_or_else(|| untranslatable("the atomic operation is unknown"))?;
        let mut operands = OperandList::from_slice(&[self.written(source, 0)?]);
        self.push_scope_and_semantics(source, &mut operands);
        operands.push(self.operand(source, 1)?);
        self.emit(source, update_op(op), &operands)
    }

    pub(super) fn compare_exchange(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let mut operands = OperandList::from_slice(&[self.written(source, 0)?]);
        let success = covering(source.ordering(), source.failure_ordering());
        operands.extend([
            self.number(self.scope(source).0),
            self.semantics(success),
            self.semantics(source.failure_ordering()),
            self.operand(source, 2)?,
            self.operand(source, 1)?,
            Operand::Word(source.is_weak().into()),
        ]);
        self.emit(source, Llvm::CmpXchg, &operands)
    }

    pub(super) fn fence(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let operands = [self.number(self.scope(source).0), self.semantics(source.ordering())];
        Ok(self.append(Op::MemoryBarrier, None, &operands))
    }

    /// The least fence that no driver moves an access across.
    pub(super) fn compiler_barrier(&mut self) -> Inst {
        let scope = self.reader.module.target.fence_scope;
        let operands = [self.number(scope.0), self.semantics(Some(Ordering::AcquireRelease))];
        self.append(Op::MemoryBarrier, None, &operands)
    }

    pub(super) fn push_scope_and_semantics(
        &mut self,
        source: llvm::Value<'a>,
        operands: &mut OperandList,
    ) {
        operands.push(self.number(self.scope(source).0));
        operands.push(self.semantics(source.ordering()));
    }

    /// LLVM's orderings order all memory, and SPIR-V's only the kinds that they name.
    fn semantics(&mut self, ordering: Option<Ordering>) -> Operand {
        let shared = self.reader.module.target.device_memory;
        self.number(match order(ordering) {
            relaxed @ MemorySemantics::Relaxed => relaxed.0,
            order => (order | shared | MemorySemantics::WorkgroupMemory).0,
        })
    }

    fn number(&mut self, number: u32) -> Operand {
        self.reader.module.const_u32(number).into()
    }

    fn scope(&self, source: llvm::Value<'a>) -> Scope {
        let name = self.reader.llvm.sync_scope_name(source.sync_scope());
        match name.strip_suffix("-one-as").unwrap_or(name) {
            "singlethread" | "work_item" => Scope::Invocation,
            "subgroup" | "sub_group" | "wavefront" => Scope::Subgroup,
            "workgroup" | "work_group" => Scope::Workgroup,
            "device" | "agent" => Scope::Device,
            // The widest scope is right for any other name too.
            _ => self.reader.module.target.widest_scope,
        }
    }
}

/// The ordering of an exchange that succeeds, which SPIR-V wants no weaker than that of a failure.
fn covering(success: Option<Ordering>, failure: Option<Ordering>) -> Option<Ordering> {
    match (success?, failure) {
        (_, Some(Ordering::SequentiallyConsistent))
        | (Ordering::Monotonic, Some(Ordering::Acquire)) => failure,
        (Ordering::Release, Some(Ordering::Acquire)) => Some(Ordering::AcquireRelease),
        _ => success,
    }
}

fn order(ordering: Option<Ordering>) -> MemorySemantics {
    match ordering {
        None | Some(Ordering::Unordered | Ordering::Monotonic) => MemorySemantics::Relaxed,
        Some(Ordering::Acquire) => MemorySemantics::Acquire,
        Some(Ordering::Release) => MemorySemantics::Release,
        Some(Ordering::AcquireRelease) => MemorySemantics::AcquireRelease,
        Some(Ordering::SequentiallyConsistent) => MemorySemantics::SequentiallyConsistent,
    }
}

fn update_op(op: RmwOp) -> Op {
    match op {
        RmwOp::Xchg => Op::AtomicExchange,
        RmwOp::Add => Op::AtomicIAdd,
        RmwOp::Sub => Op::AtomicISub,
        RmwOp::And => Op::AtomicAnd,
        RmwOp::Or => Op::AtomicOr,
        RmwOp::Xor => Op::AtomicXor,
        RmwOp::Max => Op::AtomicSMax,
        RmwOp::Min => Op::AtomicSMin,
        RmwOp::UMax => Op::AtomicUMax,
        RmwOp::UMin => Op::AtomicUMin,
        RmwOp::Nand => Llvm::AtomicNand,
        RmwOp::FAdd => Llvm::AtomicFAdd,
        RmwOp::FSub => Llvm::AtomicFSub,
        RmwOp::FMax => Llvm::AtomicFMax,
        RmwOp::FMin => Llvm::AtomicFMin,
        RmwOp::FMaximum => Llvm::AtomicFMaximum,
        RmwOp::FMinimum => Llvm::AtomicFMinimum,
        RmwOp::FMaximumNum => Llvm::AtomicFMaximumNum,
        RmwOp::FMinimumNum => Llvm::AtomicFMinimumNum,
        RmwOp::UIncWrap => Llvm::AtomicUIncWrap,
        RmwOp::UDecWrap => Llvm::AtomicUDecWrap,
        RmwOp::USubCond => Llvm::AtomicUSubCond,
        RmwOp::USubSat => Llvm::AtomicUSubSat,
    }
}

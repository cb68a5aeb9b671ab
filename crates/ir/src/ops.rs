//! Facts about opcodes that the grammar does not hold.

use crate::debug::Debug;
use crate::{Llvm, Op};

/// Questions about any opcode, the IR-only ones too.
pub trait OpExt: Copy {
    /// Whether it ends a block.
    fn is_terminator(self) -> bool;
    /// Whether it carries a loop's hints.
    fn controls_loop(self) -> bool;
    /// Whether SPIR-V has no such instruction.
    fn is_ir_only(self) -> bool;
    /// Whether it is a [`Debug`] record, which is no use of its operands.
    fn is_debug_record(self) -> bool;
    /// Its name, for messages.
    fn describe(self) -> &'static str;
}

impl OpExt for Op {
    #[inline]
    fn is_terminator(self) -> bool {
        matches!(
            self,
            Op::Branch
                | Op::BranchConditional
                | Op::Switch
                | Op::Return
                | Op::ReturnValue
                | Op::Unreachable
                | Op::Kill
                | Op::TerminateInvocation
                | Op::IgnoreIntersectionKHR
                | Op::TerminateRayKHR
                | Op::EmitMeshTasksEXT
        )
    }

    #[inline]
    fn controls_loop(self) -> bool {
        matches!(self, Op::LoopMerge | Op::LoopControlINTEL)
    }

    #[inline]
    fn is_ir_only(self) -> bool {
        self.set().0 >= Llvm::SET.0
    }

    #[inline]
    fn is_debug_record(self) -> bool {
        self.set() == Debug::SET
    }

    fn describe(self) -> &'static str {
        let fallback = if self.is_debug_record() { "debug record" } else { "unknown operation" };
        self.info().map(|info| info.name()).or(Llvm::name(self)).unwrap_or(fallback)
    }
}

//! Blocks, and what instructions hold besides their operands.

use std::{borrow::Cow, iter::successors};

use crate::ffi::{Bytes, Slice, numbered, view};
use crate::value::Use;
use crate::{FastMath, Operands, Ordering, Predicate, RmwOp, SyncScope, Value};

view! {
    /// A basic block.
    Block
}

#[repr(C)]
struct Bundle<'a> {
    tag: Bytes<'a>,
    inputs: Slice<'a, Use<'a>>,
}

unsafe extern "C" {
    safe fn LLVMBasicBlockAsValue(block: Block<'_>) -> Value<'_>;
    safe fn LLVMGetBasicBlockParent(block: Block<'_>) -> Option<Value<'_>>;
    safe fn LLVMGetBasicBlockTerminator(block: Block<'_>) -> Option<Value<'_>>;
    safe fn LLVMGetFirstInstruction(block: Block<'_>) -> Option<Value<'_>>;
    safe fn LLVMGetNextBasicBlock(block: Block<'_>) -> Option<Block<'_>>;
    safe fn rspv_instruction_block(value: Value<'_>) -> Option<Block<'_>>;
    safe fn rspv_is_volatile(value: Value<'_>) -> bool;
    safe fn rspv_is_weak(value: Value<'_>) -> bool;
    safe fn rspv_ordering(value: Value<'_>) -> u32;
    safe fn rspv_failure_ordering(value: Value<'_>) -> u32;
    safe fn rspv_sync_scope(value: Value<'_>) -> SyncScope;
    /// One more than the operation, or zero.
    safe fn rspv_rmw_operation(value: Value<'_>) -> u32;
    /// One more than the predicate, or zero.
    safe fn rspv_predicate(value: Value<'_>) -> u32;
    safe fn rspv_no_signed_wrap(value: Value<'_>) -> bool;
    safe fn rspv_no_unsigned_wrap(value: Value<'_>) -> bool;
    safe fn rspv_is_in_bounds(value: Value<'_>) -> bool;
    safe fn rspv_fast_math(value: Value<'_>) -> FastMath;
    safe fn rspv_phi_blocks<'a>(value: Value<'a>) -> Slice<'a, Block<'a>>;
    safe fn rspv_shuffle_mask(value: Value<'_>) -> Slice<'_, i32>;
    safe fn rspv_indices(value: Value<'_>) -> Slice<'_, u32>;
    safe fn rspv_successor(value: Value<'_>, index: u32) -> Option<Block<'_>>;
    safe fn rspv_case_value(value: Value<'_>, index: u32) -> Option<Value<'_>>;
    safe fn rspv_callee(value: Value<'_>) -> Option<Value<'_>>;
    safe fn rspv_call_arguments<'a>(value: Value<'a>) -> Slice<'a, Use<'a>>;
    safe fn rspv_bundle_count(value: Value<'_>) -> u32;
    safe fn rspv_bundle(value: Value<'_>, index: u32) -> Bundle<'_>;
}

impl<'a> Block<'a> {
    /// The block as an operand.
    pub fn as_value(self) -> Value<'a> {
        LLVMBasicBlockAsValue(self)
    }

    /// The label, which is empty for a numbered block.
    pub fn name(self) -> Cow<'a, str> {
        self.as_value().name()
    }

    /// The function that holds the block.
    pub fn function(self) -> Option<Value<'a>> {
        LLVMGetBasicBlockParent(self)
    }

    /// The next block of the function.
    pub fn next(self) -> Option<Block<'a>> {
        LLVMGetNextBasicBlock(self)
    }

    /// The instructions.
    pub fn instructions(self) -> impl Iterator<Item = Value<'a>> + Clone {
        successors(LLVMGetFirstInstruction(self), |instruction| instruction.next())
    }

    /// The last instruction.
    pub fn terminator(self) -> Option<Value<'a>> {
        LLVMGetBasicBlockTerminator(self)
    }
}

impl<'a> Value<'a> {
    /// The block that holds an instruction.
    pub fn block(self) -> Option<Block<'a>> {
        rspv_instruction_block(self)
    }

    /// Whether a memory access, or a call of a memory intrinsic, is volatile.
    pub fn is_volatile(self) -> bool {
        rspv_is_volatile(self)
    }

    /// Whether a `cmpxchg` is weak.
    pub fn is_weak(self) -> bool {
        rspv_is_weak(self)
    }

    /// The ordering of an atomic instruction; for a `cmpxchg`, on success.
    pub fn ordering(self) -> Option<Ordering> {
        Ordering::from_number(rspv_ordering(self))
    }

    /// The ordering of a `cmpxchg` on failure.
    pub fn failure_ordering(self) -> Option<Ordering> {
        Ordering::from_number(rspv_failure_ordering(self))
    }

    /// The scope of an atomic instruction.
    pub fn sync_scope(self) -> SyncScope {
        rspv_sync_scope(self)
    }

    /// The operation of an `atomicrmw`.
    pub fn rmw_op(self) -> Option<RmwOp> {
        RmwOp::from_number(rspv_rmw_operation(self).checked_sub(1)?)
    }

    /// The condition of a comparison.
    pub fn predicate(self) -> Option<Predicate> {
        Predicate::from_number(rspv_predicate(self).checked_sub(1)?)
    }

    /// Whether arithmetic is marked `nsw`.
    pub fn no_signed_wrap(self) -> bool {
        rspv_no_signed_wrap(self)
    }

    /// Whether arithmetic is marked `nuw`.
    pub fn no_unsigned_wrap(self) -> bool {
        rspv_no_unsigned_wrap(self)
    }

    /// Whether a `getelementptr` is marked `inbounds`.
    pub fn is_in_bounds(self) -> bool {
        rspv_is_in_bounds(self)
    }

    /// The fast-math flags.
    pub fn fast_math(self) -> FastMath {
        rspv_fast_math(self)
    }

    /// The values of a `phi`, each with the block that it comes from.
    pub fn incoming(self) -> impl ExactSizeIterator<Item = (Value<'a>, Block<'a>)> + Clone {
        self.operands().zip(rspv_phi_blocks(self).get().iter().copied())
    }

    /// The targets of a terminator: true before false, and the default before the cases.
    pub fn successors(self) -> impl Iterator<Item = Block<'a>> + Clone {
        numbered(move |index| rspv_successor(self, index))
    }

    /// The cases of a `switch`, without the default.
    pub fn cases(self) -> impl Iterator<Item = (Value<'a>, Block<'a>)> + Clone {
        numbered(move |index| rspv_case_value(self, index)).zip(self.successors().skip(1))
    }

    /// The mask of a `shufflevector`, with -1 for poison.
    pub fn shuffle_mask(self) -> &'a [i32] {
        rspv_shuffle_mask(self).get()
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> &'a [u32] {
        rspv_indices(self).get()
    }

    /// What a call calls: a function, a pointer or inline assembly.
    pub fn callee(self) -> Option<Value<'a>> {
        rspv_callee(self)
    }

    /// The arguments of a call.
    pub fn arguments(self) -> Operands<'a> {
        Operands::new(rspv_call_arguments(self))
    }

    /// The operand bundles of a call, each with its tag, such as `convergencectrl`.
    pub fn bundles(self) -> impl ExactSizeIterator<Item = (Cow<'a, str>, Operands<'a>)> {
        (0..rspv_bundle_count(self)).map(move |index| {
            let Bundle { tag, inputs } = rspv_bundle(self, index);
            (tag.text(), Operands::new(inputs))
        })
    }
}

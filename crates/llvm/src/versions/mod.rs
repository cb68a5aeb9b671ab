//! What differs between LLVM's releases, in tables that serve both directions.
//!
//! The model has one form for each thing, the newest. Decoding brings older forms up to it, and goes
//! by what a record holds, as a producer need not say which LLVM it follows. Encoding takes them back
//! down for the version asked for.

pub(crate) mod attributes;
pub(crate) mod changes;
pub(crate) mod codes;
pub(crate) mod expressions;
mod generated;
pub(crate) mod intrinsics;
pub(crate) mod memory;
pub(crate) mod nodes;

use rspv_ir::LlvmVersion;

/// The first release with each thing that has no table of its own.
pub mod since {
    use super::LlvmVersion;

    /// Types such as `target("spirv.Image", …)`.
    pub const TARGET_TYPES: LlvmVersion = LlvmVersion(16);
    /// `llvm.var.annotation` of a variable in any address space.
    pub const ANNOTATIONS_ANYWHERE: LlvmVersion = LlvmVersion(16);
    /// Drivers take images and other handles as target types in `__spirv_*` calls, not as pointers.
    pub const HANDLE_TYPES: LlvmVersion = LlvmVersion(17);
    /// They do in calls of OpenCL C's builtins too.
    pub const OPENCL_HANDLE_TYPES: LlvmVersion = LlvmVersion(20);
    /// The tokens of `llvm.experimental.convergence.*`.
    pub const CONVERGENCE_TOKENS: LlvmVersion = LlvmVersion(17);
    /// A module may embed the text of some files and not of others.
    pub const SOME_EMBEDDED_SOURCES: LlvmVersion = LlvmVersion(18);
    /// `DW_TAG_variable` for a static member.
    pub const STATIC_MEMBER_VARIABLES: LlvmVersion = LlvmVersion(18);
    /// `#dbg_value` in place of a call of `llvm.dbg.value`.
    pub const DEBUG_RECORDS: LlvmVersion = LlvmVersion(19);
    /// `nuw` and `nusw` on a `getelementptr`, with a new record for the constant.
    pub const OFFSET_FLAGS: LlvmVersion = LlvmVersion(19);
    /// One number as the constant of a whole vector.
    pub const SPLAT_CONSTANTS: LlvmVersion = LlvmVersion(19);
    /// `samesign`, and fast-math flags on `fpext` and `fptrunc`.
    pub const COMPARISON_FLAGS: LlvmVersion = LlvmVersion(20);
    /// Fast-math flags on a call, `phi` or `select` of a structure.
    pub const FAST_MATH_ON_STRUCTURES: LlvmVersion = LlvmVersion(20);
    /// The intrinsics that bind a shader's resource take its name.
    pub const NAMED_BINDINGS: LlvmVersion = LlvmVersion(21);
    /// `ptrtoaddr`.
    pub const POINTER_TO_ADDRESS: LlvmVersion = LlvmVersion(22);
    /// A subprogram must have a type.
    pub const TYPED_SUBPROGRAMS: LlvmVersion = LlvmVersion(23);
    /// Fast-math flags on `sitofp` and `uitofp`.
    pub const FAST_MATH_FROM_INTEGERS: LlvmVersion = LlvmVersion(23);

    /// An operation of `atomicrmw`, on a whole value or on each lane.
    pub fn atomic_update(operation: crate::RmwOp, is_elementwise: bool) -> LlvmVersion {
        use crate::RmwOp::*;
        LlvmVersion(match operation {
            _ if is_elementwise => 23,
            FMaximumNum | FMinimumNum => 23,
            FMaximum | FMinimum => 21,
            USubCond | USubSat => 20,
            UIncWrap | UDecWrap => 16,
            _ => 15,
        })
    }
}

pub use intrinsics::has_intrinsic;

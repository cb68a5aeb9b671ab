//! Maps calls of builtin functions to SPIR-V operations and back.
//!
//! [`lower`] replaces calls of OpenCL C and `__spirv_*` declarations by operations, and [`raise`]
//! replaces the operations that LLVM lacks by such calls. Any operation of the grammar travels as
//! `__spirv_Name` with no code naming it. The other names are in `families`, one file for each,
//! with both directions side by side. This crate works on the IR and never sees LLVM.

mod facts;
mod families;
mod itanium;
mod lower;
mod pointers;
mod raise;
pub mod shader;

pub use families::spv_intrinsics::is_kernel_intrinsic;
pub use itanium::{CType, Qualifiers, Signature, base_name, demangle, mangle};
pub use lower::lower;
pub use raise::raise;

/// A list of values that stays on the stack at the usual lengths.
type Values = smallvec::SmallVec<[rspv_ir::Value; 8]>;

/// Whether a declaration of this name may be a builtin, so that no callee fixes its pointees.
pub fn is_builtin(name: &str) -> bool {
    let base = base_name(name);
    base.len() != name.len() || base.starts_with("__") || base == "printf"
}

/// Whether a declaration of this name is certain to become an operation, so that each call may
/// pass pointers of whatever type it has.
pub fn takes_any_pointer(name: &str) -> bool {
    let base = base_name(name);
    families::spirv::parse(base).is_some() || families::plain::has_unmangled(base)
}

//! Maps calls of builtin functions to SPIR-V operations and back.
//!
//! [`lower`] replaces calls of OpenCL C and `__spirv_*` declarations by operations, and [`raise`]
//! replaces the operations that LLVM lacks by such calls. Any operation of the grammar travels as
//! `__spirv_Name` with no code naming it. The other names are in `families`, one file for each,
//! with both directions side by side. This crate works on the IR and never sees LLVM.

mod facts;
mod families;
mod handles;
mod itanium;
mod lower;
mod namesakes;
mod pointers;
mod raise;
pub mod shader;

pub use families::spv_intrinsics::is_kernel_intrinsic;
pub use handles::{mangled_handle, spirv_type};
pub use itanium::{CType, Qualifiers, Signature, base_name, demangle, mangle};
pub use lower::lower;
pub use raise::raise;

use rspv_ir::{ForwardOptions, Func, Module};

/// A list of values that stays on the stack at the usual lengths.
type Values = smallvec::SmallVec<[rspv_ir::Value; 8]>;

/// Whether a declaration of this name may be a builtin, so that no callee fixes its pointees.
pub fn is_builtin(name: &str) -> bool {
    let base = base_name(name);
    base.len() != name.len() || base.starts_with("__") || base == "printf"
}

/// Whether a name is mangled by Rust, in its newer scheme or with the hash that ends its older one.
pub fn is_rust_name(name: &str) -> bool {
    const HASH: usize = "17h0123456789abcdefE".len();
    let stem = name.split_once("E.").map_or(name.len(), |(stem, _)| stem.len() + 1);
    name.starts_with("_RN")
        || name.starts_with("_RI")
        || name.starts_with("_ZN")
            && name.get(stem.saturating_sub(HASH)..).is_some_and(|it| it.starts_with("17h"))
}

/// Whether [`lower`] will replace the calls of `func`.
pub fn lowers(module: &Module, func: Func, options: &ForwardOptions) -> bool {
    lower::Builtin::resolve(module, func, options).is_some()
}

/// The opaque type that the builtin of this name gives, and older compilers call a pointer.
pub fn opaque_result(name: &str) -> Option<rspv_ir::Op> {
    let base = base_name(name);
    let friendly = families::spirv::parse(base).map(|(op, _)| op);
    facts::opaque_result(friendly.or_else(|| families::plain::operation(base))?)
}

/// How mangling would spell the leading parameters of one of clang's own builtins, where they are
/// opaque types. Older compilers pass those as pointers, and these names are not mangled.
pub fn leading_handles(name: &str) -> &'static [&'static str] {
    let is_pipe = name.contains("_pipe") && families::plain::has_unmangled(name);
    let writes = name.contains("write") || name.ends_with("_wo");
    let count = 1 + usize::from(name.contains("commit") || name.ends_with("_4"));
    match () {
        () if is_pipe && writes => &["ocl_pipe_wo", "ocl_reserveid"][..count],
        () if is_pipe => &["ocl_pipe_ro", "ocl_reserveid"][..count],
        () if name.starts_with("__enqueue_kernel_") => &["ocl_queue"],
        () => &[],
    }
}

/// Whether a declaration of this name is certain to become an operation, so that each call may
/// pass pointers of whatever type it has.
pub fn takes_any_pointer(name: &str) -> bool {
    let base = base_name(name);
    families::spirv::parse(base).is_some() || families::plain::has_unmangled(base)
}

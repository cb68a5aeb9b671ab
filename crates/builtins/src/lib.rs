//! Maps calls of builtin functions to SPIR-V operations and back.

mod itanium;
pub mod shader;

pub use itanium::{CType, Qualifiers, Signature, base_name, demangle, mangle};

/// Whether a declaration of this name may be a builtin, so that no callee fixes its pointees.
pub fn is_builtin(name: &str) -> bool {
    let base = base_name(name);
    base.len() != name.len() || base.starts_with("__") || base == "printf"
}

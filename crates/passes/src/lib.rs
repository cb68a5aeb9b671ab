//! Transformations of the IR of rspv.
//!
//! [`lists`] has the passes of each direction in their order. Those in `forward` lower what LLVM
//! has to what SPIR-V allows, those in `reverse` raise SPIR-V to what LLVM can hold, and both use
//! the tools in `shared`.

mod forward;
pub mod lists;
mod reverse;
mod shared;

pub use reverse::specialise::specialise;
pub use shared::helper_names::intrinsic_behind;
pub use shared::{fold, promote, simplify};

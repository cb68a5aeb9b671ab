//! Transformations of the IR of rspv.

pub mod bool_lanes;
pub mod contraction;
pub mod decorations;
pub mod fast_math_defaults;
mod fold;
pub mod inline;
mod legalise;
pub mod matrices;
pub mod overloads;
pub mod promote;
pub mod reverse;
pub mod shader;
pub mod simplify;
pub mod structurise;
pub mod undefined;
pub mod volatile;

pub use legalise::{intrinsic_behind, legalise, restore_intrinsics};

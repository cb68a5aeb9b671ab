//! Transformations of the IR of rspv.

pub mod inline;
pub mod promote;
pub mod shader;
pub mod simplify;
mod specialise;
pub mod structurise;

pub use specialise::specialise;

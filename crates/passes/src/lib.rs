//! Transformations of the IR of rspv.

pub mod inline;
pub mod promote;
pub mod simplify;
pub mod structurise;

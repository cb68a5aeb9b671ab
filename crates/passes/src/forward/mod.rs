//! The passes on the way from LLVM IR to SPIR-V.

pub mod contraction;
pub mod decorations;
pub mod legalise;
pub mod pointees;
pub mod shader;
pub mod structurise;
pub mod undefined;

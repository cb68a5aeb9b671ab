//! The passes on the way from LLVM IR to SPIR-V.

pub mod contraction;
pub mod cycles;
pub mod decorations;
pub mod idle_casts;
pub mod legalise;
mod opaque;
pub mod panics;
pub mod pointees;
pub mod shader;
pub mod spaces;
pub mod structurise;
pub mod tables;
pub mod undefined;
pub mod variadics;

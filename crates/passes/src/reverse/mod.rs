//! The passes on the way from SPIR-V to LLVM IR.

pub mod computed_constants;
pub mod constant_operations;
pub mod convergence;
pub mod expansions;
pub mod kernels;
pub mod lifetimes;
pub mod memory;
pub mod specialise;

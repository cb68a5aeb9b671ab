//! The passes on the way from SPIR-V to LLVM IR.

pub mod bool_lanes;
pub mod computed_constants;
pub mod constant_operations;
pub mod convergence;
pub mod divisions;
pub mod expansions;
pub mod intrinsics;
pub mod kernels;
pub mod lifetimes;
pub mod matrices;
pub mod memory;
pub mod overloads;
pub mod shader;
pub mod specialise;
pub mod untyped_arrays;
pub mod volatile;

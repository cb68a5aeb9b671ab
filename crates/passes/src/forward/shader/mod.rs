//! The passes that make a shader that was read from LLVM IR into one that Vulkan accepts.
//!
//! They inline and promote until pointers can be traced, and resolve those. What is left is then
//! legalised, and its control flow structured.

pub mod addressing;
pub mod aggregates;
pub mod arithmetic;
pub mod buffer_blocks;
pub mod conventions;
pub mod idioms;
pub mod numbers;
pub mod parameters;
pub mod prepare;
pub mod rules;
pub mod stages;
pub mod varyings;

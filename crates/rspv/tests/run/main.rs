//! Tests that need more than a file's `RUN:` lines. They are one program, so LLVM is linked once.
//!
//! `rspv_testkit::sandbox!("name")` gives a test a scratch folder and a shell with every tool.

mod damaged;
mod debug;
mod gate;
mod legalise;
mod library;
mod opencl;
mod pocl;
mod vulkan;

//! A model of an LLVM module.

//! Safe views over LLVM.

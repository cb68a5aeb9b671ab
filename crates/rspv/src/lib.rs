//! A translator between LLVM IR and SPIR-V.

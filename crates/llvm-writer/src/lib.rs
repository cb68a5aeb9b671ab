//! Writes the IR of rspv as an LLVM module.

//! Reads an LLVM module into the IR of rspv.

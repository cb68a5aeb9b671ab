//! Reads SPIR-V into the IR of rspv.

//! Writes the IR of rspv as SPIR-V.

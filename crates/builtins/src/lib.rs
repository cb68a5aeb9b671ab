//! Maps builtin function names to SPIR-V operations and back.

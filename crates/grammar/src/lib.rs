//! The SPIR-V grammar as static tables.

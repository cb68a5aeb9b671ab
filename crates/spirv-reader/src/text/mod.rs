//! The two text forms, parsed into words with their ids kept.

mod assembly;
mod lexer;
mod numbers;
mod spt;

pub use assembly::parse_assembly;
pub use spt::parse_spt;

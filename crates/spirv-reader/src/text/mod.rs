//! The two text forms, parsed into words with their ids kept.

mod assembly;
mod lexer;
mod numbers;
mod spt;

pub use assembly::parse_assembly;
pub use spt::parse_spt;

use rspv_ir::{Op, OpInfo};
use rustc_hash::FxHashMap;

/// The opcodes that a text has named so far. It uses few, and a search of all is slow.
#[derive(Default)]
struct Opcodes<'a>(FxHashMap<&'a str, Option<&'static OpInfo>>);

impl<'a> Opcodes<'a> {
    fn named(&mut self, name: &'a str) -> Option<&'static OpInfo> {
        *self.0.entry(name).or_insert_with(|| Op::from_name(name)?.info())
    }
}

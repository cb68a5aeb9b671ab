//! Words printed in the two text forms, with their ids kept.

mod assembly;
mod numbers;
mod spt;

pub use assembly::to_assembly;
pub use spt::to_text;

use rspv_ir::stream::{RawInst, decode_string};
use rspv_ir::{InstSet, Op};
use rustc_hash::FxHashMap;

/// The known instruction sets that a module has imported so far.
#[derive(Default)]
struct Imports(FxHashMap<u32, InstSet>);

impl Imports {
    fn observe(&mut self, inst: &RawInst<'_>) {
        if inst.op == Op::ExtInstImport {
            self.0
                .extend(inst.result.zip(InstSet::from_import_name(&decode_string(inst.operands))));
        }
    }

    /// The instruction that an `OpExtInst` stands for.
    fn extended_op(&self, inst: &RawInst<'_>) -> Option<Op> {
        let &[set, number, ..] = inst.operands else {
            return None;
        };
        Some(Op::new(*self.0.get(&set)?, number.try_into().ok()?))
    }
}

/// Appends `word` in decimal. Most of any text is such numbers, and `write!` takes twice as long.
#[inline]
fn put_word(out: &mut String, word: u32) {
    out.push_str(itoa::Buffer::new().format(word));
}

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt($out, format_args!($($format)*));
    }};
}
use put;

//! Respells what LLVM 23 writes and LLVM 22 cannot read, so that shaders from clang 23 load.
//!
//! Only hints are lost: attributes and fields of debug info that LLVM 22 does not have.

mod bitcode;
mod text;

use std::borrow::Cow;

/// `input` as the linked LLVM can read it. That is `input` itself unless a newer LLVM wrote it.
pub(crate) fn respell(input: &[u8]) -> Cow<'_, [u8]> {
    let respelled = if input.starts_with(bitcode::MAGIC) {
        bitcode::respell(input)
    } else {
        text::respell(input)
    };
    respelled.map_or(Cow::Borrowed(input), Cow::Owned)
}

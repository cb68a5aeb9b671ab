//! Reads SPIR-V into the IR of rspv.
//!
//! Each form of SPIR-V (binary in either byte order, llvm-spirv's `.spt` text, Khronos assembly)
//! first becomes words, with its ids kept. [`read`] then indexes the ids in one pass and builds
//! the IR in a second. It checks what it needs to build sound handles; `rspv_ir::verify` checks types.

mod annotations;
mod debug;
mod functions;
mod globals;
mod ids;
mod operands;
mod preamble;
mod reader;
mod text;

pub use preamble::check_preamble;

use rspv_ir::stream::MAGIC;
use rspv_ir::{Error, Module, Result, ReverseOptions};

/// The IR of the module `words`.
pub fn read(words: &[u32], options: &ReverseOptions) -> Result<Module> {
    check_preamble(words, options)?;
    reader::Reader::new(words)?.read()
}

/// The words of a binary module in either byte order.
pub fn from_binary(bytes: &[u8]) -> Result<Vec<u32>> {
    let (whole, rest) = bytes.as_chunks::<4>();
    let mut words: Vec<u32> = whole.iter().copied().map(u32::from_le_bytes).collect();
    if words.first() == Some(&MAGIC.swap_bytes()) {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    rspv_ir::stream::Header::read(&words)?;
    if !rest.is_empty() {
        return Err(Error::invalid(format!(
            "its size, {} bytes, is not a multiple of 4",
            bytes.len()
        )));
    }
    Ok(words)
}

/// The words of a module in llvm-spirv's `.spt` text.
pub fn from_text(text: &[u8]) -> Result<Vec<u32>> {
    text::parse_spt(&String::from_utf8_lossy(text))
}

/// The words of a module in Khronos assembly.
pub fn from_assembly(text: &[u8]) -> Result<Vec<u32>> {
    text::parse_assembly(&String::from_utf8_lossy(text))
}

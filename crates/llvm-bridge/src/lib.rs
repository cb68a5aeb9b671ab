//! What LLVM itself does for rspv: it parses and prints text, holds [`inkwell`]'s modules, and judges
//! the bitcode that rspv writes. All of that comes and goes as bitcode in memory.
//!
//! LLVM's reader trusts its input, so it is only ever given bitcode that rspv wrote.

mod expressions;
mod ffi;
mod respell;

use corosensei::stack::DefaultStack;
pub use inkwell;
use inkwell::context::Context;
use inkwell::module::Module;
use rspv_ir::{Error, ErrorKind, LlvmVersion, Position, Result};

/// The release that is linked in.
pub const VERSION: LlvmVersion = LlvmVersion(22);

/// The version of the LLVM that is linked in, such as `22.1.8`.
pub fn version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}

/// Runs `work` on a stack with room for LLVM to recurse along any chain of types or metadata in
/// `input_bytes`. Only the pages that it touches take memory.
fn with_room<T>(input_bytes: usize, work: impl FnOnce() -> Result<T>) -> Result<T> {
    const BYTES_PER_BYTE: usize = 200;
    ffi::wake_llvm();
    let size = input_bytes.saturating_mul(BYTES_PER_BYTE).clamp(8 << 20, 1 << 30);
    corosensei::on_stack(DefaultStack::new(size).or(Err(ErrorKind::OutOfMemory))?, work)
}

fn invalid(reason: String) -> Error {
    ErrorKind::InvalidLlvmModule(reason).into()
}

fn refused(reason: String) -> Error {
    Error::internal(format!("LLVM refuses the output: {reason}"))
}

/// The bitcode of a text, as any clang from 15 to 23 writes it. `layout` serves if the text states
/// no data layout. Debug info is left for rspv to judge, as LLVM 22 refuses some of a newer one's.
pub fn assemble(text: &[u8], layout: &str) -> Result<Vec<u8>> {
    let respelled = respell::respell(text)?;
    with_room(text.len(), || {
        let context = Context::create();
        let module = ffi::parse_text(&context, &respelled, layout).map_err(|(message, at)| {
            let place = Position::Text { line: at.line, column: at.column };
            Error::from(ErrorKind::Syntax(message))
                .at(|| if at.line == 0 { Position::Module } else { place })
        })?;
        drop(respelled);
        ffi::verify(&module).map_err(invalid)?;
        Ok(ffi::write_bitcode(&module))
    })
}

/// The text of bitcode that rspv wrote.
pub fn disassemble(bitcode: &[u8]) -> Result<Vec<u8>> {
    with_room(bitcode.len(), || {
        let context = Context::create();
        Ok(ffi::write_text(&ffi::parse_bitcode(&context, bitcode, false).map_err(refused)?))
    })
}

/// Has LLVM read and verify bitcode that rspv wrote.
pub fn judge(bitcode: &[u8]) -> Result<()> {
    with_room(bitcode.len(), || {
        ffi::parse_bitcode(&Context::create(), bitcode, true).map(drop).map_err(refused)
    })
}

/// The module for bitcode that rspv wrote.
pub fn load<'ctx>(context: &'ctx Context, bitcode: &[u8]) -> Result<Module<'ctx>> {
    with_room(bitcode.len(), || ffi::parse_bitcode(context, bitcode, false).map_err(refused))
}

/// The bitcode of a module, which is left as it is.
pub fn save(module: &Module<'_>) -> Result<Vec<u8>> {
    const PLENTY: usize = 1 << 20;
    with_room(PLENTY, || ffi::verify(module).map(|_| ffi::write_bitcode(module)).map_err(invalid))
}

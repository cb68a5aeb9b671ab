//! Parses and writes whole modules, without exiting or printing.

use inkwell::context::Context;
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};

use crate::Module;
use crate::ffi::{Bytes, Sink, printed};

#[derive(Default)]
#[repr(C)]
struct ParseFacts {
    line: u32,
    column: u32,
}

unsafe extern "C" {
    fn rspv_parse(
        context: LLVMContextRef,
        input: Bytes<'_>,
        triple: Bytes<'_>,
        facts: &mut ParseFacts,
        error: Sink<'_>,
    ) -> LLVMModuleRef;
    safe fn rspv_write_bitcode(module: Module<'_>, to: Sink<'_>);
    safe fn rspv_write_text(module: Module<'_>, to: Sink<'_>);
    safe fn LLVMGetVersion(major: &mut u32, minor: &mut u32, patch: &mut u32);
}

/// Why bytes are not an LLVM module.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    /// LLVM's reason. For bitcode it names the versions of the producer and of this reader.
    pub message: String,
    /// The line and column in text, counted from 1.
    pub position: Option<(u32, u32)>,
}

/// Reads bitcode, less its `!tbaa`, or text, and does not verify it. A `triple` replaces the
/// module's own, and gives it that target's data layout if it has none. LLVM 23's `ve` in a layout,
/// which aligns vectors as their elements, reads as `v96:32-v128:32`.
pub fn parse<'ctx>(
    context: &'ctx Context,
    input: &[u8],
    triple: Option<&str>,
) -> Result<inkwell::module::Module<'ctx>, ParseError> {
    let input = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input);
    let input = &*crate::newer::respell(input);
    let triple = triple.unwrap_or_default();
    let mut facts = ParseFacts::default();
    let mut raw = std::ptr::null_mut();
    let message = printed(|error| {
        // SAFETY: the context is live, and the module keeps no pointer into `input`.
        raw = unsafe { rspv_parse(context.raw(), input.into(), triple.into(), &mut facts, error) };
    });
    if raw.is_null() {
        let position = (facts.line != 0).then_some((facts.line, facts.column));
        return Err(ParseError { message, position });
    }
    // SAFETY: the module is new, belongs to `context`, and has no other owner.
    Ok(unsafe { inkwell::module::Module::new(raw) })
}

/// The module as bitcode.
pub fn write_bitcode(module: &inkwell::module::Module<'_>) -> Vec<u8> {
    let mut bitcode = Vec::new();
    rspv_write_bitcode(Module::new(module), Sink::new(&mut bitcode));
    bitcode
}

/// The module as the contents of a `.ll` file.
pub fn write_text(module: &inkwell::module::Module<'_>) -> Vec<u8> {
    let mut text = Vec::new();
    rspv_write_text(Module::new(module), Sink::new(&mut text));
    text
}

/// The version of the LLVM that is linked in, such as `22.1.8`.
pub fn version() -> String {
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    LLVMGetVersion(&mut major, &mut minor, &mut patch);
    format!("{major}.{minor}.{patch}")
}

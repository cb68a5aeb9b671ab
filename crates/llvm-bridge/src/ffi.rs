//! The functions of `cpp/bridge.cpp`, made safe.

#![allow(unsafe_code, reason = "this is the boundary with LLVM")]

use std::ffi::CStr;
use std::marker::PhantomData;
use std::sync::Once;

use inkwell::context::Context;
use inkwell::llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use inkwell::module::Module;

#[repr(C)]
struct Bytes<'a>(*const u8, usize, PhantomData<&'a [u8]>);

impl<'a> From<&'a [u8]> for Bytes<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Bytes(bytes.as_ptr(), bytes.len(), PhantomData)
    }
}

/// Where C++ writes text or bytes.
#[repr(C)]
struct Sink<'a>(&'a mut Vec<u8>, extern "C" fn(&mut Vec<u8>, Bytes<'_>));

/// A line and a column, from 1; or zeros.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct TextPlace {
    pub line: u32,
    pub column: u32,
}

#[allow(improper_ctypes, reason = "C++ only hands the vector of a sink back")]
unsafe extern "C" {
    fn rspv_wake_llvm();
    fn rspv_parse_text(
        context: LLVMContextRef,
        text: Bytes<'_>,
        layout: Bytes<'_>,
        at: &mut TextPlace,
        error: Sink<'_>,
    ) -> LLVMModuleRef;
    fn rspv_parse_bitcode(
        context: LLVMContextRef,
        bitcode: Bytes<'_>,
        must_verify: bool,
        error: Sink<'_>,
    ) -> LLVMModuleRef;
    fn rspv_is_broken(
        module: LLVMModuleRef,
        has_broken_debug_info: &mut bool,
        error: Sink<'_>,
    ) -> bool;
    fn rspv_write_bitcode(module: LLVMModuleRef, to: Sink<'_>);
    fn rspv_write_text(module: LLVMModuleRef, to: Sink<'_>);
}

/// Must come before any other use of LLVM.
pub fn wake_llvm() {
    static WOKEN: Once = Once::new();
    // SAFETY: each constructor runs once, before the objects that it makes are used.
    WOKEN.call_once(|| unsafe { rspv_wake_llvm() });
}

/// The result of `call`, and what it writes.
fn with_sink<T>(call: impl FnOnce(Sink<'_>) -> T) -> (T, Vec<u8>) {
    extern "C" fn append(to: &mut Vec<u8>, Bytes(start, size, _): Bytes<'_>) {
        // SAFETY: a stream passes the bytes that it was given, and never a null pointer.
        to.extend_from_slice(unsafe { std::slice::from_raw_parts(start, size) });
    }
    let mut written = Vec::new();
    (call(Sink(&mut written, append)), written)
}

fn message(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end().to_owned()
}

/// # Safety
///
/// The module is null, or else new, of a context that lives for `'ctx`, and without another owner.
unsafe fn own<'ctx>((raw, error): (LLVMModuleRef, Vec<u8>)) -> Result<Module<'ctx>, String> {
    // SAFETY: the caller vouches for it.
    if raw.is_null() { Err(message(&error)) } else { Ok(unsafe { Module::new(raw) }) }
}

pub fn parse_text<'ctx>(
    context: &'ctx Context,
    text: &CStr,
    layout: &str,
) -> Result<Module<'ctx>, (String, TextPlace)> {
    let (text, layout, mut at) =
        (text.to_bytes().into(), layout.as_bytes().into(), TextPlace::default());
    // SAFETY: a zero follows the text, and the module is a new one of `context`.
    let parsed = unsafe {
        own(with_sink(|error| rspv_parse_text(context.raw(), text, layout, &mut at, error)))
    };
    parsed.map_err(|message| (message, at))
}

pub fn parse_bitcode<'ctx>(
    context: &'ctx Context,
    bitcode: &[u8],
    must_verify: bool,
) -> Result<Module<'ctx>, String> {
    // SAFETY: the module is a new one of `context`, and has read all of `bitcode`.
    unsafe {
        own(with_sink(|error| {
            rspv_parse_bitcode(context.raw(), bitcode.into(), must_verify, error)
        }))
    }
}

/// Whether the debug info is sound, if the rest is.
pub fn verify(module: &Module<'_>) -> Result<bool, String> {
    let mut has_broken_debug_info = false;
    // SAFETY: the module is live, and is only read.
    match with_sink(|error| unsafe {
        rspv_is_broken(module.as_mut_ptr(), &mut has_broken_debug_info, error)
    }) {
        (true, error) => Err(message(&error)),
        (false, _) => Ok(!has_broken_debug_info),
    }
}

pub fn write_bitcode(module: &Module<'_>) -> Vec<u8> {
    // SAFETY: the module is live, and is only read.
    with_sink(|to| unsafe { rspv_write_bitcode(module.as_mut_ptr(), to) }).1
}

pub fn write_text(module: &Module<'_>) -> Vec<u8> {
    // SAFETY: the module is live, and is only read.
    with_sink(|to| unsafe { rspv_write_text(module.as_mut_ptr(), to) }).1
}

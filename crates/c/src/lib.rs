//! The C interface of rspv. `include/rspv.h` is its documentation.

#![allow(unsafe_code, reason = "this crate is the boundary with C")]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::panic;
use std::sync::Once;

use rspv::Job;
use rspv::status::{INTERNAL_ERROR, INTERNAL_ERROR_STATUS};

/// `rspv_result`: the fields that C sees, and after them what those point into.
#[repr(C)]
pub struct Outcome {
    status: c_int,
    data: *const u8,
    size: usize,
    message: *const c_char,
    owned: (Vec<u8>, CString),
}

impl Outcome {
    fn new(status: u8, output: Vec<u8>, message: &str) -> Self {
        let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
        Self {
            status: status.into(),
            data: output.as_ptr(),
            size: output.len(),
            message: message.as_ptr(),
            owned: (output, message),
        }
    }

    fn failure(status: u8, message: &str) -> Self {
        Self::new(status, Vec::new(), message)
    }
}

fn translate(input: &[u8], options: &[String]) -> Outcome {
    match Job::from_options(options).map(|job| job.run(input)) {
        Ok(Ok(output)) => Outcome::new(0, output, ""),
        Ok(Err(error)) => Outcome::failure(rspv::status::of_error(&error), &error.to_string()),
        Err(error) => Outcome::failure(rspv::status::of_usage_error(&error), &error.to_string()),
    }
}

/// # Safety
///
/// `start` points to `count` values that outlive `'a`, unless `count` is 0.
unsafe fn slice<'a, T>(start: *const T, count: usize) -> &'a [T] {
    if start.is_null() {
        return &[];
    }
    // SAFETY: the caller vouches for it.
    unsafe { std::slice::from_raw_parts(start, count) }
}

/// Runs the job that `options` describe on `input`.
///
/// # Safety
///
/// `input` points to `size` bytes, and `options` to `option_count` strings that end in a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rspv_translate(
    input: *const c_void,
    size: usize,
    options: *const *const c_char,
    option_count: usize,
) -> Box<Outcome> {
    // The hook belongs to this library's own copy of Rust's runtime, not to the program's.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));

    // SAFETY: the caller vouches for the array.
    let input = unsafe { slice(input.cast::<u8>(), size) };
    // SAFETY: the caller vouches for the array.
    let options = unsafe { slice(options, option_count) };
    let text = |&option| {
        // SAFETY: the caller vouches for each string.
        let option = unsafe { CStr::from_ptr(option) };
        option.to_string_lossy().into_owned()
    };
    let options: Vec<_> = options.iter().map(text).collect();
    let outcome = panic::catch_unwind(|| translate(input, &options));
    Box::new(outcome.unwrap_or_else(|_| Outcome::failure(INTERNAL_ERROR_STATUS, INTERNAL_ERROR)))
}

/// Frees what [`rspv_translate`] returned.
#[unsafe(no_mangle)]
pub extern "C" fn rspv_result_free(_result: Option<Box<Outcome>>) {}

/// The version of the library.
#[unsafe(no_mangle)]
pub extern "C" fn rspv_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

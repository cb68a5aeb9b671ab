//! The C interface of rspv. `include/rspv.h` is its documentation.

#![allow(unsafe_code, reason = "this crate is the boundary with C")]

mod mangle;
mod report;

use std::ffi::{CStr, CString, c_char, c_int, c_void};

use rspv::{Error, Job};

/// `rspv_result`: the fields that C sees, and after them what those point into.
#[repr(C)]
pub struct Outcome {
    status: c_int,
    data: *const u8,
    size: usize,
    message: *const c_char,
    owned: (Vec<u8>, CString),
}

/// A status and a message.
struct Failure(u8, String);

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure(rspv::status::of_error(&error), error.to_string())
    }
}

impl Outcome {
    fn of(result: Result<impl Into<Vec<u8>>, Failure>) -> Box<Self> {
        let (status, output, message) = match result {
            Ok(output) => (0, output.into(), CString::default()),
            Err(Failure(status, message)) => (status.into(), Vec::new(), c_string(&message)),
        };
        Box::new(Self {
            status,
            data: output.as_ptr(),
            size: output.len(),
            message: message.as_ptr(),
            owned: (output, message),
        })
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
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

/// # Safety
///
/// `start` points to a string that ends in a NUL.
unsafe fn string(start: *const c_char) -> String {
    // SAFETY: the caller vouches for it.
    unsafe { CStr::from_ptr(start) }.to_string_lossy().into_owned()
}

/// # Safety
///
/// `start` points to `count` strings that end in a NUL.
unsafe fn strings(start: *const *const c_char, count: usize) -> Vec<String> {
    // SAFETY: the caller vouches for the array and for each string.
    unsafe { slice(start, count).iter().map(|&each| string(each)).collect() }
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
    // SAFETY: the caller vouches for both.
    let (input, options) =
        unsafe { (slice(input.cast::<u8>(), size), strings(options, option_count)) };
    let job = Job::from_options(options)
        .map_err(|error| Failure(rspv::status::of_usage_error(&error), error.to_string()));
    Outcome::of(job.and_then(|job| Ok(job.run(input)?)))
}

/// Frees an outcome.
#[unsafe(no_mangle)]
pub extern "C" fn rspv_result_free(_result: Option<Box<Outcome>>) {}

/// What `--spirv-ext` makes of a name, as an `rspv_extension_kind`.
///
/// # Safety
///
/// `name` ends in a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rspv_extension(name: *const c_char) -> c_int {
    // SAFETY: the caller vouches for it.
    let extension = rspv::Extension::from_name(&unsafe { string(name) });
    extension.map_or(0, |it| if rspv::options::ONLY_BY_NAME.contains(&it) { 2 } else { 1 })
}

/// The name that a function of OpenCL C links by.
///
/// # Safety
///
/// `name` ends in a NUL, and `parameters` points to `count` strings that do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rspv_mangle(
    name: *const c_char,
    parameters: *const *const c_char,
    count: usize,
) -> Box<Outcome> {
    // SAFETY: the caller vouches for both.
    let (name, parameters) = unsafe { (string(name), strings(parameters, count)) };
    Outcome::of(mangle::builtin(&name, &parameters))
}

/// The version of the library.
#[unsafe(no_mangle)]
pub extern "C" fn rspv_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

//! `rspv_report`, and the names of the numbers in it.

use std::ffi::{CString, c_char, c_int, c_void};

use rspv::{AddressingModel, Capability, MemoryModel, Version};

use crate::{Failure, Outcome, c_string, slice};

/// `rspv_spec_constant`.
#[repr(C)]
struct SpecConstant {
    id: u32,
    bits: u32,
    size: u32,
    type_name: *const c_char,
}

/// A pointer and a count, as C sees them, for an array that this owns.
#[repr(C)]
struct Array<T>(*mut T, usize);

impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = Box::into_raw(items.into_iter().collect::<Box<[T]>>());
        Array(items.cast(), items.len())
    }
}

impl<T> Drop for Array<T> {
    fn drop(&mut self) {
        // SAFETY: both fields came from one box.
        drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(self.0, self.1)) });
    }
}

/// `rspv_report`: the fields that C sees, and after them the strings that those point to.
#[repr(C)]
pub struct Report {
    status: c_int,
    message: *const c_char,
    version: u32,
    addressing_model: u32,
    memory_model: u32,
    capabilities: Array<u32>,
    extensions: Array<*const c_char>,
    instruction_sets: Array<*const c_char>,
    spec_constants: Array<SpecConstant>,
    strings: Vec<CString>,
}

impl Report {
    fn new(found: Option<&rspv::Report>, Failure(status, message): Failure) -> Report {
        let mut strings = Vec::new();
        let mut keep = |text: &str| strings.push_mut(c_string(text)).as_ptr();
        let models = found.and_then(|it| it.models);
        let constants = found.into_iter().flat_map(|it| &it.spec_constants);
        Report {
            status: status.into(),
            message: keep(&message),
            version: found.map_or(0, |it| it.version.to_word()),
            addressing_model: models.map_or(0, |(addressing, _)| addressing.0),
            memory_model: models.map_or(0, |(_, memory)| memory.0),
            capabilities: found
                .into_iter()
                .flat_map(|it| &it.capabilities)
                .map(|it| it.0)
                .collect(),
            extensions: found
                .into_iter()
                .flat_map(|it| &it.extensions)
                .map(|it| keep(it))
                .collect(),
            instruction_sets: found
                .into_iter()
                .flat_map(|it| &it.instruction_sets)
                .map(|it| keep(it))
                .collect(),
            spec_constants: constants
                .map(|it| SpecConstant {
                    id: it.id,
                    bits: it.bits,
                    size: it.size(),
                    type_name: keep(&it.type_name()),
                })
                .collect(),
            strings,
        }
    }
}

/// Looks at SPIR-V in any form.
///
/// # Safety
///
/// `spirv` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rspv_report_of(spirv: *const c_void, size: usize) -> Box<Report> {
    // SAFETY: the caller vouches for it.
    Box::new(match rspv::Report::of(unsafe { slice(spirv.cast(), size) }) {
        Ok(found) => Report::new(Some(&found), Failure(0, String::new())),
        Err(error) => Report::new(None, error.into()),
    })
}

/// Frees a report.
#[unsafe(no_mangle)]
pub extern "C" fn rspv_report_free(_report: Option<Box<Report>>) {}

/// The name of `number` in an `rspv_numbering`.
#[unsafe(no_mangle)]
pub extern "C" fn rspv_name(numbering: c_int, number: u32) -> Box<Outcome> {
    let name = match numbering {
        0 => u8::try_from(number).ok().and_then(rspv::status::describe).map(String::from),
        1 => Some(Version::from_word(number).to_string()),
        2 => AddressingModel(number).name().map(String::from),
        3 => MemoryModel(number).name().map(String::from),
        4 => Capability(number).name().map(String::from),
        _ => None,
    };
    Outcome::of(name.ok_or_else(|| Failure(1, format!("the number {number} has no name"))))
}

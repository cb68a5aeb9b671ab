//! What crosses the boundary to C++; `cpp/ffi.h` holds the other half.
//!
//! A view points to a live object for as long as its lifetime lasts, and the C++ accessors accept
//! an object of any kind. So the `extern` blocks of this crate take views and declare most of their
//! functions `safe`.

use std::{borrow::Cow, ffi::c_void, marker::PhantomData};

/// Declares a pointer to an object that LLVM owns.
macro_rules! view {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[repr(transparent)]
        pub struct $name<'a>(
            pub(crate) std::ptr::NonNull<std::ffi::c_void>,
            pub(crate) std::marker::PhantomData<&'a ()>,
        );
    };
}
pub(crate) use view;

/// A borrowed slice, whose pointer may be null when it is empty.
#[repr(C)]
pub(crate) struct Slice<'a, T> {
    data: *const T,
    len: usize,
    owner: PhantomData<&'a [T]>,
}

pub(crate) type Bytes<'a> = Slice<'a, u8>;

impl<'a, T> Slice<'a, T> {
    pub(crate) fn get(self) -> &'a [T] {
        if self.len == 0 {
            return &[];
        }
        // SAFETY: both sides of the boundary make a slice only from `len` items that live for `'a`.
        unsafe { std::slice::from_raw_parts(self.data, self.len) }
    }
}

impl<'a> Bytes<'a> {
    pub(crate) fn text(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.get())
    }

    pub(crate) fn text_if_any(self) -> Option<Cow<'a, str>> {
        (self.len != 0).then(|| self.text())
    }
}

impl<'a, T> From<&'a [T]> for Slice<'a, T> {
    fn from(items: &'a [T]) -> Self {
        Self { data: items.as_ptr(), len: items.len(), owner: PhantomData }
    }
}

impl<'a> From<&'a str> for Bytes<'a> {
    fn from(text: &'a str) -> Self {
        text.as_bytes().into()
    }
}

/// A buffer that C++ appends to. It carries its function, as the C library would export one that
/// C++ called by name.
#[repr(C)]
pub(crate) struct Sink<'a> {
    buffer: *mut c_void,
    append: unsafe extern "C" fn(*mut c_void, Bytes<'_>),
    borrow: PhantomData<&'a mut Vec<u8>>,
}

impl<'a> Sink<'a> {
    pub(crate) fn new(buffer: &'a mut Vec<u8>) -> Self {
        unsafe extern "C" fn append(buffer: *mut c_void, data: Bytes<'_>) {
            // SAFETY: a sink is made from an exclusive borrow of a `Vec<u8>` that outlives it.
            unsafe { &mut *buffer.cast::<Vec<u8>>() }.extend_from_slice(data.get());
        }
        Self { buffer: std::ptr::from_mut(buffer).cast(), append, borrow: PhantomData }
    }
}

/// The text that `print` appends to a sink.
pub(crate) fn printed(print: impl FnOnce(Sink<'_>)) -> String {
    let mut buffer = Vec::new();
    print(Sink::new(&mut buffer));
    String::from_utf8_lossy(&buffer).trim().to_owned()
}

/// The items that `item` gives for 0, 1, 2, …, up to the first `None`.
pub(crate) fn numbered<T>(
    item: impl FnMut(u32) -> Option<T> + Clone,
) -> impl Iterator<Item = T> + Clone {
    (0..).map_while(item)
}

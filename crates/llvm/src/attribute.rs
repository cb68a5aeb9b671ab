//! Attributes of functions, calls and variables.

use std::{borrow::Cow, fmt};

use crate::ffi::{Bytes, Sink, Slice, printed, view};
use crate::{Type, Value};

view! {
    /// One attribute. It displays as LLVM prints it.
    Attribute
}

/// The part of a function or a call that attributes describe.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AttributePlace {
    /// The function, the call or the variable as a whole.
    Function,
    /// The result.
    Return,
    /// A parameter, counted from 0.
    Parameter(u32),
}

impl AttributePlace {
    pub(crate) fn index(self) -> u32 {
        match self {
            Self::Function => u32::MAX,
            Self::Return => 0,
            Self::Parameter(index) => index.saturating_add(1),
        }
    }
}

/// The attributes at one place.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Attributes<'a>(&'a [Attribute<'a>]);

unsafe extern "C" {
    safe fn rspv_attributes<'a>(value: Value<'a>, index: u32) -> Slice<'a, Attribute<'a>>;
    safe fn rspv_attribute_name(attribute: Attribute<'_>) -> Bytes<'_>;
    safe fn rspv_attribute_text(attribute: Attribute<'_>) -> Bytes<'_>;
    safe fn rspv_attribute_int(attribute: Attribute<'_>) -> u64;
    safe fn rspv_attribute_type(attribute: Attribute<'_>) -> Option<Type<'_>>;
    safe fn rspv_attribute_print(attribute: Attribute<'_>, to: Sink<'_>);
    safe fn LLVMIsStringAttribute(attribute: Attribute<'_>) -> i32;
}

impl<'a> Value<'a> {
    /// The attributes of a function, a call or a variable. A call does not inherit its callee's.
    pub fn attributes(self, place: AttributePlace) -> Attributes<'a> {
        Attributes(rspv_attributes(self, place.index()).get())
    }
}

impl<'a> Attributes<'a> {
    /// Each attribute.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Attribute<'a>> + Clone {
        self.0.iter().copied()
    }

    /// The attribute called `name`, such as `byval` or `hlsl.shader`.
    pub fn get(self, name: &str) -> Option<Attribute<'a>> {
        self.iter().find(|&attribute| rspv_attribute_name(attribute).get() == name.as_bytes())
    }

    /// Whether there is an attribute called `name`.
    pub fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

impl<'a> Attribute<'a> {
    /// The keyword, or the key of a string attribute.
    pub fn name(self) -> Cow<'a, str> {
        rspv_attribute_name(self).text()
    }

    /// Whether it has the form `"key"="text"`.
    pub fn is_string(self) -> bool {
        LLVMIsStringAttribute(self) != 0
    }

    /// The value of a string attribute.
    pub fn text(self) -> Cow<'a, str> {
        rspv_attribute_text(self).text()
    }

    /// The number in an attribute such as `align` or `dereferenceable`.
    pub fn int(self) -> u64 {
        rspv_attribute_int(self)
    }

    /// The type in an attribute such as `byval` or `sret`.
    pub fn ty(self) -> Option<Type<'a>> {
        rspv_attribute_type(self)
    }
}

impl fmt::Display for Attribute<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printed(|to| rspv_attribute_print(*self, to)))
    }
}

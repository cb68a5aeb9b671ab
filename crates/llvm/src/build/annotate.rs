//! Gives values names, flags, attributes and metadata.

use super::{Builder, Built, IllTyped, accepted};
use crate::ffi::{Bytes, Slice};
use crate::{AttributePlace, FastMath, Metadata, MetadataKind, Module, Type, Value};

/// An attribute to add.
#[derive(Clone, Copy, Debug)]
pub enum NewAttribute<'a> {
    /// A keyword alone, such as `nounwind`.
    Flag(&'a str),
    /// A keyword with a number, such as `align`.
    Int(&'a str, u64),
    /// A keyword with a type, such as `byval`.
    Typed(&'a str, Type<'a>),
    /// `"key"="text"`.
    Text(&'a str, &'a str),
    /// `captures(none)`.
    NoCapture,
    /// `memory(none)`.
    ReadsNothing,
    /// `memory(read)`.
    OnlyReads,
}

unsafe extern "C" {
    safe fn rspv_set_name(value: Value<'_>, name: Bytes<'_>);
    safe fn rspv_set_alignment(value: Value<'_>, bytes: u64) -> bool;
    safe fn rspv_set_wrap_flags(value: Value<'_>, no_signed_wrap: bool, no_unsigned_wrap: bool);
    safe fn rspv_set_exact(value: Value<'_>);
    safe fn rspv_set_fast_math(value: Value<'_>, flags: FastMath);
    safe fn rspv_add_attribute(
        value: Value<'_>,
        index: u32,
        form: u32,
        name: Bytes<'_>,
        text: Bytes<'_>,
        int: u64,
        ty: Option<Type<'_>>,
    ) -> bool;
    safe fn rspv_make_metadata_string<'a>(module: Module<'a>, text: Bytes<'_>) -> Metadata<'a>;
    safe fn rspv_make_metadata_value(constant: Value<'_>) -> Option<Metadata<'_>>;
    safe fn rspv_make_node<'a>(
        module: Module<'a>,
        operands: Slice<'_, Metadata<'a>>,
    ) -> Metadata<'a>;
    safe fn rspv_make_unique_node<'a>(
        module: Module<'a>,
        operands: Slice<'_, Metadata<'a>>,
        names_itself: bool,
    ) -> Metadata<'a>;
    safe fn rspv_attach<'a>(to: Value<'a>, kind: MetadataKind, node: Metadata<'a>);
    safe fn rspv_add_named_metadata<'a>(
        module: Module<'a>,
        name: Bytes<'_>,
        nodes: Slice<'_, Metadata<'a>>,
    );
}

impl<'a> Builder<'a> {
    /// Names a value that has no name yet, with a suffix if the name is taken.
    pub fn set_name(&self, value: Value<'a>, name: &str) {
        rspv_set_name(value, name.into());
    }

    /// Aligns a load, a store, an `alloca` or a variable.
    pub fn set_alignment(&self, value: Value<'a>, bytes: u64) -> Built<()> {
        accepted(rspv_set_alignment(value, bytes))
    }

    /// Adds `nsw` and `nuw` to an instruction that can have them.
    pub fn add_wrap_flags(&self, value: Value<'a>, no_signed_wrap: bool, no_unsigned_wrap: bool) {
        rspv_set_wrap_flags(value, no_signed_wrap, no_unsigned_wrap);
    }

    /// Marks a division or a shift `exact`.
    pub fn set_exact(&self, value: Value<'a>) {
        rspv_set_exact(value);
    }

    /// Sets the fast-math flags of an instruction that can have them.
    pub fn set_fast_math(&self, value: Value<'a>, flags: FastMath) {
        rspv_set_fast_math(value, flags);
    }

    /// Adds an attribute to a function, a call or a variable. Returns whether LLVM allows it there.
    pub fn add_attribute(
        &self,
        to: Value<'a>,
        place: AttributePlace,
        new: NewAttribute<'_>,
    ) -> bool {
        let (form, name, text, int, ty) = match new {
            NewAttribute::Flag(name) => (0, name, "", 0, None),
            NewAttribute::Int(name, int) => (1, name, "", int, None),
            NewAttribute::Typed(name, ty) => (2, name, "", 0, Some(ty)),
            NewAttribute::Text(name, text) => (3, name, text, 0, None),
            NewAttribute::NoCapture => (4, "", "", 0, None),
            NewAttribute::ReadsNothing => (5, "", "", 0, None),
            NewAttribute::OnlyReads => (6, "", "", 0, None),
        };
        rspv_add_attribute(to, place.index(), form, name.into(), text.into(), int, ty)
    }

    /// A metadata string.
    pub fn metadata_text(&self, text: &str) -> Metadata<'a> {
        rspv_make_metadata_string(self.module, text.into())
    }

    /// A constant as metadata.
    pub fn metadata_value(&self, constant: Value<'a>) -> Built<Metadata<'a>> {
        rspv_make_metadata_value(constant).ok_or(IllTyped)
    }

    /// An integer as metadata.
    pub fn metadata_int(&self, bits: u32, value: u64) -> Built<Metadata<'a>> {
        self.metadata_value(self.int(bits, value)?)
    }

    /// A node that is known by its operands.
    pub fn node(&self, operands: &[Metadata<'a>]) -> Metadata<'a> {
        rspv_make_node(self.module, operands.into())
    }

    /// A new `distinct` node, which has itself before `operands` if `names_itself`.
    pub fn distinct_node(&self, operands: &[Metadata<'a>], names_itself: bool) -> Metadata<'a> {
        rspv_make_unique_node(self.module, operands.into(), names_itself)
    }

    /// Attaches a plain node to an instruction or a global.
    pub fn attach(&self, to: Value<'a>, kind: MetadataKind, node: Metadata<'a>) {
        rspv_attach(to, kind, node);
    }

    /// Appends to a named list, which then exists even if it is empty.
    pub fn add_named_metadata(&self, name: &str, nodes: &[Metadata<'a>]) {
        rspv_add_named_metadata(self.module, name.into(), nodes.into());
    }
}

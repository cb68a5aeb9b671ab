//! Metadata: nodes, strings and values, named or attached.

use std::{borrow::Cow, ffi::c_void};

use crate::ffi::{Bytes, Slice, numbered, view};
use crate::{Module, Value};

view! {
    /// A node, a string or a value.
    Metadata
}

view! {
    /// A named list of nodes, such as `!opencl.ocl.version`.
    NamedMetadata
}

/// What an attached node is for; [`Module::metadata_kind`] finds it by name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct MetadataKind(u32);

type Attachments<'a> = Vec<(MetadataKind, Metadata<'a>)>;

unsafe extern "C" {
    safe fn rspv_module_flag<'a>(module: Module<'a>, name: Bytes<'_>) -> Option<Metadata<'a>>;
    safe fn rspv_metadata_kind(module: Module<'_>, name: Bytes<'_>) -> MetadataKind;
    safe fn rspv_may_use_metadata_kind(module: Module<'_>, name: Bytes<'_>) -> bool;
    safe fn rspv_metadata_kind_name(module: Module<'_>, kind: MetadataKind) -> Bytes<'_>;
    safe fn rspv_named_metadata<'a>(
        module: Module<'a>,
        name: Bytes<'_>,
    ) -> Option<NamedMetadata<'a>>;
    safe fn rspv_named_metadata_operand(
        list: NamedMetadata<'_>,
        index: u32,
    ) -> Option<Metadata<'_>>;
    safe fn rspv_has_metadata(value: Value<'_>) -> bool;
    safe fn rspv_attached_metadata(value: Value<'_>, kind: MetadataKind) -> Option<Metadata<'_>>;
    fn rspv_each_attachment<'a>(
        value: Value<'a>,
        state: *mut c_void,
        visit: unsafe extern "C" fn(*mut c_void, MetadataKind, Metadata<'a>),
    );
    safe fn rspv_metadata_operands<'a>(node: Metadata<'a>) -> Slice<'a, Option<Metadata<'a>>>;
    safe fn rspv_metadata_is_distinct(metadata: Metadata<'_>) -> bool;
    safe fn rspv_metadata_is_node(metadata: Metadata<'_>) -> bool;
    safe fn rspv_metadata_is_string(metadata: Metadata<'_>) -> bool;
    safe fn rspv_metadata_string(metadata: Metadata<'_>) -> Bytes<'_>;
    safe fn rspv_metadata_value(metadata: Metadata<'_>) -> Option<Value<'_>>;
    safe fn rspv_value_as_metadata(value: Value<'_>) -> Option<Metadata<'_>>;
}

impl<'a> Module<'a> {
    /// The kind called `name`, such as `llvm.loop`. Look it up once.
    pub fn metadata_kind(self, name: &str) -> MetadataKind {
        rspv_metadata_kind(self, name.into())
    }

    /// The kind called `name`, unless nothing can have it. Asking an instruction for a kind is a
    /// slow look-up, which this saves in most modules.
    pub fn used_metadata_kind(self, name: &str) -> Option<MetadataKind> {
        rspv_may_use_metadata_kind(self, name.into()).then(|| self.metadata_kind(name))
    }

    /// The name of a kind.
    pub fn metadata_kind_name(self, kind: MetadataKind) -> Cow<'a, str> {
        rspv_metadata_kind_name(self, kind).text()
    }

    /// The nodes of the list called `name`; none if there is no such list.
    pub fn named_metadata(
        self,
        name: &str,
    ) -> impl Iterator<Item = Metadata<'a>> + Clone + use<'a> {
        rspv_named_metadata(self, name.into()).into_iter().flat_map(NamedMetadata::nodes)
    }

    /// The value of a module flag.
    pub fn flag(self, name: &str) -> Option<Metadata<'a>> {
        rspv_module_flag(self, name.into())
    }
}

impl<'a> NamedMetadata<'a> {
    /// The nodes.
    pub fn nodes(self) -> impl Iterator<Item = Metadata<'a>> + Clone {
        numbered(move |index| rspv_named_metadata_operand(self, index))
    }
}

impl<'a> Value<'a> {
    /// Whether any node is attached, not counting an instruction's source location.
    pub fn has_metadata(self) -> bool {
        rspv_has_metadata(self)
    }

    /// The attached node of one kind.
    pub fn metadata(self, kind: MetadataKind) -> Option<Metadata<'a>> {
        rspv_attached_metadata(self, kind)
    }

    /// Every attached node, but for an instruction's source location.
    pub fn attachments(self) -> Attachments<'a> {
        unsafe extern "C" fn push(all: *mut c_void, kind: MetadataKind, node: Metadata<'_>) {
            // SAFETY: `all` is the vector below, which nothing else refers to during the walk.
            unsafe { &mut *all.cast::<Attachments<'_>>() }.push((kind, node));
        }
        let mut all = Attachments::new();
        // SAFETY: the state is what `push` expects.
        unsafe { rspv_each_attachment(self, (&raw mut all).cast(), push) };
        all
    }

    /// What an argument of type `metadata` holds.
    pub fn as_metadata(self) -> Option<Metadata<'a>> {
        rspv_value_as_metadata(self)
    }
}

impl<'a> Metadata<'a> {
    /// Whether this is a node, and so has operands.
    pub fn is_node(self) -> bool {
        rspv_metadata_is_node(self)
    }

    /// Whether this is a `distinct` node.
    pub fn is_distinct(self) -> bool {
        rspv_metadata_is_distinct(self)
    }

    /// The operands of a node, with `None` for `null`.
    pub fn operands(self) -> &'a [Option<Metadata<'a>>] {
        rspv_metadata_operands(self).get()
    }

    /// One operand of a node.
    pub fn operand(self, index: usize) -> Option<Metadata<'a>> {
        *self.operands().get(index)?
    }

    /// The text of a string.
    pub fn as_text(self) -> Option<Cow<'a, str>> {
        rspv_metadata_is_string(self).then(|| rspv_metadata_string(self).text())
    }

    /// The value that this wraps.
    pub fn as_value(self) -> Option<Value<'a>> {
        rspv_metadata_value(self)
    }

    /// The constant integer that this wraps, read as unsigned.
    pub fn as_u64(self) -> Option<u64> {
        self.as_value()?.as_u64()
    }
}

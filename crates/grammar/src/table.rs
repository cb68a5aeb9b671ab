//! The row types of the generated tables, and the pools that their spans point into.

use crate::generated::tables::{BY_NAME, CAPABILITIES, EXTENSIONS, NAMES};
use crate::{Capability, Class, Enumerant, Extension, Op, OpInfo, Version};

/// The start and length of a run in a pool.
#[derive(Clone, Copy, Debug)]
pub struct Span(pub u32, pub u16);

impl Span {
    #[inline]
    pub fn of<T>(self, pool: &'static [T]) -> &'static [T] {
        &pool[self.0 as usize..][..self.1 as usize]
    }

    pub fn text(self) -> &'static str {
        &NAMES[self.0 as usize..][..self.1 as usize]
    }

    /// Looks `name` up in this run of the sorted name index.
    pub fn find_name(self, name: &str) -> Option<u32> {
        let names = self.of(&BY_NAME);
        let index = names.binary_search_by(|(known, _)| known.text().cmp(name)).ok()?;
        Some(names[index].1)
    }
}

pub struct SetRow {
    pub import: Span,
    pub names: Span,
    /// The run of the slot table that the set's instruction numbers index.
    pub slots: Span,
}

pub struct EnumRow {
    pub name: Span,
    pub names: Span,
    pub enumerants: Span,
    pub is_mask: bool,
}

/// What a module must declare to use an instruction or an enumerant.
#[derive(Clone, Copy, Debug)]
pub struct Requirements {
    capabilities: Span,
    extensions: Span,
    minor_version: Option<u8>,
}

impl Requirements {
    /// Any one of these enables it. For a capability, these are the ones that it implies.
    pub fn capabilities(&self) -> &'static [Capability] {
        self.capabilities.of(&CAPABILITIES)
    }

    /// Any one of these brings it to versions before [`Self::version`].
    pub fn extensions(&self) -> &'static [Extension] {
        self.extensions.of(&EXTENSIONS)
    }

    /// The first version that has it without an extension, if any does.
    pub fn version(&self) -> Option<Version> {
        self.minor_version.map(|minor| Version { major: 1, minor })
    }
}

pub const fn needs(
    capabilities: Span,
    extensions: Span,
    minor_version: Option<u8>,
) -> Requirements {
    Requirements { capabilities, extensions, minor_version }
}

pub const fn op(
    op: u32,
    class: Class,
    [has_type, has_result]: [bool; 2],
    name: Span,
    legacy_name: Span,
    operands: Span,
    requires: Requirements,
) -> OpInfo {
    OpInfo { op: Op(op), class, has_type, has_result, name, legacy_name, operands, requires }
}

pub const fn enumerant(
    value: u32,
    name: Span,
    legacy_name: Span,
    parameters: Span,
    requires: Requirements,
) -> Enumerant {
    Enumerant { value, name, legacy_name, parameters, requires }
}

//! A module as arenas of types, values and metadata, and the views that look into them.

mod append;
mod attributes;
mod constants;
mod enums;
mod instructions;
mod layout;
mod metadata;
mod pool;
mod symbols;
mod types;
mod values;
mod view;

pub use append::Cursor;
pub use attributes::{Attribute, AttributePlace, Attributes, NewAttribute};
pub(crate) use attributes::{AttributeData, AttributeList, Group};
pub use constants::InlineAsm;
pub use enums::*;
pub use instructions::{Block, BlockId, SyncScope};
pub(crate) use instructions::{BlockData, Bundle, Call, alignment_code};
pub use layout::{DataLayout, Layout};
pub use metadata::{DebugRecord, Metadata, MetadataId, MetadataKind, Place};
pub(crate) use metadata::{Key, NodeData};
pub(crate) use pool::{Pool, Span, Text};
pub use symbols::Symbol;
pub use types::{Type, TypeId};
pub(crate) use values::{Access, Entry, mark};
pub use values::{Value, ValueId};
pub use view::{List, View};

use indexmap::IndexSet;
use rspv_ir::entity::PrimaryMap;
use rustc_hash::FxBuildHasher;

/// A short list of names, each known by its place.
pub(crate) type Names = IndexSet<Box<str>, FxBuildHasher>;

/// An LLVM module, in the forms of the newest LLVM. It only grows.
///
/// Its methods make types, constants, symbols and metadata, and give their ids. [`Module::view`]
/// looks at what an id stands for.
pub struct Module {
    /// The target triple.
    pub triple: String,
    /// The name of the source file.
    pub source_name: String,
    pub(crate) layout: DataLayout,
    pub(crate) types: types::Types,
    pub(crate) values: values::Values,
    pub(crate) symbols: symbols::Symbols,
    pub(crate) blocks: PrimaryMap<BlockId, BlockData>,
    pub(crate) calls: Vec<Call>,
    pub(crate) metadata: metadata::Nodes,
    pub(crate) sync_scopes: Names,
    pub(crate) bundle_tags: Names,
    pub(crate) texts: String,
    /// Whether each operation was checked as it was added, so that the verifier need not.
    pub(crate) has_checked_operations: bool,
}

impl Default for Module {
    fn default() -> Self {
        Module {
            triple: String::new(),
            source_name: String::new(),
            layout: DataLayout::default(),
            types: Default::default(),
            values: Default::default(),
            symbols: Default::default(),
            blocks: PrimaryMap::new(),
            calls: Vec::new(),
            metadata: Default::default(),
            sync_scopes: ["singlethread", ""].map(Box::from).into_iter().collect(),
            bundle_tags: Names::default(),
            has_checked_operations: false,
            texts: String::new(),
        }
    }
}

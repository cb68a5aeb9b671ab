//! A model of an LLVM module, with the bitcode of every LLVM in and out, in safe Rust.
//!
//! [`decode`] reads the bitcode of LLVM 14 to 23 into a [`Module`], [`verify`] checks it, and [`encode`]
//! writes it for LLVM 15 to 23. In between, a module has the forms of the newest LLVM alone; what
//! differs between releases stands in [`versions`].
//!
//! A module hands out ids: [`TypeId`], [`ValueId`], [`BlockId`] and [`MetadataId`]. A [`View`] pairs one
//! with its module, to look at it. A [`Builder`] adds instructions.

mod bitstream;
mod build;
pub mod debug;
mod decode;
mod encode;
mod fault;
mod model;
mod print;
mod verify;
pub mod versions;

pub use build::{Builder, NewCall};
pub use decode::{decode, is_bitcode};
pub use encode::encode;
pub use fault::{Built, IllFormed};
pub use model::{
    Attribute, AttributePlace, Attributes, Block, BlockId, CallingConvention, Cursor, DataLayout,
    DebugRecord, FastMath, InlineAsm, Layout, Linkage, List, Metadata, MetadataId, MetadataKind,
    Module, NewAttribute, Opcode, Ordering, Place, Predicate, RmwOp, Symbol, SyncScope, Type,
    TypeId, TypeKind, Value, ValueId, ValueKind, View,
};
pub use verify::{verify, verify_debug_info};

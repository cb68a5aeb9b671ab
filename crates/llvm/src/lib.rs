//! Safe views over LLVM.
//!
//! [`inkwell`] owns contexts and modules. This crate reads and writes them ([`parse`], [`verify`],
//! [`write_bitcode`]) and looks into them through views: [`Module`], [`Value`], [`Type`],
//! [`Block`], [`Metadata`] and [`Attribute`] are one pointer each, and compare and hash by it.
//!
//! A [`Builder`] adds to a module, and hands out the same views.
//!
//! An accessor may be called on any view. Where it does not apply, it gives `None`, `false`, zero or
//! nothing. Names that are not UTF-8 are converted lossily.
//!
//! All of rspv's `unsafe` use of LLVM, and every difference between LLVM's versions, stays here.

#![allow(unsafe_code)]

mod attribute;
mod build;
mod constant;
pub mod debug;
mod enums;
mod ffi;
mod global;
mod instruction;
mod io;
mod metadata;
mod module;
mod newer;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod verify;

pub use attribute::{Attribute, AttributePlace, Attributes};
pub use build::{Builder, Built, IllTyped, NewAttribute};
pub use constant::InlineAsm;
pub use enums::{
    CallingConvention, FastMath, Linkage, Opcode, Ordering, Predicate, RmwOp, TypeKind, ValueKind,
};
pub use inkwell;
pub use instruction::Block;
pub use io::{ParseError, parse, version, write_bitcode, write_text};
pub use metadata::{Metadata, MetadataKind};
pub use module::{Layout, Module, SyncScope};
pub use types::Type;
pub use value::{Operands, Value};
pub use verify::{Verifier, VerifyError, lend_verifier, verify};

/// Whether the OpenCL drivers built on this LLVM expect images and other handles as pointers. Later
/// ones expect target types.
pub const OPENCL_HANDLES_ARE_POINTERS: bool = cfg!(feature = "llvm-19");

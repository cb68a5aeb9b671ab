//! The common IR of rspv, which every reader fills and every writer empties.
//!
//! The IR is shaped like SPIR-V. An instruction is an open opcode ([`Op`]), a result type and
//! [`Operand`]s in SPIR-V's order, so an operation that needs no special handling flows through
//! without any code naming it. It differs from SPIR-V in four ways:
//!
//! - There are no ids, only typed handles into [`Arena`]s. The SPIR-V writer assigns ids.
//! - An extended instruction is an `Op` of its own set (`OpenCl::Fma`), with only its own operands.
//! - Names and decorations stand beside their targets, and debug info has no dialect.
//! - It may hold what SPIR-V may not: `i33`, `<6 x float>`, arithmetic on booleans, unstructured
//!   shaders and the IR-only operations of [`Llvm`]. Passes remove those before writing.
//!
//! A [`Module`] holds one arena of [`Global`]s (types, constants, variables and function headers)
//! and a [`Function`] body for each header. A [`Builder`] appends instructions, and
//! [`Module::rewrite`] replaces them.
//!
//! This crate depends only on the grammar, which it re-exports.

mod access;
mod address_spaces;
mod addresses;
mod amd;
mod annotations;
mod arena;
mod builder;
mod calls;
mod cfg;
mod constants;
mod data_layout;
pub mod debug;
mod decorations;
mod dominators;
mod error;
mod families;
pub mod fpga;
mod function;
mod handles;
mod layout;
pub mod limits;
mod llvm_attributes;
mod llvm_decorations;
mod llvm_forms;
mod llvm_ops;
mod module;
mod operands;
mod ops;
mod options;
mod print;
mod rewrite;
mod shader_ops;
mod stage;
mod target;
mod types;
mod variables;
mod verify;

pub use access::Access;
pub use address_spaces::{
    AddressSpaceMap, VULKAN_CLASSES, address_space_of, class_cast, storage_class_of,
};
pub use annotations::{MAX_ERROR, REGISTER_ANNOTATION};
pub use arena::{Arena, Instruction, side_table};
pub use builder::Builder;
pub use calls::Callers;
pub use cfg::Cfg;
pub use cranelift_entity as entity;
pub use data_layout::DataLayout;
pub use decorations::Decor;
pub use dominators::Dominators;
pub use error::{Error, ErrorKind, Position, Result};
pub use families::Ops;
pub use function::{BlockData, Function, Site};
pub use handles::{Block, Func, Global, Inst, Symbol, Type, Value};
pub use layout::{Layout, Layouts, SizeAlign};
pub use llvm_attributes::{DECORATING_ATTRIBUTES, FloatControl, MODE_ATTRIBUTES};
pub use llvm_forms::{EXPANDED_FOR_LLVM, has_llvm_form};
pub use llvm_ops::{Llvm, Variant};
pub use module::{EntryPoint, Mode, Module, Origin, Source};
pub use operands::{Operand, OperandList, Operands, mask_parts};
pub use ops::{OpExt, held_operation};
pub use options::*;
pub use rewrite::Rewrite;
pub use rspv_grammar as grammar;
pub use rspv_grammar::*;
pub use shader_ops::{ImageType, STAGES, Shader, stage_name};
pub use stage::Stage;
pub use target::{Dialect, Target};
pub use types::TypeKind;
pub use variables::Variable;
pub use verify::verify;

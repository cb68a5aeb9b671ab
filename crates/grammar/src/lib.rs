//! The SPIR-V grammar as static tables: every instruction, operand kind, enumerant, capability,
//! extension and version, with what llvm-spirv knows beyond the Khronos files.
//!
//! Opcodes and enumerations are open: a number that the tables do not know is still a value.
//! Nothing is built at start-up. `cargo xtask grammar` writes the files in `generated`.

mod enums;
mod extension;
mod floats;
mod number;
mod op;
mod operand;
pub mod stream;
mod table;
mod version;
mod walk;

#[rustfmt::skip]
#[allow(missing_docs, non_upper_case_globals)]
mod generated {
    pub mod enums;
    pub mod ops;
    pub mod tables;
}

pub use enums::{EnumKind, Enumerant};
pub use extension::{Extension, ExtensionSet};
pub use floats::FloatFormat;
pub use generated::{enums::*, ops::*};
pub use number::{NumberType, NumberTypes};
pub use op::{Class, InstSet, Op, OpInfo};
pub use operand::{OperandInfo, OperandKind, Quantifier};
pub use table::Requirements;
pub use version::Version;
pub use walk::OperandWalk;

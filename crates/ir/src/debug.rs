//! Debug info, in no dialect.
//!
//! A [`Graph`] of nodes describes the source program in DWARF's terms. Each instruction's
//! [`Site`](crate::Site) may name a [`Location`], and [`Debug`] records say where variables are.
//! [`dialect`] holds the tables by which the SPIR-V reader and writer spell all this.

pub mod dialect;
pub mod dwarf;
mod expression;
mod graph;
mod inlining;
mod vocabulary;

pub use expression::{Operation, operations};
pub use graph::{Datum, Graph, Links, Node, Run};
pub use inlining::CallSite;
pub use vocabulary::{Field, Kind, flags};

use crate::{InstSet, Op};
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, entity_impl};

/// A handle to a [`Place`]. Two calls on one line differ as places of inlining by their handles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location(u32);
entity_impl!(Location, "location");

/// A place in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The line in the file of `scope`, or 0 for code that has none.
    pub line: u32,
    /// The column, or 0.
    pub column: u32,
    /// The innermost function or block. A place without one says nothing.
    pub scope: PackedOption<Node>,
    /// The call that the code of `scope` was inlined at. These chains have no cycle.
    pub inlined_at: PackedOption<Location>,
}

/// A module's debug info.
#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// Units, scopes, types, variables and expressions.
    pub graph: Graph,
    /// The compile units. A module without one has no debug info.
    pub units: Vec<Node>,
    /// What each location stands for.
    pub places: PrimaryMap<Location, Place>,
    /// The version of DWARF that the program was described for, or 0.
    pub dwarf_version: u32,
}

/// Debug records. They are instructions without a result, so their values follow replacements, but
/// they are no uses: they keep nothing alive and block no optimisation. A record whose value is
/// missing or undefined says that the variable is optimised out.
pub struct Debug;

#[allow(non_upper_case_globals)]
impl Debug {
    /// The IR-only instruction set of the records.
    pub const SET: InstSet = InstSet(0x8001);
    /// A variable lives at an address. Operands: variable node, expression node, address.
    pub const Declare: Op = Op::new(Debug::SET, 0);
    /// A variable takes a value here. Operands: variable node, expression node, value.
    pub const Value: Op = Op::new(Debug::SET, 1);
}

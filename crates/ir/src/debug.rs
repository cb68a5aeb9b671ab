//! Debug info, in no dialect.

use crate::{InstSet, Op};
use cranelift_entity::entity_impl;

/// A node of debug info: a unit, scope, type, variable or expression.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);
entity_impl!(Node, "!");

/// A place in the source, with its scope.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location(u32);
entity_impl!(Location, "location");

/// A module's debug info.
#[derive(Clone, Debug, Default)]
pub struct DebugInfo {}

/// Debug records. They are instructions without a result, so their values follow replacements, but
/// they are no uses: they keep nothing alive and block no optimisation.
pub struct Debug;

#[allow(non_upper_case_globals)]
impl Debug {
    /// The IR-only instruction set of the records.
    pub const SET: InstSet = InstSet(0x8001);
    /// A variable lives at an address. Operands: variable node, expression node, address.
    pub const Declare: Op = Op::new(Debug::SET, 0);
    /// A variable takes a value here. Operands: variable node, expression node, values.
    pub const Value: Op = Op::new(Debug::SET, 1);
}

//! The ways in which a module can be at fault.

use std::fmt::Display;

use rspv_ir::{Error, ErrorKind};

/// LLVM has no such thing: the operands are of the wrong kind or type, or out of range.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{0}")]
pub struct IllFormed(pub &'static str);

/// What was made, unless LLVM has no such thing.
pub type Built<T> = Result<T, IllFormed>;

/// Refuses for `reason` unless the rule `holds`.
#[inline]
pub(crate) fn require(holds: bool, reason: &'static str) -> Built<()> {
    if holds { Ok(()) } else { Err(IllFormed(reason)) }
}

impl From<IllFormed> for Error {
    #[cold]
    fn from(reason: IllFormed) -> Error {
        ill_formed(reason)
    }
}

/// The module breaks a rule of LLVM IR.
#[cold]
pub(crate) fn ill_formed(reason: impl Display) -> Error {
    ErrorKind::InvalidLlvmModule(reason.to_string()).into()
}

/// The bytes are not what any writer of bitcode writes.
#[cold]
pub(crate) fn damaged(reason: &str) -> Error {
    ErrorKind::Syntax(format!("The bitcode is damaged: {reason}")).into()
}

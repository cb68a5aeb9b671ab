//! The kinds of operand that instructions and enumerants take.

use crate::EnumKind;

/// What an operand is. The names are those of the Khronos grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OperandKind {
    /// An id.
    IdRef,
    /// The id of an integer that holds a [`Scope`](crate::Scope).
    IdScope,
    /// The id of an integer that holds [`MemorySemantics`](crate::MemorySemantics).
    IdMemorySemantics,
    /// One word.
    LiteralInteger,
    /// One word that holds a 32-bit float.
    LiteralFloat,
    /// UTF-8, ended by a zero byte and padded to whole words.
    LiteralString,
    /// A number as wide as the result type.
    LiteralContextDependentNumber,
    /// The number of an extended instruction, whose operands follow.
    LiteralExtInstInteger,
    /// The opcode of a specialisation constant's operation, whose operands follow.
    LiteralSpecConstantOpInteger,
    /// An opcode that only names a comparison.
    LiteralOpcode,
    /// How many pairs of an id and a word follow.
    LiteralPairCount,
    /// A case of `OpSwitch`: a number as wide as the selector, then a label.
    PairLiteralIntegerIdRef,
    /// An id, then one word.
    PairIdRefLiteralInteger,
    /// Two ids.
    PairIdRefIdRef,
    /// An enumerant or a mask, followed by the parameters that it calls for.
    Enum(EnumKind),
}

impl OperandKind {
    /// Whether it is a single id.
    #[inline]
    pub fn is_id(self) -> bool {
        matches!(self, Self::IdRef | Self::IdScope | Self::IdMemorySemantics)
    }
}

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    /// Exactly once.
    One,
    /// Once, or not at all.
    Optional,
    /// Any number of times, up to the end of the instruction.
    Many,
}

/// One entry in the operand list of an instruction or an enumerant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandInfo {
    /// What it is.
    pub kind: OperandKind,
    /// How often it occurs.
    pub quantifier: Quantifier,
}

pub(crate) const fn one(kind: OperandKind) -> OperandInfo {
    OperandInfo { kind, quantifier: Quantifier::One }
}

pub(crate) const fn optional(kind: OperandKind) -> OperandInfo {
    OperandInfo { kind, quantifier: Quantifier::Optional }
}

pub(crate) const fn many(kind: OperandKind) -> OperandInfo {
    OperandInfo { kind, quantifier: Quantifier::Many }
}

//! Operands, and checked access to lists of them.

use crate::debug::Node;
use crate::{
    Block, EnumKind, Enumerant, Error, ErrorKind, Func, Global, Inst, OperandKind, Result, Symbol,
    Type, Value,
};
use smallvec::SmallVec;

/// One operand. Its variant says what it is, so a pass finds uses without asking the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// An id that names a value, a function or any other global that is not a type.
    Value(Value),
    /// An id that names a type.
    Type(Type),
    /// An id that names a label.
    Block(Block),
    /// A literal number, enumerant or mask. A wider literal is several words, lowest first.
    Word(u32),
    /// A literal string.
    Text(Symbol),
    /// A node of debug info.
    Node(Node),
}

/// A list of operands that stays on the stack at the usual lengths.
pub type OperandList = SmallVec<[Operand; 6]>;

/// An array of operands from anything that converts: `&operands![pointer, value, 4]`.
#[macro_export]
macro_rules! operands {
    ($($operand:expr),* $(,)?) => {
        [$($crate::Operand::from($operand)),*]
    };
}

macro_rules! convert {
    ($($source:ty => $make:expr),* $(,)?) => {$(
        impl From<$source> for Operand {
            #[inline]
            fn from(source: $source) -> Operand {
                $make(source)
            }
        }
    )*};
}

convert! {
    Value => Operand::Value,
    Type => Operand::Type,
    Block => Operand::Block,
    u32 => Operand::Word,
    Symbol => Operand::Text,
    Node => Operand::Node,
    Inst => |inst| Operand::Value(Value::Inst(inst)),
    Global => |global| Operand::Value(Value::Global(global)),
    Func => |func: Func| Operand::Value(func.into()),
}

macro_rules! accessors {
    ($($name:ident: $variant:ident($kind:ty) = $what:literal),* $(,)?) => {
        impl Operand {$(
            #[doc = concat!("The operand as ", $what, ", if it is one.")]
            #[inline]
            pub fn $name(self) -> Option<$kind> {
                match self {
                    Operand::$variant(inner) => Some(inner),
                    _ => None,
                }
            }
        )*}

        /// Checked access by position: a missing or different operand is an error, never a panic.
        pub trait Operands {$(
            #[doc = concat!("Operand `index`, which must be ", $what, ".")]
            fn $name(&self, index: usize) -> Result<$kind>;
        )*}

        impl Operands for [Operand] {$(
            #[inline]
            fn $name(&self, index: usize) -> Result<$kind> {
                let found = self.get(index).and_then(|operand| operand.$name());
                found.ok_or_else(|| wrong_operand(index, $what))
            }
        )*}
    };
}

accessors! {
    value: Value(Value) = "a value",
    ty: Type(Type) = "a type",
    block: Block(Block) = "a label",
    word: Word(u32) = "a literal number",
    text: Text(Symbol) = "a string",
    node: Node(Node) = "a debug node",
}

impl Operand {
    /// The global that this operand names, as a value or as a type.
    #[inline]
    pub fn global(self) -> Option<Global> {
        match self {
            Operand::Value(value) => value.global(),
            Operand::Type(ty) => Some(ty.0),
            _ => None,
        }
    }

    /// The instruction or parameter that this operand names.
    #[inline]
    pub fn inst(self) -> Option<Inst> {
        self.value()?.inst()
    }
}

/// Each bit of a mask of `kind`, with its share of `parameters`, which follow the mask.
pub fn mask_parts(
    kind: EnumKind,
    mask: u32,
    mut parameters: &[Operand],
) -> impl Iterator<Item = (u32, &[Operand])> {
    kind.parts(mask).map(move |bit| {
        let count = match (kind.enumerant(bit).map_or(&[][..], Enumerant::parameters), parameters) {
            ([first], &[Operand::Word(pairs), ..])
                if first.kind == OperandKind::LiteralPairCount =>
            {
                1 + 2 * pairs as usize
            }
            (grammar, _) => grammar.len(),
        };
        let own;
        (own, parameters) = parameters.split_at(count.min(parameters.len()));
        (bit, own)
    })
}

#[cold]
fn wrong_operand(index: usize, wanted: &'static str) -> Error {
    ErrorKind::WrongOperand { index, wanted }.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operand_is_two_words() {
        assert_eq!(size_of::<Operand>(), 8);
    }

    #[test]
    fn a_missing_or_different_operand_is_an_error() {
        let list = operands![7];
        assert_eq!(list.word(0).unwrap(), 7);
        assert!(list.value(0).is_err());
        assert!(list.word(1).is_err());
    }
}

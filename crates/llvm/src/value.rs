//! What all values have: a kind, a type, a name, operands and users.

use std::{borrow::Cow, fmt, iter::successors};

use crate::ffi::{Bytes, Sink, Slice, printed, view};
use crate::{Opcode, Type, ValueKind};

view! {
    /// An instruction, argument, constant or global. It displays as LLVM prints it.
    Value
}

/// LLVM's edge from a user to one of its operands.
#[repr(C)]
pub(crate) struct Use<'a> {
    value: Value<'a>,
    next: Option<&'a Use<'a>>,
    _previous: *const (),
    user: Value<'a>,
}

/// An iterator over operands, which can also be indexed.
#[derive(Clone)]
pub struct Operands<'a>(std::slice::Iter<'a, Use<'a>>);

impl<'a> Operands<'a> {
    pub(crate) fn new(uses: Slice<'a, Use<'a>>) -> Self {
        Self(uses.get().iter())
    }

    /// The operand at `index` among those that remain.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Value<'a>> {
        self.0.as_slice().get(index).map(|edge| edge.value)
    }
}

impl<'a> Iterator for Operands<'a> {
    type Item = Value<'a>;

    #[inline]
    fn next(&mut self) -> Option<Value<'a>> {
        self.0.next().map(|edge| edge.value)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for Operands<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back().map(|edge| edge.value)
    }
}

impl ExactSizeIterator for Operands<'_> {}

unsafe extern "C" {
    safe fn LLVMTypeOf(value: Value<'_>) -> Type<'_>;
    safe fn rspv_value_kind(value: Value<'_>) -> u32;
    safe fn rspv_value_opcode(value: Value<'_>) -> u32;
    safe fn rspv_value_name(value: Value<'_>) -> Bytes<'_>;
    safe fn rspv_value_print(value: Value<'_>, as_operand: bool, to: Sink<'_>);
    safe fn rspv_value_operands<'a>(value: Value<'a>) -> Slice<'a, Use<'a>>;
    safe fn rspv_value_first_use<'a>(value: Value<'a>) -> Option<&'a Use<'a>>;
    safe fn rspv_value_next(value: Value<'_>) -> Option<Value<'_>>;
    safe fn rspv_value_alignment(value: Value<'_>) -> u64;
    safe fn rspv_value_inner_type(value: Value<'_>) -> Option<Type<'_>>;
}

impl<'a> Value<'a> {
    /// What the value is.
    pub fn kind(self) -> ValueKind {
        ValueKind::from_number(rspv_value_kind(self)).unwrap_or(ValueKind::Other)
    }

    /// The operation of an instruction or a constant expression.
    pub fn opcode(self) -> Option<Opcode> {
        Opcode::from_number(rspv_value_opcode(self))
    }

    /// The type.
    pub fn ty(self) -> Type<'a> {
        LLVMTypeOf(self)
    }

    /// The type that an opaque pointer leaves unsaid: the source type of a `getelementptr`, the
    /// allocated type of an `alloca`, the value type of a global, or the function type of a
    /// function, a call or inline assembly.
    pub fn inner_type(self) -> Option<Type<'a>> {
        rspv_value_inner_type(self)
    }

    /// The name, which is empty for a numbered value.
    pub fn name(self) -> Cow<'a, str> {
        rspv_value_name(self).text()
    }

    /// The operands, in LLVM's order: a `store` has its value first, and a call its callee last.
    pub fn operands(self) -> Operands<'a> {
        Operands::new(rspv_value_operands(self))
    }

    /// One operand.
    pub fn operand(self, index: usize) -> Option<Value<'a>> {
        self.operands().get(index)
    }

    /// The user of each use, latest first. LLVM keeps none for plain constants.
    pub fn users(self) -> impl Iterator<Item = Value<'a>> + Clone {
        successors(rspv_value_first_use(self), |edge| edge.next).map(|edge| edge.user)
    }

    /// The next instruction of the block, or the next global of the same kind.
    pub fn next(self) -> Option<Value<'a>> {
        rspv_value_next(self)
    }

    /// A global variable's whole definition as LLVM prints it, where `Display` gives only its name.
    pub fn definition(self) -> String {
        printed(|to| rspv_value_print(self, false, to))
    }

    /// The alignment in bytes of a memory access, an `alloca` or a global.
    pub fn alignment(self) -> Option<u64> {
        Some(rspv_value_alignment(self)).filter(|&bytes| bytes != 0)
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let as_operand = self.kind() != ValueKind::Instruction;
        f.write_str(&printed(|to| rspv_value_print(*self, as_operand, to)))
    }
}

//! The contents of constants and of inline assembly.

use std::borrow::Cow;

use crate::ffi::{Bytes, Slice, numbered};
use crate::{Value, ValueKind};

/// The callee of a call of inline assembly.
#[derive(Clone, Debug)]
pub struct InlineAsm<'a> {
    /// The instructions.
    pub text: Cow<'a, str>,
    /// The constraints on operands.
    pub constraints: Cow<'a, str>,
    /// Whether it is marked `sideeffect`.
    pub has_side_effects: bool,
}

unsafe extern "C" {
    safe fn rspv_int_words(value: Value<'_>) -> Slice<'_, u64>;
    safe fn rspv_float_bits(value: Value<'_>) -> u64;
    safe fn rspv_constant_data(value: Value<'_>) -> Bytes<'_>;
    safe fn rspv_constant_is_null(value: Value<'_>) -> bool;
    safe fn rspv_constant_element(value: Value<'_>, index: u32) -> Option<Value<'_>>;
    safe fn rspv_asm_text(value: Value<'_>) -> Bytes<'_>;
    safe fn rspv_asm_constraints(value: Value<'_>) -> Bytes<'_>;
    safe fn rspv_asm_has_side_effects(value: Value<'_>) -> bool;
}

impl<'a> Value<'a> {
    /// The bits of a constant integer, lowest word first, padded with zeros.
    pub fn int_words(self) -> &'a [u64] {
        rspv_int_words(self).get()
    }

    /// A constant integer, read as unsigned, if it fits.
    pub fn as_u64(self) -> Option<u64> {
        let (&low, high) = self.int_words().split_first()?;
        high.iter().all(|&word| word == 0).then_some(low)
    }

    /// A constant integer of at most 64 bits, read as signed.
    pub fn as_i64(self) -> Option<i64> {
        let &[word] = self.int_words() else {
            return None;
        };
        let padding = 64 - self.ty().scalar().int_width();
        Some((word << padding).cast_signed() >> padding)
    }

    /// The bits of a floating-point constant of at most 64 bits.
    pub fn float_bits(self) -> u64 {
        rspv_float_bits(self)
    }

    /// The elements of a [`ValueKind::Data`], packed in the host's byte order.
    pub fn data(self) -> &'a [u8] {
        rspv_constant_data(self).get()
    }

    /// Whether this is a constant with all bits zero.
    pub fn is_null(self) -> bool {
        rspv_constant_is_null(self)
    }

    /// One element of a constant array, structure or vector, whichever way LLVM stores it.
    pub fn element(self, index: u32) -> Option<Value<'a>> {
        rspv_constant_element(self, index)
    }

    /// Each [`element`](Self::element).
    pub fn elements(self) -> impl Iterator<Item = Value<'a>> + Clone {
        numbered(move |index| self.element(index))
    }

    /// The parts of a [`ValueKind::InlineAsm`].
    pub fn as_inline_asm(self) -> Option<InlineAsm<'a>> {
        (self.kind() == ValueKind::InlineAsm).then(|| InlineAsm {
            text: rspv_asm_text(self).text(),
            constraints: rspv_asm_constraints(self).text(),
            has_side_effects: rspv_asm_has_side_effects(self),
        })
    }
}

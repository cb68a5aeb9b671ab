//! Makes constants.

use super::{Builder, Built, IllTyped};
use crate::ffi::{Bytes, Slice};
use crate::{Module, Type, Value};

unsafe extern "C" {
    safe fn rspv_make_number<'a>(ty: Type<'a>, words: Slice<'_, u64>) -> Option<Value<'a>>;
    safe fn rspv_make_null(ty: Type<'_>) -> Option<Value<'_>>;
    safe fn rspv_make_all_ones(ty: Type<'_>) -> Option<Value<'_>>;
    safe fn rspv_make_undef(ty: Type<'_>) -> Option<Value<'_>>;
    safe fn rspv_make_poison(ty: Type<'_>) -> Option<Value<'_>>;
    safe fn rspv_make_string<'a>(module: Module<'a>, text: Bytes<'_>) -> Value<'a>;
    safe fn rspv_make_aggregate<'a>(
        ty: Type<'a>,
        elements: Slice<'_, Value<'a>>,
    ) -> Option<Value<'a>>;
    safe fn rspv_make_asm<'a>(
        ty: Type<'a>,
        text: Bytes<'_>,
        constraints: Bytes<'_>,
        has_side_effects: bool,
    ) -> Option<Value<'a>>;
}

impl<'a> Builder<'a> {
    /// An integer or float with these bits, lowest word first, or a vector that repeats it.
    pub fn number(&self, ty: Type<'a>, words: &[u64]) -> Built<Value<'a>> {
        rspv_make_number(ty, words.into()).ok_or(IllTyped)
    }

    /// An integer of a given width.
    pub fn int(&self, bits: u32, value: u64) -> Built<Value<'a>> {
        self.number(self.int_type(bits)?, &[value])
    }

    /// The value with all bits zero.
    pub fn null(&self, ty: Type<'a>) -> Built<Value<'a>> {
        rspv_make_null(ty).ok_or(IllTyped)
    }

    /// The integer, or vector of them, with all bits one.
    pub fn all_ones(&self, ty: Type<'a>) -> Built<Value<'a>> {
        rspv_make_all_ones(ty).ok_or(IllTyped)
    }

    /// `undef`.
    pub fn undef(&self, ty: Type<'a>) -> Built<Value<'a>> {
        rspv_make_undef(ty).ok_or(IllTyped)
    }

    /// `poison`.
    pub fn poison(&self, ty: Type<'a>) -> Built<Value<'a>> {
        rspv_make_poison(ty).ok_or(IllTyped)
    }

    /// An array of `i8` that holds `text` and a final zero.
    pub fn string(&self, text: &str) -> Value<'a> {
        rspv_make_string(self.module, text.into())
    }

    /// An array, structure or vector of constants.
    pub fn aggregate(&self, ty: Type<'a>, elements: &[Value<'a>]) -> Built<Value<'a>> {
        rspv_make_aggregate(ty, elements.into()).ok_or(IllTyped)
    }

    /// Inline assembly, to be called as a function of type `ty`.
    pub fn inline_asm(
        &self,
        ty: Type<'a>,
        text: &str,
        constraints: &str,
        has_side_effects: bool,
    ) -> Built<Value<'a>> {
        rspv_make_asm(ty, text.into(), constraints.into(), has_side_effects).ok_or(IllTyped)
    }
}

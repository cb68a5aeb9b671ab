//! Types.

use std::{borrow::Cow, fmt};

use crate::TypeKind;
use crate::ffi::{Bytes, Sink, Slice, printed, view};

view! {
    /// A type. It displays as LLVM prints it.
    Type
}

unsafe extern "C" {
    safe fn LLVMGetTypeKind(ty: Type<'_>) -> u32;
    safe fn rspv_type_subtypes<'a>(ty: Type<'a>) -> Slice<'a, Type<'a>>;
    safe fn rspv_type_print(ty: Type<'_>, to: Sink<'_>);
    safe fn rspv_type_int_width(ty: Type<'_>) -> u32;
    safe fn rspv_type_is_packed(ty: Type<'_>) -> bool;
    safe fn rspv_type_is_opaque(ty: Type<'_>) -> bool;
    safe fn rspv_type_is_literal(ty: Type<'_>) -> bool;
    safe fn rspv_type_is_variadic(ty: Type<'_>) -> bool;
    safe fn rspv_type_int_parameters(ty: Type<'_>) -> Slice<'_, u32>;
    safe fn rspv_type_address_space(ty: Type<'_>) -> u32;
    safe fn rspv_type_length(ty: Type<'_>) -> u64;
    safe fn rspv_type_name(ty: Type<'_>) -> Bytes<'_>;
}

impl<'a> Type<'a> {
    /// What the type is.
    pub fn kind(self) -> TypeKind {
        TypeKind::from_number(LLVMGetTypeKind(self)).unwrap_or(TypeKind::Other)
    }

    /// The types directly inside this one: the element of an array or vector, the members of a
    /// structure, the result and then the parameters of a function, or the type parameters of a
    /// target extension type.
    pub fn subtypes(self) -> &'a [Type<'a>] {
        rspv_type_subtypes(self).get()
    }

    /// The element of an array or vector.
    pub fn element(self) -> Option<Type<'a>> {
        let is_sequence = matches!(self.kind(), TypeKind::Array | TypeKind::Vector);
        self.subtypes().first().copied().filter(|_| is_sequence)
    }

    /// The element of a vector, or else the type itself.
    pub fn scalar(self) -> Type<'a> {
        match (self.kind(), self.subtypes()) {
            (TypeKind::Vector, &[element]) => element,
            _ => self,
        }
    }

    /// The result and the parameters of a function type.
    pub fn signature(self) -> Option<(Type<'a>, &'a [Type<'a>])> {
        let (&result, parameters) = self.subtypes().split_first()?;
        (self.kind() == TypeKind::Function).then_some((result, parameters))
    }

    /// Whether a function type ends in `...`.
    pub fn is_variadic(self) -> bool {
        rspv_type_is_variadic(self)
    }

    /// The width of an integer type.
    pub fn int_width(self) -> u32 {
        rspv_type_int_width(self)
    }

    /// The address space of a pointer or a vector of pointers.
    pub fn address_space(self) -> u32 {
        rspv_type_address_space(self)
    }

    /// The number of elements of an array, vector or structure.
    pub fn length(self) -> u64 {
        rspv_type_length(self)
    }

    /// The name of a structure or a target extension type.
    pub fn name(self) -> Option<Cow<'a, str>> {
        rspv_type_name(self).text_if_any()
    }

    /// Whether a structure has no padding.
    pub fn is_packed(self) -> bool {
        rspv_type_is_packed(self)
    }

    /// Whether a structure has no body.
    pub fn is_opaque(self) -> bool {
        rspv_type_is_opaque(self)
    }

    /// Whether a structure is known by its members alone.
    pub fn is_literal(self) -> bool {
        rspv_type_is_literal(self)
    }

    /// The integer parameters of a target extension type.
    pub fn int_parameters(self) -> &'a [u32] {
        rspv_type_int_parameters(self).get()
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printed(|to| rspv_type_print(*self, to)))
    }
}

//! Makes types.

use super::{Builder, Built, IllTyped};
use crate::ffi::{Bytes, Slice, view};
use crate::{Module, Type, TypeKind};

view! {
    /// The owner of types and constants.
    Context
}

unsafe extern "C" {
    safe fn LLVMGetModuleContext(module: Module<'_>) -> Context<'_>;
    safe fn LLVMVoidTypeInContext(context: Context<'_>) -> Type<'_>;
    safe fn LLVMHalfTypeInContext(context: Context<'_>) -> Type<'_>;
    safe fn LLVMBFloatTypeInContext(context: Context<'_>) -> Type<'_>;
    safe fn LLVMFloatTypeInContext(context: Context<'_>) -> Type<'_>;
    safe fn LLVMDoubleTypeInContext(context: Context<'_>) -> Type<'_>;
    safe fn LLVMTokenTypeInContext(context: Context<'_>) -> Type<'_>;
    safe fn LLVMMetadataTypeInContext(context: Context<'_>) -> Type<'_>;
    safe fn rspv_make_int_type<'a>(module: Module<'a>, bits: u32) -> Option<Type<'a>>;
    safe fn rspv_make_pointer_type<'a>(module: Module<'a>, address_space: u32) -> Option<Type<'a>>;
    safe fn rspv_make_vector_type<'a>(element: Type<'a>, length: u32) -> Option<Type<'a>>;
    safe fn rspv_make_array_type<'a>(element: Type<'a>, length: u64) -> Option<Type<'a>>;
    safe fn rspv_make_struct_type<'a>(
        module: Module<'a>,
        name: Bytes<'_>,
        members: Slice<'_, Type<'a>>,
        packed: bool,
    ) -> Option<Type<'a>>;
    safe fn rspv_make_opaque_type<'a>(module: Module<'a>, name: Bytes<'_>) -> Type<'a>;
    safe fn rspv_make_function_type<'a>(
        result: Type<'a>,
        parameters: Slice<'_, Type<'a>>,
        variadic: bool,
    ) -> Option<Type<'a>>;
    safe fn rspv_make_target_type<'a>(
        module: Module<'a>,
        name: Bytes<'_>,
        types: Slice<'_, Type<'a>>,
        ints: Slice<'_, u32>,
    ) -> Option<Type<'a>>;
}

impl<'a> Builder<'a> {
    /// The one type of a kind that has no parameters, such as `void` or `float`.
    pub fn plain_type(&self, kind: TypeKind) -> Built<Type<'a>> {
        let context = LLVMGetModuleContext(self.module);
        Ok(match kind {
            TypeKind::Void => LLVMVoidTypeInContext(context),
            TypeKind::Half => LLVMHalfTypeInContext(context),
            TypeKind::BFloat => LLVMBFloatTypeInContext(context),
            TypeKind::Float => LLVMFloatTypeInContext(context),
            TypeKind::Double => LLVMDoubleTypeInContext(context),
            TypeKind::Token => LLVMTokenTypeInContext(context),
            TypeKind::Metadata => LLVMMetadataTypeInContext(context),
            _ => return Err(IllTyped),
        })
    }

    /// An integer type.
    pub fn int_type(&self, bits: u32) -> Built<Type<'a>> {
        rspv_make_int_type(self.module, bits).ok_or(IllTyped)
    }

    /// A pointer type.
    pub fn pointer_type(&self, address_space: u32) -> Built<Type<'a>> {
        rspv_make_pointer_type(self.module, address_space).ok_or(IllTyped)
    }

    /// A vector type.
    pub fn vector_type(&self, element: Type<'a>, length: u32) -> Built<Type<'a>> {
        rspv_make_vector_type(element, length).ok_or(IllTyped)
    }

    /// An array type.
    pub fn array_type(&self, element: Type<'a>, length: u64) -> Built<Type<'a>> {
        rspv_make_array_type(element, length).ok_or(IllTyped)
    }

    /// A new named structure, or a literal one if `name` is empty.
    pub fn struct_type(&self, name: &str, members: &[Type<'a>], packed: bool) -> Built<Type<'a>> {
        rspv_make_struct_type(self.module, name.into(), members.into(), packed).ok_or(IllTyped)
    }

    /// A new structure with no body.
    pub fn opaque_type(&self, name: &str) -> Type<'a> {
        rspv_make_opaque_type(self.module, name.into())
    }

    /// A function type.
    pub fn function_type(
        &self,
        result: Type<'a>,
        parameters: &[Type<'a>],
        variadic: bool,
    ) -> Built<Type<'a>> {
        rspv_make_function_type(result, parameters.into(), variadic).ok_or(IllTyped)
    }

    /// A target extension type.
    pub fn target_type(&self, name: &str, types: &[Type<'a>], ints: &[u32]) -> Built<Type<'a>> {
        rspv_make_target_type(self.module, name.into(), types.into(), ints.into()).ok_or(IllTyped)
    }
}

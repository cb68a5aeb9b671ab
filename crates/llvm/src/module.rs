//! A module: its target, its lists of globals, and its data layout.

use std::{borrow::Cow, iter::successors, marker::PhantomData, ptr::NonNull};

use crate::ffi::{Bytes, view};
use crate::{Type, Value};

view! {
    /// A module.
    Module
}

/// How the data layout stores a type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub struct Layout {
    /// The bits that hold the value.
    pub bits: u64,
    /// The bytes that a store may write.
    pub store_size: u64,
    /// The bytes between elements of an array.
    pub alloc_size: u64,
    /// The ABI alignment in bytes.
    pub alignment: u64,
}

/// The `syncscope` of an atomic instruction; [`Module::sync_scope_name`] spells it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct SyncScope(pub u8);

unsafe extern "C" {
    safe fn rspv_module_triple(module: Module<'_>) -> Bytes<'_>;
    safe fn rspv_module_layout(module: Module<'_>) -> Bytes<'_>;
    safe fn rspv_module_symbol<'a>(module: Module<'a>, name: Bytes<'_>) -> Option<Value<'a>>;
    safe fn rspv_sync_scope_name(module: Module<'_>, scope: SyncScope) -> Bytes<'_>;
    safe fn rspv_type_layout(module: Module<'_>, ty: Type<'_>) -> Layout;
    safe fn rspv_member_offset(module: Module<'_>, ty: Type<'_>, index: u32, to: &mut u64) -> bool;
    safe fn rspv_pointer_bits(module: Module<'_>, address_space: u32) -> u32;
    safe fn LLVMGetFirstFunction(module: Module<'_>) -> Option<Value<'_>>;
    safe fn LLVMGetFirstGlobal(module: Module<'_>) -> Option<Value<'_>>;
    safe fn LLVMGetFirstGlobalAlias(module: Module<'_>) -> Option<Value<'_>>;
    safe fn LLVMGetFirstGlobalIFunc(module: Module<'_>) -> Option<Value<'_>>;
}

impl<'a> Module<'a> {
    /// Looks into `module`, which must not change while the view is in use.
    pub fn new(module: &'a inkwell::module::Module<'_>) -> Self {
        // SAFETY: inkwell's modules are never null.
        Self(unsafe { NonNull::new_unchecked(module.as_mut_ptr().cast()) }, PhantomData)
    }

    /// The target triple.
    pub fn triple(self) -> Cow<'a, str> {
        rspv_module_triple(self).text()
    }

    /// The data layout as text.
    pub fn data_layout(self) -> Cow<'a, str> {
        rspv_module_layout(self).text()
    }

    /// The functions, declarations included.
    pub fn functions(self) -> impl Iterator<Item = Value<'a>> + Clone {
        successors(LLVMGetFirstFunction(self), |function| function.next())
    }

    /// The global variables.
    pub fn variables(self) -> impl Iterator<Item = Value<'a>> + Clone {
        successors(LLVMGetFirstGlobal(self), |variable| variable.next())
    }

    /// The aliases.
    pub fn aliases(self) -> impl Iterator<Item = Value<'a>> + Clone {
        successors(LLVMGetFirstGlobalAlias(self), |alias| alias.next())
    }

    /// One of the functions that a loader chooses, if there are any.
    pub fn first_ifunc(self) -> Option<Value<'a>> {
        LLVMGetFirstGlobalIFunc(self)
    }

    /// The function, variable or alias called `name`.
    pub fn symbol(self, name: &str) -> Option<Value<'a>> {
        rspv_module_symbol(self, name.into())
    }

    /// The name of a scope, which is empty for the default, system-wide one.
    pub fn sync_scope_name(self, scope: SyncScope) -> Cow<'a, str> {
        rspv_sync_scope_name(self, scope).text()
    }

    /// The sizes and alignment of `ty`, if it has a size.
    pub fn layout(self, ty: Type<'a>) -> Option<Layout> {
        Some(rspv_type_layout(self, ty)).filter(|layout| layout.alignment != 0)
    }

    /// The offset in bytes of a member of a structure.
    pub fn member_offset(self, structure: Type<'a>, index: u32) -> Option<u64> {
        let mut offset = 0;
        rspv_member_offset(self, structure, index, &mut offset).then_some(offset)
    }

    /// The width of pointers into an address space.
    pub fn pointer_bits(self, address_space: u32) -> u32 {
        rspv_pointer_bits(self, address_space)
    }
}

//! Makes global variables and functions, and sets what describes them.

use super::{Builder, Built, IllTyped, accepted};
use crate::ffi::Bytes;
use crate::{CallingConvention, Linkage, Module, Type, Value};

unsafe extern "C" {
    safe fn rspv_make_variable<'a>(
        module: Module<'a>,
        ty: Type<'a>,
        address_space: u32,
        name: Bytes<'_>,
        constant: bool,
    ) -> Option<Value<'a>>;
    safe fn rspv_make_function<'a>(
        module: Module<'a>,
        ty: Type<'a>,
        name: Bytes<'_>,
        convention: CallingConvention,
        address_space: u32,
    ) -> Option<Value<'a>>;
    safe fn rspv_make_intrinsic<'a>(
        module: Module<'a>,
        name: Bytes<'_>,
        ty: Type<'a>,
    ) -> Option<Value<'a>>;
    safe fn rspv_set_initialiser<'a>(variable: Value<'a>, initialiser: Value<'a>) -> bool;
    safe fn rspv_set_linkage(global: Value<'_>, linkage: Linkage);
    safe fn rspv_set_unnamed_addr(global: Value<'_>);
    safe fn rspv_set_externally_initialised(variable: Value<'_>);
    safe fn rspv_set_section(global: Value<'_>, name: Bytes<'_>);
}

impl<'a> Builder<'a> {
    /// Declares an external variable.
    pub fn variable(
        &self,
        ty: Type<'a>,
        address_space: u32,
        name: &str,
        constant: bool,
    ) -> Built<Value<'a>> {
        rspv_make_variable(self.module, ty, address_space, name.into(), constant).ok_or(IllTyped)
    }

    /// Declares an external function. One named `llvm.…` keeps the C convention.
    pub fn function(
        &self,
        ty: Type<'a>,
        name: &str,
        convention: CallingConvention,
        address_space: u32,
    ) -> Built<Value<'a>> {
        rspv_make_function(self.module, ty, name.into(), convention, address_space).ok_or(IllTyped)
    }

    /// The overload of type `ty` of an intrinsic, such as `llvm.fabs`.
    pub fn intrinsic(&self, name: &str, ty: Type<'a>) -> Built<Value<'a>> {
        rspv_make_intrinsic(self.module, name.into(), ty).ok_or(IllTyped)
    }

    /// Defines a variable.
    pub fn set_initialiser(&self, variable: Value<'a>, initialiser: Value<'a>) -> Built<()> {
        accepted(rspv_set_initialiser(variable, initialiser))
    }

    /// Sets the linkage of a global.
    pub fn set_linkage(&self, global: Value<'a>, linkage: Linkage) {
        rspv_set_linkage(global, linkage);
    }

    /// Marks a global `unnamed_addr`.
    pub fn set_unnamed_addr(&self, global: Value<'a>) {
        rspv_set_unnamed_addr(global);
    }

    /// Marks a variable `externally_initialized`.
    pub fn set_externally_initialised(&self, variable: Value<'a>) {
        rspv_set_externally_initialised(variable);
    }

    /// Puts a global in a section.
    pub fn set_section(&self, global: Value<'a>, name: &str) {
        rspv_set_section(global, name.into());
    }
}

//! Global variables, aliases, functions and their parameters.

use std::{borrow::Cow, iter::successors};

use crate::ffi::{Bytes, numbered};
use crate::{Block, CallingConvention, Linkage, Value};

unsafe extern "C" {
    safe fn rspv_global_linkage(value: Value<'_>) -> u32;
    safe fn rspv_global_is_declaration(value: Value<'_>) -> bool;
    safe fn rspv_global_section(value: Value<'_>) -> Bytes<'_>;
    safe fn rspv_global_is_constant(value: Value<'_>) -> bool;
    safe fn rspv_global_is_externally_initialised(value: Value<'_>) -> bool;
    safe fn rspv_global_is_thread_local(value: Value<'_>) -> bool;
    safe fn rspv_global_initialiser(value: Value<'_>) -> Option<Value<'_>>;
    safe fn rspv_alias_target(value: Value<'_>) -> Option<Value<'_>>;
    safe fn rspv_function_entry(value: Value<'_>) -> Option<Block<'_>>;
    safe fn rspv_function_instruction_count(value: Value<'_>) -> u32;
    safe fn rspv_function_argument(value: Value<'_>, index: u32) -> Option<Value<'_>>;
    safe fn rspv_intrinsic_name(value: Value<'_>) -> Bytes<'_>;
    safe fn rspv_calling_convention(value: Value<'_>) -> CallingConvention;
}

impl<'a> Value<'a> {
    /// The linkage of a global.
    pub fn linkage(self) -> Linkage {
        Linkage::from_number(rspv_global_linkage(self)).unwrap_or(Linkage::External)
    }

    /// Whether a global is defined in another module.
    pub fn is_declaration(self) -> bool {
        rspv_global_is_declaration(self)
    }

    /// The section of a variable or function.
    pub fn section(self) -> Option<Cow<'a, str>> {
        rspv_global_section(self).text_if_any()
    }

    /// Whether a variable is declared `constant`.
    pub fn is_constant_variable(self) -> bool {
        rspv_global_is_constant(self)
    }

    /// Whether a variable is marked `externally_initialized`.
    pub fn is_externally_initialised(self) -> bool {
        rspv_global_is_externally_initialised(self)
    }

    /// Whether a variable is `thread_local`.
    pub fn is_thread_local(self) -> bool {
        rspv_global_is_thread_local(self)
    }

    /// The initialiser of a variable.
    pub fn initialiser(self) -> Option<Value<'a>> {
        rspv_global_initialiser(self)
    }

    /// What an alias stands for.
    pub fn aliasee(self) -> Option<Value<'a>> {
        rspv_alias_target(self)
    }

    /// The blocks of a function, entry first.
    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> + Clone {
        successors(rspv_function_entry(self), |block| block.next())
    }

    /// The number of instructions in a function, found by walking it.
    pub fn instruction_count(self) -> u32 {
        rspv_function_instruction_count(self)
    }

    /// One parameter of a function.
    pub fn parameter(self, index: u32) -> Option<Value<'a>> {
        rspv_function_argument(self, index)
    }

    /// The parameters of a function.
    pub fn parameters(self) -> impl Iterator<Item = Value<'a>> + Clone {
        numbered(move |index| self.parameter(index))
    }

    /// The name without type suffixes, such as `llvm.memcpy`, of an intrinsic that this LLVM knows.
    pub fn intrinsic_name(self) -> Option<Cow<'a, str>> {
        rspv_intrinsic_name(self).text_if_any()
    }

    /// The calling convention of a function or a call.
    pub fn calling_convention(self) -> CallingConvention {
        rspv_calling_convention(self)
    }
}

//! Extensions that need logic of their own, one to a file.

mod auxdata;
mod function_pointers;
mod inline_assembly;
mod memory_access_aliasing;
mod variable_length_array;
pub(crate) mod vector_compute;

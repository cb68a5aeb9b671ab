//! Extensions that need logic of their own, one to a file.

mod auxdata;
mod fpga_attributes;
pub(crate) mod fpga_loops;
mod function_pointers;
mod inline_assembly;
mod masked_gather_scatter;
mod max_error;
mod memory_access_aliasing;
mod variable_length_array;
pub(crate) mod vector_compute;

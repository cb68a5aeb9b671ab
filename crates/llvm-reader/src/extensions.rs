//! Extensions that need logic of their own, one to a file.

mod amd;
pub(crate) mod annotations;
mod auxdata;
mod cache_controls;
mod fpga_attributes;
mod fpga_loops;
mod indirect_calls;
pub(crate) mod max_error;
mod memory_access_aliasing;
mod token_type;
mod variable_length_array;
mod vector_compute;

pub(crate) use memory_access_aliasing::Aliasing;

use crate::{Reader, inside};
use rspv_ir::{Global, Result};
use rspv_llvm as llvm;

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn may_choose(&self, extension: rspv_ir::Extension) -> bool {
        self.module.may_choose(extension, self.options)
    }

    /// Reads what extensions say of the functions and variables that have been translated.
    pub(crate) fn read_extensions(&mut self) -> Result<()> {
        for source in self.llvm.functions().chain(self.llvm.variables()) {
            if let Some(global) = self.translated(source) {
                if source.kind() == llvm::ValueKind::Variable {
                    self.read_amd_variable(source, global);
                }
                self.read_string_attributes(source, global).map_err(inside(source))?;
                self.read_fpga_metadata(source, global);
                self.read_auxdata(source, global).map_err(inside(source))?;
            }
        }
        self.read_global_annotations();
        self.read_mode_attributes()
    }

    fn translated(&self, source: llvm::Value<'a>) -> Option<Global> {
        if let Some(crate::functions::Callee::Function(func)) = self.callees[source.id()] {
            return Some(func.0);
        }
        let address = self.known_constant(source)?.global()?;
        // The address of a vector-compute or generic variable is a cast.
        match self.module.globals.op(address) {
            rspv_ir::Op::SpecConstantOp => self.module.globals.operands(address).last()?.global(),
            _ => Some(address),
        }
    }
}

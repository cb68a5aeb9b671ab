//! `SPV_INTEL_token_type`.

use crate::Reader;
use rspv_ir::{Error, Extension, Op, Result, Type};

impl Reader<'_> {
    pub(crate) fn token_type(&mut self) -> Result<Type> {
        let extension = Extension::SPV_INTEL_token_type;
        if !self.options.allows(extension) {
            return Err(Error::invalid(format!(
                "LLVM module contains token type, which doesn't have a counterpart in SPIR-V \
                 without --spirv-ext=+{}",
                extension.name()
            )));
        }
        Ok(self.module.intern_type(Op::TypeTokenINTEL, &[]))
    }
}

//! `SPV_INTEL_token_type`.

use crate::Reader;
use rspv_ir::{Error, Extension, Llvm, Op, Result, Type};

const EXTENSION: Extension = Extension::SPV_INTEL_token_type;

impl Reader<'_> {
    /// Without the extension this is an IR-only type, for the hints that legalising removes.
    pub(crate) fn token_type(&mut self) -> Result<Type> {
        let op = if self.options.allows(EXTENSION) { Op::TypeTokenINTEL } else { Llvm::TypeToken };
        Ok(self.module.intern_type(op, &[]))
    }

    /// Refuses a signature with that IR-only type.
    pub(crate) fn check_tokens(&self, result: Type, params: &[Type]) -> Result<()> {
        let is_token = |&ty: &Type| self.module.type_op(ty) == Llvm::TypeToken;
        if self.module.target.has_structured_flow || !params.iter().chain([&result]).any(is_token) {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "LLVM module contains token type, which doesn't have a counterpart in SPIR-V \
             without --spirv-ext=+{}",
            EXTENSION.name()
        )))
    }
}

//! `SPV_INTEL_inline_assembly`.

use rspv_ir::{Decoration, Error, Global, Operands};
use rspv_llvm::{IllTyped, Value};

use crate::code::Operation;
use crate::{Result, Writer};

impl<'a> Writer<'a> {
    pub(crate) fn inline_assembly(&mut self, global: Global) -> Result<Value<'a>> {
        let operands = self.ir.globals.operands(global);
        let (result, parameters) = self.ty(operands.ty(0)?)?.signature().ok_or(IllTyped)?;
        let ty = self
            .llvm
            .function_type(self.literal(result)?, parameters, false)?;
        let (text, constraints) = (
            self.ir.text(operands.text(2)?),
            self.ir.text(operands.text(3)?),
        );
        let has_side_effects = self
            .ir
            .globals
            .decoration(global, Decoration::SideEffectsINTEL)
            .is_some();
        self.llvm
            .inline_asm(ty, text, constraints, has_side_effects)
            .map_err(|_| {
                Error::invalid(format!(
                    "the constraints `{constraints}` do not suit the type `{ty}`"
                ))
                .into()
            })
    }

    pub(crate) fn call_inline_assembly(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (code, arguments) = (self.operand(it, 0)?, self.values(it.rest(1))?);
        let ty = self.result_type(it)?;
        self.repack(self.llvm.call(code, &arguments)?, ty)
    }
}

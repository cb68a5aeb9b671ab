//! `SPV_INTEL_masked_gather_scatter`.

use rspv_ir::Operands;
use rspv_llvm::ValueId;

use crate::code::Operation;
use crate::{Result, Writer};

impl<'a> Writer<'a> {
    pub(crate) fn masked_gather(&mut self, it: Operation<'a>) -> Result<ValueId> {
        let (ty, mut fill) = (self.result_type(it)?, self.operand(it, 3)?);
        // The extension has one value for all empty lanes, where llvm-spirv writes a vector.
        if self.llvm.type_of(fill) != ty {
            fill = self.repeat(fill, ty)?;
        }
        let arguments = [self.operand(it, 0)?, self.operand(it, 2)?, fill];
        let call = self.llvm.call_intrinsic("llvm.masked.gather", ty, &arguments)?;
        self.align_argument(call, 0, Some(it.operands.word(1)?));
        Ok(call)
    }

    pub(crate) fn masked_scatter(&mut self, it: Operation<'a>) -> Result<ValueId> {
        let arguments = [self.operand(it, 0)?, self.operand(it, 1)?, self.operand(it, 3)?];
        let call = self.call_effect("llvm.masked.scatter", &arguments)?;
        self.align_argument(call, 1, Some(it.operands.word(2)?));
        Ok(call)
    }
}

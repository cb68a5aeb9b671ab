//! `SPV_INTEL_masked_gather_scatter`.

use rspv_ir::Operands;
use rspv_llvm::{AttributePlace, NewAttribute, Value};

use crate::code::Operation;
use crate::{Result, Writer};

impl<'a> Writer<'a> {
    pub(crate) fn masked_gather(&mut self, it: Operation<'a>) -> Result<Value<'a>> {
        let (ty, mut fill) = (self.result_type(it)?, self.operand(it, 3)?);
        // The extension has one value for all empty lanes, where llvm-spirv writes a vector.
        if fill.ty() != ty {
            fill = self.splat(fill, ty, "")?;
        }
        let arguments = [self.operand(it, 0)?, self.operand(it, 2)?, fill];
        let call = self.llvm.call_intrinsic("llvm.masked.gather", ty, &arguments)?;
        Ok(self.align_argument(call, 0, it.operands.word(1)?))
    }

    pub(crate) fn masked_scatter(&mut self, it: Operation<'a>) -> Result<Value<'a>> {
        let arguments = [self.operand(it, 0)?, self.operand(it, 1)?, self.operand(it, 3)?];
        let call = self.llvm.call_intrinsic("llvm.masked.scatter", self.void()?, &arguments)?;
        Ok(self.align_argument(call, 1, it.operands.word(2)?))
    }

    fn align_argument(&self, call: Value<'a>, index: u32, bytes: u32) -> Value<'a> {
        if bytes.is_power_of_two() {
            let align = NewAttribute::Int("align", bytes.into());
            self.llvm.add_attribute(call, AttributePlace::Parameter(index), align);
        }
        call
    }
}

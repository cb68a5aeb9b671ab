//! `SPV_INTEL_variable_length_array`.

use rspv_ir::{Operand, StorageClass};
use rspv_llvm::{IllTyped, Value};

use crate::code::Operation;
use crate::{Result, Writer};

impl<'a> Writer<'a> {
    pub(crate) fn variable_length_array(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (element, length) = match *it.operands {
            [Operand::Type(element), Operand::Value(length)] => (Some(element), length),
            [Operand::Value(length)] => (it.ty.and_then(|ty| self.ir.pointee(ty)), length),
            _ => return Err(IllTyped.into()),
        };
        let (element, length) = (self.ty(element.ok_or(IllTyped)?)?, self.value(length)?);
        Ok(self.llvm.alloca(
            element,
            Some(length),
            self.address_space(StorageClass::Function)?,
            false,
        )?)
    }
}

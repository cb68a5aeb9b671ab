//! `SPV_INTEL_variable_length_array`.

use crate::fault::ILL_TYPED;
use rspv_ir::{Operand, StorageClass};
use rspv_llvm::ValueId;

use crate::code::Operation;
use crate::{Result, Writer};

impl<'a> Writer<'a> {
    pub(crate) fn variable_length_array(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let (element, length) = match *it.operands {
            [Operand::Type(element), Operand::Value(length)] => (Some(element), length),
            [Operand::Value(length)] => (it.ty.and_then(|ty| self.ir.pointee(ty)), length),
            _ => return Err(ILL_TYPED.into()),
        };
        let (element, length) = (self.ty(element.ok_or(ILL_TYPED)?)?, self.value(length)?);
        let space = self.address_space(StorageClass::Function)?;
        Ok(self.llvm.alloca(element, Some(length), space)?)
    }
}

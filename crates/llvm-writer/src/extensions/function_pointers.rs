//! `SPV_INTEL_function_pointers`.

use rspv_ir::{Decor, FunctionParameterAttribute, Global, Inst, Op, Operands, StorageClass};
use rspv_llvm::{AttributePlace, NewCall, ValueId};
use rustc_hash::FxHashSet;

use crate::code::{Conversion, Operation};
use crate::{Result, Writer};

impl<'a> Writer<'a> {
    /// The address space of pointers to functions.
    pub(crate) fn code_address_space(&self) -> Result<u32> {
        match self.options.function_pointer_address_space {
            true => self.address_space(StorageClass::CodeSectionINTEL),
            false => Ok(self.llvm.data_layout().program_space),
        }
    }

    /// The functions that need that address space, because their address is taken.
    pub(crate) fn functions_in_code_section(&self) -> FxHashSet<Global> {
        let globals = &self.ir.globals;
        let pointers =
            globals.keys().filter(|&it| globals.op(it) == Op::ConstantFunctionPointerINTEL);
        pointers.filter_map(|it| globals.operands(it).first()?.global()).collect()
    }

    pub(crate) fn function_pointer(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let (function, ty) = (self.operand(it, 0)?, self.result_type(it)?);
        self.convert(Conversion::Reinterpret, function, ty)
    }

    pub(crate) fn call_through_pointer(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let (callee, arguments) = (self.operand(it, 0)?, self.values(it.rest(1))?);
        let parameters: Vec<_> =
            arguments.iter().map(|&argument| self.llvm.type_of(argument)).collect();
        let result = self.result_type(it)?;
        let ty = self.llvm.function_type(result, &parameters, false)?;
        Ok(self.llvm.call_as(NewCall {
            ty,
            callee,
            arguments: &arguments,
            convention: self.usual_convention(),
            bundle: None,
        })?)
    }

    /// Applies an `ArgumentAttributeINTEL` of `inst` to its `call`.
    pub(crate) fn add_argument_attribute(
        &mut self,
        inst: Inst,
        call: ValueId,
        decor: Decor<'_>,
    ) -> Result<()> {
        let (index, kind) =
            (decor.operands.word(0)?, FunctionParameterAttribute(decor.operands.word(1)?));
        let ty = self.operand_type(Operation::of(&self.body.ir.insts, inst), index as usize + 1)?;
        self.add_parameter_attribute(call, AttributePlace::Parameter(index), Some(ty), kind)
    }
}

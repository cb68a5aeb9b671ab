//! OpenCL C++'s program-scope pipes.
//!
//! LLVM has a pipe storage as the address of a `%spirv.ConstantPipeStorage` variable. In SPIR-V it
//! is an opaque constant, which the inference of pointees follows like any other handle.

use crate::{Reader, untranslatable};
use rspv_ir::{Op, Operand, OperandList, Result, Type, Value};
use rspv_llvm as llvm;

/// Whether a variable holds the packet size, alignment and capacity of a pipe storage.
pub(crate) fn describes_pipe_storage(variable: llvm::Value<'_>) -> bool {
    let name = variable.inner_type().and_then(|ty| ty.name());
    // LLVM adds a number to each further type of one name.
    name.is_some_and(|name| name.starts_with("spirv.ConstantPipeStorage"))
}

impl<'a> Reader<'a> {
    pub(crate) fn pipe_storage(&mut self, variable: llvm::Value<'a>) -> Result<Value> {
        let fields = variable.initialiser().map(|fields| self.constant(fields)).transpose()?;
        let literal = |index| {
            let field = self.module.const_part(fields?, index)?;
            u32::try_from(self.module.int_value(field)?).ok().map(Operand::Word)
        };
        let literals: Option<OperandList> = (0..3).map(literal).collect();
        let literals = literals.ok_or_else(|| {
            untranslatable("A pipe storage needs a constant packet size, alignment and capacity.")
        })?;
        self.module.intern_type(Op::TypePipeStorage, &[]);
        let ty = self.ty(variable.ty())?;
        let storage = self.module.globals.push(Op::ConstantPipeStorage, Some(ty), &literals);
        if !variable.name().is_empty() {
            self.module.set_name(storage, variable.name());
        }
        Ok(storage.into())
    }

    /// Retypes each member of a named struct that `parts` initialises with a pipe storage. The
    /// inference leaves members alone.
    pub(crate) fn retype_pipe_members(&mut self, ty: Type, parts: &[Operand]) {
        for (index, part) in parts.iter().enumerate() {
            let op = part.global().map(|part| self.module.globals.op(part));
            if op == Some(Op::ConstantPipeStorage) {
                let storage = self.module.intern_type(Op::TypePipeStorage, &[]);
                self.module.globals.operands_mut(ty.0)[index] = storage.into();
            }
        }
    }
}

//! Calls of `llvm.annotation`, `llvm.ptr.annotation` and `llvm.var.annotation`.

use super::Body;
use crate::extensions::annotations::text;
use crate::{decorations, untranslatable};
use rspv_ir::{Extension, Llvm, Op, Operand, REGISTER_ANNOTATION, Result, Value, operands};
use rspv_llvm::{self as llvm, TypeKind};

impl<'a> Body<'_, 'a> {
    /// Decorates the subject of the call `source`, which then stands for the call's result too.
    pub(super) fn annotation(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        let first = source
            .arguments()
            .next()
            .ok_or_else(|| untranslatable("an annotation has no subject"))?;
        let subject = self.value(first)?;
        let text = text(source.arguments());
        if text == REGISTER_ANNOTATION {
            let is_allowed = self.reader.may_choose(Extension::SPV_INTEL_fpga_reg);
            let op = if is_allowed && source.ty().kind() != TypeKind::Void {
                Op::FPGARegINTEL
            } else {
                Op::CopyObject
            };
            let subject = self.as_bytes(source, subject)?;
            return Ok(self.emit(first, op, &operands![subject])?.into());
        }
        let (given, mut subject) = (subject, self.behind_annotation(subject));
        let is_cast_already = given != subject;
        // A stand-in for a value that comes later would lose its decorations.
        if subject.inst().is_some_and(|inst| self.func.insts.op(inst) == Op::Undef) {
            subject = self.emit(first, Op::CopyObject, &operands![subject])?.into();
        }
        let (found, globals) = (self.reader.annotation(&text), &mut self.reader.module.globals);
        match subject {
            Value::Inst(inst) => decorations::apply(&mut self.func.insts, inst, found),
            Value::Global(global) if globals.op(global) == Op::UntypedVariableKHR => {
                decorations::apply(globals, global, found);
            }
            // Equal constants are one, so a hint on one would reach the others.
            Value::Global(_) => {}
        }
        if is_cast_already { Ok(given) } else { self.as_bytes(source, subject) }
    }

    /// One annotation may take the result of another, and both are of the same pointer.
    fn behind_annotation(&self, value: Value) -> Value {
        match self.func.definition(&self.reader.module, value) {
            (Llvm::Annotated, &[Operand::Value(subject)]) => subject,
            _ => value,
        }
    }

    /// Where pointers are typed, `llvm.ptr.annotation` takes and gives a pointer to bytes.
    fn as_bytes(&mut self, call: llvm::Value<'a>, subject: Value) -> Result<Value> {
        let is_typed = self.reader.module.has_typed_pointers(self.reader.options);
        if call.ty().kind() != TypeKind::Pointer || !is_typed {
            return Ok(subject);
        }
        Ok(self.emit(call, Llvm::Annotated, &operands![subject])?.into())
    }
}

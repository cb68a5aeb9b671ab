//! Calls of `llvm.annotation`, `llvm.ptr.annotation` and `llvm.var.annotation`.

use super::Body;
use crate::extensions::annotations::text;
use crate::{decorations, untranslatable};
use rspv_ir::{Extension, Op, REGISTER_ANNOTATION, Result, Value, operands};
use rspv_llvm::{self as llvm, TypeKind};

impl<'a> Body<'_, 'a> {
    /// Decorates the subject of the call `source`, which then stands for the call's result too.
    pub(super) fn annotation(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        let first = source
            .arguments()
            .next()
            .ok_or_else(|| untranslatable("an annotation has no subject"))?;
        let mut subject = self.value(first)?;
        let text = text(source.arguments());
        if text == REGISTER_ANNOTATION {
            let is_allowed = self.reader.options.allows(Extension::SPV_INTEL_fpga_reg)
                && !self.reader.module.is_shader();
            let op = if is_allowed && source.ty().kind() != TypeKind::Void {
                Op::FPGARegINTEL
            } else {
                Op::CopyObject
            };
            return Ok(self.emit(first, op, &operands![subject])?.into());
        }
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
        Ok(subject)
    }
}

//! `SPV_INTEL_inline_assembly`.

use crate::fault::ILL_TYPED;
use rspv_ir::{Decoration, Error, Global, Operands};
use rspv_llvm::{AttributePlace, InlineAsm, NewAttribute, ValueId};

use crate::code::Operation;
use crate::{Result, Writer};

/// The constraints that are neither clobbers nor results.
fn argument_constraints(all: &str) -> impl Iterator<Item = &str> {
    all.split(',').filter(|it| !it.starts_with('~') && (!it.starts_with('=') || it.contains('*')))
}

impl<'a> Writer<'a> {
    pub(crate) fn inline_assembly(&mut self, global: Global) -> Result<ValueId> {
        let operands = self.ir.globals.operands(global);
        let ty = self.ty(operands.ty(0)?)?;
        let (text, constraints) =
            (self.ir.text(operands.text(2)?), self.ir.text(operands.text(3)?));
        let has_side_effects =
            self.ir.globals.decoration(global, Decoration::SideEffectsINTEL).is_some();
        let assembly =
            InlineAsm { ty, text: text.into(), constraints: constraints.into(), has_side_effects };
        self.llvm.inline_asm(assembly).map_err(|_| {
            let ty = self.llvm.view(ty);
            Error::invalid(format!("the constraints `{constraints}` do not suit the type `{ty}`"))
                .into()
        })
    }

    pub(crate) fn call_inline_assembly(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let (code, arguments) = (self.operand(it, 0)?, self.values(it.rest(1))?);
        let call = self.llvm.call(code, &arguments)?;
        let constraints =
            self.llvm.view(code).as_inline_asm().ok_or(ILL_TYPED)?.constraints.clone();
        for (index, _) in
            (0..).zip(argument_constraints(&constraints)).filter(|(_, it)| it.contains('*'))
        {
            // LLVM wants the type of an operand in memory.
            let pointee = match self.ir.pointee(self.operand_type(it, index as usize + 1)?) {
                Some(pointee) => self.ty(pointee)?,
                None => self.llvm.int_type(8)?,
            };
            self.llvm.add_attribute(
                call,
                AttributePlace::Parameter(index),
                NewAttribute::Typed("elementtype", pointee),
            );
        }
        Ok(call)
    }
}

//! Restores the attributes, metadata and linkage that `NonSemantic.AuxData` carries.

use crate::fault::ILL_TYPED;
use rspv_ir::{AuxData, InstSet, Op, Operand, Operands};
use rspv_llvm::{AttributePlace, Linkage, ValueId};

use crate::code::Operation;
use crate::{Result, Writer};

impl<'a> Writer<'a> {
    pub(crate) fn write_auxdata(&mut self) -> Result<()> {
        if !self.options.preserve_auxdata {
            return Ok(());
        }
        for &global in &self.ir.roots {
            let it = Operation::of(&self.ir.globals, global);
            let subject = it.operands.first().and_then(|subject| self.written(subject.global()?));
            if let Some(subject) = subject.filter(|_| it.op.set() == InstSet::AuxData) {
                self.at_global(global, |writer| writer.write_auxiliary(subject, it))?;
            }
        }
        Ok(())
    }

    /// An operand with the text in place of an `OpString`.
    fn inline_string(&self, operand: Operand) -> Operand {
        let string = operand.global().filter(|&it| self.ir.globals.op(it) == Op::String);
        string.and_then(|it| self.ir.globals.operands(it).first().copied()).unwrap_or(operand)
    }

    fn write_auxiliary(&mut self, subject: ValueId, it: Operation<'_>) -> Result<()> {
        let operands: Vec<_> = it.rest(1).iter().map(|&it| self.inline_string(it)).collect();
        match it.op {
            AuxData::FunctionAttribute | AuxData::GlobalVariableAttribute => {
                self.add_named_attribute(subject, AttributePlace::Function, &operands)?;
            }
            AuxData::FunctionMetadata | AuxData::GlobalVariableMetadata => {
                let node = self.operands_node(&[], operands.get(1..).ok_or(ILL_TYPED)?)?;
                self.llvm.attach(subject, self.ir.text(operands.text(0)?), node);
            }
            // The one linkage that it has a number for is 0.
            AuxData::Linkage
                if self.constant_number(operands.value(0)?)? == 0
                    && !self.llvm.view(subject).is_declaration() =>
            {
                self.llvm.symbol_mut(subject)?.linkage = Linkage::AvailableExternally;
            }
            _ => {}
        }
        Ok(())
    }
}

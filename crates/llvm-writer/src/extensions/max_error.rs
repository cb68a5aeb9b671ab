//! `SPV_INTEL_fp_max_error`: an attribute on a call, and metadata on any other instruction.

use rspv_ir::{Decor, MAX_ERROR, Operands};
use rspv_llvm::{AttributePlace, NewAttribute, Opcode, ValueId};

use crate::{Result, Writer};

impl<'a> Writer<'a> {
    pub(crate) fn limit_error(&mut self, value: ValueId, decor: Decor<'_>) -> Result<()> {
        let ulps = f32::from_bits(decor.operands.word(0)?);
        let fixed = format!("{ulps:.6}");
        let text = if fixed.parse() == Ok(ulps) { fixed } else { ulps.to_string() };
        if self.llvm.view(value).opcode() == Some(Opcode::Call) {
            self.llvm.add_attribute(
                value,
                AttributePlace::Function,
                NewAttribute::Text(MAX_ERROR, &text),
            );
        } else {
            self.attach_texts(value, MAX_ERROR, [text]);
        }
        Ok(())
    }
}

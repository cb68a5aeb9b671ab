//! `SPV_INTEL_cache_controls`, from the metadata that asks for them on one use of a pointer.

use crate::body::Body;
use crate::decorations;
use crate::header::number;
use rspv_ir::{Decoration, Error, Extension, Inst, Op, Operand, Result, operands};
use rspv_llvm::{self as llvm, Metadata};

impl<'a> Body<'_, 'a> {
    /// Each node of `list` is a decoration, its two parameters, and the number of an operand. That
    /// operand of `inst` becomes a decorated offset of zero from it, so other uses are untouched.
    pub(crate) fn read_cache_controls(
        &mut self,
        source: llvm::Value<'a>,
        inst: Inst,
        list: Metadata<'a>,
    ) -> Result<()> {
        if !self.reader.may_choose(Extension::SPV_INTEL_cache_controls) {
            return Ok(());
        }
        let mut offsets: Vec<(u32, Inst)> = Vec::new();
        for node in list.operands().flatten() {
            let [Some(kind), Some(level), Some(control), Some(index)] =
                [0, 1, 2, 3].map(|at| number(node, at))
            else {
                return Err(malformed());
            };
            let offset = match offsets.iter().find(|known| known.0 == index) {
                Some(&(_, offset)) => offset,
                None => self.offset_operand(source, inst, index as usize)?,
            };
            offsets.push((index, offset));
            let decoration = (Decoration(kind), operands![level, control][..].into());
            decorations::apply(&mut self.func.insts, offset, vec![decoration]);
        }
        Ok(())
    }

    fn offset_operand(
        &mut self,
        source: llvm::Value<'a>,
        inst: Inst,
        index: usize,
    ) -> Result<Inst> {
        let pointer =
            source.operand(index).filter(|operand| operand.ty().kind() == llvm::TypeKind::Pointer);
        let pointer = pointer.ok_or_else(malformed)?;
        let base = Operand::Value(self.value(pointer)?);
        let (element, first) = match (self.func.insts.op(inst), source.operand(0)) {
            (Op::Load, _) => (self.reader.ty(source.ty())?, 0),
            (Op::Store, Some(stored)) => (self.reader.ty(stored.ty())?, 0),
            (Op::FunctionCall, _) => (self.reader.module.int_type(8), index + 1),
            _ => (self.reader.module.int_type(8), index),
        };
        let zero = self.reader.module.const_u32(0);
        let offset =
            self.emit(pointer, Op::UntypedPtrAccessChainKHR, &operands![element, base, zero])?;
        if let [.., user, offset] = &mut self.func.blocks[self.block].insts[..] {
            std::mem::swap(user, offset);
        }
        let used = self
            .func
            .insts
            .operands_mut(inst)
            .iter_mut()
            .skip(first)
            .find(|operand| **operand == base);
        *used.ok_or_else(malformed)? = offset.into();
        Ok(offset)
    }
}

fn malformed() -> Error {
    Error::invalid(
        "a cache control must hold a decoration, a level, a control and the number of a pointer operand",
    )
}

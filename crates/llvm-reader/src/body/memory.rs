//! Allocas, loads and stores.

use super::Body;
use crate::untranslatable;
use rspv_ir::{
    Decoration, Inst, Llvm, MemoryAccess, Op, Operand, OperandList, Result, StorageClass, operands,
};
use rspv_llvm as llvm;

impl<'a> Body<'_, 'a> {
    pub(super) fn alloca(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let (element, class) = (self.reader.inner_type(source)?, StorageClass::Function);
        let (op, operands) = match source.operand(0).and_then(llvm::Value::as_u64) {
            Some(1) => (Op::UntypedVariableKHR, operands![class.0, element]),
            Some(count) => {
                let array = self.reader.module.array_type(element, count);
                (Op::UntypedVariableKHR, operands![class.0, array])
            }
            None => {
                self.reader.check_variable_length_array(self.source, source)?;
                (Llvm::DynamicAlloca, [element.into(), self.operand(source, 0)?])
            }
        };
        let ty = self.reader.ty(source.ty())?;
        let is_generic = match self.reader.module.storage_class(ty) {
            Some(StorageClass::Function) => false,
            Some(StorageClass::Generic) if !self.reader.module.target.has_logical_pointers => true,
            _ => return Err(untranslatable("an alloca must be in private or generic memory")),
        };
        let own = if is_generic { self.reader.opaque_pointer(class) } else { ty };
        let inst = self.append(op, Some(own), &operands);
        if let Some(bytes) = alignment(source).filter(|_| self.reader.module.target.keeps_promises)
        {
            self.func.insts.decorate(inst, Decoration::Alignment, &operands![bytes]);
        }
        Ok(if is_generic {
            self.append(Op::PtrCastToGeneric, Some(ty), &[inst.into()])
        } else {
            inst
        })
    }

    #[inline]
    pub(super) fn load(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let mut operands = OperandList::from_slice(&[self.operand(source, 0)?]);
        // Nothing writes to constant memory, and SPIR-V has no atomics for it.
        if source.ordering().is_some() && !self.is_constant_memory(operands[0]) {
            self.push_scope_and_semantics(source, &mut operands);
            return self.emit(source, Op::AtomicLoad, &operands);
        }
        self.push_memory_access(source, &mut operands);
        self.emit(source, Op::Load, &operands)
    }

    #[inline]
    pub(super) fn store(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let (value, pointer) = (self.operand(source, 0)?, self.written(source, 1)?);
        let mut operands = OperandList::from_slice(&[pointer]);
        if source.ordering().is_some() {
            self.push_scope_and_semantics(source, &mut operands);
            operands.push(value);
            return Ok(self.append(Op::AtomicStore, None, &operands));
        }
        operands.push(value);
        self.push_memory_access(source, &mut operands);
        Ok(self.append(Op::Store, None, &operands))
    }

    /// Operand `index` of `source`, a pointer that it writes through.
    #[inline]
    pub(super) fn written(&mut self, source: llvm::Value<'a>, index: usize) -> Result<Operand> {
        let pointer = self.operand(source, index)?;
        if self.is_constant_memory(pointer) {
            return Err(untranslatable("constant memory cannot be written"));
        }
        Ok(pointer)
    }

    #[inline]
    fn is_constant_memory(&self, pointer: Operand) -> bool {
        let module = &self.reader.module;
        let class = || module.storage_class(self.func.type_of(module, pointer.value()?)?);
        !module.target.has_logical_pointers && class() == Some(StorageClass::UniformConstant)
    }

    #[inline]
    fn push_memory_access(&mut self, source: llvm::Value<'a>, operands: &mut OperandList) {
        let bytes = alignment(source);
        let mut mask = bytes.map_or(MemoryAccess::None, |_| MemoryAccess::Aligned);
        if source.is_volatile() {
            mask |= MemoryAccess::Volatile;
        }
        if self.reader.kinds.nontemporal.is_some_and(|kind| source.metadata(kind).is_some()) {
            mask |= MemoryAccess::Nontemporal;
        }
        operands.push(mask.0.into());
        operands.extend(bytes.map(Operand::Word));
    }
}

fn alignment(source: llvm::Value<'_>) -> Option<u32> {
    u32::try_from(source.alignment()?).ok()
}

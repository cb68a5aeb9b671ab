//! Allocas, loads and stores.

use super::Body;
use crate::untranslatable;
use rspv_ir::{
    Decoration, Inst, Llvm, MemoryAccess, Op, Operand, OperandList, Result, StorageClass, Type,
    Value, operands,
};
use rspv_llvm::{self as llvm, Opcode, ValueKind};
use rustc_hash::FxHashSet;

impl<'a> Body<'_, 'a> {
    pub(super) fn alloca(&mut self, source: llvm::Value<'a>) -> Result<Inst> {
        let element = self.reader.inner_type(source)?;
        let inst = match source.operand(0).and_then(llvm::Value::as_u64) {
            Some(1) => self.variable(source, element, None)?,
            Some(count) => {
                let array = self.reader.module.array_type(element, count);
                self.variable(source, array, None)?
            }
            None => {
                self.reader.check_variable_length_array(self.source, source)?;
                let operands = [element.into(), self.operand(source, 0)?];
                self.emit(source, Llvm::DynamicAlloca, &operands)?
            }
        };
        self.align(source, inst);
        Ok(inst)
    }

    fn variable(
        &mut self,
        source: llvm::Value<'a>,
        data: Type,
        initialiser: Option<Value>,
    ) -> Result<Inst> {
        if source.ty().address_space() != 0 {
            return Err(untranslatable("an alloca must be in address space 0"));
        }
        let mut operands = OperandList::from_slice(&operands![StorageClass::Function.0, data]);
        operands.extend(initialiser.map(Operand::Value));
        self.emit(source, Op::UntypedVariableKHR, &operands)
    }

    fn align(&mut self, source: llvm::Value<'a>, variable: Inst) {
        if let Some(bytes) = alignment(source).filter(|_| !self.reader.module.is_shader()) {
            self.func.insts.decorate(variable, Decoration::Alignment, &operands![bytes]);
        }
    }

    /// SPIR-V has no globals in private memory, so each function gets its own copy of a constant one.
    pub(super) fn private_constant(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        let is_copyable = source.is_constant_variable() && crate::variables::is_internal(source);
        let Some(initialiser) = source.initialiser().filter(|_| is_copyable) else {
            return self.reader.constant(source);
        };
        if self.outlives_call(source) {
            return Err(untranslatable(format_args!(
                "the address of {source}, a constant in private memory, outlives its function. \
                 Consider setting a proper address space."
            )));
        }
        let data = self.reader.inner_type(source)?;
        let initialiser = self.reader.constant(initialiser)?;
        let variable = self.variable(source, data, Some(initialiser))?;
        self.align(source, variable);
        Ok(variable.into())
    }

    /// Whether this function may return the address of `variable`, or leave it in others' memory.
    fn outlives_call(&self, variable: llvm::Value<'a>) -> bool {
        let signature = self.source.inner_type().and_then(llvm::Type::signature);
        let returns_pointer = signature.is_some_and(|(ty, _)| ty.kind() == llvm::TypeKind::Pointer);
        let mut derived = FxHashSet::from_iter([variable]);
        let is_derived = |derived: &FxHashSet<_>, mut value: llvm::Value<'a>| {
            while let Some(base) =
                value.operand(0).filter(|_| value.kind() == ValueKind::Expression)
            {
                value = base;
            }
            derived.contains(&value)
        };
        for inst in self.source.blocks().flat_map(llvm::Block::instructions) {
            if !inst.operands().any(|operand| is_derived(&derived, operand)) {
                continue;
            }
            match (inst.opcode(), inst.operand(0), inst.operand(1)) {
                (Some(Opcode::Ret), ..) => return true,
                (Some(Opcode::Store), Some(value), Some(place))
                    if is_derived(&derived, value)
                        && (returns_pointer || place.opcode() != Some(Opcode::Alloca)) =>
                {
                    return true;
                }
                _ if inst.ty().kind() == llvm::TypeKind::Pointer
                    && inst.opcode() != Some(Opcode::Load) =>
                {
                    derived.insert(inst);
                }
                _ => {}
            }
        }
        false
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
        !module.is_shader() && class() == Some(StorageClass::UniformConstant)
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

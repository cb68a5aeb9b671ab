//! Code in the forms that the LLVM reader gives, for the passes that run before pointees are inferred.

use rspv_ir::{
    Builder, Decoration, Error, ForwardOptions, Layouts, Llvm, Op, Result, SizeAlign, StorageClass,
    Type, Value, class_cast, operands,
};

/// A [`Builder`] whose pointers say nothing of what they point to.
pub struct Opaque<'a, 'm> {
    pub b: &'a mut Builder<'m>,
    pub options: &'a ForwardOptions,
}

impl Opaque<'_, '_> {
    pub fn pointer(&mut self, class: StorageClass) -> Type {
        self.b.module.opaque_pointer(class, self.options)
    }

    pub fn size(&mut self, value: u64) -> Value {
        let ty = self.b.module.size_type();
        self.b.module.const_int(ty, value)
    }

    /// The address of a new local variable.
    pub fn variable(&mut self, ty: Type, align: u64) -> Value {
        let (variable, class) = (self.b.variable(ty), StorageClass::Function);
        let pointer = self.pointer(class);
        if let Value::Inst(inst) = variable {
            let insts = &mut self.b.func.insts;
            insts.replace(inst, Op::UntypedVariableKHR, Some(pointer), &operands![class.0, ty]);
            insts.decorate(inst, Decoration::Alignment, &operands![align as u32]);
        }
        variable
    }

    /// The address `bytes` further on, which may be past the object.
    pub fn offset(&mut self, pointer: Value, bytes: u64) -> Result<Value> {
        if bytes == 0 {
            return Ok(pointer);
        }
        let operands = operands![self.b.module.int_type(8), pointer, self.size(bytes)];
        Ok(self.b.emit(Op::UntypedPtrAccessChainKHR, self.b.type_of(pointer)?, &operands))
    }

    /// The same address in `class`.
    pub fn cast(&mut self, pointer: Value, class: StorageClass) -> Result<Value> {
        let from = self.b.module.storage_class(self.b.type_of(pointer)?).unwrap_or(class);
        let ty = self.pointer(class);
        self.b.convert(cast_between(from, class), ty, pointer)
    }

    /// Copies `bytes` from one address to another.
    pub fn copy(&mut self, to: Value, from: Value, bytes: u64) {
        let operands = operands![to, from, self.size(bytes), self.b.module.const_bool(false), 0, 0];
        self.b.effect(Llvm::Memcpy, &operands);
    }

    /// The address of a new local variable with a copy of the `ty` at `source`.
    pub fn private_copy(
        &mut self,
        source: Value,
        ty: Type,
        layouts: &mut Layouts,
    ) -> Result<Value> {
        let SizeAlign { size, align } = self.room(ty, layouts)?;
        let copy = self.variable(ty, align.max(LARGEST_ALIGNMENT));
        self.copy(copy, source, size);
        Ok(copy)
    }

    pub fn room(&self, ty: Type, layouts: &mut Layouts) -> Result<SizeAlign> {
        let room = layouts.of(self.b.module, ty);
        room.ok_or_else(|| {
            Error::unsupported("An argument must be copied, and its type has no size")
        })
    }
}

/// The most that C aligns anything to unless it is asked for more. A struct's type may ask for less
/// than its source did.
pub const LARGEST_ALIGNMENT: u64 = 16;

/// The operation that casts a pointer between any two storage classes.
pub fn cast_between(from: StorageClass, to: StorageClass) -> Op {
    if from == to { Op::Bitcast } else { class_cast(from, to).unwrap_or(Llvm::AddrSpaceCast) }
}

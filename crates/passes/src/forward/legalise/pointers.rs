//! Address arithmetic, loads and stores, with typed and untyped pointers alike.

use super::Code;
use rspv_ir::{
    Access, Error, Extension, Op, Operand, OperandList, Result, StorageClass, Type, Value,
    class_cast, operands,
};

impl Code<'_, '_> {
    pub fn class_of(&mut self, pointer: Value) -> Result<StorageClass> {
        let ty = self.ty(pointer);
        let class = self.module.storage_class(self.module.scalar_of(ty));
        class.ok_or_else(|| Error::invalid("an address is not a pointer"))
    }

    /// The pointer type `ty`, or vector of it, in another storage class.
    fn in_class(&mut self, ty: Type, class: StorageClass) -> Type {
        let pointer = match self.module.pointee(self.module.scalar_of(ty)) {
            Some(pointee) => self.module.pointer_type(class, pointee),
            None => self.module.untyped_pointer_type(class),
        };
        self.module.shaped_like(ty, pointer)
    }

    /// The same address, as a pointer to `pointee`.
    pub fn pointer_to(&mut self, pointer: Value, pointee: Type) -> Result<Value> {
        let (ty, class) = (self.ty(pointer), self.class_of(pointer)?);
        if self.module.pointee(self.module.scalar_of(ty)).is_none() {
            return Ok(pointer);
        }
        let wanted = self.module.pointer_type(class, pointee);
        let wanted = self.module.shaped_like(ty, wanted);
        self.convert(Op::Bitcast, wanted, pointer)
    }

    /// The address of element `index`, where `pointer` is that of an array of `element`s.
    pub fn element(&mut self, pointer: Value, element: Type, index: Value) -> Result<Value> {
        self.step(pointer, element, index, true)
    }

    /// [`Self::element`], where the result may lie outside the object unless `in_bounds`.
    pub fn step(
        &mut self,
        pointer: Value,
        element: Type,
        index: Value,
        in_bounds: bool,
    ) -> Result<Value> {
        let base = self.pointer_to(pointer, element)?;
        if self.module.int_value(index) == Some(0) {
            return Ok(base);
        }
        let ty = self.ty(base);
        let (op, skipped) = match (self.module.pointee(ty).is_some(), in_bounds) {
            (true, true) => (Op::InBoundsPtrAccessChain, 1),
            (true, false) => (Op::PtrAccessChain, 1),
            (false, true) => (Op::UntypedInBoundsPtrAccessChainKHR, 0),
            (false, false) => (Op::UntypedPtrAccessChainKHR, 0),
        };
        Ok(self.emit(op, ty, &operands![element, base, index][skipped..]))
    }

    /// A constant as wide as a pointer.
    pub fn size(&mut self, value: u64) -> Value {
        let ty = self.module.size_type();
        self.module.const_int(ty, value)
    }

    /// An integer made as wide as a pointer.
    pub fn pointer_wide(&mut self, value: Value, signed: bool) -> Value {
        self.resize(value, self.module.pointer_bits(), signed)
    }

    /// The address `bytes` further on.
    pub fn offset(&mut self, pointer: Value, bytes: u64) -> Result<Value> {
        let (byte, index) = (self.module.int_type(8), self.size(bytes));
        if bytes == 0 { Ok(pointer) } else { self.element(pointer, byte, index) }
    }

    pub fn load(&mut self, ty: Type, pointer: Value, access: Access) -> Result<Value> {
        let operands = access.after(&operands![self.pointer_to(pointer, ty)?]);
        Ok(self.emit(Op::Load, ty, &operands))
    }

    pub fn store(&mut self, pointer: Value, value: Value, access: Access) -> Result<()> {
        let ty = self.ty(value);
        let operands = access.after(&operands![self.pointer_to(pointer, ty)?, value]);
        self.effect(Op::Store, &operands);
        Ok(())
    }

    /// The address of a new local variable.
    pub fn local(&mut self, ty: Type, initialiser: Option<Value>) -> Value {
        let variable = self.variable(ty);
        let mut operands = OperandList::from_slice(&operands![StorageClass::Function.0]);
        let (mut op, mut pointer) = (Op::Variable, self.ty(variable));
        if self.consumer.allows(Extension::SPV_KHR_untyped_pointers) {
            op = Op::UntypedVariableKHR;
            pointer = self.module.untyped_pointer_type(StorageClass::Function);
            operands.push(ty.into());
        }
        operands.extend(initialiser.map(Operand::Value));
        if let Value::Inst(inst) = variable {
            self.func.insts.replace(inst, op, Some(pointer), &operands);
        }
        variable
    }

    /// The same address in another storage class, by way of Generic or of an integer if need be.
    pub fn cast_to_class(&mut self, pointer: Value, to: StorageClass) -> Result<Value> {
        let (from, ty) = (self.class_of(pointer)?, self.ty(pointer));
        let ty = self.in_class(ty, to);
        if from == to {
            return Ok(pointer);
        }
        if let Some(op) = class_cast(from, to) {
            return Ok(self.make(op, ty, &[pointer]));
        }
        if (from, to) == (StorageClass::Generic, StorageClass::UniformConstant) {
            return Err(Error::invalid("Casts from generic address space to constant are illegal"));
        }
        if self.definition(pointer).0 == Op::ConstantNull {
            return Ok(self.module.const_zero(ty));
        }
        let links = |via| class_cast(from, via).is_some() && class_cast(via, to).is_some();
        match [StorageClass::CrossWorkgroup, StorageClass::Generic]
            .into_iter()
            .find(|&via| links(via))
        {
            Some(via) => {
                let halfway = self.cast_to_class(pointer, via)?;
                self.cast_to_class(halfway, to)
            }
            None => {
                let address = self.bits(pointer);
                Ok(self.with_bits(ty, address))
            }
        }
    }
}

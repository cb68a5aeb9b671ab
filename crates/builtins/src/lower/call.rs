//! One call of a builtin, and the steps that lowerings share.

use rspv_ir::{
    Builder, Decoration, Error, ErrorKind, ForwardOptions, Inst, Op, Operand, Result, Rewrite,
    Type, Value, operands,
};

use super::declaration::Builtin;
use crate::families::Shared;
use crate::pointers::cast_chain;
use crate::{CType, Values, facts};

/// A call that is being lowered.
pub struct Call<'a, 'b> {
    /// A builder just before the call.
    pub b: &'a mut Builder<'b>,
    /// The type of the result, which may be returned through `sret`.
    pub ty: Type,
    /// The arguments, less any `sret` pointer.
    pub args: Values,
    /// What the translation may use.
    pub options: &'a ForwardOptions,
    /// What lowerings have added to the module so far.
    pub shared: &'a mut Shared,
    inst: Inst,
    builtin: &'a Builtin,
    destination: Option<Value>,
}

impl<'a, 'b> Call<'a, 'b> {
    pub(super) fn new(
        b: &'a mut Builder<'b>,
        inst: Inst,
        builtin: &'a Builtin,
        options: &'a ForwardOptions,
        shared: &'a mut Shared,
    ) -> Result<Self> {
        let mut args = b.func.insts.operands(inst).iter().skip(1).filter_map(|arg| arg.value());
        let destination = builtin.sret.and_then(|_| args.next());
        let args = args.collect();
        let ty = builtin.sret.map_or_else(|| b.type_of(inst.into()), Ok)?;
        Ok(Call { b, ty, args, options, shared, inst, builtin, destination })
    }

    pub(super) fn lower(mut self) -> Result<Rewrite> {
        let result = (self.builtin.lowering)(&mut self)?;
        if let Some(destination) = self.destination {
            self.store(destination, result)?;
        }
        let is_void = self.destination.is_some() || self.b.module.type_op(self.ty) == Op::TypeVoid;
        Ok(if is_void { Rewrite::Remove } else { Rewrite::Replace(result) })
    }

    /// An error that names the builtin.
    pub fn error(&self, fault: impl std::fmt::Display) -> Error {
        ErrorKind::InvalidInstruction(format!("{}\n{fault}", self.builtin.name)).into()
    }

    /// Argument `index`.
    pub fn arg(&self, index: usize) -> Result<Value> {
        self.args.get(index).copied().ok_or_else(|| self.error("The call has too few arguments"))
    }

    /// The type of argument `index`.
    pub fn arg_type(&self, index: usize) -> Result<Type> {
        self.b.type_of(self.arg(index)?)
    }

    /// The number that `value` must be at translation time.
    pub fn literal(&self, value: Value) -> Result<u32> {
        let number = self.b.module.int_value(value);
        number
            .map(|number| number as u32)
            .ok_or_else(|| self.error("A literal operand is not a constant"))
    }

    /// Loads the arguments that the calling convention passes as a pointer to a copy.
    pub fn load_by_value(&mut self) -> Result<()> {
        for (index, ty) in self.builtin.by_value.iter().enumerate() {
            if let Some(ty) = *ty {
                self.args[index] = self.load(ty, self.arg(index)?)?;
            }
        }
        Ok(())
    }

    /// The numeric type that the name says parameter `index` points to.
    pub fn spelled_pointee(&mut self, index: usize) -> Option<Type> {
        let pointee = self.builtin.params.get(index)?.pointee()?;
        let scalar = match *pointee.scalar() {
            CType::Int { bits, .. } => self.b.module.int_type(bits),
            CType::Float(bits) => self.b.module.float_type(bits),
            _ => return None,
        };
        match *pointee {
            CType::Vector(_, len) => Some(self.b.module.vector_type(scalar, len)),
            CType::Pointer(..) => None,
            _ => Some(scalar),
        }
    }

    /// Appends the operation that the call stands for, which takes over the call's decorations.
    pub fn emit(&mut self, op: Op, ty: Option<Type>, operands: &[Operand]) -> Value {
        let inst = self.b.append(op, ty, operands);
        self.b.func.insts.copy_decorations(self.inst, inst);
        if !facts::takes_fast_math(op) || !ty.is_some_and(|ty| self.b.module.is_float(ty)) {
            self.b
                .func
                .insts
                .retain_decorations(inst, |decor| decor.kind != Decoration::FPFastMathMode);
        }
        inst.into()
    }

    /// Decorates what [`Call::emit`] gave.
    pub fn decorate(&mut self, value: Value, kind: Decoration, operands: &[Operand]) {
        if let Value::Inst(inst) = value {
            self.b.func.insts.decorate(inst, kind, operands);
        }
    }

    /// `pointer` as a typed pointer to `pointee`.
    pub fn retype(&mut self, pointer: Value, pointee: Type) -> Result<Value> {
        let class = self.b.module.storage_class(self.b.type_of(pointer)?);
        let class = class.ok_or_else(|| self.error("An argument is not a pointer"))?;
        let ty = self.b.module.pointer_type(class, pointee);
        if self.b.definition(pointer).0 == Op::ConstantNull {
            return Ok(self.b.module.const_zero(ty));
        }
        let uncast = cast_chain(self.b, pointer).find(|&source| self.b.type_of(source) == Ok(ty));
        self.b.convert(Op::Bitcast, ty, uncast.unwrap_or(pointer))
    }

    /// `pointer` as one that `pointee` can be accessed through, which an untyped one always is.
    pub fn point_to(&mut self, pointer: Value, pointee: Type) -> Result<Value> {
        match self.b.module.type_op(self.b.type_of(pointer)?) {
            Op::TypeUntypedPointerKHR => Ok(pointer),
            _ => self.retype(pointer, pointee),
        }
    }

    /// Loads a `ty` through a pointer of any type.
    pub fn load(&mut self, ty: Type, pointer: Value) -> Result<Value> {
        let pointer = self.point_to(pointer, ty)?;
        Ok(self.b.emit(Op::Load, ty, &operands![pointer]))
    }

    /// Stores through a pointer of any type.
    pub fn store(&mut self, pointer: Value, value: Value) -> Result<Value> {
        let pointer = self.point_to(pointer, self.b.type_of(value)?)?;
        Ok(self.b.effect(Op::Store, &operands![pointer, value]).into())
    }

    /// A boolean as the call's result. An integer true is 1, but all ones in a vector.
    pub fn bool_result(&mut self, condition: Value) -> Result<Value> {
        if !self.b.module.is_int(self.ty) {
            return Ok(condition);
        }
        let yes = if self.b.module.vector_len(self.ty).is_some() { -1 } else { 1 };
        let (yes, no) =
            (self.b.module.const_signed(self.ty, yes), self.b.module.const_zero(self.ty));
        self.b.select(condition, yes, no)
    }

    /// Whether an integer is not zero; a boolean itself.
    pub fn truth(&mut self, value: Value) -> Result<Value> {
        let ty = self.b.type_of(value)?;
        if self.b.module.is_bool(ty) {
            return Ok(value);
        }
        if let Some(number) = self.b.module.int_value(value) {
            return Ok(self.b.module.const_bool(number != 0));
        }
        let zero = self.b.module.const_zero(ty);
        self.b.compare(Op::INotEqual, value, zero)
    }
}

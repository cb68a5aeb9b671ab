//! Makes any operation from a list of values, with the grammar as its guide.

use rspv_ir::{
    Op, Operand, OperandInfo, OperandKind, OperandList, Quantifier, Result, Type, Value,
};
use smallvec::SmallVec;

use super::Call;
use crate::{Values, facts};

impl Call<'_, '_> {
    /// Appends `op` on the call's own arguments.
    pub fn forward(&mut self, op: Op) -> Result<Value> {
        let args = self.args.clone();
        self.operation(op, &args)
    }

    /// Appends `op` and gives the call's result. Constants become literals, integers booleans and
    /// pointers change their pointee wherever SPIR-V asks for that.
    pub fn operation(&mut self, op: Op, args: &[Value]) -> Result<Value> {
        if facts::returns_bool(op) {
            let boolean = self.b.module.bool_type();
            let ty = self.b.module.shaped_like(self.ty, boolean);
            let condition = self.typed_operation(op, ty, args)?;
            return self.bool_result(condition);
        }
        let opaque = facts::opaque_result(op).map(|ty| self.b.module.intern_type(ty, &[]));
        self.typed_operation(op, opaque.unwrap_or(self.ty), args)
    }

    /// Like [`Call::operation`], with a result of type `ty`.
    pub fn typed_operation(&mut self, op: Op, ty: Type, args: &[Value]) -> Result<Value> {
        let info = op.info().ok_or_else(|| self.error("The operation is unknown"))?;
        let mut args = Values::from_slice(args);
        if let Some(condition) = facts::bool_operand(op).and_then(|index| args.get_mut(index)) {
            *condition = self.truth(*condition)?;
        }
        self.cast_pointer(op, ty, &mut args)?;
        let (mut operands, mut rest) = (OperandList::new(), &args[..]);
        self.take_operands(info.operands(), &mut rest, &mut operands)?;
        if !rest.is_empty() {
            return Err(self.error("The call has too many arguments"));
        }
        Ok(self.emit(op, info.has_type.then_some(ty), &operands))
    }

    fn cast_pointer(&mut self, op: Op, ty: Type, args: &mut [Value]) -> Result<()> {
        let types: SmallVec<[Type; 8]> =
            args.iter().map(|&arg| self.b.type_of(arg)).collect::<Result<_>>()?;
        let Some(pointee) = facts::pointee(self.b.module, op, ty, &types) else {
            return Ok(());
        };
        let mut pointers =
            args.iter_mut().zip(types).filter(|&(_, ty)| self.b.module.storage_class(ty).is_some());
        // Only one pointer is an address: another is the data that is stored or printed.
        let addresses = [pointers.next(), pointers.next().filter(|_| op == Op::EnqueueMarker)];
        for (pointer, _) in addresses.into_iter().flatten() {
            *pointer = if facts::takes_untyped_pointer(op) {
                self.point_to(*pointer, pointee)?
            } else {
                self.retype(*pointer, pointee)?
            };
        }
        Ok(())
    }

    fn take_operands(
        &self,
        grammar: &[OperandInfo],
        rest: &mut &[Value],
        operands: &mut OperandList,
    ) -> Result<()> {
        for wanted in grammar {
            let most = if wanted.quantifier == Quantifier::Many { rest.len() } else { 1 };
            for _ in 0..most {
                match rest.split_off_first() {
                    Some(&value) => self.take_operand(wanted.kind, value, rest, operands)?,
                    None if wanted.quantifier == Quantifier::One => {
                        return Err(self.error("The call has too few arguments"));
                    }
                    None => break,
                }
            }
        }
        Ok(())
    }

    fn take_operand(
        &self,
        kind: OperandKind,
        value: Value,
        rest: &mut &[Value],
        operands: &mut OperandList,
    ) -> Result<()> {
        match kind {
            OperandKind::IdRef | OperandKind::IdScope | OperandKind::IdMemorySemantics => {
                operands.push(value.into())
            }
            OperandKind::LiteralInteger | OperandKind::LiteralFloat => {
                operands.push(Operand::Word(self.literal(value)?))
            }
            OperandKind::Enum(kind) => {
                let word = self.literal(value)?;
                operands.push(Operand::Word(word));
                for enumerant in kind.parts(word).filter_map(|part| kind.enumerant(part)) {
                    self.take_operands(enumerant.parameters(), rest, operands)?;
                }
            }
            _ => return Err(self.error("No argument can stand for an operand of this operation")),
        }
        Ok(())
    }
}

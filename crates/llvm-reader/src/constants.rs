//! Constants, and the addresses of globals.
//!
//! Aggregates and expressions are not interned: The model keeps one of each already, and the inference
//! of pointees changes them in place.

use crate::operations::fixed_lane;
use crate::{Reader, untranslatable};
use rspv_ir::{
    Extension, Llvm, Op, Operand, OperandList, Result, StorageClass, Type, Value, operands,
};
use rspv_llvm::{self as llvm, Opcode, TypeKind, ValueKind};

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn constant(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        if let Some(known) = self.known_constant(source) {
            return Ok(known);
        }
        let value = self.nested(|reader| reader.new_constant(source))?;
        self.constants[source.id().position()] = Some(value);
        Ok(value)
    }

    #[inline]
    pub(crate) fn known_constant(&self, source: llvm::Value<'a>) -> Option<Value> {
        *self.constants.get(source.id().position()).filter(|_| !source.id().is_local())?
    }

    fn new_constant(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        if source.kind() == ValueKind::Variable {
            return self.declare_variable(source);
        }
        let ty = self.ty(source.ty())?;
        Ok(match (source.kind(), source.aliasee()) {
            (ValueKind::Int | ValueKind::Float, _) => self.module.const_bits(ty, source.words()),
            (ValueKind::Null, _) => self.module.const_zero(ty),
            (ValueKind::Poison, _) if self.keeps_poison() => self.module.poison(ty),
            (ValueKind::Undef | ValueKind::Poison, _) => self.module.undef(ty),
            (ValueKind::Data, _) => self.data(source, ty),
            (ValueKind::Aggregate, _) => self.aggregate(source, ty)?,
            (ValueKind::Expression, _) => self.expression(source, ty)?,
            (ValueKind::Function, _) => {
                let function = operands![self.function(source)?];
                self.module.intern(Op::ConstantFunctionPointerINTEL, Some(ty), &function).into()
            }
            (_, Some(aliasee)) => {
                let address = self.constant(aliasee)?;
                if let (ValueKind::Function, Some(pointer)) = (aliasee.kind(), address.global()) {
                    self.module.set_name(pointer, source.name());
                }
                address
            }
            _ => {
                return Err(untranslatable(format_args!("SPIR-V has no constant like {source}")));
            }
        })
    }

    fn keeps_poison(&self) -> bool {
        self.may_choose(Extension::SPV_KHR_poison_freeze)
    }

    /// An array or vector of plain numbers.
    fn data(&mut self, source: llvm::Value<'a>, ty: Type) -> Value {
        let element = self.module.member_type(ty, 0).unwrap_or(ty);
        let parts: Vec<Value> =
            source.numbers().map(|it| self.module.const_int(element, it)).collect();
        self.module.const_composite(ty, &parts)
    }

    fn aggregate(&mut self, source: llvm::Value<'a>, ty: Type) -> Result<Value> {
        let mut parts = self.constants(source)?;
        if source.ty().kind() == TypeKind::Struct && !source.ty().is_literal() {
            self.retype_pipe_members(ty, &parts);
        }
        for part in &mut parts {
            // A variable's address can be part of a composite only by way of an operation.
            let variable = part
                .global()
                .filter(|&part| self.module.globals.op(part) == Op::UntypedVariableKHR);
            if let Some(variable) = variable {
                let pointer = self.module.globals.ty(variable);
                let data = self.module.globals.operands(variable)[1];
                let chain = operands![
                    Op::UntypedInBoundsPtrAccessChainKHR.0,
                    data,
                    variable,
                    self.module.const_u32(0)
                ];
                *part = self.module.globals.push(Op::SpecConstantOp, pointer, &chain).into();
            }
        }
        Ok(self.module.globals.push(Op::ConstantComposite, Some(ty), &parts).into())
    }

    fn expression(&mut self, source: llvm::Value<'a>, ty: Type) -> Result<Value> {
        let refusal = || untranslatable(format_args!("SPIR-V has no constant like {source}"));
        let lane = |index| fixed_lane(source, index).ok_or_else(refusal);
        let mut operands = OperandList::new();
        let op = match (source.opcode().ok_or_else(refusal)?, &self.constants(source)?[..]) {
            (Opcode::ExtractElement, &[vector, _]) => {
                operands.extend(operands![vector, lane(1)?]);
                Op::CompositeExtract
            }
            (Opcode::InsertElement, &[vector, element, _]) => {
                operands.extend(operands![element, vector, lane(2)?]);
                Op::CompositeInsert
            }
            (opcode, own) => {
                let op = self.operation(source, opcode, &mut operands)?;
                if let (Llvm::AddrSpaceCast, &[address]) = (op, own)
                    && let Some(cast) = self.cast_in_two_steps(address, ty)
                {
                    return Ok(cast);
                }
                operands.extend_from_slice(own);
                op
            }
        };
        operands.insert(0, Operand::Word(op.0));
        Ok(self.module.globals.push(Op::SpecConstantOp, Some(ty), &operands).into())
    }

    /// A cast that no one instruction makes, such as that of a function in a virtual table. One from
    /// or to the default address space waits until it is known where that lies.
    fn cast_in_two_steps(&mut self, address: Operand, ty: Type) -> Option<Value> {
        let address = address.global().filter(|_| !self.module.target.has_logical_pointers)?;
        let is_default = |ty| self.module.storage_class(ty) == Some(StorageClass::Function);
        let is_data = self.module.globals.op(address) != Op::ConstantFunctionPointerINTEL;
        if is_default(ty) || is_data && is_default(self.module.globals.ty(address)?) {
            return None;
        }
        Some(self.module.const_class_cast(address, ty, self.options)?.into())
    }

    fn constants(&mut self, source: llvm::Value<'a>) -> Result<OperandList> {
        source.operands().map(|part| Ok(self.constant(part)?.into())).collect()
    }
}

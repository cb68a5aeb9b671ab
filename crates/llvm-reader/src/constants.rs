//! Constants, and the addresses of globals.

use crate::{Reader, untranslatable};
use rspv_ir::{Op, Operand, OperandList, Result, Type, Value, operands};
use rspv_llvm::{self as llvm, ValueKind};

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn constant(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        if let Some(&known) = self.constants.get(&source) {
            return Ok(known);
        }
        let value = self.nested(|reader| reader.new_constant(source))?;
        self.constants.insert(source, value);
        Ok(value)
    }

    fn new_constant(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        if source.kind() == ValueKind::Variable {
            return self.declare_variable(source);
        }
        let ty = self.ty(source.ty())?;
        Ok(match (source.kind(), source.aliasee()) {
            (ValueKind::Int, _) => self.module.const_bits(ty, source.int_words()),
            (ValueKind::Float, _) => self.module.const_int(ty, source.float_bits()),
            (ValueKind::Null, _) => self.module.const_zero(ty),
            (ValueKind::Undef | ValueKind::Poison, _) => self.module.undef(ty),
            (ValueKind::Data, _) => self.data(source, ty)?,
            (ValueKind::Aggregate, _) => {
                self.compound(Op::ConstantComposite, ty, OperandList::new(), source)?
            }
            (ValueKind::Expression, _) => self.expression(source, ty)?,
            (ValueKind::Function, _) => {
                let function = operands![self.function(source)?];
                self.module
                    .intern(Op::ConstantFunctionPointerINTEL, Some(ty), &function)
                    .into()
            }
            (_, Some(aliasee)) => self.constant(aliasee)?,
            _ => {
                return Err(untranslatable(format_args!(
                    "SPIR-V has no constant like {source}"
                )));
            }
        })
    }

    /// An array or vector of plain numbers, read from its bytes so that LLVM need not make a
    /// constant of each.
    fn data(&mut self, source: llvm::Value<'a>, ty: Type) -> Result<Value> {
        let element = self.module.member_type(ty, 0).unwrap_or(ty);
        let size = self
            .module
            .scalar_width(element)
            .map_or(1, |width| width.div_ceil(8).min(8));
        let part = |bytes: &[u8]| {
            let mut word = [0; 8];
            let start = if cfg!(target_endian = "big") {
                8 - bytes.len()
            } else {
                0
            };
            word[start..start + bytes.len()].copy_from_slice(bytes);
            self.module.const_int(element, u64::from_ne_bytes(word))
        };
        let parts: Vec<Value> = source
            .data()
            .chunks_exact(size as usize)
            .map(part)
            .collect();
        Ok(self.module.const_composite(ty, &parts))
    }

    fn expression(&mut self, source: llvm::Value<'a>, ty: Type) -> Result<Value> {
        let mut operands = OperandList::new();
        let op = source
            .opcode()
            .map(|opcode| self.operation(source, opcode, &mut operands));
        match op.transpose()? {
            Some(op) if op.info().is_some() || self.module.is_shader() => {
                operands.insert(0, Operand::Word(op.0));
                self.compound(Op::SpecConstantOp, ty, operands, source)
            }
            _ => Err(untranslatable(format_args!(
                "SPIR-V has no constant like {source}"
            ))),
        }
    }

    /// A constant made of `operands` and then those of `source`. It is not interned, because LLVM
    /// keeps one of each already and the inference of pointees changes it in place.
    fn compound(
        &mut self,
        op: Op,
        ty: Type,
        mut operands: OperandList,
        source: llvm::Value<'a>,
    ) -> Result<Value> {
        for part in source.operands() {
            operands.push(self.constant(part)?.into());
        }
        Ok(self.module.globals.push(op, Some(ty), &operands).into())
    }
}

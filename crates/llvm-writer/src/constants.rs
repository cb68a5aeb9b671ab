//! Constants.

use rspv_ir::{self as ir, Error, Global, Op, Operand, Operands, StorageClass, held_operation};
use rspv_llvm::{Linkage, TypeId, ValueId};
use smallvec::SmallVec;

use crate::code::Operation;
use crate::fault::ILL_TYPED;
use crate::{Fault, Result, Writer};

impl Writer<'_> {
    /// The LLVM constant for `global`.
    #[inline]
    pub(crate) fn constant(&mut self, global: Global) -> Result<ValueId> {
        self.written(global).map_or_else(|| self.new_constant(global), Ok)
    }

    fn new_constant(&mut self, global: Global) -> Result<ValueId> {
        let cursor = self.llvm.pause();
        let made = self.nested(|writer| writer.make_constant(global));
        self.llvm.resume(cursor);
        made.inspect(|&made| self.globals[global] = made.into())
    }

    /// What `global` has become, if it has been written.
    #[inline]
    pub(crate) fn written(&self, global: impl Into<Global>) -> Option<ValueId> {
        self.globals[global.into()].expand()
    }

    /// The constant for a value that must be one.
    pub(crate) fn required_constant(&mut self, value: ir::Value) -> Result<ValueId> {
        self.constant(value.global().ok_or(ILL_TYPED)?)
    }

    /// The value of an integer constant.
    pub(crate) fn constant_number(&self, value: ir::Value) -> Result<u64> {
        Ok(self
            .ir
            .int_value(value)
            .ok_or_else(|| Error::invalid("a constant integer is needed"))?)
    }

    /// A number from its words, lowest first.
    pub(crate) fn number(&mut self, ty: TypeId, words: &[Operand]) -> Result<ValueId> {
        let pair = |pair: &[Operand]| -> Result<u64> {
            let high = pair.get(1).and_then(|word| word.word()).unwrap_or(0);
            Ok(u64::from(high) << 32 | u64::from(pair.word(0)?))
        };
        let bits: SmallVec<[u64; 2]> = words.chunks(2).map(pair).collect::<Result<_>>()?;
        Ok(self.llvm.number(ty, &bits)?)
    }

    fn make_constant(&mut self, global: Global) -> Result<ValueId> {
        let it = Operation::of(&self.ir.globals, global);
        if it.op == Op::AsmINTEL {
            return self.inline_assembly(global);
        }
        let ty = self.result_type(it)?;
        match it.op {
            Op::Constant | Op::SpecConstant => self.number(ty, it.operands),
            Op::ConstantTrue | Op::SpecConstantTrue => Ok(self.llvm.all_ones(ty)?),
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => {
                Ok(self.llvm.null(ty)?)
            }
            Op::ConstantComposite | Op::SpecConstantComposite => self.construct(it),
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                self.replicate(it)
            }
            Op::Undef | Op::PoisonKHR => self.compute(it),
            Op::ConstantPipeStorage => self.pipe_storage(global, it.operands),
            Op::ConstantFunctionPointerINTEL => self.function_pointer(it),
            Op::SpecConstantOp if self.ir.is_address_constant(global) => {
                let (op, operands) = held_operation(it.op, it.operands);
                self.compute(Operation { op, operands, ..it })
            }
            op => {
                let name = held_operation(op, it.operands).0.name().unwrap_or_default();
                Err(Fault::unsupported(format!(
                    "a constant is needed, and LLVM has none for this Op{name}"
                )))
            }
        }
    }

    fn pipe_storage(&mut self, global: Global, operands: &[Operand]) -> Result<ValueId> {
        let int = self.llvm.int_type(32)?;
        let members: Vec<_> =
            operands.iter().map(|&word| self.number(int, &[word])).collect::<Result<_>>()?;
        let ty =
            self.llvm.struct_type("spirv.ConstantPipeStorage", &vec![int; members.len()], false)?;
        let (contents, name) =
            (self.llvm.aggregate(ty, &members)?, self.ir.name_of(global).unwrap_or_default());
        let linkage = if name.is_empty() { Linkage::Internal } else { Linkage::LinkOnceOdr };
        let variable = self.new_variable(
            name,
            self.address_space(StorageClass::CrossWorkgroup)?,
            contents,
            linkage,
        )?;
        self.llvm.set_alignment(variable, 4)?;
        Ok(variable)
    }
}

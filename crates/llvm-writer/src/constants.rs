//! Constants, and the module-level values that LLVM can only compute at run time.

use rspv_ir::{self as ir, Error, Global, Op, Operand, Operands, StorageClass};
use rspv_llvm::{CallingConvention, IllTyped, Linkage, Type, Value};
use smallvec::SmallVec;

use crate::code::Operation;
use crate::{Fault, Result, Writer};

/// What a global has become.
#[derive(Clone, Copy, Default)]
pub(crate) enum Written<'a> {
    #[default]
    NotYet,
    Constant(Value<'a>),
    /// Instructions compute it wherever it is used.
    Computed,
}

impl<'a> Writer<'a> {
    /// The LLVM constant for `global`, if there is one.
    #[inline]
    pub(crate) fn constant(&mut self, global: Global) -> Result<Option<Value<'a>>> {
        if let Written::NotYet = self.globals[global] {
            let block = self.llvm.move_to(None);
            let made = self.nested(|writer| writer.make_global(global));
            self.llvm.move_to(block);
            self.globals[global] = match made {
                Ok(constant) => Written::Constant(constant),
                // If it is truly ill-typed, computing it fails too.
                Err(Fault::IllTyped) => Written::Computed,
                Err(error) => return Err(error),
            };
        }
        Ok(self.written(global))
    }

    /// Runs `write` where it can make only constants.
    pub(crate) fn without_block<T>(&self, write: impl FnOnce() -> T) -> T {
        let block = self.llvm.move_to(None);
        let made = write();
        self.llvm.move_to(block);
        made
    }

    /// What `global` has become, if that is a constant, a variable or a function.
    #[inline]
    pub(crate) fn written(&self, global: impl Into<Global>) -> Option<Value<'a>> {
        match self.globals[global.into()] {
            Written::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// The constant for a value that must be one.
    pub(crate) fn required_constant(&mut self, value: ir::Value) -> Result<Value<'a>> {
        let global = value.global().ok_or(IllTyped)?;
        self.constant(global)?.ok_or_else(|| {
            let name = self.ir.globals.op(global).name().unwrap_or_default();
            Fault::unsupported(format!("a constant is needed, and LLVM has none for this Op{name}"))
        })
    }

    /// The value of an integer constant.
    pub(crate) fn constant_number(&mut self, value: ir::Value) -> Result<u64> {
        let number = self.required_constant(value)?.as_u64();
        Ok(number.ok_or_else(|| Error::invalid("a constant integer is needed"))?)
    }

    /// A number from its words, lowest first.
    pub(crate) fn number(&self, ty: Type<'a>, words: &[Operand]) -> Result<Value<'a>> {
        let pair = |pair: &[Operand]| -> Result<u64> {
            let high = pair.get(1).and_then(|word| word.word()).unwrap_or(0);
            Ok(u64::from(high) << 32 | u64::from(pair.word(0)?))
        };
        let bits: SmallVec<[u64; 2]> = words.chunks(2).map(pair).collect::<Result<_>>()?;
        Ok(self.llvm.number(ty, &bits)?)
    }

    /// Writes `global` as a constant, or as instructions if there is a current block.
    pub(crate) fn make_global(&mut self, global: Global) -> Result<Value<'a>> {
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
            Op::PoisonKHR => Ok(self.llvm.poison(ty)?),
            Op::ConstantSampler => self.sampler(ty, it.operands),
            Op::ConstantPipeStorage => self.pipe_storage(global, it.operands),
            Op::ConstantFunctionPointerINTEL => self.function_pointer(it),
            Op::SpecConstantOp => {
                let op = Op(it.operands.word(0)?);
                self.compute(Operation { op, operands: &it.operands[1..], ..it })
            }
            Op::Variable | Op::UntypedVariableKHR => Err(Fault::unsupported(
                "a variable that holds a constant sampler can only be loaded from",
            )),
            _ => self.compute(it),
        }
    }

    /// OpenCL C has no sampler constants: clang calls a function with the sampler's bits.
    fn sampler(&mut self, ty: Type<'a>, operands: &[Operand]) -> Result<Value<'a>> {
        const NAME: &str = "__translate_sampler_initializer";
        self.llvm.current_block().ok_or(IllTyped)?;
        let [addressing, normalised, filter] = [0, 1, 2].map(|index| operands.word(index));
        let bits =
            u64::from(normalised?) | u64::from(addressing?) << 1 | (u64::from(filter?) + 1) << 4;
        let bits = self.llvm.int(32, bits)?;
        let signature = self.llvm.function_type(ty, &[bits.ty()], false)?;
        let function = match self.llvm.module().symbol(NAME) {
            Some(declared) => declared,
            None => self.llvm.function(signature, NAME, CallingConvention::C, 0)?,
        };
        Ok(self.llvm.call(function, &[bits])?)
    }

    fn pipe_storage(&mut self, global: Global, operands: &[Operand]) -> Result<Value<'a>> {
        let members = operands.iter().map(|&word| self.number(self.llvm.int_type(32)?, &[word]));
        let members: Vec<_> = members.collect::<Result<_>>()?;
        let types: Vec<_> = members.iter().map(|member| member.ty()).collect();
        let ty = self.llvm.struct_type("spirv.ConstantPipeStorage", &types, false)?;
        let space = self.address_space(StorageClass::CrossWorkgroup)?;
        let name = self.ir.name_of(global).unwrap_or_default();
        let variable = self.llvm.variable(ty, space, name, false)?;
        self.llvm.set_initialiser(variable, self.llvm.aggregate(ty, &members)?)?;
        self.llvm.set_linkage(
            variable,
            if name.is_empty() { Linkage::Internal } else { Linkage::LinkOnceOdr },
        );
        self.llvm.set_alignment(variable, 4)?;
        Ok(variable)
    }
}

//! Constants get their new types. Those that specialisation decides become instructions.

use rspv_ir::{
    Builder, Decoration, Error, Global, Module, Op, Operand, OperandList, Result, Value, limits,
    operands,
};

use super::Raiser;
use super::variables::add_string;
use crate::shared::formulas::plain_default;

impl Raiser {
    /// What `constant` becomes, unless specialisation decides it.
    pub fn constant(&mut self, module: &mut Module, constant: Global) -> Result<Option<Value>> {
        if let Some(&known) = self.constants.get(&constant) {
            return Ok(known);
        }
        let made = self.convert_constant(module, constant)?;
        self.constants.insert(constant, made);
        Ok(made)
    }

    /// Recursion follows the nesting of the constant's type.
    fn convert_constant(&mut self, module: &mut Module, constant: Global) -> Result<Option<Value>> {
        let old = module.globals.get(constant);
        if let (Op::String, &[Operand::Text(text)]) = (old.op, &old.operands[..]) {
            let text = module.text(text).to_owned();
            return Ok(Some(add_string(module, &text).into()));
        }
        let Some(ty) = old.ty.filter(|_| old.op != Op::Function) else {
            return Ok(Some(constant.into()));
        };
        let ty = self.types.value(module, ty)?;
        if old.op == Op::SpecConstantOp
            || module.globals.decoration(constant, Decoration::SpecId).is_some()
        {
            return Ok(None);
        }
        if let Some(plain) = plain_default(module, constant) {
            return Ok(Some(match module.int_value(plain) {
                Some(bits) => module.const_int(ty, bits),
                None => module.const_zero(ty),
            }));
        }
        let op = match old.op {
            // Only a call can make one. `builtins::raise` has one for KHR's, which kernels share.
            Op::ConstantComposite
            | Op::SpecConstantComposite
            | Op::ConstantCompositeReplicateEXT
                if matches!(
                    module.type_op(ty),
                    Op::TypeVectorIdEXT | Op::TypeCooperativeMatrixNV
                ) =>
            {
                return Ok(None);
            }
            Op::ConstantComposite | Op::SpecConstantComposite => Op::ConstantComposite,
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                Op::ConstantCompositeReplicateEXT
            }
            // A branch on LLVM's `undef` is undefined behaviour.
            Op::Undef if module.is_handle(ty) => return Ok(Some(module.undef(ty))),
            Op::Undef | Op::ConstantNull => return Ok(Some(module.const_zero(ty))),
            _ => return Ok(Some(constant.into())),
        };
        let mut parts = OperandList::new();
        for part in old.operands.iter().filter_map(|part| part.global()) {
            let Some(part) = self.constant(module, part)? else {
                return Ok(None);
            };
            parts.push(part.into());
        }
        Ok(Some(module.intern(op, Some(ty), &parts).into()))
    }

    /// What the default of a scalar specialisation constant becomes.
    pub fn default_of(&mut self, module: &mut Module, constant: Global) -> Result<Option<Value>> {
        let plain = plain_default(module, constant).and_then(Value::global);
        plain.map_or(Ok(None), |plain| self.constant(module, plain))
    }

    /// What a value other than a pointer becomes.
    pub fn data(&mut self, b: &mut Builder<'_>, value: Value) -> Result<Value> {
        value.global().map_or(Ok(value), |global| self.compute(b, global, 0))
    }

    fn compute(&mut self, b: &mut Builder<'_>, constant: Global, depth: u32) -> Result<Value> {
        if let Some(known) =
            self.constant(b.module, constant)?.or(self.body.computed.get(&constant).copied())
        {
            return Ok(known);
        }
        limits::NESTING.check(depth)?;
        let old = b.module.globals.get(constant);
        let (op, mut operands) = match (old.op, &old.operands[..]) {
            (Op::SpecConstantOp, [Operand::Word(op), operands @ ..]) => {
                (Op(*op), OperandList::from_slice(operands))
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, _) => {
                (Op::CompositeConstruct, old.operands)
            }
            (Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT, _) => {
                (Op::CompositeConstructReplicateEXT, old.operands)
            }
            _ => {
                let id = b
                    .module
                    .globals
                    .decoration_word(constant, Decoration::SpecId)
                    .zip(plain_default(b.module, constant));
                let (id, default) = id.ok_or_else(|| {
                    Error::invalid("SpecId decorates what is no specialisation constant")
                })?;
                (
                    Op::SpecConstant,
                    OperandList::from_slice(&operands![b.module.const_u32(id), default]),
                )
            }
        };
        for operand in &mut operands {
            if let Some(global) = operand.global() {
                *operand = self.compute(b, global, depth + 1)?.into();
            }
        }
        let ty = old.ty.map(|ty| self.types.value(b.module, ty)).transpose()?;
        let inst = b.create(op, ty, &operands);
        b.func.insts.set_name(inst, b.module.globals.name(constant));
        self.body.prologue.push(inst);
        self.body.computed.insert(constant, inst.into());
        Ok(inst.into())
    }
}

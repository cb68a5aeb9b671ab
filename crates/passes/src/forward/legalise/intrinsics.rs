//! Replaces the IR-only operations: by the target's own instruction where it has one with the same
//! meaning, and else by an expansion.

mod bits;
mod class;
mod float;
mod fused;
mod helpers;
mod hints;
mod integer;
mod masked;
mod maths;
mod memory;
mod variants;
mod vector;

pub use bits::leading_zeros;
pub use float::extreme as float_extreme;
pub use helpers::Helpers;
pub use hints::is_constant;

use super::code::{self, Code};
use super::{Consumer, atomics};
use crate::shared::simplify::remove_dead;
use rspv_ir::{
    Error, Func, Inst, Instruction, Llvm, Module, Op, OpExt, Operand, OperandList, Operands, Ops,
    Result, Rewrite, Type, Value, Variant,
};

/// Replaces every intrinsic in a function.
pub fn expand(
    module: &mut Module,
    func: Func,
    consumer: &Consumer<'_>,
    helpers: &mut Helpers,
) -> Result<()> {
    let body = &module.functions[&func];
    let is_intrinsic = |op: Op| op.set() == Llvm::SET && op != Llvm::AddrSpaceCast;
    if !body.body().any(|inst| is_intrinsic(body.insts.op(inst))) {
        return Ok(());
    }
    helpers.caller = Some(func);
    let mut took_members = false;
    let is_wanted = |op| is_intrinsic(op) || op == Op::CompositeExtract;
    code::rewrite_where(module, func, consumer, is_wanted, |c, inst| {
        match c.func.insts.op(inst) {
            Op::CompositeExtract => Ok(member(c, inst)
                .inspect(|_| took_members = true)
                .map_or(Rewrite::Keep, Rewrite::Replace)),
            Llvm::CmpXchg => atomics::compare_exchange(c, inst).map(Rewrite::Replace),
            op if Ops::LLVM_ATOMICS.has(op) => atomics::read_modify_write(c, inst),
            op if c.module.target.has_structured_flow && is_convergence(op) => Ok(Rewrite::Keep),
            _ => {
                let call = Call::take(c, inst);
                let result = match helpers.call(c, &call)? {
                    Some(result) => c.func.insts.ty(inst).map(|_| result),
                    None => inline(c, &call)?,
                };
                Ok(result.map_or(Rewrite::Remove, Rewrite::Replace))
            }
        }
    })?;
    if took_members {
        module.edit(func, |b| Ok(remove_dead(b, Op::CompositeConstruct)))?;
    }
    Ok(())
}

/// What `extract` takes from a struct that was put together in place, as an expansion's results are.
fn member(c: &Code<'_, '_>, extract: Inst) -> Option<Value> {
    let &[Operand::Value(whole), Operand::Word(index)] = c.func.insts.operands(extract) else {
        return None;
    };
    let (op, members) = c.definition(whole);
    let ty = c.type_of(whole).ok()?;
    let is_struct = op == Op::CompositeConstruct && c.module.type_op(ty) == Op::TypeStruct;
    members.get(index as usize).filter(|_| is_struct)?.value()
}

fn is_convergence(op: Op) -> bool {
    Ops::CONVERGENCE.has(op)
}

/// One use of an intrinsic.
#[derive(Clone)]
struct Call {
    op: Op,
    /// The result type, or `void`.
    ty: Type,
    operands: OperandList,
    /// What has the decorations.
    inst: Inst,
    approximate: bool,
}

impl Call {
    fn take(c: &mut Code<'_, '_>, inst: Inst) -> Call {
        let Instruction { op, operands, .. } = c.func.insts.get(inst);
        let approximate = c.func.insts.decoration(inst, Llvm::APPROXIMATE).is_some();
        c.func.insts.retain_decorations(inst, |decor| decor.kind != Llvm::APPROXIMATE);
        Call { op, ty: c.ty(inst.into()), operands, inst, approximate }
    }

    /// The call of another intrinsic, with the same flags.
    fn with(&self, op: Op, ty: Type, arguments: &[Value]) -> Call {
        let operands = arguments.iter().copied().map(Operand::Value).collect();
        Call { op, ty, operands, ..*self }
    }

    fn arg(&self, index: usize) -> Result<Value> {
        self.operands.value(index)
    }

    /// The first `N` arguments.
    fn args<const N: usize>(&self) -> Result<[Value; N]> {
        let mut args = [self.inst.into(); N];
        for (index, arg) in args.iter_mut().enumerate() {
            *arg = self.arg(index)?;
        }
        Ok(args)
    }

    /// An argument that must be a constant.
    fn immediate(&self, c: &Code<'_, '_>, index: usize) -> Result<u32> {
        let known = c.module.int_value(self.arg(index)?).and_then(|known| known.try_into().ok());
        known.ok_or_else(|| self.refuse("with an operand that is not a small constant"))
    }

    /// The alignment of the `nth` pointer among the arguments, or 0.
    fn alignment(&self, nth: usize) -> u32 {
        self.operands.iter().filter_map(|operand| operand.word()).nth(nth).unwrap_or(0)
    }

    /// One instruction with the call's type and decorations.
    fn becomes(&self, c: &mut Code<'_, '_>, op: Op, arguments: &[Value]) -> Value {
        let operands: OperandList = arguments.iter().copied().map(Operand::Value).collect();
        c.remake(self.inst, op, self.ty, &operands)
    }

    fn refuse(&self, circumstance: &str) -> Error {
        Error::unsupported(format!("{} has no translation {circumstance}", self.op.describe()))
    }
}

/// Expands a call in place, and gives its result if it has one.
fn inline(c: &mut Code<'_, '_>, call: &Call) -> Result<Option<Value>> {
    let op = call.op;
    let pure = match Variant::of(op) {
        Some((Variant::Constrained, plain)) => variants::constrained(c, call, plain),
        Some((Variant::Predicated, plain)) => variants::predicated(c, call, plain),
        _ if op == Llvm::Fma && c.module.target.uses_glsl() => fused::expand(c, call),
        _ if Ops::INTEGER_INTRINSICS.has(op) => integer::expand(c, call),
        _ if Ops::BIT_INTRINSICS.has(op) => bits::expand(c, call),
        _ if Ops::MATHS_INTRINSICS.has(op) => maths::expand(c, call),
        _ if Ops::FLOAT_INTRINSICS.has(op) => float::expand(c, call),
        _ if Ops::VECTOR_INTRINSICS.has(op) => vector::expand(c, call),
        _ if Ops::IRREGULAR_VARIANTS.has(op) => return variants::irregular(c, call),
        _ if Ops::MASKED_INTRINSICS.has(op) => {
            return masked::expand(c, call);
        }
        _ if Ops::MEMORY_INTRINSICS.has(op) || op == Llvm::DynamicAlloca => {
            return memory::expand(c, call);
        }
        _ => return hints::expand(c, call),
    };
    pure.map(Some)
}

/// Expands a call that has a result; `call.op` may be a core instruction too.
fn evaluate(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    if !call.op.is_ir_only() {
        return Ok(c.remake(call.inst, call.op, call.ty, &call.operands));
    }
    inline(c, call)?.ok_or_else(|| call.refuse("as a value"))
}

//! Calls of functions, and operations that are intrinsics in LLVM.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{self as ir, Inst, Llvm, Op, Operands};
use rspv_llvm::{IllTyped, TypeKind, Value};

use super::Operation;
use crate::{Fault, Result, Writer};

/// The intrinsic whose arguments are the operands of `op`.
fn intrinsic_of(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::BitReverse => "llvm.bitreverse",
        Op::FmaKHR => "llvm.fma",
        Op::ExpectKHR => "llvm.expect",
        Op::AssumeTrueKHR => "llvm.assume",
        Op::ArithmeticFenceEXT => "llvm.arithmetic.fence",
        Op::SaveMemoryINTEL => "llvm.stacksave",
        Op::RestoreMemoryINTEL => "llvm.stackrestore",
        _ => Llvm::name(op).filter(|name| name.starts_with("llvm."))?,
    })
}

impl<'a> Writer<'a> {
    pub(super) fn call(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let func = self.ir.as_func(it.operands.value(0)?).ok_or(IllTyped)?;
        let (callee, arguments) = (self.written(func).ok_or(IllTyped)?, self.values(it.rest(1))?);
        let result = self.result_type(it)?;
        let ty = self.function_type(
            func,
            result.kind() == TypeKind::Struct && callee.name().starts_with("llvm."),
        )?;
        Ok(self.llvm.call_as(
            ty,
            callee,
            &arguments,
            callee.calling_convention(),
            self.body.token.take(),
        )?)
    }

    pub(super) fn call_intrinsic_for(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let name = intrinsic_of(it.op).ok_or_else(|| Fault::unknown(it.op))?;
        let (result, arguments) = (self.result_type(it)?, self.values(it.operands)?);
        Ok(self.llvm.call_intrinsic(name, self.literal(result)?, &arguments)?)
    }

    /// An intrinsic gives a literal structure. This makes it the named one that `inst` has, unless
    /// it is only stored or taken apart.
    pub(super) fn name_structure(
        &mut self,
        inst: Inst,
        value: Value<'a>,
        ty: ir::Type,
    ) -> Result<Value<'a>> {
        let (ty, body) = (self.ty(ty)?, self.body.ir);
        if value.ty() == ty || !self.body.used_whole.get_or_insert_with(|| used_whole(body))[inst] {
            return Ok(value);
        }
        self.assemble(ty, &self.parts(value)?)
    }
}

fn used_whole(body: &ir::Function) -> SecondaryMap<Inst, bool> {
    let mut used = SecondaryMap::new();
    for user in
        body.body().filter(|&it| !matches!(body.insts.op(it), Op::Store | Op::CompositeExtract))
    {
        for inst in body.insts.operands(user).iter().filter_map(|it| it.inst()) {
            used[inst] = true;
        }
    }
    used
}

//! Calls of functions, and operations that are intrinsics in LLVM.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{self as ir, Inst, Llvm, Op, Operands};
use rspv_llvm::{NewCall, TypeKind, ValueId};

use super::Operation;
use crate::fault::ILL_TYPED;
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

impl Writer<'_> {
    pub(super) fn call(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let func = self.ir.as_func(it.operands.value(0)?).ok_or(ILL_TYPED)?;
        let (callee, arguments) = (self.written(func).ok_or(ILL_TYPED)?, self.values(it.rest(1))?);
        let (view, bundle) = (
            self.llvm.view(callee),
            self.body.token.take().map(|token| ("convergencectrl", token)),
        );
        let (convention, is_intrinsic) =
            (view.calling_convention(), view.name().starts_with("llvm."));
        let ty = self.function_type(func, is_intrinsic)?;
        Ok(self.llvm.call_as(NewCall { ty, callee, arguments: &arguments, convention, bundle })?)
    }

    pub(super) fn call_intrinsic_for(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let name = intrinsic_of(it.op).ok_or_else(|| Fault::unknown(it.op))?;
        let (result, arguments) = (self.result_type(it)?, self.values(it.operands)?);
        let result = self.literal(result)?;
        Ok(self.llvm.call_intrinsic(name, result, &arguments)?)
    }

    /// A call of an intrinsic that returns nothing.
    pub(crate) fn call_effect(
        &mut self,
        name: &'static str,
        arguments: &[ValueId],
    ) -> Result<ValueId> {
        let void = self.llvm.void_type();
        Ok(self.llvm.call_intrinsic(name, void, arguments)?)
    }

    /// An intrinsic gives a literal structure. This makes it the named one that `inst` has, unless
    /// it is only stored or taken apart.
    pub(super) fn name_structure(&mut self, inst: Inst, value: ValueId) -> Result<ValueId> {
        let body = self.body.ir;
        let is_structure = self.llvm.view(value).ty().kind() == TypeKind::Struct;
        let Some(ty) =
            body.insts.ty(inst).filter(|_| is_structure).map(|ty| self.ty(ty)).transpose()?
        else {
            return Ok(value);
        };
        if self.llvm.type_of(value) == ty
            || !self.body.used_whole.get_or_insert_with(|| used_whole(body))[inst]
        {
            return Ok(value);
        }
        let parts = self.parts(value)?;
        self.assemble(ty, &parts)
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

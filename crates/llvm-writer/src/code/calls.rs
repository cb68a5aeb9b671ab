//! Calls of functions, and operations that are intrinsics in LLVM.

use rspv_ir::{Llvm, Op, Operands};
use rspv_llvm::{IllTyped, Type, TypeKind, Value};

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
        let (callee, arguments) = (
            self.written(func).ok_or(IllTyped)?,
            self.values(it.rest(1))?,
        );
        let result = self.result_type(it)?;
        let ty = self.function_type(
            func,
            result.kind() == TypeKind::Struct && callee.name().starts_with("llvm."),
        )?;
        let call = self
            .llvm
            .call_as(ty, callee, &arguments, callee.calling_convention(), None)?;
        self.repack(call, result)
    }

    pub(super) fn call_intrinsic_for(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let name = intrinsic_of(it.op).ok_or_else(|| Fault::unknown(it.op))?;
        let (result, arguments) = (self.result_type(it)?, self.values(it.operands)?);
        self.repack(
            self.llvm
                .call_intrinsic(name, self.literal(result)?, &arguments)?,
            result,
        )
    }

    /// Turns the literal structure that an intrinsic returns into the named one, `ty`.
    pub(crate) fn repack(&self, result: Value<'a>, ty: Type<'a>) -> Result<Value<'a>> {
        match ty.kind() {
            _ if result.ty() == ty => Ok(result),
            TypeKind::Struct => self.assemble(ty, &self.parts(result)?),
            _ => Err(Fault::IllTyped),
        }
    }
}

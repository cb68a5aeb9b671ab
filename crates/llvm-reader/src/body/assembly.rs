//! Inline assembly with no instruction, which only tells a compiler what not to assume.

use super::Body;
use rspv_ir::{Extension, Op, Result, Value, operands};
use rspv_llvm::{self as llvm, TypeKind};

impl<'a> Body<'_, 'a> {
    /// What a call of `target` gives, if that is such assembly and cannot be passed on as it is.
    pub(super) fn empty_assembly(
        &mut self,
        call: llvm::Value<'a>,
        target: llvm::Value<'a>,
    ) -> Result<Option<Value>> {
        let Some(code) = target.as_inline_asm().filter(|code| code.text.trim().is_empty()) else {
            return Ok(None);
        };
        if self.reader.options.allows(Extension::SPV_INTEL_inline_assembly) {
            return Ok(None);
        }
        let constraints = code.constraints.split(',');
        let touches_memory = constraints.clone().any(|it| it == "~{memory}" || it.contains('*'));
        let effect = touches_memory.then(|| self.compiler_barrier());
        // A number among the constraints ties an argument to that output, which then keeps its value.
        let (mut arguments, mut outputs) = (call.arguments(), Vec::new());
        let mut results = Vec::new();
        for constraint in constraints.filter(|it| !it.is_empty() && !it.starts_with('~')) {
            let (is_output, is_in_memory) = (constraint.starts_with('='), constraint.contains('*'));
            let argument = if is_output && !is_in_memory { None } else { arguments.next() };
            if is_output {
                outputs.push((!is_in_memory).then_some(results.len()));
                results.extend((!is_in_memory).then_some(None));
            } else if let Some(&Some(at)) =
                constraint.parse().ok().and_then(|n: usize| outputs.get(n))
            {
                results[at] = argument;
            }
        }
        match call.ty().kind() {
            TypeKind::Void => Ok(Some(effect.unwrap_or_else(|| self.nothing()).into())),
            _ => self.outputs(call.ty(), &results),
        }
    }

    /// An instruction that is in no block.
    fn nothing(&mut self) -> rspv_ir::Inst {
        self.func.insts.push(Op::Nop, None, &[])
    }

    /// The result that holds these tied arguments, and zero for each output that has none. There is
    /// no such result if an argument has another type than its output.
    fn outputs(
        &mut self,
        ty: llvm::Type<'a>,
        tied: &[Option<llvm::Value<'a>>],
    ) -> Result<Option<Value>> {
        let whole = self.reader.ty(ty)?;
        let mut result = self.reader.module.const_zero(whole);
        for (index, &argument) in (0u32..).zip(tied) {
            let Some(argument) = argument else { continue };
            let value = self.value(argument)?;
            result = match tied.len() {
                1 if argument.ty() == ty => value,
                2.. if Some(argument.ty()) == ty.member(index.into()) => {
                    let operands = operands![value, result, index];
                    self.append(Op::CompositeInsert, Some(whole), &operands).into()
                }
                _ => return Ok(None),
            };
        }
        Ok(Some(result))
    }
}

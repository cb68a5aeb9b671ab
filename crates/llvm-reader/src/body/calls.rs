//! Calls of functions and of intrinsics.

use super::Body;
use crate::functions::{Callee, is_variadic, resolve_alias};
use crate::untranslatable;
use rspv_ir::{Func, Inst, Llvm, Op, Operand, OperandList, Result, Shader, Value, operands};
use rspv_llvm::{self as llvm, AttributePlace, FastMath, TypeKind, ValueKind};

impl<'a> Body<'_, 'a> {
    pub(super) fn call(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        let target = source.callee().ok_or_else(|| untranslatable("a call has no callee"))?;
        let function = resolve_alias(target);
        self.read_bundles(source, function)?;
        if let Some(result) = self.empty_assembly(source, target)? {
            return Ok(result);
        }
        if function.kind() != ValueKind::Function || function.inner_type() != source.inner_type() {
            return self.indirect_call(source, target).map(Value::Inst);
        }
        if let Some(trap) = self.reader.trap_for(function) {
            return Ok(self.append(trap, None, &[]).into());
        }
        match self.reader.callee(function)? {
            Callee::Function(callee) => self.direct_call(source, function, callee),
            Callee::Intrinsic(Llvm::ConvergenceAnchor) if source.bundles().next().is_some() => {
                self.intrinsic(source, Llvm::ConvergenceLoop)
            }
            Callee::Intrinsic(op) => self.intrinsic(source, op),
            Callee::Accurate(op) => self.accurate_operation(source, op),
            Callee::Annotation => return self.annotation(source),
        }
        .map(Value::Inst)
    }

    /// Nothing on a device can throw, so this is a call and a branch.
    pub(super) fn invoke(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        if let Some(thrower) = self.reader.thrower_behind(source) {
            return Err(untranslatable(format_args!(
                "{source}\nSPIR-V has no exceptions, and @{} may throw one. \
                 Declare it noexcept or nounwind, or compile without exceptions.",
                thrower.name()
            )));
        }
        let result = self.call(source)?;
        let next: OperandList = source.targets().take(1).map(|it| self.label(it)).collect();
        self.append(Op::Branch, None, &next);
        Ok(result)
    }

    fn direct_call(
        &mut self,
        source: llvm::Value<'a>,
        function: llvm::Value<'a>,
        callee: Func,
    ) -> Result<Inst> {
        self.reader.called.insert(callee);
        let mut operands = OperandList::from_slice(&[callee.into()]);
        self.push_values(&mut operands, source.arguments())?;
        let inst = self.emit(source, Op::FunctionCall, &operands)?;
        self.read_builtin_flags(source, function, inst);
        if is_variadic(function) && !function.is_declaration() {
            self.read_copied_arguments(source, inst)?;
        }
        if self.reader.kinds.max_error.is_some() {
            self.read_error_attribute(source, inst)?;
        }
        Ok(inst)
    }

    /// No parameter says of a variadic argument that it is passed by value, so the call must.
    fn read_copied_arguments(&mut self, source: llvm::Value<'a>, call: Inst) -> Result<()> {
        for index in 0..source.arguments().len() as u32 {
            let attributes = source.attributes(AttributePlace::Parameter(index));
            let copied = attributes.get("byval").or_else(|| attributes.get("byref"));
            if let Some(pointee) = copied.and_then(llvm::Attribute::ty) {
                let operands = operands![index, self.reader.ty(pointee)?];
                self.func.insts.decorate(call, Llvm::ARGUMENT_POINTEE, &operands);
            }
        }
        Ok(())
    }

    fn intrinsic(&mut self, source: llvm::Value<'a>, op: Op) -> Result<Inst> {
        let mut operands = OperandList::new();
        for argument in source.arguments() {
            match argument.as_metadata() {
                Some(node) => operands.extend(
                    node.as_text().map(|text| Operand::Text(self.reader.module.symbol(text))),
                ),
                None => operands.push(self.value(argument)?.into()),
            }
        }
        operands.extend(pointer_alignments(source).map(Operand::Word));
        // A kernel's convergence tokens are never read, and their type would need an extension.
        let is_unread =
            source.ty().kind() == TypeKind::Token && !self.reader.module.target.has_structured_flow;
        if source.ty().kind() == TypeKind::Void || is_unread {
            return Ok(self.append(op, None, &operands));
        }
        let inst = self.emit(source, op, &operands)?;
        self.read_fast_math(source, inst);
        if source.fast_math().contains(FastMath::APPROX_FUNC) {
            self.func.insts.decorate(inst, Llvm::APPROXIMATE, &[]);
        }
        Ok(inst)
    }

    fn read_bundles(&mut self, source: llvm::Value<'a>, callee: llvm::Value<'a>) -> Result<()> {
        for (tag, inputs) in source.bundles() {
            match tag {
                "convergencectrl" | Shader::LOOP_BUNDLE
                    if self.reader.module.target.has_structured_flow =>
                {
                    let mut operands = OperandList::new();
                    self.push_values(&mut operands, inputs)?;
                    self.append(Llvm::ConvergenceUse, None, &operands);
                }
                "convergencectrl" => {}
                _ if callee.name() == "llvm.assume" => {}
                _ => {
                    return Err(untranslatable(format_args!(
                        "SPIR-V has no operand bundle \"{tag}\""
                    )));
                }
            }
        }
        Ok(())
    }
}

/// The `align` attribute of each argument that is a pointer, or 0.
fn pointer_alignments(call: llvm::Value<'_>) -> impl Iterator<Item = u32> {
    let arguments = (0..).zip(call.arguments());
    let pointers =
        arguments.filter(|(_, argument)| argument.ty().scalar().kind() == TypeKind::Pointer);
    pointers.map(move |(index, _)| {
        let align = call.attributes(AttributePlace::Parameter(index)).get("align");
        align.and_then(|align| u32::try_from(align.int()).ok()).unwrap_or(0)
    })
}

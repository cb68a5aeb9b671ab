//! Calls through pointers (`SPV_INTEL_function_pointers`) and of inline assembly
//! (`SPV_INTEL_inline_assembly`).

use crate::body::Body;
use crate::functions::parameter_attribute;
use rspv_ir::{Decoration, Error, Extension, Inst, Llvm, Op, OperandList, Result, Value, operands};
use rspv_llvm::{self as llvm, AttributePlace, InlineAsm};

impl<'a> Body<'_, 'a> {
    pub(crate) fn indirect_call(
        &mut self,
        source: llvm::Value<'a>,
        target: llvm::Value<'a>,
    ) -> Result<Inst> {
        let (op, callee) = match target.as_inline_asm() {
            Some(code) => (Op::AsmCallINTEL, self.inline_assembly(target, code)?),
            None => {
                let construct =
                    "a call through a pointer, or with another signature than its callee's";
                // Such a call may only serve the message of a panic, which is dropped later.
                if !self.reader.unwinding.has_panics {
                    self.reader
                        .options
                        .require(Extension::SPV_INTEL_function_pointers, construct)?;
                }
                (Op::FunctionPointerCallINTEL, self.value(target)?)
            }
        };
        let mut operands = OperandList::from_slice(&[callee.into()]);
        self.push_values(&mut operands, source.arguments())?;
        let call = self.emit(source, op, &operands)?;
        if op == Op::FunctionPointerCallINTEL {
            self.read_argument_attributes(source, call)?;
        }
        Ok(call)
    }

    /// With no callee to describe its parameters, the call must.
    fn read_argument_attributes(&mut self, source: llvm::Value<'a>, call: Inst) -> Result<()> {
        for index in 0..source.arguments().len() as u32 {
            let attributes = source.attributes(AttributePlace::Parameter(index)).iter();
            let mut known: Vec<_> =
                attributes.filter_map(|it| Some((parameter_attribute(it)?, it))).collect();
            known.sort_by_key(|(kind, _)| std::cmp::Reverse(kind.0));
            for (kind, attribute) in known {
                self.func.insts.decorate(
                    call,
                    Decoration::ArgumentAttributeINTEL,
                    &operands![index, kind.0],
                );
                if let Some(pointee) = attribute.ty() {
                    let pointee = self.reader.ty(pointee)?;
                    self.func.insts.decorate(
                        call,
                        Llvm::ARGUMENT_POINTEE,
                        &operands![index, pointee],
                    );
                }
            }
        }
        Ok(())
    }

    fn inline_assembly(&mut self, source: llvm::Value<'a>, code: &InlineAsm) -> Result<Value> {
        let reader = &mut *self.reader;
        reader.options.require(Extension::SPV_INTEL_inline_assembly, "inline assembly")?;
        if let Some(known) = reader.known_constant(source) {
            return Ok(known);
        }
        let signature = source.inner_type().and_then(llvm::Type::signature);
        let (result, params) =
            signature.ok_or_else(|| Error::invalid("a callee is no function"))?;
        let (result, params) = (reader.ty(result)?, reader.types(params)?);
        let module = &mut reader.module;
        let triple = module.symbol(&reader.llvm.triple);
        let operands = operands![
            module.function_type(result, &params),
            module.intern(Op::AsmTargetINTEL, None, &operands![triple]),
            module.symbol(&code.text),
            module.symbol(&code.constraints),
        ];
        let assembly = module.globals.push(Op::AsmINTEL, Some(result), &operands);
        if code.has_side_effects {
            module.globals.decorate(assembly, Decoration::SideEffectsINTEL, &[]);
        }
        reader.constants[source.id().position()] = Some(assembly.into());
        Ok(assembly.into())
    }
}

//! Turns one instruction of the IR into words.

use crate::sections::{begin, finish, too_long};
use crate::writer::Writer;
use rspv_ir::stream::{MAX_WORDS, encode_string};
use rspv_ir::{Capability, Error, InstSet, Op, OpInfo, Operand, Result, Type, Value};

impl Writer<'_> {
    /// Appends the words of `operands`.
    #[inline]
    pub fn operands(&mut self, out: &mut Vec<u32>, operands: &[Operand]) -> Result<()> {
        for &operand in operands {
            match operand {
                Operand::Value(Value::Inst(inst)) => out.push(self.local(inst)),
                Operand::Value(Value::Global(global)) | Operand::Type(Type(global)) => {
                    out.push(self.global(global)?)
                }
                Operand::Block(block) => out.push(self.label(block)?),
                Operand::Word(word) => out.push(word),
                Operand::Text(text) => encode_string(self.module.text(text), out),
                Operand::Node(_) => {
                    return Err(Error::invalid("debug info is an operand of an instruction"));
                }
            }
        }
        Ok(())
    }

    /// Appends an instruction. Its result id is asked for last, after those of what it uses.
    #[inline]
    pub fn instruction(
        &mut self,
        out: &mut Vec<u32>,
        info: &OpInfo,
        ty: Option<Type>,
        operands: &[Operand],
        result: impl FnOnce(&mut Self) -> u32,
    ) -> Result<()> {
        let start = begin(out);
        let head = usize::from(info.has_type) + usize::from(info.has_result);
        out.extend_from_slice(&[0; 2]);
        out.truncate(start + 1 + head);
        let mut op = info.op;
        if op.set() != InstSet::Core {
            out.extend([self.import(op.set())?, op.number().into()]);
            op = Op::ExtInst;
        }
        self.operands(out, operands)?;
        if info.has_type {
            let ty =
                ty.ok_or_else(|| Error::invalid(format!("{} has no result type", info.name())))?;
            out[start + 1] = self.global(ty.0)?;
        }
        if info.has_result {
            out[start + head] = result(self);
        }
        if out.len() - start > MAX_WORDS {
            return self.continue_instruction(out, start, op, head);
        }
        finish(out, start, op)
    }

    /// Splits a composite that is too long for one instruction.
    #[cold]
    fn continue_instruction(
        &mut self,
        out: &mut Vec<u32>,
        start: usize,
        op: Op,
        head: usize,
    ) -> Result<()> {
        let continued = match op {
            Op::TypeStruct => Op::TypeStructContinuedINTEL,
            Op::ConstantComposite => Op::ConstantCompositeContinuedINTEL,
            Op::SpecConstantComposite => Op::SpecConstantCompositeContinuedINTEL,
            Op::CompositeConstruct => Op::CompositeConstructContinuedINTEL,
            _ => return finish(out, start, op),
        };
        if !self.needs.allows(Capability::LongCompositesINTEL) {
            let (id, parts) = (out[start + head], out.len() - start - 1 - head);
            let subject = if op != Op::TypeStruct && self.is_in_array_initialiser() {
                format!(
                    "Global variable has a constant array initializer with a number of elements \
                     greater than OpConstantComposite can have ({}). Should the array be split? ",
                    MAX_WORDS - 1 - head
                )
            } else {
                format!("Id: {id}, OpCode: {op:?}, Name: \"\"\n")
            };
            return Err(too_long(&format!(
                "{subject}It has {parts} parts. Allow that with \
                 --spirv-ext=+SPV_INTEL_long_composites"
            )));
        }
        self.needs.op(continued)?;
        let rest = out.split_off(start + MAX_WORDS);
        finish(out, start, op)?;
        for parts in rest.chunks(MAX_WORDS - 1) {
            let start = begin(out);
            out.extend_from_slice(parts);
            finish(out, start, continued)?;
        }
        Ok(())
    }
}

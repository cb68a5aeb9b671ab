//! Writes functions.

use crate::sections::{begin, finish};
use crate::writer::{Writer, Written};
use rspv_ir::entity::{EntityRef, SecondaryMap};
use rspv_ir::{Block, Error, Func, Function, Global, Inst, Op, OpExt, Result};

/// The ids in the function that is being written, and what each function uses.
#[derive(Default)]
pub struct Locals {
    /// Zero until the instruction is written or used.
    insts: Vec<u32>,
    /// Zero for a block that is not in the layout.
    blocks: Vec<u32>,
    /// The globals that each function names, of those that reach a variable.
    pub uses: SecondaryMap<Global, Vec<Global>>,
}

impl Writer<'_> {
    /// The id of an instruction or parameter of the current function.
    #[inline]
    pub fn local(&mut self, inst: Inst) -> u32 {
        if self.locals.insts[inst.index()] == 0 {
            self.locals.insts[inst.index()] = self.new_ids(1);
        }
        self.locals.insts[inst.index()]
    }

    /// The id of a block of the current function.
    #[inline]
    pub fn label(&self, block: Block) -> Result<u32> {
        let id = self.locals.blocks.get(block.index()).copied().filter(|&id| id != 0);
        id.ok_or_else(|| Error::invalid("a block that was removed is used"))
    }

    pub fn function(&mut self, func: Func, body: &Function) -> Result<()> {
        let mut out = std::mem::take(&mut self.code);
        let start = out.len();
        let id = self
            .header(&mut out, func, body)
            .map_err(|error| error.at(|| self.position_of(func.0)))?;
        self.globals.uses.clear();
        for &block in &body.layout {
            put(&mut out, Op::Label, &[self.label(block)?])?;
            for (index, &inst) in body.blocks[block].insts.iter().enumerate() {
                if self.debug.is_present() {
                    self.debug_instruction(&mut out, func, body, block, index)?;
                }
                let written = self.body_instruction(&mut out, body, inst);
                written
                    .map_err(|error| error.at(|| self.module.position(func, body.sites[inst])))?;
            }
        }
        put(&mut out, Op::FunctionEnd, &[])?;
        self.globals.uses.sort_unstable();
        self.globals.uses.dedup();
        self.locals.uses[func.0] = self.globals.uses.clone();
        self.written.push(Written {
            id,
            is_definition: !body.is_declaration(),
            words: start..out.len(),
        });
        self.code = out;
        Ok(())
    }

    /// Writes a function up to its first block, and gives ids to all its blocks.
    fn header(&mut self, out: &mut Vec<u32>, func: Func, body: &Function) -> Result<u32> {
        let globals = &self.module.globals;
        let id = self.global(func.0)?;
        let info = self.needs.op(Op::Function)?;
        let operands = self.needs.operands(info.operands(), globals.operands(func.0))?;
        self.instruction(out, info, globals.ty(func.0), &operands, |_| id)?;
        self.locals.insts.clear();
        self.locals.insts.resize(body.insts.len(), 0);
        let info = self.needs.op(Op::FunctionParameter)?;
        for (id, &param) in (id + 1..).zip(&body.params) {
            self.locals.insts[param.index()] = id;
            self.instruction(out, info, body.insts.ty(param), &[], |_| id)?;
        }
        self.locals.blocks.clear();
        self.locals.blocks.resize(body.blocks.len(), 0);
        for &block in &body.layout {
            let label = self.new_ids(1);
            self.locals.blocks[block.index()] = label;
            self.name(label, body.blocks[block].name)?;
        }
        Ok(id)
    }

    #[inline]
    fn body_instruction(&mut self, out: &mut Vec<u32>, body: &Function, inst: Inst) -> Result<()> {
        let op = body.insts.op(inst);
        if op.is_debug_record() {
            return Ok(());
        }
        let Some((info, operands)) = self.needs.instruction(body, inst)? else {
            return Ok(());
        };
        self.instruction(out, info, body.insts.ty(inst), &operands, |writer| writer.local(inst))?;
        if info.has_result {
            let id = self.local(inst);
            self.name(id, body.insts.name(inst))?;
            self.decorate(id, &body.insts, inst)?;
        }
        Ok(())
    }
}

/// Appends an instruction whose operands are `words`.
#[inline]
pub fn put(out: &mut Vec<u32>, op: Op, words: &[u32]) -> Result<()> {
    let start = begin(out);
    out.extend_from_slice(words);
    finish(out, start, op)
}

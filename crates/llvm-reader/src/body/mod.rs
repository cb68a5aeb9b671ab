//! Function bodies: the walk over blocks, and what each LLVM value has become.

mod annotations;
mod atomics;
mod cache_controls;
mod calls;
mod debug;
mod flags;
mod fpga_loops;
mod indirect_calls;
mod instructions;
mod loops;
pub(crate) mod max_error;
mod memory;

use crate::{Reader, decorations, untranslatable};
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Block, Func, Function, Inst, Op, Operand, OperandList, Position, Result, Site, Type, Value,
};
use rspv_llvm::{self as llvm, ValueKind};
use rustc_hash::FxHashMap;

/// Tables that one function after another uses, so that they are allocated once.
#[derive(Default)]
pub(crate) struct Scratch<'a> {
    /// Parameters, instructions, and constants that this function computes.
    locals: FxHashMap<llvm::Value<'a>, Value>,
    blocks: FxHashMap<llvm::Block<'a>, Block>,
}

struct Body<'r, 'a> {
    reader: &'r mut Reader<'a>,
    scratch: &'r mut Scratch<'a>,
    source: llvm::Value<'a>,
    header: Func,
    func: Function,
    block: Block,
    site: Site,
    /// What replaces each stand-in for an instruction that was used before it was read.
    forward: SecondaryMap<Inst, Option<Value>>,
    has_forward: bool,
    /// The blocks whose branch has `llvm.loop` metadata.
    latches: Vec<(Block, llvm::Metadata<'a>)>,
    /// The access chains in each `llvm.index.group`.
    index_groups: FxHashMap<llvm::Metadata<'a>, Vec<Inst>>,
}

pub(crate) fn read<'a>(
    reader: &mut Reader<'a>,
    source: llvm::Value<'a>,
    header: Func,
    scratch: &mut Scratch<'a>,
) -> Result<()> {
    let mut func = std::mem::take(&mut reader.module.functions[&header]);
    let size = source.instruction_count() as usize;
    func.reserve(size);
    scratch.locals.reserve(size + func.params.len());
    let params = func.params.iter().map(|&param| Value::from(param));
    scratch.locals.extend(source.parameters().zip(params));
    for source_block in source.blocks() {
        let block = func.new_block();
        let name = source_block.name();
        func.blocks[block].name = (!name.is_empty()).then(|| reader.module.symbol(&name));
        func.layout.push(block);
        scratch.blocks.insert(source_block, block);
    }
    let Some(block) = func.entry() else {
        return Ok(());
    };
    let mut body = Body {
        reader,
        scratch,
        source,
        header,
        func,
        block,
        site: Site::default(),
        forward: SecondaryMap::new(),
        has_forward: false,
        latches: Vec::new(),
        index_groups: FxHashMap::default(),
    };
    body.func.subprogram = body.reader.subprogram(source);
    body.read_blocks()?;
    body.finish()
}

/// Empties a table. Clearing takes time by capacity, so one large function must not leave its own.
fn reset<K: Eq + std::hash::Hash, V>(table: &mut FxHashMap<K, V>) {
    let used = table.len();
    table.clear();
    table.shrink_to((used * 4).max(1024));
}

impl<'a> Body<'_, 'a> {
    fn read_blocks(&mut self) -> Result<()> {
        for (index, block) in self.source.blocks().enumerate() {
            self.block = self.func.layout[index];
            for instruction in block.instructions() {
                self.site.origin += 1;
                self.read_debug_site(instruction);
                self.read_instruction(instruction)
                    .map_err(|error| error.at(|| self.position(instruction)))?;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        if self.has_forward {
            let forward = &self.forward;
            self.func
                .substitute(|value| value.inst().and_then(|inst| forward[inst]).unwrap_or(value));
        }
        self.read_loop_hints().map_err(crate::inside(self.source))?;
        reset(&mut self.scratch.locals);
        reset(&mut self.scratch.blocks);
        self.reader.module.functions[&self.header] = self.func;
        Ok(())
    }

    #[cold]
    fn position(&self, instruction: llvm::Value<'a>) -> Position {
        Position::Instruction {
            function: self.source.name().into_owned(),
            index: self.site.origin,
            detail: Some(instruction.to_string().trim().to_owned()),
        }
    }

    #[inline]
    fn read_instruction(&mut self, source: llvm::Value<'a>) -> Result<()> {
        let first_new = self.func.insts.len();
        let value = self.translate(source)?;
        // An annotation gives back its subject, which keeps its own name.
        if let Some(inst) = value.inst().filter(|inst| inst.as_u32() as usize >= first_new) {
            let name = source.name();
            if !name.is_empty() {
                self.func.insts.set_name(inst, self.reader.module.symbol(&name));
            }
            if source.has_metadata() {
                self.read_metadata(source, inst)?;
            }
        }
        // A debug record is no user.
        if (source.users().next().is_some() || self.reader.has_debug_info())
            && let Some(Value::Inst(stand_in)) = self.scratch.locals.insert(source, value)
        {
            self.forward[stand_in] = Some(value);
        }
        Ok(())
    }

    fn read_metadata(&mut self, source: llvm::Value<'a>, inst: Inst) -> Result<()> {
        self.reader.read_alias_scopes(source, &mut self.func.insts, inst);
        if let Some(list) = self.reader.kinds.decorations.and_then(|kind| source.metadata(kind)) {
            let listed = self.reader.decorations(Some(list))?;
            decorations::apply(&mut self.func.insts, inst, listed);
            self.confirm_relaxed_precision(source, inst);
        }
        let kinds = &self.reader.kinds;
        let attached = |kind: Option<_>| source.metadata(kind?);
        let (controls, group) = (attached(kinds.cache_controls), attached(kinds.index_group));
        let error = kinds.max_error.into_iter().flatten().find_map(|kind| source.metadata(kind));
        group.into_iter().for_each(|group| self.note_index_groups(inst, group));
        error.map_or(Ok(()), |node| self.read_error_metadata(inst, node))?;
        controls.map_or(Ok(()), |list| self.read_cache_controls(source, inst, list))?;
        Ok(())
    }

    #[inline]
    fn value(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        match source.kind() {
            ValueKind::Instruction | ValueKind::Argument => {
                match self.scratch.locals.get(&source) {
                    Some(&known) => Ok(known),
                    None => self.stand_in(source),
                }
            }
            ValueKind::Expression => self.hoisted(source, Self::translate),
            ValueKind::Variable if self.reader.is_private(source) => {
                self.hoisted(source, Self::private_constant)
            }
            _ => self.reader.constant(source),
        }
    }

    fn stand_in(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        let ty = self.reader.ty(source.ty())?;
        let stand_in = self.func.insts.push(Op::Undef, Some(ty), &[]).into();
        self.scratch.locals.insert(source, stand_in);
        self.has_forward = true;
        Ok(stand_in)
    }

    /// A constant that takes instructions. They go to the entry block, so one copy serves all uses.
    fn hoisted(
        &mut self,
        source: llvm::Value<'a>,
        compute: fn(&mut Self, llvm::Value<'a>) -> Result<Value>,
    ) -> Result<Value> {
        if let Some(&known) = self.scratch.locals.get(&source) {
            return Ok(known);
        }
        rspv_ir::limits::NESTING.check(self.reader.depth)?;
        let entry = self.func.layout[0];
        let block = std::mem::replace(&mut self.block, entry);
        let terminator = (block != entry).then(|| self.func.blocks[entry].insts.pop()).flatten();
        self.reader.depth += 1;
        let value = compute(self, source)?;
        self.reader.depth -= 1;
        self.func.blocks[entry].insts.extend(terminator);
        self.block = block;
        self.scratch.locals.insert(source, value);
        Ok(value)
    }

    /// Operand `index` of `source`.
    #[inline]
    fn operand(&mut self, source: llvm::Value<'a>, index: usize) -> Result<Operand> {
        let operand =
            source.operand(index).ok_or_else(|| untranslatable("an operand is missing"))?;
        Ok(self.value(operand)?.into())
    }

    #[inline]
    fn push_values(
        &mut self,
        operands: &mut OperandList,
        sources: impl Iterator<Item = llvm::Value<'a>>,
    ) -> Result<()> {
        for source in sources {
            operands.push(self.value(source)?.into());
        }
        Ok(())
    }

    fn label(&self, source: llvm::Block<'a>) -> Result<Operand> {
        let block = self.scratch.blocks.get(&source);
        Ok(Operand::Block(*block.ok_or_else(|| untranslatable("a block is in another function"))?))
    }

    #[inline]
    fn append(&mut self, op: Op, ty: Option<Type>, operands: &[Operand]) -> Inst {
        let inst = self.func.insts.push(op, ty, operands);
        self.func.sites[inst] = self.site;
        self.func.blocks[self.block].insts.push(inst);
        inst
    }

    /// Appends an instruction with the result type of `source`.
    #[inline]
    fn emit(&mut self, source: llvm::Value<'a>, op: Op, operands: &[Operand]) -> Result<Inst> {
        let ty = self.reader.ty(source.ty())?;
        Ok(self.append(op, Some(ty), operands))
    }
}

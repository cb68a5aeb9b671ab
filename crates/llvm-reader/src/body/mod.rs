//! Function bodies: the walk over blocks, and what each LLVM value has become.

mod annotations;
mod assembly;
mod atomics;
mod calls;
mod debug;
mod flags;
mod instructions;
pub(crate) mod loops;
mod memory;

use crate::{Reader, decorations, untranslatable};
use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{Block, Func, Function, Inst, Op, Operand, OperandList, Result, Site, Type, Value};
use rspv_llvm::{self as llvm, ValueKind};
use rustc_hash::FxHashMap;

/// Tables that one function after another uses, so that they are allocated once.
#[derive(Default)]
pub(crate) struct Scratch<'a> {
    /// Parameters and instructions, by their places in the function.
    locals: Vec<Option<Value>>,
    /// The constants that this function computes.
    hoisted: FxHashMap<llvm::Value<'a>, Value>,
}

pub(crate) struct Body<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    scratch: &'r mut Scratch<'a>,
    source: llvm::Value<'a>,
    /// The position of its first parameter, and its entry block.
    first_local: usize,
    first_block: u32,
    header: Func,
    pub func: Function,
    pub block: Block,
    site: Site,
    /// What replaces each stand-in for an instruction that was used before it was read.
    forward: SecondaryMap<Inst, Option<Value>>,
    has_forward: bool,
    /// The blocks whose branch has `llvm.loop` metadata.
    latches: Vec<(Block, llvm::Metadata<'a>)>,
    /// The access chains in each `llvm.index.group`.
    pub index_groups: FxHashMap<llvm::Metadata<'a>, Vec<Inst>>,
    /// The blocks that only an exception would reach.
    handlers: EntitySet<llvm::BlockId>,
}

pub(crate) fn read<'a>(
    reader: &mut Reader<'a>,
    source: llvm::Value<'a>,
    header: Func,
    scratch: &mut Scratch<'a>,
) -> Result<()> {
    let mut func = std::mem::take(&mut reader.module.functions[&header]);
    func.reserve(source.instructions().len());
    scratch.locals.clear();
    scratch.locals.extend(func.params.iter().map(|&param| Some(Value::from(param))));
    scratch.locals.resize(source.locals().len(), None);
    for source_block in source.blocks() {
        let (block, name) = (func.new_block(), source_block.name());
        func.blocks[block].name = (!name.is_empty()).then(|| reader.module.symbol(name));
        func.blocks[block].insts.reserve_exact(source_block.instructions().len());
        func.layout.push(block);
    }
    let Some((block, first_block)) = func.entry().zip(source.blocks().next()) else {
        return Ok(());
    };
    let mut body = Body {
        reader,
        scratch,
        source,
        first_local: source.locals().start,
        first_block: first_block.id().as_u32(),
        header,
        func,
        block,
        site: Site::default(),
        forward: SecondaryMap::new(),
        has_forward: false,
        latches: Vec::new(),
        index_groups: FxHashMap::default(),
        handlers: crate::unwinding::handlers(source),
    };
    body.func.subprogram = body.reader.subprogram(source);
    body.read_blocks()?;
    body.finish()
}

impl<'a> Body<'_, 'a> {
    fn read_blocks(&mut self) -> Result<()> {
        for (index, block) in self.source.blocks().enumerate() {
            self.block = self.func.layout[index];
            if self.handlers.contains(block.id()) {
                self.site.origin += block.instructions().len() as u32;
                self.append(Op::Unreachable, None, &[]);
                continue;
            }
            for instruction in block.instructions() {
                self.site.origin += 1;
                self.read_debug_site(instruction);
                self.read_instruction(instruction)
                    .map_err(|error| error.at(|| self.source.position_of(instruction)))?;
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
        if !self.scratch.hoisted.is_empty() {
            self.scratch.hoisted = FxHashMap::default();
        }
        self.reader.module.functions[&self.header] = self.func;
        Ok(())
    }

    #[inline]
    fn read_instruction(&mut self, source: llvm::Value<'a>) -> Result<()> {
        let first_new = self.func.insts.len();
        let value = self.translate(source)?;
        // An annotation gives back its subject, which keeps its own name.
        if let Some(inst) = value.inst().filter(|inst| inst.as_u32() as usize >= first_new) {
            let name = source.name();
            if !name.is_empty() {
                self.func.insts.set_name(inst, self.reader.module.symbol(name));
            }
            if source.has_metadata() {
                self.read_metadata(source, inst)?;
            }
        }
        if let Some(Value::Inst(stand_in)) = self.local(source).replace(value) {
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

    #[inline(always)]
    pub(crate) fn value(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        if source.id().is_local()
            && let Some(known) = *self.local(source)
        {
            return Ok(known);
        }
        self.other_value(source)
    }

    fn other_value(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        match source.kind() {
            _ if source.id().is_local() => self.stand_in(source),
            ValueKind::Expression => self.hoisted(source),
            _ => self.reader.constant(source),
        }
    }

    /// What a parameter or an instruction has become. The verifier has found it in this function.
    #[inline]
    fn local(&mut self, source: llvm::Value<'a>) -> &mut Option<Value> {
        &mut self.scratch.locals[source.id().position() - self.first_local]
    }

    fn stand_in(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        let ty = self.reader.ty(source.ty())?;
        let stand_in = self.func.insts.push(Op::Undef, Some(ty), &[]).into();
        *self.local(source) = Some(stand_in);
        self.has_forward = true;
        Ok(stand_in)
    }

    /// A constant that takes instructions. They go to the entry block, so one copy serves all uses.
    fn hoisted(&mut self, source: llvm::Value<'a>) -> Result<Value> {
        if let Some(&known) = self.scratch.hoisted.get(&source) {
            return Ok(known);
        }
        rspv_ir::limits::NESTING.check(self.reader.depth)?;
        let entry = self.func.layout[0];
        let block = std::mem::replace(&mut self.block, entry);
        let terminator = (block != entry).then(|| self.func.blocks[entry].insts.pop()).flatten();
        self.reader.depth += 1;
        let value = self.translate(source)?;
        self.reader.depth -= 1;
        self.func.blocks[entry].insts.extend(terminator);
        self.block = block;
        self.scratch.hoisted.insert(source, value);
        Ok(value)
    }

    /// Operand `index` of `source`.
    #[inline(always)]
    fn operand(&mut self, source: llvm::Value<'a>, index: usize) -> Result<Operand> {
        let operand =
            source.operand(index).ok_or_else(|| untranslatable("an operand is missing"))?;
        Ok(self.value(operand)?.into())
    }

    #[inline]
    pub(crate) fn push_values(
        &mut self,
        operands: &mut OperandList,
        sources: impl Iterator<Item = llvm::Value<'a>>,
    ) -> Result<()> {
        for source in sources {
            operands.push(self.value(source)?.into());
        }
        Ok(())
    }

    #[inline]
    fn label(&self, source: llvm::Block<'a>) -> Operand {
        Operand::Block(Block::from_u32(source.id().as_u32() - self.first_block))
    }

    #[inline]
    pub(crate) fn append(&mut self, op: Op, ty: Option<Type>, operands: &[Operand]) -> Inst {
        let inst = self.func.insts.push(op, ty, operands);
        self.func.sites[inst] = self.site;
        self.func.blocks[self.block].insts.push(inst);
        inst
    }

    /// Appends an instruction with the result type of `source`.
    #[inline]
    pub(crate) fn emit(
        &mut self,
        source: llvm::Value<'a>,
        op: Op,
        operands: &[Operand],
    ) -> Result<Inst> {
        let ty = self.reader.ty(source.ty())?;
        Ok(self.append(op, Some(ty), operands))
    }
}

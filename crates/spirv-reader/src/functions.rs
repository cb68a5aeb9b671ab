//! Function bodies.

use crate::ids::Meaning;
use crate::operands::{Role, misplaced};
use crate::reader::Reader;
use rspv_ir::stream::RawInst;
use rspv_ir::{
    Block, Cfg, Class, Error, Function, Inst, Op, OpExt, Operand, OperandList, Position, Result,
};
use std::ops::Range;

/// The progress through one function.
#[derive(Default)]
struct Cursor {
    block: Option<Block>,
    /// Room for the operands of one instruction.
    operands: OperandList,
    /// Whether an instruction other than a phi has used a value that comes later.
    uses_later_value: bool,
}

/// Whether an instruction in a function becomes a global, as it depends on nothing there.
fn is_hoisted(inst: &RawInst<'_>) -> bool {
    matches!(
        inst.op,
        Op::Undef | Op::PoisonKHR | Op::ConstantFunctionPointerINTEL | Op::ConstantPipeStorage
    ) || matches!(inst.info.class, Class::ConstantCreation | Class::TypeDeclaration)
}

impl Reader<'_> {
    /// Reads the function in `words`, which hold `count` instructions after its header.
    pub fn function(&mut self, words: Range<u32>, count: usize) -> Result<()> {
        let header = RawInst::at(self.words, words.start)?;
        let id = header.result.unwrap_or(0);
        let func = self
            .id(id)?
            .value()
            .and_then(|value| self.module.as_func(value))
            .ok_or_else(|| misplaced(id))?;
        self.body_words = header.end()..words.end;
        self.body.reserve(count);
        let (mut cursor, mut offset) = (Cursor::default(), header.end());
        while offset < words.end {
            let inst = RawInst::at(self.words, offset)?;
            self.step(&inst, &mut cursor).map_err(|error| error.at(|| Position::Word(offset)))?;
            offset = inst.end();
        }
        self.finish_debug_function(func);
        let mut body = std::mem::take(&mut self.body);
        if cursor.uses_later_value {
            put_dominators_first(&mut body);
        }
        self.module.functions.insert(func, body);
        self.body_words = 0..0;
        Ok(())
    }

    #[inline]
    fn step(&mut self, inst: &RawInst<'_>, cursor: &mut Cursor) -> Result<()> {
        let op = match self.role(inst)? {
            Role::Op(op) => op,
            Role::Debug => return self.debug_step(inst, cursor.block),
            Role::Ignored => return Ok(()),
        };
        match (op, cursor.block) {
            (Op::Label, _) => cursor.block = Some(self.label(inst.result.unwrap_or(0))?),
            (Op::Line | Op::NoLine, _) => self.line(inst.operands),
            (Op::Nop | Op::CompositeConstructContinuedINTEL, _) => {}
            _ if is_hoisted(inst) => self.global(inst)?,
            (Op::FunctionParameter, None) => {
                let param = self.instruction(op, inst, cursor)?;
                self.body.params.push(param);
            }
            (_, Some(block)) if may_stand_in_block(inst) => {
                let made = self.instruction(op, inst, cursor)?;
                self.body.blocks[block].insts.push(made);
            }
            _ => return Err(Error::invalid(format!("Op{op:?} cannot stand here"))),
        }
        Ok(())
    }

    fn label(&mut self, id: u32) -> Result<Block> {
        let block = self.id(id)?.block().ok_or_else(|| misplaced(id))?;
        self.body.layout.push(block);
        self.body.blocks[block].insts.reserve(16);
        self.debug.leave_block();
        self.body.blocks[block].name = self.name(id)?;
        Ok(block)
    }

    #[inline]
    fn instruction(&mut self, op: Op, inst: &RawInst<'_>, cursor: &mut Cursor) -> Result<Inst> {
        let ty = self.result_type(inst)?;
        let known = self.body.insts.len();
        cursor.operands.clear();
        self.operands(inst, &mut cursor.operands)?;
        if op == Op::FunctionCall {
            self.pass_functions_by_address(&mut cursor.operands);
        }
        cursor.uses_later_value |=
            self.body.insts.len() > known && op != Op::Phi && !op.controls_loop();
        let made = match inst.result.map(|id| self.ids.meaning(id)) {
            Some(Meaning::Inst(stand_in)) => {
                self.body.insts.replace(stand_in, op, ty, &cursor.operands);
                stand_in
            }
            _ => self.body.insts.push(op, ty, &cursor.operands),
        };
        self.body.sites[made] = self.site(inst.offset);
        if let Some(id) = inst.result {
            self.ids.set_meaning(id, Meaning::Inst(made))?;
            self.annotate(id, made, |reader| &mut reader.body.insts)?;
        }
        Ok(made)
    }

    /// For OpenMP's runtime, llvm-spirv passes a function itself where a pointer is wanted.
    #[inline]
    fn pass_functions_by_address(&mut self, call: &mut [Operand]) {
        let module = &mut self.module;
        for index in 1..call.len() {
            if let Some(function) = call[index].value().and_then(|it| module.as_func(it))
                && let Some(callee) = call[0].value().and_then(|it| module.as_func(it))
                && let Some(signature) = module.signature(callee)
                && let Some(&Operand::Type(pointer)) =
                    module.globals.operands(signature.0).get(index)
            {
                let op = Op::ConstantFunctionPointerINTEL;
                call[index] = module.intern(op, Some(pointer), &[function.into()]).into();
            }
        }
    }

    /// Gives a meaning to a label or value of this function that is used before its turn.
    pub fn local_ahead(&mut self, id: u32, inst: &RawInst<'_>) -> Result<()> {
        let meaning = match self.role(inst)? {
            Role::Op(Op::Label) => Meaning::Block(self.body.new_block()),
            Role::Op(_) if is_hoisted(inst) => return self.global_ahead(id, inst),
            Role::Op(_) => Meaning::Inst(self.body.insts.push(Op::Nop, None, &[])),
            Role::Debug | Role::Ignored => return Err(misplaced(id)),
        };
        self.ids.set_meaning(id, meaning)
    }
}

fn may_stand_in_block(inst: &RawInst<'_>) -> bool {
    let is_for_module =
        matches!(inst.info.class, Class::Debug | Class::Annotation | Class::ModeSetting);
    !is_for_module && !matches!(inst.op, Op::FunctionParameter | Op::Extension | Op::ExtInstImport)
}

/// Older producers wrote blocks in any order. Those that are not reached go last.
fn put_dominators_first(body: &mut Function) {
    let cfg = Cfg::new(body);
    let unreached = body.layout.iter().filter(|&&block| !cfg.is_reachable(block));
    body.layout = cfg.order().iter().chain(unreached).copied().collect();
}

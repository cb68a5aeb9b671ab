//! Function bodies: instructions, and apart from them the blocks that give their order.

use crate::debug::{Location, Node};
use crate::{
    Arena, Block, Decoration, FunctionParameterAttribute, Inst, Llvm, Module, Op, OpExt, Operand,
    Symbol, Type, Value,
};
use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};

/// Where an instruction came from. An expansion inherits the site of what it replaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// The place in the input, for error messages, as [`Origin`](crate::Origin) counts; 0 if none.
    pub origin: u32,
    /// The place in the source, for debug info.
    pub location: PackedOption<Location>,
}

/// A basic block.
#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// Phis first (variables, in the entry block), then the rest, then any merge instruction, then
    /// the terminator.
    pub insts: Vec<Inst>,
    /// Its `OpName`.
    pub name: Option<Symbol>,
}

/// The parameters and code of a function. Its name, type and decorations are on its header.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Every instruction ever made; only those in `params` or in a block of `layout` are live.
    pub insts: Arena<Inst>,
    /// The `OpFunctionParameter`s.
    pub params: Vec<Inst>,
    /// Every block ever made.
    pub blocks: PrimaryMap<Block, BlockData>,
    /// The live blocks. The entry comes first, and each reachable block after its dominators.
    pub layout: Vec<Block>,
    /// Where each instruction came from.
    pub sites: SecondaryMap<Inst, Site>,
    /// Its debug info.
    pub subprogram: Option<Node>,
}

impl Function {
    /// A function with parameters of these types, and no block.
    pub fn with_params(types: &[Type]) -> Function {
        let mut insts = Arena::default();
        let params = types.iter().map(|&ty| insts.push(Op::FunctionParameter, Some(ty), &[]));
        Function { params: params.collect(), insts, ..Function::default() }
    }

    /// Makes room for `count` more instructions.
    pub fn reserve(&mut self, count: usize) {
        self.insts.reserve(count);
        self.sites.resize(self.insts.len() + count);
    }

    /// Whether a parameter has this `FuncParamAttr`.
    pub fn has_attribute(&self, param: Inst, attribute: FunctionParameterAttribute) -> bool {
        let wanted = (Decoration::FuncParamAttr, &[Operand::Word(attribute.0)][..]);
        self.insts.decorations(param).any(|decor| (decor.kind, decor.operands) == wanted)
    }

    /// What a call says that its argument `index`, a `byval` or `sret` pointer, points to.
    pub fn argument_pointee(&self, call: Inst, index: usize) -> Option<Type> {
        self.insts.decorations(call).find_map(|decor| match (decor.kind, decor.operands) {
            (Llvm::ARGUMENT_POINTEE, &[Operand::Word(at), Operand::Type(ty)]) => {
                (at as usize == index).then_some(ty)
            }
            _ => None,
        })
    }

    /// Whether it has no code.
    pub fn is_declaration(&self) -> bool {
        self.layout.is_empty()
    }

    /// The block where it starts.
    pub fn entry(&self) -> Option<Block> {
        self.layout.first().copied()
    }

    /// A new, empty block that is not in the layout yet.
    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// The live instructions in order, without the parameters.
    pub fn body(&self) -> impl Iterator<Item = Inst> {
        self.layout.iter().flat_map(|&block| self.blocks[block].insts.iter().copied())
    }

    /// The block that each live instruction stands in.
    pub fn homes(&self) -> SecondaryMap<Inst, Option<Block>> {
        let mut homes = crate::side_table(self.insts.len());
        for &block in &self.layout {
            self.blocks[block].insts.iter().for_each(|&inst| homes[inst] = Some(block));
        }
        homes
    }

    /// The phis at the head of a block.
    pub fn phis(&self, block: Block) -> &[Inst] {
        let insts = &self.blocks[block].insts;
        &insts[..insts.iter().take_while(|&&inst| self.insts.op(inst) == Op::Phi).count()]
    }

    /// Puts instructions at the head of the entry block, after its variables.
    pub fn insert_after_variables(&mut self, new: impl IntoIterator<Item = Inst>) {
        if let Some(entry) = self.entry() {
            let insts = &mut self.blocks[entry].insts;
            let end = insts.iter().take_while(|&&inst| self.insts.op(inst).is_variable()).count();
            insts.splice(end..end, new);
        }
    }

    /// Takes the instructions that `keep` refuses out of their blocks. Returns whether there was one.
    pub fn retain(&mut self, keep: impl Fn(&Arena<Inst>, Inst) -> bool) -> bool {
        let mut changed = false;
        for &block in &self.layout {
            let insts = &mut self.blocks[block].insts;
            let len = insts.len();
            insts.retain(|&inst| keep(&self.insts, inst));
            changed |= insts.len() != len;
        }
        changed
    }

    /// The instruction that ends a block.
    pub fn terminator(&self, block: Block) -> Option<Inst> {
        let last = self.blocks[block].insts.last().copied();
        last.filter(|&inst| self.insts.op(inst).is_terminator())
    }

    /// Takes a block's terminator out of it, with any merge instruction before that.
    pub fn take_ending(&mut self, block: Block) -> Vec<Inst> {
        let ends = |&&inst: &&Inst| {
            let op = self.insts.op(inst);
            op.is_terminator() || op.controls_loop() || op == Op::SelectionMerge
        };
        let insts = &mut self.blocks[block].insts;
        insts.split_off(insts.len() - insts.iter().rev().take_while(ends).count())
    }

    /// The targets of a block's terminator, with repeats.
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        let operands = self.terminator(block).map_or(&[][..], |inst| self.insts.operands(inst));
        operands.iter().filter_map(|operand| operand.block())
    }

    /// The type of a value that this function can use. That of a function is its return type.
    #[inline]
    pub fn type_of(&self, module: &Module, value: Value) -> Option<Type> {
        match value {
            Value::Global(global) => module.globals.ty(global),
            Value::Inst(inst) => self.insts.ty(inst),
        }
    }

    /// The opcode and operands that define a value.
    #[inline]
    pub fn definition<'a>(&'a self, module: &'a Module, value: Value) -> (Op, &'a [Operand]) {
        match value {
            Value::Global(global) => (module.globals.op(global), module.globals.operands(global)),
            Value::Inst(inst) => (self.insts.op(inst), self.insts.operands(inst)),
        }
    }

    /// Replaces each use of a value by what `substitute` gives for it, in one sweep.
    pub fn substitute(&mut self, mut substitute: impl FnMut(Value) -> Value) {
        for operand in self.insts.all_operands_mut() {
            if let Operand::Value(value) = operand {
                *value = substitute(*value);
            }
        }
    }
}

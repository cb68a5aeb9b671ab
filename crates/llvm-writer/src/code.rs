//! Function bodies: walks the instructions, and hands each to the file for its kind.

mod arithmetic;
mod calls;
mod composites;
mod control;
mod conversions;
mod loops;
mod memory;

use rspv_ir::entity::packed_option::PackedOption;
use rspv_ir::entity::{EntityRef, SecondaryMap};
use rspv_ir::{
    self as ir, Arena, Decoration, Error, Func, Inst, Llvm, Op, OpExt, Operand, Operands,
};
use rspv_llvm::{AttributePlace, BlockId, MetadataId, Opcode, TypeId, ValueId};
use smallvec::SmallVec;

pub(crate) use conversions::Conversion;

use crate::extensions::fpga_loops::IndexGroups;
use crate::fault::ILL_TYPED;
use crate::{Fault, Result, Writer};

pub(crate) type Values = SmallVec<[ValueId; 8]>;

/// An instruction of a function, or one at module level.
#[derive(Clone, Copy)]
pub(crate) struct Operation<'a> {
    pub(crate) op: Op,
    pub(crate) ty: Option<ir::Type>,
    pub(crate) operands: &'a [Operand],
}

impl<'a> Operation<'a> {
    #[inline]
    pub(crate) fn of<K: EntityRef>(arena: &'a Arena<K>, key: K) -> Self {
        Operation { op: arena.op(key), ty: arena.ty(key), operands: arena.operands(key) }
    }

    /// The operands from `index` on.
    #[inline]
    pub(crate) fn rest(self, index: usize) -> &'a [Operand] {
        self.operands.get(index..).unwrap_or_default()
    }
}

/// What is known of the function being written.
pub(crate) struct Body<'a> {
    pub(crate) ir: &'a ir::Function,
    pub(crate) values: SecondaryMap<Inst, PackedOption<ValueId>>,
    pub(crate) blocks: SecondaryMap<ir::Block, PackedOption<BlockId>>,
    /// The `llvm.loop` node of each loop header seen so far.
    loops: SecondaryMap<ir::Block, PackedOption<MetadataId>>,
    pub(crate) index_groups: IndexGroups,
    /// Which values have a use other than being stored or taken apart, once that is asked.
    used_whole: Option<SecondaryMap<Inst, bool>>,
    /// The convergence token of the next call.
    token: Option<ValueId>,
}

impl<'a> Body<'a> {
    pub(crate) fn new(ir: &'a ir::Function) -> Self {
        let (mut values, mut blocks) = (SecondaryMap::new(), SecondaryMap::new());
        values.resize(ir.insts.len());
        blocks.resize(ir.blocks.len());
        Body {
            ir,
            values,
            blocks,
            loops: SecondaryMap::new(),
            index_groups: Default::default(),
            used_whole: None,
            token: None,
        }
    }
}

impl<'a> Writer<'a> {
    pub(crate) fn write_body(&mut self, func: Func, ir: &'a ir::Function) -> Result<()> {
        self.body = Body::new(ir);
        self.at_global(func.0, |writer| writer.start_body(func))?;
        let module = self.ir;
        let locate = |inst, fault: Fault| {
            fault.about_op(ir.insts.op(inst)).at(|| module.position(func, ir.sites[inst]))
        };
        for &block in &ir.layout {
            for &inst in &ir.blocks[block].insts {
                self.write_instruction(block, inst).map_err(|fault| locate(inst, fault))?;
            }
        }
        self.attach_index_groups();
        self.fill_phis().map_err(|(inst, fault)| locate(inst, fault).into())
    }

    fn start_body(&mut self, func: Func) -> Result<()> {
        let (function, ir) = (self.function_to_define(func)?, self.body.ir);
        self.llvm.define(function, ir.layout.len())?;
        let view = self.llvm.view(function);
        ir.params
            .iter()
            .zip(view.parameters())
            .for_each(|(&own, made)| self.body.values[own] = made.id().into());
        ir.layout
            .iter()
            .zip(view.blocks())
            .for_each(|(&own, made)| self.body.blocks[own] = made.id().into());
        for &parameter in &ir.params {
            if let (Some(name), Some(value)) =
                (ir.insts.name(parameter), self.body.values[parameter].expand())
            {
                self.llvm.set_name(value, self.ir.text(name));
            }
        }
        for &block in &ir.layout {
            if let (Some(name), Some(made)) =
                (ir.blocks[block].name, self.body.blocks[block].expand())
            {
                self.llvm.name_block(made, self.ir.text(name));
            }
        }
        self.attach_subprogram(function);
        Ok(())
    }

    #[inline]
    fn write_instruction(&mut self, block: ir::Block, inst: Inst) -> Result<()> {
        let (it, first_new) = (Operation::of(&self.body.ir.insts, inst), self.llvm.local_count());
        self.locate(inst);
        let mut value = match it.op {
            Op::Nop | Op::Line | Op::NoLine | Op::SelectionMerge => return Ok(()),
            Op::LoopMerge => return self.start_loop(block, it.rest(2)),
            Op::LoopControlINTEL => return self.start_loop(block, it.operands),
            Llvm::ConvergenceUse => {
                return self.operand(it, 0).map(|token| self.body.token = Some(token));
            }
            op if op.is_debug_record() => return self.write_record(inst),
            Op::FunctionCall => self.call(it).and_then(|call| self.name_structure(inst, call))?,
            op if op.set() == Llvm::SET => {
                self.compute(it).and_then(|call| self.name_structure(inst, call))?
            }
            _ => self.compute(it)?,
        };
        // An operation that changes nothing gives back its operand, which must stay as it is.
        if value.is_local() && value.position() >= first_new {
            value = self.describe(inst, value)?;
        }
        self.body.values[inst] = value.into();
        Ok(())
    }

    /// Gives `value` the name and decorations of `inst`, and returns what stands for it from now on.
    #[inline]
    fn describe(&mut self, inst: Inst, value: ValueId) -> Result<ValueId> {
        let insts = &self.body.ir.insts;
        if let Some(name) = insts.name(inst) {
            self.llvm.set_name(value, self.ir.text(name));
        }
        if insts.decorations(inst).next().is_some() {
            self.decorate(inst, value)
        } else {
            Ok(value)
        }
    }

    fn decorate(&mut self, inst: Inst, value: ValueId) -> Result<ValueId> {
        let (insts, mut has_others) = (&self.body.ir.insts, false);
        for decor in insts.decorations(inst) {
            match decor.kind {
                Decoration::NoSignedWrap => self.llvm.add_wrap_flags(value, true, false),
                Decoration::NoUnsignedWrap => self.llvm.add_wrap_flags(value, false, true),
                Decoration::FPFastMathMode => {
                    self.llvm.set_fast_math(value, arithmetic::fast_math(decor.operands.word(0)?))
                }
                Decoration::Alignment | Decoration::AlignmentId
                    if self.llvm.view(value).opcode() == Some(Opcode::Alloca) =>
                {
                    let bytes = self.decoration_number(decor)?;
                    self.llvm.set_alignment(value, bytes)?;
                }
                Decoration::FPMaxErrorDecorationINTEL => self.limit_error(value, decor)?,
                Decoration::AliasScopeINTEL | Decoration::NoAliasINTEL => {
                    self.attach_alias_scopes(value, decor.kind, decor.operands.value(0)?)?;
                }
                Decoration::ArgumentAttributeINTEL => {
                    self.add_argument_attribute(inst, value, decor)?
                }
                Llvm::EXACT => self.llvm.set_exact(value),
                Llvm::ATTRIBUTE => {
                    self.add_named_attribute(value, AttributePlace::Function, decor.operands)?
                }
                _ => has_others = true,
            }
        }
        if !has_others {
            return Ok(value);
        }
        if insts.decoration(inst, Decoration::RelaxedPrecision).is_some()
            && self.ir.target.is_hlsl()
        {
            // The optimiser may use one instruction for two. It then keeps the metadata of the first,
            // but only the flags of both.
            let flags = self.llvm.view(value).fast_math();
            self.llvm.set_fast_math(value, flags | rspv_llvm::FastMath::APPROX_FUNC);
        }
        self.attach_decorations(value, insts.decorations(inst), false)?;
        self.annotate(value, insts.decorations(inst))
    }

    /// Writes an operation: as a constant expression, between functions.
    #[inline]
    pub(crate) fn compute(&mut self, it: Operation<'a>) -> Result<ValueId> {
        if let Some(form) = arithmetic::form_of(it.op) {
            return self.arithmetic(form, it);
        }
        if let Some(conversion) = conversions::conversion_of(it.op) {
            let (value, to) = (self.operand(it, 0)?, self.result_type(it)?);
            return self.convert(conversion, value, to);
        }
        match it.op {
            Op::Load => self.load(it),
            Op::Store => self.store(it),
            Op::Variable | Op::UntypedVariableKHR => self.local_variable(it),
            op if op.is_access_chain() => self.access_chain(it),
            Op::Undef => self.result_type(it).and_then(|ty| Ok(self.llvm.undef(ty)?)),
            Op::PoisonKHR => self.result_type(it).and_then(|ty| Ok(self.llvm.poison(ty)?)),
            Op::CopyMemorySized => self.copy_memory(it),
            Op::CompositeConstruct => self.construct(it),
            Op::CompositeConstructReplicateEXT => self.replicate(it),
            Op::CompositeExtract => self.composite_extract(it),
            Op::CompositeInsert => self.composite_insert(it),
            Op::VectorShuffle => self.vector_shuffle(it),
            Op::CopyObject => self.operand(it, 0),
            Op::FunctionPointerCallINTEL => self.call_through_pointer(it),
            Op::AsmCallINTEL => self.call_inline_assembly(it),
            Op::VariableLengthArrayINTEL
            | Op::UntypedVariableLengthArrayINTEL
            | Llvm::DynamicAlloca => self.variable_length_array(it),
            Op::FPGARegINTEL => self.operand(it, 0).and_then(|value| self.register(value)),
            Op::MaskedGatherINTEL => self.masked_gather(it),
            Op::MaskedScatterINTEL => self.masked_scatter(it),
            Op::Phi => self.result_type(it).and_then(|ty| Ok(self.llvm.phi(ty)?)),
            Llvm::ConvergenceLoop => self.loop_token(it),
            op if op.is_terminator() => self.terminator(it),
            _ => self.call_intrinsic_for(it),
        }
    }

    #[inline]
    pub(crate) fn value(&mut self, value: ir::Value) -> Result<ValueId> {
        match value {
            ir::Value::Inst(inst) => self.body.values[inst].expand().ok_or_else(used_too_early),
            ir::Value::Global(global) => self.constant(global),
        }
    }

    #[inline]
    pub(crate) fn operand(&mut self, it: Operation<'_>, index: usize) -> Result<ValueId> {
        self.value(it.operands.value(index)?)
    }

    /// The first two operands.
    #[inline]
    pub(crate) fn pair(&mut self, it: Operation<'_>) -> Result<(ValueId, ValueId)> {
        Ok((self.operand(it, 0)?, self.operand(it, 1)?))
    }

    #[inline]
    pub(crate) fn values(&mut self, operands: &[Operand]) -> Result<Values> {
        let mut values = Values::with_capacity(operands.len());
        for index in 0..operands.len() {
            values.push(self.value(operands.value(index)?)?);
        }
        Ok(values)
    }

    #[inline]
    pub(crate) fn result_type(&mut self, it: Operation<'_>) -> Result<TypeId> {
        it.ty.map_or(Ok(self.llvm.void_type()), |ty| self.ty(ty))
    }

    /// The type of an operand in the IR, where pointers may have a pointee.
    pub(crate) fn operand_type(&self, it: Operation<'_>, index: usize) -> Result<ir::Type> {
        Ok(self.body.ir.type_of(self.ir, it.operands.value(index)?).ok_or(ILL_TYPED)?)
    }
}

#[cold]
fn used_too_early() -> Fault {
    Error::invalid("a value is used before its definition").into()
}

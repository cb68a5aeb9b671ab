//! Function bodies: walks the instructions, and hands each to the file for its kind.

mod arithmetic;
mod calls;
mod composites;
mod control;
mod conversions;
mod fpga_loops;
mod lifetimes;
mod loops;
mod memory;

use rspv_ir::entity::{EntityRef, SecondaryMap};
use rspv_ir::{
    self as ir, Arena, Decoration, Error, Func, Global, Inst, Llvm, Op, OpExt, Operand, Operands,
};
use rspv_llvm::{AttributePlace, Block, IllTyped, Metadata, Type, Value, ValueKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Fault, Result, Writer};

pub(crate) type Values<'a> = SmallVec<[Value<'a>; 8]>;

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
    pub(crate) fn rest(self, index: usize) -> &'a [Operand] {
        self.operands.get(index..).unwrap_or_default()
    }
}

/// What is known of the function being written.
pub(crate) struct Body<'a> {
    pub(crate) ir: &'a ir::Function,
    pub(crate) values: SecondaryMap<Inst, Option<Value<'a>>>,
    blocks: SecondaryMap<ir::Block, Option<Block<'a>>>,
    /// The globals that are no constants, as last computed.
    computed: FxHashMap<Global, Value<'a>>,
    /// The same, as computed in the entry block for the use of phis.
    computed_at_entry: FxHashMap<Global, Value<'a>>,
    /// The `llvm.loop` node of each loop header seen so far.
    loops: SecondaryMap<ir::Block, Option<Metadata<'a>>>,
    index_groups: fpga_loops::IndexGroups<'a>,
    /// Whether LLVM can say every lifetime marker of the function.
    keeps_lifetimes: bool,
    /// Which values have a use other than being stored or taken apart, once that is asked.
    used_whole: Option<SecondaryMap<Inst, bool>>,
    /// The convergence token of the next call.
    token: Option<Value<'a>>,
}

impl<'a> Body<'a> {
    pub(crate) fn new(ir: &'a ir::Function) -> Self {
        let mut values = SecondaryMap::new();
        values.resize(ir.insts.len());
        Body {
            ir,
            values,
            blocks: SecondaryMap::new(),
            computed: FxHashMap::default(),
            computed_at_entry: FxHashMap::default(),
            loops: SecondaryMap::new(),
            index_groups: Default::default(),
            keeps_lifetimes: false,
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
            self.llvm.move_to(self.body.blocks[block]);
            for &inst in &ir.blocks[block].insts {
                self.write_instruction(block, inst).map_err(|fault| locate(inst, fault))?;
            }
        }
        self.llvm.move_to(None);
        self.attach_index_groups();
        self.fill_phis().map_err(|(inst, fault)| locate(inst, fault).into())
    }

    fn start_body(&mut self, func: Func) -> Result<()> {
        let (function, ir) = (self.function_to_define(func)?, self.body.ir);
        for (&parameter, value) in ir.params.iter().zip(function.parameters()) {
            self.body.values[parameter] = Some(value);
        }
        for &block in &ir.layout {
            let name = ir.blocks[block].name.map_or("", |name| self.ir.text(name));
            self.body.blocks[block] = Some(self.llvm.block(function, name)?);
        }
        self.attach_subprogram(function);
        self.body.keeps_lifetimes = self.can_keep_lifetimes();
        self.llvm.move_to(function.blocks().next());
        self.compute_phi_operands()
    }

    fn write_instruction(&mut self, block: ir::Block, inst: Inst) -> Result<()> {
        let it = Operation::of(&self.body.ir.insts, inst);
        self.locate(inst);
        let value = match it.op {
            Op::Nop | Op::Line | Op::NoLine | Op::SelectionMerge => return Ok(()),
            Op::LoopMerge => return self.start_loop(block, it.rest(2)),
            Op::LoopControlINTEL => return self.start_loop(block, it.operands),
            Llvm::ConvergenceUse => {
                self.body.token = Some(self.operand(it, 0)?);
                return Ok(());
            }
            op if lifetimes::is_marker(op) => return self.mark_lifetime(it),
            op if op.is_debug_record() => return self.write_record(inst),
            Op::Variable | Op::UntypedVariableKHR => self.local_variable(inst)?,
            _ => {
                let mut value = self.folded(inst, it).map_or_else(|| self.compute(it), Ok)?;
                if let Some(ty) = it.ty.filter(|&ty| self.ir.type_op(ty) == Op::TypeStruct) {
                    value = self.name_structure(inst, value, ty)?;
                }
                self.describe(inst, value)?
            }
        };
        self.body.values[inst] = Some(value);
        Ok(())
    }

    /// Gives `value` the name and decorations of `inst`, and returns what stands for it from now on.
    fn describe(&mut self, inst: Inst, value: Value<'a>) -> Result<Value<'a>> {
        let insts = &self.body.ir.insts;
        let (name, is_decorated) = (insts.name(inst), insts.decorations(inst).next().is_some());
        // An operation that changes nothing gives back its operand, which must stay as it is.
        let is_new = || {
            let is_it = |operand: &Operand| {
                operand.inst().is_some_and(|it| self.body.values[it] == Some(value))
            };
            value.kind() == ValueKind::Instruction && !insts.operands(inst).iter().any(is_it)
        };
        if (name.is_none() && !is_decorated) || !is_new() {
            return Ok(value);
        }
        if let Some(name) = name {
            self.llvm.set_name(value, self.ir.text(name));
        }
        if is_decorated { self.decorate(inst, value) } else { Ok(value) }
    }

    fn decorate(&mut self, inst: Inst, value: Value<'a>) -> Result<Value<'a>> {
        let insts = &self.body.ir.insts;
        for decor in insts.decorations(inst) {
            match decor.kind {
                Decoration::NoSignedWrap => self.llvm.add_wrap_flags(value, true, false),
                Decoration::NoUnsignedWrap => self.llvm.add_wrap_flags(value, false, true),
                Decoration::FPFastMathMode => {
                    self.llvm.set_fast_math(value, arithmetic::fast_math(decor.operands.word(0)?));
                }
                Decoration::Alignment | Decoration::AlignmentId
                    if value.opcode() == Some(rspv_llvm::Opcode::Alloca) =>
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
                Llvm::ATTRIBUTE => {
                    self.add_named_attribute(value, AttributePlace::Function, decor.operands)?
                }
                _ => {}
            }
        }
        if insts.decoration(inst, Decoration::RelaxedPrecision).is_some() && self.ir.is_shader() {
            // The optimiser may use one instruction for two. It then keeps the metadata of the first,
            // but only the flags of both.
            self.llvm.set_fast_math(value, value.fast_math() | rspv_llvm::FastMath::APPROX_FUNC);
        }
        self.attach_decorations(value, insts.decorations(inst), false)?;
        self.annotate(value, insts.decorations(inst))
    }

    /// Writes an operation, as a constant expression if there is no current block.
    pub(crate) fn compute(&mut self, it: Operation<'a>) -> Result<Value<'a>> {
        if let Some(form) = arithmetic::form_of(it.op) {
            return self.arithmetic(form, it);
        }
        if let Some(conversion) = conversions::conversion_of(it.op) {
            let (value, to) = (self.operand(it, 0)?, self.result_type(it)?);
            return self.convert(conversion, value, to);
        }
        match it.op {
            Op::Undef => self.result_type(it).and_then(|ty| Ok(self.llvm.undef(ty)?)),
            Op::PoisonKHR => self.result_type(it).and_then(|ty| Ok(self.llvm.poison(ty)?)),
            Op::Load => self.load(it),
            Op::Store => self.store(it),
            Op::CopyMemory | Op::CopyMemorySized => self.copy_memory(it),
            op if op.is_access_chain() => self.access_chain(it),
            Op::PtrEqual | Op::PtrNotEqual => self.compare_pointers(it),
            Op::PtrDiff => self.pointer_difference(it),
            Op::SizeOf => self.size_of_pointee(it),
            Op::CompositeConstruct => self.construct(it),
            Op::CompositeConstructReplicateEXT => self.replicate(it),
            Op::CompositeExtract => self.composite_extract(it),
            Op::CompositeInsert => self.composite_insert(it),
            Op::VectorShuffle => self.vector_shuffle(it),
            Op::CopyObject => self.copy_object(it),
            Op::CopyLogical => self.copy_logical(it),
            Op::VectorTimesScalar => self.scale(it),
            Op::FunctionCall => self.call(it),
            Op::FunctionPointerCallINTEL => self.call_through_pointer(it),
            Op::AsmCallINTEL => self.call_inline_assembly(it),
            Op::VariableLengthArrayINTEL
            | Op::UntypedVariableLengthArrayINTEL
            | Llvm::DynamicAlloca => self.variable_length_array(it),
            Op::FPGARegINTEL => self.operand(it, 0).and_then(|value| self.register(value)),
            Op::MaskedGatherINTEL => self.masked_gather(it),
            Op::MaskedScatterINTEL => self.masked_scatter(it),
            Op::Phi => self.phi(it),
            Llvm::ConvergenceLoop => self.loop_token(it),
            op if op.is_terminator() => self.terminator(it),
            _ => self.call_intrinsic_for(it),
        }
    }

    #[inline]
    pub(crate) fn value(&mut self, value: ir::Value) -> Result<Value<'a>> {
        match value {
            ir::Value::Inst(inst) => self.body.values[inst].ok_or_else(used_too_early),
            ir::Value::Global(global) => match self.constant(global)? {
                Some(constant) => Ok(constant),
                None => self.compute_global(global),
            },
        }
    }

    /// Computes a global that is no constant, once in each block that uses it.
    fn compute_global(&mut self, global: Global) -> Result<Value<'a>> {
        let block = self.llvm.current_block().ok_or(IllTyped)?;
        match self.body.computed.get(&global) {
            Some(&known) if known.block() == Some(block) => Ok(known),
            _ => {
                let value = self.nested(|writer| writer.make_global(global))?;
                self.body.computed.insert(global, value);
                Ok(value)
            }
        }
    }

    #[inline]
    pub(crate) fn operand(&mut self, it: Operation<'_>, index: usize) -> Result<Value<'a>> {
        self.value(it.operands.value(index)?)
    }

    /// The first two operands.
    pub(crate) fn pair(&mut self, it: Operation<'_>) -> Result<(Value<'a>, Value<'a>)> {
        Ok((self.operand(it, 0)?, self.operand(it, 1)?))
    }

    pub(crate) fn values(&mut self, operands: &[Operand]) -> Result<Values<'a>> {
        let mut values = Values::with_capacity(operands.len());
        for index in 0..operands.len() {
            values.push(self.value(operands.value(index)?)?);
        }
        Ok(values)
    }

    pub(crate) fn result_type(&mut self, it: Operation<'_>) -> Result<Type<'a>> {
        match it.ty {
            Some(ty) => self.ty(ty),
            None => self.void(),
        }
    }

    /// The type of an operand in the IR, where pointers may have a pointee.
    pub(crate) fn operand_type(&self, it: Operation<'_>, index: usize) -> Result<ir::Type> {
        Ok(self.body.ir.type_of(self.ir, it.operands.value(index)?).ok_or(IllTyped)?)
    }

    /// Names a step of an expansion.
    pub(crate) fn named(
        &self,
        name: &str,
        value: rspv_llvm::Built<Value<'a>>,
    ) -> Result<Value<'a>> {
        let value = value?;
        self.llvm.set_name(value, name);
        Ok(value)
    }
}

#[cold]
fn used_too_early() -> Fault {
    Error::invalid("a value is used before its definition").into()
}

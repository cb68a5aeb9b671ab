//! The needs of instructions in functions, many of which depend on the types involved.

use super::operands::Admitted;
use super::{Needs, hints};
use rspv_ir::{
    Access, Capability, Class, FPEncoding, Function, GroupOperation, Inst, MemoryAccess, Op,
    OpInfo, OpenCl, Operand, Ops, Result, Type, TypeKind, Version,
};
use std::borrow::Cow;

/// An instruction and the function that has it.
#[derive(Clone, Copy)]
struct Use<'f> {
    body: &'f Function,
    op: Op,
    ty: Option<Type>,
    operands: &'f [Operand],
}

/// Whether this is a load or a store with only an alignment, which needs nothing. Most are.
#[inline]
fn is_plain_access(op: Op, operands: &[Operand]) -> bool {
    match (op, operands) {
        (Op::Load, &[_, mask, _]) | (Op::Store, &[_, _, mask, _]) => {
            mask == Operand::Word(MemoryAccess::Aligned.0)
        }
        _ => false,
    }
}

impl Needs<'_> {
    /// Notes what `inst` needs, and gives the form to write, unless it is a hint that is left out.
    #[inline]
    pub fn instruction<'f>(
        &mut self,
        body: &'f Function,
        inst: Inst,
    ) -> Result<Option<(&'static OpInfo, Admitted<'f>)>> {
        let (mut op, mut operands) = (body.insts.op(inst), body.insts.operands(inst));
        if hints::is_hint_op(op) && !self.allows_op(op) {
            return Ok(None);
        }
        if op == Op::ExpectKHR && !self.allows_op(op) {
            (op, operands) = (Op::CopyObject, operands.get(..1).unwrap_or_default());
        }
        // These come first: they choose among the capabilities that the grammar lists.
        if let Some(info) = op.info() {
            self.by_type(info.class, Use { body, op, ty: body.insts.ty(inst), operands })?;
        }
        if self.module.is_shader() {
            self.shader_instruction(body, inst)?;
        }
        let used = self.used_op(op)?;
        let operands = if used.has_enums && !is_plain_access(op, operands) {
            self.operands(used.info.operands(), operands)?
        } else {
            Cow::Borrowed(operands)
        };
        Ok(Some((used.info, operands)))
    }

    fn operand_type(&self, inst: Use<'_>, index: usize) -> Option<Type> {
        inst.body.type_of(self.module, inst.operands.get(index)?.value()?)
    }

    #[inline]
    fn by_type(&mut self, class: Class, inst: Use<'_>) -> Result<()> {
        if self.has_16_bit_floats {
            self.narrow_floats(class, inst)?;
        }
        match (class, inst.op) {
            (Class::Atomic, _) => self.atomic(inst),
            (Class::NonUniform, _) => self.non_uniform(inst),
            (_, Op::Select) => self.select(inst),
            (
                _,
                Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat,
            ) => self.dot(inst),
            (_, Op::Bitcast) => self.bitcast(inst),
            (_, Op::CopyMemory | Op::CopyMemorySized) => self.copy(inst),
            _ => self.vendor_instruction(inst.op, inst.ty, inst.operands),
        }
    }

    /// `Float16Buffer` allows only pointers to halves, and `BFloat16TypeKHR` only conversions.
    fn narrow_floats(&mut self, class: Class, inst: Use<'_>) -> Result<()> {
        let module = self.module;
        let index = usize::from(inst.op == Op::Store);
        for ty in [inst.ty, self.operand_type(inst, index)].into_iter().flatten() {
            let TypeKind::Float { width: 16, encoding } = module.kind(module.scalar_of(ty)) else {
                continue;
            };
            let computes =
                matches!(class, Class::Arithmetic | Class::RelationalAndLogical | Class::Extended);
            match encoding {
                None if !module.target.has_half_buffers => {}
                None => self.capability(Capability::Float16)?,
                Some(_) if inst.op == Op::Dot => {
                    self.capability(Capability::BFloat16DotProductKHR)?
                }
                Some(_)
                    if computes && !only_makes_bits(inst.op) && module.target.lists_extensions =>
                {
                    self.capability(Capability::BFloat16ArithmeticINTEL)?;
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn atomic(&mut self, inst: Use<'_>) -> Result<()> {
        use Capability as C;
        let Some(ty) = inst.ty.or_else(|| self.operand_type(inst, 3)) else {
            return Ok(());
        };
        let by_op = |add, min_max, other| match inst.op {
            Op::AtomicFAddEXT => Some(add),
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => Some(min_max),
            _ => other,
        };
        let only_moves = matches!(
            inst.op,
            Op::AtomicLoad
                | Op::AtomicStore
                | Op::AtomicExchange
                | Op::AtomicCompareExchange
                | Op::AtomicCompareExchangeWeak
        );
        let capability = match self.module.kind(ty) {
            TypeKind::Int { width: 64, .. } => Some(C::Int64Atomics),
            // The core does not forbid these, so the extension is used only where it is allowed.
            TypeKind::Int { width: 16, .. }
                if self.allows(C::Int16AtomicsINTEL) && self.module.target.lists_extensions =>
            {
                Some(if only_moves {
                    C::AtomicInt16CompareExchangeINTEL
                } else {
                    C::Int16AtomicsINTEL
                })
            }
            TypeKind::Float { encoding: Some(encoding), .. }
                if encoding == FPEncoding::BFloat16KHR.0 =>
            {
                by_op(
                    C::AtomicBFloat16AddINTEL,
                    C::AtomicBFloat16MinMaxINTEL,
                    Some(C::AtomicBFloat16LoadStoreINTEL),
                )
            }
            TypeKind::Float { width: 16, .. } => {
                by_op(C::AtomicFloat16AddEXT, C::AtomicFloat16MinMaxEXT, None)
            }
            TypeKind::Float { width: 32, .. } => {
                by_op(C::AtomicFloat32AddEXT, C::AtomicFloat32MinMaxEXT, None)
            }
            TypeKind::Float { width: 64, .. } => {
                by_op(C::AtomicFloat64AddEXT, C::AtomicFloat64MinMaxEXT, None)
            }
            TypeKind::Vector { .. } => Some(C::AtomicFloat16VectorNV),
            _ => None,
        };
        capability.map_or(Ok(()), |capability| self.capability(capability))
    }

    fn non_uniform(&mut self, inst: Use<'_>) -> Result<()> {
        let is_arithmetic = Ops::SUBGROUP_ARITHMETIC.has(inst.op);
        let is_broadcast =
            matches!(inst.op, Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast);
        match *inst.operands {
            [_, Operand::Word(operation), ..] if is_arithmetic => match GroupOperation(operation) {
                GroupOperation::ClusteredReduce => {
                    self.capability(Capability::GroupNonUniformClustered)
                }
                GroupOperation::Reduce
                | GroupOperation::InclusiveScan
                | GroupOperation::ExclusiveScan => {
                    self.capability(Capability::GroupNonUniformArithmetic)
                }
                _ => self.capability(Capability::GroupNonUniformPartitionedEXT),
            },
            [_, _, lane] if is_broadcast && lane.inst().is_some() => {
                self.at_least(Version::V1_5, "a broadcast from an invocation that is not constant")
            }
            _ => Ok(()),
        }
    }

    fn select(&mut self, inst: Use<'_>) -> Result<()> {
        let module = self.module;
        let (Some(ty), Some(condition)) = (inst.ty, self.operand_type(inst, 0)) else {
            return Ok(());
        };
        let is_aggregate =
            matches!(module.type_op(ty), Op::TypeStruct | Op::TypeArray | Op::TypeMatrix);
        if is_aggregate || module.vector_len(ty) != module.vector_len(condition) {
            self.at_least(Version::V1_4, "OpSelect of a composite by one condition")?;
        }
        Ok(())
    }

    fn copy(&mut self, inst: Use<'_>) -> Result<()> {
        let memory = Access::position(inst.op).and_then(|at| inst.operands.get(at..));
        let mut rest = memory.unwrap_or_default();
        Access::take(&mut rest);
        if !rest.is_empty() {
            self.at_least(Version::V1_4, "a copy with memory operands for each side")?;
        }
        Ok(())
    }

    fn bitcast(&mut self, inst: Use<'_>) -> Result<()> {
        let module = self.module;
        let (Some(to), Some(from)) = (inst.ty, self.operand_type(inst, 0)) else {
            return Ok(());
        };
        let mixes = |pointer, vector| {
            module.storage_class(pointer).is_some() && module.vector_len(vector).is_some()
        };
        let is_extended =
            module.extensions.contains(rspv_ir::Extension::SPV_KHR_physical_storage_buffer);
        if (mixes(to, from) || mixes(from, to)) && !is_extended {
            self.at_least(Version::V1_5, "OpBitcast between a pointer and a vector")?;
        }
        Ok(())
    }

    fn dot(&mut self, inst: Use<'_>) -> Result<()> {
        let module = self.module;
        let shape =
            self.operand_type(inst, 0).map(|ty| (module.vector_len(ty), module.scalar_width(ty)));
        self.capability(match shape {
            Some((None, _)) => Capability::DotProductInput4x8BitPacked,
            Some((Some(4), Some(8))) => Capability::DotProductInput4x8Bit,
            _ => Capability::DotProductInputAll,
        })
    }
}

/// Whether `op` gives a float without computing with one.
fn only_makes_bits(op: Op) -> bool {
    matches!(op, Op::Select | OpenCl::Nan)
}

//! Blocks, and what instructions hold besides their operands.

use rspv_ir::entity::entity_impl;

use super::{AttributeList, CallingConvention, List, Module, Opcode, Ordering, Predicate, RmwOp};
use super::{Span, Text, TypeId, Value, ValueId, View, mark};
use crate::fault::{Built, require};

/// A basic block of a module. Those of a function are consecutive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(u32);
entity_impl!(BlockId, "block");

/// A basic block.
pub type Block<'a> = View<'a, BlockId>;

#[derive(Clone, Copy, Default)]
pub(crate) struct BlockData {
    /// Positions of local values. It is empty until the block has its terminator.
    pub instructions: Span,
    pub name: Text,
}

/// The `syncscope` of an atomic instruction; [`Module::sync_scope_name`] spells it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SyncScope(pub u8);

/// The rest of a `call` or an `invoke`.
#[derive(Clone)]
pub(crate) struct Call {
    pub ty: TypeId,
    pub convention: CallingConvention,
    /// `tail` and its kin, as bitcode has them.
    pub markers: u32,
    /// Where an `invoke` goes on, in `Values::literals`.
    pub targets: u32,
    pub attributes: AttributeList,
    pub bundles: Box<[Bundle]>,
}

#[derive(Clone)]
pub(crate) struct Bundle {
    /// In `Module::bundle_tags`.
    pub tag: usize,
    pub inputs: Span,
}

impl Module {
    /// The name of a scope, which is empty for the default, system-wide one.
    pub fn sync_scope_name(&self, scope: SyncScope) -> &str {
        self.sync_scopes.get_index(scope.0.into()).map_or("", |name| name)
    }

    /// Names a block.
    pub fn name_block(&mut self, block: BlockId, name: &str) {
        self.blocks[block].name = self.add_text(name);
    }

    /// Aligns a load, a store, an `alloca` or a symbol.
    pub fn set_alignment(&mut self, value: ValueId, bytes: u64) -> Built<()> {
        let (view, alignment) = (self.view(value), alignment_code(bytes)?);
        if view.symbol().is_some() || view.alignment().is_some() {
            self.values.entry_mut(value).access.alignment = alignment;
        }
        Ok(())
    }
}

/// One more than the logarithm of an alignment.
pub(crate) fn alignment_code(bytes: u64) -> Built<u8> {
    require(bytes.is_power_of_two() && bytes <= 1 << 32, "an alignment is impossible")?;
    Ok(bytes.trailing_zeros() as u8 + 1)
}

impl<'a> Block<'a> {
    #[inline]
    pub(crate) fn data(self) -> &'a BlockData {
        &self.module.blocks[self.id]
    }

    /// The label, which is empty for a numbered block.
    pub fn name(self) -> &'a str {
        self.module.text(self.data().name)
    }

    /// The instructions.
    #[inline]
    pub fn instructions(
        self,
    ) -> impl ExactSizeIterator<Item = Value<'a>> + DoubleEndedIterator + Clone + use<'a> {
        self.data().instructions.range().map(move |position| self.at(ValueId::local(position)))
    }

    /// The last instruction.
    #[inline]
    pub fn terminator(self) -> Option<Value<'a>> {
        self.instructions().next_back()
    }

    /// The targets of its terminator, with repeats.
    #[inline]
    pub fn successors(self) -> impl Iterator<Item = Block<'a>> + Clone + use<'a> {
        self.terminator().into_iter().flat_map(Value::targets)
    }
}

impl<'a> Value<'a> {
    /// Whether a memory access is volatile.
    #[inline]
    pub fn is_volatile(self) -> bool {
        self.entry().marks & mark::VOLATILE != 0
    }

    /// Whether a `cmpxchg` is weak.
    pub fn is_weak(self) -> bool {
        self.opcode() == Some(Opcode::AtomicCmpXchg) && self.entry().marks & mark::SPECIAL != 0
    }

    /// The ordering of an atomic instruction; for a `cmpxchg`, on success.
    #[inline]
    pub fn ordering(self) -> Option<Ordering> {
        Ordering::from_code(self.entry().access.ordering.into())
    }

    #[inline]
    fn variety(self, opcode: Opcode) -> Option<u64> {
        (self.opcode() == Some(opcode)).then_some(self.entry().access.variety.into())
    }

    /// The ordering of a `cmpxchg` on failure.
    pub fn failure_ordering(self) -> Option<Ordering> {
        Ordering::from_code(self.variety(Opcode::AtomicCmpXchg)?)
    }

    /// The scope of an atomic instruction.
    pub fn sync_scope(self) -> SyncScope {
        SyncScope(self.entry().access.scope)
    }

    /// The operation of an `atomicrmw`.
    pub fn rmw_op(self) -> Option<RmwOp> {
        RmwOp::from_code(self.variety(Opcode::AtomicRmw)?)
    }

    /// The condition of a comparison.
    #[inline]
    pub fn predicate(self) -> Option<Predicate> {
        Predicate::from_code(self.variety(Opcode::ICmp).or(self.variety(Opcode::FCmp))?)
    }

    /// The blocks that a terminator leads to (true before false, the default before the cases, and
    /// the normal one before that for exceptions), or that the values of a `phi` come from.
    #[inline(always)]
    pub fn targets(self) -> impl ExactSizeIterator<Item = Block<'a>> + Clone + use<'a> {
        let blocks = match (self.opcode(), self.call()) {
            (Some(Opcode::Br | Opcode::Switch | Opcode::Phi), _) => {
                self.module.values.literals(self.entry().extra)
            }
            (Some(Opcode::Invoke), Some(call)) => self.module.values.literals(call.targets),
            _ => &[],
        };
        blocks.iter().map(move |&block| self.at(BlockId::from_u32(block)))
    }

    /// The values of a `phi`, each with the block that it comes from.
    pub fn incoming(
        self,
    ) -> impl ExactSizeIterator<Item = (Value<'a>, Block<'a>)> + Clone + use<'a> {
        self.operands().zip(self.targets())
    }

    /// The cases of a `switch`, without the default.
    pub fn cases(self) -> impl Iterator<Item = (Value<'a>, Block<'a>)> + Clone + use<'a> {
        self.incoming().skip(1)
    }

    /// The mask of a `shufflevector`, with none for poison.
    pub fn shuffle_mask(self) -> impl Iterator<Item = Option<u64>> + use<'a> {
        let mask = self.operand(2).filter(|_| self.opcode() == Some(Opcode::ShuffleVector));
        let lanes = |mask: Value<'a>| {
            (0..mask.ty().length() as usize).map(move |lane| mask.int_element(lane))
        };
        mask.into_iter().flat_map(lanes)
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    #[inline]
    pub fn indices(self) -> &'a [u32] {
        match self.opcode() {
            Some(Opcode::ExtractValue | Opcode::InsertValue) => {
                self.module.values.literals(self.entry().extra)
            }
            _ => &[],
        }
    }

    #[inline]
    pub(crate) fn call(self) -> Option<&'a Call> {
        let is_call = matches!(self.opcode(), Some(Opcode::Call | Opcode::Invoke));
        is_call.then(|| &self.module.calls[self.entry().extra as usize])
    }

    /// What a call calls: a function, a pointer or inline assembly.
    #[inline]
    pub fn callee(self) -> Option<Value<'a>> {
        self.call().and(self.operands().next_back())
    }

    /// The arguments of a call.
    #[inline]
    pub fn arguments(self) -> List<'a, ValueId> {
        let operands = self.call().and(self.operands().ids().split_last());
        self.module.list(operands.map_or(&[], |(_, arguments)| arguments))
    }

    /// The operand bundles of a call, each with its tag, such as `convergencectrl`.
    pub fn bundles(self) -> impl ExactSizeIterator<Item = (&'a str, List<'a, ValueId>)> + use<'a> {
        let module = self.module;
        let bundles = self.call().map_or(&[][..], |call| &call.bundles).iter();
        bundles.map(|it| {
            (&*module.bundle_tags[it.tag], module.list(&module.values.operands[it.inputs]))
        })
    }
}

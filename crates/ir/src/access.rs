//! The memory operands of loads, stores and copies.

use crate::{Function, Inst, MemoryAccess, Op, Operand, OperandList, Value};

/// One set of memory operands, decoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// The bits of the mask that take no parameter.
    pub flags: MemoryAccess,
    /// In bytes.
    pub alignment: Option<u32>,
    /// The scope of `MakePointerAvailable`.
    pub available: Option<Value>,
    /// The scope of `MakePointerVisible`.
    pub visible: Option<Value>,
    /// The list of `AliasScopeINTEL`.
    pub alias_scopes: Option<Value>,
    /// The list of `NoAliasINTEL`.
    pub no_alias: Option<Value>,
}

/// The bits whose parameter is a value, in the order of the parameters.
const WITH_VALUE: [MemoryAccess; 4] = [
    MemoryAccess::MakePointerAvailable,
    MemoryAccess::MakePointerVisible,
    MemoryAccess::AliasScopeINTELMask,
    MemoryAccess::NoAliasINTELMask,
];

impl Access {
    /// An access with an alignment, where 0 says none, and perhaps `Volatile`.
    pub fn new(alignment: u32, is_volatile: bool) -> Access {
        let flags = if is_volatile { MemoryAccess::Volatile } else { MemoryAccess::None };
        Access { flags, alignment: Some(alignment).filter(|&it| it != 0), ..Access::default() }
    }

    /// Where the memory operands of `op` start, if it is a load, a store or a copy.
    pub fn position(op: Op) -> Option<usize> {
        match op {
            Op::Load => Some(1),
            Op::Store | Op::CopyMemory => Some(2),
            Op::CopyMemorySized => Some(3),
            _ => None,
        }
    }

    /// The set at the start of `operands`, which may be empty.
    #[inline]
    pub fn of(mut operands: &[Operand]) -> Access {
        Access::take(&mut operands)
    }

    /// The sets of a copy's target and of its source. One set alone stands for both.
    pub fn of_copy(mut operands: &[Operand]) -> [Access; 2] {
        let target = Access::take(&mut operands);
        [target, if operands.is_empty() { target } else { Access::of(operands) }]
    }

    /// Takes one set from the front of `operands`.
    #[inline]
    pub fn take(operands: &mut &[Operand]) -> Access {
        let mut flags =
            MemoryAccess(operands.split_off_first().and_then(|it| it.word()).unwrap_or(0));
        let mut parameter = |bit| {
            let is_set = flags.contains(bit);
            flags = flags.without(bit);
            is_set.then(|| operands.split_off_first().copied()).flatten()
        };
        let alignment =
            parameter(MemoryAccess::Aligned).and_then(Operand::word).filter(|&it| it != 0);
        let [available, visible, alias_scopes, no_alias] =
            WITH_VALUE.map(|bit| parameter(bit)?.value());
        Access { flags, alignment, available, visible, alias_scopes, no_alias }
    }

    /// Whether it is `Volatile`.
    #[inline]
    pub fn is_volatile(self) -> bool {
        self.flags.contains(MemoryAccess::Volatile)
    }

    /// The same access, made `Volatile`.
    #[must_use]
    pub fn volatile(self) -> Access {
        Access { flags: self.flags | MemoryAccess::Volatile, ..self }
    }

    /// The same access, no longer `Volatile`.
    #[must_use]
    pub fn not_volatile(self) -> Access {
        Access { flags: self.flags.without(MemoryAccess::Volatile), ..self }
    }

    /// The same access, any multiple of `offset` bytes further on.
    #[must_use]
    pub fn at(self, offset: u64) -> Access {
        let most = 1 << offset.trailing_zeros().min(31);
        Access { alignment: Some(self.alignment.unwrap_or(1).min(most)), ..self }
    }

    /// `head`, and then these memory operands unless they say nothing.
    pub fn after(self, head: &[Operand]) -> OperandList {
        let mut operands = OperandList::from_slice(head);
        if self != Access::default() {
            operands.extend(self.operands());
        }
        operands
    }

    /// The mask and its parameters, even if the mask is empty.
    pub fn operands(self) -> OperandList {
        let values = [self.available, self.visible, self.alias_scopes, self.no_alias];
        let (mut mask, mut operands) = (self.flags, OperandList::new());
        let aligned = (MemoryAccess::Aligned, self.alignment.map(Operand::Word));
        let others = WITH_VALUE.into_iter().zip(values.map(|value| value.map(Operand::Value)));
        for (bit, parameter) in std::iter::once(aligned).chain(others) {
            mask |= parameter.map_or(MemoryAccess::None, |_| bit);
            operands.extend(parameter);
        }
        operands.insert(0, mask.0.into());
        operands
    }
}

impl Function {
    /// The memory operands of a load, a store or the target of a copy.
    #[inline]
    pub fn access(&self, inst: Inst) -> Option<Access> {
        Some(Access::of(self.insts.operands(inst).get(Access::position(self.insts.op(inst))?..)?))
    }

    /// Whether [`Function::access`] is `Volatile`.
    #[inline]
    pub fn is_volatile(&self, inst: Inst) -> bool {
        self.access(inst).is_some_and(Access::is_volatile)
    }

    /// Changes what [`Function::access`] gives.
    pub fn change_access(&mut self, inst: Inst, change: impl FnOnce(Access) -> Access) {
        let position = Access::position(self.insts.op(inst));
        let Some((head, mut rest)) =
            position.and_then(|at| self.insts.operands(inst).split_at_checked(at))
        else {
            return;
        };
        let (mut operands, access) =
            (OperandList::from_slice(head), change(Access::take(&mut rest)));
        if access != Access::default() || !rest.is_empty() {
            operands.extend(access.operands());
        }
        operands.extend_from_slice(rest);
        self.insts.set_operands(inst, &operands);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::entity::EntityRef;
    use crate::{Global, operands};

    #[test]
    fn a_copy_has_one_set_for_both_sides_or_one_for_each() {
        let scope = Global::new(3);
        let mask =
            MemoryAccess::Volatile | MemoryAccess::Aligned | MemoryAccess::MakePointerAvailable;
        let both = operands![mask.0, 8, scope, MemoryAccess::Aligned.0, 2];
        let [target, source] = Access::of_copy(&both);
        assert_eq!(target, Access { available: Some(scope.into()), ..Access::new(8, true) });
        assert_eq!(source, Access::new(2, false));
        assert_eq!(Access::of_copy(&both[..3]), [target; 2]);
        assert_eq!(target.operands()[..], both[..3]);
    }
}

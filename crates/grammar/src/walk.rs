//! Says what each operand of an instruction is, given the ones before it.

use crate::OperandKind::{self, *};
use crate::{EnumKind, Enumerant, Op, OperandInfo, Quantifier};

/// A walk over the operands of one instruction, for decoders and encoders alike.
///
/// Take the next kind from the iterator, read or write that operand, and pass its first word to
/// [`saw`](Self::saw). Pairs come as their two halves, and a case of `OpSwitch` as a
/// `LiteralContextDependentNumber` and an `IdRef`.
#[derive(Clone, Debug)]
pub struct OperandWalk {
    operands: &'static [OperandInfo],
    /// The parameters of the latest enumerant, which come before `operands`.
    parameters: &'static [OperandInfo],
    /// The latest mask, and those of its bits whose parameters are still to come.
    mask: (EnumKind, u32),
    /// The kinds of the halves of a pair, and how many halves are still to come.
    halves: ([OperandKind; 2], u64),
    /// False if the last three hold nothing, as they do for most operands.
    may_digress: bool,
}

impl OperandWalk {
    /// A walk over `operands`, which an instruction or an enumerant takes.
    #[inline]
    pub fn new(operands: &'static [OperandInfo]) -> Self {
        let (mask, halves) = ((EnumKind(0), 0), ([IdRef; 2], 0));
        OperandWalk { operands, parameters: &[], mask, halves, may_digress: false }
    }

    /// Notes the value of the operand just taken, which may call for more operands.
    #[inline(always)]
    pub fn saw(&mut self, kind: OperandKind, word: u32) {
        match kind {
            Enum(kind) if kind.is_mask() => self.mask = (kind, word),
            Enum(kind) => self.expect_parameters(kind, word),
            LiteralPairCount => self.halves = ([IdRef, LiteralInteger], 2 * u64::from(word)),
            LiteralSpecConstantOpInteger => self.continue_as(Op(word)),
            _ => return,
        }
        self.may_digress = true;
    }

    /// Goes on with the operands of `op`, as `OpExtInst` does. An unknown one changes nothing.
    #[inline]
    pub fn continue_as(&mut self, op: Op) {
        if let Some(info) = op.info() {
            self.operands = info.operands();
        }
    }

    /// Whether the instruction may end here.
    #[inline(always)]
    pub fn is_complete(&mut self) -> bool {
        let required = |list: &[OperandInfo]| {
            list.first().is_some_and(|next| next.quantifier == Quantifier::One)
        };
        if self.may_digress {
            self.load_mask_parameters();
            if self.halves.1 > 0 || required(self.parameters) {
                return false;
            }
        }
        !required(self.operands)
    }

    #[inline(always)]
    fn expect_parameters(&mut self, kind: EnumKind, value: u32) {
        if let Some(parameters @ [_, ..]) = kind.enumerant(value).map(Enumerant::parameters) {
            self.parameters = parameters;
        }
    }

    #[inline(always)]
    fn load_mask_parameters(&mut self) {
        while let ((kind, bits @ 1..), []) = (self.mask, self.parameters) {
            let lowest = 1 << bits.trailing_zeros();
            self.mask.1 ^= lowest;
            self.expect_parameters(kind, lowest);
        }
    }
}

impl Iterator for OperandWalk {
    type Item = OperandKind;

    // Inlined, the whole walk lives in registers.
    #[inline(always)]
    fn next(&mut self) -> Option<OperandKind> {
        if self.may_digress {
            if let ([first, second], left @ 1..) = self.halves {
                self.halves.1 -= 1;
                return Some(if left % 2 == 0 { first } else { second });
            }
            self.load_mask_parameters();
            self.may_digress = !self.parameters.is_empty();
        }
        let kind =
            if self.may_digress { take(&mut self.parameters)? } else { take(&mut self.operands)? };
        let halves = match kind {
            PairLiteralIntegerIdRef => [LiteralContextDependentNumber, IdRef],
            PairIdRefLiteralInteger => [IdRef, LiteralInteger],
            PairIdRefIdRef => [IdRef, IdRef],
            _ => return Some(kind),
        };
        (self.halves, self.may_digress) = ((halves, 1), true);
        Some(halves[0])
    }
}

/// The first kind of `list`, which stays there if it repeats.
#[inline(always)]
fn take(list: &mut &'static [OperandInfo]) -> Option<OperandKind> {
    let (first, rest) = list.split_first()?;
    if first.quantifier != Quantifier::Many {
        *list = rest;
    }
    Some(first.kind)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{LoopControl, MemoryAccess};

    fn walk(op: Op, words: &[u32]) -> (Vec<OperandKind>, bool) {
        let mut walk = OperandWalk::new(op.info().unwrap().operands());
        let step = |&word| {
            let kind = walk.next().unwrap();
            walk.saw(kind, word);
            kind
        };
        (words.iter().map(step).collect(), walk.is_complete())
    }

    #[test]
    fn parameters_follow_a_mask_from_its_lowest_bit() {
        let mask =
            MemoryAccess::Volatile | MemoryAccess::Aligned | MemoryAccess::MakePointerVisible;
        let kinds = vec![IdRef, Enum(MemoryAccess::KIND), LiteralInteger, IdScope];
        assert_eq!(walk(Op::Load, &[1, mask.0, 4, 2]), (kinds, true));
        assert!(!walk(Op::Load, &[1, mask.0, 4]).1);
    }

    #[test]
    fn a_count_calls_for_that_many_pairs() {
        let mask = LoopControl::DependencyArrayINTEL | LoopControl::PipelineEnableINTEL;
        let (kinds, complete) = walk(Op::LoopControlINTEL, &[mask.0, 1, 9, 0, 1]);
        assert_eq!(kinds[1..], [LiteralPairCount, IdRef, LiteralInteger, LiteralInteger]);
        assert!(complete);
    }

    #[test]
    fn half_a_pair_is_incomplete() {
        assert!(!walk(Op::Phi, &[1, 2, 3]).1);
    }
}

//! Says what each operand of an instruction is, given the ones before it.

use crate::{EnumKind, Op, OperandInfo, OperandKind, Quantifier};

/// A walk over the operands of one instruction, for decoders and encoders alike.
///
/// Take the next kind from the iterator, read or write that operand, and pass its first word to
/// [`saw`](Self::saw). Pairs come as their two halves, and a case of `OpSwitch` as a
/// `LiteralContextDependentNumber` and an `IdRef`.
#[derive(Clone, Debug)]
pub struct OperandWalk {
    operands: &'static [OperandInfo],
    parameters: &'static [OperandInfo],
    /// The bits of a mask whose parameters are still to come.
    mask: Option<(EnumKind, u32)>,
    second_half: Option<OperandKind>,
    counted_pairs: u32,
}

impl OperandWalk {
    /// A walk over `operands`, which an instruction or an enumerant takes.
    #[inline]
    pub fn new(operands: &'static [OperandInfo]) -> Self {
        OperandWalk {
            operands,
            parameters: &[],
            mask: None,
            second_half: None,
            counted_pairs: 0,
        }
    }

    /// Notes the value of the operand just taken, which may call for more operands.
    #[inline]
    pub fn saw(&mut self, kind: OperandKind, word: u32) {
        match kind {
            OperandKind::Enum(kind) if kind.is_mask() => self.mask = Some((kind, word)),
            OperandKind::Enum(kind) => self.expect_parameters(kind, word),
            OperandKind::LiteralPairCount => self.counted_pairs = word,
            OperandKind::LiteralSpecConstantOpInteger => self.continue_as(Op(word)),
            _ => {}
        }
    }

    /// Goes on with the operands of `op`, as `OpExtInst` does. An unknown one changes nothing.
    pub fn continue_as(&mut self, op: Op) {
        if let Some(info) = op.info() {
            self.operands = info.operands();
        }
    }

    /// Whether the instruction may end here.
    #[inline]
    pub fn is_complete(&mut self) -> bool {
        self.load_mask_parameters();
        let required = |list: &[OperandInfo]| {
            list.first()
                .is_some_and(|next| next.quantifier == Quantifier::One)
        };
        self.second_half.is_none()
            && self.counted_pairs == 0
            && !required(self.parameters)
            && !required(self.operands)
    }

    fn expect_parameters(&mut self, kind: EnumKind, value: u32) {
        let parameters = kind
            .enumerant(value)
            .map(|enumerant| enumerant.parameters());
        if let Some(parameters) = parameters.filter(|parameters| !parameters.is_empty()) {
            self.parameters = parameters;
        }
    }

    #[inline]
    fn load_mask_parameters(&mut self) {
        while let (Some((kind, bits @ 1..)), []) = (self.mask, self.parameters) {
            let lowest = 1 << bits.trailing_zeros();
            self.mask = Some((kind, bits ^ lowest));
            self.expect_parameters(kind, lowest);
        }
    }

    #[inline]
    fn next_whole(&mut self) -> Option<OperandKind> {
        if self.counted_pairs > 0 {
            self.counted_pairs -= 1;
            return Some(OperandKind::PairIdRefLiteralInteger);
        }
        self.load_mask_parameters();
        let list = if self.parameters.is_empty() {
            &mut self.operands
        } else {
            &mut self.parameters
        };
        let (first, rest) = list.split_first()?;
        if first.quantifier != Quantifier::Many {
            *list = rest;
        }
        Some(first.kind)
    }
}

impl Iterator for OperandWalk {
    type Item = OperandKind;

    #[inline]
    fn next(&mut self) -> Option<OperandKind> {
        use OperandKind::*;
        if let Some(kind) = self.second_half.take() {
            return Some(kind);
        }
        let (first, second) = match self.next_whole()? {
            PairLiteralIntegerIdRef => (LiteralContextDependentNumber, IdRef),
            PairIdRefLiteralInteger => (IdRef, LiteralInteger),
            PairIdRefIdRef => (IdRef, IdRef),
            single => return Some(single),
        };
        self.second_half = Some(second);
        Some(first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{LoopControl, MemoryAccess};
    use OperandKind::*;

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
        assert_eq!(
            kinds[1..],
            [LiteralPairCount, IdRef, LiteralInteger, LiteralInteger]
        );
        assert!(complete);
    }

    #[test]
    fn half_a_pair_is_incomplete() {
        assert!(!walk(Op::Phi, &[1, 2, 3]).1);
    }
}

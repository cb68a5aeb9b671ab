//! DWARF expressions: taking them apart, and turning those of addresses into those of values.

use super::dwarf::op;
use super::{Datum, Field, Graph, Kind, Node};
use smallvec::SmallVec;

/// One step of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    /// Its `DW_OP_*` number.
    pub code: u64,
    operands: [u64; 2],
}

impl Operation {
    /// The operation with as many of `operands` as it takes, and zeros for any that are missing.
    pub fn new(code: u64, operands: impl IntoIterator<Item = u64>) -> Operation {
        let mut operation = Operation { code, operands: [0; 2] };
        let taken = &mut operation.operands[..arity(code)];
        taken.iter_mut().zip(operands).for_each(|(slot, operand)| *slot = operand);
        operation
    }

    /// Its operands.
    pub fn operands(&self) -> &[u64] {
        &self.operands[..arity(self.code)]
    }

    /// Whether it has a signed operand.
    pub fn is_signed(&self) -> bool {
        matches!(self.code, op::CONSTS | op::BREG0..=op::BREG31 | op::BREGX)
    }

    /// Splits off the fragment that `steps` may end in.
    pub fn split_fragment(steps: &[Operation]) -> (&[Operation], Option<Operation>) {
        match steps {
            [rest @ .., last] if last.code == op::FRAGMENT => (rest, Some(*last)),
            _ => (steps, None),
        }
    }

    /// `steps` without the `constu, swap, xderef` at their end, by which clang names the address
    /// space of a variable rather than loads from it.
    pub fn without_address_space(steps: &[Operation]) -> &[Operation] {
        match steps {
            [rest @ .., a, b, c]
                if [a.code, b.code, c.code] == [op::CONSTU, op::SWAP, op::XDEREF] =>
            {
                rest
            }
            _ => steps,
        }
    }
}

fn arity(code: u64) -> usize {
    use op::*;
    match code {
        FRAGMENT | CONVERT | BREGX | BIT_PIECE | EXTRACT_SIGNED | EXTRACT_UNSIGNED => 2,
        CONSTU | CONSTS | PICK | PLUS_UCONST | BREG0..=BREG31 | REGX | DEREF_SIZE | XDEREF_SIZE => {
            1
        }
        TAG_OFFSET | ENTRY_VALUE | ARG => 1,
        _ => 0,
    }
}

/// The steps of an expression node.
pub fn operations(graph: &Graph, expression: Node) -> SmallVec<[Operation; 4]> {
    let mut words = graph.list(expression, Field::Elements).iter().filter_map(|word| word.number());
    std::iter::from_fn(|| Some(Operation::new(words.next()?, &mut words))).collect()
}

impl Graph {
    /// Stores the elements of an expression.
    pub fn add_operations(&mut self, steps: impl IntoIterator<Item = Operation>) -> Datum {
        let words = |step: Operation| {
            std::iter::once(step.code).chain(step.operands).take(1 + arity(step.code))
        };
        self.add_list(steps.into_iter().flat_map(words))
    }

    /// A new expression.
    pub fn add_expression(&mut self, steps: impl IntoIterator<Item = Operation>) -> Node {
        let elements = self.add_operations(steps);
        self.add(Kind::Expression, &[(Field::Elements, elements)])
    }

    /// The expression for the contents of memory that was declared with `declared`, or for the
    /// `part` of it with that offset and size in bits. There is none if the variable is elsewhere.
    pub fn contents_of(&mut self, declared: Node, part: Option<(u64, u64)>) -> Option<Node> {
        let steps = operations(self, declared);
        let (address, fragment) = Operation::split_fragment(&steps);
        if !Operation::without_address_space(address).is_empty() {
            return None;
        }
        let base = fragment.map_or(0, |fragment| fragment.operands[0]);
        let part = part
            .map(|(offset, size)| Operation::new(op::FRAGMENT, [base.wrapping_add(offset), size]));
        Some(self.add_expression(part.or(fragment)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contents_keep_the_fragment_and_lose_the_address_space() {
        let mut graph = Graph::default();
        let steps = [op::CONSTU, op::SWAP, op::XDEREF, op::FRAGMENT];
        let declared = graph.add_expression(steps.map(|code| Operation::new(code, [64, 32])));
        let part = graph.contents_of(declared, Some((8, 16))).unwrap();
        assert_eq!(operations(&graph, part)[..], [Operation::new(op::FRAGMENT, [72, 16])]);
        let indirect = graph.add_expression([Operation::new(op::DEREF, [])]);
        assert_eq!(graph.contents_of(indirect, None), None);
    }
}

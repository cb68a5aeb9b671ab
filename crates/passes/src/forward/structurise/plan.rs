//! The blocks of a structured function, before any instruction has moved there.

use rspv_ir::entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;

use super::graph::{Graph, Node};

/// A block of the structured function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Piece(u32);
entity_impl!(Piece);

#[derive(Clone, Copy)]
pub enum Step {
    /// Run the instructions of this node, all but its terminator.
    Run(Node),
    /// Record the node that this invocation is on its way to.
    Aim(Node),
    /// Record the outgoing edge that the next dispatcher is to take.
    Enter(u32),
}

#[derive(Default)]
pub enum Exit {
    #[default]
    Unreachable,
    Jump(Piece),
    /// The node's own terminator, with one arm for each of its outgoing edges.
    Terminator {
        node: Node,
        arms: SmallVec<[Piece; 2]>,
        merge: Option<Piece>,
    },
    /// Go to `taken` if the invocation is on its way to `target`.
    Guard {
        target: Node,
        taken: Piece,
        skipped: Piece,
        merge: Option<Piece>,
    },
    Loop {
        header: Node,
        body: Piece,
        next: Piece,
        merge: Piece,
    },
}

#[derive(Default)]
pub struct PieceData {
    pub steps: SmallVec<[Step; 2]>,
    pub exit: Exit,
}

#[derive(Default)]
pub struct Plan {
    pub pieces: PrimaryMap<Piece, PieceData>,
    /// The pieces in use, each after those that dominate it.
    pub order: Vec<Piece>,
}

impl Plan {
    pub fn add(&mut self) -> Piece {
        self.pieces.push(PieceData::default())
    }

    /// Lets a branch go straight to where an empty arm leads, where SPIR-V allows that.
    pub fn bypass_empty_arms(&mut self, graph: &Graph) {
        let mut unused = SecondaryMap::new();
        for &piece in &self.order {
            let mut exit = std::mem::take(&mut self.pieces[piece].exit);
            if let Exit::Terminator { node, arms, merge } = &mut exit {
                let mut only_leaves_loop = true;
                for arm in arms {
                    let next = self
                        .leads_to(*arm)
                        .filter(|&next| Some(next) == *merge || !graph.nodes[*node].is_switch);
                    only_leaves_loop &= next.is_some() && next != *merge;
                    unused[*arm] = next.is_some();
                    *arm = next.unwrap_or(*arm);
                }
                // A choice between `break` and `continue` is no selection.
                merge
                    .take_if(|_| only_leaves_loop)
                    .into_iter()
                    .for_each(|merge| unused[merge] = true);
            }
            self.pieces[piece].exit = exit;
        }
        self.order.retain(|&piece| !unused[piece]);
    }

    /// The merge or continue target that `piece` does nothing but jump to.
    fn leads_to(&self, piece: Piece) -> Option<Piece> {
        let PieceData { steps, exit: Exit::Jump(next) } = &self.pieces[piece] else {
            return None;
        };
        (steps.is_empty() && !matches!(self.pieces[*next].exit, Exit::Loop { .. })).then_some(*next)
    }
}

//! A function's control-flow graph.

use crate::{Block, Function, side_table};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

type Edges = SecondaryMap<Block, SmallVec<[Block; 4]>>;

/// The edges between the reachable blocks, each edge once.
#[derive(Clone, Debug, Default)]
pub struct Cfg {
    successors: Edges,
    predecessors: Edges,
    order: Vec<Block>,
    /// The depth-first tree: each block in preorder, with the index of its parent.
    pub(crate) tree: Vec<(Block, u32)>,
    /// How many blocks there are, the unreachable ones too.
    pub(crate) count: usize,
}

impl Cfg {
    /// The graph of `func` as it is now.
    pub fn new(func: &Function) -> Cfg {
        Cfg::from_edges(func.blocks.len(), func.entry(), |block| func.successors(block))
    }

    /// The graph that `successors` spans from `entry`, among blocks numbered below `count`.
    pub fn from_edges<I: Iterator<Item = Block>>(
        count: usize,
        entry: Option<Block>,
        mut successors: impl FnMut(Block) -> I,
    ) -> Cfg {
        let mut cfg = Cfg {
            successors: side_table(count),
            predecessors: side_table(count),
            order: Vec::with_capacity(count),
            tree: Vec::with_capacity(count),
            count,
        };
        let mut seen: SecondaryMap<Block, bool> = side_table(count);
        // Each frame is a block's index in the tree, and how many of its successors remain.
        let mut stack: Vec<(u32, usize)> = Vec::with_capacity(count);
        let mut next = entry;
        loop {
            if let Some(block) = next.take().filter(|&block| !seen[block]) {
                seen[block] = true;
                successors(block).for_each(|target| cfg.add_edge(block, target));
                let parent = stack.last().map_or(0, |frame| frame.0);
                stack.push((cfg.tree.len() as u32, cfg.successors[block].len()));
                cfg.tree.push((block, parent));
            }
            let Some((index, remaining)) = stack.last_mut() else {
                break;
            };
            let block = cfg.tree[*index as usize].0;
            if let Some(last) = remaining.checked_sub(1) {
                // The last successor first, so that the reversed order has them as written.
                *remaining = last;
                next = Some(cfg.successors[block][last]);
            } else {
                cfg.order.push(block);
                stack.pop();
            }
        }
        cfg.order.reverse();
        cfg
    }

    fn add_edge(&mut self, from: Block, to: Block) {
        // A block's edges are added together, so a repeat is always the latest predecessor.
        if self.predecessors[to].last() != Some(&from) {
            self.predecessors[to].push(from);
            self.successors[from].push(to);
        }
    }

    /// The blocks that `block` branches to.
    pub fn successors(&self, block: Block) -> &[Block] {
        &self.successors[block]
    }

    /// The reachable blocks that branch to `block`.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }

    /// The reachable blocks in reverse postorder, which puts each after its dominators.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// Whether a path leads from the entry to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.order.first() == Some(&block) || !self.predecessors[block].is_empty()
    }
}

//! The dominator tree, by the Semi-NCA algorithm, without recursion.

use crate::{Block, Cfg, side_table};
use cranelift_entity::SecondaryMap;

/// Which blocks every path from the entry to a block must pass.
#[derive(Clone, Debug, Default)]
pub struct Dominators {
    nodes: SecondaryMap<Block, TreeNode>,
}

#[derive(Clone, Copy, Debug, Default)]
struct TreeNode {
    parent: Option<Block>,
    /// The subtree has the numbers `first..first + size`; an unreachable block has size 0.
    first: u32,
    size: u32,
}

impl Dominators {
    /// The tree of `cfg`.
    pub fn new(cfg: &Cfg) -> Dominators {
        let parents = immediate_dominators(cfg);
        let mut sizes = vec![1; parents.len()];
        for index in (1..parents.len()).rev() {
            sizes[parents[index]] += sizes[index];
        }
        let mut nodes: SecondaryMap<Block, TreeNode> = side_table(cfg.count);
        let mut next_free = vec![0; parents.len()];
        for (index, &(block, _)) in cfg.tree.iter().enumerate() {
            let first = next_free[parents[index]];
            next_free[parents[index]] += sizes[index];
            next_free[index] = first + 1;
            let parent = (index > 0).then(|| cfg.tree[parents[index]].0);
            nodes[block] = TreeNode { parent, first, size: sizes[index] };
        }
        Dominators { nodes }
    }

    /// The nearest other block that dominates `block`.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// Whether `above` dominates `below`. A reachable block dominates itself.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (above, below) = (self.nodes[above], self.nodes[below]);
        below.size > 0 && (above.first..above.first + above.size).contains(&below.first)
    }
}

/// Each block's immediate dominator, both as indices into the depth-first tree.
fn immediate_dominators(cfg: &Cfg) -> Vec<usize> {
    let mut index_of: SecondaryMap<Block, usize> = side_table(cfg.count);
    for (index, &(block, _)) in cfg.tree.iter().enumerate() {
        index_of[block] = index;
    }
    let mut parents: Vec<usize> = cfg.tree.iter().map(|&(_, parent)| parent as usize).collect();
    let mut semi: Vec<usize> = (0..parents.len()).collect();
    let mut forest = Forest { ancestor: parents.clone(), lowest: semi.clone(), path: Vec::new() };
    for index in (1..parents.len()).rev() {
        for &predecessor in cfg.predecessors(cfg.tree[index].0) {
            semi[index] = semi[index].min(forest.lowest_above(index_of[predecessor], index));
        }
        forest.lowest[index] = semi[index];
    }
    for index in 1..parents.len() {
        while parents[index] > semi[index] {
            parents[index] = parents[parents[index]];
        }
    }
    parents
}

/// The part of the depth-first tree that is already processed, with path compression.
struct Forest {
    ancestor: Vec<usize>,
    lowest: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The lowest semidominator on the path up from `start`, among nodes after `current`.
    fn lowest_above(&mut self, start: usize, current: usize) -> usize {
        let mut node = start;
        while node > current && self.ancestor[node] > current {
            self.path.push(node);
            node = self.ancestor[node];
        }
        while let Some(below) = self.path.pop() {
            self.lowest[below] = self.lowest[below].min(self.lowest[node]);
            self.ancestor[below] = self.ancestor[node];
            node = below;
        }
        self.lowest[start]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cranelift_entity::EntityRef;

    fn graph(edges: &[[usize; 2]], without: Option<usize>) -> Cfg {
        let targets = |block: Block| {
            let all = edges[block.index()].into_iter();
            all.filter(move |&target| Some(target) != without).map(Block::new)
        };
        Cfg::from_edges(edges.len(), (without != Some(0)).then(|| Block::new(0)), targets)
    }

    #[test]
    fn a_block_dominates_exactly_those_that_its_removal_cuts_off() {
        let mut state = 1u64;
        let mut random = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % 12
        };
        for _ in 0..300 {
            let edges: Vec<_> = (0..12).map(|_| [random(), random()]).collect();
            let cfg = graph(&edges, None);
            let tree = Dominators::new(&cfg);
            for &above in cfg.order() {
                let rest = graph(&edges, Some(above.index()));
                for &below in cfg.order() {
                    assert_eq!(
                        tree.dominates(above, below),
                        !rest.is_reachable(below),
                        "{edges:?}"
                    );
                }
            }
        }
    }
}

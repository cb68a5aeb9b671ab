//! Finds where variables need phis: at the iterated dominance frontiers of their stores.
//!
//! Many variables in a loop with many latches need a phi operand for each pair. So the search has a
//! budget in proportion to the function, and past that the costly variables stay in memory.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Block, Cfg, Dominators, Inst};
use smallvec::SmallVec;

/// The steps allowed for each instruction, and besides.
const STEPS_PER_INSTRUCTION: usize = 16;
const SPARE_STEPS: usize = 1 << 12;
/// Where the budget does not do for all variables: the steps of one that is promoted all the same.
const FEW_STEPS: usize = 32;

/// A variable that some block loads before it stores it.
pub struct Demand<'a> {
    pub variable: Inst,
    pub stored_in: &'a [Block],
    pub may_stay: bool,
}

type Frontiers = SecondaryMap<Block, SmallVec<[Block; 2]>>;

/// Each variable with each block where it needs a phi, and the variables that stay in memory. The
/// function has `size` instructions.
pub fn place(
    cfg: &Cfg,
    dominators: &Dominators,
    demands: &[Demand<'_>],
    size: usize,
) -> (Vec<(Inst, Block)>, Vec<Inst>) {
    let budget = size * STEPS_PER_INSTRUCTION + SPARE_STEPS;
    let limit = |may_stay, steps| if may_stay { steps } else { usize::MAX };
    let frontiers = frontiers(cfg, dominators, limit(demands.iter().all(|it| it.may_stay), budget));
    let Some(frontiers) = frontiers else {
        return (Vec::new(), demands.iter().map(|demand| demand.variable).collect());
    };
    let search =
        || Search { cfg, frontiers: &frontiers, latest: SecondaryMap::new(), joins: Vec::new() };
    let (mut all, mut left) = (search(), budget);
    if demands.iter().all(|demand| all.add(demand, &mut left)) {
        return (all.joins, Vec::new());
    }
    let mut cheap = search();
    let costly = demands.iter().filter(|it| !cheap.add(it, &mut limit(it.may_stay, FEW_STEPS)));
    let costly = costly.map(|demand| demand.variable).collect();
    (cheap.joins, costly)
}

/// Gives up after `budget` steps, as it may in a very deep nest of loops.
fn frontiers(cfg: &Cfg, dominators: &Dominators, mut budget: usize) -> Option<Frontiers> {
    let mut frontiers = Frontiers::new();
    for &join in cfg.order() {
        for &predecessor in cfg.predecessors(join) {
            let mut above = Some(predecessor);
            while let Some(block) = above
                && above != dominators.parent(join)
                && frontiers[block].last() != Some(&join)
            {
                budget = budget.checked_sub(1)?;
                frontiers[block].push(join);
                above = dominators.parent(block);
            }
        }
    }
    Some(frontiers)
}

struct Search<'a> {
    cfg: &'a Cfg,
    frontiers: &'a Frontiers,
    /// The variable that last got a phi in each block.
    latest: SecondaryMap<Block, Option<Inst>>,
    joins: Vec<(Inst, Block)>,
}

impl Search<'_> {
    /// Adds the joins of one variable, unless that takes more steps than are `left`.
    fn add(&mut self, demand: &Demand<'_>, left: &mut usize) -> bool {
        let (before, mut pending) = (self.joins.len(), demand.stored_in.to_vec());
        while let Some(block) = pending.pop() {
            for &join in &self.frontiers[block] {
                let is_new = self.latest[join].replace(demand.variable) != Some(demand.variable);
                let steps = if is_new { self.cfg.predecessors(join).len() } else { 1 };
                let Some(rest) = left.checked_sub(steps) else {
                    self.joins.truncate(before);
                    return false;
                };
                *left = rest;
                if is_new {
                    self.joins.push((demand.variable, join));
                    pending.push(join);
                }
            }
        }
        true
    }
}

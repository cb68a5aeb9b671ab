//! Where a value may be used, and what a phi must list.

use rspv_ir::entity::EntityRef;
use rspv_ir::{Cfg, Dominators};

use crate::fault::{Built, require};
use crate::{Block, Opcode, Value, ValueId};

/// The shape of one function. Most uses are in their own block, so each part is made when first asked for.
#[derive(Default)]
pub(super) struct Flow {
    first_block: usize,
    locals: std::ops::Range<usize>,
    /// The position after the entry block's last instruction.
    entry_end: usize,
    /// The position of each block's first instruction.
    starts: Vec<usize>,
    tree: Option<(Cfg, Dominators)>,
    /// Each edge as its target and its source, sorted.
    edges: Vec<(usize, usize)>,
    incoming: Vec<(usize, ValueId)>,
}

impl Flow {
    pub fn start(&mut self, function: Value<'_>) {
        self.starts.clear();
        self.starts.extend(function.blocks().map(|block| block.data().instructions.range().start));
        self.first_block = function.blocks().next().map_or(0, |entry| entry.id.index());
        self.locals = function.locals();
        self.entry_end = self.starts.get(1).copied().unwrap_or(self.locals.end);
        self.tree = None;
        self.edges.clear();
    }

    #[inline]
    pub fn check(
        &mut self,
        function: Value<'_>,
        block: Block<'_>,
        instruction: Value<'_>,
    ) -> Built<()> {
        let (own, position) = (self.number(block), instruction.id.position());
        if instruction.opcode() == Some(Opcode::Phi) {
            return self.check_phi(function, own, instruction);
        }
        let leads_in = |target: Block<'_>| (1..self.starts.len()).contains(&self.number(target));
        require(
            instruction.targets().all(leads_in),
            "a branch leads to the entry block, or out of its function",
        )?;
        for &operand in instruction.operands().ids() {
            self.check_use(function, operand, own, position)?;
        }
        for (_, mut inputs) in instruction.bundles() {
            inputs.try_for_each(|input| self.check_use(function, input.id, own, position))?;
        }
        Ok(())
    }

    #[inline]
    fn number(&self, block: Block<'_>) -> usize {
        block.id.index().wrapping_sub(self.first_block)
    }

    /// Checks a use in `block`, just before `position`.
    #[inline(always)]
    fn check_use(
        &mut self,
        function: Value<'_>,
        value: ValueId,
        block: usize,
        position: usize,
    ) -> Built<()> {
        let defined = value.position();
        let is_near = (self.locals.start..position).contains(&defined)
            && (defined < self.entry_end || defined >= self.starts[block]);
        if is_near || !value.is_local() {
            return Ok(());
        }
        require(self.locals.contains(&defined), "a value is used outside its function")?;
        let home = self.starts.partition_point(|&start| start <= defined).saturating_sub(1);
        let (cfg, dominators) = self.tree(function);
        let [home, block] = [home, block].map(rspv_ir::Block::new);
        let dominates =
            home != block && cfg.is_reachable(home) && dominators.dominates(home, block);
        require(
            dominates || !cfg.is_reachable(block),
            "a value is used where it may not have been computed",
        )
    }

    fn tree(&mut self, function: Value<'_>) -> &(Cfg, Dominators) {
        let (first, count) = (self.first_block, self.starts.len());
        self.tree.get_or_insert_with(|| {
            let cfg = Cfg::from_edges(count, Some(rspv_ir::Block::new(0)), |block| {
                let targets = function.at(crate::BlockId::new(first + block.index())).successors();
                let numbers = targets.map(move |target| target.id.index().wrapping_sub(first));
                numbers.filter(move |&number| number < count).map(rspv_ir::Block::new)
            });
            let dominators = Dominators::new(&cfg);
            (cfg, dominators)
        })
    }

    fn check_phi(&mut self, function: Value<'_>, block: usize, phi: Value<'_>) -> Built<()> {
        let position = phi.id.position();
        let follows_phis = position == self.starts[block]
            || phi.at(ValueId::local(position - 1)).opcode() == Some(Opcode::Phi);
        require(follows_phis, "a phi follows another instruction")?;
        let mut incoming = std::mem::take(&mut self.incoming);
        incoming.clear();
        incoming.extend(phi.incoming().map(|(value, from)| (self.number(from), value.id)));
        incoming.sort_unstable();
        let sources = self.edges_to(function, block).iter().map(|edge| edge.1);
        require(
            sources.eq(incoming.iter().map(|it| it.0)),
            "a phi does not have one value for each edge to its block",
        )?;
        let agree =
            incoming.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1);
        require(agree, "a phi has two values for one block")?;
        for &(from, value) in &incoming {
            let end = self.starts.get(from + 1).copied().unwrap_or(self.locals.end);
            self.check_use(function, value, from, end)?;
        }
        self.incoming = incoming;
        Ok(())
    }

    fn edges_to(&mut self, function: Value<'_>, block: usize) -> &[(usize, usize)] {
        if self.edges.is_empty() {
            let first = self.first_block;
            for (source, own) in function.blocks().enumerate() {
                self.edges.extend(
                    own.successors().map(|target| (target.id.index().wrapping_sub(first), source)),
                );
            }
            // The last entry marks the table as made.
            self.edges.push((usize::MAX, 0));
            self.edges.sort_unstable();
        }
        let rest = &self.edges[self.edges.partition_point(|edge| edge.0 < block)..];
        &rest[..rest.partition_point(|edge| edge.0 == block)]
    }
}

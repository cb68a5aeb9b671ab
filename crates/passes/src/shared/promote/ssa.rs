//! Replaces variables that are only loaded and stored by SSA values.

use rspv_ir::debug::Debug;
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Block, Builder, Cfg, Dominators, Inst, Op, OpExt, Operand, OperandList, Site, Type, Value,
    operands,
};
use smallvec::SmallVec;

use super::phis::{self, Demand};
use super::{is_lifetime_marker, moved_type, variable};
use crate::shared::simplify::{Substitution, remove_dead, remove_trivial_phis};

#[derive(Clone)]
struct Slot {
    ty: Type,
    /// What it holds where the walk of the dominator tree stands.
    current: Value,
    stored_in: SmallVec<[Block; 2]>,
    /// Whether some block loads it before storing it. If none does, it needs no phi.
    crosses_blocks: bool,
    /// For each debug record that declares it: the variable and expression of its value, and where.
    declared: SmallVec<[([Operand; 2], Site); 1]>,
}

type Slots = SecondaryMap<Inst, Option<Box<Slot>>>;

struct NewPhi {
    variable: Inst,
    phi: Inst,
    incoming: OperandList,
}

/// Returns whether there was any such variable.
pub fn promote_variables(builder: &mut Builder<'_>) -> bool {
    let mut slots = find_slots(builder);
    if slots.values().all(Option::is_none) {
        return false;
    }
    let cfg = Cfg::new(builder.func);
    let dominators = Dominators::new(&cfg);
    let joins = joins(builder, &mut slots, &cfg, &dominators);
    if slots.values().all(Option::is_none) {
        return false;
    }
    let mut renamer = Renamer {
        builder,
        slots,
        phis: Vec::new(),
        phis_in: SecondaryMap::new(),
        loaded: Substitution::default(),
        undo: Vec::new(),
    };
    renamer.place_phis(joins);
    renamer.walk(&cfg, &dominators);
    for NewPhi { phi, incoming, .. } in &renamer.phis {
        renamer.builder.func.insts.set_operands(*phi, incoming);
    }
    renamer.loaded.apply(builder.func);
    remove_dead(builder, Op::Phi);
    remove_trivial_phis(builder.func);
    true
}

fn find_slots(builder: &mut Builder<'_>) -> Slots {
    let (module, func) = (&mut *builder.module, &*builder.func);
    let mut slots = Slots::new();
    for inst in func.body() {
        if let Some((ty, initialiser)) = variable(module, func, inst) {
            let current = initialiser.unwrap_or_else(|| module.undef(ty));
            let (stored_in, declared) = Default::default();
            slots[inst] =
                Some(Box::new(Slot { ty, current, stored_in, crosses_blocks: false, declared }));
        }
    }
    for &block in &func.layout {
        for &inst in &func.blocks[block].insts {
            let (op, operands) = (func.insts.op(inst), func.insts.operands(inst));
            for (index, used) in operands.iter().enumerate() {
                let Some(used) = used.inst().filter(|&used| slots[used].is_some()) else {
                    continue;
                };
                let Some(slot) = &mut slots[used] else {
                    continue;
                };
                let is_access = index == 0 && moved_type(module, func, inst) == Some(slot.ty);
                let stored_here = slot.stored_in.last() == Some(&block);
                match (op, operands) {
                    (Op::Load, _) if is_access => slot.crosses_blocks |= !stored_here,
                    (Op::Store, _) if is_access => {
                        slot.stored_in.extend((!stored_here).then_some(block))
                    }
                    (Debug::Declare, &[source, Operand::Node(address), _]) => {
                        let contents = module.debug.graph.contents_of(address, None);
                        slot.declared
                            .extend(contents.map(|it| ([source, it.into()], func.sites[inst])));
                    }
                    _ if op.is_debug_record() || is_lifetime_marker(op) => {}
                    _ => slots[used] = None,
                }
            }
        }
    }
    slots
}

/// Each variable with each block where it needs a phi. A variable whose phis would make the function
/// grow out of proportion loses its slot instead, unless it holds what cannot stay in memory.
fn joins(
    builder: &Builder<'_>,
    slots: &mut Slots,
    cfg: &Cfg,
    dominators: &Dominators,
) -> Vec<(Inst, Block)> {
    let is_data = |ty| builder.module.storage_class(ty).is_none() && !builder.module.is_handle(ty);
    let crossing = slots.iter().filter_map(|(variable, slot)| {
        let slot = slot.as_ref().filter(|slot| slot.crosses_blocks)?;
        Some(Demand { variable, stored_in: &slot.stored_in, may_stay: is_data(slot.ty) })
    });
    let (joins, costly) =
        phis::place(cfg, dominators, &crossing.collect::<Vec<_>>(), builder.func.body().count());
    costly.into_iter().for_each(|variable| slots[variable] = None);
    joins
}

struct Renamer<'a, 'b> {
    builder: &'a mut Builder<'b>,
    slots: Slots,
    phis: Vec<NewPhi>,
    /// Indices into `phis`.
    phis_in: SecondaryMap<Block, Vec<usize>>,
    loaded: Substitution,
    /// Variables with the values that they held before a store on the way to the current block.
    undo: Vec<(Inst, Value)>,
}

impl Renamer<'_, '_> {
    fn place_phis(&mut self, joins: Vec<(Inst, Block)>) {
        for (variable, join) in joins {
            let insts = &mut self.builder.func.insts;
            let phi = insts.push(Op::Phi, self.slots[variable].as_ref().map(|slot| slot.ty), &[]);
            insts.set_name(phi, insts.name(variable));
            self.phis_in[join].push(self.phis.len());
            self.phis.push(NewPhi { variable, phi, incoming: OperandList::new() });
        }
    }

    /// Visits each block after its dominators, with the values that hold at its start.
    fn walk(&mut self, cfg: &Cfg, dominators: &Dominators) {
        let mut children: SecondaryMap<Block, SmallVec<[Block; 2]>> = SecondaryMap::new();
        let mut pending = Vec::new();
        // The entry goes last onto the stack, so that it comes off first.
        for &block in self.builder.func.layout.iter().rev() {
            match dominators.parent(block).filter(|_| cfg.is_reachable(block)) {
                Some(parent) => children[parent].push(block),
                None => pending.push((block, 0)),
            }
        }
        while let Some((block, undo_len)) = pending.pop() {
            for (variable, value) in self.undo.drain(undo_len..).rev() {
                self.slots[variable].iter_mut().for_each(|slot| slot.current = value);
            }
            self.rename(block);
            self.feed_phis(block);
            pending.extend(children[block].iter().map(|&child| (child, self.undo.len())));
        }
    }

    fn rename(&mut self, block: Block) {
        let old_phis = self.builder.func.phis(block).len();
        let insts = std::mem::take(&mut self.builder.func.blocks[block].insts);
        self.builder.move_to(block);
        insts[..old_phis].iter().for_each(|&phi| self.builder.place(phi));
        let new_phis: SmallVec<[_; 8]> = self.phis_in[block]
            .iter()
            .map(|&at| (self.phis[at].variable, self.phis[at].phi))
            .collect();
        new_phis.iter().for_each(|&(_, phi)| self.builder.place(phi));
        self.builder.site =
            insts.get(old_phis).map(|&first| self.builder.func.sites[first]).unwrap_or_default();
        new_phis.iter().for_each(|&(variable, phi)| self.assign(variable, phi.into()));
        for &inst in &insts[old_phis..] {
            let func = &*self.builder.func;
            let operands = func.insts.operands(inst);
            let mut used = operands.iter().filter_map(|operand| operand.inst());
            let variable = used.find_map(|used| Some((used, self.slots[used].as_ref()?.current)));
            match (func.insts.op(inst), operands, variable) {
                (Op::Load, _, Some((_, current))) => self.loaded.insert(inst, current),
                (Op::Store, &[_, Operand::Value(value), ..], Some((variable, _))) => {
                    self.builder.site = func.sites[inst];
                    self.assign(variable, value);
                }
                (_, _, None) if self.slots[inst].is_none() => self.builder.place(inst),
                _ => {}
            }
        }
    }

    fn assign(&mut self, variable: Inst, value: Value) {
        let Some(slot) = &mut self.slots[variable] else {
            return;
        };
        self.undo.push((variable, std::mem::replace(&mut slot.current, value)));
        for &([source, expression], site) in &slot.declared {
            let record = self.builder.effect(Debug::Value, &[source, expression, value.into()]);
            self.builder.func.sites[record] = site;
        }
    }

    fn feed_phis(&mut self, block: Block) {
        for successor in self.builder.func.successors(block) {
            for &index in &self.phis_in[successor] {
                let NewPhi { variable, incoming, .. } = &mut self.phis[index];
                if let Some(slot) = &self.slots[*variable]
                    && incoming.last() != Some(&block.into())
                {
                    incoming.extend(operands![slot.current, block]);
                }
            }
        }
    }
}

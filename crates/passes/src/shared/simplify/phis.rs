//! Removes the phis that can only ever have one value.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Function, Inst};
use smallvec::SmallVec;

use super::Substitution;

/// Returns whether there was one.
pub fn remove_trivial_phis(func: &mut Function) -> bool {
    let mut pending: Vec<Inst> =
        func.layout.iter().rev().flat_map(|&block| func.phis(block)).copied().collect();
    // The phis that may become trivial once this instruction is replaced.
    let mut waiting: SecondaryMap<Inst, SmallVec<[Inst; 2]>> = SecondaryMap::new();
    let mut trivial = Substitution::default();
    while let Some(phi) = pending.pop() {
        if trivial.replaces(phi) {
            continue;
        }
        let incoming = func.insts.operands(phi).iter().filter_map(|operand| operand.value());
        let mut others =
            incoming.map(|value| trivial.resolve(value)).filter(|&value| value != phi.into());
        let Some(first) = others.next() else { continue };
        match others.find(|&value| value != first) {
            Some(second) => [first, second]
                .iter()
                .filter_map(|value| value.inst())
                .for_each(|inst| waiting[inst].push(phi)),
            None => {
                trivial.insert(phi, first);
                pending.extend(std::mem::take(&mut waiting[phi]));
            }
        }
    }
    let changed = func.retain(|_, inst| !trivial.replaces(inst));
    if changed {
        trivial.apply(func);
    }
    changed
}

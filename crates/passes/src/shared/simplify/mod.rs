//! Local clean-ups that later passes rely on: folding, and the removal of what is dead or trivial.

mod blocks;
mod dead;
mod fold;
mod phis;

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Func, Function, Inst, Module, Value};

pub use dead::{remove_dead_code, remove_unused_functions};
pub(crate) use {blocks::remove_unreachable, dead::remove_dead, phis::remove_trivial_phis};

/// A folded branch may let the next round fold more. The bound keeps the time linear.
const MAX_ROUNDS: usize = 16;

/// Folds constants and branches, merges straight-line blocks and removes dead code. It does not
/// keep structured control flow. Returns whether anything changed.
pub fn simplify(module: &mut Module, func: Func) -> bool {
    let changed = module.edit(func, |builder| {
        let mut changed = false;
        for _ in 0..MAX_ROUNDS {
            changed |= fold::fold_instructions(builder)?;
            if !(blocks::remove_unreachable(builder.func) | remove_trivial_phis(builder.func)) {
                break;
            }
            changed = true;
        }
        Ok(blocks::merge_straight_lines(builder.func) | remove_dead_code(builder) | changed)
    });
    changed != Ok(false)
}

/// Values that stand in for instructions, gathered to be applied in one sweep.
#[derive(Default)]
pub(crate) struct Substitution {
    values: SecondaryMap<Inst, Option<Value>>,
}

impl Substitution {
    pub fn insert(&mut self, inst: Inst, value: Value) {
        // Resolving first keeps the table free of cycles.
        self.values[inst] = Some(self.resolve(value)).filter(|&value| value != Value::Inst(inst));
    }

    pub fn replaces(&self, inst: Inst) -> bool {
        self.values[inst].is_some()
    }

    /// The end of the chain that starts at `value`, which is shortened for the next time.
    pub fn resolve(&mut self, mut value: Value) -> Value {
        let chain = std::iter::successors(Some(value), |value| self.values[value.inst()?]);
        let end = chain.last().unwrap_or(value);
        while let Some(inst) = value.inst().filter(|_| value != end) {
            value = self.values[inst].replace(end).unwrap_or(end);
        }
        end
    }

    pub fn apply(&mut self, func: &mut Function) {
        func.substitute(|value| self.resolve(value));
    }
}

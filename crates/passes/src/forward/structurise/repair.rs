//! Reconnects the uses that their definitions no longer dominate.
//!
//! Data goes through a variable. A logical pointer or a handle may not, so it is computed again.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Block, Builder, Cfg, Dominators, Inst, Op, Result, Rewrite, StorageClass, operands};

use super::temporary;

struct Repairer<'a> {
    dominators: Dominators,
    defined_in: SecondaryMap<Inst, Option<Block>>,
    /// The variable that each definition must be stored in.
    saved_in: SecondaryMap<Inst, Option<Inst>>,
    variables: &'a mut Vec<Inst>,
}

/// New variables join `variables`.
pub fn repair(builder: &mut Builder<'_>, variables: &mut Vec<Inst>) -> Result<()> {
    let defined_in = builder.func.homes();
    let dominators = Dominators::new(&Cfg::new(builder.func));
    let mut repairer =
        Repairer { dominators, defined_in, saved_in: SecondaryMap::new(), variables };
    builder.rewrite(|builder, inst| repairer.reconnect(builder, inst).map(|()| Rewrite::Keep))?;
    builder.rewrite(|builder, inst| {
        let Some(variable) = repairer.saved_in[inst] else {
            return Ok(Rewrite::Keep);
        };
        builder.place(inst);
        builder.effect(Op::Store, &operands![variable, inst]);
        Ok(Rewrite::Remove)
    })
}

impl Repairer<'_> {
    /// Emits what `user` needs, and points its operands there.
    fn reconnect(&mut self, builder: &mut Builder<'_>, user: Inst) -> Result<()> {
        let here = builder.block();
        // Each new instruction is needed by one before it, so they are placed in reverse.
        let mut needed: smallvec::SmallVec<[Inst; 4]> = smallvec::smallvec![user];
        let mut next = 0;
        while let Some(&inst) = needed.get(next) {
            next += 1;
            for index in 0..builder.func.insts.operands(inst).len() {
                let Some(used) = builder.func.insts.operands(inst)[index].inst() else {
                    continue;
                };
                if self.defined_in[used]
                    .is_some_and(|there| !self.dominators.dominates(there, here))
                {
                    let stand_in = self.stand_in(builder, used)?;
                    builder.func.insts.operands_mut(inst)[index] = stand_in.into();
                    needed.push(stand_in);
                }
            }
        }
        needed[1..].iter().rev().for_each(|&inst| builder.place(inst));
        Ok(())
    }

    /// An instruction, in no block yet, that gives the value of `inst`.
    fn stand_in(&mut self, builder: &mut Builder<'_>, inst: Inst) -> Result<Inst> {
        let (original, ty) = (builder.func.insts.get(inst), builder.type_of(inst.into())?);
        let is_logical = builder
            .module
            .storage_class(ty)
            .is_some_and(|class| class != StorageClass::PhysicalStorageBuffer);
        let is_handle = matches!(
            builder.module.type_op(ty),
            Op::TypeImage
                | Op::TypeSampler
                | Op::TypeSampledImage
                | Op::TypeAccelerationStructureKHR
        );
        let can_repeat = match original.op {
            Op::Load => {
                is_handle
                    && original.operands[0]
                        .inst()
                        .is_none_or(|from| self.defined_in[from].is_some())
            }
            Op::FunctionCall => false,
            _ => is_logical || is_handle,
        };
        if can_repeat {
            let copy = builder.create(original.op, original.ty, &original.operands);
            builder.func.insts.copy_decorations(inst, copy);
            return Ok(copy);
        }
        let variable =
            *self.saved_in[inst].get_or_insert_with(|| temporary(builder, ty, self.variables));
        Ok(builder.create(Op::Load, Some(ty), &operands![variable]))
    }
}

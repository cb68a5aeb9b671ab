//! Makes the casts of one function, and puts them into its blocks in one sweep.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{Block, Builder, Error, Function, Inst, Op, Result, Type, TypeKind, Value, operands};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Default)]
pub(super) struct Casts {
    /// Each run of new instructions, with the one that it must precede.
    runs: Vec<(Inst, SmallVec<[Inst; 1]>)>,
    /// The latest cast of each value to each type, and its block.
    latest: FxHashMap<(Value, Type), (Option<Block>, Value)>,
    /// The block of each instruction, from the first cast on.
    homes: SecondaryMap<Inst, Option<Block>>,
}

impl Casts {
    /// `value` as a `ty`, for `user`. Users come in their order, so those of one block share a cast.
    pub(super) fn before(
        &mut self,
        builder: &mut Builder<'_>,
        user: Inst,
        value: Value,
        ty: Type,
    ) -> Result<Value> {
        if self.homes.is_empty() {
            self.homes = builder.func.homes();
        }
        let home = self.homes[user];
        if let Some(&(block, cast)) = self.latest.get(&(value, ty))
            && block == home
        {
            return Ok(cast);
        }
        let cast = self.add(builder, user, value, ty)?;
        self.latest.insert((value, ty), (home, cast));
        Ok(cast)
    }

    /// `value` as a `ty`, for a phi that comes from `parent`.
    pub(super) fn at_end(
        &mut self,
        builder: &mut Builder<'_>,
        parent: Block,
        value: Value,
        ty: Type,
    ) -> Result<Value> {
        let mut tail = builder.func.blocks[parent].insts.iter().rev().copied();
        let (last, before) = (tail.next(), tail.next());
        let merge = before.filter(|&inst| builder.func.insts.op(inst) == Op::LoopMerge);
        let anchor = merge.or(last).ok_or_else(|| Error::invalid("a block is empty"))?;
        self.add(builder, anchor, value, ty)
    }

    fn add(
        &mut self,
        builder: &mut Builder<'_>,
        anchor: Inst,
        value: Value,
        ty: Type,
    ) -> Result<Value> {
        let mut made = SmallVec::new();
        let cast = cast_value(builder, value, ty, &mut made)?;
        self.runs.push((anchor, made));
        Ok(cast)
    }

    /// Puts each run before its anchor.
    pub(super) fn place(self, func: &mut Function) {
        let mut runs = self.runs;
        if runs.is_empty() {
            return;
        }
        runs.sort_by_key(|&(anchor, _)| anchor);
        let mut first: SecondaryMap<Inst, u32> = SecondaryMap::with_default(runs.len() as u32);
        for (index, &(anchor, _)) in runs.iter().enumerate().rev() {
            first[anchor] = index as u32;
        }
        let mut merged = Vec::new();
        for block in func.blocks.values_mut() {
            for &inst in &block.insts {
                let own =
                    runs[first[inst] as usize..].iter().take_while(|&&(anchor, _)| anchor == inst);
                own.for_each(|(_, made)| merged.extend_from_slice(made));
                merged.push(inst);
            }
            if merged.len() != block.insts.len() {
                block.insts.clone_from(&merged);
            }
            merged.clear();
        }
    }
}

/// Casts a pointer, or each in an array, with new instructions that are added to `made`.
fn cast_value(
    builder: &mut Builder<'_>,
    value: Value,
    ty: Type,
    made: &mut SmallVec<[Inst; 1]>,
) -> Result<Value> {
    let found = builder.type_of(value)?;
    let cast = match (builder.module.kind(found), builder.module.member_type(ty, 0)) {
        (TypeKind::Array { element, len }, Some(wanted)) => {
            let len = builder.module.int_value(len).unwrap_or(0);
            rspv_ir::limits::EXPANSION.check(len + made.len() as u64)?;
            let mut parts = Vec::new();
            for index in 0..len as u32 {
                let part =
                    builder.create(Op::CompositeExtract, Some(element), &operands![value, index]);
                made.push(part);
                parts.push(cast_value(builder, part.into(), wanted, made)?.into());
            }
            builder.create(Op::CompositeConstruct, Some(ty), &parts)
        }
        _ => builder.create(Op::Bitcast, Some(ty), &operands![value]),
    };
    made.push(cast);
    Ok(cast.into())
}

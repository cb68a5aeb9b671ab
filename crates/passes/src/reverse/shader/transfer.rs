//! Loads and stores. A composite whose memory has another form than its value moves part by part.

use rspv_ir::{
    Builder, Error, MemoryAccess, Op, Operand, OperandList, Operands, Result, Type, TypeKind,
    Value, limits, operands,
};

use super::Raiser;
use super::invocations::mark_coherent;
use super::places::{At, Place};
use super::types::is_elastic;

/// The memory operands of a load or a store.
#[derive(Clone, Default)]
pub struct Access {
    mask: u32,
    /// The scopes of `MakePointerAvailable` and `MakePointerVisible`.
    scopes: OperandList,
}

/// Appends a load from `place` or a store to it.
fn append(
    b: &mut Builder<'_>,
    place: Place,
    op: Op,
    ty: Option<Type>,
    operands: &[Operand],
) -> Value {
    let access = b.append(op, ty, operands);
    if place.coherent {
        mark_coherent(b.func, access);
    }
    access.into()
}

impl Raiser {
    /// Takes one set of memory operands from the front of `operands`. `unwanted` is the one of
    /// the two scoped operands that does not concern this side of a copy.
    pub fn access(
        &mut self,
        b: &mut Builder<'_>,
        operands: &mut &[Operand],
        unwanted: MemoryAccess,
    ) -> Result<Access> {
        let mask =
            MemoryAccess(operands.split_off_first().and_then(|mask| mask.word()).unwrap_or(0));
        let mut access = Access {
            mask: mask.0 & !MemoryAccess::Aligned.0 & !unwanted.0,
            scopes: OperandList::new(),
        };
        for bit in [
            MemoryAccess::Aligned,
            MemoryAccess::MakePointerAvailable,
            MemoryAccess::MakePointerVisible,
        ] {
            if mask.contains(bit)
                && let Some(Operand::Value(scope)) = operands.split_off_first()
                && bit != unwanted
            {
                access.scopes.push(self.data(b, *scope)?.into());
            }
        }
        Ok(access)
    }

    /// The pointer and the memory operands, if one instruction can move all of `place`.
    fn whole(
        &mut self,
        b: &mut Builder<'_>,
        place: Place,
        access: &Access,
    ) -> Result<Option<(Value, OperandList)>> {
        let At::Address(pointer) = place.at else {
            return Ok(None);
        };
        let is_whole = match b.module.kind(place.ty) {
            _ if !place.packing.explicit => {
                self.types.private(b.module, place.ty)? == self.types.value(b.module, place.ty)?
            }
            TypeKind::Vector { .. } => !place.packing.row_major,
            TypeKind::Struct { .. } | TypeKind::Array { .. } | TypeKind::Matrix { .. } => false,
            _ => true,
        };
        // A buffer's layout promises no more than that each scalar is aligned.
        let align =
            place.packing.explicit.then(|| b.module.scalar_width(place.ty).unwrap_or(64) / 8);
        let mask = access.mask
            | align.map_or(0, |_| MemoryAccess::Aligned.0)
            | if place.volatile { MemoryAccess::Volatile.0 } else { 0 };
        let words = (mask != 0).then_some(mask).into_iter().chain(align).map(Operand::Word);
        Ok(is_whole.then(|| (pointer, words.chain(access.scopes.iter().copied()).collect())))
    }

    fn part_count(&self, b: &Builder<'_>, place: Place) -> Result<u32> {
        let count = b
            .module
            .member_count(place.ty)
            .ok_or_else(|| Error::invalid("what has no size is loaded or stored"))?;
        limits::EXPANSION.check(count.saturating_add(b.func.insts.len() as u64))?;
        Ok(count as u32)
    }

    /// Recursion follows the nesting of the type, as in `store`.
    pub fn load(&mut self, b: &mut Builder<'_>, place: Place, access: &Access) -> Result<Value> {
        let ty = self.types.value(b.module, place.ty)?;
        match place.at {
            At::Descriptor(..) if b.module.is_handle(place.ty) => return self.address(b, place),
            At::Whole { pointer, ty: whole, lane } => {
                let all = b.emit(Op::Load, whole, &operands![pointer]);
                return Ok(lane.map_or(all, |lane| {
                    b.emit(Op::VectorExtractDynamic, ty, &operands![all, lane])
                }));
            }
            _ => {}
        }
        if let Some((pointer, mut operands)) = self.whole(b, place, access)? {
            operands.insert(0, pointer.into());
            return Ok(append(b, place, Op::Load, Some(ty), &operands));
        }
        if let Some(rows) = place.transposed(b.module) {
            let rows = self.load(b, rows, access)?;
            return Ok(b.emit(Op::Transpose, ty, &operands![rows]));
        }
        let mut parts = Vec::new();
        for index in 0..self.part_count(b, place)? {
            let index = b.module.const_u32(index);
            let part = self.step(b, place, index)?;
            parts.push(self.load(b, part, access)?);
        }
        Ok(b.construct(ty, &parts))
    }

    pub fn store(
        &mut self,
        b: &mut Builder<'_>,
        place: Place,
        value: Value,
        access: &Access,
    ) -> Result<()> {
        if let At::Whole { pointer, ty, lane: Some(lane) } = place.at {
            let all = b.emit(Op::Load, ty, &operands![pointer]);
            let all = b.emit(Op::VectorInsertDynamic, ty, &operands![all, value, lane]);
            b.effect(Op::Store, &operands![pointer, all]);
            return Ok(());
        }
        if let Some((pointer, mut operands)) = self.whole(b, place, access)? {
            operands.insert_from_slice(0, &operands![pointer, value]);
            append(b, place, Op::Store, None, &operands);
            return Ok(());
        }
        if let Some(rows) = place.transposed(b.module) {
            let ty = self.types.value(b.module, rows.ty)?;
            let value = b.emit(Op::Transpose, ty, &operands![value]);
            return self.store(b, rows, value, access);
        }
        for index in 0..self.part_count(b, place)? {
            let (content, index) = (b.extract(value, index)?, b.module.const_u32(index));
            let part = self.step(b, place, index)?;
            self.store(b, part, content, access)?;
        }
        Ok(())
    }

    pub fn copy(&mut self, b: &mut Builder<'_>, operands: &[Operand]) -> Result<()> {
        let (to, from) = (self.place(b, operands.value(0)?)?, self.place(b, operands.value(1)?)?);
        if is_elastic(b.module, to.ty) {
            return self.fill_elastic(b, to, Some(from));
        }
        let mut rest = &operands[2..];
        let write = self.access(b, &mut rest, MemoryAccess::MakePointerVisible)?;
        // One set of memory operands is for both sides.
        let mut rest = if rest.is_empty() { &operands[2..] } else { rest };
        let read = self.access(b, &mut rest, MemoryAccess::MakePointerAvailable)?;
        let value = self.load(b, from, &read)?;
        self.store(b, to, value, &write)
    }
}

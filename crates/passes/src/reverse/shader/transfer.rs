//! Loads and stores. A composite whose memory has another form than its value moves part by part.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Access, Builder, Error, Inst, Op, Operand, Operands, Result, Type, TypeKind, Value, limits,
    operands,
};

use super::Raiser;
use super::invocations::mark_coherent;
use super::places::{At, SpirvPlace};
use super::types::is_elastic;

/// Appends a load from `place` or a store to it.
fn append(
    b: &mut Builder<'_>,
    place: SpirvPlace,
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

/// The SPIR-V type that each store and copy writes. An untyped pointer does not tell it, and nor
/// does a value once it is raised.
pub fn written_types(b: &Builder<'_>) -> SecondaryMap<Inst, Option<Type>> {
    let mut written = SecondaryMap::new();
    for inst in b.func.body() {
        let type_of = |index| b.type_of(b.func.insts.operands(inst).value(index).ok()?).ok();
        let pointee = |index| b.module.pointee(type_of(index)?);
        written[inst] = match b.func.insts.op(inst) {
            Op::Store => type_of(1),
            Op::CopyMemory => pointee(0).or(pointee(1)),
            _ => continue,
        };
    }
    written
}

impl Raiser {
    /// The memory operands of a load, raised. A copy's may also hold what concerns only its store.
    pub fn reading(&mut self, b: &mut Builder<'_>, old: Access) -> Result<Access> {
        let visible = old.visible.map(|scope| self.data(b, scope)).transpose()?;
        Ok(Access { flags: old.flags, visible, ..Access::default() })
    }

    /// Likewise, those of a store.
    pub fn writing(&mut self, b: &mut Builder<'_>, old: Access) -> Result<Access> {
        let available = old.available.map(|scope| self.data(b, scope)).transpose()?;
        Ok(Access { flags: old.flags, available, ..Access::default() })
    }

    /// The pointer and the memory operands, if one instruction can move all of `place`.
    fn whole(
        &mut self,
        b: &mut Builder<'_>,
        place: SpirvPlace,
        access: Access,
    ) -> Result<Option<(Value, Access)>> {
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
        let alignment =
            place.packing.explicit.then(|| b.module.scalar_width(place.ty).unwrap_or(64) / 8);
        let access = if place.volatile { access.volatile() } else { access };
        Ok(is_whole.then_some((pointer, Access { alignment, ..access })))
    }

    fn part_count(&self, b: &Builder<'_>, place: SpirvPlace) -> Result<u32> {
        let count = b
            .module
            .member_count(place.ty)
            .ok_or_else(|| Error::invalid("what has no size is loaded or stored"))?;
        limits::EXPANSION.check(count.saturating_add(b.func.insts.len() as u64))?;
        Ok(count as u32)
    }

    /// Recursion follows the nesting of the type, as in `store`.
    pub fn load(
        &mut self,
        b: &mut Builder<'_>,
        place: SpirvPlace,
        access: Access,
    ) -> Result<Value> {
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
        if let Some((pointer, access)) = self.whole(b, place, access)? {
            let operands = access.after(&operands![pointer]);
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
        place: SpirvPlace,
        value: Value,
        access: Access,
    ) -> Result<()> {
        if let At::Whole { pointer, ty, lane: Some(lane) } = place.at {
            let all = b.emit(Op::Load, ty, &operands![pointer]);
            let all = b.emit(Op::VectorInsertDynamic, ty, &operands![all, value, lane]);
            b.effect(Op::Store, &operands![pointer, all]);
            return Ok(());
        }
        if let Some((pointer, access)) = self.whole(b, place, access)? {
            let operands = access.after(&operands![pointer, value]);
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

    pub fn copy(&mut self, b: &mut Builder<'_>, inst: Inst, operands: &[Operand]) -> Result<()> {
        let to = self.accessed(b, operands.value(0)?, self.body.written[inst])?;
        let from = self.accessed(b, operands.value(1)?, Some(to.ty))?;
        if is_elastic(b.module, to.ty) {
            return self.fill_elastic(b, to, Some(from));
        }
        let [write, read] = Access::of_copy(&operands[2..]);
        let (write, read) = (self.writing(b, write)?, self.reading(b, read)?);
        let value = self.load(b, from, read)?;
        self.store(b, to, value, write)
    }
}

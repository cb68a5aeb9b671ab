//! Rebuilds a constant, byte for byte, in the type that its variable is declared with.

use super::shape::{Parts, Shape, ShapeId, Shapes, is_bit_packed};
use rspv_ir::{Error, Module, Op, Result, Type, TypeKind, Value, limits};

impl Shapes {
    /// The constant `value`, of any LLVM type, as the initialiser of memory of this shape.
    pub fn constant(&mut self, module: &mut Module, value: Value, shape: ShapeId) -> Result<Value> {
        let ty = self[shape].ty;
        match value.global().map(|global| (module.globals.op(global), module.globals.ty(global))) {
            Some((_, Some(own))) if own == ty => Ok(value),
            Some((Op::ConstantNull, _)) => Ok(module.const_zero(ty)),
            _ => {
                limits::EXPANSION.check(self[shape].size)?;
                self.constant_at(module, value, 0, shape)
            }
        }
    }

    fn constant_at(
        &mut self,
        module: &mut Module,
        whole: Value,
        start: i64,
        shape: ShapeId,
    ) -> Result<Value> {
        let Shape { ty, size, .. } = self[shape];
        if matches!(self[shape].parts, Parts::None) {
            let mut bits = 0;
            for byte in (0..size).rev() {
                bits = bits << 8 | self.constant_byte(module, whole, start + byte)?;
            }
            return Ok(module.const_int(ty, bits));
        }
        let parts = self
            .parts(shape)
            .map(|(offset, part)| self.constant_at(module, whole, start + offset, part));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        Ok(module.const_composite(ty, &parts))
    }

    /// The byte at `offset` in a constant; zero where it is padding or undefined.
    fn constant_byte(
        &mut self,
        module: &mut Module,
        mut value: Value,
        mut offset: i64,
    ) -> Result<u64> {
        let unknown =
            || Error::unsupported("A shader's variable cannot be initialised with this constant.");
        loop {
            let global = value.global().ok_or_else(unknown)?;
            let ty = module.globals.ty(global).ok_or_else(unknown)?;
            let index = match (module.globals.op(global), module.kind(ty)) {
                (Op::Undef | Op::ConstantNull | Op::ConstantFalse, _) => return Ok(0),
                (Op::ConstantTrue, _) => return Ok((offset == 0).into()),
                (Op::Constant, _) => {
                    let word = module
                        .globals
                        .operands(global)
                        .get(offset as usize / 4)
                        .and_then(|word| word.word());
                    return Ok(u64::from(word.unwrap_or(0) >> (offset % 4 * 8) & 0xff));
                }
                (Op::ConstantComposite, TypeKind::Struct { .. }) => {
                    let offsets = self.layouts.offsets(module, ty).ok_or_else(unknown)?;
                    offsets.partition_point(|&start| start <= offset as u64).saturating_sub(1)
                        as u64
                }
                (Op::ConstantComposite, _) if is_bit_packed(module, ty) => {
                    return packed_byte(module, value, ty, offset as u64).ok_or_else(unknown);
                }
                (Op::ConstantComposite, _) => {
                    (offset / self.offset_in(module, ty, 1)?.max(1)) as u64
                }
                _ => return Err(unknown()),
            };
            let Some(part) = module.const_part(value, index) else {
                return Ok(0);
            };
            (value, offset) = (part, offset - self.offset_in(module, ty, index)?);
        }
    }
}

/// The byte at `offset` in a constant vector whose lanes are packed without gaps.
fn packed_byte(module: &Module, vector: Value, ty: Type, offset: u64) -> Option<u64> {
    let (width, lanes) =
        (u64::from(module.scalar_width(ty)?), module.globals.operands(vector.global()?));
    let bit = |at: u64| {
        let (lane, at) = (lanes.get((at / width) as usize)?.global()?, at % width);
        let word = module.globals.operands(lane).get(at as usize / 32).and_then(|word| word.word());
        let word = word.unwrap_or((module.globals.op(lane) == Op::ConstantTrue).into());
        Some(u64::from(word >> (at % 32) & 1))
    };
    Some((0..8).map(|at| bit(offset * 8 + at).unwrap_or(0) << at).sum())
}

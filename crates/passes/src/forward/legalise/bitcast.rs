//! Bit casts, as shifts between pieces of different widths.

use super::code::{Code, Values};
use rspv_ir::{Op, Type, Value};

impl Code<'_, '_> {
    /// Regroups the bits of integers, lowest first, into `count` integers of `width` bits.
    pub fn repack(&mut self, pieces: &[Value], width: u32, count: u32) -> Values {
        let Some(&first) = pieces.first() else {
            return Values::new();
        };
        let (from, to) = (u64::from(self.width(first)), u64::from(width));
        let ty = self.ints_like(first, width);
        let gather = |index: u32| {
            let start = u64::from(index) * to;
            let overlapping = start / from..(start + to).div_ceil(from).min(pieces.len() as u64);
            let moved = overlapping.map(|at| {
                let piece = self.lshr_by(pieces[at as usize], start.saturating_sub(at * from));
                let piece = self.resize(piece, width, false);
                (piece, (at * from).saturating_sub(start) as u32)
            });
            let moved: Vec<_> = moved.collect();
            let joined = moved.into_iter().fold(None, |low, (piece, shift)| {
                let piece = if shift == 0 { piece } else { self.shl(piece, shift) };
                Some(low.map_or(piece, |low| self.or(low, piece)))
            });
            joined.unwrap_or_else(|| self.module.const_zero(ty))
        };
        (0..count).map(gather).collect()
    }

    fn lshr_by(&mut self, value: Value, amount: u64) -> Value {
        if amount == 0 { value } else { self.lshr(value, amount as u32) }
    }

    /// The lanes of `value` as integers.
    pub fn pieces(&mut self, value: Value) -> Values {
        self.lanes(value).into_iter().map(|lane| self.bits(lane)).collect()
    }

    /// The value of type `ty` with the bits of these integers.
    pub fn join(&mut self, ty: Type, pieces: &[Value]) -> Value {
        let element = self.module.scalar_of(ty);
        let lanes = self.repack(pieces, self.width_of(ty), self.len(ty));
        let lanes: Values = lanes.into_iter().map(|bits| self.with_bits(element, bits)).collect();
        self.assemble(ty, &lanes)
    }

    /// `OpBitcast` without the instruction, but for those between pointers.
    pub fn recast(&mut self, ty: Type, value: Value) -> Value {
        let (from, element) = (self.ty(value), self.module.scalar_of(ty));
        let is_pointer = |ty| self.module.scalar_width(ty).is_none();
        if is_pointer(from) && is_pointer(ty) {
            let lanes = self.lanes(value).into_iter();
            let lanes: Values =
                lanes.map(|lane| self.make(Op::Bitcast, element, &[lane])).collect();
            return self.assemble(ty, &lanes);
        }
        let pieces = self.pieces(value);
        self.join(ty, &pieces)
    }
}

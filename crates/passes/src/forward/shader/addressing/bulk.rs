//! `memcpy`, `memmove` and `memset`.

use super::offset::{Offset, Term, apply, as_word, gcd};
use super::place::{Accessor, BytePlace};
use super::shape::{Parts, ShapeId};
use rspv_ir::{Op, Result, Type, Value};

/// The most loads or stores that are written out. More make a loop.
const MOST_UNROLLED: usize = 256;

/// One value of a range of memory: its offset from the range's start, and its type.
type Piece = (i64, Type);

fn shifted(place: &BytePlace, term: Term) -> BytePlace {
    let mut place = place.clone();
    place.offset.terms.push(term);
    place
}

impl Accessor<'_, '_> {
    /// The largest values that make up `len` bytes at `place`, if the offset is known well enough
    /// to tell, the range cuts through no scalar, and they are few.
    fn pieces(&self, place: &BytePlace, len: i64) -> Option<Vec<Piece>> {
        let (mut shape, mut offset) = (place.shape, place.offset.clone());
        while !offset.terms.is_empty() {
            match self.objects.shapes[shape].parts {
                Parts::Elements { shape: element, stride, .. } if offset.step() % stride == 0 => {
                    // Every element starts the same pattern.
                    let start = offset.constant.rem_euclid(stride);
                    offset = Offset { constant: start, ..Offset::default() };
                    if start + len <= self.objects.shapes[element].size {
                        shape = element;
                    }
                }
                _ => return None,
            }
        }
        let mut pieces = Vec::new();
        self.collect(shape, -offset.constant, len, &mut pieces).then_some(pieces)
    }

    /// Adds the parts of a `shape` that starts at `start`, as far as they lie in `0..len`.
    fn collect(&self, shape: ShapeId, start: i64, len: i64, pieces: &mut Vec<Piece>) -> bool {
        let shapes = &self.objects.shapes;
        let (end, parts) = (start + shapes[shape].size, &shapes[shape].parts);
        if end <= 0 || start >= len {
            return true;
        }
        let whole = shapes[shape].twin.or(matches!(parts, Parts::None).then_some(shapes[shape].ty));
        if let Some(ty) = whole.filter(|_| start >= 0 && end <= len) {
            pieces.push((start, ty));
            return pieces.len() <= MOST_UNROLLED;
        }
        match *parts {
            Parts::None => false,
            Parts::Elements { shape, stride, len: count } => {
                let reached =
                    (-start).max(0) / stride..count.min((len - start + stride - 1) / stride);
                reached
                    .into_iter()
                    .all(|index| self.collect(shape, start + index * stride, len, pieces))
            }
            Parts::Members(ref members) => members
                .iter()
                .all(|&(offset, member)| self.collect(member, start + offset, len, pieces)),
        }
    }

    /// The size of the pieces in which a loop can cover `len` bytes at each of `places`.
    fn unit(&self, len: Value, places: &[&BytePlace]) -> i64 {
        let mut length = Offset::default();
        length.add_index(self.b, len, 1, None);
        let offsets = places.iter().map(|place| &place.offset).chain([&length]);
        offsets.fold(4, |unit, offset| gcd(gcd(unit, offset.constant), offset.step()))
    }

    /// Copies `len` bytes. The ranges may overlap.
    pub fn copy(&mut self, to: BytePlace, from: BytePlace, len: Value) -> Result<()> {
        let known = self.b.module.signed_value(len);
        // The side that covers more bytes decides, and then the one with fewer pieces.
        let plans = known
            .map(|len| [self.pieces(&to, len), self.pieces(&from, len)])
            .into_iter()
            .flatten()
            .flatten();
        let covered = |this: &mut Self, plan: &[Piece]| {
            plan.iter().map(|&(_, ty)| this.size_of(ty)).sum::<Result<i64>>()
        };
        let mut best = None;
        for plan in plans.collect::<Vec<_>>() {
            let rank = (-covered(self, &plan)?, plan.len());
            if best.as_ref().is_none_or(|(known, _)| rank < *known) {
                best = Some((rank, plan));
            }
        }
        if let Some((_, plan)) = best {
            let values = plan
                .iter()
                .map(|&(offset, ty)| self.load(from.plus(offset), ty))
                .collect::<Result<Vec<_>>>()?;
            return plan
                .iter()
                .zip(values)
                .try_for_each(|(&(offset, _), value)| self.store(to.plus(offset), value));
        }
        let mut backward = None;
        if to.variable == from.variable {
            let (later, earlier) = (to.offset.emit(self.b, 1)?, from.offset.emit(self.b, 1)?);
            backward = Some(self.b.compare(Op::UGreaterThan, later, earlier)?);
        }
        let (unit, bytes) = (self.unit(len, &[&to, &from]), as_word(self.b, len)?);
        self.repeat(bytes, unit, backward, &mut |this, term| {
            let bits = this.load_bits(shifted(&from, term), unit)?;
            this.store_bits(shifted(&to, term), unit, bits)
        })
    }

    /// Sets `len` bytes to `byte`.
    pub fn fill(&mut self, to: BytePlace, byte: Value, len: Value) -> Result<()> {
        let plan = self.b.module.signed_value(len).and_then(|len| self.pieces(&to, len));
        if let (Some(plan), Some(0)) = (plan, self.b.module.int_value(byte)) {
            return plan.into_iter().try_for_each(|(offset, ty)| {
                let zero = self.b.module.const_zero(ty);
                self.store(to.plus(offset), zero)
            });
        }
        let word = self.b.module.int_type(32);
        let byte = match self.b.module.int_value(byte) {
            Some(byte) => self.b.module.const_int(word, byte),
            None => self.b.convert(Op::UConvert, word, byte)?,
        };
        let bits = apply(self.b, Op::IMul, byte, 0x0101_0101)?;
        let (unit, bytes) = (self.unit(len, &[&to]), as_word(self.b, len)?);
        self.repeat(bytes, unit, None, &mut |this, term| {
            this.store_bits(shifted(&to, term), unit, bits)
        })
    }
}

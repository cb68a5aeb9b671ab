//! Loads and stores of any type at any place: whole if the types agree, else part by part, and in
//! the end as raw bits.

use super::offset::{Offset, apply};
use super::place::{Accessor, BytePlace, Outcome};
use super::shape::{Parts, Rules, Shape, is_bit_packed};
use rspv_ir::{
    Error, Op, Result, Scope, StorageClass, Type, TypeKind, Value, Version, limits, operands,
};

fn present(outcome: Outcome) -> Result<Value> {
    outcome?.ok_or_else(|| Error::invalid("a load has no result"))
}

impl Accessor<'_, '_> {
    /// The bytes that a value of type `ty` covers.
    pub fn size_of(&mut self, ty: Type) -> Result<i64> {
        let shape = self.objects.shapes.of(self.b.module, ty, Rules::Private)?;
        Ok(self.objects.shapes[shape].size)
    }

    /// Accepts the shapes that hold exactly a `ty`, in one instruction.
    fn holding(&self, ty: Type) -> impl Fn(&Shape) -> bool + use<> {
        let can_copy = self.b.module.version.is_none_or(|version| version >= Version::V1_4);
        move |shape| shape.ty == ty || can_copy && shape.twin == Some(ty)
    }

    /// The offset and type of each part of `ty`; none if it is moved as one number.
    fn parts_of(&mut self, ty: Type) -> Result<Option<Vec<(i64, Type)>>> {
        let module = &*self.b.module;
        let Some(count) = module.member_count(ty).filter(|_| !is_bit_packed(module, ty)) else {
            return Ok(None);
        };
        let shapes = &mut self.objects.shapes;
        limits::EXPANSION.check(shapes.stride_of(module, ty)?.max(count as i64))?;
        let part = |index| {
            Ok((shapes.offset_in(module, ty, index)?, module.member_type(ty, index).unwrap_or(ty)))
        };
        (0..count).map(part).collect::<Result<_>>().map(Some)
    }

    fn read(&mut self, place: &BytePlace) -> Value {
        let operands = self.memory.after(&operands![self.pointer(place)]);
        self.b.emit(Op::Load, self.shape(place).ty, &operands)
    }

    fn write(&mut self, place: &BytePlace, value: Value) {
        let operands = self.memory.after(&operands![self.pointer(place), value]);
        self.b.effect(Op::Store, &operands);
    }

    /// Recursion follows the nesting of `ty`.
    pub fn load(&mut self, place: BytePlace, ty: Type) -> Result<Value> {
        let (size, holds) = (self.size_of(ty)?, self.holding(ty));
        if size == 0 || self.b.module.padding(ty).is_some() {
            return Ok(self.b.module.undef(ty));
        }
        present(self.locate(place, size, &holds, &mut |this, place| {
            if place.is_whole() && holds(this.shape(&place)) {
                let value = this.read(&place);
                return this.b.convert(Op::CopyLogical, ty, value).map(Some);
            }
            let Some(parts) = this.parts_of(ty)? else {
                return this.load_number(&place, ty, size).map(Some);
            };
            let parts = parts.into_iter().map(|(offset, part)| this.load(place.plus(offset), part));
            let parts = parts.collect::<Result<Vec<_>>>()?;
            Ok(Some(this.b.construct(ty, &parts)))
        }))
    }

    /// Recursion follows the nesting of the value's type.
    pub fn store(&mut self, place: BytePlace, value: Value) -> Result<()> {
        let ty = self.b.type_of(value)?;
        let (size, holds) = (self.size_of(ty)?, self.holding(ty));
        if size == 0 || self.b.module.padding(ty).is_some() {
            return Ok(());
        }
        let stored = self.locate(place, size, &holds, &mut |this, place| {
            if place.is_whole() && holds(this.shape(&place)) {
                let value = this.b.convert(Op::CopyLogical, this.shape(&place).ty, value)?;
                this.write(&place, value);
            } else if let Some(parts) = this.parts_of(ty)? {
                for (index, (offset, _)) in (0..).zip(parts) {
                    let part = this.b.extract(value, index)?;
                    this.store(place.plus(offset), part)?;
                }
            } else if this.is_same_width(&place, ty) {
                let value = this.b.convert(Op::Bitcast, this.shape(&place).ty, value)?;
                this.write(&place, value);
            } else {
                for (start, word) in (0..size).step_by(4).zip(this.words_of(value)?) {
                    this.store_bits(place.plus(start), (size - start).min(4), word)?;
                }
            }
            Ok(None)
        });
        stored.map(drop)
    }

    fn is_same_width(&self, place: &BytePlace, ty: Type) -> bool {
        let (shape, module) = (self.shape(place), &*self.b.module);
        let is_scalar = matches!(shape.parts, Parts::None) && !module.is_bool(shape.ty);
        let is_scalar =
            is_scalar && module.vector_len(ty).is_none() && !module.is_device_address(ty);
        place.is_whole() && is_scalar && module.scalar_width(shape.ty) == module.scalar_width(ty)
    }

    fn load_number(&mut self, place: &BytePlace, ty: Type, size: i64) -> Result<Value> {
        if self.is_same_width(place, ty) {
            let value = self.read(place);
            return self.b.convert(Op::Bitcast, ty, value);
        }
        let words = (0..size)
            .step_by(4)
            .map(|start| self.load_bits(place.plus(start), (size - start).min(4)));
        let words = words.collect::<Result<Vec<_>>>()?;
        self.number_from(ty, &words)
    }

    /// The integer type with as many bits as `ty`.
    fn bits_type(&mut self, ty: Type) -> Result<(Type, u32)> {
        let module = &mut *self.b.module;
        let width =
            module.scalar_width(ty).or(module.is_device_address(ty).then_some(64)).ok_or_else(
                || Error::unsupported("A pointer is kept in memory, which Vulkan forbids."),
            )?;
        let width = width * module.vector_len(ty).unwrap_or(1);
        Ok((module.int_type(width), width))
    }

    /// The bits of a scalar, in 32-bit words from the lowest.
    fn words_of(&mut self, mut value: Value) -> Result<Vec<Value>> {
        let word = self.b.module.int_type(32);
        let (int, width) = self.bits_type(self.b.type_of(value)?)?;
        if self.b.module.is_device_address(self.b.type_of(value)?) {
            value = self.b.convert(Op::ConvertPtrToU, int, value)?;
        }
        if width == 64 {
            let pair = self.b.module.vector_type(word, 2);
            let halves = self.b.convert(Op::Bitcast, pair, value)?;
            return Ok(vec![self.b.extract(halves, 0)?, self.b.extract(halves, 1)?]);
        }
        let bits = self.b.convert(Op::Bitcast, int, value)?;
        if width == 1 {
            let (one, zero) = (self.b.module.const_u32(1), self.b.module.const_u32(0));
            return Ok(vec![self.b.select(bits, one, zero)?]);
        }
        let word_at = |start: u32| {
            let shift = self.b.module.const_int(int, start.into());
            let shifted = if start == 0 {
                bits
            } else {
                self.b.binary(Op::ShiftRightLogical, bits, shift)?
            };
            self.b.convert(Op::UConvert, word, shifted)
        };
        (0..width).step_by(32).map(word_at).collect()
    }

    /// The inverse of [`words_of`](Self::words_of). Spare bits of the last word are ignored.
    fn number_from(&mut self, ty: Type, words: &[Value]) -> Result<Value> {
        let (int, width) = self.bits_type(ty)?;
        let bits = match *words {
            [word] if width == 1 => {
                let (low, zero) =
                    (apply(self.b, Op::BitwiseAnd, word, 1)?, self.b.module.const_u32(0));
                self.b.compare(Op::INotEqual, low, zero)?
            }
            [word] => self.b.convert(Op::UConvert, int, word)?,
            [low, _] if width == 64 => {
                let pair = self.b.module.vector_type(self.b.type_of(low)?, 2);
                self.b.construct(pair, words)
            }
            _ => {
                let mut bits = self.b.module.const_zero(int);
                for (index, &word) in (0..).zip(words) {
                    let (wide, shift) = (
                        self.b.convert(Op::UConvert, int, word)?,
                        self.b.module.const_int(int, index * 32),
                    );
                    let placed = self.b.binary(Op::ShiftLeftLogical, wide, shift)?;
                    bits = self.b.binary(Op::BitwiseOr, bits, placed)?;
                }
                bits
            }
        };
        if self.b.module.is_device_address(ty) {
            let number = self.b.convert(Op::Bitcast, int, bits)?;
            return self.b.convert(Op::ConvertUToPtr, ty, number);
        }
        self.b.convert(Op::Bitcast, ty, bits)
    }

    /// Whether `size` bytes at `place` are sure to lie within one word of one scalar.
    fn is_in_word(&self, place: &BytePlace, size: i64) -> bool {
        let shape = self.shape(place);
        let inside =
            place.offset.within(0, shape.size).is_some_and(|(_, last)| last + size <= shape.size);
        matches!(shape.parts, Parts::None)
            && inside
            && place.offset.greatest_remainder(4, 4).is_some_and(|last| last + size <= 4)
    }

    /// Which word of its scalar `place` is in, and at which bit of that word.
    fn word_and_bit(&mut self, place: &BytePlace) -> Result<(Value, Value)> {
        let mut offset: Offset = place.offset.clone();
        let word = offset.divide(self.b, 4)?;
        let byte = offset.emit(self.b, 1)?;
        Ok((word, apply(self.b, Op::IMul, byte, 8)?))
    }

    fn pick(&mut self, words: &[Value], index: Value) -> Result<Value> {
        let (low, high) = (words[0], words[words.len() - 1]);
        let zero = self.b.module.const_u32(0);
        let is_low = self.b.compare(Op::IEqual, index, zero)?;
        if low == high { Ok(low) } else { self.b.select(is_low, low, high) }
    }

    /// A word whose low `size` bytes are those at `place`. Padding reads as zero.
    pub fn load_bits(&mut self, place: BytePlace, size: i64) -> Result<Value> {
        present(self.locate(place, size, &|_| false, &mut |this, place| {
            let word = this.b.module.int_type(32);
            if this.is_in_word(&place, size) {
                let (index, bit) = this.word_and_bit(&place)?;
                let scalar = this.read(&place);
                let words = this.words_of(scalar)?;
                let bits = this.pick(&words, index)?;
                return Ok(Some(if size == 4 {
                    bits
                } else {
                    this.b.binary(Op::ShiftRightLogical, bits, bit)?
                }));
            }
            if size == 1 {
                return Ok(Some(this.b.module.const_u32(0)));
            }
            let half = (size + 1) / 2;
            let (low, high) = (
                this.load_bits(place.clone(), half)?,
                this.load_bits(place.plus(half), size - half)?,
            );
            let [start, len] =
                [half, size - half].map(|bytes| this.b.module.const_u32(bytes as u32 * 8));
            Ok(Some(this.b.emit(Op::BitFieldInsert, word, &operands![low, high, start, len])))
        }))
    }

    /// Stores the low `size` bytes of the word `bits`. Padding keeps nothing.
    pub fn store_bits(&mut self, place: BytePlace, size: i64, bits: Value) -> Result<()> {
        let stored = self.locate(place, size, &|_| false, &mut |this, place| {
            if this.is_in_word(&place, size) {
                this.store_in_word(&place, size, bits)?;
            } else if size > 1 {
                let half = (size + 1) / 2;
                let high = apply(this.b, Op::ShiftRightLogical, bits, half * 8)?;
                this.store_bits(place.clone(), half, bits)?;
                this.store_bits(place.plus(half), size - half, high)?;
            }
            Ok(None)
        });
        stored.map(drop)
    }

    fn store_in_word(&mut self, place: &BytePlace, size: i64, bits: Value) -> Result<()> {
        let Shape { ty, size: room, .. } = *self.shape(place);
        if size == room {
            let value = self.number_from(ty, &[bits])?;
            self.write(place, value);
            return Ok(());
        }
        let (word, zero, len) = (
            self.b.module.int_type(32),
            self.b.module.const_u32(0),
            self.b.module.const_u32(size as u32 * 8),
        );
        let (index, bit) = self.word_and_bit(place)?;
        let is_shared =
            matches!(place.class, StorageClass::StorageBuffer | StorageClass::Workgroup);
        if is_shared && matches!(self.b.module.kind(ty), TypeKind::Int { width: 32, .. }) {
            // Other invocations may be storing to the rest of the word.
            let (pointer, ones, scope) = (
                self.pointer(place),
                self.b.module.const_u32(u32::MAX),
                self.b.module.const_u32(Scope::Device.0),
            );
            for (op, outside, inside) in [(Op::AtomicAnd, ones, zero), (Op::AtomicOr, zero, bits)] {
                let mask =
                    self.b.emit(Op::BitFieldInsert, word, &operands![outside, inside, bit, len]);
                self.b.emit(op, word, &operands![pointer, scope, zero, mask]);
            }
            return Ok(());
        }
        let old = self.read(place);
        let mut words = self.words_of(old)?;
        let is_only = words.len() == 1;
        for (number, old) in (0..).zip(&mut words) {
            let new = self.b.emit(Op::BitFieldInsert, word, &operands![*old, bits, bit, len]);
            let number = self.b.module.const_u32(number);
            let is_meant = self.b.compare(Op::IEqual, index, number)?;
            *old = if is_only { new } else { self.b.select(is_meant, new, *old)? };
        }
        let value = self.number_from(ty, &words)?;
        self.write(place, value);
        Ok(())
    }
}

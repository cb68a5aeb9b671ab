//! Operations on integers of a width that the target lacks, on their limbs.

use super::retype::{bits_of, words};
use super::{Form, Scheme, floats, limbs};
use crate::forward::legalise::bools::{is_ordering, is_signed};
use crate::forward::legalise::code::{Code, Values};
use crate::forward::legalise::forms::is_integer_operation;
use rspv_ir::{
    Decoration, Inst, Instruction, Op, OpExt, Operand, OperandList, Operands, Result, Rewrite,
    Type, Value, operands,
};

pub(super) fn visit(
    c: &mut Code<'_, '_>,
    scheme: &Scheme<'_>,
    inst: Inst,
) -> Result<Option<Rewrite>> {
    let Instruction { op, operands, .. } = c.func.insts.get(inst);
    let ty = c.ty(inst.into());
    let mut split = Splitter { c, scheme };
    let is_comparison = matches!(op, Op::IEqual | Op::INotEqual) || is_ordering(op);
    let result = match op {
        Op::CompositeExtract | Op::CompositeInsert => return Ok(Some(Rewrite::Keep)),
        Op::Switch => return split.switch(inst, &operands).map(Some),
        Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
            return Ok(Some(split.indices(inst, false)));
        }
        _ if op.is_access_chain() => return Ok(Some(split.indices(inst, true))),
        _ if split.c.func.insts.decoration(inst, Decoration::SaturatedConversion).is_some() => {
            return Ok(None);
        }
        Op::Select if scheme.replaces(ty) => {
            let (yes, no) =
                (split.limbs(operands.value(1)?, false), split.limbs(operands.value(2)?, false));
            let chosen = limbs::choose(split.c, operands.value(0)?, &yes, &no);
            split.whole(ty, &chosen)
        }
        Op::UConvert | Op::SConvert => {
            let limbs = split.limbs(operands.value(0)?, op == Op::SConvert);
            split.resized(ty, &limbs, op == Op::SConvert)
        }
        Op::Bitcast => split.bitcast(ty, operands.value(0)?),
        _ if is_comparison || is_integer_operation(op) => {
            return Ok(split.compute(inst, ty)?.map(Rewrite::Replace));
        }
        _ => return Ok(None),
    };
    Ok(Some(Rewrite::Replace(result)))
}

struct Splitter<'s, 'a, 'm> {
    c: &'s mut Code<'a, 'm>,
    scheme: &'s Scheme<'s>,
}

impl Splitter<'_, '_, '_> {
    /// The width and number of the limbs of `ty`. Any other scalar is one limb.
    fn shape(&self, ty: Type) -> (u32, u32) {
        match self.scheme.forms[ty] {
            Some(Form::Words { width, count }) => (width, count),
            _ => (self.c.width_of(ty), 1),
        }
    }

    fn unused_bits(&self, ty: Type) -> u32 {
        let (width, count) = self.shape(ty);
        width * count - self.c.width_of(ty)
    }

    /// The limbs of `value`. If `signed`, the unused bits repeat its sign.
    fn limbs(&mut self, value: Value, signed: bool) -> Values {
        let ty = self.c.ty(value);
        if !self.scheme.replaces(ty) {
            return Values::from_slice(&[value]);
        }
        let ((width, count), unused) = (self.shape(ty), self.unused_bits(ty));
        let limb = self.c.module.int_type(width);
        let mut limbs = match bits_of(self.c.module, value) {
            Some(bits) => words(self.c.module, &bits, width, count),
            None => (0..count).map(|index| self.c.part(value, limb, index, count)).collect(),
        };
        if let Some(top) = limbs.last_mut().filter(|_| signed) {
            let high = self.c.shl(*top, unused);
            *top = self.c.ashr(high, unused);
        }
        limbs
    }

    /// The value with these limbs, whose unused bits are clear.
    fn whole(&mut self, ty: Type, limbs: &[Value]) -> Value {
        if self.scheme.replaces(ty) { self.c.construct(ty, limbs) } else { limbs[0] }
    }

    /// The value with these limbs, whatever their unused bits are.
    fn wrapped(&mut self, ty: Type, mut limbs: Values) -> Value {
        let unused = self.unused_bits(ty);
        if let Some(top) = limbs.last_mut().filter(|_| unused > 0) {
            let (limb, width) = (self.c.ty(*top), self.c.width(*top));
            let used = self.c.mask(limb, 0..width - unused);
            *top = self.c.and(*top, used);
        }
        self.whole(ty, &limbs)
    }

    /// The value of type `ty` that the limbs of another width extend or are cut to.
    fn resized(&mut self, ty: Type, limbs: &[Value], signed: bool) -> Value {
        let (width, count) = self.shape(ty);
        let kept = limbs.iter().take(count as usize);
        let mut new: Values = kept.map(|&limb| self.c.resize(limb, width, signed)).collect();
        if new.len() < count as usize {
            let fill = limbs::extension(self.c, &new, signed);
            new.resize(count as usize, fill);
        }
        self.wrapped(ty, new)
    }

    fn bitcast(&mut self, ty: Type, value: Value) -> Value {
        if !self.scheme.replaces(ty) {
            let limbs = self.limbs(value, false);
            return self.c.join(ty, &limbs);
        }
        let (pieces, (width, count)) = (self.c.pieces(value), self.shape(ty));
        let limbs = self.c.repack(&pieces, width, count);
        self.whole(ty, &limbs)
    }

    /// Arithmetic, comparisons, and conversions with floats and pointers.
    fn compute(&mut self, inst: Inst, ty: Type) -> Result<Option<Value>> {
        let Instruction { op, operands, .. } = self.c.func.insts.get(inst);
        let (signed, (width, count)) = (is_signed(op), self.shape(ty));
        let a = self.limbs(operands.value(0)?, signed);
        let b = operands.value(1).map_or_else(|_| Values::new(), |b| self.limbs(b, signed));
        let c = &mut *self.c;
        let result =
            if a.len() == 1 && count == 1 || matches!(op, Op::ConvertPtrToU | Op::ConvertUToPtr) {
                let narrow: OperandList =
                    a.first().into_iter().chain(b.first()).map(|&limb| limb.into()).collect();
                if !self.scheme.replaces(ty) {
                    return Ok(Some(c.remake(inst, op, ty, &narrow)));
                }
                let limb = c.module.int_type(width);
                let mut limbs = Values::from_elem(c.module.const_zero(limb), count as usize);
                limbs[0] = c.emit(op, limb, &narrow);
                limbs
            } else {
                match op {
                    _ if c.func.insts.decoration(inst, Decoration::FPRoundingMode).is_some() => {
                        return Ok(None);
                    }
                    Op::ConvertUToF | Op::ConvertSToF => {
                        return floats::from_limbs(c, ty, a, signed).map(Some);
                    }
                    Op::ConvertFToU | Op::ConvertFToS => floats::to_limbs(c, a[0], width, count)?,
                    _ if c.module.is_bool(ty) => return Ok(Some(limbs::compare(c, op, &a, &b))),
                    _ => limbs::compute(c, op, &a, &b)?,
                }
            };
        let stays_clear =
            matches!(op, Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor | Op::ShiftRightLogical);
        Ok(Some(if stays_clear { self.whole(ty, &result) } else { self.wrapped(ty, result) }))
    }

    /// Gives each index of `inst` the width of a pointer.
    fn indices(&mut self, inst: Inst, signed: bool) -> Rewrite {
        let mut operands = self.c.func.insts.get(inst).operands;
        for operand in &mut operands {
            if let Some(index) =
                operand.value().filter(|&index| self.scheme.replaces(self.c.ty(index)))
            {
                let low = self.limbs(index, signed)[0];
                let width = self.c.width(low).max(32);
                *operand = self.c.resize(low, width, signed).into();
            }
        }
        self.c.func.insts.set_operands(inst, &operands);
        Rewrite::Keep
    }

    /// A switch on several limbs becomes one on the number of the matching case.
    fn switch(&mut self, inst: Inst, operands: &[Operand]) -> Result<Rewrite> {
        let (selector, default) = (operands.value(0)?, operands.block(1)?);
        let (ty, limbs) = (self.c.ty(selector), self.limbs(selector, false));
        let mut new = OperandList::from_slice(&operands![limbs[0], default]);
        if limbs.len() == 1 {
            new.extend_from_slice(&operands[2..]);
        } else {
            let (words, mut found) =
                (self.c.width_of(ty).div_ceil(32) as usize, self.c.module.const_u32(0));
            for (case, number) in operands[2..].chunks_exact(words + 1).zip(1..) {
                let literal = self.c.module.intern(Op::Constant, Some(ty), &case[..words]);
                let literal = self.limbs(literal.into(), false);
                let (matches, this) = (
                    limbs::compare(self.c, Op::IEqual, &limbs, &literal),
                    self.c.module.const_u32(number),
                );
                found = self.c.choose(matches, this, found);
                new.extend([number.into(), case[words]]);
            }
            new[0] = found.into();
        }
        self.c.func.insts.set_operands(inst, &new);
        Ok(Rewrite::Keep)
    }
}

//! The layout of floating-point numbers, and `llvm.is.fpclass`.

use crate::forward::legalise::code::Code;
use rspv_ir::{Error, FPEncoding, Op, Result, Type, TypeKind, Value};

/// A binary format in the manner of IEEE 754.
#[derive(Clone, Copy)]
pub struct Format {
    pub width: u32,
    /// The bits of the fraction.
    pub fraction: u32,
}

impl Format {
    pub fn bias(self) -> u32 {
        (1 << (self.width - self.fraction - 2)) - 1
    }

    fn infinity(self) -> u64 {
        u64::from(2 * self.bias() + 1) << self.fraction
    }

    /// The bits of the nearest number to `value`, which is zero, normal, or too large.
    fn encode(self, value: f64) -> u64 {
        let sign = u64::from(value.is_sign_negative()) << (self.width - 1);
        let rebased = value.abs().to_bits().saturating_sub(u64::from(1023 - self.bias()) << 52);
        let dropped = 52 - self.fraction;
        sign | ((rebased + (1 << dropped >> 1)) >> dropped).min(self.infinity())
    }
}

impl Code<'_, '_> {
    pub fn format(&self, ty: Type) -> Result<Format> {
        let (width, fraction) = match self.module.kind(self.module.scalar_of(ty)) {
            TypeKind::Float { width: 16, encoding: None } => (16, 10),
            TypeKind::Float { width: 32, encoding: None } => (32, 23),
            TypeKind::Float { width: 64, encoding: None } => (64, 52),
            TypeKind::Float { encoding, .. } if encoding == Some(FPEncoding::BFloat16KHR.0) => {
                (16, 7)
            }
            _ => {
                return Err(Error::unsupported(
                    "This operation has no translation for its float type",
                ));
            }
        };
        Ok(Format { width, fraction })
    }

    /// `value` in the float type of `like`.
    pub fn float(&mut self, like: Value, value: f64) -> Result<Value> {
        let ty = self.ty(like);
        let bits = self.format(ty)?.encode(value);
        Ok(self.module.const_int(ty, bits))
    }

    /// A test of one float.
    pub fn is(&mut self, op: Op, value: Value) -> Value {
        let ty = self.ints_like(value, 1);
        self.make(op, ty, &[value])
    }

    pub fn is_negative(&mut self, value: Value) -> Value {
        if !self.module.target.has_kernel_instructions() {
            let bits = self.bits(value);
            self.slt(bits, 0)
        } else {
            self.is(Op::SignBitSet, value)
        }
    }

    /// The bits of a float without its sign.
    pub fn magnitude(&mut self, value: Value) -> Value {
        let bits = self.bits(value);
        let (ty, width) = (self.ty(bits), self.width(bits));
        let unsigned = self.mask(ty, 0..width - 1);
        self.and(bits, unsigned)
    }
}

const ALL: u32 = 0x3ff;
const NAN: u32 = 0b11;

/// Whether `value` is in one of `classes`, which has a bit for each.
pub(super) fn test(c: &mut Code<'_, '_>, value: Value, classes: u32) -> Result<Value> {
    if classes & ALL == ALL - NAN {
        let nan = c.is(Op::IsNan, value);
        return Ok(c.not(nan));
    }
    let (ty, truth) = (c.ty(value), c.ints_like(value, 1));
    if classes & ALL == ALL {
        return Ok(c.module.const_int(truth, 1));
    }
    let format = c.format(ty)?;
    let (normal, infinity) = (1 << format.fraction, format.infinity());
    let (quiet, end) = (infinity + normal / 2, infinity + normal);
    let has = |bit: u32| classes >> bit & 1 == 1;
    let nans = if has(0) { infinity + 1 } else { quiet }..if has(1) { end } else { quiet };
    // Each row: the magnitudes, any instruction for them, and whether each sign is wanted.
    let rows = [
        (nans, (has(0) && has(1)).then_some(Op::IsNan), classes & NAN != 0, classes & NAN != 0),
        (infinity..infinity + 1, Some(Op::IsInf), has(2), has(9)),
        (
            normal..infinity,
            (c.module.target.has_kernel_instructions()).then_some(Op::IsNormal),
            has(3),
            has(8),
        ),
        (1..normal, None, has(4), has(7)),
        (0..1, None, has(5), has(6)),
    ];
    let mut any = None;
    for (range, op, negative, positive) in rows.into_iter().filter(|row| row.2 || row.3) {
        let mut found = match op {
            Some(op) => c.is(op, value),
            None => has_magnitude(c, value, range),
        };
        if negative != positive {
            let sign = c.is_negative(value);
            let wanted = if negative { sign } else { c.not(sign) };
            found = c.and(wanted, found);
        }
        any = Some(any.map_or(found, |any| c.or(any, found)));
    }
    Ok(any.unwrap_or_else(|| c.module.const_zero(truth)))
}

fn has_magnitude(c: &mut Code<'_, '_>, value: Value, range: std::ops::Range<u64>) -> Value {
    let magnitude = c.magnitude(value);
    let ty = c.ty(magnitude);
    let [start, len] =
        [range.start, range.end - range.start].map(|bits| c.module.const_int(ty, bits));
    let offset = c.sub(magnitude, start);
    c.ult(offset, len)
}

#[cfg(test)]
mod tests {
    use super::Format;

    #[test]
    fn constants_are_rounded_to_their_format() {
        let (half, single) =
            (Format { width: 16, fraction: 10 }, Format { width: 32, fraction: 23 });
        assert_eq!(
            single.encode(std::f64::consts::LOG2_10),
            std::f32::consts::LOG2_10.to_bits().into()
        );
        assert_eq!([0.0, -0.5, 65536.0].map(|value| half.encode(value)), [0, 0xb800, 0x7c00]);
    }
}

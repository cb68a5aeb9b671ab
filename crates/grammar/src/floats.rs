//! Binary floating-point formats, as wide as a double at most.

use crate::FPEncoding;

/// The fields of a binary floating-point number, after its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatFormat {
    /// How many bits the exponent has.
    pub exponent_bits: u32,
    /// How many bits the fraction has.
    pub fraction_bits: u32,
}

impl FloatFormat {
    /// IEEE 754 binary16.
    pub const HALF: Self = FloatFormat { exponent_bits: 5, fraction_bits: 10 };
    /// The high half of a binary32.
    pub const BFLOAT: Self = FloatFormat { exponent_bits: 8, fraction_bits: 7 };
    /// IEEE 754 binary32.
    pub const SINGLE: Self = FloatFormat { exponent_bits: 8, fraction_bits: 23 };
    /// IEEE 754 binary64.
    pub const DOUBLE: Self = FloatFormat { exponent_bits: 11, fraction_bits: 52 };

    /// The format of an `OpTypeFloat` with these operands.
    pub fn new(width: u32, encoding: Option<FPEncoding>) -> Option<Self> {
        let exponent_bits = match (width, encoding) {
            (16, None) | (8, Some(FPEncoding::Float8E5M2EXT)) => 5,
            (32, None) | (16, Some(FPEncoding::BFloat16KHR)) => 8,
            (64, None) => 11,
            (8, Some(FPEncoding::Float8E4M3EXT)) => 4,
            (4, Some(FPEncoding::Float4E2M1EXT | FPEncoding::Float4E2M1INTEL)) => 2,
            _ => return None,
        };
        Some(FloatFormat { exponent_bits, fraction_bits: width - 1 - exponent_bits })
    }

    /// What is added to an exponent to store it.
    pub fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The position of the sign bit.
    pub fn sign_bit(self) -> u32 {
        self.exponent_bits + self.fraction_bits
    }

    /// The sign bit.
    pub fn sign(self) -> u64 {
        1 << self.sign_bit()
    }

    /// The bits of positive infinity.
    pub fn infinity(self) -> u64 {
        ((1 << self.exponent_bits) - 1) << self.fraction_bits
    }

    /// The bit that makes a NaN quiet.
    pub fn quiet(self) -> u64 {
        1 << (self.fraction_bits - 1)
    }

    /// The power of two that the last bit of a denormal number stands for.
    fn least_power(self) -> i32 {
        1 - self.bias() as i32 - self.fraction_bits as i32
    }

    /// The bits of the number nearest to `digits` times two to the `power`; of two, the even one.
    pub fn round(self, digits: u64, power: i32) -> u64 {
        let Some(top) = digits.checked_ilog2() else {
            return 0;
        };
        let unit = (power + top as i32 - self.fraction_bits as i32).max(self.least_power());
        let steps = match u32::try_from(unit - power) {
            Ok(0) | Err(_) => digits << (power - unit),
            Ok(dropped @ ..=64) => {
                let is_odd = u128::from(digits) >> dropped & 1;
                ((u128::from(digits) + (1 << (dropped - 1)) - 1 + is_odd) >> dropped) as u64
            }
            Ok(_) => 0,
        };
        // The leading one of a normal number carries into the exponent, as does rounding up.
        let exponent = ((unit - self.least_power()) as u64).min(1 << self.exponent_bits);
        (exponent << self.fraction_bits).saturating_add(steps).min(self.infinity())
    }

    /// The nearest number in the format `to`. A NaN keeps the high bits of its payload.
    pub fn convert(self, bits: u64, to: FloatFormat) -> u64 {
        let (exponent, fraction) =
            ((bits & self.infinity()) >> self.fraction_bits, bits & (self.quiet() * 2 - 1));
        let size = match exponent {
            0 => to.round(fraction, self.least_power()),
            _ if bits & self.infinity() != self.infinity() => to.round(
                fraction | 1 << self.fraction_bits,
                self.least_power() + exponent as i32 - 1,
            ),
            _ if fraction == 0 => to.infinity(),
            _ => match fraction << (64 - self.fraction_bits) >> (64 - to.fraction_bits) {
                0 => to.infinity() | to.quiet(),
                payload => to.infinity() | payload,
            },
        };
        if bits & self.sign() == 0 { size } else { size | to.sign() }
    }

    /// The value of `bits`, which a double holds exactly.
    pub fn value(self, bits: u64) -> f64 {
        f64::from_bits(self.convert(bits, Self::DOUBLE))
    }

    /// The bits of the number nearest to `value`.
    pub fn bits(self, value: f64) -> u64 {
        Self::DOUBLE.convert(value.to_bits(), self)
    }
}

#[cfg(test)]
mod tests {
    use super::FloatFormat;
    use proptest::prelude::*;

    #[test]
    fn halves_round_to_nearest_even() {
        let cases = [
            (-2.0, 0xc000),
            (2049.0, 0x6800),
            (2051.0, 0x6802),
            (65519.0, 0x7bff),
            (65520.0, 0x7c00),
            (6e-8, 1),
            (2e-8, 0),
            (-0.0, 0x8000),
        ];
        for (value, bits) in cases {
            assert_eq!(FloatFormat::HALF.bits(value), bits, "{value}");
        }
    }

    #[test]
    fn every_half_comes_back_from_a_double() {
        for bits in 0..=0xffff {
            assert_eq!(FloatFormat::HALF.bits(FloatFormat::HALF.value(bits)), bits);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn rounds_as_the_processor_does(digits: u64, shift in 0..64u32, power in -220..140i32) {
            let digits = digits >> shift;
            prop_assert_eq!(FloatFormat::SINGLE.round(digits, 0), u64::from((digits as f32).to_bits()));
            prop_assert_eq!(FloatFormat::DOUBLE.round(digits, 0), (digits as f64).to_bits());
            let value = digits as f64 * 2f64.powi(power);
            prop_assert_eq!(FloatFormat::SINGLE.bits(value), u64::from((value as f32).to_bits()));
        }
    }
}

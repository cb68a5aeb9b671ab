//! The types of literal numbers, which Khronos assembly spells by type.

use crate::stream::RawInst;
use crate::{FPEncoding, Op};
use rustc_hash::FxHashMap;

/// The fields of a binary floating-point number, after its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatFormat {
    /// How many bits the exponent has.
    pub exponent_bits: u32,
    /// How many bits the fraction has.
    pub fraction_bits: u32,
}

impl FloatFormat {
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
}

/// The type of a literal number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are SPIR-V's operands")]
pub enum NumberType {
    Int { width: u32, signed: bool },
    Float(FloatFormat),
}

impl NumberType {
    /// The type of a one-word literal integer.
    pub const WORD: Self = NumberType::Int { width: 32, signed: false };

    /// How many words a literal of this type has.
    pub fn words(self) -> usize {
        match self {
            NumberType::Int { width, .. } => width.div_ceil(32) as usize,
            NumberType::Float(format) => format.sign_bit() as usize / 32 + 1,
        }
    }
}

/// The number type of each id so far that is such a type, or a value of one.
#[derive(Debug, Default)]
pub struct NumberTypes(FxHashMap<u32, [Option<NumberType>; PAGE as usize]>);

/// Ids are mostly consecutive, but need not be. Keeping this many together spares most cache misses.
const PAGE: u32 = 16;

impl NumberTypes {
    /// Notes what `inst` defines.
    pub fn observe(&mut self, inst: &RawInst<'_>) {
        let number = match (inst.op, inst.operands) {
            (Op::TypeInt, &[width, sign]) => Some(NumberType::Int { width, signed: sign != 0 }),
            (Op::TypeFloat, &[width, ref encoding @ ..]) => {
                FloatFormat::new(width, encoding.first().copied().map(FPEncoding))
                    .map(NumberType::Float)
            }
            _ => inst.ty.and_then(|ty| self.of(ty)),
        };
        if let Some(id) = inst.result.filter(|_| number.is_some()) {
            self.0.entry(id / PAGE).or_default()[(id % PAGE) as usize] = number;
        }
    }

    /// The number type that `id` is or has.
    pub fn of(&self, id: u32) -> Option<NumberType> {
        self.0.get(&(id / PAGE))?[(id % PAGE) as usize]
    }
}

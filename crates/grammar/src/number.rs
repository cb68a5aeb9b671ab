//! The types of literal numbers, which Khronos assembly spells by type.

use crate::stream::RawInst;
use crate::{FPEncoding, FloatFormat, Op};
use rustc_hash::FxHashMap;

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

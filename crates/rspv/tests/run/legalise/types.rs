//! The random source and the types that random kernels compute with.

use std::fmt;

/// Draws the parts of a kernel.
pub struct Random {
    pub numbers: rspv_testkit::Random,
    pub shader: bool,
}

impl Random {
    pub fn below(&mut self, bound: u32) -> u32 {
        self.numbers.below(bound as usize) as u32
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize].clone()
    }

    pub fn width(&mut self) -> u32 {
        match self.below(8) {
            0 => 1,
            1 | 2 => self.pick(&[8, 16, 32, 64]),
            3..=5 => 2 + self.below(62),
            6 => self.pick(&[65, 96, 127, 128, 129, 192, 256]),
            _ => 65 + self.below(200),
        }
    }

    pub fn lanes(&mut self) -> u32 {
        self.pick(&[1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 16, 17])
    }

    /// An integer type; long vectors have narrow elements, to keep kernels small.
    pub fn int_type(&mut self) -> Type {
        if self.one_in(3) { self.int_vector() } else { Type::int(self.width()) }
    }

    pub fn int_vector(&mut self) -> Type {
        let vector = Type::int(self.width()).with_lanes(self.lanes());
        if vector.size() > 400 { self.int_vector() } else { vector }
    }

    pub fn float_type(&mut self) -> Type {
        let lanes = if self.one_in(3) { self.lanes().min(9) } else { 0 };
        Type { bits: self.pick(&[32, 64]), float: true, lanes }
    }

    /// In memory and calls, the host misplaces lanes that share bytes, unless
    /// their number is a power of two.
    pub fn stored_type(&mut self) -> Type {
        let ty = self.any_type();
        if ty.bits.is_multiple_of(8) || ty.lanes == 0 {
            ty
        } else {
            ty.with_lanes(1 << ty.lanes.ilog2())
        }
    }

    pub fn any_type(&mut self) -> Type {
        if self.one_in(5) && !self.shader { self.float_type() } else { self.int_type() }
    }
}

/// A scalar (no lanes) or a vector.
#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub bits: u32,
    pub float: bool,
    pub lanes: u32,
}

impl Type {
    pub const fn int(bits: u32) -> Self {
        Self { bits, float: false, lanes: 0 }
    }

    pub fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    /// Integers of `bits` bits in the same shape.
    pub fn with_bits(self, bits: u32) -> Self {
        Self::int(bits).with_lanes(self.lanes)
    }

    pub fn element(self) -> Self {
        self.with_lanes(0)
    }

    /// The size in bits.
    pub fn size(self) -> u32 {
        self.bits * self.lanes.max(1)
    }

    /// The constant whose every lane is `text`.
    pub fn splat(self, text: impl fmt::Display) -> Value {
        let text = match self.lanes {
            0 => text.to_string(),
            _ => format!("splat ({} {text})", self.element()),
        };
        Value { ty: self, text }
    }

    /// The vector constant with these lanes.
    pub fn vector(self, lanes: impl Iterator<Item = String>) -> Value {
        let lanes: Vec<_> = lanes.map(|lane| format!("{} {lane}", self.element())).collect();
        Value { ty: self, text: format!("<{}>", lanes.join(", ")) }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.float, self.bits) {
            (0, true, 32) => f.write_str("float"),
            (0, true, _) => f.write_str("double"),
            (0, false, bits) => write!(f, "i{bits}"),
            (lanes, ..) => write!(f, "<{lanes} x {}>", self.element()),
        }
    }
}

/// A value, which is shown with its type.
#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    pub text: String,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

//! Versions of SPIR-V.

use std::fmt;

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The number before the dot.
    pub major: u8,
    /// The number after the dot.
    pub minor: u8,
}

impl Version {
    /// SPIR-V 1.0.
    pub const V1_0: Self = Self { major: 1, minor: 0 };
    /// SPIR-V 1.1.
    pub const V1_1: Self = Self { major: 1, minor: 1 };
    /// SPIR-V 1.2.
    pub const V1_2: Self = Self { major: 1, minor: 2 };
    /// SPIR-V 1.3.
    pub const V1_3: Self = Self { major: 1, minor: 3 };
    /// SPIR-V 1.4.
    pub const V1_4: Self = Self { major: 1, minor: 4 };
    /// SPIR-V 1.5.
    pub const V1_5: Self = Self { major: 1, minor: 5 };
    /// SPIR-V 1.6.
    pub const V1_6: Self = Self { major: 1, minor: 6 };

    /// The version that the second word of a module states.
    pub const fn from_word(word: u32) -> Self {
        Self { major: (word >> 16) as u8, minor: (word >> 8) as u8 }
    }

    /// The second word of a module of this version.
    pub const fn to_word(self) -> u32 {
        (self.major as u32) << 16 | (self.minor as u32) << 8
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

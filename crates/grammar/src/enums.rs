//! Enumerations and masks: look-up by kind, and the macros behind their types.

use crate::generated::tables::{ENUMERANTS, ENUMS, OPERANDS};
use crate::table::{EnumRow, Span};
use crate::{OperandInfo, Requirements};
use std::fmt;

/// One of the enumerations, such as `StorageClass::KIND`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EnumKind(pub(crate) u8);

impl EnumKind {
    #[inline]
    fn row(self) -> &'static EnumRow {
        &ENUMS[self.0 as usize]
    }

    /// The name of the enumeration.
    pub fn name(self) -> &'static str {
        self.row().name.text()
    }

    /// Whether its values are sets of bits.
    #[inline]
    pub fn is_mask(self) -> bool {
        self.row().is_mask
    }

    /// Every known enumerant, by value.
    #[inline]
    pub fn enumerants(self) -> &'static [Enumerant] {
        self.row().enumerants.of(&ENUMERANTS)
    }

    /// The enumerant with this value; in a mask, one bit or zero.
    #[inline]
    pub fn enumerant(self, value: u32) -> Option<&'static Enumerant> {
        let all = self.enumerants();
        // The common values are numbered without gaps.
        let guess = if self.is_mask() { u32::BITS - value.leading_zeros() } else { value };
        if let Some(found) = all.get(guess as usize).filter(|enumerant| enumerant.value == value) {
            return Some(found);
        }
        all.get(all.binary_search_by_key(&value, |enumerant| enumerant.value).ok()?)
    }

    /// The value of the enumerant with this name or alias.
    pub fn value_named(self, name: &str) -> Option<u32> {
        self.row().names.find_name(name)
    }

    /// What `value` is made of: each bit of a mask from the lowest, or else the value itself.
    pub fn parts(self, value: u32) -> impl DoubleEndedIterator<Item = u32> {
        let whole = !self.is_mask() || value == 0;
        let bits = if whole { 0 } else { u32::BITS - value.leading_zeros() };
        let set_bits = (0..bits).map(move |bit| value & 1 << bit).filter(|&bit| bit != 0);
        whole.then_some(value).into_iter().chain(set_bits)
    }

    /// Writes the names that make up `value`, joined by `|`, with numbers for unknown ones.
    pub fn write_value(self, value: u32, out: &mut impl fmt::Write) -> fmt::Result {
        for (index, part) in self.parts(value).enumerate() {
            out.write_str(if index == 0 { "" } else { "|" })?;
            match self.enumerant(part) {
                Some(enumerant) => out.write_str(enumerant.name())?,
                None => write!(out, "{part}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Debug for EnumKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What the grammar says of one value of an enumeration.
#[derive(Debug)]
pub struct Enumerant {
    /// The number that stands for it.
    pub value: u32,
    /// What a module must declare to use it.
    pub requires: Requirements,
    pub(crate) name: Span,
    pub(crate) legacy_name: Span,
    pub(crate) parameters: Span,
}

impl Enumerant {
    /// Its name in the specification.
    pub fn name(&self) -> &'static str {
        self.name.text()
    }

    /// The name that llvm-spirv gives it.
    pub fn legacy_name(&self) -> &'static str {
        self.legacy_name.text()
    }

    /// The operands that follow it.
    #[inline]
    pub fn parameters(&self) -> &'static [OperandInfo] {
        self.parameters.of(&OPERANDS)
    }
}

macro_rules! enumeration {
    ($name:ident, $index:literal) => {
        #[doc = concat!("A value of SPIR-V's `", stringify!($name), "`, known or not.")]
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// This enumeration, as operand lists name it.
            pub const KIND: crate::EnumKind = crate::EnumKind($index);

            /// What the grammar says of this value.
            #[inline]
            pub fn info(self) -> Option<&'static crate::Enumerant> {
                Self::KIND.enumerant(self.0)
            }

            /// Its name in the specification.
            #[inline]
            pub fn name(self) -> Option<&'static str> {
                Some(self.info()?.name())
            }

            /// The value with this name or alias.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                Some(Self(Self::KIND.value_named(name)?))
            }
        }

        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                Self::KIND.write_value(self.0, f)
            }
        }
    };
}

macro_rules! mask {
    ($name:ident, $index:literal) => {
        crate::enums::enumeration!($name, $index);

        impl $name {
            /// Whether every bit of `other` is set.
            #[inline]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// This mask with the bits of `other` cleared.
            #[inline]
            pub const fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            #[inline]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitOrAssign for $name {
            #[inline]
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }
    };
}

pub(crate) use {enumeration, mask};

impl crate::Capability {
    /// The capabilities that declaring this one declares too, without those that they imply.
    pub fn implied(self) -> &'static [Self] {
        self.info().map_or(&[], |info| info.requires.capabilities())
    }

    /// Whether this is `other`, or declares it too.
    pub fn implies(self, other: Self) -> bool {
        self == other || self.implied().iter().any(|implied| implied.implies(other))
    }
}

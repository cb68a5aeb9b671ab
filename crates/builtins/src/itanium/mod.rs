//! The part of Itanium name mangling that builtin signatures use.

mod demangle;
mod mangle;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use demangle::{base_name, demangle};
pub use mangle::mangle;

/// What a mangled name says about a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature<'a> {
    /// The name without mangling or template arguments, such as `read_imagef`.
    pub name: &'a str,
    /// The result type, which only a template's name carries.
    pub result: Option<CType>,
    /// The parameters as the source declares them, so without any `sret` pointer. The list stops
    /// early at a parameter that cannot be read.
    pub params: Vec<CType>,
}

/// A source-level type. Unlike an LLVM type, it has a sign and a pointee.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CType {
    /// `void`.
    Void,
    /// `bool`.
    Bool,
    /// An integer. Plain `char` is signed, as in OpenCL C.
    Int {
        /// The width.
        bits: u32,
        /// Whether it is signed.
        signed: bool,
    },
    /// An IEEE float of this width.
    Float(u32),
    /// `__bf16`.
    BFloat16,
    /// A vector: its element and their number.
    Vector(Rc<CType>, u32),
    /// A pointer or reference: its pointee, and the pointee's qualifiers.
    Pointer(Rc<CType>, Qualifiers),
    /// `_Atomic(T)`.
    Atomic(Rc<CType>),
    /// A class, enumeration or opaque type such as `ocl_image2d_ro`, by its innermost name.
    Named(Rc<str>),
    /// A block pointer.
    Block,
    /// The `...` of a variadic function.
    Ellipsis,
    /// A type that no builtin needs to tell apart, such as a function or an array.
    Other,
}

/// The qualifiers of a pointee.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    /// LLVM's address space.
    pub address_space: u32,
    /// `const`.
    pub constant: bool,
    /// `volatile`.
    pub volatile: bool,
}

impl CType {
    /// The type that this one points to, without `_Atomic`.
    pub fn pointee(&self) -> Option<&CType> {
        let CType::Pointer(pointee, _) = self else {
            return None;
        };
        Some(if let CType::Atomic(value) = &**pointee { value } else { pointee })
    }

    /// The type under all pointers, vectors and `_Atomic`.
    pub fn scalar(&self) -> &CType {
        let mut ty = self;
        while let CType::Vector(inner, _) | CType::Pointer(inner, _) | CType::Atomic(inner) = ty {
            ty = inner;
        }
        ty
    }

    /// Whether [`CType::scalar`] is an unsigned integer.
    pub fn is_unsigned(&self) -> bool {
        matches!(self.scalar(), CType::Int { signed: false, .. })
    }
}

/// The types with a fixed code. Mangling takes the first code of a type.
const PRIMITIVES: [(&str, CType); 22] = [
    ("v", CType::Void),
    ("b", CType::Bool),
    ("c", CType::Int { bits: 8, signed: true }),
    ("a", CType::Int { bits: 8, signed: true }),
    ("h", CType::Int { bits: 8, signed: false }),
    ("s", CType::Int { bits: 16, signed: true }),
    ("t", CType::Int { bits: 16, signed: false }),
    ("i", CType::Int { bits: 32, signed: true }),
    ("j", CType::Int { bits: 32, signed: false }),
    ("l", CType::Int { bits: 64, signed: true }),
    ("m", CType::Int { bits: 64, signed: false }),
    ("x", CType::Int { bits: 64, signed: true }),
    ("y", CType::Int { bits: 64, signed: false }),
    ("n", CType::Int { bits: 128, signed: true }),
    ("o", CType::Int { bits: 128, signed: false }),
    ("f", CType::Float(32)),
    ("d", CType::Float(64)),
    ("Dh", CType::Float(16)),
    ("DF16_", CType::Float(16)),
    ("DF16b", CType::BFloat16),
    ("u6__bf16", CType::BFloat16),
    ("z", CType::Ellipsis),
];

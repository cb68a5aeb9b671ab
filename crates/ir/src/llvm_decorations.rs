//! IR-only decorations: what the LLVM writer needs to know of a function and SPIR-V cannot say.

use crate::{Decoration, Llvm, Shader};

impl Llvm {
    /// An attribute of a function, parameter, call or variable. Operands: its name, and for a
    /// string attribute its text.
    pub const ATTRIBUTE: Decoration = Decoration(0x8000_0000);
    /// The function takes more arguments than it has parameters.
    pub const VARIADIC: Decoration = Decoration(0x8000_0001);
    /// The function has the C calling convention rather than `spir_func`.
    pub const C_CONVENTION: Decoration = Decoration(0x8000_0002);
    /// The function or variable has private rather than internal linkage.
    pub const PRIVATE: Decoration = Decoration(0x8000_0003);
    /// On a division: it leaves no remainder.
    pub const EXACT: Decoration = Decoration(0x8000_0004);
    /// On an intrinsic, the `afn` flag: an approximate result will do.
    pub const APPROXIMATE: Decoration = Decoration(0x8000_0005);
    /// The declaration is the program's own, even if OpenCL C has a function of its name.
    pub const NOT_OPENCL: Decoration = Decoration(0x8000_0012);
    /// On an access chain: it goes from a narrow value back to the start of the word that holds it.
    pub const WORD_AROUND: Decoration = Decoration(0x8000_0011);
    /// What a parameter is known to point to, until pointers are typed. Operand: the type.
    pub const POINTEE: Decoration = Decoration(0x8000_0013);
    /// The opaque type that an older compiler passes as this pointer parameter, until pointers are
    /// typed. Operand: the type.
    pub const HANDLE: Decoration = Decoration(0x8000_0014);
    /// What a `byval` or `sret` argument of an indirect or variadic call points to, until pointers are typed.
    /// Operands: its index and the type.
    pub const ARGUMENT_POINTEE: Decoration = Decoration(0x8000_0010);

    /// What a listing calls an IR-only decoration.
    pub fn decoration_name(kind: Decoration) -> Option<&'static str> {
        Some(match kind {
            Llvm::ATTRIBUTE => "attribute",
            Llvm::VARIADIC => "variadic",
            Llvm::C_CONVENTION => "c convention",
            Llvm::PRIVATE => "private",
            Llvm::EXACT => "exact",
            Llvm::APPROXIMATE => "approximate",
            Llvm::NOT_OPENCL => "not opencl",
            Llvm::WORD_AROUND => "word around",
            Llvm::POINTEE => "pointee",
            Llvm::HANDLE => "handle",
            Llvm::ARGUMENT_POINTEE => "argument pointee",
            Shader::VERBATIM => "verbatim",
            Shader::CAPTURE_OFFSET => "capture offset",
            _ => return None,
        })
    }
}

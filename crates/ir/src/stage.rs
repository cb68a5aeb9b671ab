//! What holds of a module between passes.

/// How far a module has come. [`verify`](crate::verify) checks each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// As a reader leaves it. Blocks end, definitions dominate their uses, and each operation has
    /// operands of the types that it takes. But what a pointer's type says that it points to means
    /// nothing. If it was read from LLVM IR, it may have *LLVM's forms*: the operations of
    /// [`Llvm`](crate::Llvm), booleans that count as integers, and pointers that compare as those do.
    Read,
    /// As read from LLVM IR, but each pointer is used as what its type says.
    Typed,
    /// Typed, with only the operations and forms of SPIR-V. The SPIR-V writer takes this.
    Legal,
    /// As read from SPIR-V, but it may have LLVM's forms as well.
    Raised,
    /// Raised, with only the operations that LLVM has an instruction or an intrinsic for. The LLVM
    /// writer takes this.
    ReadyForLlvm,
}

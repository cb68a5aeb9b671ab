//! What holds of a module between passes.

/// How far a module has come. [`verify`](crate::verify) checks each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// As a reader leaves it. Blocks end, definitions dominate their uses, and each operation has
    /// operands of the types that it takes. But any operation may stand here, LLVM's too; booleans
    /// count as integers; and what a pointer's type says that it points to means nothing.
    Read,
    /// As above, and each pointer is used as what its type says.
    Typed,
    /// As above, with only the operations and forms of SPIR-V. The SPIR-V writer takes this.
    Legal,
    /// As read, with only the operations that LLVM has an instruction or an intrinsic for. The LLVM
    /// writer takes this.
    ReadyForLlvm,
}

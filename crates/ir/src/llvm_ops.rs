//! IR-only operations: what LLVM has and SPIR-V lacks. Passes replace them before writing.

use crate::{InstSet, Op};

/// The IR-only operations that come from LLVM.
pub struct Llvm;

macro_rules! llvm_ops {
    ($($(#[$doc:meta])* $name:ident = $text:literal,)*) => {
        enum Number {
            $($name,)*
        }

        const NAMES: &[&str] = &[$($text,)*];

        #[allow(non_upper_case_globals)]
        impl Llvm {$(
            #[doc = concat!("`", $text, "`.")]
            $(#[$doc])*
            pub const $name: Op = Op::new(Llvm::SET, Number::$name as u16);
        )*}
    };
}

// An intrinsic's operands are the arguments of its call, and one that returns nothing has no type.
llvm_ops! {
    /// Operands: name, then type parameters, then integer parameters.
    TypeTarget = "target extension type",
    TypeToken = "token",
    Freeze = "freeze",
    /// Between any two storage classes; the pointee is the same on both sides.
    AddrSpaceCast = "addrspacecast",
    /// An alloca with a count that is not constant. Operands: element type, count.
    DynamicAlloca = "alloca",
    /// Operands: pointer, scope, semantics, semantics on failure, new value, expected value, and a
    /// word that is 1 if it is weak. The result is LLVM's: the old value and whether it matched.
    CmpXchg = "cmpxchg",
    /// Operands: pointer, scope, semantics, value, as for all the atomics below.
    AtomicNand = "atomicrmw nand",
    AtomicFAdd = "atomicrmw fadd",
    AtomicFSub = "atomicrmw fsub",
    AtomicFMax = "atomicrmw fmax",
    AtomicFMin = "atomicrmw fmin",
    AtomicFMaximum = "atomicrmw fmaximum",
    AtomicFMinimum = "atomicrmw fminimum",
    AtomicUIncWrap = "atomicrmw uinc_wrap",
    AtomicUDecWrap = "atomicrmw udec_wrap",
    AtomicUSubCond = "atomicrmw usub_cond",
    AtomicUSubSat = "atomicrmw usub_sat",
    ConvergenceEntry = "llvm.experimental.convergence.entry",
    ConvergenceLoop = "llvm.experimental.convergence.loop",
    ConvergenceAnchor = "llvm.experimental.convergence.anchor",
    /// In shaders, stands just before a call with this operand bundle. Operand: the token.
    ConvergenceUse = "convergencectrl",
    /// Its pointers keep their own types, as do those of the next four.
    Memcpy = "llvm.memcpy",
    Memmove = "llvm.memmove",
    Memset = "llvm.memset",
    LifetimeStart = "llvm.lifetime.start",
    LifetimeEnd = "llvm.lifetime.end",
}

impl Llvm {
    /// The instruction set of these operations.
    pub const SET: InstSet = InstSet(0x8000);

    /// The operation for an intrinsic's name without its type suffixes, such as `llvm.memcpy`.
    pub fn from_intrinsic(base_name: &str) -> Option<Op> {
        let number = NAMES.iter().position(|&name| name == base_name)?;
        Some(Op::new(Llvm::SET, number as u16))
    }

    /// What LLVM calls `op`, if it is one of these.
    pub fn name(op: Op) -> Option<&'static str> {
        NAMES
            .get(usize::from(op.number()))
            .copied()
            .filter(|_| op.set() == Llvm::SET)
    }
}

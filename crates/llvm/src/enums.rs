//! LLVM's enumerations, with the numbers that they cross the boundary as.

/// Declares an enumeration whose variants are named as in LLVM's language reference.
macro_rules! numbered_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $number:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[repr(u32)]
        #[allow(missing_docs)]
        pub enum $name { $($(#[$note])* $variant = $number,)* }

        impl $name {
            #[inline]
            pub(crate) fn from_number(number: u32) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

numbered_enum! {
    /// What a [`Value`](crate::Value) is.
    ValueKind {
        /// A block address, an ifunc, or another kind that means nothing on a device.
        Other = 0,
        Instruction = 1, Argument = 2, Block = 3, Function = 4, Variable = 5, Alias = 6,
        /// An integer, or a vector that repeats one.
        Int = 7,
        /// A floating-point number, or a vector that repeats one.
        Float = 8,
        /// `null`, `zeroinitializer` or `none`.
        Null = 9,
        Undef = 10, Poison = 11,
        /// An array, structure or vector whose elements are its operands.
        Aggregate = 12,
        /// An array or vector of plain numbers.
        Data = 13,
        /// A constant expression, which has an opcode and operands as an instruction does.
        Expression = 14,
        Metadata = 15, InlineAsm = 16,
    }
}

numbered_enum! {
    /// The operation of an instruction or a constant expression.
    Opcode {
        Ret = 1, Br = 2, Switch = 3, IndirectBr = 4, Invoke = 5, Unreachable = 7, Add = 8, FAdd = 9,
        Sub = 10, FSub = 11, Mul = 12, FMul = 13, UDiv = 14, SDiv = 15, FDiv = 16, URem = 17,
        SRem = 18, FRem = 19, Shl = 20, LShr = 21, AShr = 22, And = 23, Or = 24, Xor = 25,
        Alloca = 26, Load = 27, Store = 28, GetElementPtr = 29, Trunc = 30, ZExt = 31, SExt = 32,
        FPToUI = 33, FPToSI = 34, UIToFP = 35, SIToFP = 36, FPTrunc = 37, FPExt = 38, PtrToInt = 39,
        IntToPtr = 40, BitCast = 41, ICmp = 42, FCmp = 43, Phi = 44, Call = 45, Select = 46,
        VAArg = 49, ExtractElement = 50, InsertElement = 51, ShuffleVector = 52, ExtractValue = 53,
        InsertValue = 54, Fence = 55, AtomicCmpXchg = 56, AtomicRmw = 57, Resume = 58,
        LandingPad = 59, AddrSpaceCast = 60, CleanupRet = 61, CatchRet = 62, CatchPad = 63,
        CleanupPad = 64, CatchSwitch = 65, FNeg = 66, CallBr = 67, Freeze = 68, PtrToAddr = 69,
    }
}

numbered_enum! {
    /// What a [`Type`](crate::Type) is.
    TypeKind {
        Void = 0, Half = 1, Float = 2, Double = 3, Label = 7, Int = 8, Function = 9, Struct = 10,
        Array = 11, Pointer = 12, Vector = 13, Metadata = 14, Token = 16, BFloat = 18,
        TargetExt = 20, Other = 255,
    }
}

numbered_enum! {
    /// The condition of an `fcmp` (`F…`) or an `icmp`.
    Predicate {
        FFalse = 0, FOeq = 1, FOgt = 2, FOge = 3, FOlt = 4, FOle = 5, FOne = 6, FOrd = 7, FUno = 8,
        FUeq = 9, FUgt = 10, FUge = 11, FUlt = 12, FUle = 13, FUne = 14, FTrue = 15, Eq = 32,
        Ne = 33, Ugt = 34, Uge = 35, Ult = 36, Ule = 37, Sgt = 38, Sge = 39, Slt = 40, Sle = 41,
    }
}

numbered_enum! {
    /// The operation of an `atomicrmw`.
    RmwOp {
        Xchg = 0, Add = 1, Sub = 2, And = 3, Nand = 4, Or = 5, Xor = 6, Max = 7, Min = 8, UMax = 9,
        UMin = 10, FAdd = 11, FSub = 12, FMax = 13, FMin = 14, FMaximum = 15, FMinimum = 16,
        UIncWrap = 17, UDecWrap = 18, USubCond = 19, USubSat = 20,
    }
}

numbered_enum! {
    /// The ordering of an atomic instruction.
    Ordering {
        Unordered = 1, Monotonic = 2, Acquire = 4, Release = 5, AcquireRelease = 6,
        SequentiallyConsistent = 7,
    }
}

numbered_enum! {
    /// The linkage of a global.
    Linkage {
        External = 0, AvailableExternally = 1, LinkOnceAny = 2, LinkOnceOdr = 3, WeakAny = 4,
        WeakOdr = 5, Appending = 6, Internal = 7, Private = 8, ExternalWeak = 9, Common = 10,
    }
}

/// The calling convention of a function or a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct CallingConvention(pub u32);

#[allow(missing_docs)]
impl CallingConvention {
    pub const C: Self = Self(0);
    pub const SPIR_FUNC: Self = Self(75);
    pub const SPIR_KERNEL: Self = Self(76);
    pub const AMDGPU_KERNEL: Self = Self(91);
}

/// A set of fast-math flags.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[repr(transparent)]
pub struct FastMath(u32);

#[allow(missing_docs)]
impl FastMath {
    pub const NONE: Self = Self(0);
    pub const REASSOC: Self = Self(1);
    pub const NO_NANS: Self = Self(2);
    pub const NO_INFS: Self = Self(4);
    pub const NO_SIGNED_ZEROS: Self = Self(8);
    pub const RECIPROCAL: Self = Self(16);
    pub const CONTRACT: Self = Self(32);
    pub const APPROX_FUNC: Self = Self(64);
    pub const FAST: Self = Self(127);

    /// Whether every flag of `other` is set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl std::ops::BitOr for FastMath {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

//! LLVM's enumerations, with their keywords and the numbers that bitcode gives them.

/// Declares an enumeration: each variant with its number in bitcode and its keyword in text.
macro_rules! coded {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $code:literal $keyword:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[repr(u8)]
        pub enum $name { $(#[doc = concat!("`", $keyword, "`.")] $variant = $code,)* }

        impl $name {
            #[inline]
            pub(crate) fn from_code(code: u64) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// How LLVM's text spells it.
            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                }
            }
        }
    };
}

/// What a [`Value`](crate::Value) is.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs, reason = "the names are LLVM's")]
pub enum ValueKind {
    Instruction,
    Argument,
    Function,
    Variable,
    Alias,
    IFunc,
    /// An integer, or a vector that repeats one.
    Int,
    /// A floating-point number, or a vector that repeats one.
    Float,
    /// `null`, `zeroinitializer` or `none`.
    Null,
    Undef,
    Poison,
    /// An array, structure or vector whose elements are its operands.
    Aggregate,
    /// An array or vector of plain numbers.
    Data,
    /// A constant expression, which has an opcode and operands as an instruction does.
    Expression,
    Metadata,
    InlineAsm,
    /// A block address, or another constant that means nothing on a device.
    Other,
    /// An intrinsic whose calls have all gone to another release's form of it.
    Retired,
}

coded! {
    /// The operation of an instruction or a constant expression.
    // A cast has its own code. An operation on two integers has its code plus 16, and one on two
    // floats its code plus 32.
    Opcode {
        Trunc = 0 "trunc", ZExt = 1 "zext", SExt = 2 "sext", FPToUI = 3 "fptoui",
        FPToSI = 4 "fptosi", UIToFP = 5 "uitofp", SIToFP = 6 "sitofp", FPTrunc = 7 "fptrunc",
        FPExt = 8 "fpext", PtrToInt = 9 "ptrtoint", IntToPtr = 10 "inttoptr",
        BitCast = 11 "bitcast", AddrSpaceCast = 12 "addrspacecast", PtrToAddr = 13 "ptrtoaddr",
        Add = 16 "add", Sub = 17 "sub", Mul = 18 "mul", UDiv = 19 "udiv", SDiv = 20 "sdiv",
        URem = 21 "urem", SRem = 22 "srem", Shl = 23 "shl", LShr = 24 "lshr", AShr = 25 "ashr",
        And = 26 "and", Or = 27 "or", Xor = 28 "xor",
        FAdd = 32 "fadd", FSub = 33 "fsub", FMul = 34 "fmul", FDiv = 36 "fdiv", FRem = 38 "frem",
        FNeg = 48 "fneg", ICmp = 49 "icmp", FCmp = 50 "fcmp", Select = 51 "select",
        Freeze = 52 "freeze", Phi = 53 "phi", Call = 54 "call", Alloca = 55 "alloca",
        Load = 56 "load", Store = 57 "store", GetElementPtr = 58 "getelementptr",
        Fence = 59 "fence", AtomicCmpXchg = 60 "cmpxchg", AtomicRmw = 61 "atomicrmw",
        ExtractElement = 62 "extractelement", InsertElement = 63 "insertelement",
        ShuffleVector = 64 "shufflevector", ExtractValue = 65 "extractvalue",
        InsertValue = 66 "insertvalue", VAArg = 67 "va_arg", LandingPad = 68 "landingpad",
        Ret = 69 "ret", Br = 70 "br", Switch = 71 "switch", Invoke = 72 "invoke",
        Resume = 73 "resume", Unreachable = 74 "unreachable",
    }
}

/// The opcodes that bitcode holds in one kind of record, with a code to tell them apart.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Family {
    Cast,
    Integer,
    Float,
}

impl Opcode {
    const FAMILY_SIZE: u64 = 16;

    #[inline]
    pub(crate) fn in_family(family: Family, code: u64) -> Option<Opcode> {
        let code = Some(code).filter(|&code| code < Self::FAMILY_SIZE)?;
        Opcode::from_code(family as u64 * Self::FAMILY_SIZE + code)
    }

    /// Its family, and its code there.
    #[inline]
    pub(crate) fn family(self) -> Option<(Family, u64)> {
        let families = [Family::Cast, Family::Integer, Family::Float];
        let family = families.get((self as u64 / Self::FAMILY_SIZE) as usize)?;
        Some((*family, self as u64 % Self::FAMILY_SIZE))
    }

    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        use Opcode::*;
        matches!(self, Ret | Br | Switch | Invoke | Resume | Unreachable)
    }
}

coded! {
    /// What a [`Type`](crate::Type) is.
    TypeKind {
        Void = 2 "void", Float = 3 "float", Double = 4 "double", Label = 5 "label", Int = 7 "i",
        Half = 10 "half", Array = 11 "array", Vector = 12 "vector", X86Fp80 = 13 "x86_fp80",
        Fp128 = 14 "fp128", PpcFp128 = 15 "ppc_fp128", Metadata = 16 "metadata",
        Struct = 18 "type", Function = 21 "function", Token = 22 "token", BFloat = 23 "bfloat",
        X86Amx = 24 "x86_amx", Pointer = 25 "ptr", TargetExt = 26 "target",
        ScalableVector = 255 "vscale",
    }
}

coded! {
    /// The condition of an `fcmp` (`F…`) or an `icmp`.
    Predicate {
        FFalse = 0 "false", FOeq = 1 "oeq", FOgt = 2 "ogt", FOge = 3 "oge", FOlt = 4 "olt",
        FOle = 5 "ole", FOne = 6 "one", FOrd = 7 "ord", FUno = 8 "uno", FUeq = 9 "ueq",
        FUgt = 10 "ugt", FUge = 11 "uge", FUlt = 12 "ult", FUle = 13 "ule", FUne = 14 "une",
        FTrue = 15 "true", Eq = 32 "eq", Ne = 33 "ne", Ugt = 34 "ugt", Uge = 35 "uge",
        Ult = 36 "ult", Ule = 37 "ule", Sgt = 38 "sgt", Sge = 39 "sge", Slt = 40 "slt",
        Sle = 41 "sle",
    }
}

impl Predicate {
    /// `fcmp` or `icmp`.
    #[inline]
    pub fn opcode(self) -> Opcode {
        if (self as u8) < Predicate::Eq as u8 { Opcode::FCmp } else { Opcode::ICmp }
    }
}

coded! {
    /// The operation of an `atomicrmw`.
    RmwOp {
        Xchg = 0 "xchg", Add = 1 "add", Sub = 2 "sub", And = 3 "and", Nand = 4 "nand", Or = 5 "or",
        Xor = 6 "xor", Max = 7 "max", Min = 8 "min", UMax = 9 "umax", UMin = 10 "umin",
        FAdd = 11 "fadd", FSub = 12 "fsub", FMax = 13 "fmax", FMin = 14 "fmin",
        UIncWrap = 15 "uinc_wrap", UDecWrap = 16 "udec_wrap", USubCond = 17 "usub_cond",
        USubSat = 18 "usub_sat", FMaximum = 19 "fmaximum", FMinimum = 20 "fminimum",
        FMaximumNum = 21 "fmaximumnum", FMinimumNum = 22 "fminimumnum",
    }
}

coded! {
    /// The ordering of an atomic instruction.
    Ordering {
        Unordered = 1 "unordered", Monotonic = 2 "monotonic", Acquire = 3 "acquire",
        Release = 4 "release", AcquireRelease = 5 "acq_rel", SequentiallyConsistent = 6 "seq_cst",
    }
}

coded! {
    /// The linkage of a symbol.
    Linkage {
        External = 0 "external", Appending = 2 "appending", Internal = 3 "internal",
        ExternalWeak = 7 "extern_weak", Common = 8 "common", Private = 9 "private",
        AvailableExternally = 12 "available_externally", WeakAny = 16 "weak",
        WeakOdr = 17 "weak_odr", LinkOnceAny = 18 "linkonce", LinkOnceOdr = 19 "linkonce_odr",
    }
}

/// The calling convention of a function or a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct CallingConvention(pub u32);

#[allow(missing_docs, reason = "the names are LLVM's")]
impl CallingConvention {
    pub const C: Self = Self(0);
    pub const PTX_KERNEL: Self = Self(71);
    pub const SPIR_FUNC: Self = Self(75);
    pub const SPIR_KERNEL: Self = Self(76);
    pub const AMDGPU_KERNEL: Self = Self(91);
    /// The bits that a convention may have.
    pub(crate) const MASK: u64 = 0x3ff;
}

/// A set of fast-math flags.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct FastMath(pub(crate) u8);

#[allow(missing_docs, reason = "the names are LLVM's")]
impl FastMath {
    pub const NONE: Self = Self(0);
    pub const NO_NANS: Self = Self(2);
    pub const NO_INFS: Self = Self(4);
    pub const NO_SIGNED_ZEROS: Self = Self(8);
    pub const RECIPROCAL: Self = Self(16);
    pub const CONTRACT: Self = Self(32);
    pub const APPROX_FUNC: Self = Self(64);
    pub const REASSOC: Self = Self(128);
    pub const FAST: Self = Self(254);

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

/// The other flags of operations, as bitcode has them. Each means something to some opcodes only.
pub(crate) mod flag {
    pub const NO_UNSIGNED_WRAP: u8 = 1;
    pub const NO_SIGNED_WRAP: u8 = 2;
    pub const EXACT: u8 = 1;
    pub const NON_NEGATIVE: u8 = 1;
    pub const IN_BOUNDS: u8 = 1;
    /// `nusw`, which `inbounds` implies.
    pub const OFFSET_NO_SIGNED_WRAP: u8 = 2;
}

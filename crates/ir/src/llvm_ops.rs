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

// An intrinsic's operands are the arguments of its call, with metadata strings as `Text`, and then
// one `Word` for each argument that is a pointer or a vector of them: its `align`, or 0. One that
// returns nothing has no type.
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
    AtomicFMaximumNum = "atomicrmw fmaximumnum",
    AtomicFMinimumNum = "atomicrmw fminimumnum",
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
    MemcpyInline = "llvm.memcpy.inline",
    MemsetInline = "llvm.memset.inline",
    MemcpyAtomic = "llvm.memcpy.element.unordered.atomic",
    MemmoveAtomic = "llvm.memmove.element.unordered.atomic",
    MemsetAtomic = "llvm.memset.element.unordered.atomic",
    MemsetPattern = "llvm.experimental.memset.pattern",
    StackSave = "llvm.stacksave",
    StackRestore = "llvm.stackrestore",
    PtrMask = "llvm.ptrmask",
    LoadRelative = "llvm.load.relative",
    ObjectSize = "llvm.objectsize",
    Abs = "llvm.abs",
    SMax = "llvm.smax",
    SMin = "llvm.smin",
    UMax = "llvm.umax",
    UMin = "llvm.umin",
    SCmp = "llvm.scmp",
    UCmp = "llvm.ucmp",
    SAddWithOverflow = "llvm.sadd.with.overflow",
    UAddWithOverflow = "llvm.uadd.with.overflow",
    SSubWithOverflow = "llvm.ssub.with.overflow",
    USubWithOverflow = "llvm.usub.with.overflow",
    SMulWithOverflow = "llvm.smul.with.overflow",
    UMulWithOverflow = "llvm.umul.with.overflow",
    SAddSat = "llvm.sadd.sat",
    UAddSat = "llvm.uadd.sat",
    SSubSat = "llvm.ssub.sat",
    USubSat = "llvm.usub.sat",
    SShlSat = "llvm.sshl.sat",
    UShlSat = "llvm.ushl.sat",
    SMulFix = "llvm.smul.fix",
    UMulFix = "llvm.umul.fix",
    SMulFixSat = "llvm.smul.fix.sat",
    UMulFixSat = "llvm.umul.fix.sat",
    SDivFix = "llvm.sdiv.fix",
    UDivFix = "llvm.udiv.fix",
    SDivFixSat = "llvm.sdiv.fix.sat",
    UDivFixSat = "llvm.udiv.fix.sat",
    BitReverse = "llvm.bitreverse",
    Bswap = "llvm.bswap",
    Clmul = "llvm.clmul",
    Ctlz = "llvm.ctlz",
    Cttz = "llvm.cttz",
    Ctpop = "llvm.ctpop",
    Fshl = "llvm.fshl",
    Fshr = "llvm.fshr",
    Acos = "llvm.acos",
    Asin = "llvm.asin",
    Atan = "llvm.atan",
    Atan2 = "llvm.atan2",
    Cos = "llvm.cos",
    Cosh = "llvm.cosh",
    Sin = "llvm.sin",
    Sinh = "llvm.sinh",
    Tan = "llvm.tan",
    Tanh = "llvm.tanh",
    Sincos = "llvm.sincos",
    Sincospi = "llvm.sincospi",
    Exp = "llvm.exp",
    Exp2 = "llvm.exp2",
    Exp10 = "llvm.exp10",
    Log = "llvm.log",
    Log2 = "llvm.log2",
    Log10 = "llvm.log10",
    Pow = "llvm.pow",
    Powi = "llvm.powi",
    Sqrt = "llvm.sqrt",
    Fabs = "llvm.fabs",
    Copysign = "llvm.copysign",
    Ceil = "llvm.ceil",
    Floor = "llvm.floor",
    Trunc = "llvm.trunc",
    Rint = "llvm.rint",
    NearbyInt = "llvm.nearbyint",
    Round = "llvm.round",
    RoundEven = "llvm.roundeven",
    Lrint = "llvm.lrint",
    Llrint = "llvm.llrint",
    Lround = "llvm.lround",
    Llround = "llvm.llround",
    Fma = "llvm.fma",
    FMulAdd = "llvm.fmuladd",
    Frexp = "llvm.frexp",
    Ldexp = "llvm.ldexp",
    Modf = "llvm.modf",
    Maxnum = "llvm.maxnum",
    Minnum = "llvm.minnum",
    Maximum = "llvm.maximum",
    Minimum = "llvm.minimum",
    Maximumnum = "llvm.maximumnum",
    Minimumnum = "llvm.minimumnum",
    Canonicalize = "llvm.canonicalize",
    IsFpClass = "llvm.is.fpclass",
    FpToSiSat = "llvm.fptosi.sat",
    FpToUiSat = "llvm.fptoui.sat",
    FpTruncRound = "llvm.fptrunc.round",
    ConvertFromFp16 = "llvm.convert.from.fp16",
    ConvertToFp16 = "llvm.convert.to.fp16",
    GetRounding = "llvm.get.rounding",
    ArithmeticFence = "llvm.arithmetic.fence",
    ReduceAdd = "llvm.vector.reduce.add",
    ReduceMul = "llvm.vector.reduce.mul",
    ReduceAnd = "llvm.vector.reduce.and",
    ReduceOr = "llvm.vector.reduce.or",
    ReduceXor = "llvm.vector.reduce.xor",
    ReduceSMax = "llvm.vector.reduce.smax",
    ReduceSMin = "llvm.vector.reduce.smin",
    ReduceUMax = "llvm.vector.reduce.umax",
    ReduceUMin = "llvm.vector.reduce.umin",
    ReduceFAdd = "llvm.vector.reduce.fadd",
    ReduceFMul = "llvm.vector.reduce.fmul",
    ReduceFMax = "llvm.vector.reduce.fmax",
    ReduceFMin = "llvm.vector.reduce.fmin",
    ReduceFMaximum = "llvm.vector.reduce.fmaximum",
    ReduceFMinimum = "llvm.vector.reduce.fminimum",
    PartialReduceAdd = "llvm.vector.partial.reduce.add",
    PartialReduceFAdd = "llvm.vector.partial.reduce.fadd",
    VectorExtract = "llvm.vector.extract",
    VectorInsert = "llvm.vector.insert",
    VectorReverse = "llvm.vector.reverse",
    VectorSpliceLeft = "llvm.vector.splice.left",
    VectorSpliceRight = "llvm.vector.splice.right",
    /// For each factor from 2 to 8.
    VectorInterleave = "llvm.vector.interleave",
    /// For each factor from 2 to 8.
    VectorDeinterleave = "llvm.vector.deinterleave",
    StepVector = "llvm.stepvector",
    GetActiveLaneMask = "llvm.get.active.lane.mask",
    GetVectorLength = "llvm.experimental.get.vector.length",
    CttzElts = "llvm.experimental.cttz.elts",
    VectorCompress = "llvm.experimental.vector.compress",
    VectorExtractLastActive = "llvm.experimental.vector.extract.last.active",
    VectorMatch = "llvm.experimental.vector.match",
    LoopDependenceRawMask = "llvm.loop.dependence.raw.mask",
    LoopDependenceWarMask = "llvm.loop.dependence.war.mask",
    MatrixTranspose = "llvm.matrix.transpose",
    MatrixMultiply = "llvm.matrix.multiply",
    MatrixColumnMajorLoad = "llvm.matrix.column.major.load",
    MatrixColumnMajorStore = "llvm.matrix.column.major.store",
    MaskedLoad = "llvm.masked.load",
    MaskedStore = "llvm.masked.store",
    MaskedGather = "llvm.masked.gather",
    MaskedScatter = "llvm.masked.scatter",
    MaskedExpandLoad = "llvm.masked.expandload",
    MaskedCompressStore = "llvm.masked.compressstore",
    HistogramAdd = "llvm.experimental.vector.histogram.add",
    HistogramUAddSat = "llvm.experimental.vector.histogram.uadd.sat",
    HistogramUMax = "llvm.experimental.vector.histogram.umax",
    HistogramUMin = "llvm.experimental.vector.histogram.umin",
    VpMerge = "llvm.vp.merge",
    VpICmp = "llvm.vp.icmp",
    VpLoad = "llvm.vp.load",
    VpStore = "llvm.vp.store",
    VpGather = "llvm.vp.gather",
    VpScatter = "llvm.vp.scatter",
    VpStridedLoad = "llvm.experimental.vp.strided.load",
    VpStridedStore = "llvm.experimental.vp.strided.store",
    VpReverse = "llvm.experimental.vp.reverse",
    VpSplice = "llvm.experimental.vp.splice",
    FCmp = "llvm.experimental.constrained.fcmp",
    VaStart = "llvm.va_start",
    VaCopy = "llvm.va_copy",
    VaEnd = "llvm.va_end",
    /// Operand: the list.
    VaArg = "va_arg",
    /// A trap that stands for a call of Rust's panic machinery.
    Panic = "panic",
    Assume = "llvm.assume",
    Expect = "llvm.expect",
    ExpectWithProbability = "llvm.expect.with.probability",
    IsConstant = "llvm.is.constant",
    Trap = "llvm.trap",
    DebugTrap = "llvm.debugtrap",
    UbsanTrap = "llvm.ubsantrap",
    /// Any intrinsic that only informs optimisers and tools, and whose result may be zero.
    Hint = "llvm.donothing",
    /// Any intrinsic that returns its first operand.
    Identity = "llvm.ssa.copy",
    /// Its one operand, as a pointer to bytes.
    Annotated = "annotated pointer",
    /// Any intrinsic that may always return true.
    Allow = "llvm.allow.runtime.check",
}

/// Intrinsics that mean the same as one above.
const SYNONYMS: &[(Op, &str)] = &[
    (
        Llvm::Hint,
        "codeview.annotation experimental.noalias.scope.decl fake.use instrprof.callsite \
         instrprof.cover instrprof.increment instrprof.increment.step instrprof.mcdc.parameters \
         instrprof.mcdc.tvbitmap.update instrprof.timestamp instrprof.value.profile invariant.end \
         invariant.start pcmarker prefetch pseudoprobe sideeffect",
    ),
    (
        Llvm::Identity,
        "launder.invariant.group preserve.static.offset preserve.union.access.index \
         strip.invariant.group",
    ),
    (Llvm::Allow, "allow.ubsan.check experimental.widenable.condition"),
    (
        Llvm::VectorInterleave,
        "vector.interleave2 vector.interleave3 vector.interleave4 vector.interleave5 \
         vector.interleave6 vector.interleave7 vector.interleave8",
    ),
    (
        Llvm::VectorDeinterleave,
        "vector.deinterleave2 vector.deinterleave3 vector.deinterleave4 vector.deinterleave5 \
         vector.deinterleave6 vector.deinterleave7 vector.deinterleave8",
    ),
    (Llvm::FCmp, "experimental.constrained.fcmps"),
];

/// A family of intrinsics that each add operands to some plain operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// `llvm.experimental.constrained.*`, which adds any rounding mode and an exception behaviour.
    Constrained = 0x4000,
    /// `llvm.vp.*`, which adds a mask and a length.
    Predicated = 0x8000,
}

/// In the number of a variant: the plain operation is a core instruction.
const OF_CORE: u16 = 0x2000;

impl Variant {
    /// The family that `op` is in, and the plain operation that it varies.
    pub fn of(op: Op) -> Option<(Variant, Op)> {
        let number = op.number();
        let variant = [Variant::Constrained, Variant::Predicated]
            .into_iter()
            .find(|&variant| op.set() == Llvm::SET && number & variant as u16 != 0)?;
        let set = if number & OF_CORE == 0 { Llvm::SET } else { InstSet::Core };
        Some((variant, Op::new(set, number % OF_CORE)))
    }

    fn named(self, plain: &str) -> Option<Op> {
        let plain = match (self, plain) {
            (Variant::Predicated, "trunc" | "zext") => Op::UConvert,
            (_, "roundtozero") => Llvm::Trunc,
            (_, "cttz.elts") => Llvm::CttzElts,
            (_, "fcmp") => Llvm::FCmp,
            _ => instruction(plain)
                .or_else(|| listed(plain))
                .or_else(|| listed(&format!("vector.{plain}")))?,
        };
        let of_core = if plain.set() == Llvm::SET { 0 } else { OF_CORE };
        Some(Op::new(Llvm::SET, self as u16 | of_core | plain.number()))
    }
}

/// The instructions that variants are named after.
fn instruction(name: &str) -> Option<Op> {
    Some(match name {
        "add" => Op::IAdd,
        "sub" => Op::ISub,
        "mul" => Op::IMul,
        "sdiv" => Op::SDiv,
        "udiv" => Op::UDiv,
        "srem" => Op::SRem,
        "urem" => Op::UMod,
        "shl" => Op::ShiftLeftLogical,
        "lshr" => Op::ShiftRightLogical,
        "ashr" => Op::ShiftRightArithmetic,
        "and" => Op::BitwiseAnd,
        "or" => Op::BitwiseOr,
        "xor" => Op::BitwiseXor,
        "fadd" => Op::FAdd,
        "fsub" => Op::FSub,
        "fmul" => Op::FMul,
        "fdiv" => Op::FDiv,
        "frem" => Op::FRem,
        "fneg" => Op::FNegate,
        "sext" => Op::SConvert,
        "fpext" | "fptrunc" => Op::FConvert,
        "fptosi" => Op::ConvertFToS,
        "fptoui" => Op::ConvertFToU,
        "sitofp" => Op::ConvertSToF,
        "uitofp" => Op::ConvertUToF,
        "ptrtoint" => Op::ConvertPtrToU,
        "inttoptr" => Op::ConvertUToPtr,
        "select" => Op::Select,
        _ => return None,
    })
}

/// The operation that the tables list for `llvm.NAME`.
fn listed(name: &str) -> Option<Op> {
    let is_it = |row: &&str| row.strip_prefix("llvm.") == Some(name);
    let own = NAMES.iter().position(is_it);
    own.map(|number| Op::new(Llvm::SET, number as u16)).or_else(|| {
        let lists_it = |names: &str| names.split(' ').any(|synonym| synonym == name);
        Some(SYNONYMS.iter().find(|(_, names)| lists_it(names))?.0)
    })
}

impl Llvm {
    /// The instruction set of these operations.
    pub const SET: InstSet = InstSet(0x8000);

    /// The operation for an intrinsic's name without its type suffixes, such as `llvm.memcpy`.
    pub fn from_intrinsic(base_name: &str) -> Option<Op> {
        let name = base_name.strip_prefix("llvm.")?;
        listed(name)
            .or_else(|| Variant::Predicated.named(name.strip_prefix("vp.")?))
            .or_else(|| Variant::Constrained.named(name.strip_prefix("experimental.constrained.")?))
    }

    /// What LLVM calls `op`, if it is one of these. A variant has the name of its family.
    pub fn name(op: Op) -> Option<&'static str> {
        match Variant::of(op) {
            Some((Variant::Constrained, _)) => Some("llvm.experimental.constrained.*"),
            Some((Variant::Predicated, _)) => Some("llvm.vp.*"),
            None if op.set() == Llvm::SET => NAMES.get(usize::from(op.number())).copied(),
            None => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_knows_its_plain_operation() {
        let variant = |name| Llvm::from_intrinsic(name).and_then(Variant::of);
        assert_eq!(variant("llvm.vp.trunc"), Some((Variant::Predicated, Op::UConvert)));
        assert_eq!(variant("llvm.vp.reduce.add"), Some((Variant::Predicated, Llvm::ReduceAdd)));
        assert_eq!(
            variant("llvm.experimental.constrained.trunc"),
            Some((Variant::Constrained, Llvm::Trunc))
        );
        assert_eq!(variant("llvm.trunc"), None);
    }
}

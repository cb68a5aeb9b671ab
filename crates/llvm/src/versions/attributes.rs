//! The keywords of attributes: their numbers, what they take, where they go, and since when.

use rspv_ir::LlvmVersion;

use self::{Argument::*, Subject::*};

/// An attribute's number in bitcode. It always has a row.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Keyword(u8);

/// What a keyword takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Argument {
    Nothing,
    Number,
    Type,
    Range,
    Ranges,
}

/// The type that a parameter or a result must have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Anything,
    Integer,
    Pointer,
    /// A pointer, or a vector of them.
    Pointers,
}

pub(crate) struct Row {
    name: &'static str,
    pub argument: Argument,
    pub places: u8,
    pub subject: Subject,
}

pub(crate) const FUNCTION: u8 = 1;
pub(crate) const PARAMETER: u8 = 2;
pub(crate) const RESULT: u8 = 4;
const VALUE: u8 = PARAMETER | RESULT;
/// A newer attribute has replaced it.
const NOWHERE: u8 = 0;

const fn row(name: &'static str, argument: Argument, places: u8) -> Row {
    Row { name, argument, places, subject: Anything }
}

impl Row {
    const fn of(self, subject: Subject) -> Row {
        Row { subject, ..self }
    }
}

/// The last keyword that each release has. LLVM 20 has a number for `captures`, but uses `nocapture`.
const LAST_KEYWORD: [(u32, u8); 9] =
    [(15, 84), (16, 86), (17, 87), (18, 91), (19, 95), (20, 101), (21, 103), (22, 105), (23, 109)];

impl Keyword {
    pub(crate) const ALIGN: Keyword = Keyword(1);
    pub(crate) const NO_CAPTURE: Keyword = Keyword(11);
    pub(crate) const READ_NONE: Keyword = Keyword(20);
    pub(crate) const READ_ONLY: Keyword = Keyword(21);
    pub(crate) const UNWIND_TABLE: Keyword = Keyword(33);
    pub(crate) const ARGUMENT_MEMORY: Keyword = Keyword(45);
    pub(crate) const INACCESSIBLE_MEMORY: Keyword = Keyword(49);
    pub(crate) const INACCESSIBLE_OR_ARGUMENT_MEMORY: Keyword = Keyword(50);
    pub(crate) const WRITE_ONLY: Keyword = Keyword(52);
    pub(crate) const MEMORY: Keyword = Keyword(86);
    pub(crate) const CAPTURES: Keyword = Keyword(102);
    pub(crate) const DEAD_ON_RETURN: Keyword = Keyword(103);

    pub(crate) fn from_code(code: u64) -> Option<Keyword> {
        (1..ROWS.len() as u64).contains(&code).then_some(Keyword(code as u8))
    }

    pub(crate) fn named(name: &str) -> Option<Keyword> {
        Keyword::from_code(ROWS.iter().position(|row| row.name == name)? as u64)
    }

    pub(crate) fn code(self) -> u64 {
        self.0.into()
    }

    pub(crate) fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0)]
    }

    pub(crate) fn name(self) -> &'static str {
        self.row().name
    }

    pub(crate) fn is_in(self, version: LlvmVersion) -> bool {
        LAST_KEYWORD.iter().any(|&(release, last)| release <= version.0 && self.0 <= last)
    }
}

/// By number.
static ROWS: [Row; 110] = [
    row("", Nothing, NOWHERE),
    row("align", Number, VALUE).of(Pointers),
    row("alwaysinline", Nothing, FUNCTION),
    row("byval", Type, PARAMETER).of(Pointer),
    row("inlinehint", Nothing, FUNCTION),
    row("inreg", Nothing, VALUE),
    row("minsize", Nothing, FUNCTION),
    row("naked", Nothing, FUNCTION),
    row("nest", Nothing, PARAMETER).of(Pointer),
    row("noalias", Nothing, VALUE).of(Pointer),
    row("nobuiltin", Nothing, FUNCTION),
    row("nocapture", Nothing, NOWHERE),
    row("noduplicate", Nothing, FUNCTION),
    row("noimplicitfloat", Nothing, FUNCTION),
    row("noinline", Nothing, FUNCTION),
    row("nonlazybind", Nothing, FUNCTION),
    row("noredzone", Nothing, FUNCTION),
    row("noreturn", Nothing, FUNCTION),
    row("nounwind", Nothing, FUNCTION),
    row("optsize", Nothing, FUNCTION),
    row("readnone", Nothing, PARAMETER).of(Pointer),
    row("readonly", Nothing, PARAMETER).of(Pointer),
    row("returned", Nothing, PARAMETER),
    row("returns_twice", Nothing, FUNCTION),
    row("signext", Nothing, VALUE).of(Integer),
    row("alignstack", Number, FUNCTION | VALUE),
    row("ssp", Nothing, FUNCTION),
    row("sspreq", Nothing, FUNCTION),
    row("sspstrong", Nothing, FUNCTION),
    row("sret", Type, PARAMETER).of(Pointer),
    row("sanitize_address", Nothing, FUNCTION),
    row("sanitize_thread", Nothing, FUNCTION),
    row("sanitize_memory", Nothing, FUNCTION),
    row("uwtable", Number, FUNCTION),
    row("zeroext", Nothing, VALUE).of(Integer),
    row("builtin", Nothing, FUNCTION),
    row("cold", Nothing, FUNCTION),
    row("optnone", Nothing, FUNCTION),
    row("inalloca", Type, PARAMETER).of(Pointer),
    row("nonnull", Nothing, VALUE).of(Pointer),
    row("jumptable", Nothing, FUNCTION),
    row("dereferenceable", Number, VALUE).of(Pointer),
    row("dereferenceable_or_null", Number, VALUE).of(Pointer),
    row("convergent", Nothing, FUNCTION),
    row("safestack", Nothing, FUNCTION),
    row("argmemonly", Nothing, NOWHERE),
    row("swiftself", Nothing, PARAMETER),
    row("swifterror", Nothing, PARAMETER).of(Pointer),
    row("norecurse", Nothing, FUNCTION),
    row("inaccessiblememonly", Nothing, NOWHERE),
    row("inaccessiblemem_or_argmemonly", Nothing, NOWHERE),
    row("allocsize", Number, FUNCTION),
    row("writeonly", Nothing, PARAMETER),
    row("speculatable", Nothing, FUNCTION),
    row("strictfp", Nothing, FUNCTION),
    row("sanitize_hwaddress", Nothing, FUNCTION),
    row("nocf_check", Nothing, FUNCTION),
    row("optforfuzzing", Nothing, FUNCTION),
    row("shadowcallstack", Nothing, FUNCTION),
    row("speculative_load_hardening", Nothing, FUNCTION),
    row("immarg", Nothing, PARAMETER),
    row("willreturn", Nothing, FUNCTION),
    row("nofree", Nothing, FUNCTION | PARAMETER),
    row("nosync", Nothing, FUNCTION),
    row("sanitize_memtag", Nothing, FUNCTION),
    row("preallocated", Type, FUNCTION | PARAMETER).of(Pointer),
    row("nomerge", Nothing, FUNCTION),
    row("null_pointer_is_valid", Nothing, FUNCTION),
    row("noundef", Nothing, VALUE),
    row("byref", Type, PARAMETER).of(Pointer),
    row("mustprogress", Nothing, FUNCTION),
    row("nocallback", Nothing, FUNCTION),
    row("hot", Nothing, FUNCTION),
    row("noprofile", Nothing, FUNCTION),
    row("vscale_range", Number, FUNCTION),
    row("swiftasync", Nothing, PARAMETER),
    row("nosanitize_coverage", Nothing, FUNCTION),
    row("elementtype", Type, PARAMETER).of(Pointer),
    row("disable_sanitizer_instrumentation", Nothing, FUNCTION),
    row("nosanitize_bounds", Nothing, FUNCTION),
    row("allocalign", Nothing, PARAMETER).of(Integer),
    row("allocptr", Nothing, PARAMETER).of(Pointer),
    row("allockind", Number, FUNCTION),
    row("presplitcoroutine", Nothing, FUNCTION),
    row("fn_ret_thunk_extern", Nothing, FUNCTION),
    row("skipprofile", Nothing, FUNCTION),
    row("memory", Number, FUNCTION),
    row("nofpclass", Number, VALUE),
    row("optdebug", Nothing, FUNCTION),
    row("writable", Nothing, PARAMETER).of(Pointer),
    row("coro_only_destroy_when_complete", Nothing, FUNCTION),
    row("dead_on_unwind", Nothing, PARAMETER).of(Pointer),
    row("range", Range, VALUE),
    row("sanitize_numerical_stability", Nothing, FUNCTION),
    row("initializes", Ranges, PARAMETER).of(Pointer),
    row("hybrid_patchable", Nothing, FUNCTION),
    row("sanitize_realtime", Nothing, FUNCTION),
    row("sanitize_realtime_blocking", Nothing, FUNCTION),
    row("coro_elide_safe", Nothing, FUNCTION),
    row("noext", Nothing, VALUE),
    row("nodivergencesource", Nothing, FUNCTION),
    row("sanitize_type", Nothing, FUNCTION),
    row("captures", Number, PARAMETER).of(Pointer),
    row("dead_on_return", Nothing, PARAMETER).of(Pointer),
    row("sanitize_alloc_token", Nothing, FUNCTION),
    row("nocreateundeforpoison", Nothing, FUNCTION),
    row("denormal_fpenv", Number, FUNCTION),
    row("nooutline", Nothing, FUNCTION),
    row("flatten", Nothing, FUNCTION),
    row("noipa", Nothing, FUNCTION),
];

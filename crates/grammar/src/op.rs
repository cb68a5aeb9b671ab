//! Opcodes of the core and of the extended instruction sets.

use crate::generated::tables::{OPERANDS, OPS, SETS, SLOT_COUNT};
use crate::table::Span;
use crate::{OperandInfo, Requirements};
use std::fmt;

/// The core, or an extended instruction set. Numbers from `0x8000` up are left for the IR's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstSet(pub u16);

impl InstSet {
    /// The name that `OpExtInstImport` gives this set.
    pub fn import_name(self) -> Option<&'static str> {
        let row = SETS.get(self.0 as usize).filter(|_| self != InstSet::Core)?;
        Some(row.import.text())
    }

    /// The set that `OpExtInstImport` imports under `name`.
    pub fn from_import_name(name: &str) -> Option<Self> {
        // Versions 101 to 199 only add to version 100.
        if name.strip_prefix("NonSemantic.Shader.DebugInfo.1").is_some_and(|minor| minor.len() == 2)
        {
            return Some(InstSet::ShaderDebug100);
        }
        (1..SETS.len() as u16).map(InstSet).find(|set| set.import_name() == Some(name))
    }

    /// The instruction with this name or alias, as the specification spells it, less any `Op`.
    pub fn op_named(self, name: &str) -> Option<Op> {
        let number = SETS.get(self.0 as usize)?.names.find_name(name)?;
        Some(Op::new(self, number as u16))
    }

    /// Every known instruction of this set, by number.
    pub fn ops(self) -> impl Iterator<Item = &'static OpInfo> {
        OPS.iter().filter(move |info| info.op.set() == self)
    }
}

/// An instruction: its set in the high half, and its number there in the low half.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Op(pub u32);

/// For each instruction number of each set, its row in `OPS`, or `u16::MAX`.
static SLOTS: [u16; SLOT_COUNT] = {
    let mut slots = [u16::MAX; SLOT_COUNT];
    let mut row = 0;
    while row < OPS.len() {
        let op = OPS[row].op;
        slots[SETS[op.set().0 as usize].slots.0 as usize + op.number() as usize] = row as u16;
        row += 1;
    }
    slots
};

impl Op {
    /// How many instructions the tables know: the bound of [`Op::index`].
    pub const COUNT: usize = OPS.len();

    /// Instruction `number` of `set`.
    #[inline]
    pub const fn new(set: InstSet, number: u16) -> Self {
        Op((set.0 as u32) << 16 | number as u32)
    }

    /// The set that it belongs to.
    #[inline]
    pub const fn set(self) -> InstSet {
        InstSet((self.0 >> 16) as u16)
    }

    /// Its number within its set.
    #[inline]
    pub const fn number(self) -> u16 {
        self.0 as u16
    }

    /// A dense number for a known instruction, for side tables.
    #[inline]
    pub fn index(self) -> Option<usize> {
        // The core's slots are a constant, which saves most opcodes a lookup.
        let row = match SETS[InstSet::Core.0 as usize].slots.of(&SLOTS).get(self.0 as usize) {
            Some(&row) => row,
            None => {
                *SETS.get(self.set().0 as usize)?.slots.of(&SLOTS).get(self.number() as usize)?
            }
        };
        (row != u16::MAX).then_some(row as usize)
    }

    /// What the grammar says of it, in constant time.
    #[inline]
    pub fn info(self) -> Option<&'static OpInfo> {
        OPS.get(self.index()?)
    }

    /// Its name in the specification, less any `Op`.
    pub fn name(self) -> Option<&'static str> {
        self.info().map(OpInfo::name)
    }

    /// Whether it defines a type.
    #[inline]
    pub fn is_type(self) -> bool {
        self.info().is_some_and(|info| info.class == Class::TypeDeclaration && info.has_result)
    }

    /// The core instruction with this name or alias, given without `Op`.
    pub fn from_name(name: &str) -> Option<Self> {
        InstSet::Core.op_named(name)
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "Op({}, {})", self.set().0, self.number()),
        }
    }
}

/// What the grammar says of an instruction.
#[derive(Debug)]
pub struct OpInfo {
    /// The instruction itself.
    pub op: Op,
    /// The chapter of the specification that has it.
    pub class: Class,
    /// Whether it has a result type. Extended instructions all do.
    pub has_type: bool,
    /// Whether it has a result id. Extended instructions all do.
    pub has_result: bool,
    /// What a module must declare to use it.
    pub requires: Requirements,
    pub(crate) name: Span,
    pub(crate) legacy_name: Span,
    pub(crate) operands: Span,
}

impl OpInfo {
    /// Its name in the specification, less any `Op`: `FAdd`, `native_sin`.
    pub fn name(&self) -> &'static str {
        self.name.text()
    }

    /// The name that llvm-spirv gives it in `.spt` text and `__spirv_*` calls, such as `SDotKHR`.
    pub fn legacy_name(&self) -> &'static str {
        self.legacy_name.text()
    }

    /// The operands after the result type and the result id.
    #[inline]
    pub fn operands(&self) -> &'static [OperandInfo] {
        self.operands.of(&OPERANDS)
    }
}

/// A chapter of the specification's list of instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are the specification's")]
pub enum Class {
    Miscellaneous,
    Debug,
    Annotation,
    Extension,
    ModeSetting,
    TypeDeclaration,
    ConstantCreation,
    Memory,
    Function,
    Image,
    Conversion,
    Composite,
    Arithmetic,
    Bit,
    RelationalAndLogical,
    Derivative,
    ControlFlow,
    Atomic,
    Primitive,
    Barrier,
    Group,
    DeviceSideEnqueue,
    Pipe,
    NonUniform,
    Tensor,
    Graph,
    Reserved,
    /// Described only by its extension.
    Exclude,
    /// An instruction of an extended set.
    Extended,
}

//! The kinds of node, their fields and their flags.

/// What a node describes. Where DWARF tells more cases apart, [`Field::Tag`] does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    /// Something that rspv has no form for, or a node that is not filled in yet.
    #[default]
    Unknown,
    /// A compile unit.
    Unit,
    /// A source file.
    File,
    /// A scalar or unspecified type.
    Basic,
    /// A pointer, reference, qualifier, typedef, member or base class.
    Derived,
    /// A structure, class, union, enumeration, array or vector.
    Composite,
    /// The type of a function.
    Signature,
    /// A Fortran string type.
    String,
    /// One dimension of an array.
    Subrange,
    /// One constant of an enumeration.
    Enumerator,
    /// A template parameter, or a pack of them.
    Parameter,
    /// A variable with static storage.
    Global,
    /// LLVM's pairing of a global variable with an expression. The IR folds it into the variable.
    Placement,
    /// A local variable or an argument.
    Local,
    /// The definition or declaration of a function.
    Function,
    /// A lexical block.
    Block,
    /// The part of a block that has another file or a discriminator.
    BlockFile,
    /// A namespace.
    Namespace,
    /// A Fortran or clang module.
    Module,
    /// A using-declaration or using-directive.
    Import,
    /// A DWARF expression.
    Expression,
    /// The definition of a macro, or its end.
    Macro,
    /// The macros of one file, and of those that it includes.
    MacroFile,
}

impl Kind {
    /// Whether it can be the type of something.
    pub fn is_type(self) -> bool {
        use Kind::{Basic, Composite, Derived, Signature, String};
        matches!(self, Basic | Derived | Composite | Signature | String)
    }

    /// Whether it can be the scope of a location or of a local variable.
    pub fn is_local_scope(self) -> bool {
        matches!(self, Kind::Function | Kind::Block | Kind::BlockFile)
    }

    /// Whether it can be the scope of something.
    pub fn is_scope(self) -> bool {
        use Kind::{Composite, Module, Namespace, Unit};
        self.is_local_scope() || matches!(self, Unit | Composite | Namespace | Module)
    }
}

/// One fact about a node. A *bound* is a number, a variable or an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Field {
    /// The DWARF tag.
    Tag,
    /// The name; of a file, its whole path.
    Name,
    /// The mangled name.
    Linkage,
    /// The file that declares it.
    File,
    /// The line that declares it.
    Line,
    /// The column that declares it.
    Column,
    /// What encloses it; nothing, at the top of a unit.
    Scope,
    /// Its type, or the type that it is made from; nothing for `void`.
    Type,
    /// The size in bits.
    Size,
    /// The offset of a member in bits.
    Offset,
    /// Any of [`flags`].
    Flags,
    /// The DWARF encoding of a scalar or an enumerator.
    Encoding,
    /// The address space that a pointer points into.
    AddressSpace,
    /// The bits of a constant, the module's variable, or the name of a template argument.
    Value,
    /// Members, dimensions, result and parameter types, operations, or what a scope keeps alive.
    Elements,
    /// The template parameters.
    Templates,
    /// The unit that a function, global, enumeration or import belongs to.
    Unit,
    /// The declaration that a definition completes.
    Declaration,
    /// The line on which a function's body starts.
    ScopeLine,
    /// The position of an argument, from 1.
    Argument,
    /// What tells apart code on one line.
    Discriminator,
    /// The length of a dimension or a string: a bound, which is -1 if unknown.
    Count,
    /// The first index: a bound.
    Lower,
    /// The last index: a bound.
    Upper,
    /// The distance between elements: a bound.
    Stride,
    /// Where the contents of a Fortran array or string are: a bound.
    Data,
    /// Whether a Fortran pointer has a target: a bound.
    Associated,
    /// Whether a Fortran array is allocated: a bound.
    Allocated,
    /// How many dimensions a Fortran array has: a bound.
    Rank,
    /// How to compute a global variable.
    Expression,
    /// What is imported or placed, or the class of a pointer to a member.
    Entity,
    /// The DWARF language of a unit.
    Language,
    /// The number that SPIR-V gave a unit's language, if it means nothing known.
    LanguageLiteral,
    /// The compiler that made a unit.
    Producer,
    /// The options of a unit, or the macros that a module was built with.
    Options,
    /// The file of a unit's split DWARF, or a module's include path.
    Path,
    /// What identifies a unit's split DWARF.
    BuildId,
    /// The folder of a file, as LLVM has it. The IR joins it to the name.
    Directory,
    /// A file's checksum, in hexadecimal.
    Checksum,
    /// 0 for MD5, 1 for SHA-1 and 2 for SHA-256.
    ChecksumKind,
    /// The text of a file or of a macro, or the API notes of a module.
    Text,
    /// The name of the function that a trampoline leads to.
    Target,
    /// A unit's enumerations, as LLVM lists them. The IR has them among the elements.
    Enums,
    /// Likewise, its global variables.
    Globals,
    /// Likewise, its imports.
    Imports,
    /// A unit's macros, and files of them, in the order of the source.
    Macros,
}

/// The bits of [`Field::Flags`]: LLVM's `DIFlags`, with its `DISPFlags` in the high half.
#[allow(missing_docs, reason = "the names are LLVM's")]
pub mod flags {
    pub const PRIVATE: u64 = 1;
    pub const PROTECTED: u64 = 2;
    /// Also the mask of all three kinds of access.
    pub const PUBLIC: u64 = 3;
    pub const FORWARD: u64 = 1 << 2;
    pub const ARTIFICIAL: u64 = 1 << 6;
    pub const EXPLICIT: u64 = 1 << 7;
    pub const PROTOTYPED: u64 = 1 << 8;
    pub const OBJECT_POINTER: u64 = 1 << 10;
    pub const VECTOR: u64 = 1 << 11;
    pub const STATIC_MEMBER: u64 = 1 << 12;
    pub const LVALUE_REFERENCE: u64 = 1 << 13;
    pub const RVALUE_REFERENCE: u64 = 1 << 14;
    /// Of a namespace, that it is inline.
    pub const EXPORT_SYMBOLS: u64 = 1 << 15;
    pub const BIT_FIELD: u64 = 1 << 19;
    pub const PASS_BY_VALUE: u64 = 1 << 22;
    pub const PASS_BY_REFERENCE: u64 = 1 << 23;
    pub const ENUM_CLASS: u64 = 1 << 24;
    pub const LOCAL: u64 = 1 << 34;
    pub const DEFINITION: u64 = 1 << 35;
    pub const OPTIMISED: u64 = 1 << 36;
    pub const MAIN: u64 = 1 << 40;
}

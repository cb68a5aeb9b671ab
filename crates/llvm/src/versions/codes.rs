//! The numbers of bitcode's blocks and records. A release adds numbers, and changes none.

pub mod block {
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTE_LISTS: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const IDENTIFICATION: u32 = 13;
    pub const NAMES: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
    pub const BUNDLE_TAGS: u32 = 21;
    pub const METADATA_KINDS: u32 = 22;
    pub const STRINGS: u32 = 23;
    pub const SYNC_SCOPES: u32 = 26;
}

/// The records of blocks that have only one or two.
pub mod entry {
    pub const PRODUCER: u32 = 1;
    pub const EPOCH: u32 = 2;
    pub const ATTRIBUTE_LIST: u32 = 2;
    pub const ATTRIBUTE_GROUP: u32 = 3;
    pub const VALUE_NAME: u32 = 1;
    pub const BLOCK_NAME: u32 = 2;
    pub const METADATA_KIND: u32 = 6;
    pub const ATTACHMENT: u32 = 11;
    /// A bundle's tag, a scope's name, or the table of strings.
    pub const STRING: u32 = 1;
}

pub mod module {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const SECTION: u32 = 5;
    pub const VARIABLE: u32 = 7;
    pub const FUNCTION: u32 = 8;
    pub const ALIAS: u32 = 14;
    pub const SOURCE_NAME: u32 = 16;
    pub const IFUNC: u32 = 18;

    /// The one version in use since LLVM 5: operands are relative, and names are in a table.
    pub const FORMAT: u64 = 2;
}

/// Those of the other types are the numbers of [`TypeKind`](crate::TypeKind).
pub mod ty {
    pub const COUNT: u32 = 1;
    pub const OPAQUE: u32 = 6;
    pub const TYPED_POINTER: u32 = 8;
    pub const MMX: u32 = 17;
    pub const NAME: u32 = 19;
    pub const NAMED_STRUCT: u32 = 20;
    pub const BYTE: u32 = 27;
}

pub mod constant {
    pub const SET_TYPE: u32 = 1;
    pub const NULL: u32 = 2;
    pub const UNDEF: u32 = 3;
    pub const INT: u32 = 4;
    pub const WIDE_INT: u32 = 5;
    pub const FLOAT: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const STRING: u32 = 8;
    pub const C_STRING: u32 = 9;
    pub const BINARY: u32 = 10;
    pub const CAST: u32 = 11;
    pub const OLD_GEP: u32 = 12;
    pub const SELECT: u32 = 13;
    pub const EXTRACT_ELEMENT: u32 = 14;
    pub const INSERT_ELEMENT: u32 = 15;
    pub const SHUFFLE: u32 = 16;
    pub const COMPARE: u32 = 17;
    pub const RESIZING_SHUFFLE: u32 = 19;
    pub const OLD_IN_BOUNDS_GEP: u32 = 20;
    pub const BLOCK_ADDRESS: u32 = 21;
    pub const DATA: u32 = 22;
    pub const OLD_RANGED_GEP: u32 = 24;
    pub const UNARY: u32 = 25;
    pub const POISON: u32 = 26;
    pub const DSO_LOCAL_EQUIVALENT: u32 = 27;
    pub const NO_CFI: u32 = 29;
    pub const INLINE_ASM: u32 = 30;
    pub const RANGED_GEP: u32 = 31;
    pub const GEP: u32 = 32;
    pub const SIGNED_POINTER: u32 = 33;
    pub const SIGNED_POINTER_2: u32 = 34;
    pub const BYTE: u32 = 35;
    pub const WIDE_BYTE: u32 = 36;
}

/// Those of debug info are in [`nodes`](super::nodes).
pub mod metadata {
    pub const OLD_STRING: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const NODE: u32 = 3;
    pub const NAME: u32 = 4;
    pub const DISTINCT_NODE: u32 = 5;
    pub const KIND: u32 = 6;
    pub const LOCATION: u32 = 7;
    pub const NAMED_NODE: u32 = 10;
    pub const STRINGS: u32 = 35;
    pub const SYMBOL_ATTACHMENT: u32 = 36;
    pub const INDEX_OFFSET: u32 = 38;
    pub const INDEX: u32 = 39;
    pub const ARGUMENTS: u32 = 46;
}

pub mod function {
    pub const BLOCK_COUNT: u32 = 1;
    pub const BINARY: u32 = 2;
    pub const CAST: u32 = 3;
    pub const EXTRACT_ELEMENT: u32 = 6;
    pub const INSERT_ELEMENT: u32 = 7;
    pub const SHUFFLE: u32 = 8;
    pub const RETURN: u32 = 10;
    pub const BRANCH: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const INVOKE: u32 = 13;
    pub const UNREACHABLE: u32 = 15;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const LOAD: u32 = 20;
    pub const VA_ARG: u32 = 23;
    pub const EXTRACT_VALUE: u32 = 26;
    pub const INSERT_VALUE: u32 = 27;
    pub const COMPARE: u32 = 28;
    pub const SELECT: u32 = 29;
    pub const SAME_PLACE: u32 = 33;
    pub const CALL: u32 = 34;
    pub const PLACE: u32 = 35;
    pub const FENCE: u32 = 36;
    pub const RESUME: u32 = 39;
    pub const ATOMIC_LOAD: u32 = 41;
    pub const GEP: u32 = 43;
    pub const STORE: u32 = 44;
    pub const ATOMIC_STORE: u32 = 45;
    pub const COMPARE_EXCHANGE: u32 = 46;
    pub const LANDING_PAD: u32 = 47;
    pub const BUNDLE: u32 = 55;
    pub const UNARY: u32 = 56;
    pub const FREEZE: u32 = 58;
    pub const ATOMIC_UPDATE: u32 = 59;
    pub const BLOCK_ADDRESS_USERS: u32 = 60;
    pub const DEBUG_VALUE: u32 = 61;
    pub const DEBUG_DECLARE: u32 = 62;
    pub const DEBUG_ASSIGN: u32 = 63;
    pub const DEBUG_SIMPLE_VALUE: u32 = 64;
    pub const DEBUG_LABEL: u32 = 65;
    pub const DEBUG_DECLARE_VALUE: u32 = 66;

    /// Instructions that mean nothing on a device, and that the model has no form for.
    pub const FOREIGN: [(u32, &str); 7] = [
        (31, "indirectbr"),
        (48, "cleanupret"),
        (49, "catchret"),
        (50, "catchpad"),
        (51, "cleanuppad"),
        (52, "catchswitch"),
        (57, "callbr"),
    ];

    // The second field of a call: `tail`, then the convention, and these.
    pub const TAIL_MARKERS: u64 = 1 | 1 << 14 | 1 << 16;
    pub const CALL_HAS_TYPE: u64 = 1 << 15;
    pub const CALL_HAS_FAST_MATH: u64 = 1 << 17;
    pub const INVOKE_HAS_TYPE: u64 = 1 << 13;
    /// In the last field of an `alloca`, between the two parts of its alignment.
    pub const ALLOCA_HAS_TYPE: u64 = 1 << 6;
    /// In the operation of an `atomicrmw`.
    pub const ELEMENTWISE: u64 = 1 << 5;
    /// Stands before an input of a bundle that is metadata.
    pub const METADATA_INPUT: u64 = 0x8000_0000;
}

/// How an attribute's record says what follows.
pub mod attribute {
    pub const FLAG: u64 = 0;
    pub const NUMBER: u64 = 1;
    pub const KEY: u64 = 3;
    pub const KEY_AND_TEXT: u64 = 4;
    pub const NO_TYPE: u64 = 5;
    pub const TYPE: u64 = 6;
    pub const RANGE: u64 = 7;
    pub const RANGES: u64 = 8;

    /// The place of a function's own attributes. That of its result is 0.
    pub const OF_FUNCTION: u64 = u32::MAX as u64;
}

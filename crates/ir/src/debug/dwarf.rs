//! The numbers of DWARF, and of LLVM's additions to it, that rspv needs by name.

#![allow(missing_docs, reason = "the names are DWARF's")]

/// `DW_TAG_*`.
pub mod tag {
    pub const ARRAY: u64 = 0x01;
    pub const CLASS: u64 = 0x02;
    pub const ENUMERATION: u64 = 0x04;
    pub const IMPORTED_DECLARATION: u64 = 0x08;
    pub const MEMBER: u64 = 0x0d;
    pub const POINTER: u64 = 0x0f;
    pub const REFERENCE: u64 = 0x10;
    pub const STRUCTURE: u64 = 0x13;
    pub const TYPEDEF: u64 = 0x16;
    pub const UNION: u64 = 0x17;
    pub const INHERITANCE: u64 = 0x1c;
    pub const POINTER_TO_MEMBER: u64 = 0x1f;
    pub const BASE: u64 = 0x24;
    pub const CONST: u64 = 0x26;
    pub const FRIEND: u64 = 0x2a;
    pub const TYPE_PARAMETER: u64 = 0x2f;
    pub const VALUE_PARAMETER: u64 = 0x30;
    pub const VARIANT_PART: u64 = 0x33;
    pub const VARIABLE: u64 = 0x34;
    pub const VOLATILE: u64 = 0x35;
    pub const RESTRICT: u64 = 0x37;
    pub const IMPORTED_MODULE: u64 = 0x3a;
    pub const UNSPECIFIED: u64 = 0x3b;
    pub const RVALUE_REFERENCE: u64 = 0x42;
    pub const ATOMIC: u64 = 0x47;
    pub const TEMPLATE_PARAMETER: u64 = 0x4106;
    pub const PARAMETER_PACK: u64 = 0x4107;
}

/// `DW_ATE_*`.
pub mod encoding {
    pub const ADDRESS: u64 = 0x01;
    pub const BOOLEAN: u64 = 0x02;
    pub const COMPLEX: u64 = 0x03;
    pub const FLOAT: u64 = 0x04;
    pub const SIGNED: u64 = 0x05;
    pub const SIGNED_CHAR: u64 = 0x06;
    pub const UNSIGNED: u64 = 0x07;
    pub const UNSIGNED_CHAR: u64 = 0x08;
    pub const UTF: u64 = 0x10;
}

/// `DW_OP_*`.
pub mod op {
    pub const DEREF: u64 = 0x06;
    pub const CONSTU: u64 = 0x10;
    pub const CONSTS: u64 = 0x11;
    pub const SWAP: u64 = 0x16;
    pub const XDEREF: u64 = 0x18;
    pub const PICK: u64 = 0x15;
    pub const PLUS_UCONST: u64 = 0x23;
    pub const LIT0: u64 = 0x30;
    pub const LIT31: u64 = 0x4f;
    pub const BREG0: u64 = 0x70;
    pub const BREG31: u64 = 0x8f;
    pub const REGX: u64 = 0x90;
    pub const BREGX: u64 = 0x92;
    pub const DEREF_SIZE: u64 = 0x94;
    pub const XDEREF_SIZE: u64 = 0x95;
    pub const BIT_PIECE: u64 = 0x9d;
    pub const STACK_VALUE: u64 = 0x9f;
    pub const FRAGMENT: u64 = 0x1000;
    pub const CONVERT: u64 = 0x1001;
    pub const TAG_OFFSET: u64 = 0x1002;
    pub const ENTRY_VALUE: u64 = 0x1003;
    pub const ARG: u64 = 0x1005;
    pub const EXTRACT_SIGNED: u64 = 0x1006;
    pub const EXTRACT_UNSIGNED: u64 = 0x1007;
}

/// `DW_LANG_*`.
pub mod language {
    pub const C89: u64 = 0x01;
    pub const C: u64 = 0x02;
    pub const CPP: u64 = 0x04;
    pub const FORTRAN_77: u64 = 0x07;
    pub const FORTRAN_90: u64 = 0x08;
    pub const C99: u64 = 0x0c;
    pub const FORTRAN_95: u64 = 0x0e;
    pub const D: u64 = 0x13;
    pub const PYTHON: u64 = 0x14;
    pub const OPENCL: u64 = 0x15;
    pub const CPP_03: u64 = 0x19;
    pub const CPP_11: u64 = 0x1a;
    pub const RUST: u64 = 0x1c;
    pub const C11: u64 = 0x1d;
    pub const JULIA: u64 = 0x1f;
    pub const CPP_14: u64 = 0x21;
    pub const FORTRAN_03: u64 = 0x22;
    pub const FORTRAN_08: u64 = 0x23;
    pub const CPP_17: u64 = 0x2a;
    pub const CPP_20: u64 = 0x2b;
    pub const C17: u64 = 0x2c;
    pub const FORTRAN_18: u64 = 0x2d;
    pub const HIP: u64 = 0x30;
    pub const GLSL: u64 = 0x34;
    pub const GLSL_ES: u64 = 0x35;
    pub const HLSL: u64 = 0x36;
    pub const OPENCL_CPP: u64 = 0x37;
    pub const CPP_FOR_OPENCL: u64 = 0x38;
    pub const SYCL: u64 = 0x39;
}

/// `DW_MACINFO_*`, which a macro has in place of a tag.
#[allow(missing_docs, reason = "the names are DWARF's")]
pub mod macro_info {
    pub const DEFINE: u64 = 1;
    pub const UNDEFINE: u64 = 2;
    pub const START_FILE: u64 = 3;
}

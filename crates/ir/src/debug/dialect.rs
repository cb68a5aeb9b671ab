//! How SPIR-V's four instruction sets for debug info spell the nodes, as tables that the reader
//! and the writer share.

mod codes;
mod layouts;

pub use codes::{Codes, decode_language, decode_operation, encode_language, encode_operation};
pub use layouts::{Form, Instruction, Slot};

use crate::{DebugDialect, InstSet};

/// How `OpModuleProcessed` names the compiler, where a unit has no operand for it.
pub const PRODUCER_PREFIX: &str = "Debug info producer: ";
/// How the text of a source gives a checksum, by [`Field::ChecksumKind`](super::Field).
pub const CHECKSUM_PREFIXES: [&str; 3] = ["//__CSK_MD5:", "//__CSK_SHA1:", "//__CSK_SHA256:"];
/// What the names of the template parameters in a pack end in.
pub const PACK_SUFFIX: &str = "...";
/// What follows the name of a template parameter whose value is no constant. If it is an address,
/// the name of the variable or function comes next.
pub const ADDRESS_INFIX: &str = " = &";
/// What starts the name of the type that stands for a template given as an argument.
pub const TEMPLATE_PREFIX: &str = "template ";

/// A fact about the instruction before it. It is a `DebugTypedef` that nothing refers to, whose
/// base is an unspecified type named after the remark. So every consumer accepts it, and one that
/// does not know remarks loses only that fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    /// Where that type is used, the source says this typedef of it.
    Alias,
    /// The remark's scope imports that namespace or module.
    ImportedModule,
    /// The remark's scope imports that declaration.
    ImportedDeclaration,
}

impl Remark {
    /// Every remark.
    pub const ALL: [Remark; 3] =
        [Remark::Alias, Remark::ImportedModule, Remark::ImportedDeclaration];

    /// The name of its base type.
    pub fn name(self) -> &'static str {
        match self {
            Remark::Alias => "<the type above>",
            Remark::ImportedModule => "<the module above>",
            Remark::ImportedDeclaration => "<the declaration above>",
        }
    }
}

impl DebugDialect {
    /// Its instruction set.
    pub fn set(self) -> InstSet {
        match self {
            DebugDialect::Legacy => InstSet::LegacyDebug,
            DebugDialect::OpenCl100 => InstSet::OpenClDebug,
            DebugDialect::Shader100 => InstSet::ShaderDebug100,
            DebugDialect::Shader200 => InstSet::ShaderDebug200,
        }
    }

    /// The dialect that an instruction set is, if any.
    pub fn of(set: InstSet) -> Option<DebugDialect> {
        use DebugDialect::{Legacy, OpenCl100, Shader100, Shader200};
        [Legacy, OpenCl100, Shader100, Shader200].into_iter().find(|dialect| dialect.set() == set)
    }

    /// Whether all operands are ids, none of which may refer forwards.
    pub fn is_non_semantic(self) -> bool {
        matches!(self, DebugDialect::Shader100 | DebugDialect::Shader200)
    }

    /// Whether spirv-val checks it, by rules that are narrower than its specification.
    pub fn is_validated(self) -> bool {
        matches!(self, DebugDialect::OpenCl100 | DebugDialect::Shader100)
    }
}

//! The steps that LLVM itself takes, where it is linked in.

#[cfg(not(feature = "llvm"))]
pub(super) use absent::*;
#[cfg(feature = "llvm")]
pub(super) use rspv_llvm_bridge::{VERSION, assemble, disassemble, judge};

#[cfg(not(feature = "llvm"))]
mod absent {
    use rspv_ir::{Error, LlvmVersion, Result};

    pub const VERSION: LlvmVersion = LlvmVersion(22);

    fn needs_llvm(verb: &str, tool: &str) -> Error {
        Error::unsupported(format!(
            "This build of rspv has no LLVM, and cannot {verb} LLVM IR as text. Use bitcode, with \
             {tool}, or a build with the cargo feature `llvm`, as the command has by default"
        ))
    }

    pub fn assemble(_text: &[u8], _layout: &str) -> Result<Vec<u8>> {
        Err(needs_llvm("read", "llvm-as"))
    }

    pub fn disassemble(_bitcode: &[u8]) -> Result<Vec<u8>> {
        Err(needs_llvm("write", "llvm-dis"))
    }

    /// Without LLVM there is no second opinion.
    pub fn judge(_bitcode: &[u8]) -> Result<()> {
        Ok(())
    }
}

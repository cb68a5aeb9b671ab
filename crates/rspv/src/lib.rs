//! Translates between LLVM IR and SPIR-V, for OpenCL kernels and Vulkan shaders.
//!
//! | from and to | forward | reverse |
//! |---|---|---|
//! | bytes | [`llvm_to_spirv`] | [`spirv_to_llvm`] |
//! | [`inkwell`] modules and words | [`module_to_spirv`] | [`spirv_to_module`] |
//! | [`inkwell`] and [`rspirv`] modules | [`module_to_rspirv`] | [`rspirv_to_module`] |
//!
//! A [`Job`] does anything that the command does, and can be made from the command's options.
//!
//! No function here prints, exits, panics or changes the state of the process, whatever its input.
//! Any may run on many threads at once, and needs little of their stacks.
//!
//! The cargo feature `llvm` links LLVM 22, for LLVM's text and for modules in memory. Bitcode needs
//! no LLVM.

#[cfg(feature = "llvm")]
mod exchange;
mod format;
mod host;
mod job;
#[cfg(feature = "llvm")]
mod modules;
pub mod options;
mod pipeline;
mod report;
pub mod round_trip;
mod spec_constants;
mod stack;
pub mod status;
mod variants;

pub use format::{Format, LlvmForm, SpirvForm};
pub use host::Host;
pub use job::{Action, Job};
#[cfg(feature = "llvm")]
pub use modules::{module_to_rspirv, module_to_spirv, rspirv_to_module, spirv_to_module};
pub use options::UsageError;
pub use pipeline::Inspection;
pub use report::Report;
#[cfg(feature = "llvm")]
pub use rspirv;
pub use rspv_ir::{
    AddressSpaceMap, AddressingModel, BuiltinFormat, Capability, DebugDialect, Error, ErrorKind,
    Extension, ExtensionSet, ForwardOptions, FpContract, LlvmVersion, MemoryModel, Position,
    Register, RegisterShift, Result, ReverseOptions, TargetEnv, Version, limits,
};
#[cfg(feature = "llvm")]
pub use rspv_llvm_bridge::{inkwell, version as llvm_version};
pub use spec_constants::{SpecConstant, SpecValue};
pub use variants::Device;

/// Translates LLVM bitcode or text to binary SPIR-V.
///
/// ```
/// let llvm = r#"
///     target triple = "spir64"
///     define spir_kernel void @k() { ret void }
/// "#;
/// let spirv = rspv::llvm_to_spirv(llvm.as_bytes(), &Default::default())?;
/// assert_eq!(spirv[..4], 0x0723_0203_u32.to_le_bytes());
///
/// let bitcode = rspv::spirv_to_llvm(&spirv, &Default::default())?;
/// assert!(bitcode.starts_with(b"BC"));
/// # Ok::<(), rspv::Error>(())
/// ```
pub fn llvm_to_spirv(llvm: &[u8], options: &ForwardOptions) -> Result<Vec<u8>> {
    Job { forward: options.clone(), ..Job::new(Action::Forward(SpirvForm::Binary)) }.run(llvm)
}

/// Translates SPIR-V, be it binary or either text form, to LLVM bitcode.
pub fn spirv_to_llvm(spirv: &[u8], options: &ReverseOptions) -> Result<Vec<u8>> {
    Job { reverse: options.clone(), ..Job::new(Action::Reverse(LlvmForm::Bitcode)) }.run(spirv)
}

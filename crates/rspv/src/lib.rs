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
//! No function here prints, exits or keeps state, and any may run on many threads at once. LLVM's
//! own reader can crash on damaged bitcode, so give bitcode that you do not trust to the command.

mod exchange;
mod format;
mod host;
mod job;
pub mod options;
mod pipeline;
mod report;
pub mod round_trip;
mod spec_constants;
pub mod status;
mod variants;

use inkwell::context::Context;
use inkwell::module::Module;

pub use format::{Format, LlvmForm, SpirvForm};
pub use host::{Helper, Host, Stage};
pub use job::{Action, Job};
pub use options::UsageError;
use pipeline::Pipeline;
pub use rspirv;
pub use rspv_ir::{
    BuiltinFormat, DebugDialect, Error, ErrorKind, Extension, ExtensionSet, ForwardOptions,
    FpContract, Position, Result, ReverseOptions, TargetEnv, Version, limits,
};
pub use rspv_llvm::{inkwell, version as llvm_version};
pub use spec_constants::SpecValue;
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

/// Translates an LLVM module, which is left as it is, to the words of SPIR-V.
///
/// ```
/// use rspv::inkwell::{context::Context, targets::TargetTriple};
///
/// let context = Context::create();
/// let module = context.create_module("library");
/// module.set_triple(&TargetTriple::create("spir64"));
/// let int = context.i32_type();
/// let function = module.add_function("answer", int.fn_type(&[], false), None);
/// let builder = context.create_builder();
/// builder.position_at_end(context.append_basic_block(function, "entry"));
/// builder.build_return(Some(&int.const_int(42, false)))?;
///
/// let words = rspv::module_to_spirv(&module, &Default::default())?;
/// let back = rspv::spirv_to_module(&words, &context, &Default::default())?;
/// assert!(back.to_string().contains("ret i32 42"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn module_to_spirv(module: &Module<'_>, options: &ForwardOptions) -> Result<Vec<u32>> {
    Pipeline(&mut ()).lower(module, options)
}

/// Translates the words of SPIR-V to a verified LLVM module in `context`.
pub fn spirv_to_module<'ctx>(
    words: &[u32],
    context: &'ctx Context,
    options: &ReverseOptions,
) -> Result<Module<'ctx>> {
    let mut pipeline = Pipeline(&mut ());
    let module = pipeline.read_spirv(words, options)?;
    pipeline.raise(module, context, options)
}

/// [`module_to_spirv`], giving an [`rspirv`] module. It fails on the few vendor operands and integer
/// widths that rspirv has no form for.
///
/// ```
/// # let llvm = br#"target triple = "spir64" define spir_kernel void @k() { ret void }"#;
/// # let bytes = rspv::llvm_to_spirv(llvm, &Default::default())?;
/// let context = rspv::inkwell::context::Context::create();
/// let spirv = rspv::rspirv::dr::load_bytes(bytes).unwrap();
///
/// let module = rspv::rspirv_to_module(&spirv, &context, &Default::default())?;
/// module.get_function("k").unwrap().as_global_value().set_name("renamed");
///
/// let spirv = rspv::module_to_rspirv(&module, &Default::default())?;
/// assert_eq!(spirv.entry_points[0].operands[2], "renamed".into());
/// # Ok::<(), rspv::Error>(())
/// ```
pub fn module_to_rspirv(
    module: &Module<'_>,
    options: &ForwardOptions,
) -> Result<rspirv::dr::Module> {
    exchange::to_rspirv(&module_to_spirv(module, options)?)
}

/// [`spirv_to_module`], taking an [`rspirv`] module.
pub fn rspirv_to_module<'ctx>(
    module: &rspirv::dr::Module,
    context: &'ctx Context,
    options: &ReverseOptions,
) -> Result<Module<'ctx>> {
    spirv_to_module(&rspirv::binary::Assemble::assemble(module), context, options)
}

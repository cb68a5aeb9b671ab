//! Translations from and to modules in memory: LLVM's through inkwell, and [`rspirv`]'s.

use rspv_ir::{Error, ForwardOptions, Result, ReverseOptions};
use rspv_llvm_bridge::inkwell::context::Context;
use rspv_llvm_bridge::inkwell::module::Module;

use crate::exchange;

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
    let spirv = crate::llvm_to_spirv(&rspv_llvm_bridge::save(module)?, options)?;
    Ok(spirv.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

/// Translates the words of SPIR-V to a verified LLVM module in `context`.
pub fn spirv_to_module<'ctx>(
    words: &[u32],
    context: &'ctx Context,
    options: &ReverseOptions,
) -> Result<Module<'ctx>> {
    if options.llvm_version > rspv_llvm_bridge::VERSION {
        let (own, asked) = (rspv_llvm_bridge::VERSION, options.llvm_version);
        return Err(Error::unsupported(format!(
            "inkwell's modules are of {own}, which cannot hold one for {asked}"
        )));
    }
    let spirv: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    rspv_llvm_bridge::load(context, &crate::spirv_to_llvm(&spirv, options)?)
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

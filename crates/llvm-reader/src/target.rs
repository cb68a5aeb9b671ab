//! The target triple, and the empty module that it calls for.

use rspv_ir::{
    AddressingModel, DataLayout, Error, ErrorKind, ForwardOptions, MemoryModel, Module, Origin,
    Result, Version,
};
use rspv_llvm as llvm;

pub(crate) fn new_module(source: &llvm::Module, options: &ForwardOptions) -> Result<Module> {
    if source.data_layout().is_big_endian {
        return Err(Error::unsupported("The data layout is big-endian, and SPIR-V's is not"));
    }
    if let Some(shader) = crate::shader::new_module(source)? {
        return Ok(shader);
    }
    let triple = &source.triple;
    let architecture = triple.split('-').next().unwrap_or_default();
    let (addressing, version) = match architecture {
        "spir" => (AddressingModel::Physical32, ""),
        "spir64" => (AddressingModel::Physical64, ""),
        // These say no width, so the data layout does.
        "" | "spirv" if source.data_layout().pointer_bits(0) == 32 => {
            (AddressingModel::Physical32, "")
        }
        "" | "spirv" => (AddressingModel::Physical64, ""),
        _ => match architecture.split_at_checked(7) {
            Some(("spirv32", version)) => (AddressingModel::Physical32, version),
            Some(("spirv64", version)) => (AddressingModel::Physical64, version),
            _ => return Err(ErrorKind::InvalidTargetTriple(triple.clone()).into()),
        },
    };
    let mut module = Module::new(Origin::Llvm, addressing, MemoryModel::OpenCL);
    if triple.split('-').nth(1) == Some("amd") {
        module.generator = Module::AMD_GENERATOR_VERSION;
    }
    module.data_layout = DataLayout::parse(source.data_layout().text());
    module.data_layout.iter_mut().for_each(|layout| layout.stack_space = stack_space(source));
    module.version = requested_version(version, options)?;
    Ok(module)
}

/// The address space of allocas, where that is none of OpenCL's named ones; else 0. A module that
/// was given another data layout shows it only in its code.
pub(crate) fn stack_space(source: &llvm::Module) -> u32 {
    let first = source.functions().filter_map(|function| function.instructions().next());
    let allocas = first.filter(|it| it.opcode() == Some(llvm::Opcode::Alloca));
    match source.data_layout().alloca_space {
        stated @ 4.. => stated,
        _ => allocas.map(|it| it.ty().address_space()).find(|&space| space > 4).unwrap_or(0),
    }
}

/// The version in an architecture such as `spirv64v1.2`.
fn requested_version(suffix: &str, options: &ForwardOptions) -> Result<Option<Version>> {
    if suffix.is_empty() {
        return Ok(None);
    }
    let minor = suffix.strip_prefix("v1.").and_then(|minor| minor.parse().ok());
    let version = minor.map(|minor| Version { major: 1, minor });
    match version.filter(|&version| version <= Version::V1_6) {
        None => Err(ErrorKind::UnknownSubArch(format!(
            "Expecting v1.0-v1.6. Actual subarch is {suffix}"
        ))
        .into()),
        Some(version) if version > options.max_version => {
            Err(ErrorKind::TripleTooNew { asked: version, allowed: options.max_version }.into())
        }
        version => Ok(version),
    }
}

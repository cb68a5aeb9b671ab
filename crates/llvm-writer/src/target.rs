//! The triple and the data layout.

use rspv_ir::{Error, Module, Result, ReverseOptions, StorageClass};
use rspv_llvm::versions::since;

/// Everything in a SPIR data layout but the pointers and the address spaces.
const SPIR_LAYOUT: &str = "i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-\
    v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-\
    v256:256:256-v512:512:512-v1024:1024:1024";

pub(crate) fn describe(module: &Module, options: &ReverseOptions) -> Result<(String, String)> {
    if module.target.is_hlsl() {
        if options.llvm_version < since::CONVERGENCE_TOKENS {
            let (asked, needed) = (options.llvm_version, since::CONVERGENCE_TOKENS);
            return Err(Error::unsupported(format!(
                "A shader needs the convergence tokens of {needed}, which {asked} lacks"
            )));
        }
        return Ok(crate::shader::target(module));
    }
    let bits = module.pointer_bits();
    let triple = match bits {
        _ if module.is_for_amd() => "spirv64-amd-amdhsa",
        32 => "spir-unknown-unknown",
        _ => "spir64-unknown-unknown",
    };
    let space = |class| options.address_spaces.of(class).unwrap_or(0);
    // A pointer to a function is a private one in SPIR-V.
    let code = if options.address_spaces.is_amdgpus() { 0 } else { space(StorageClass::Function) };
    let spaces = [
        ('G', space(StorageClass::CrossWorkgroup)),
        ('A', space(StorageClass::Function)),
        ('P', options.program_address_space.unwrap_or(code)),
    ];
    let spaces = spaces
        .into_iter()
        .filter(|it| it.1 != 0)
        .map(|(letter, space)| format!("-{letter}{space}"));
    Ok((
        triple.to_owned(),
        format!("e-p:{bits}:{bits}:{bits}-{SPIR_LAYOUT}{}", spaces.collect::<String>()),
    ))
}

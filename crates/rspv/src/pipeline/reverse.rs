//! From SPIR-V to LLVM IR.

use rspv_ir::{Error, LlvmVersion, Module, Result, ReverseOptions, Stage};
use rspv_passes::lists;

use super::{Flow, Pipeline, llvm};
use crate::{Host, LlvmForm};

pub(super) const READ: &str = "read-spirv";

impl<H: Host> Pipeline<'_, H> {
    pub fn read_spirv(&mut self, words: &[u32], options: &ReverseOptions) -> Result<Module> {
        self.host.begin(READ);
        let module = rspv_spirv_reader::read(words, options)?;
        self.host.begin("verify");
        rspv_ir::verify(&module, Stage::Read).map(|()| module)
    }

    /// Translates what [`Pipeline::read_spirv`] gave.
    pub fn raise(
        &mut self,
        mut module: Module,
        form: LlvmForm,
        options: &ReverseOptions,
    ) -> Flow<Vec<u8>> {
        check_version(options.llvm_version, form)?;
        self.inspect(READ, &module, Stage::Read)?;
        let passes = if module.is_shader() { lists::SHADER_REVERSE } else { lists::KERNEL_REVERSE };
        self.run_passes(&mut module, passes, options)?;
        // LLVM upgrades older bitcode, but not the intrinsics of shaders.
        let version = options.llvm_version;
        let can_judge = version == llvm::VERSION || version < llvm::VERSION && !module.is_shader();
        let bitcode = self.write_bitcode(module, options)?;
        if self.inspection.verify_each && can_judge {
            self.host.begin("verify-with-llvm");
            llvm::judge(&bitcode)?;
        }
        if form == LlvmForm::Bitcode {
            return Ok(bitcode);
        }
        self.host.begin("print-text");
        Ok(llvm::disassemble(&bitcode)?)
    }

    fn write_bitcode(&mut self, module: Module, options: &ReverseOptions) -> Result<Vec<u8>> {
        self.host.begin("write-llvm");
        let mut target = rspv_llvm_writer::write(&module, options)?;
        drop(module);
        self.host.begin("verify-llvm");
        verify_llvm(&mut target).map_err(Error::in_spirv_input)?;
        self.host.begin("encode-bitcode");
        let bitcode = rspv_llvm::encode(&mut target, options.llvm_version);
        self.host.discard(target);
        bitcode
    }
}

/// Verifies a module, and drops its debug info if that alone is at fault.
pub(super) fn verify_llvm(module: &mut rspv_llvm::Module) -> Result<()> {
    rspv_llvm::verify(module)?;
    if rspv_llvm::verify_debug_info(module).is_err() {
        module.strip_debug_info();
    }
    Ok(())
}

fn check_version(asked: LlvmVersion, form: LlvmForm) -> Result<()> {
    let (oldest, newest, own) = (LlvmVersion::OLDEST_WRITTEN, LlvmVersion::NEWEST, llvm::VERSION);
    let fault = match form {
        _ if !(oldest..=newest).contains(&asked) => {
            format!("rspv writes for {oldest} to {}, not for {asked}", newest.0)
        }
        LlvmForm::Text if asked != own => {
            format!(
                "rspv writes text only for {own}. For {asked}, write bitcode, and give that to its llvm-dis"
            )
        }
        _ => return Ok(()),
    };
    Err(Error::unsupported(fault))
}

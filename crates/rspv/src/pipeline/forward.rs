//! From LLVM IR to SPIR-V.

use std::borrow::Cow;

use rspv_ir::{Error, ErrorKind, ForwardOptions, Position, Result, Stage};
use rspv_passes::lists;

use super::{Flow, Halt, Inspection, Pipeline, llvm};
use crate::{Host, LlvmForm, format};

pub(super) const READ: &str = "read-llvm";

impl<H: Host> Pipeline<'_, H> {
    /// Translates bitcode or text.
    pub fn llvm_to_spirv(&mut self, input: &[u8], options: &ForwardOptions) -> Flow<Vec<u32>> {
        let bitcode = self.bitcode_of(input, options)?;
        self.lower(&bitcode, options)
            .map_err(|halt| halt.map_error(|error| quote_variable(error.in_llvm_input(), &bitcode)))
    }

    pub fn bitcode_of<'i>(
        &mut self,
        input: &'i [u8],
        options: &ForwardOptions,
    ) -> Result<Cow<'i, [u8]>> {
        if format::expect_llvm(input)? == LlvmForm::Bitcode {
            return Ok(input.into());
        }
        self.host.begin("parse-text");
        Ok(llvm::assemble(input, &usual_layout(options))?.into())
    }

    /// The valid module that bitcode holds. As in LLVM's own tools, broken debug info is dropped.
    pub fn load_bitcode(
        &mut self,
        bitcode: &[u8],
        options: &ForwardOptions,
    ) -> Result<rspv_llvm::Module> {
        self.host.begin("decode-bitcode");
        let mut source = rspv_llvm::decode(bitcode)?;
        if let Some(triple) = options.triple.as_ref().filter(|it| !it.is_empty()) {
            source.triple.clone_from(triple);
            if source.data_layout().text().is_empty() {
                source.set_data_layout(&usual_layout(options))?;
            }
        }
        self.host.begin("verify-llvm");
        super::reverse::verify_llvm(&mut source).map(|()| source)
    }

    fn lower(&mut self, bitcode: &[u8], options: &ForwardOptions) -> Flow<Vec<u32>> {
        let source = self.load_bitcode(bitcode, options)?;
        self.host.begin(READ);
        let mut module = rspv_llvm_reader::read(&source, options)?;
        drop(source);
        self.inspect(READ, &module, Stage::Read)?;
        let passes = if module.is_shader() { lists::SHADER_FORWARD } else { lists::KERNEL_FORWARD };
        self.run_passes(&mut module, passes, options)?;
        // This comes first, as an extension that is lacking explains more than the fault that it causes.
        self.host.begin("write-spirv");
        let words = rspv_spirv_writer::write(&module, options)?;
        self.host.begin("verify");
        if let Err(fault) = rspv_ir::verify(&module, Stage::Legal) {
            return Err(if self.inspection.verify_each {
                fault.into()
            } else {
                blame(fault, bitcode, options)
            });
        }
        self.host.discard(module);
        Ok(words)
    }
}

/// Finds out whether the input or a pass is behind an invalid result, by verifying after each.
fn blame(fault: Error, bitcode: &[u8], options: &ForwardOptions) -> Halt {
    let inspection = &Inspection { verify_each: true, ..Inspection::default() };
    Pipeline { host: &mut (), inspection }.lower(bitcode, options).err().unwrap_or(fault.into())
}

/// The data layout that clang gives to the triple of `--mtriple`; empty for any other.
fn usual_layout(options: &ForwardOptions) -> String {
    const NUMBERS: &str =
        "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";
    match options.triple.as_deref().and_then(|triple| triple.split('-').next()) {
        Some(name) if name == "spir" || name.starts_with("spirv32") => {
            format!("e-p:32:32-{NUMBERS}")
        }
        Some(name) if name.starts_with("spir") => format!("e-{NUMBERS}"),
        _ => String::new(),
    }
}

/// Adds the start of a variable's definition to the error that says it has no translation.
fn quote_variable(error: Error, bitcode: &[u8]) -> Error {
    let (ErrorKind::Unsupported(message), Position::Global(name)) =
        (error.kind(), error.position())
    else {
        return error;
    };
    let quote = rspv_llvm::decode(bitcode).ok().and_then(|source| {
        Some(source.variables().find(|variable| variable.name() == name)?.definition())
    });
    let quoted =
        quote.map(|quote| Error::unsupported(format!("{message}\nOriginal LLVM value:\n{quote}")));
    quoted.map(|quoted| quoted.at(|| error.position().clone())).unwrap_or(error)
}

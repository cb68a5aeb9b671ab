//! The stages of a translation, in their order. Every entry point of the library comes through here.

use rspv_ir::{Error, ErrorKind, ForwardOptions, Module, Position, Result, ReverseOptions};
use rspv_llvm::inkwell::context::Context;
use rspv_llvm::inkwell::module::Module as LlvmModule;

use crate::{SpirvForm, format};

/// A part of a translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`Stage::name` says what each does")]
pub enum Stage {
    ParseLlvm,
    VerifyInput,
    ReadLlvm,
    LowerBuiltins,
    Legalise,
    WriteSpirv,
    Encode,
    Decode,
    ReadSpirv,
    Specialise,
    RaiseBuiltins,
    BuildLlvm,
    VerifyOutput,
    PrintLlvm,
}

impl Stage {
    /// What the stage does, in a few words.
    pub fn name(self) -> &'static str {
        match self {
            Self::ParseLlvm => "LLVM: parse",
            Self::VerifyInput | Self::VerifyOutput => "LLVM: verify",
            Self::ReadLlvm => "read the LLVM module",
            Self::LowerBuiltins => "lower builtins",
            Self::Legalise => "legalise",
            Self::WriteSpirv => "write SPIR-V",
            Self::Encode => "encode SPIR-V",
            Self::Decode => "decode SPIR-V",
            Self::ReadSpirv => "read and verify SPIR-V",
            Self::Specialise => "specialise",
            Self::RaiseBuiltins => "raise builtins",
            Self::BuildLlvm => "build the LLVM module",
            Self::PrintLlvm => "LLVM: write",
        }
    }

    /// Whether the stage is nothing but a call of LLVM.
    pub fn is_inside_llvm(self) -> bool {
        matches!(self, Self::ParseLlvm | Self::VerifyInput | Self::VerifyOutput | Self::PrintLlvm)
    }
}

/// The program around a translation. `()` is one that asks for nothing special.
pub trait Host {
    /// `stage` begins, and the one before it has ended.
    fn begin(&mut self, _stage: Stage) {}

    /// Takes a large value that is no longer needed. A process about to exit may leak it.
    fn discard<T>(&mut self, value: T) {
        drop(value);
    }
}

impl Host for () {}

pub(crate) struct Pipeline<'h, H>(pub &'h mut H);

impl<H: Host> Pipeline<'_, H> {
    /// Translates bitcode or text.
    pub fn llvm_to_spirv(&mut self, input: &[u8], options: &ForwardOptions) -> Result<Vec<u32>> {
        let context = Context::create();
        let llvm = self.parse_llvm(&context, input, options)?;
        let words = self.lower(&llvm, options)?;
        self.0.discard(llvm);
        self.0.discard(context);
        Ok(words)
    }

    pub fn parse_llvm<'ctx>(
        &mut self,
        context: &'ctx Context,
        input: &[u8],
        options: &ForwardOptions,
    ) -> Result<LlvmModule<'ctx>> {
        self.0.begin(Stage::ParseLlvm);
        format::expect_llvm(input)?;
        let parsed =
            rspv_llvm::parse(context, input, options.triple.as_deref()).map_err(|error| {
                let place = error.position.map(|(line, column)| Position::Text { line, column });
                Error::from(ErrorKind::Syntax(error.message)).at(|| place.unwrap_or_default())
            })?;
        Ok(parsed.module)
    }

    pub fn lower(&mut self, llvm: &LlvmModule<'_>, options: &ForwardOptions) -> Result<Vec<u32>> {
        self.0.begin(Stage::VerifyInput);
        verify(llvm)
            .map_err(|error| ErrorKind::InvalidLlvmModule(error.message.trim_end().into()))?;
        self.0.begin(Stage::ReadLlvm);
        let mut module = rspv_llvm_reader::read(rspv_llvm::Module::new(llvm), options)?;
        self.0.begin(Stage::LowerBuiltins);
        rspv_builtins::lower(&mut module, options)?;
        self.0.begin(Stage::Legalise);
        if options.mem2reg {
            for func in module.definitions() {
                rspv_passes::promote::promote(&mut module, func);
            }
        }
        if module.is_shader() {
            rspv_passes::shader::lower(&mut module, options)?;
        } else {
            rspv_passes::legalise(&mut module, options)?;
            rspv_passes::fast_math_defaults::override_defaults(&mut module);
        }
        self.0.begin(Stage::WriteSpirv);
        let words = rspv_spirv_writer::write(&module, options)
            .map_err(|error| quote_variable(error, llvm))?;
        self.0.discard(module);
        Ok(words)
    }

    pub fn encode(&mut self, words: Vec<u32>, form: SpirvForm) -> Result<Vec<u8>> {
        self.0.begin(Stage::Encode);
        let bytes = match form {
            SpirvForm::Binary => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
            SpirvForm::Text => rspv_spirv_writer::to_text(&words)?.into_bytes(),
            SpirvForm::Assembly => rspv_spirv_writer::to_assembly(&words)?.into_bytes(),
        };
        self.0.discard(words);
        Ok(bytes)
    }

    /// The words of SPIR-V in any form.
    pub fn decode(&mut self, input: &[u8]) -> Result<Vec<u32>> {
        self.0.begin(Stage::Decode);
        match format::expect_spirv(input)? {
            SpirvForm::Binary => rspv_spirv_reader::from_binary(input),
            SpirvForm::Text => rspv_spirv_reader::from_text(input),
            SpirvForm::Assembly => rspv_spirv_reader::from_assembly(input),
        }
    }

    pub fn read_spirv(&mut self, words: &[u32], options: &ReverseOptions) -> Result<Module> {
        self.0.begin(Stage::ReadSpirv);
        let module = rspv_spirv_reader::read(words, options)?;
        rspv_ir::verify(&module)?;
        Ok(module)
    }

    pub fn raise<'ctx>(
        &mut self,
        mut module: Module,
        context: &'ctx Context,
        options: &ReverseOptions,
    ) -> Result<LlvmModule<'ctx>> {
        self.0.begin(Stage::Specialise);
        rspv_passes::specialise(&mut module, options)?;
        rspv_passes::fast_math_defaults::apply_defaults(&mut module);
        if module.is_shader() {
            rspv_passes::shader::raise(&mut module)?;
        } else {
            rspv_passes::restore_intrinsics(&mut module);
        }
        self.0.begin(Stage::RaiseBuiltins);
        rspv_builtins::raise(&mut module, options)?;
        self.0.begin(Stage::BuildLlvm);
        let llvm = rspv_llvm_writer::write(&module, context, options)?;
        self.0.discard(module);
        self.0.begin(Stage::VerifyOutput);
        verify(&llvm).map_err(|error| {
            Error::invalid(format!(
                "its translation is not valid LLVM IR:\n{}",
                error.message.trim_end()
            ))
        })?;
        Ok(llvm)
    }
}

/// Adds the start of a variable's definition to the error that says it has no translation.
fn quote_variable(error: Error, llvm: &LlvmModule<'_>) -> Error {
    const QUOTED_CHARACTERS: usize = 200;
    let (ErrorKind::Unsupported(message), Position::Global(name)) =
        (error.kind(), error.position())
    else {
        return error;
    };
    let mut variables = rspv_llvm::Module::new(llvm).variables();
    let Some(variable) = variables.find(|variable| variable.name() == name.as_str()) else {
        return error;
    };
    let mut quote = variable.definition();
    if let Some((end, _)) = quote.char_indices().nth(QUOTED_CHARACTERS) {
        quote.replace_range(end.., "...");
    }
    Error::unsupported(format!("{message}\nOriginal LLVM value:\n{quote}"))
        .at(|| error.position().clone())
}

/// Verifies a module. As in LLVM's own tools, one whose only fault is in its debug info loses that.
fn verify(llvm: &LlvmModule<'_>) -> Result<(), rspv_llvm::VerifyError> {
    match rspv_llvm::verify(llvm) {
        Err(error) if error.only_debug_info && llvm.strip_debug_info() => rspv_llvm::verify(llvm),
        verdict => verdict,
    }
}

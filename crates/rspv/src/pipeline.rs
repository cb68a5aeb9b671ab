//! The stages of a translation, in their order. Every entry point of the library comes through here.

use std::sync::OnceLock;

use rspv_ir::{Error, ErrorKind, ForwardOptions, Module, Position, Result, ReverseOptions};
use rspv_llvm::VerifyError;
use rspv_llvm::inkwell::context::Context;
use rspv_llvm::inkwell::module::Module as LlvmModule;

use crate::host::beside;
use crate::{Helper, Host, SpirvForm, Stage, format};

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
        rspv_llvm::parse(context, input, options.triple.as_deref()).map_err(|error| {
            let place = error.position.map(|(line, column)| Position::Text { line, column });
            Error::from(ErrorKind::Syntax(error.message)).at(|| place.unwrap_or_default())
        })
    }

    pub fn lower(&mut self, llvm: &LlvmModule<'_>, options: &ForwardOptions) -> Result<Vec<u32>> {
        self.0.begin(Stage::VerifyInput);
        let helper = self.0.helper();
        let helper = helper.as_deref();
        let early = helper.and_then(|helper| lower_while_verifying(llvm, options, helper));
        let (module, words) = match early {
            Some(lowered) => lowered,
            None => {
                verify(llvm).map_err(invalid_input)?;
                self.0.begin(Stage::ReadLlvm);
                let mut module = rspv_llvm_reader::read(rspv_llvm::Module::new(llvm), options)?;
                let words = self.lower_ir(&mut module, options, helper);
                (module, words)
            }
        };
        self.0.discard(module);
        words.map_err(|error| quote_variable(error, llvm))
    }

    fn lower_ir(
        &mut self,
        module: &mut Module,
        options: &ForwardOptions,
        helper: Option<&dyn Helper>,
    ) -> Result<Vec<u32>> {
        if !module.is_shader() {
            self.0.begin(Stage::InferPointees);
            rspv_llvm_reader::infer_pointees(module, options)?;
        }
        self.0.begin(Stage::LowerBuiltins);
        rspv_builtins::lower(module, options)?;
        self.0.begin(Stage::Legalise);
        if options.mem2reg {
            for func in module.definitions() {
                rspv_passes::promote::promote(module, func);
            }
        }
        if module.is_shader() {
            rspv_passes::shader::lower(module, options)?;
        } else {
            rspv_passes::contraction::forbid_fusing(module, options)?;
            rspv_passes::legalise(module, options)?;
            rspv_passes::undefined::contain_poison(module, options)?;
            rspv_passes::decorations::drop_misplaced(module, options)?;
            rspv_passes::fast_math_defaults::override_defaults(module);
        }
        self.0.begin(Stage::WriteSpirv);
        write_verified(module, options, helper)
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
        rspv_passes::undefined::guard_divisions(&mut module, options)?;
        if module.is_shader() {
            rspv_passes::shader::raise(&mut module)?;
        } else {
            rspv_passes::restore_intrinsics(&mut module);
            rspv_passes::matrices::expand(&mut module, options)?;
            rspv_passes::convergence::mark_unseen_code(&mut module, options)?;
            rspv_passes::overloads::fit_to_opencl(&mut module, options)?;
            rspv_passes::bool_lanes::access_whole_vectors(&mut module)?;
        }
        rspv_passes::volatile::mark_accesses(&mut module);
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

/// Only one thread may use LLVM at a time, so the module is read before it is verified. Debug info
/// rules this out: if it is broken, it must be stripped before it is read.
fn lower_while_verifying(
    llvm: &LlvmModule<'_>,
    options: &ForwardOptions,
    helper: &dyn Helper,
) -> Option<(Module, Result<Vec<u32>>)> {
    let source = rspv_llvm::Module::new(llvm);
    if source.named_metadata("llvm.dbg.cu").next().is_some() {
        return None;
    }
    let mut module = rspv_llvm_reader::read(source, options).ok()?;
    let words = rspv_llvm::lend_verifier(llvm, |verifier| {
        let judge = || match verifier.run() {
            Err(error) if !error.only_debug_info => helper.reject(invalid_input(error)),
            _ => helper.accept(),
        };
        beside(helper, judge, || {
            helper.expect_verdict();
            Pipeline(&mut ()).lower_ir(&mut module, options, Some(helper))
        })
    });
    Some((module, words))
}

/// Whichever thread is free first verifies the module.
fn write_verified(
    module: &Module,
    options: &ForwardOptions,
    helper: Option<&dyn Helper>,
) -> Result<Vec<u32>> {
    let verdict = OnceLock::new();
    let verify = || verdict.get_or_init(|| rspv_ir::verify(module)).clone();
    // An extension that is lacking explains more than the fault that it causes.
    let write = || rspv_spirv_writer::write(module, options).and_then(|it| verify().map(|()| it));
    match helper {
        Some(helper) => beside(helper, || drop(verify()), write),
        None => write(),
    }
}

fn invalid_input(error: VerifyError) -> Error {
    ErrorKind::InvalidLlvmModule(error.message.trim_end().into()).into()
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
fn verify(llvm: &LlvmModule<'_>) -> Result<(), VerifyError> {
    match rspv_llvm::verify(llvm) {
        Err(error) if error.only_debug_info && llvm.strip_debug_info() => rspv_llvm::verify(llvm),
        verdict => verdict,
    }
}

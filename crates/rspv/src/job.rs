//! One request, from the bytes of an input to the bytes of an output.

use rspv_ir::{ForwardOptions, Result, ReverseOptions};
use rspv_llvm::inkwell::context::Context;

use crate::pipeline::Pipeline;
use crate::{
    Device, Format, Host, LlvmForm, SpecValue, SpirvForm, Stage, report, spec_constants, variants,
};

/// What to do with a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Translate LLVM IR to SPIR-V.
    Forward(SpirvForm),
    /// Translate SPIR-V to LLVM IR.
    Reverse(LlvmForm),
    /// Rewrite LLVM IR as LLVM IR that holds only what SPIR-V can express.
    Regularise(LlvmForm),
    /// Put SPIR-V in another form, with the same ids.
    Convert(SpirvForm),
    /// List the specialisation constants of SPIR-V.
    ListSpecConstants,
    /// List the version, capabilities and extensions of SPIR-V.
    Report,
}

impl Action {
    /// The format of the output, if that is a module.
    pub fn output(self) -> Option<Format> {
        match self {
            Self::Forward(form) | Self::Convert(form) => Some(Format::Spirv(form)),
            Self::Reverse(form) | Self::Regularise(form) => Some(Format::Llvm(form)),
            Self::ListSpecConstants | Self::Report => None,
        }
    }
}

/// An action with its options: all that one run of the command does, but for reading and writing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// What to do.
    pub action: Action,
    /// How to translate LLVM IR.
    pub forward: ForwardOptions,
    /// How to translate SPIR-V.
    pub reverse: ReverseOptions,
    /// More values for specialisation constants, which are checked against the module.
    pub spec_values: Vec<SpecValue>,
    /// The device whose function variants to keep from SPIR-V input.
    pub device: Option<Device>,
}

impl Job {
    /// `action` with the default options.
    pub fn new(action: Action) -> Self {
        Self {
            action,
            forward: ForwardOptions::default(),
            reverse: ReverseOptions::default(),
            spec_values: Vec::new(),
            device: None,
        }
    }

    /// Does the job. The input may be in any form of the language that the action reads.
    pub fn run(&self, input: &[u8]) -> Result<Vec<u8>> {
        self.run_for(&mut (), input)
    }

    /// [`Job::run`], telling `host` how it goes.
    pub fn run_for(&self, host: &mut impl Host, input: &[u8]) -> Result<Vec<u8>> {
        let mut pipeline = Pipeline(host);
        match self.action {
            Action::Forward(form) => {
                let words = pipeline.llvm_to_spirv(input, &self.forward)?;
                pipeline.encode(words, form)
            }
            Action::Reverse(form) => {
                let words = self.decode(&mut pipeline, input)?;
                self.raise(&mut pipeline, &words, form, &self.reverse)
            }
            Action::Regularise(form) => {
                let words = self.lower_with_needed_extensions(&mut pipeline, input)?;
                let target_env = rspv_ir::TargetEnv::SpvIr;
                self.raise(
                    &mut pipeline,
                    &words,
                    form,
                    &ReverseOptions { target_env, ..self.reverse.clone() },
                )
            }
            Action::Convert(form) => {
                let words = self.decode(&mut pipeline, input)?;
                let has_extensions = rspv_spirv_reader::check_preamble(&words, &self.reverse)?;
                // Like llvm-spirv, refuse only a misused instruction of an extension; convert all else.
                if form == SpirvForm::Binary
                    && has_extensions
                    && let Err(error) = pipeline.read_spirv(&words, &self.reverse)
                    && matches!(error.kind(), rspv_ir::ErrorKind::InvalidInstruction(_))
                {
                    return Err(error);
                }
                pipeline.encode(words, form)
            }
            Action::ListSpecConstants => {
                let words = self.decode(&mut pipeline, input)?;
                Ok(spec_constants::list(&pipeline.read_spirv(&words, &self.reverse)?).into_bytes())
            }
            Action::Report => {
                Ok(report::describe(&self.decode(&mut pipeline, input)?)?.into_bytes())
            }
        }
    }

    /// SPIR-V that no consumer will see, and so may use any extension that the module cannot do
    /// without. Allowing all at once would also change what has a translation without them.
    fn lower_with_needed_extensions(
        &self,
        pipeline: &mut Pipeline<'_, impl Host>,
        input: &[u8],
    ) -> Result<Vec<u32>> {
        let mut options = self.forward.clone();
        loop {
            let words = pipeline.llvm_to_spirv(input, &options);
            match words.as_ref().map_err(rspv_ir::Error::kind) {
                Err(&rspv_ir::ErrorKind::RequiresExtension { extension, .. })
                    if !options.allows(extension) =>
                {
                    options.extensions.insert(extension);
                }
                _ => return words,
            }
        }
    }

    pub(crate) fn decode(
        &self,
        pipeline: &mut Pipeline<'_, impl Host>,
        input: &[u8],
    ) -> Result<Vec<u32>> {
        let words = pipeline.decode(input)?;
        let Some(device) = &self.device else {
            return Ok(words);
        };
        let checked = self.spec_values.iter().map(SpecValue::id_and_bits);
        let values = self.reverse.spec_constants.iter().copied().chain(checked).collect();
        variants::select(&words, device, &values)
    }

    fn raise(
        &self,
        pipeline: &mut Pipeline<'_, impl Host>,
        words: &[u32],
        form: LlvmForm,
        options: &ReverseOptions,
    ) -> Result<Vec<u8>> {
        let module = pipeline.read_spirv(words, options)?;
        let mut options = options.clone();
        options.spec_constants.extend(spec_constants::resolve(&self.spec_values, &module)?);
        let context = Context::create();
        let llvm = pipeline.raise(module, &context, &options)?;
        pipeline.0.begin(Stage::PrintLlvm);
        let output = match form {
            LlvmForm::Bitcode => rspv_llvm::write_bitcode(&llvm),
            LlvmForm::Text => rspv_llvm::write_text(&llvm),
        };
        pipeline.0.discard(llvm);
        pipeline.0.discard(context);
        Ok(output)
    }
}

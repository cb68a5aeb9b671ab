//! One request, from the bytes of an input to the bytes of an output.

use rspv_ir::{Error, ErrorKind, ForwardOptions, Result, ReverseOptions, TargetEnv};

use crate::pipeline::{Flow, Halt, Pipeline};
use crate::stack::on_own_stack;
use crate::{
    Device, Format, Host, Inspection, LlvmForm, Report, SpecValue, SpirvForm, spec_constants,
    variants,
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
    /// How to look inside the translation.
    pub inspection: Inspection,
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
            inspection: Inspection::default(),
        }
    }

    /// The format of the output, if that is a module.
    pub fn output(&self) -> Option<Format> {
        self.action.output().filter(|_| self.inspection.stop_after.is_none())
    }

    /// Does the job. The input may be in any form of the language that the action reads.
    pub fn run(&self, input: &[u8]) -> Result<Vec<u8>> {
        self.run_for(&mut (), input)
    }

    /// [`Job::run`], telling `host` how it goes.
    pub fn run_for(&self, host: &mut impl Host, input: &[u8]) -> Result<Vec<u8>> {
        match on_own_stack(|| {
            self.perform(&mut Pipeline { host, inspection: &self.inspection }, input)
        })? {
            Ok(output) => match &self.inspection.stop_after {
                Some(pass) => Err(Error::unsupported(format!(
                    "This translation has no pass {pass} to stop after"
                ))),
                None => Ok(output),
            },
            Err(Halt::Stopped(listing)) => Ok(listing.into_bytes()),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    fn perform(&self, pipeline: &mut Pipeline<'_, impl Host>, input: &[u8]) -> Flow<Vec<u8>> {
        let words = match self.action {
            Action::Forward(_) => pipeline.llvm_to_spirv(input, &self.forward)?,
            Action::Regularise(_) => self.lower_with_needed_extensions(pipeline, input)?,
            _ => self.decode(pipeline, input)?,
        };
        Ok(match self.action {
            Action::Forward(form) => pipeline.encode(words, form)?,
            Action::Reverse(form) => self.raise(pipeline, words, form, self.reverse.target_env)?,
            Action::Regularise(form) => self.raise(pipeline, words, form, TargetEnv::SpvIr)?,
            Action::Convert(form) => {
                self.check_convertible(pipeline, &words, form)?;
                pipeline.encode(words, form)?
            }
            Action::ListSpecConstants => {
                spec_constants::list(&Report::of_words(&words)?.spec_constants).into_bytes()
            }
            Action::Report => Report::of_words(&words)?.to_string().into_bytes(),
        })
    }

    /// Like llvm-spirv, this refuses only a misused instruction of an extension.
    fn check_convertible(
        &self,
        pipeline: &mut Pipeline<'_, impl Host>,
        words: &[u32],
        form: SpirvForm,
    ) -> Result<()> {
        let has_extensions = rspv_spirv_reader::check_preamble(words, &self.reverse)?;
        match (form == SpirvForm::Binary && has_extensions)
            .then(|| pipeline.read_spirv(words, &self.reverse))
        {
            Some(Err(error)) if matches!(error.kind(), ErrorKind::InvalidInstruction(_)) => {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    /// SPIR-V that no consumer will see, and so may use any extension that the module cannot do
    /// without. Allowing all at once would also change what has a translation without them.
    fn lower_with_needed_extensions(
        &self,
        pipeline: &mut Pipeline<'_, impl Host>,
        input: &[u8],
    ) -> Flow<Vec<u32>> {
        let mut options = self.forward.clone();
        loop {
            match pipeline.llvm_to_spirv(input, &options) {
                Err(Halt::Failed(error))
                    if let ErrorKind::RequiresExtension { extension, .. } = *error.kind()
                        && !options.allows(extension) =>
                {
                    options.extensions.insert(extension);
                }
                words => return words,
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
        words: Vec<u32>,
        form: LlvmForm,
        target_env: TargetEnv,
    ) -> Flow<Vec<u8>> {
        let mut options = ReverseOptions { target_env, ..self.reverse.clone() };
        let module = pipeline.read_spirv(&words, &options)?;
        if !self.spec_values.is_empty() {
            let known = Report::of_words(&words)?.spec_constants;
            options.spec_constants.extend(spec_constants::resolve(&self.spec_values, &known)?);
        }
        drop(words);
        pipeline.raise(module, form, &options)
    }
}

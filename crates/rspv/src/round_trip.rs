//! Translates a module there and back, and finds what was lost.
//!
//! | input | translations | facts kept between | same code in |
//! |---|---|---|---|
//! | LLVM IR `L0` | `S1`, `L1`, `S2` | `L0` and `L1` | `S1` and `S2` |
//! | SPIR-V `S0` | `L0`, then as above | `S0` and `S1`, as well | |
//!
//! A fact is one line about what a module shows to the outside: see `llvm_facts` and `spirv_facts`.

mod debug_facts;
mod difference;
mod listing;
mod llvm_facts;
mod names;
mod normal_form;
mod spirv_facts;

use std::fmt::Display;

use rspv_ir::{BuiltinFormat, Capability, Module, Result, ReverseOptions, TargetEnv};

use crate::pipeline::Pipeline;
use crate::stack::on_own_stack;
use crate::{Action, Format, Inspection, Job, LlvmForm, SpirvForm};

/// Why a round trip failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{step}: {detail}")]
pub struct Fault {
    /// The translation or comparison that failed.
    pub step: &'static str,
    /// Its error, or a short diff.
    pub detail: String,
}

/// What a round trip puts to the test. `()` is this library, with no outside validator.
pub trait Translator {
    /// Does one translation.
    fn translate(&mut self, job: &Job, input: &[u8]) -> Result<Vec<u8>> {
        job.run(input)
    }

    /// Has an outside validator look at binary SPIR-V, and gives its complaint.
    fn validate(&mut self, _spirv: &[u8], _is_for_vulkan: bool) -> Result<(), String> {
        Ok(())
    }
}

impl Translator for () {}

/// Takes `input`, in any form, there and back with the options of `job`.
///
/// Builtins come back as `__spirv_*` calls and variables, which map one to one, and specialisation
/// constants keep their defaults, whatever `job` says.
pub fn check(input: &[u8], job: &Job, translator: &mut impl Translator) -> Result<(), Fault> {
    on_own_stack(|| go_there_and_back(input, job, translator)).map_err(fault("the round trip"))?
}

fn go_there_and_back(
    input: &[u8],
    job: &Job,
    translator: &mut impl Translator,
) -> Result<(), Fault> {
    let job = &Job {
        inspection: Inspection { verify_each: true, ..Inspection::default() },
        ..job.clone()
    };
    let reverse = ReverseOptions {
        target_env: TargetEnv::SpvIr,
        builtin_format: BuiltinFormat::Global,
        spec_constants: Vec::new(),
        ..job.reverse.clone()
    };
    let mut trip = Trip {
        forward: Job { action: Action::Forward(SpirvForm::Binary), ..job.clone() },
        reverse: Job {
            action: Action::Reverse(LlvmForm::Bitcode),
            reverse,
            spec_values: Vec::new(),
            ..job.clone()
        },
        translator,
    };
    let Some(Format::Spirv(_)) = Format::of(input) else {
        return trip.check_llvm(input).map(drop);
    };
    let llvm = trip.reverse("reading the input", input)?;
    let before = read(input, job).map_err(fault("reading the input"))?;
    before.extensions.iter().for_each(|it| trip.forward.forward.extensions.insert(it));
    let after = trip.check_llvm(&llvm)?;
    if let Some(gained) = spirv_facts::gained_needs(&before, &after, job.forward.max_version) {
        return Err(fault("comparing the needs")(gained));
    }
    let lost = difference::missing(&spirv_facts::required(before), &spirv_facts::offered(&after));
    lost.map_or(Ok(()), |lost| Err(fault("comparing the interface")(lost)))
}

struct Trip<'t, T> {
    forward: Job,
    reverse: Job,
    translator: &'t mut T,
}

impl<T: Translator> Trip<'_, T> {
    /// Gives the first translation of `llvm`.
    fn check_llvm(&mut self, llvm: &[u8]) -> Result<Module, Fault> {
        let (spirv, first) = self.forward("forward", llvm)?;
        let back = self.reverse("reverse", &spirv)?;
        if let Some(lost) =
            self.lost_facts(llvm, &back, first.is_shader()).map_err(fault("reverse"))?
        {
            return Err(fault("comparing the LLVM IR")(lost));
        }
        let (_, second) = self.forward("second forward", &back)?;
        match difference::first_change(&listing::of(&first), &listing::of(&second)) {
            Some(change) => Err(fault("comparing the code")(change)),
            None => Ok(first),
        }
    }

    fn forward(&mut self, step: &'static str, llvm: &[u8]) -> Result<(Vec<u8>, Module), Fault> {
        let spirv = self.translator.translate(&self.forward, llvm).map_err(fault(step))?;
        let module = read(&spirv, &self.forward).map_err(fault(step))?;
        // Vulkan's rules hold for a library only once it is linked.
        let is_for_vulkan = module.is_shader() && !module.declares(Capability::Linkage);
        self.translator.validate(&spirv, is_for_vulkan).map_err(fault(step))?;
        Ok((spirv, module))
    }

    fn reverse(&mut self, step: &'static str, spirv: &[u8]) -> Result<Vec<u8>, Fault> {
        self.translator.translate(&self.reverse, spirv).map_err(fault(step))
    }

    fn lost_facts(&self, before: &[u8], after: &[u8], is_shader: bool) -> Result<Option<String>> {
        let facts = |llvm| -> Result<_> {
            let (options, host) = (&self.forward.forward, &mut ());
            let mut pipeline = Pipeline::plain(host);
            let bitcode = pipeline.bitcode_of(llvm, options)?;
            let module = pipeline.load_bitcode(&bitcode, options)?;
            Ok(llvm_facts::of(&module, is_shader))
        };
        Ok(difference::missing(&facts(before)?, &facts(after)?))
    }
}

fn read(spirv: &[u8], job: &Job) -> Result<Module> {
    let host = &mut ();
    let mut pipeline = Pipeline::plain(host);
    let words = job.decode(&mut pipeline, spirv)?;
    let mut module = pipeline.read_spirv(&words, &ReverseOptions::default())?;
    normal_form::normalise(&mut module)?;
    Ok(module)
}

fn fault<E: Display>(step: &'static str) -> impl Fn(E) -> Fault {
    move |cause| Fault { step, detail: cause.to_string() }
}

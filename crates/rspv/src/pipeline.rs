//! The steps of a translation, in their order. Every entry point of the library comes through here.

mod forward;
mod llvm;
mod reverse;

use rspv_ir::{Error, Module, Result, Stage};
use rspv_passes::lists::{self, Pass};

use crate::{Host, SpirvForm, format};

/// Ways to look inside a translation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inspection {
    /// The passes after which the host is shown the IR. `all` stands for each.
    pub print_after: Vec<String>,
    /// A pass after which the translation ends. Its output is then the IR, as text.
    pub stop_after: Option<String>,
    /// Verify the IR after every pass, and have LLVM verify any bitcode that is written.
    pub verify_each: bool,
}

impl Inspection {
    /// What a translation asks for if it asks for nothing.
    pub(crate) const NONE: &Inspection =
        &Inspection { print_after: Vec::new(), stop_after: None, verify_each: false };

    /// The name of each step that leaves IR to look at. A name may repeat.
    pub fn passes() -> impl Iterator<Item = &'static str> {
        [forward::READ, reverse::READ].into_iter().chain(lists::names())
    }
}

/// Why a translation ended before its output was written.
pub(crate) enum Halt {
    Failed(Error),
    /// With the listing that [`Inspection::stop_after`] asks for.
    Stopped(String),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

impl Halt {
    fn map_error(self, change: impl FnOnce(Error) -> Error) -> Halt {
        if let Halt::Failed(error) = self { change(error).into() } else { self }
    }
}

pub(crate) type Flow<T> = Result<T, Halt>;

pub(crate) struct Pipeline<'a, H> {
    pub host: &'a mut H,
    pub inspection: &'a Inspection,
}

impl<'a> Pipeline<'a, ()> {
    /// One that nobody watches.
    pub fn plain(host: &'a mut ()) -> Self {
        Pipeline { host, inspection: Inspection::NONE }
    }
}

impl<H: Host> Pipeline<'_, H> {
    fn run_passes<O>(&mut self, module: &mut Module, passes: &[Pass<O>], options: &O) -> Flow<()> {
        for pass in passes {
            self.host.begin(pass.name);
            (pass.run)(module, options)?;
            self.inspect(pass.name, module, pass.leaves)?;
        }
        Ok(())
    }

    fn inspect(&mut self, pass: &str, module: &Module, stage: Stage) -> Flow<()> {
        if self.inspection.print_after.iter().any(|name| name == pass || name == "all") {
            self.host.show(&format!("; after {pass}\n{module}\n"));
        }
        if self.inspection.verify_each {
            self.host.begin("verify");
            // These only say again what the input says, so a rule that is broken after them is its fault.
            let is_faithful =
                [forward::READ, "infer-pointees", "lower-builtins", "lower-conventions"]
                    .contains(&pass);
            rspv_ir::verify(module, stage)
                .map_err(|error| if is_faithful { error } else { error.in_output_of(pass) })?;
        }
        match self.inspection.stop_after.as_deref() {
            Some(last) if last == pass => Err(Halt::Stopped(module.to_string())),
            _ => Ok(()),
        }
    }

    /// The words of SPIR-V in any form.
    pub fn decode(&mut self, input: &[u8]) -> Result<Vec<u32>> {
        self.host.begin("decode-spirv");
        match format::expect_spirv(input)? {
            SpirvForm::Binary => rspv_spirv_reader::from_binary(input),
            SpirvForm::Text => rspv_spirv_reader::from_text(input),
            SpirvForm::Assembly => rspv_spirv_reader::from_assembly(input),
        }
    }

    pub fn encode(&mut self, words: Vec<u32>, form: SpirvForm) -> Result<Vec<u8>> {
        self.host.begin("encode-spirv");
        Ok(match form {
            SpirvForm::Binary => {
                Vec::from_iter(words.into_iter().map(u32::to_le_bytes)).into_flattened()
            }
            SpirvForm::Text => rspv_spirv_writer::to_text(&words)?.into_bytes(),
            SpirvForm::Assembly => rspv_spirv_writer::to_assembly(&words)?.into_bytes(),
        })
    }
}

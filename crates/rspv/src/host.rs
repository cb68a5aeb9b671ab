//! What a translation tells the program around it, and asks of it.

use std::sync::Arc;

use rspv_ir::{Error, Result};

/// A part of a translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`Stage::name` says what each does")]
pub enum Stage {
    ParseLlvm,
    VerifyInput,
    ReadLlvm,
    InferPointees,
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
            Self::InferPointees => "infer pointees",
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

    /// With one, no stage may be reported between [`Stage::VerifyInput`] and [`Stage::Encode`].
    fn helper(&self) -> Option<Arc<dyn Helper>> {
        None
    }
}

impl Host for () {}

/// A second thread, which verifies the input and the output of a forward translation while that
/// goes on. On invalid input the translation may then crash or never end, so only a program that can
/// exit at once should have one.
pub trait Helper: Send + Sync {
    /// Runs `side` on the second thread and `work` on this one, and waits for both.
    fn beside(&self, side: Box<dyn FnOnce() + Send + '_>, work: Box<dyn FnOnce() + '_>);

    /// The passes start, before or after the verdict on their input.
    fn expect_verdict(&self);

    /// The input is valid.
    fn accept(&self);

    /// The input is invalid.
    fn reject(&self, error: Error) -> !;
}

/// [`Helper::beside`], with the result of `work`.
pub(crate) fn beside<T>(
    helper: &dyn Helper,
    side: impl FnOnce() + Send,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut result = None;
    helper.beside(Box::new(side), Box::new(|| result = Some(work())));
    result.unwrap_or_else(|| Err(Error::invalid("the helper did not run the translation")))
}

//! LLVM's verifier, on this thread or on another.

use crate::Module;
use crate::ffi::{Sink, printed};

unsafe extern "C" {
    safe fn rspv_is_broken(module: Module<'_>, debug_info: &mut bool, error: Sink<'_>) -> bool;
}

/// Why a module is not valid LLVM IR.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct VerifyError {
    /// The verifier's report.
    pub message: String,
    /// Whether the module would be valid without its debug info.
    pub only_debug_info: bool,
}

/// Runs LLVM's verifier.
pub fn verify(module: &inkwell::module::Module<'_>) -> Result<(), VerifyError> {
    lend_verifier(module, |verifier| verifier.run())
}

/// Gives `work` the means to verify `module` on any thread.
pub fn lend_verifier<T>(
    module: &inkwell::module::Module<'_>,
    work: impl FnOnce(Verifier<'_>) -> T + Send,
) -> T {
    work(Verifier(Module::new(module)))
}

/// One run of the verifier over a module.
pub struct Verifier<'a>(Module<'a>);

// SAFETY: a context may move between threads if only one uses it at a time. While this value lives,
// its lender runs only a closure that is `Send`, and so holds nothing else of LLVM's.
unsafe impl Send for Verifier<'_> {}

impl Verifier<'_> {
    /// Verifies the module.
    pub fn run(self) -> Result<(), VerifyError> {
        let (mut broken, mut debug_info) = (false, false);
        let message = printed(|error| broken = rspv_is_broken(self.0, &mut debug_info, error));
        if broken || debug_info {
            return Err(VerifyError { message, only_debug_info: !broken });
        }
        Ok(())
    }
}

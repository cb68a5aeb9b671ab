//! What stops the writer.

use rspv_ir::{Error, Op, OpExt};
use rspv_llvm::IllTyped;

pub(crate) type Result<T> = std::result::Result<T, Fault>;

/// An error, or a refusal by LLVM that becomes one once it is known what was being written.
pub(crate) enum Fault {
    IllTyped,
    Error(Error),
}

impl Fault {
    pub(crate) fn unsupported(message: impl Into<String>) -> Fault {
        Error::unsupported(message).into()
    }

    /// `op` has no translation.
    pub(crate) fn unknown(op: Op) -> Fault {
        Fault::unsupported(format!("{} cannot be translated to LLVM IR", op.describe()))
    }

    pub(crate) fn about(self, subject: &str) -> Error {
        match self {
            Fault::IllTyped => Error::invalid(format!("{subject}: {IllTyped}")),
            Fault::Error(error) => error,
        }
    }

    pub(crate) fn about_op(self, op: Op) -> Error {
        self.about(op.describe())
    }
}

impl From<IllTyped> for Fault {
    fn from(_: IllTyped) -> Fault {
        Fault::IllTyped
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Error(error)
    }
}

//! What stops the writer.

use rspv_ir::{Error, Op, OpExt};
use rspv_llvm::IllFormed;

pub(crate) type Result<T> = std::result::Result<T, Fault>;

/// For operands that LLVM has no form for, where no more can be said.
pub(crate) const ILL_TYPED: IllFormed =
    IllFormed("its operands do not have the types that it needs");

/// An error, or a refusal by LLVM's rules that becomes one once it is known what was being written.
pub(crate) enum Fault {
    IllFormed(IllFormed),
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
            Fault::IllFormed(reason) => Error::invalid(format!("{subject}: {reason}")),
            Fault::Error(error) => error,
        }
    }

    pub(crate) fn about_op(self, op: Op) -> Error {
        self.about(op.describe())
    }
}

impl From<IllFormed> for Fault {
    fn from(reason: IllFormed) -> Fault {
        Fault::IllFormed(reason)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Error(error)
    }
}

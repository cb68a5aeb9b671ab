//! A stack of rspv's own, so that a caller may have a small one.

use std::panic::{AssertUnwindSafe, catch_unwind};

use corosensei::stack::DefaultStack;
use rspv_ir::{Error, ErrorKind, Result};

/// Enough for any recursion over types and constants, which [`rspv_ir::limits::NESTING`] bounds. Only
/// the pages that are touched take memory.
const STACK_BYTES: usize = 16 << 20;

/// Runs `work` on a new stack, in this thread. Should it panic, that is an error like any other.
pub(crate) fn on_own_stack<T>(work: impl FnOnce() -> T) -> Result<T> {
    let stack = DefaultStack::new(STACK_BYTES).or(Err(ErrorKind::OutOfMemory))?;
    corosensei::on_stack(stack, || catch_unwind(AssertUnwindSafe(work))).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        Error::internal(message.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default())
    })
}

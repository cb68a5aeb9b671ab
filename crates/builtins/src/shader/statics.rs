//! The guard that clang puts around the initialiser of a function's `static` variable. Each
//! invocation has its own copy of both, so the guard is a plain flag.

use rspv_ir::{Builder, Op, Operands, operands};

use super::{Call, Lowered};

/// `__cxa_guard_acquire`: 1 if the initialiser has yet to run.
pub fn acquire(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let word = b.module.int_type(32);
    let flag = b.emit(Op::Load, word, &operands![call.args.value(0)?]);
    let clear = b.module.const_zero(word);
    let is_first = b.compare(Op::IEqual, flag, clear)?;
    let (yes, no) = (b.module.const_int(call.ty, 1), b.module.const_zero(call.ty));
    b.select(is_first, yes, no).map(Some)
}

/// `__cxa_guard_release`: it has run.
pub fn release(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let set = b.module.const_u32(1);
    b.effect(Op::Store, &operands![call.args.value(0)?, set]);
    Ok(None)
}

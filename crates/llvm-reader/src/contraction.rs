//! Which kernels must not fuse floating-point operations.
//!
//! LLVM says so on each instruction, and SPIR-V once for a kernel and all that it calls. A front
//! end that allows fusing writes `llvm.fmuladd` or the `contract` flag, so any other sum forbids
//! it: once a driver has inlined and promoted, its operand may be a product. A function that is out
//! of sight may hold such a sum.

use rspv_ir::{Func, entity::SecondaryMap};

#[derive(Default)]
pub(crate) struct Contraction {
    callers: SecondaryMap<Func, Vec<Func>>,
    forbidding: Vec<Func>,
}

impl Contraction {
    pub(crate) fn forbid(&mut self, func: Func) {
        push_unless_last(&mut self.forbidding, func);
    }

    pub(crate) fn add_call(&mut self, caller: Func, callee: Func) {
        push_unless_last(&mut self.callers[callee], caller);
    }

    /// For each function, whether it forbids fusing or calls one that does.
    pub(crate) fn forbidden(mut self) -> SecondaryMap<Func, bool> {
        let mut forbidden = SecondaryMap::new();
        while let Some(func) = self.forbidding.pop() {
            forbidden[func] = true;
            self.forbidding.append(&mut self.callers[func]);
        }
        forbidden
    }
}

/// Functions are read one at a time, so this keeps each in a list once.
fn push_unless_last(list: &mut Vec<Func>, func: Func) {
    if list.last() != Some(&func) {
        list.push(func);
    }
}

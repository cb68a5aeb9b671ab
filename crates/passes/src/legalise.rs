//! Turns what LLVM allows and SPIR-V forbids into valid code that computes the same values.
//!
//! Each stage may emit whatever the later ones remove, so an expansion is written once, for every
//! width and length:
//!
//! 1. [`traps`] turns traps into aborts or returns.
//! 2. [`blocks`] orders blocks, and mends phis and variables.
//! 3. [`intrinsics`] replaces the IR-only operations.
//! 4. [`types`] replaces integers and vectors that the target lacks.
//! 5. [`forms`] replaces instructions whose operands SPIR-V does not take, such as sums of booleans.
//! 6. [`strides`] keeps pointers out of the base types of untyped access chains.
//! 7. [`words`] pads the variables that narrow atomics reach.
//!
//! A stage leaves alone the functions that do not need it.

mod allocas;
mod atomics;
mod bitcast;
mod blocks;
mod bools;
mod code;
mod escapes;
mod flow;
mod forms;
mod intrinsics;
mod lanes;
mod narrow;
mod pointers;
mod strides;
mod target;
mod traps;
mod types;
mod words;

pub use intrinsics::{intrinsic_behind, restore_intrinsics};
pub(crate) use narrow::widen_stored;

use code::Code;
use rspv_ir::{ForwardOptions, Module, Result};
use target::Target;

/// Makes every function, type and constant of a kernel or shader module valid SPIR-V, with the
/// extensions that `options` allow. A shader's memory must have valid types already, and its
/// control flow stays unstructured. A kernel keeps its `freeze`s for [`crate::undefined`].
pub fn legalise(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let target = Target::new(module, options);
    traps::replace(module, &target)?;
    let mut helpers = intrinsics::Helpers::default();
    for func in module.definitions() {
        blocks::tidy(module, func)?;
        intrinsics::expand(module, func, &target, &mut helpers)?;
        if module.states_needs() {
            narrow::split_casts(module, func, &target)?;
        }
    }
    helpers.put_after_callers(module);
    types::replace(module, &target)?;
    module.definitions().into_iter().try_for_each(|func| forms::mend(module, func, &target))?;
    strides::step_over_integers(module, &target);
    words::own_whole_words(module)
}

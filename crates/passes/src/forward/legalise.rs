//! Turns what LLVM allows and SPIR-V forbids into valid code that computes the same values.
//!
//! Each pass may emit whatever the later ones remove, so an expansion is written once, for every
//! width and length. A shader's memory must have valid types already, and its control flow stays
//! unstructured. A kernel keeps its `freeze`s for [`super::undefined`].

mod allocas;
mod atomics;
mod bfloat;
mod bitcast;
mod blocks;
mod bools;
pub(super) mod c_library;
mod code;
mod consumer;
mod escapes;
mod flow;
mod forms;
mod intrinsics;
mod lanes;
mod narrow;
mod pointers;
mod strides;
mod traps;
mod types;
mod words;

pub use narrow::widen_stored;

use code::Code;
use consumer::Consumer;
use rspv_ir::{ForwardOptions, Module, Result};

/// Replaces the calls of C's library, which no driver has.
pub fn lower_c_library(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    c_library::replace(module, options)
}

/// Computes with `bfloat`s as with floats, where only their type is allowed.
pub fn widen_bfloats(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    bfloat::widen(module, options)
}

/// Turns traps into aborts or returns, then orders blocks, and mends phis and variables.
pub fn settle_blocks(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    traps::replace(module, &Consumer::new(module, options))?;
    module.definitions().into_iter().try_for_each(|func| blocks::tidy(module, func))
}

/// Replaces the operations that only LLVM has.
pub fn lower_intrinsics(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let (consumer, mut helpers) = (Consumer::new(module, options), intrinsics::Helpers::default());
    for func in module.definitions() {
        intrinsics::expand(module, func, &consumer, &mut helpers)?;
        if module.states_needs() {
            narrow::split_casts(module, func, &consumer)?;
        }
    }
    helpers.put_after_callers(module);
    Ok(())
}

/// Replaces the integers and vectors that the target lacks.
pub fn replace_types(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    types::replace(module, &Consumer::new(module, options))
}

/// Replaces the instructions whose operands SPIR-V does not take, such as sums of booleans.
pub fn mend_forms(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let consumer = Consumer::new(module, options);
    module.definitions().into_iter().try_for_each(|func| forms::mend(module, func, &consumer))?;
    strides::step_over_integers(module, &consumer);
    Ok(())
}

/// Pads the variables that narrow atomics reach.
pub fn pad_words(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    words::own_whole_words(module)
}

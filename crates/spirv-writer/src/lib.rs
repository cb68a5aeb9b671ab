//! Writes the IR of rspv as SPIR-V, and prints words as `.spt` text or Khronos assembly.
//!
//! [`write`] makes one pass. A global gets its id, and is written, when something first uses it,
//! so what nothing reaches is left out. On the way the writer learns which capabilities and
//! extensions the module needs, and the lowest version that serves.

mod annotations;
mod debug;
mod encode;
mod entry_points;
mod functions;
mod globals;
mod needs;
mod sections;
mod text;
mod writer;

pub use text::{to_assembly, to_text};

use std::{panic, thread};

use rspv_ir::{ForwardOptions, Module, Result};

/// From this many instructions on, verifying takes far longer than starting a thread for it.
const WORTH_A_THREAD: usize = 10_000;

/// The words of `module`, which passes have made legal. It is verified too.
///
/// What `options` do not allow is an error, unless it is a mere hint: that is left out.
pub fn write(module: &Module, options: &ForwardOptions) -> Result<Vec<u32>> {
    let size: usize = module.functions.values().map(|body| body.insts.len()).sum();
    let verify = || rspv_ir::verify(module);
    thread::scope(|scope| {
        let verifier = (size >= WORTH_A_THREAD)
            .then(|| thread::Builder::new().spawn_scoped(scope, verify).ok())
            .flatten();
        let words = writer::Writer::new(module, options)?.write()?;
        // This comes second, as an extension that is lacking explains more than the fault it causes.
        match verifier {
            Some(thread) => thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?,
            None => verify()?,
        }
        Ok(words)
    })
}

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

use rspv_ir::{ForwardOptions, Module, Result};

/// The words of `module`, which passes have made legal. They are valid only if it also passes
/// [`rspv_ir::verify`], which may run before, after or meanwhile.
///
/// What `options` do not allow is an error, unless it is a mere hint: that is left out.
pub fn write(module: &Module, options: &ForwardOptions) -> Result<Vec<u32>> {
    writer::Writer::new(module, options)?.write()
}

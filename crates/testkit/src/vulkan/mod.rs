//! Runs Vulkan shaders on lavapipe: `run-shader` in a `RUN:` line, [`run_shader`] in Rust.
//!
//! ```text
//! run-shader COMPUTE.spv [--groups=N] ARGUMENT...
//! run-shader VERTEX.spv FRAGMENT.spv [--size=N] [--vertices=N] ARGUMENT...
//!
//! [SET.]BINDING=KIND[=DATA]  a descriptor; repeat a binding to make an array
//! push=DATA                  push constants
//! addressed=DATA             a buffer whose device address comes before the push constants
//! spec=ID=DATA               a specialisation constant
//! attribute=DATA             the next vertex location, four components to a vertex
//!
//! KIND  buffer, uniform, sampler, or with four channels to a texel: texels, rwtexels,
//!       textureW, rwtextureW or combinedW, where W is the width
//! DATA  TYPE:1,2,3 or TYPE*COUNT (zeros), or several of these joined by +
//! TYPE  i16, i32, i64, u16, u32, u64, f32 or f64
//! ```
//!
//! The output has one line for each `buffer`, `rwtexels` and `rwtexture`, and then for each
//! `addressed`, in its first type. A draw adds one line for each row of a square target of RGBA
//! floats, which starts as zeros. Entry points are called `main`, and samplers take the nearest
//! texel.

#![allow(unsafe_code, reason = "this module is the boundary to a Vulkan driver")]

mod arguments;
mod descriptors;
mod device;
mod pipeline;

use std::path::Path;

use arguments::Arguments;
use descriptors::Descriptors;
use device::Device;

/// Runs the shaders that `arguments` name, relative to `dir`, and returns what they computed.
///
/// The modules must be valid: the driver does not check them.
pub fn run_shader(dir: &Path, arguments: &str) -> String {
    let arguments = Arguments::parse(dir, arguments);
    let device = Device::open();
    let descriptors = Descriptors::new(&device, &arguments);
    let target = pipeline::record(&device, &arguments, &descriptors);
    descriptors.read_back(&device);
    device.finish();
    let mut lines = descriptors.results();
    if let Some(target) = target {
        let pixels = target.contents();
        let rows = pixels.chunks(arguments.size as usize * device::TEXEL_BYTES);
        lines.extend(rows.map(|row| arguments::Scalar::F32.show(row)));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

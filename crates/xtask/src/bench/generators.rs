//! Writes LLVM IR that has many of one thing.

mod kernels;
mod shaders;

/// The name of a thing, and what gives the body of a module with this many of it.
type Axis = (&'static str, fn(usize) -> String);

/// The name of each axis of growth, and what gives a module of some size along it.
pub fn all() -> impl Iterator<Item = (&'static str, impl Fn(usize) -> String)> {
    let targets = [("spir64", kernels::AXES), ("spirv-unknown-vulkan1.3-compute", shaders::AXES)];
    targets.into_iter().flat_map(|(triple, axes)| {
        axes.iter().map(move |&(name, body)| {
            (name, move |size| format!("target triple = \"{triple}\"\n{}", body(size)))
        })
    })
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(|i| text(i) + "\n").collect()
}

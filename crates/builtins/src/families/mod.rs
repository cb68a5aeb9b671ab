//! The builtins by family. Each file has both directions side by side.

mod arbitrary_precision;
mod atomics;
pub mod avc;
mod barriers;
mod bfloat16;
mod bit_fields;
mod block_io;
pub mod conversions;
mod dot;
mod enqueue;
mod groups;
mod image_queries;
mod images;
mod maths;
pub mod matrices;
pub mod memory_model;
pub mod plain;
mod relationals;
mod samplers;
pub mod small_floats;
mod spec_constants;
pub mod spirv;
pub mod spv_intrinsics;
mod variable_copies;
pub mod variables;
mod vector_data;
mod work_items;

use rspv_ir::{Builder, ForwardOptions, Func, Module, Result, Value};
use rustc_hash::FxHashSet;

use crate::lower::{Declaration, Lowering};
use crate::raise::Raising;

/// A family's two directions. Each answers with nothing for what is not the family's.
pub struct Family {
    /// Recognises a declaration.
    pub lower: fn(&Declaration<'_>) -> Option<Lowering>,
    /// Emits the call for an operation, and gives the operation's result.
    pub raise: fn(&mut Raising<'_, '_>) -> Result<Option<Value>>,
    /// Whether it raises to OpenCL C, and so not for the `SPV-IR` environment.
    pub is_opencl: bool,
}

/// Every family, in the order they are asked. The last one knows every `__spirv_*` name.
pub const FAMILIES: &[Family] = &[
    crate::shader::FAMILY,
    maths::FAMILY,
    vector_data::FAMILY,
    small_floats::FAMILY,
    conversions::FAMILY,
    relationals::FAMILY,
    work_items::FAMILY,
    images::FAMILY,
    image_queries::FAMILY,
    samplers::FAMILY,
    atomics::FAMILY,
    barriers::FAMILY,
    groups::FAMILY,
    dot::FAMILY,
    bit_fields::FAMILY,
    plain::FAMILY,
    enqueue::FAMILY,
    block_io::FAMILY,
    bfloat16::FAMILY,
    avc::FAMILY,
    arbitrary_precision::FAMILY,
    matrices::FAMILY,
    spec_constants::FAMILY,
    spv_intrinsics::FAMILY,
    spirv::FAMILY,
];

/// The `raise` of a family whose operations need no special names.
fn never_raises(_: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    Ok(None)
}

/// What the lowerings of one module share.
#[derive(Default)]
pub struct Shared {
    variables: work_items::Variables,
    translators: memory_model::Translators,
    spec_constants: spec_constants::Known,
    /// Parameters that are samplers, though they are declared as integers.
    sampler_params: samplers::Params,
    /// The functions of the blocks that are enqueued or queried.
    blocks: FxHashSet<Func>,
    /// Whether the function at hand asks for an image's channel data type.
    queries_data_type: bool,
}

/// Work on the whole module before any call is lowered.
pub fn before_lowering(module: &mut Module) -> Result<Shared> {
    let variables = work_items::decorate_variables(module)?;
    Ok(Shared { variables, ..Shared::default() })
}

/// Work on a function whose calls are lowered.
pub fn after_lowering(
    module: &mut Module,
    func: Func,
    options: &ForwardOptions,
    shared: &mut Shared,
) -> Result<()> {
    shared.sampler_params.assign_to(func);
    if std::mem::take(&mut shared.queries_data_type) {
        image_queries::require_raw_formats(module, func, options)?;
    }
    Ok(())
}

/// Work on the whole module once all calls are lowered.
pub fn finish_lowering(module: &mut Module, shared: Shared) -> Result<()> {
    samplers::retype_params(module, shared.sampler_params)?;
    enqueue::forget_block_addresses(module, &shared.blocks)
}

/// The number of lanes at the end of a name such as `vload4`: none, or a length OpenCL C has.
fn lanes_suffix(digits: &str) -> Option<Option<u32>> {
    match digits {
        "" => Some(None),
        "2" | "3" | "4" | "8" | "16" => Some(digits.parse().ok()),
        _ => None,
    }
}

/// Gives an instruction a name.
fn named(b: &mut Builder<'_>, value: Value, name: &str) -> Value {
    if let Value::Inst(inst) = value {
        b.func.insts.set_name(inst, b.module.symbol(name));
    }
    value
}

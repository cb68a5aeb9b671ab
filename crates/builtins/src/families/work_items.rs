//! Builtin variables on the way to SPIR-V: `get_global_id`, and `__spirv_BuiltIn*` as a function
//! or as a global. The way back is in `variables`.

use rspv_ir::{
    BuiltIn, Decoration, ErrorKind, Global, LinkageType, Module, Op, Position, Result,
    StorageClass, Type, Value, operands,
};
use rustc_hash::FxHashMap;

use super::{Family, never_raises};
use crate::lower::{Call, Declaration, Lowering, lowering};

pub const FAMILY: Family = Family { lower, raise: never_raises, is_opencl: false };

/// What the name of a builtin variable starts with.
const PREFIX: &str = "__spirv_BuiltIn";

/// The function of OpenCL C that reads a variable.
#[derive(Clone, Copy)]
struct Function {
    builtin: BuiltIn,
    name: &'static str,
    /// If the variable has three dimensions, what the function answers for any further one.
    beyond: Option<u64>,
}

const fn function(builtin: BuiltIn, name: &'static str, beyond: Option<u64>) -> Function {
    Function { builtin, name, beyond }
}

const FUNCTIONS: [Function; 22] = [
    function(BuiltIn::GlobalInvocationId, "get_global_id", Some(0)),
    function(BuiltIn::LocalInvocationId, "get_local_id", Some(0)),
    function(BuiltIn::WorkgroupId, "get_group_id", Some(0)),
    function(BuiltIn::GlobalOffset, "get_global_offset", Some(0)),
    function(BuiltIn::GlobalSize, "get_global_size", Some(1)),
    function(BuiltIn::WorkgroupSize, "get_local_size", Some(1)),
    function(BuiltIn::EnqueuedWorkgroupSize, "get_enqueued_local_size", Some(1)),
    function(BuiltIn::NumWorkgroups, "get_num_groups", Some(1)),
    function(BuiltIn::WorkDim, "get_work_dim", None),
    function(BuiltIn::GlobalLinearId, "get_global_linear_id", None),
    function(BuiltIn::LocalInvocationIndex, "get_local_linear_id", None),
    function(BuiltIn::SubgroupSize, "get_sub_group_size", None),
    function(BuiltIn::SubgroupMaxSize, "get_max_sub_group_size", None),
    function(BuiltIn::NumSubgroups, "get_num_sub_groups", None),
    function(BuiltIn::NumEnqueuedSubgroups, "get_enqueued_num_sub_groups", None),
    function(BuiltIn::SubgroupId, "get_sub_group_id", None),
    function(BuiltIn::SubgroupLocalInvocationId, "get_sub_group_local_id", None),
    function(BuiltIn::SubgroupEqMask, "get_sub_group_eq_mask", None),
    function(BuiltIn::SubgroupGeMask, "get_sub_group_ge_mask", None),
    function(BuiltIn::SubgroupGtMask, "get_sub_group_gt_mask", None),
    function(BuiltIn::SubgroupLeMask, "get_sub_group_le_mask", None),
    function(BuiltIn::SubgroupLtMask, "get_sub_group_lt_mask", None),
];

/// The OpenCL C function that reads `builtin`, and whether it takes a dimension.
pub fn opencl_function(builtin: BuiltIn) -> Option<(&'static str, bool)> {
    let &Function { name, beyond, .. } = FUNCTIONS.iter().find(|it| it.builtin == builtin)?;
    Some((name, beyond.is_some()))
}

/// The parts of the name that a builtin has in LLVM. The masks keep that of their first extension.
pub fn standard_name(builtin: BuiltIn) -> [&'static str; 3] {
    let is_mask = (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&builtin);
    [PREFIX, builtin.name().unwrap_or(""), if is_mask { "KHR" } else { "" }]
}

/// The variable of each builtin that the module has.
pub type Variables = FxHashMap<BuiltIn, Global>;

/// Marks the imported variables that are named after a builtin.
pub fn decorate_variables(module: &mut Module) -> Result<Variables> {
    let mut variables = Variables::default();
    for variable in module.roots.clone() {
        let Some((name, LinkageType::Import)) = module.linkage(variable) else {
            continue;
        };
        let name = module.text(name);
        let Some(builtin) = name.strip_prefix(PREFIX).and_then(BuiltIn::from_name) else {
            continue;
        };
        refuse_withdrawn(builtin)
            .map_err(|error| error.at(|| Position::Global(name.to_owned())))?;
        if module.globals.decoration(variable, Decoration::BuiltIn).is_none() {
            module.globals.decorate(variable, Decoration::BuiltIn, &operands![builtin.0]);
        }
        variables.insert(builtin, variable);
    }
    Ok(variables)
}

fn refuse_withdrawn(builtin: BuiltIn) -> Result<()> {
    match builtin {
        BuiltIn::SubDeviceIDINTEL | BuiltIn::GlobalHWThreadIDINTEL => {
            Err(ErrorKind::DeprecatedExtension("SPV_INTEL_hw_thread_queries").into())
        }
        _ => Ok(()),
    }
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let (builtin, beyond) = match declaration.name.strip_prefix(PREFIX) {
        Some(name) => (BuiltIn::from_name(name)?, None),
        None => {
            let name = declaration.opencl_name()?;
            let &Function { builtin, beyond, .. } = FUNCTIONS.iter().find(|it| it.name == name)?;
            (builtin, beyond)
        }
    };
    reader(declaration, builtin, beyond)
}

/// A function that gives `builtin`, or the dimension of it that its argument names.
pub fn reader(
    declaration: &Declaration<'_>,
    builtin: BuiltIn,
    beyond: Option<u64>,
) -> Option<Lowering> {
    match (declaration.types, beyond) {
        ([], None) => lowering(move |call| read(call, builtin, call.ty)),
        ([_], None) => lowering(move |call| {
            let vector = read_dimensions(call, builtin)?;
            lane(call, vector, call.arg(0)?)
        }),
        ([_], Some(beyond)) => lowering(move |call| read_checked(call, builtin, beyond)),
        _ => None,
    }
}

fn read(call: &mut Call<'_, '_>, builtin: BuiltIn, ty: Type) -> Result<Value> {
    refuse_withdrawn(builtin)?;
    let module = &mut *call.b.module;
    let variable =
        *call.shared.variables.entry(builtin).or_insert_with(|| add_variable(module, builtin, ty));
    call.load(ty, variable.into())
}

fn add_variable(module: &mut Module, builtin: BuiltIn, ty: Type) -> Global {
    let name = standard_name(builtin).concat();
    let pointer = module.pointer_type(StorageClass::Input, ty);
    let variable = module.add_variable(pointer, None);
    module.set_name(variable, &name);
    module.set_linkage(variable, &name, LinkageType::Import);
    module.globals.decorate(variable, Decoration::Constant, &[]);
    module.globals.decorate(variable, Decoration::BuiltIn, &operands![builtin.0]);
    variable
}

fn read_dimensions(call: &mut Call<'_, '_>, builtin: BuiltIn) -> Result<Value> {
    let ty = call.b.module.vector_type(call.ty, 3);
    read(call, builtin, ty)
}

fn lane(call: &mut Call<'_, '_>, vector: Value, index: Value) -> Result<Value> {
    match call.b.module.int_value(index) {
        Some(index @ 0..3) => call.b.extract(vector, index as u32),
        _ => Ok(call.b.emit(Op::VectorExtractDynamic, call.ty, &operands![vector, index])),
    }
}

/// Reads one dimension, and answers `beyond` if there is no such dimension.
fn read_checked(call: &mut Call<'_, '_>, builtin: BuiltIn, beyond: u64) -> Result<Value> {
    let (dimension, ty) = (call.arg(0)?, call.arg_type(0)?);
    let (known, beyond) =
        (call.b.module.int_value(dimension), call.b.module.const_int(call.ty, beyond));
    if known >= Some(3) {
        return Ok(beyond);
    }
    let vector = read_dimensions(call, builtin)?;
    if known.is_some() {
        return lane(call, vector, dimension);
    }
    let [zero, three] = [0, 3].map(|number| call.b.module.const_int(ty, number));
    let exists = call.b.compare(Op::ULessThan, dimension, three)?;
    let index = call.b.select(exists, dimension, zero)?;
    let value = lane(call, vector, index)?;
    call.b.select(exists, value, beyond)
}

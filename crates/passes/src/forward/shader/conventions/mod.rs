//! Reads what [`crate::reverse::shader`] writes beyond clang's IR, so that a shader that went through LLVM
//! gets its interface back.

mod constants;
mod cooperative_matrices;
mod device_accesses;
pub mod device_addresses;
pub mod heaps;
mod interface;
mod non_uniform;

use rspv_ir::{
    BuiltIn, Decoration, Error, ExecutionMode, ForwardOptions, Module, Op, OpExt, Operand, Result,
    Type, Version, operands,
};
use rustc_hash::FxHashSet;

use crate::shared::formulas;

pub use cooperative_matrices::address_elements;

/// Runs before logical addressing.
pub fn lower(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    constants::declare_unused(module)?;
    lower_modes(module)?;
    lower_shapes(module)?;
    for variable in module.roots.clone() {
        interface::lower_type(module, variable);
    }
    constants::lower(module)?;
    non_uniform::lower(module)?;
    device_accesses::lower(module)
}

/// Puts constants in place of the formulas in the shapes of cooperative types and tensor layouts.
fn lower_shapes(module: &mut Module) -> Result<()> {
    for ty in module.globals.keys().map(Type) {
        if module.is_shaped_by_constants(ty) {
            let mut operands = module.globals.get(ty.0).operands;
            decode_formulas(module, &mut operands);
            let lanes = usize::from(module.cooperative_lane(ty).is_some());
            if operands.iter().skip(lanes).any(|operand| operand.ty().is_some()) {
                let name = module.type_op(ty).describe();
                return Err(Error::invalid(format!("the shape of {name} must be constants")));
            }
            module.globals.set_operands(ty.0, &operands);
        }
    }
    Ok(())
}

fn decode_formulas(module: &mut Module, operands: &mut [Operand]) {
    for operand in operands {
        if let Some(constant) = operand.ty().and_then(|ty| formulas::decode(module, ty)) {
            *operand = constant.into();
        }
    }
}

fn lower_modes(module: &mut Module) -> Result<()> {
    let mut modes = std::mem::take(&mut module.modes);
    modes.iter_mut().for_each(|mode| decode_formulas(module, &mut mode.operands));
    module.modes = modes;
    lower_size_builtin(module)
}

/// `LocalSizeId` needs a feature of Vulkan 1.3. The `WorkgroupSize` builtin needs none, but sets
/// the size of every entry point.
fn lower_size_builtin(module: &mut Module) -> Result<()> {
    let of_kind = |kind| module.modes.iter().filter(move |mode| mode.kind == kind);
    let specialised: FxHashSet<_> = of_kind(ExecutionMode::LocalSizeId).map(|it| it.func).collect();
    let Some(sides) = of_kind(ExecutionMode::LocalSizeId).next().map(|it| it.operands.clone())
    else {
        return Ok(());
    };
    let is_shared = of_kind(ExecutionMode::LocalSizeId).all(|mode| mode.operands == sides)
        && of_kind(ExecutionMode::LocalSize).all(|mode| specialised.contains(&mode.func));
    let was_builtin = of_kind(ExecutionMode::LocalSize).next().is_some();
    module
        .modes
        .retain(|mode| mode.kind != ExecutionMode::LocalSize || !specialised.contains(&mode.func));
    if !is_shared || !was_builtin && module.version >= Some(Version::V1_6) {
        return Ok(());
    }
    let word = module.int_type(32);
    let triple = module.vector_type(word, 3);
    let size = module.globals.push(Op::SpecConstantComposite, Some(triple), &sides);
    module.globals.decorate(size, Decoration::BuiltIn, &operands![BuiltIn::WorkgroupSize.0]);
    module.roots.push(size);
    let mut defaults = sides;
    for side in &mut defaults {
        if let Operand::Value(constant) = *side {
            *side = Operand::Word(formulas::default_value(module, constant)? as u32);
        }
    }
    for mode in module.modes.iter_mut().filter(|mode| mode.kind == ExecutionMode::LocalSizeId) {
        (mode.kind, mode.operands) = (ExecutionMode::LocalSize, defaults.clone());
    }
    Ok(())
}

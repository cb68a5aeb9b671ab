//! Reads what [`super::raise`] writes beyond clang's IR, so that a shader that went through LLVM
//! gets its interface back.

mod constants;
mod cooperative_matrices;
mod device_addresses;
mod interface;

use rspv_ir::{BuiltIn, Decoration, ExecutionMode, Module, Op, Operand, Result, Version, operands};

use super::formulas;

pub use cooperative_matrices::address_elements;

/// Runs before logical addressing.
pub fn restore(module: &mut Module) -> Result<()> {
    restore_modes(module)?;
    restore_shapes(module);
    for variable in module.roots.clone() {
        interface::restore_type(module, variable);
    }
    constants::restore(module)?;
    device_addresses::restore(module)
}

/// Puts constants in place of the formulas in the shapes of matrices and vectors.
fn restore_shapes(module: &mut Module) {
    for ty in module.globals.keys() {
        if let Op::TypeCooperativeMatrixKHR | Op::TypeVectorIdEXT = module.globals.op(ty) {
            let mut operands = module.globals.get(ty).operands;
            decode_formulas(module, &mut operands);
            module.globals.set_operands(ty, &operands);
        }
    }
}

fn decode_formulas(module: &mut Module, operands: &mut [Operand]) {
    for operand in operands {
        if let Some(constant) = operand.ty().and_then(|ty| formulas::decode(module, ty)) {
            *operand = constant.into();
        }
    }
}

fn restore_modes(module: &mut Module) -> Result<()> {
    for index in 0..module.modes.len() {
        let mut mode = module.modes[index].clone();
        decode_formulas(module, &mut mode.operands);
        // Before Vulkan 1.3 only the builtin lets specialisation decide the size of a workgroup.
        if mode.kind == ExecutionMode::LocalSizeId
            && module.version < Some(Version::V1_6)
            && module.entry_points.len() == 1
        {
            let word = module.int_type(32);
            let triple = module.vector_type(word, 3);
            let size = module.globals.push(Op::SpecConstantComposite, Some(triple), &mode.operands);
            module.globals.decorate(
                size,
                Decoration::BuiltIn,
                &operands![BuiltIn::WorkgroupSize.0],
            );
            module.roots.push(size);
            mode.kind = ExecutionMode::LocalSize;
            for side in &mut mode.operands {
                if let Operand::Value(constant) = *side {
                    *side = Operand::Word(formulas::default_value(module, constant)? as u32);
                }
            }
        }
        module.modes[index] = mode;
    }
    Ok(())
}

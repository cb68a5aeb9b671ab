//! Gives specialisation constants their values, and folds what is computed from them.

use rspv_ir::{
    Decoration, Global, Module, Op, Operand, Result, ReverseOptions, Type, Value, held_operation,
    limits,
};

use crate::shared::fold::{self, is_settled};

/// Turns specialisation constants into plain ones. In a shader module, those that `options` does
/// not name stay as they are.
pub fn specialise(module: &mut Module, options: &ReverseOptions) -> Result<()> {
    for global in module.globals.keys() {
        let Some(ty) = module.globals.ty(global) else {
            settle_vector_type(module, global)?;
            continue;
        };
        let value = match module.globals.op(global) {
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                scalar(module, global, ty, options)
            }
            Op::SpecConstantComposite => {
                settle_composite(module, global, Op::ConstantComposite);
                None
            }
            Op::SpecConstantCompositeReplicateEXT => {
                settle_composite(module, global, Op::ConstantCompositeReplicateEXT);
                None
            }
            Op::SpecConstantDataKHR if module.target.keeps_spec_constants => None,
            Op::ConstantDataKHR | Op::SpecConstantDataKHR => unpack_data(module, global, ty),
            Op::SpecConstantOp => {
                let held = module.globals.get(global);
                let (op, operands) = held_operation(held.op, &held.operands);
                fold::rounded(module, op, ty, operands)
            }
            _ => None,
        };
        if let Some(Value::Global(value)) = value
            && module.globals.ty(value) == Some(ty)
            && is_settled(module, value.into())
        {
            let settled = module.globals.get(value);
            module.globals.replace(global, settled.op, settled.ty, &settled.operands);
            module.globals.retain_decorations(global, |it| it.kind != Decoration::SpecId);
        }
    }
    Ok(())
}

fn scalar(
    module: &mut Module,
    global: Global,
    ty: Type,
    options: &ReverseOptions,
) -> Option<Value> {
    let id = module.globals.decoration_word(global, Decoration::SpecId);
    let given = options.spec_constants.iter().rev().find(|&&(named, _)| Some(named) == id);
    let default = module.globals.get(global);
    match (given, default.op) {
        (Some(&(_, bits)), Op::SpecConstant) => Some(module.const_int(ty, bits)),
        (Some(&(_, bits)), _) => Some(module.const_bool(bits != 0)),
        (None, _) if module.target.keeps_spec_constants => None,
        (None, Op::SpecConstant) => {
            Some(module.intern(Op::Constant, Some(ty), &default.operands).into())
        }
        (None, op) => Some(module.const_bool(op == Op::SpecConstantTrue)),
    }
}

/// A kernel's vector type whose length is a constant becomes one that states it.
fn settle_vector_type(module: &mut Module, ty: Global) -> Result<()> {
    if module.globals.op(ty) == Op::TypeVectorIdEXT
        && !module.target.keeps_spec_constants
        && let &[element, Operand::Value(length)] = module.globals.operands(ty)
        && let Some(length) = module.int_value(length)
    {
        limits::VECTOR_LANES.check(length)?;
        module.globals.replace(ty, Op::TypeVector, None, &[element, Operand::Word(length as u32)]);
    }
    Ok(())
}

/// The array of integers whose bytes are the words of `data`.
fn unpack_data(module: &mut Module, data: Global, ty: Type) -> Option<Value> {
    let words = module.globals.operands(data).iter().filter_map(|word| word.word());
    let bytes: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    let (element, count) = (module.member_type(ty, 0)?, module.member_count(ty)?);
    let size = module.scalar_width(element).filter(|width| matches!(width, 8 | 16 | 32 | 64))? / 8;
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low));
    let numbers = bytes.chunks_exact(size as usize).take(count as usize).map(number);
    let parts: Vec<Value> = numbers.map(|number| module.const_int(element, number)).collect();
    (parts.len() as u64 == count).then(|| module.const_composite(ty, &parts))
}

fn settle_composite(module: &mut Module, global: Global, plain: Op) {
    let mut parts = module.globals.operands(global).iter().filter_map(|part| part.value());
    if parts.all(|part| is_settled(module, part)) {
        module.globals.set_op(global, plain);
    }
}

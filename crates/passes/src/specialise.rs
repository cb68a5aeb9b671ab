//! Gives specialisation constants their values, and folds what is computed from them.
//!
//! Integers, booleans and composites are folded here, because lengths of arrays, scopes and the
//! like must be known before builtins are named. Floats and addresses are left to LLVM.

pub(crate) mod integers;

use rspv_ir::{
    Decoration, Global, Module, Op, Operand, Result, ReverseOptions, Type, Value, limits,
};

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
            Op::SpecConstantDataKHR if module.is_shader() => None,
            Op::ConstantDataKHR | Op::SpecConstantDataKHR => unpack_data(module, global, ty),
            Op::SpecConstantOp => fold(module, ty, &module.globals.get(global).operands),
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
        (None, _) if module.is_shader() => None,
        (None, Op::SpecConstant) => {
            Some(module.intern(Op::Constant, Some(ty), &default.operands).into())
        }
        (None, op) => Some(module.const_bool(op == Op::SpecConstantTrue)),
    }
}

/// A kernel's vector type whose length is a constant becomes one that states it.
fn settle_vector_type(module: &mut Module, ty: Global) -> Result<()> {
    if module.globals.op(ty) == Op::TypeVectorIdEXT
        && !module.is_shader()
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

/// Whether `value` is a constant that specialising cannot change.
fn is_settled(module: &Module, value: Value) -> bool {
    value.global().is_some_and(|global| {
        matches!(
            module.globals.op(global),
            Op::Constant
                | Op::ConstantTrue
                | Op::ConstantFalse
                | Op::ConstantNull
                | Op::ConstantComposite
                | Op::ConstantCompositeReplicateEXT
                | Op::Undef
        )
    })
}

fn settle_composite(module: &mut Module, global: Global, plain: Op) {
    let mut parts = module.globals.operands(global).iter().filter_map(|part| part.value());
    if parts.all(|part| is_settled(module, part)) {
        module.globals.set_op(global, plain);
    }
}

/// The value of an `OpSpecConstantOp`, if it is known here.
fn fold(module: &mut Module, ty: Type, operands: &[Operand]) -> Option<Value> {
    let (op, operands) = operands.split_first()?;
    let values: Vec<_> = operands.iter().filter_map(|it| it.value()).collect();
    let literals: Vec<_> = operands.iter().filter_map(|it| it.word()).collect();
    if !values.iter().all(|&value| is_settled(module, value)) {
        return None;
    }
    match (Op(op.word()?), &values[..]) {
        (Op::CompositeExtract, &[composite]) => literals
            .iter()
            .try_fold(composite, |whole, &index| module.const_part(whole, index.into())),
        (Op::CompositeInsert, &[part, composite]) => {
            limits::NESTING.check(literals.len()).ok()?;
            insert(module, composite, part, &literals)
        }
        (Op::VectorShuffle, &[first, second]) => {
            let lanes = [parts(module, first)?, parts(module, second)?].concat();
            let undefined = module.undef(module.scalar_of(ty));
            let chosen = literals.iter().map(|&lane| lanes.get(lane as usize).copied());
            let chosen: Vec<_> = chosen.map(|lane| lane.unwrap_or(undefined)).collect();
            Some(module.const_composite(ty, &chosen))
        }
        (Op::Select, &[condition, a, b]) if module.int_value(condition).is_some() => {
            Some(if module.int_value(condition) == Some(0) { b } else { a })
        }
        (op, _) => lane_by_lane(module, op, ty, &values),
    }
}

fn type_of(module: &Module, constant: Value) -> Option<Type> {
    module.globals.ty(constant.global()?)
}

fn parts(module: &mut Module, composite: Value) -> Option<Vec<Value>> {
    let count = module.member_count(type_of(module, composite)?)?;
    limits::VECTOR_LANES.check(count).ok()?;
    (0..count).map(|index| module.const_part(composite, index)).collect()
}

fn insert(module: &mut Module, composite: Value, part: Value, path: &[u32]) -> Option<Value> {
    let Some((&index, rest)) = path.split_first() else {
        return Some(part);
    };
    let mut all = parts(module, composite)?;
    let slot = all.get_mut(index as usize)?;
    *slot = insert(module, *slot, part, rest)?;
    Some(module.const_composite(type_of(module, composite)?, &all))
}

fn lane_by_lane(module: &mut Module, op: Op, ty: Type, values: &[Value]) -> Option<Value> {
    let Some(length) = module.vector_len(ty) else {
        return integers::fold(module, op, ty, values);
    };
    let lane = |index: u32| {
        let lanes = values.iter().map(|&value| module.const_part(value, index.into()));
        let lanes: Vec<_> = lanes.collect::<Option<_>>().filter(|_| op != Op::Bitcast)?;
        integers::fold(module, op, module.scalar_of(ty), &lanes)
    };
    let lanes: Vec<_> = (0..length).map(lane).collect::<Option<_>>()?;
    Some(module.const_composite(ty, &lanes))
}

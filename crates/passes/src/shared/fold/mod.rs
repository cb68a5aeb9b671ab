//! The constant folder. It gives nothing where an operand is unknown.

mod floats;
mod integers;

use rspv_ir::{Module, Op, Operand, Ops, Type, Value, limits};
use smallvec::SmallVec;

/// The longest composite that is taken apart, so that a chain of insertions takes linear time.
const MOST_PARTS: u64 = 256;

type Parts = SmallVec<[Value; 4]>;
type ScalarFolder = fn(&mut Module, Op, Type, &[Value]) -> Option<Value>;

/// The result of an operation on constants that is defined, and that no rounding mode can change.
pub fn exact(module: &mut Module, op: Op, ty: Type, operands: &[Operand]) -> Option<Value> {
    fold(module, op, ty, operands, integers::fold)
}

/// The result of any operation on constants, with floats rounded to the nearest.
pub fn rounded(module: &mut Module, op: Op, ty: Type, operands: &[Operand]) -> Option<Value> {
    fold(module, op, ty, operands, |module, op, ty, values| {
        let result =
            integers::fold(module, op, ty, values).or_else(|| floats::fold(module, op, ty, values));
        result.or_else(|| undefined(module, op, ty, values))
    })
}

/// What an operation gives that has no result for these numbers: as in LLVM, poison.
fn undefined(module: &mut Module, op: Op, ty: Type, values: &[Value]) -> Option<Value> {
    module.scalar_width(ty).filter(|&width| width <= 64)?;
    values.iter().try_for_each(|&value| module.int_value(value).map(drop))?;
    let is_partial = Ops::DIVISIONS.has(op) && op != Op::FDiv
        || Ops::SHIFTS.has(op)
        || matches!(op, Op::ConvertFToU | Op::ConvertFToS);
    is_partial.then(|| module.poison(ty))
}

/// Whether `value` is a constant that specialising cannot change.
pub fn is_settled(module: &Module, value: Value) -> bool {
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
                | Op::PoisonKHR
        )
    })
}

#[inline]
fn fold(
    module: &mut Module,
    op: Op,
    ty: Type,
    operands: &[Operand],
    scalar: ScalarFolder,
) -> Option<Value> {
    let values = operands.iter().filter_map(|it| it.value());
    let values: Parts =
        values.map(|it| is_settled(module, it).then_some(it)).collect::<Option<_>>()?;
    let literals: SmallVec<[u32; 16]> = operands.iter().filter_map(|it| it.word()).collect();
    match (op, &values[..]) {
        (Op::CompositeExtract, &[composite]) => literals
            .iter()
            .try_fold(composite, |whole, &index| module.const_part(whole, index.into())),
        (Op::CompositeInsert, &[part, composite]) => {
            limits::NESTING.check(literals.len()).ok()?;
            insert(module, composite, part, &literals)
        }
        (Op::CompositeConstruct, parts) if module.member_count(ty) == Some(parts.len() as u64) => {
            Some(module.const_composite(ty, parts))
        }
        (Op::VectorShuffle, &[first, second]) => {
            let lanes = [parts(module, first)?, parts(module, second)?].concat();
            let undefined = module.undef(module.scalar_of(ty));
            let chosen =
                literals.iter().map(|&lane| *lanes.get(lane as usize).unwrap_or(&undefined));
            Some(module.const_composite(ty, &chosen.collect::<Parts>()))
        }
        (Op::Select, &[condition, yes, no]) if let Some(truth) = module.int_value(condition) => {
            Some(if truth == 0 { no } else { yes })
        }
        (_, values) if module.vector_len(ty).is_some() => {
            lane_by_lane(module, op, ty, values, scalar)
        }
        (_, values) => scalar(module, op, ty, values),
    }
}

fn type_of(module: &Module, constant: Value) -> Option<Type> {
    module.globals.ty(constant.global()?)
}

fn parts(module: &mut Module, composite: Value) -> Option<Parts> {
    let count = module.member_count(type_of(module, composite)?).filter(|&it| it <= MOST_PARTS)?;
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

fn lane_by_lane(
    module: &mut Module,
    op: Op,
    ty: Type,
    values: &[Value],
    scalar: ScalarFolder,
) -> Option<Value> {
    let length = module.vector_len(ty).filter(|&length| u64::from(length) <= MOST_PARTS)?;
    let is_as_long = |&value: &Value| {
        type_of(module, value).and_then(|it| module.vector_len(it)) == Some(length)
    };
    values.iter().all(is_as_long).then_some(())?;
    let lane = |index: u32| {
        let lanes: Parts =
            values.iter().map(|&it| module.const_part(it, index.into())).collect::<Option<_>>()?;
        scalar(module, op, module.scalar_of(ty), &lanes)
    };
    let lanes: Parts = (0..length).map(lane).collect::<Option<_>>()?;
    Some(module.const_composite(ty, &lanes))
}

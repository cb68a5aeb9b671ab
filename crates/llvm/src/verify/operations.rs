//! The types that each operation takes, be it an instruction or a constant expression.

use rustc_hash::FxHashSet;

use crate::fault::{Built, IllFormed, require};
use crate::model::{Family, mark};
use crate::{Opcode, Ordering, RmwOp, Type, TypeKind, Value, ValueKind};

const WRONG_TYPES: &str = "its operands do not have the types that it needs";

/// Checks an operation whose result type came from `Module::operation_type`.
#[inline]
pub(crate) fn check_operation(it: Value<'_>) -> Built<()> {
    use Opcode::*;
    let (ty, operands) = (it.ty(), it.operands());
    let of = |index| operands.get(index).map(Value::ty).ok_or(IllFormed("an operand is missing"));
    let is_pointer = |index| of(index).map(|ty| ty.kind() == TypeKind::Pointer);
    let is_index = |index| of(index).map(|ty| ty.kind() == TypeKind::Int);
    let Some(opcode) = it.opcode() else {
        return Ok(());
    };
    let holds = match opcode {
        Load => check_access(it, ty).and(is_pointer(0))?,
        Store => check_access(it, of(0)?).and(is_pointer(1))?,
        Alloca => is_index(0)? && it.inner_type().and_then(Type::layout).is_some(),
        GetElementPtr => return check_gep(it),
        Call | Invoke => return check_call(it),
        AtomicRmw | AtomicCmpXchg | Fence => return check_atomic(it),
        ICmp => of(0)? == of(1)? && (of(0)?.is_int() || of(0)?.is_pointer()),
        FCmp => of(0)? == of(1)? && of(0)?.is_float(),
        FNeg => ty.is_float(),
        Freeze => ty.is_data(),
        Select => {
            let (condition, lanes) = (of(0)?, of(0)?.lanes());
            let chooses =
                condition.scalar().int_width() == 1 && (lanes.is_none() || lanes == ty.lanes());
            chooses && of(2)? == ty && ty.is_data()
        }
        ExtractElement => of(0)?.lanes().is_some() && is_index(1)?,
        InsertElement => ty.lanes().is_some() && of(1)? == ty.scalar() && is_index(2)?,
        ShuffleVector => return check_shuffle(it),
        InsertValue => it.module.part_type(ty.id, it.indices())? == of(1)?.id,
        Phi => ty.is_data() && operands.clone().all(|value| value.ty() == ty),
        Br => operands.clone().all(|condition| condition.ty().int_width() == 1),
        Switch => return check_switch(it),
        VAArg => is_pointer(0)? && ty.is_data(),
        LandingPad => ty.is_data(),
        Ret | Resume => operands
            .clone()
            .all(|value| value.ty().is_data() || value.ty().kind() == TypeKind::Token),
        ExtractValue | Unreachable => true,
        _ => match opcode.family() {
            Some((Family::Integer, _)) => ty.is_int() && of(0)? == ty && of(1)? == ty,
            Some((Family::Float, _)) => ty.is_float() && of(0)? == ty && of(1)? == ty,
            _ => can_cast(opcode, of(0)?, ty),
        },
    };
    require(holds, WRONG_TYPES)
}

fn can_cast(opcode: Opcode, from: Type<'_>, to: Type<'_>) -> bool {
    use Opcode::*;
    let (ints, floats) = (from.is_int() && to.is_int(), from.is_float() && to.is_float());
    let (pointers, growth) =
        (from.is_pointer() && to.is_pointer(), to.scalar_width().cmp(&from.scalar_width()));
    let length = |ty: Type<'_>| ty.lanes().map_or(1, |(_, length)| u64::from(length));
    let bits = |ty: Type<'_>| length(ty) * u64::from(ty.scalar_width());
    let suits_lanes = match opcode {
        BitCast if pointers => {
            return from.address_space() == to.address_space() && length(from) == length(to);
        }
        BitCast => {
            return bits(from) == bits(to) && bits(from) > 0
                || from == to && to.kind() == TypeKind::TargetExt;
        }
        Trunc => ints && growth.is_lt(),
        ZExt | SExt => ints && growth.is_gt(),
        FPTrunc => floats && growth.is_lt(),
        FPExt => floats && growth.is_gt(),
        FPToUI | FPToSI => from.is_float() && to.is_int(),
        UIToFP | SIToFP => from.is_int() && to.is_float(),
        PtrToInt | PtrToAddr => from.is_pointer() && to.is_int(),
        IntToPtr => from.is_int() && to.is_pointer(),
        _ => pointers && from.address_space() != to.address_space(),
    };
    suits_lanes && from.lanes() == to.lanes()
}

/// Whether a load or a store can be of a value of type `ty`.
#[inline]
fn check_access(access: Value<'_>, ty: Type<'_>) -> Built<()> {
    require(ty.layout().is_some(), "memory holds what has no size")?;
    let Some(ordering) = access.ordering() else {
        return Ok(());
    };
    let is_load = access.opcode() == Some(Opcode::Load);
    let impossible =
        [Ordering::AcquireRelease, if is_load { Ordering::Release } else { Ordering::Acquire }];
    require(!impossible.contains(&ordering), "a load cannot release, nor a store acquire")?;
    check_atomic_size(ty)
}

fn check_atomic_size(ty: Type<'_>) -> Built<()> {
    let is_plain = ty.is_int() || ty.is_float() || ty.is_pointer();
    let is_whole =
        ty.layout().is_some_and(|layout| layout.bits >= 8 && layout.bits.is_power_of_two());
    require(
        is_plain && is_whole,
        "an atomic access must be to a number or a pointer, of a power of two bytes",
    )
}

fn check_atomic(it: Value<'_>) -> Built<()> {
    use RmwOp::*;
    let least =
        if it.opcode() == Some(Opcode::Fence) { Ordering::Acquire } else { Ordering::Monotonic };
    require(it.ordering().is_some_and(|own| own as u8 >= least as u8), "its ordering is too weak")?;
    let (Some(pointer), Some(value)) = (it.operand(0), it.operand(1)) else {
        return Ok(());
    };
    let ty = value.ty();
    let suits = match it.rmw_op() {
        Some(Xchg) => true,
        Some(FAdd | FSub | FMax | FMin | FMaximum | FMinimum | FMaximumNum | FMinimumNum) => {
            ty.is_float()
        }
        Some(_) => {
            ty.kind() == TypeKind::Int || ty.is_int() && it.entry().marks & mark::SPECIAL != 0
        }
        None => {
            let fails = matches!(
                it.failure_ordering(),
                Some(Ordering::Monotonic | Ordering::Acquire | Ordering::SequentiallyConsistent)
            );
            require(fails, "a cmpxchg that fails cannot release, nor be unordered")?;
            matches!(ty.kind(), TypeKind::Int | TypeKind::Pointer)
                && it.operand(2).map(Value::ty) == Some(ty)
        }
    };
    require(suits && pointer.ty().kind() == TypeKind::Pointer, WRONG_TYPES)?;
    check_atomic_size(ty)
}

#[inline]
fn check_gep(it: Value<'_>) -> Built<()> {
    let (mut operands, lanes) = (it.operands(), it.ty().lanes());
    let is_shaped = |value: Value<'_>| value.ty().lanes().is_none_or(|own| Some(own) == lanes);
    require(
        operands.next().is_some_and(|base| base.ty().is_pointer() && is_shaped(base)),
        WRONG_TYPES,
    )?;
    require(operands.clone().all(|index| index.ty().is_int() && is_shaped(index)), WRONG_TYPES)?;
    let source = it.inner_type().filter(|ty| ty.layout().is_some());
    let mut ty = source.ok_or(IllFormed("an address steps over what has no size"))?;
    for index in operands.skip(1) {
        let member = if ty.kind() == TypeKind::Struct { member_index(index) } else { Some(0) };
        ty = member
            .and_then(|member| ty.member(member))
            .ok_or(IllFormed("an aggregate has no such part"))?;
    }
    Ok(())
}

/// An `i32`, or the same one in every lane.
fn member_index(index: Value<'_>) -> Option<u64> {
    let first = index.int_element(0).filter(|_| index.ty().scalar_width() == 32)?;
    (1..index.ty().length() as usize)
        .all(|lane| index.int_element(lane) == Some(first))
        .then_some(first)
}

fn check_shuffle(it: Value<'_>) -> Built<()> {
    let [Some(left), Some(right), Some(mask)] = [0, 1, 2].map(|index| it.operand(index)) else {
        return Err(IllFormed("an operand is missing"));
    };
    let are_vectors =
        left.ty().lanes().is_some() && left.ty() == right.ty() && mask.ty().lanes().is_some();
    require(are_vectors && mask.ty().scalar().int_width() == 32, WRONG_TYPES)?;
    let is_fixed = |lane: Value<'_>| lane.is_constant() && lane.kind() != ValueKind::Expression;
    let has_lanes = it.shuffle_mask().flatten().all(|lane| lane < 2 * left.ty().length());
    require(
        is_fixed(mask) && mask.operands().all(is_fixed) && has_lanes,
        "a mask must name lanes of its vectors",
    )
}

fn check_switch(it: Value<'_>) -> Built<()> {
    let ty = it.operand(0).map(Value::ty).filter(|ty| ty.kind() == TypeKind::Int);
    let mut seen = FxHashSet::default();
    for (case, _) in it.cases() {
        require(case.kind() == ValueKind::Int && Some(case.ty()) == ty, WRONG_TYPES)?;
        require(seen.insert(case.id), "a switch has one case twice")?;
    }
    require(ty.is_some(), WRONG_TYPES)
}

fn check_call(it: Value<'_>) -> Built<()> {
    let (ty, arguments) = (it.inner_type(), it.arguments());
    let (_, parameters) =
        ty.and_then(Type::signature).ok_or(IllFormed("a call has the type of no function"))?;
    let counts_agree = arguments.len() == parameters.len()
        || arguments.len() > parameters.len() && ty.is_some_and(Type::is_variadic);
    let types_agree =
        arguments.zip(parameters).all(|(argument, parameter)| argument.ty() == parameter);
    require(counts_agree && types_agree, "the arguments of a call do not suit its type")?;
    let callee = it.callee().filter(|callee| callee.ty().kind() == TypeKind::Pointer);
    let is_callable =
        callee.is_some_and(|callee| callee.as_inline_asm().is_none() || callee.inner_type() == ty);
    require(is_callable, "a call is of what cannot be called")?;
    let mut tokens = it.bundles().filter(|&(tag, _)| tag == "convergencectrl");
    let is_one_token = tokens.next().is_none_or(|(_, mut inputs)| {
        inputs.len() == 1
            && inputs.all(|token| token.ty().kind() == TypeKind::Token && token.call().is_some())
    });
    require(
        is_one_token && tokens.next().is_none(),
        "a call's convergence must be controlled by one token",
    )
}

/// Whether the constraints of inline assembly describe a function of type `ty`.
pub(crate) fn check_constraints(ty: Type<'_>, constraints: &str) -> Built<()> {
    let (result, parameters) =
        ty.signature().ok_or(IllFormed("inline assembly has the type of no function"))?;
    let (mut outputs, mut inputs, mut has_inputs, mut has_clobbers) = (0, 0, false, false);
    for constraint in constraints.split(',').filter(|_| !constraints.is_empty()) {
        let is_in_order = match constraint.as_bytes() {
            [] | [b'=' | b'~'] => false,
            [b'~', ..] => {
                has_clobbers = true;
                true
            }
            [b'=', rest @ ..] => {
                *(if rest.starts_with(b"*") { &mut inputs } else { &mut outputs }) += 1;
                !has_inputs && !has_clobbers
            }
            [first, ..] => {
                (inputs, has_inputs) = (inputs + usize::from(*first != b'!'), true);
                !has_clobbers
            }
        };
        require(
            is_in_order,
            "the constraints of inline assembly must be outputs, inputs and then clobbers",
        )?;
    }
    let results = match result.kind() {
        TypeKind::Void => 0,
        TypeKind::Struct if result.length() > 1 => result.subtypes().len(),
        _ => 1,
    };
    let suits = outputs == results && inputs == parameters.len() && !ty.is_variadic();
    require(suits, "the constraints of inline assembly do not suit its type")
}

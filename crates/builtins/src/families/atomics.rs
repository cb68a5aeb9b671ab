//! Atomics, both the C11 ones of OpenCL C 2.0 and the older `atomic_add` and `atom_add`.

use rspv_ir::{
    Class, MemorySemantics, Op, Result, Scope, StorageClass, TargetEnv, Type, TypeKind, Value,
    operands,
};

use super::memory_model::{self, ORDER, SCOPE};
use super::{Family, named};
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::pointers::strip_casts;
use crate::raise::Param::{
    AtomicUnsigned, MemoryOrder, MemoryScope, Signed, Unsigned, Volatile, VolatileUnsigned,
};
use crate::raise::{Param, Raising, Spelling, callee};
use crate::{Values, facts};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

const fn on_integers(op: Op) -> [Option<Op>; 3] {
    [Some(op), Some(op), None]
}

/// An atomic function. A name that it lacks is empty.
#[derive(Clone, Copy)]
struct Atomic {
    c11_name: &'static str,
    old_name: &'static str,
    /// Its operation on signed, unsigned and float data.
    ops: [Option<Op>; 3],
}

const fn atomic(c11_name: &'static str, old_name: &'static str, ops: [Option<Op>; 3]) -> Atomic {
    Atomic { c11_name, old_name, ops }
}

const ATOMICS: [Atomic; 16] = [
    atomic("load", "", [Some(Op::AtomicLoad); 3]),
    atomic("store", "", [Some(Op::AtomicStore); 3]),
    atomic("exchange", "xchg", [Some(Op::AtomicExchange); 3]),
    atomic("compare_exchange_strong", "cmpxchg", [Some(Op::AtomicCompareExchange); 3]),
    atomic("compare_exchange_weak", "", [Some(Op::AtomicCompareExchange); 3]),
    atomic(
        "fetch_add",
        "add",
        [Some(Op::AtomicIAdd), Some(Op::AtomicIAdd), Some(Op::AtomicFAddEXT)],
    ),
    atomic(
        "fetch_sub",
        "sub",
        [Some(Op::AtomicISub), Some(Op::AtomicISub), Some(Op::AtomicFAddEXT)],
    ),
    atomic(
        "fetch_min",
        "min",
        [Some(Op::AtomicSMin), Some(Op::AtomicUMin), Some(Op::AtomicFMinEXT)],
    ),
    atomic(
        "fetch_max",
        "max",
        [Some(Op::AtomicSMax), Some(Op::AtomicUMax), Some(Op::AtomicFMaxEXT)],
    ),
    atomic("fetch_and", "and", on_integers(Op::AtomicAnd)),
    atomic("fetch_or", "or", on_integers(Op::AtomicOr)),
    atomic("fetch_xor", "xor", on_integers(Op::AtomicXor)),
    atomic("", "inc", on_integers(Op::AtomicIIncrement)),
    atomic("", "dec", on_integers(Op::AtomicIDecrement)),
    atomic("flag_test_and_set", "", on_integers(Op::AtomicFlagTestAndSet)),
    atomic("flag_clear", "", on_integers(Op::AtomicFlagClear)),
];

/// How many values `op` takes after its scope and semantics.
fn data_count(op: Op) -> usize {
    match op {
        Op::AtomicCompareExchange => 2,
        Op::AtomicLoad
        | Op::AtomicIIncrement
        | Op::AtomicIDecrement
        | Op::AtomicFlagTestAndSet
        | Op::AtomicFlagClear => 0,
        _ => 1,
    }
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let full_name = declaration.opencl_name()?;
    let name = full_name
        .strip_prefix("atomic_")
        .or(full_name.strip_prefix("atom_"))
        .filter(|name| !name.is_empty())?;
    declaration.params.first()?.pointee()?;
    if name == "init" {
        return lowering(|call| call.forward(Op::Store));
    }
    if let Some(Atomic { ops, .. }) = ATOMICS.iter().find(|atomic| atomic.old_name == name) {
        // Of the older functions, only the exchange takes floats.
        let op = declaration
            .by_kind(0, [ops[0], ops[1], ops[2].filter(|&op| op == Op::AtomicExchange)])??;
        return lowering(move |call| lower_legacy(call, op));
    }
    let name = name.strip_suffix("_explicit").unwrap_or(name);
    let op =
        declaration.by_kind(0, ATOMICS.iter().find(|atomic| atomic.c11_name == name)?.ops)??;
    let negates = name == "fetch_sub" && op == Op::AtomicFAddEXT;
    lowering(move |call| {
        if negates {
            call.args[1] = negate(call, call.arg(1)?)?;
        }
        if op == Op::AtomicCompareExchange {
            lower_compare_exchange(call)
        } else {
            lower_c11(call, op)
        }
    })
}

fn negate(call: &mut Call<'_, '_>, value: Value) -> Result<Value> {
    let ty = call.b.type_of(value)?;
    Ok(match (call.b.module.int_value(value), call.b.module.scalar_width(ty)) {
        (Some(bits), Some(width @ 1..=64)) => call.b.module.const_int(ty, bits ^ 1 << (width - 1)),
        _ => call.b.emit(Op::FNegate, ty, &operands![value]),
    })
}

/// OpenCL C 1.2's functions are atomic for the whole device, and order nothing.
fn lower_legacy(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    let (pointer, class) = (call.arg(0)?, class_of_object(call)?);
    let scope =
        if class == Some(StorageClass::Workgroup) { Scope::Workgroup } else { Scope::Device };
    let scope = call.b.module.const_u32(scope.0);
    let relaxed = call.b.module.const_u32(memory_model::memory_of(class).0);
    let mut args = Values::from_slice(&[pointer, scope, relaxed]);
    args.extend((op == Op::AtomicCompareExchange).then_some(relaxed));
    // A comparison's new value comes before the expected one.
    args.extend(call.args.iter().skip(1).rev().copied());
    call.operation(op, &args)
}

/// The scope in argument `index`, which defaults to the device.
fn scope(call: &mut Call<'_, '_>, index: usize) -> Result<Value> {
    match call.args.get(index) {
        Some(&scope) => call.shared.translators.lower(call.b, &SCOPE, scope),
        None => Ok(call.b.module.const_u32(Scope::Device.0)),
    }
}

/// The semantics for the order in argument `index`, which defaults to the strongest.
fn semantics(call: &mut Call<'_, '_>, index: usize) -> Result<Value> {
    let order = match call.args.get(index) {
        Some(&order) => call.shared.translators.lower(call.b, &ORDER, order)?,
        None => call.b.module.const_u32(MemorySemantics::SequentiallyConsistent.0),
    };
    // An order covers global and local memory, wherever the object is.
    let class = match call.b.module.int_value(order) {
        Some(0) => class_of_object(call)?,
        _ => Some(StorageClass::Generic),
    };
    let memory = call.b.module.const_u32(memory_model::memory_of(class).0);
    memory_model::join(call.b, order, memory)
}

fn class_of_object(call: &Call<'_, '_>) -> Result<Option<StorageClass>> {
    Ok(call.b.module.storage_class(call.b.type_of(strip_casts(call.b, call.arg(0)?))?))
}

fn lower_c11(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    let order = 1 + data_count(op);
    let mut args =
        Values::from_slice(&[call.arg(0)?, scope(call, order + 1)?, semantics(call, order)?]);
    args.extend(call.args.iter().take(order).skip(1).copied());
    call.operation(op, &args)
}

/// SPIR-V compares integers only, takes the expected value itself, and gives back the old one.
fn lower_compare_exchange(call: &mut Call<'_, '_>) -> Result<Value> {
    let width = call
        .b
        .module
        .scalar_width(call.arg_type(2)?)
        .ok_or_else(|| call.error("The value is not a number"))?;
    let int = call.b.module.int_type(width);
    let expected_at = call.point_to(call.arg(1)?, int)?;
    let desired = call.b.convert(Op::Bitcast, int, call.arg(2)?)?;
    let expected = call.load(int, expected_at)?;
    named(call.b, expected, "exp");
    let args = [
        call.arg(0)?,
        scope(call, 5)?,
        semantics(call, 3)?,
        semantics(call, 4)?,
        desired,
        expected,
    ];
    let old = call.typed_operation(Op::AtomicCompareExchange, int, &args)?;
    call.store(expected_at, old)?;
    let matched = call.b.compare(Op::IEqual, old, expected)?;
    call.bool_result(matched)
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    if facts::class(raising.op) != Some(Class::Atomic) {
        return Ok(None);
    }
    let op = if raising.op == Op::AtomicCompareExchangeWeak {
        Op::AtomicCompareExchange
    } else {
        raising.op
    };
    let mut data = raising.args_from(raising.args.len().saturating_sub(data_count(op)));
    data.reverse();
    let ty = match op {
        Op::AtomicFlagTestAndSet | Op::AtomicFlagClear => raising.b.module.int_type(32),
        Op::AtomicStore => raising.arg_type(3)?,
        _ => raising.ty,
    };
    match raising.b.module.kind(ty) {
        TypeKind::Int { width: 32 | 64, .. } | TypeKind::Float { encoding: None, .. } => {}
        _ => return Ok(None),
    }
    if raising.env == TargetEnv::Cl12 && has_legacy_form(raising, op, ty)? {
        raise_legacy(raising, op, ty, data)
    } else {
        raise_c11(raising, op, data)
    }
}

/// Whether OpenCL C 1.2 can say all that the operation does. Its atomics reach the device, but the
/// fences that give them an order reach only the work-group.
fn has_legacy_form(raising: &Raising<'_, '_>, op: Op, ty: Type) -> Result<bool> {
    let module = &raising.b.module;
    let class = module.storage_class(raising.arg_type(0)?);
    let has_function = match (module.is_float(ty), module.scalar_width(ty)) {
        (true, Some(32)) => matches!(op, Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange),
        (is_float, _) => !is_float,
    };
    let (scope, semantics) = (raising.number(1), raising.number(2));
    let reaches = match semantics.map(memory_model::order_of) {
        Some(MemorySemantics::Relaxed) => {
            class == Some(StorageClass::Workgroup) || memory_model::is_within(scope, Scope::Device)
        }
        _ => memory_model::is_plain_fence(scope, semantics),
    };
    Ok(has_function
        && reaches
        && matches!(class, Some(StorageClass::CrossWorkgroup | StorageClass::Workgroup)))
}

fn find(op: Op) -> Option<&'static Atomic> {
    ATOMICS.iter().find(|atomic| atomic.ops.contains(&Some(op)))
}

fn is_unsigned(op: Op) -> bool {
    matches!(op, Op::AtomicUMin | Op::AtomicUMax)
}

/// OpenCL C 1.2 has no load, store or flag: an addition of zero or an exchange does their work.
/// Fences do that of an order.
fn raise_legacy(
    raising: &mut Raising<'_, '_>,
    op: Op,
    ty: Type,
    mut data: Values,
) -> Result<Option<Value>> {
    let ty = match (op, raising.b.module.scalar_width(ty)) {
        // Adding 0.0 would turn a -0.0 in memory into 0.0.
        (Op::AtomicLoad, Some(width)) => raising.b.module.int_type(width),
        _ => ty,
    };
    let (stand_in, operand) = match op {
        Op::AtomicLoad => (Op::AtomicIAdd, Some(0)),
        Op::AtomicStore => (Op::AtomicExchange, None),
        Op::AtomicFlagTestAndSet => (Op::AtomicExchange, Some(1)),
        Op::AtomicFlagClear => (Op::AtomicExchange, Some(0)),
        _ => (op, None),
    };
    let (Some(atomic), Some(width)) = (find(stand_in), raising.b.module.scalar_width(ty)) else {
        return Ok(None);
    };
    data.extend(operand.map(|operand| raising.b.module.const_int(ty, operand)));
    data.insert(0, raising.arg(0)?);
    let prefix = if width == 64 { "atom_" } else { "atomic_" };
    let callee = callee![prefix, atomic.old_name].spelled(if is_unsigned(op) {
        &[VolatileUnsigned]
    } else {
        &[Volatile]
    });
    if op != Op::AtomicLoad {
        fence(raising, MemorySemantics::Release)?;
    }
    let old = raising.call(callee.returning(ty).pointing_to(ty), &data)?;
    fence(raising, MemorySemantics::Acquire)?;
    match op {
        Op::AtomicFlagTestAndSet => raising.b.convert(Op::UConvert, raising.ty, old),
        Op::AtomicLoad => raising.b.convert(Op::Bitcast, raising.ty, old),
        _ => Ok(old),
    }
    .map(Some)
}

/// A `mem_fence`, if the atomic's order is at least `side`. As in OpenCL C 2.0, and in LLVM, an
/// order covers global and local memory, whichever the semantics name.
fn fence(raising: &mut Raising<'_, '_>, side: MemorySemantics) -> Result<()> {
    const LOCAL_AND_GLOBAL: u32 = 3;
    let orders = side | MemorySemantics::AcquireRelease;
    if raising.number(2).is_some_and(|semantics| semantics & orders.0 != 0) {
        let (callee, void) =
            (callee!["mem_fence"].spelled(&[Unsigned]), raising.b.module.void_type());
        let flags = raising.b.module.const_u32(LOCAL_AND_GLOBAL);
        raising.declarations.call(raising.b, callee, (Op::MemoryBarrier, void), None, &[flags])?;
    }
    Ok(())
}

fn raise_c11(raising: &mut Raising<'_, '_>, op: Op, mut data: Values) -> Result<Option<Value>> {
    let stepping = [(Op::AtomicIIncrement, Op::AtomicIAdd), (Op::AtomicIDecrement, Op::AtomicISub)];
    let step = stepping.iter().find(|&&(by_one, _)| by_one == op).map(|&(_, step)| step);
    let Some(atomic) = find(step.unwrap_or(op)) else {
        return Ok(None);
    };
    data.extend(step.map(|_| raising.b.module.const_int(raising.ty, 1)));
    data.insert(0, to_generic(raising, raising.arg(0)?)?);
    let mut callee = callee!["atomic_", atomic.c11_name, "_explicit"];
    let mut expected_at = None;
    let spelling: Spelling = match data[..] {
        [_] => &[Param::Atomic, MemoryOrder, MemoryScope],
        [_, _] if is_unsigned(op) => &[AtomicUnsigned, Unsigned, MemoryOrder, MemoryScope],
        [_, _] => &[Param::Atomic, Signed, MemoryOrder, MemoryScope],
        _ => {
            let variable = raising.b.variable(raising.ty);
            named(raising.b, variable, "expected");
            raising.b.effect(Op::Store, &operands![variable, data[1]]);
            (data[1], expected_at) = (to_generic(raising, variable)?, Some(variable));
            callee = callee.returning(raising.b.module.bool_type());
            &[Param::Atomic, Signed, Signed, MemoryOrder, MemoryOrder, MemoryScope]
        }
    };
    let (scope, orders) = (raising.arg(1)?, raising.args_from(2));
    let translators = &mut raising.declarations.translators;
    let scope = translators.raise(raising.b, &SCOPE, scope)?;
    for &order in orders.iter().take(1 + expected_at.iter().count()) {
        data.push(translators.raise(raising.b, &ORDER, order)?);
    }
    data.push(scope);
    let result = raising.call(callee.spelled(spelling), &data)?;
    Ok(Some(
        expected_at
            .map_or(result, |variable| raising.b.emit(Op::Load, raising.ty, &operands![variable])),
    ))
}

/// A pointer in the generic address space, the only one that all of OpenCL C 2.0 takes.
pub fn to_generic(raising: &mut Raising<'_, '_>, pointer: Value) -> Result<Value> {
    let b = &mut *raising.b;
    if b.module.storage_class(b.type_of(pointer)?) == Some(StorageClass::Generic) {
        return Ok(pointer);
    }
    let ty = b.module.untyped_pointer_type(StorageClass::Generic);
    let cast = b.emit(Op::PtrCastToGeneric, ty, &operands![pointer]);
    let name = pointer
        .inst()
        .and_then(|inst| b.func.insts.name(inst))
        .map(|name| format!("{}.as", b.module.text(name)));
    Ok(name.map_or(cast, |name| named(b, cast, &name)))
}

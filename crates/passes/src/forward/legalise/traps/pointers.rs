//! A call through a pointer has no flag to pass. So where the pointer is the address of a function
//! of this module that may trap, the call becomes a direct one.

use super::Consumer;
use crate::forward::legalise::code::{self, Code, Values};
use rspv_ir::entity::EntitySet;
use rspv_ir::{
    Callers, Func, Function, Global, Inst, Instruction, Module, Op, OperandList, Operands, Result,
    Rewrite, Type, Value, operands,
};

/// Puts a test for each such function before each call through a pointer. The functions with such
/// a call join the `stopping` ones.
pub(super) fn call_directly(
    module: &mut Module,
    consumer: &Consumer<'_>,
    addressed: &EntitySet<Func>,
    stopping: &mut Vec<Func>,
) -> Result<()> {
    let is_indirect = |body: &Function, inst| body.insts.op(inst) == Op::FunctionPointerCallINTEL;
    let mut indirect = module.definitions();
    indirect.retain(|func| {
        let body = &module.functions[func];
        !addressed.is_empty() && body.body().any(|inst| is_indirect(body, inst))
    });
    if indirect.is_empty() {
        return Ok(());
    }
    let callers = Callers::new(module);
    if addresses(module, &callers.leading_to(stopping.clone())).is_empty() {
        return Ok(());
    }
    stopping.extend(&indirect);
    let known = addresses(module, &callers.leading_to(stopping.clone()));
    indirect.into_iter().try_for_each(|func| {
        code::rewrite(module, func, consumer, |c, inst| match is_indirect(c.func, inst) {
            true => dispatch(c, inst, &known),
            false => Ok(Rewrite::Keep),
        })
    })
}

/// Those of `functions` whose address is taken, each with that address.
fn addresses(module: &Module, functions: &EntitySet<Func>) -> Vec<(Func, Global)> {
    let globals = &module.globals;
    let pointers = globals.keys().filter(|&it| globals.op(it) == Op::ConstantFunctionPointerINTEL);
    let mut seen = EntitySet::new();
    pointers
        .filter_map(|pointer| {
            Some((module.as_func(globals.operands(pointer).first()?.value()?)?, pointer))
        })
        .filter(|&(func, _)| functions.contains(func) && seen.insert(func))
        .collect()
}

fn dispatch(c: &mut Code<'_, '_>, call: Inst, known: &[(Func, Global)]) -> Result<Rewrite> {
    let (Instruction { op, operands, .. }, ty) = (c.func.insts.get(call), c.ty(call.into()));
    let (pointer, join) = (operands.value(0)?, c.new_block());
    let arguments: Values = operands[1..].iter().filter_map(|it| it.value()).collect();
    let mut incoming = OperandList::new();
    for &(func, address) in known {
        let Some(params) = fitting_params(c, func, ty, &arguments) else { continue };
        let class = c.class_of(pointer)?;
        let address = c.cast_to_class(address.into(), class)?;
        let (left, right) = (c.bits(pointer), c.bits(address));
        let (is_it, taken, next) = (c.eq(left, right), c.new_block(), c.new_block());
        c.branch_if(is_it, taken, next);
        c.start_block(taken);
        let cast = arguments.iter().zip(params).map(|(&it, ty)| c.convert(Op::Bitcast, ty, it));
        let cast = cast.collect::<Result<Values>>()?;
        let result = c.call(func, &cast).into();
        incoming.extend(operands![c.convert(Op::Bitcast, ty, result)?, taken]);
        c.branch(join);
        c.start_block(next);
        c.reserve(0)?;
    }
    if incoming.is_empty() {
        return Ok(Rewrite::Keep);
    }
    incoming.extend(operands![c.remake(call, op, ty, &operands), c.block()]);
    c.branch(join);
    c.start_block(join);
    Ok(match c.module.type_op(ty) {
        Op::TypeVoid => Rewrite::Remove,
        _ => Rewrite::Replace(c.emit(Op::Phi, ty, &incoming)),
    })
}

/// The types of the parameters of `func`, if LLVM could call it with this result and these arguments.
fn fitting_params(
    c: &Code<'_, '_>,
    func: Func,
    result: Type,
    arguments: &[Value],
) -> Option<Vec<Type>> {
    let module = &*c.module;
    let signature = module.globals.operands(module.signature(func)?.0);
    let mut types: Vec<Type> = signature.iter().filter_map(|part| part.ty()).collect();
    let given = std::iter::once(Some(result)).chain(arguments.iter().map(|&it| c.type_of(it).ok()));
    let fits = |(&own, given): (&Type, Option<Type>)| {
        let class = module.storage_class(own);
        given.is_some_and(|given| {
            given == own || class.is_some() && class == module.storage_class(given)
        })
    };
    (types.len() == arguments.len() + 1 && types.iter().zip(given).all(fits))
        .then(|| types.split_off(1))
}

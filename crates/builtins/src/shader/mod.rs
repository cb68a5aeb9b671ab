//! Turns calls of `llvm.spv.*` and `llvm.dx.*` in a shader into operations.
//!
//! Handles keep their LLVM types here. Logical addressing later puts a load of the descriptor in
//! place of each.

mod generic;
mod image;
mod maths;
pub(crate) mod raise;
mod resource;
mod statics;
mod table;
mod types;
mod wave;

use rspv_ir::{
    Builder, Error, ErrorKind, Func, Module, Op, OperandList, Operands, Result, Rewrite, Type,
    Value,
};
use rustc_hash::FxHashMap;
use table::Form;

use crate::families::Family;

/// What travels as a mangled call in a shader, in both directions.
pub const FAMILY: Family = Family { lower: generic::lower, raise: raise::raise, is_opencl: false };

/// One call of an intrinsic.
#[derive(Clone)]
struct Call {
    ty: Type,
    args: OperandList,
}

/// The value of a call, unless it returns nothing.
type Lowered = Result<Option<Value>>;
type Lowering = fn(&mut Builder<'_>, &Call) -> Lowered;

/// Replaces every call of a shader intrinsic, and removes their declarations.
pub fn lower(module: &mut Module) -> Result<()> {
    resource::describe_declared(module)?;
    let declarations = module.functions.iter().filter(|(_, body)| body.is_declaration());
    let known = |(&func, _)| {
        let name = module.name_of(func)?;
        let form = table::find(name);
        (form.is_some() || table::is_intrinsic(name)).then_some((func, form))
    };
    let forms: FxHashMap<Func, Option<Form>> = declarations.filter_map(known).collect();
    if forms.is_empty() {
        return Ok(());
    }
    for func in module.definitions() {
        module.rewrite(func, |b, inst| {
            let (Op::FunctionCall, Some(ty), [callee, args @ ..]) =
                (b.func.insts.op(inst), b.func.insts.ty(inst), b.func.insts.operands(inst))
            else {
                return Ok(Rewrite::Keep);
            };
            let Some((&callee, form)) =
                callee.global().and_then(|callee| forms.get_key_value(&Func(callee)))
            else {
                return Ok(Rewrite::Keep);
            };
            let name = || b.module.name_of(callee).unwrap_or_default().to_owned();
            let form = form.ok_or_else(|| ErrorKind::UnknownIntrinsic(name()))?;
            let call = Call { ty, args: args.into() };
            let result = lower_call(b, &call, form)?;
            result.into_iter().for_each(|result| b.keep_precision(inst, result));
            Ok(result.map_or(Rewrite::Remove, Rewrite::Replace))
        })?;
    }
    module.functions.retain(|func, _| !forms.contains_key(func));
    Ok(())
}

fn lower_call(b: &mut Builder<'_>, call: &Call, form: Form) -> Lowered {
    match form {
        Form::Plain(op) => maths::plain(b, call, op),
        Form::Variable(builtin) => wave::read_builtin(b, call, builtin).map(Some),
        Form::Subgroup(op) => wave::subgroup(b, call, op),
        Form::Reduce(operation, int, float) => wave::reduce(b, call, operation, int, float),
        Form::Quad(direction) => wave::quad(b, call, direction),
        Form::Barrier(scope, memory, waits) => Ok(wave::barrier(b, scope, memory, waits)),
        Form::Atomic(op) => {
            wave::atomic(b, call.ty, op, call.args.value(0)?, call.args.value(1)?).map(Some)
        }
        Form::Sample(op, mask) => image::sample(b, call, op, mask),
        Form::Bind(flags) => resource::bind(b, call, flags),
        Form::Custom(lowering) => lowering(b, call),
    }
}

fn wrong_arguments() -> Error {
    Error::unsupported("A shader intrinsic is called with arguments that it does not take.")
}

/// The lanes of a vector; a scalar is its own only lane.
fn lanes(b: &mut Builder<'_>, value: Value) -> Result<Vec<Value>> {
    match b.module.vector_len(b.type_of(value)?) {
        Some(len) => (0..len).map(|lane| b.extract(value, lane)).collect(),
        None => Ok(vec![value]),
    }
}

/// The first of `parts` as a `ty`: as many as a composite has, or else the first alone.
fn gather(b: &mut Builder<'_>, ty: Type, parts: &[Value]) -> Result<Value> {
    match b.module.member_count(ty) {
        Some(count) => {
            Ok(b.construct(ty, parts.get(..count as usize).ok_or_else(wrong_arguments)?))
        }
        None => parts.first().copied().ok_or_else(wrong_arguments),
    }
}

/// The `ty` whose every lane is `each` of that lane of `value`.
pub(crate) fn map_lanes(
    b: &mut Builder<'_>,
    ty: Type,
    value: Value,
    mut each: impl FnMut(&mut Builder<'_>, Value) -> Result<Value>,
) -> Result<Value> {
    let mut parts = lanes(b, value)?;
    for part in &mut parts {
        *part = each(b, *part)?;
    }
    gather(b, ty, &parts)
}

//! Turns calls of builtin declarations into operations.

mod call;
mod declaration;
mod operands;

use rspv_ir::{
    Builder, ForwardOptions, Func, Global, Inst, Module, Op, Operands, Result, Rewrite, Value,
};
use rustc_hash::FxHashMap;

pub use call::Call;
pub use declaration::Declaration;

use crate::families::{self, Shared};
pub(crate) use declaration::Builtin;

/// What one builtin's calls become. It gives the call's result, or for `void` any value.
pub type Lowering = Box<dyn Fn(&mut Call<'_, '_>) -> Result<Value>>;

/// Wraps a closure as what a family answers for a name that it knows.
pub fn lowering(lower: impl Fn(&mut Call<'_, '_>) -> Result<Value> + 'static) -> Option<Lowering> {
    Some(Box::new(lower))
}

/// Replaces each call of an OpenCL C or `__spirv_*` builtin by the operations that it stands for,
/// and removes the declarations. A function with a body is never a builtin.
pub fn lower(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    if module.target.is_hlsl() {
        crate::shader::lower(module)?;
    }
    let mut shared = families::before_lowering(module)?;
    let resolve = |&func| Some((Global::from(func), Builtin::resolve(module, func, options)?));
    let mut builtins: FxHashMap<Global, Builtin> =
        module.functions.keys().filter_map(resolve).collect();
    crate::namesakes::lower(module);
    if builtins.is_empty() {
        return families::finish_lowering(module, shared);
    }
    let mut still_used = Vec::new();
    for func in module.definitions() {
        if calls_builtins(module, func, &builtins, &mut still_used) {
            module.rewrite_where(
                func,
                |op| op == Op::FunctionCall,
                |b, call| lower_call(b, call, &builtins, options, &mut shared),
            )?;
            families::after_lowering(module, func, options, &mut shared)?;
        }
    }
    still_used.extend(module.globals.keys().flat_map(|global| {
        let operands = module.globals.operands(global).iter();
        operands.filter_map(|operand| module.as_func(operand.value()?))
    }));
    for func in still_used {
        builtins.remove(&func.0);
    }
    module.functions.retain(|func, _| !builtins.contains_key(&func.0));
    families::finish_lowering(module, shared)
}

/// Whether `func` calls a builtin. Functions whose address it takes are added to `addressed`.
fn calls_builtins(
    module: &Module,
    func: Func,
    builtins: &FxHashMap<Global, Builtin>,
    addressed: &mut Vec<Func>,
) -> bool {
    let body = &module.functions[&func];
    let mut found = false;
    for inst in body.body() {
        let mut operands = body.insts.operands(inst).iter();
        if body.insts.op(inst) == Op::FunctionCall {
            let callee = operands.next().and_then(|callee| callee.global());
            found |= callee.is_some_and(|callee| builtins.contains_key(&callee));
        }
        operands.filter_map(|it| module.as_func(it.value()?)).for_each(|func| addressed.push(func));
    }
    found
}

fn lower_call(
    b: &mut Builder<'_>,
    inst: Inst,
    builtins: &FxHashMap<Global, Builtin>,
    options: &ForwardOptions,
    shared: &mut Shared,
) -> Result<Rewrite> {
    let callee = b.func.insts.operands(inst).value(0)?.global();
    match callee.and_then(|callee| builtins.get(&callee)) {
        Some(builtin) => Call::new(b, inst, builtin, options, shared)?.lower(),
        None => Ok(Rewrite::Keep),
    }
}

//! Replaces calls by the bodies of their callees.

mod expansion;

use expansion::{Call, Expansion};
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Builder, Error, Func, Function, Inst, Llvm, Module, Op, Operands, Result, Rewrite, Site, Value,
    limits,
};

/// Whether each function is to be inlined.
type Picked = SecondaryMap<Func, bool>;

/// Inlines the calls of the defined functions that `should_inline` picks. It is asked about callees
/// before their callers.
///
/// A picked function is left as it is, for the caller to remove, unless it is an entry point or
/// `stays`. So a long chain of calls is copied once, and not once for each of its links.
///
/// # Errors
/// If any function calls itself, however indirectly, or if a function grows past the limit.
pub fn inline(
    module: &mut Module,
    mut should_inline: impl FnMut(&Module, Func) -> bool,
    stays: impl Fn(&Module, Func) -> bool,
) -> Result<()> {
    let (mut picked, entries) = (Picked::new(), module.entry_functions());
    for func in callees_first(module)? {
        picked[func] = should_inline(module, func);
        if (!picked[func] || entries.contains(&func) || stays(module, func))
            && calls(module, &module.functions[&func]).any(|(callee, _)| picked[callee])
        {
            module.edit(func, |builder| inline_into(builder, &picked))?;
        }
    }
    Ok(())
}

/// The calls of defined functions in `body`.
pub fn calls<'a>(
    module: &'a Module,
    body: &'a Function,
) -> impl Iterator<Item = (Func, Site)> + 'a {
    let is_defined =
        |func: &Func| module.functions.get(func).is_some_and(|callee| !callee.is_declaration());
    body.body().filter_map(move |inst| {
        Some((callee(module, body, inst).filter(is_defined)?, body.sites[inst]))
    })
}

fn callee(module: &Module, body: &Function, inst: Inst) -> Option<Func> {
    let operands = (body.insts.op(inst) == Op::FunctionCall).then(|| body.insts.operands(inst))?;
    module.as_func(operands.first()?.value()?)
}

/// The defined functions, each after all that it calls.
pub(crate) fn callees_first(module: &Module) -> Result<Vec<Func>> {
    let mut finished: SecondaryMap<Func, Option<bool>> = SecondaryMap::new();
    let mut order = Vec::new();
    for root in module.definitions() {
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(func) = next.take().filter(|&func| finished[func].is_none()) {
                finished[func] = Some(false);
                path.push((func, calls(module, &module.functions[&func])));
            }
            let Some((caller, remaining)) = path.last_mut() else {
                break;
            };
            match remaining.next() {
                Some((callee, site)) if finished[callee] == Some(false) => {
                    let name = module.name_of(callee).unwrap_or("<unnamed>");
                    let error =
                        Error::unsupported(format!("A shader cannot recurse, but @{name} does."));
                    return Err(error.at(|| module.position(*caller, site)));
                }
                Some((callee, _)) => next = Some(callee),
                None => {
                    finished[*caller] = Some(true);
                    order.push(*caller);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}

fn inline_into(builder: &mut Builder<'_>, picked: &Picked) -> Result<()> {
    let mut inliner = Inliner {
        picked,
        size_before: builder.func.insts.len(),
        variables: Vec::new(),
        results: SecondaryMap::new(),
    };
    let mut last_token = None;
    builder.rewrite(|builder, inst| {
        if builder.func.insts.op(inst) == Llvm::ConvergenceUse {
            last_token = Some(builder.func.insts.operands(inst).value(0)?);
            return Ok(Rewrite::Keep);
        }
        let token = last_token.take();
        let Some(callee) = callee(builder.module, builder.func, inst).filter(|&func| picked[func])
        else {
            return Ok(Rewrite::Keep);
        };
        let call = Call { inst, callee, token, is_located: true };
        inliner.expand(builder, call)?;
        Ok(Rewrite::Remove)
    })?;
    builder.func.substitute(|value| inliner.resolve(value));
    if let Some(entry) = builder.func.entry() {
        builder.func.blocks[entry].insts.splice(0..0, inliner.variables);
    }
    Ok(())
}

/// The inlining into one function.
struct Inliner<'a> {
    picked: &'a Picked,
    size_before: usize,
    /// Variables on their way to the entry block.
    variables: Vec<Inst>,
    /// What each replaced call returns.
    results: SecondaryMap<Inst, Option<Value>>,
}

impl Inliner<'_> {
    /// Replaces `call`, and the calls that this brings in, to any depth.
    fn expand(&mut self, builder: &mut Builder<'_>, call: Call) -> Result<()> {
        let mut open = vec![Expansion::begin(builder, call, &mut self.variables)?];
        while let Some(mut innermost) = open.pop() {
            limits::EXPANSION.check(builder.func.insts.len() - self.size_before)?;
            if let Some(call) = innermost.advance(builder, self.picked) {
                open.extend([innermost, Expansion::begin(builder, call, &mut self.variables)?]);
            } else {
                let call = innermost.call.inst;
                let result = innermost.finish(builder, &mut self.variables);
                // In dead code a call may return itself.
                self.results[call] =
                    result.map(|value| self.resolve(value)).filter(|&value| value != call.into());
            }
        }
        Ok(())
    }

    fn resolve(&self, value: Value) -> Value {
        std::iter::successors(Some(value), |value| self.results[value.inst()?])
            .last()
            .unwrap_or(value)
    }
}

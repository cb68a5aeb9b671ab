//! Marks as `convergent` the calls of code that is out of sight. It may hold a barrier, so no
//! optimiser may move or copy such a call between branches.

use rspv_ir::{Callers, Func, Llvm, Module, Op, Result, ReverseOptions, operands};

/// Marks imports, indirect calls, inline assembly and the functions that hold such a call.
pub fn mark_unseen_code(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    let mark = operands![module.symbol("convergent")];
    let is_unseen = |&func: &Func| module.is_import(func) || may_be_overridden(module, func);
    let mut convergent: Vec<Func> = module.functions.keys().copied().filter(is_unseen).collect();
    if may_call_indirectly(module) {
        let kernels = module.entry_functions();
        for (&func, body) in &mut module.functions {
            let is_indirect = |&inst: &_| {
                matches!(body.insts.op(inst), Op::FunctionPointerCallINTEL | Op::AsmCallINTEL)
            };
            let calls: Vec<_> = body.body().filter(is_indirect).collect();
            convergent.extend((!calls.is_empty() && !kernels.contains(&func)).then_some(func));
            calls.into_iter().for_each(|call| body.insts.decorate(call, Llvm::ATTRIBUTE, &mark));
        }
    }
    convergent.into_iter().for_each(|func| module.globals.decorate(func.0, Llvm::ATTRIBUTE, &mark));
    Ok(())
}

/// Passes the mark on to each function that leads to a marked one. Nothing calls a kernel.
pub fn mark_callers(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    let mark = operands![module.symbol("convergent")];
    let is_marked = |module: &Module, func: Func| {
        module
            .globals
            .decorations(func.0)
            .any(|it| it.kind == Llvm::ATTRIBUTE && it.operands == mark)
    };
    let marked =
        Vec::from_iter(module.functions.keys().copied().filter(|&it| is_marked(module, it)));
    if marked.is_empty() {
        return Ok(());
    }
    let (callers, kernels) = (Callers::new(module).leading_to(marked), module.entry_functions());
    for func in callers.iter() {
        if !is_marked(module, func) && (module.target.is_hlsl() || !kernels.contains(&func)) {
            module.globals.decorate(func.0, Llvm::ATTRIBUTE, &mark);
        }
    }
    Ok(())
}

fn may_be_overridden(module: &Module, func: Func) -> bool {
    module.linkage(func).is_some_and(|(_, kind)| kind == rspv_ir::LinkageType::WeakAMD)
}

fn may_call_indirectly(module: &Module) -> bool {
    use rspv_ir::Capability as C;
    module.capabilities.iter().any(|&it| matches!(it, C::FunctionPointersINTEL | C::AsmINTEL))
}

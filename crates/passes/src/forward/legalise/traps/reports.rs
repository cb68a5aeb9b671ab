//! A function that may trap, and is called, reports that through one more parameter: the address
//! of a flag. Kernels, exports and functions whose address is taken keep their signatures.

use super::{Consumer, early_return, is_trap};
use crate::forward::legalise::code::{self, Code};
use rspv_ir::entity::EntitySet;
use rspv_ir::{
    Access, Builder, Callers, Decoration, Extension, Func, Inst, Module, Op, Result, Rewrite,
    StorageClass, Type, Value, operands,
};
use rustc_hash::FxHashMap;

/// For each function that may trap and is called, the one with a flag to call instead.
type Reporters = FxHashMap<Func, Func>;

/// Makes the traps that end blocks of the `stopping` functions return, and their callers with them.
pub(super) fn return_through_callers(
    module: &mut Module,
    consumer: &Consumer<'_>,
    callers: &Callers,
    stopping: Vec<Func>,
    addressed: &EntitySet<Func>,
) -> Result<()> {
    let (kernels, mut reporters) = (module.entry_functions(), Reporters::default());
    let mut affected: Vec<Func> = callers.leading_to(stopping).iter().collect();
    for func in affected.clone().into_iter().filter(|&func| !callers.of(func).is_empty()) {
        let is_known =
            kernels.contains(&func) || addressed.contains(func) || module.linkage(func).is_some();
        let reporter = if is_known { split(module, func)? } else { func };
        affected.extend(is_known.then_some(reporter));
        add_flag(module, reporter, consumer);
        reporters.extend([(func, reporter), (reporter, reporter)]);
    }
    affected.into_iter().try_for_each(|func| return_early(module, func, consumer, &reporters))
}

/// Moves the code of `func` to a new, internal function, and leaves a call of that.
fn split(module: &mut Module, func: Func) -> Result<Func> {
    let (header, outer) = (module.globals.get(func.0), &module.functions[&func]);
    let mut outer = rspv_ir::Function {
        layout: Vec::new(),
        blocks: Default::default(),
        subprogram: None,
        ..outer.clone()
    };
    std::mem::swap(&mut outer, &mut module.functions[&func]);
    let inner = Func(module.globals.push(header.op, header.ty, &header.operands));
    module.functions.insert(inner, outer);
    module.globals.copy_decorations(func.0, inner.0);
    module.globals.retain_decorations(inner.0, |decor| {
        !matches!(decor.kind, Decoration::LinkageAttributes | Decoration::ReferencedIndirectlyINTEL)
    });
    let name = format!("{}.body", module.name_of(func).unwrap_or_default());
    module.set_name(inner, &name);
    module.edit(func, |builder| builder.forward_to(inner).map(|()| inner))
}

fn add_flag(module: &mut Module, func: Func, consumer: &Consumer<'_>) {
    let flag = module.bool_type();
    let pointer = match consumer.allows(Extension::SPV_KHR_untyped_pointers) {
        true => module.untyped_pointer_type(StorageClass::Function),
        false => module.pointer_type(StorageClass::Function, flag),
    };
    let name = module.symbol("trapped");
    let body = &mut module.functions[&func];
    let param = body.insts.push(Op::FunctionParameter, Some(pointer), &[]);
    body.insts.set_name(param, name);
    body.params.push(param);
    module.update_signature(func);
}

fn return_early(
    module: &mut Module,
    func: Func,
    consumer: &Consumer<'_>,
    reporters: &Reporters,
) -> Result<()> {
    let Some(result) = module.globals.ty(func.0) else { return Ok(()) };
    let reports = reporters.get(&func) == Some(&func);
    let param = module.functions[&func].params.last().filter(|_| reports).map(|&it| it.into());
    module.edit(func, |builder| replace_traps(builder, result, param))?;
    let mut flag = param;
    code::rewrite(module, func, consumer, |c, inst| {
        let Some(&reporter) = c.func.callee(inst).and_then(|callee| reporters.get(&callee)) else {
            return Ok(Rewrite::Keep);
        };
        let (boolean, clear) = (c.module.bool_type(), c.module.const_bool(false));
        let flag = *flag.get_or_insert_with(|| c.local(boolean, Some(clear)));
        call_and_check(c, inst, reporter, flag, result).map(|()| Rewrite::Remove)
    })
}

fn replace_traps(builder: &mut Builder<'_>, result: Type, flag: Option<Value>) -> Result<()> {
    for block in builder.func.layout.clone() {
        let rspv_ir::Function { blocks, insts, .. } = &mut *builder.func;
        let Some(trap) = blocks[block].insts.pop_if(|last| is_trap(insts.op(*last))) else {
            continue;
        };
        builder.move_to(block);
        builder.site = builder.func.sites[trap];
        if let Some(flag) = flag {
            let set = builder.module.const_bool(true);
            builder.effect(Op::Store, &operands![flag, set]);
        }
        let (op, operands) = early_return(builder.module, result);
        builder.effect(op, &operands);
    }
    Ok(())
}

fn call_and_check(
    c: &mut Code<'_, '_>,
    call: Inst,
    reporter: Func,
    flag: Value,
    result: Type,
) -> Result<()> {
    let mut operands = c.func.insts.get(call).operands;
    operands[0] = reporter.into();
    operands.push(flag.into());
    c.func.insts.set_operands(call, &operands);
    c.place(call);
    let (boolean, leave, go_on) = (c.module.bool_type(), c.new_block(), c.new_block());
    let trapped = c.load(boolean, flag, Access::new(0, false))?;
    c.branch_if(trapped, leave, go_on);
    c.start_block(leave);
    let (op, operands) = early_return(c.module, result);
    c.effect(op, &operands);
    c.start_block(go_on);
    Ok(())
}

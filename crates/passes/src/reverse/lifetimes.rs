//! Gives each lifetime marker the whole variable that it marks, as LLVM asks.
//!
//! Markers are only hints, but leaving out one could end a life early, so a function keeps all of
//! them or none.

use rspv_ir::{
    Function, Inst, Layouts, Llvm, Module, Op, OpExt, Operand, Result, ReverseOptions, Value,
    limits, operands,
};

const MARKERS: [Op; 4] =
    [Op::LifetimeStart, Op::LifetimeStop, Llvm::LifetimeStart, Llvm::LifetimeEnd];

/// Makes each marker one of LLVM's, or removes it.
pub fn mark_variables(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    let mut layouts = Layouts::default();
    for func in module.definitions_with(&MARKERS) {
        let body = &module.functions[&func];
        let markers = body.body().filter(|&inst| MARKERS.contains(&body.insts.op(inst)));
        let marked = markers
            .map(|marker| Some((marker, whole_variable(module, body, marker, &mut layouts)?)));
        let (marked, body) = (marked.collect::<Option<Vec<_>>>(), &mut module.functions[&func]);
        if marked.is_none() {
            body.retain(|body, inst| !MARKERS.contains(&body.op(inst)));
        }
        for (marker, variable) in marked.into_iter().flatten() {
            let starts = matches!(body.insts.op(marker), Op::LifetimeStart | Llvm::LifetimeStart);
            let op = if starts { Llvm::LifetimeStart } else { Llvm::LifetimeEnd };
            body.insts.replace(marker, op, None, &operands![variable]);
        }
    }
    Ok(())
}

fn whole_variable(
    module: &Module,
    body: &Function,
    marker: Inst,
    layouts: &mut Layouts,
) -> Option<Inst> {
    let operands = body.insts.operands(marker);
    let variable = variable_at(module, body, operands.first()?.value()?)?;
    let contents = module.variable_contents(&body.insts, variable)?;
    match operands.get(1) {
        Some(&Operand::Word(size @ 1..)) if u64::from(size) < layouts.size(module, contents)? => {
            None
        }
        _ => Some(variable),
    }
}

/// The local variable that `pointer` points to the start of.
fn variable_at(module: &Module, body: &Function, mut pointer: Value) -> Option<Inst> {
    for _ in 0..limits::NESTING.most {
        let inst = pointer.inst()?;
        let (op, mut values) =
            (body.insts.op(inst), body.insts.operands(inst).iter().filter_map(|it| it.value()));
        if op.is_variable() {
            return Some(inst);
        }
        pointer = values.next()?;
        let stays = op.casts_pointer() || op == Op::CopyObject || op.is_access_chain();
        (stays && values.all(|index| module.int_value(index) == Some(0))).then_some(())?;
    }
    None
}

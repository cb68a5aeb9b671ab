//! What SPIR-V leaves unsaid of memory, and LLVM must be told.

use rspv_ir::{
    Access, Decoration, Function, Inst, Module, Op, OpExt, Operand, OperandList, Result,
    ReverseOptions, Value, limits, operands,
};

/// An `alloca` has no initialiser, so each becomes a store.
pub fn store_initialisers(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    for body in module.functions.values_mut() {
        let Some(entry) = body.entry() else { continue };
        let is_initialised = |&inst: &Inst| {
            body.insts.op(inst).is_variable()
                && matches!(body.insts.operands(inst), [.., Operand::Value(_)])
        };
        let variables: Vec<Inst> =
            body.blocks[entry].insts.iter().copied().filter(is_initialised).collect();
        let stores: Vec<Inst> =
            variables.into_iter().map(|variable| take_initialiser(body, variable)).collect();
        if !stores.is_empty() {
            // Some producers put other instructions among the variables.
            body.blocks[entry].insts.sort_by_key(|&inst| !body.insts.op(inst).is_variable());
            body.insert_after_variables(stores);
        }
    }
    Ok(())
}

/// The store that initialises `variable` from now on. It is in no block yet.
fn take_initialiser(body: &mut Function, variable: Inst) -> Inst {
    let mut own = OperandList::from_slice(body.insts.operands(variable));
    let mut operands = OperandList::from_slice(&operands![variable]);
    operands.extend(own.pop());
    body.insts.set_operands(variable, &own);
    let alignment = body.insts.decoration_word(variable, Decoration::Alignment);
    let operands = Access { alignment, ..Access::default() }.after(&operands);
    let store = body.insts.push(Op::Store, None, &operands);
    body.sites[store] = body.sites[variable];
    store
}

/// An access that states no alignment has that of its type, unless it is inside a packed struct.
pub fn align_packed_accesses(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    if !module.globals.has_any(Decoration::CPacked) {
        return Ok(());
    }
    for func in module.definitions() {
        let body = &module.functions[&func];
        let needs_it = |&inst: &Inst| {
            let pointer = body.insts.operands(inst).first().and_then(|it| it.value());
            matches!(body.insts.op(inst), Op::Load | Op::Store)
                && body.access(inst).is_some_and(|access| access.alignment.is_none())
                && pointer.is_some_and(|pointer| is_packed_member(module, body, pointer))
        };
        for inst in body.body().filter(needs_it).collect::<Vec<_>>() {
            module.functions[&func].change_access(inst, |access| access.at(1));
        }
    }
    Ok(())
}

fn is_packed_member(module: &Module, body: &Function, pointer: Value) -> bool {
    let chain = |value| {
        let (op, operands) = body.definition(module, value);
        Some(rspv_ir::held_operation(op, operands)).filter(|it| it.0.is_access_chain())
    };
    let base =
        |&(_, operands): &(Op, &[Operand])| chain(operands.iter().find_map(|it| it.value())?);
    std::iter::successors(chain(pointer), base)
        .take(limits::NESTING.most as usize)
        .flat_map(|(op, operands)| body.chain_steps(module, op, operands))
        .any(|(ty, _)| module.globals.decoration(ty.0, Decoration::CPacked).is_some())
}

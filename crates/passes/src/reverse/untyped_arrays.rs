//! Under untyped pointers, llvm-spirv writes a variable-length array with no type of element, and reads
//! that back as an array of pointers. That is too small for larger elements, so this takes the largest
//! type that the array is used as.

use rspv_ir::{Function, Inst, Layouts, Module, Op, OpExt, Result, ReverseOptions, Type, Value};
use rustc_hash::FxHashMap;

/// Gives each such array a type of element.
pub fn choose_elements(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    let mut layouts = Layouts::default();
    for func in module.definitions_with(&[Op::VariableLengthArrayINTEL]) {
        let body = &module.functions[&func];
        let arrays = body.body().filter(|&it| body.insts.op(it) == Op::VariableLengthArrayINTEL);
        let typed = arrays.filter_map(|array| Some((array, body.insts.ty(array)?)));
        let mut elements: FxHashMap<Inst, Type> =
            typed.filter(|&(_, ty)| module.pointee(ty).is_none()).collect();
        for (pointer, ty) in body.body().filter_map(|inst| used_as(module, body, inst)) {
            if let Some(element) =
                body.base_address(module, pointer).inst().and_then(|it| elements.get_mut(&it))
                && layouts.size(module, ty) > layouts.size(module, *element)
            {
                *element = ty;
            }
        }
        let insts = &mut module.functions[&func].insts;
        for (array, element) in elements {
            let operands = [element.into(), insts.operands(array)[0]];
            insts.replace(array, Op::UntypedVariableLengthArrayINTEL, insts.ty(array), &operands);
        }
    }
    Ok(())
}

/// The pointer that `inst` steps from or accesses, and what it takes that to point to.
fn used_as(module: &Module, body: &Function, inst: Inst) -> Option<(Value, Type)> {
    let (op, operands) = (body.insts.op(inst), body.insts.operands(inst));
    let value = |index: usize| operands.get(index)?.value();
    match op {
        Op::Load => value(0).zip(body.insts.ty(inst)),
        Op::Store => value(0).zip(body.type_of(module, value(1)?)),
        _ if op.is_access_chain() => value(1).zip(operands[0].ty()),
        _ => None,
    }
}

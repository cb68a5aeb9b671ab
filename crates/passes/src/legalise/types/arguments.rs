//! Kernel arguments whose type changes. The host passes the bytes that it has in memory.

use super::super::pointers::Access;
use super::super::{Code, blocks};
use super::{Form, Scheme};
use rspv_ir::{
    Decoration, FunctionParameterAttribute, Inst, Module, Op, Result, StorageClass, Type, Value,
    operands,
};

/// Gives each such parameter its stored type, and makes its value from that.
pub(super) fn receive(module: &mut Module, scheme: &Scheme<'_>) -> Result<()> {
    let kernels: Vec<_> = module.entry_points.iter().map(|entry| entry.func).collect();
    for func in kernels {
        let types = module.edit(func, |builder| {
            let c = &mut Code::new(builder, scheme.target);
            let prologue = c.new_block();
            c.move_to(prologue);
            let types =
                c.func.params.clone().into_iter().map(|param| receive_one(c, scheme, param));
            let types = types.collect::<Result<Vec<_>>>()?;
            let code = std::mem::take(&mut c.func.blocks[prologue].insts);
            blocks::insert_after_variables(c.func, code);
            Ok(types)
        })?;
        let void = module.void_type();
        let signature = module.function_type(module.globals.ty(func.0).unwrap_or(void), &types);
        module.globals.operands_mut(func.0)[1] = signature.into();
    }
    Ok(())
}

/// Changes one parameter if need be, and gives its type.
fn receive_one(c: &mut Code<'_, '_>, scheme: &Scheme<'_>, param: Inst) -> Result<Type> {
    let ty = c.ty(param.into());
    let is_valid_vector = c.module.vector_len(ty).is_some() && !c.target.lacks_vector(c.module, ty);
    let becomes_element =
        c.module.vector_len(ty) == Some(1) && !scheme.replaces(c.module.scalar_of(ty));
    if !scheme.holders.contains(ty) || is_valid_vector || becomes_element {
        return Ok(ty);
    }
    // The uses move to a copy, so that the code below alone sees the parameter.
    let copy = c.create(Op::CopyObject, Some(ty), &[]);
    c.func.substitute(|value| if value == param.into() { copy.into() } else { value });
    let value = if let Some(Form::Words { width, count: 1 }) = scheme.forms[ty] {
        let (word, bits) = (c.module.int_type(width), c.width_of(ty) * c.len(ty));
        c.func.insts.set_type(param, word);
        let bits = c.resize(param.into(), bits, false);
        c.convert(Op::Bitcast, ty, bits)?
    } else {
        // Only a struct can be passed by value in memory.
        let wrapper = c.module.new_struct_type(&[ty]);
        let pointer = c.module.pointer_type(StorageClass::Function, wrapper);
        c.func.insts.set_type(param, pointer);
        let by_value = operands![FunctionParameterAttribute::ByVal.0];
        c.func.insts.decorate(param, Decoration::FuncParamAttr, &by_value);
        c.load(ty, param.into(), &Access::new(1, false))?
    };
    c.func.insts.set_operands(copy, &operands![value]);
    c.place(copy);
    c.type_of(Value::Inst(param))
}

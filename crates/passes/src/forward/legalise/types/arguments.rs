//! Kernel arguments whose type changes. The host passes the bytes that it has in memory.

use super::{Form, Scheme};
use crate::forward::legalise::{Code, blocks};
use rspv_ir::{
    Access, Decoration, FunctionParameterAttribute, Inst, Module, Op, Result, StorageClass, Type,
    operands,
};

/// Gives each such parameter its stored type, and makes its value from that.
pub(super) fn receive(module: &mut Module, scheme: &Scheme<'_>) -> Result<()> {
    let kernels: Vec<_> = module.entry_points.iter().map(|entry| entry.func).collect();
    for func in kernels {
        let body = &module.functions[&func];
        let changes =
            |&param: &Inst| body.insts.ty(param).is_some_and(|ty| changes(module, scheme, ty));
        let params: Vec<Inst> = body.params.iter().copied().filter(changes).collect();
        if params.is_empty() {
            continue;
        }
        module.edit(func, |builder| {
            let c = &mut Code::new(builder, scheme.consumer);
            let prologue = c.new_block();
            c.move_to(prologue);
            params.into_iter().try_for_each(|param| receive_one(c, scheme, param))?;
            let code = std::mem::take(&mut c.func.blocks[prologue].insts);
            blocks::insert_after_variables(c.func, code);
            Ok(())
        })?;
        module.update_signature(func);
    }
    Ok(())
}

/// No kernel takes a boolean.
fn changes(module: &Module, scheme: &Scheme<'_>, ty: Type) -> bool {
    let is_valid_vector =
        module.vector_len(ty).is_some() && !scheme.consumer.lacks_vector(module, ty);
    let becomes_element =
        module.vector_len(ty) == Some(1) && !scheme.replaces(module.scalar_of(ty));
    module.is_bool(ty) || scheme.holders.contains(ty) && !is_valid_vector && !becomes_element
}

fn receive_one(c: &mut Code<'_, '_>, scheme: &Scheme<'_>, param: Inst) -> Result<()> {
    let ty = c.ty(param.into());
    // The uses move to a stand-in, so that the code below alone sees the parameter.
    let stand_in = c.create(Op::Undef, Some(ty), &[]).into();
    c.func.substitute(|value| if value == param.into() { stand_in } else { value });
    let value = if c.module.type_op(ty) == Op::TypeBool {
        let byte = c.module.int_type(8);
        c.func.insts.set_type(param, byte);
        c.ne(param.into(), 0)
    } else if let Some(Form::Words { width, count: 1 }) = scheme.forms[ty] {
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
        c.load(ty, param.into(), Access::new(1, false))?
    };
    c.func.substitute(|used| if used == stand_in { value } else { used });
    Ok(())
}

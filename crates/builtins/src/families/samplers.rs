//! Samplers that source code gives as integers: literals, and all samplers of SPIR 1.2.

use rspv_ir::{
    Builder, Error, Func, Function, Inst, Module, Op, Operand, Result, Type, Value, operands,
};

use super::{Family, never_raises};
use crate::lower::{Call, Declaration, Lowering, lowering};

pub const FAMILY: Family = Family { lower, raise: never_raises, is_opencl: false };

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    lowering(|call| from_argument(call, call.arg(0)?))
        .filter(|_| declaration.name == "__translate_sampler_initializer")
}

/// The sampler that an argument stands for.
pub fn from_argument(call: &mut Call<'_, '_>, value: Value) -> Result<Value> {
    from_value(call.b, value, &mut call.shared.sampler_params.unassigned)
}

/// The sampler that `value` stands for. A parameter stays, and joins those to retype.
fn from_value(b: &mut Builder<'_>, value: Value, params: &mut Vec<Inst>) -> Result<Value> {
    if !b.module.is_int(b.type_of(value)?) {
        return Ok(value);
    }
    let source = stored_value(b, value).unwrap_or(value);
    if let Some(bits) = b.module.int_value(source) {
        let (ty, bits) = (b.module.intern_type(Op::TypeSampler, &[]), bits as u32);
        let (addressing, is_normalised, is_linear) = (bits >> 1 & 7, bits & 1, bits >> 5 & 1);
        return Ok(b
            .module
            .intern(Op::ConstantSampler, Some(ty), &operands![addressing, is_normalised, is_linear])
            .into());
    }
    let param = source.inst().filter(|&inst| b.func.insts.op(inst) == Op::FunctionParameter);
    params
        .push(param.ok_or_else(|| {
            Error::unsupported("A sampler is neither a constant nor a parameter")
        })?);
    Ok(source)
}

/// What a load reads from a sampler variable, which OpenCL C lets nobody assign twice.
fn stored_value(b: &Builder<'_>, loaded: Value) -> Option<Value> {
    let (Op::Load, &[Operand::Value(pointer), ..]) = b.definition(loaded) else {
        return None;
    };
    let (Op::Variable | Op::UntypedVariableKHR, operands) = b.definition(pointer) else {
        return None;
    };
    if pointer.global().is_some() {
        return operands.iter().find_map(|operand| operand.value());
    }
    let insts = &b.func.insts;
    let mut stored = insts.keys().filter_map(|inst| match (insts.op(inst), insts.operands(inst)) {
        (Op::Store, &[target, value, ..]) if target == pointer.into() => value.value(),
        _ => None,
    });
    stored.next().filter(|_| stored.next().is_none())
}

/// The integer parameters that are used as samplers.
#[derive(Default)]
pub struct Params {
    unassigned: Vec<Inst>,
    assigned: Vec<(Func, Inst)>,
}

impl Params {
    /// Says whose the parameters since the last such call are.
    pub fn assign_to(&mut self, func: Func) {
        self.assigned.extend(self.unassigned.drain(..).map(|param| (func, param)));
    }
}

/// Makes samplers of such parameters, and of what callers pass for them.
pub fn retype_params(module: &mut Module, mut params: Params) -> Result<()> {
    while let Some((func, param)) = params.assigned.pop() {
        let sampler = module.intern_type(Op::TypeSampler, &[]);
        let body = &module.functions[&func];
        let position = body.params.iter().position(|&known| known == param);
        let Some(position) = position.filter(|_| body.insts.ty(param) != Some(sampler)) else {
            continue;
        };
        retype_param(module, func, position, sampler);
        for caller in module.definitions() {
            module
                .edit(caller, |b| convert_arguments(b, func, position, &mut params.unassigned))?;
            params.assign_to(caller);
        }
        remove_spills(&mut module.functions[&func], param);
    }
    Ok(())
}

/// Changes the type of a parameter, and with it the function's.
fn retype_param(module: &mut Module, func: Func, position: usize, ty: Type) {
    let body = &mut module.functions[&func];
    body.insts.set_type(body.params[position], ty);
    let types: Vec<Type> = body.params.iter().filter_map(|&param| body.insts.ty(param)).collect();
    if let Some(result) = module.globals.ty(func.0) {
        let signature = module.function_type(result, &types);
        module.globals.operands_mut(func.0)[1] = signature.into();
    }
}

fn convert_arguments(
    b: &mut Builder<'_>,
    callee: Func,
    position: usize,
    params: &mut Vec<Inst>,
) -> Result<()> {
    let is_call = |&inst: &Inst| {
        b.func.insts.op(inst) == Op::FunctionCall
            && b.func.insts.operands(inst).first() == Some(&callee.into())
    };
    for call in b.func.body().filter(is_call).collect::<Vec<_>>() {
        if let Some(&Operand::Value(argument)) = b.func.insts.operands(call).get(1 + position) {
            b.func.insts.operands_mut(call)[1 + position] = from_value(b, argument, params)?.into();
        }
    }
    Ok(())
}

/// Unoptimised code stores each parameter in an integer variable, which a sampler does not fit.
fn remove_spills(body: &mut Function, param: Inst) {
    let Function { blocks, insts, .. } = body;
    for block in blocks.values_mut() {
        block.insts.retain(|&inst| {
            insts.op(inst) != Op::Store || insts.operands(inst).get(1) != Some(&param.into())
        });
    }
}

//! Types the pointer parameters of the functions that are not inlined: from their callers, or in a
//! library from their uses.
//!
//! Such a parameter points to a local variable of the caller, as `out`, `inout` and `this` do.

use rspv_ir::entity::EntitySet;
use rspv_ir::{
    Builder, Callers, Decoration, Error, ForwardOptions, Func, Inst, Layouts, Llvm, Module, Op,
    OpExt, Operand, Operands, Result, StorageClass, Type, Value,
};
use rustc_hash::FxHashMap;

use super::aggregates::Abstract;
use super::numbers::Lacking;
use crate::shared::inline::callees_first;

/// Something that the function does with memory: at which offset, and as which type.
type Use = (u64, Type);

/// Finds the functions that are called more than once and only with whole local variables, of one
/// type for each pointer parameter, and notes those types. Only a shader that states its needs keeps
/// such calls: it had them, and inlining them all could make it many times as long.
pub fn type_by_callers(module: &mut Module) -> Result<EntitySet<Func>> {
    let mut typed = EntitySet::new();
    if !module.states_needs() {
        return Ok(typed);
    }
    let (callers, types, lacking) =
        (Callers::new(module), Abstract::find(module), Lacking::of(module));
    let mut pointees = FxHashMap::<(Func, Inst), Type>::default();
    for func in callees_first(module)?.into_iter().rev() {
        let (calls, params) = (callers.of(func), module.functions[&func].params.clone());
        let is_data = |ty| !types.contains(ty) && !lacking.is_within(module, ty);
        let mut can_stay = calls.len() > 1 && module.globals.ty(func.0).is_some_and(is_data);
        for (index, &param) in params.iter().enumerate() {
            let mut passed = calls.iter().map(|&(caller, call)| {
                let insts = &module.functions[&caller].insts;
                let argument = insts.operands(call).get(index + 1)?.inst()?;
                match insts.op(argument) {
                    Op::UntypedVariableKHR => insts.operands(argument).ty(1).ok(),
                    _ => pointees.get(&(caller, argument)).copied(),
                }
            });
            let first = passed.next().flatten().filter(|&ty| is_data(ty));
            match first.filter(|_| passed.all(|other| other == first)) {
                Some(pointee) => _ = pointees.insert((func, param), pointee),
                None => can_stay &= module.functions[&func].insts.ty(param).is_some_and(is_data),
            }
        }
        if can_stay && module.linkage(func).is_none() {
            typed.insert(func);
        }
    }
    for ((func, param), pointee) in pointees.into_iter().filter(|it| typed.contains(it.0.0)) {
        module.functions[&func].insts.retain_decorations(param, |it| it.kind != Llvm::POINTEE);
        module.functions[&func].insts.decorate(param, Llvm::POINTEE, &[pointee.into()]);
    }
    Ok(typed)
}

pub fn give_types(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    for func in module.definitions() {
        module.edit(func, |b| {
            for param in b.func.params.clone() {
                let ty = b.type_of(param.into())?;
                if b.module.is_handle(ty) {
                    return Err(Error::unsupported(
                        "An exported function cannot take a resource as a parameter.",
                    ));
                }
                if b.module
                    .storage_class(ty)
                    .is_some_and(|class| class != StorageClass::PhysicalStorageBuffer)
                {
                    let pointee = pointee(b, param)?;
                    b.func
                        .insts
                        .set_type(param, b.module.pointer_type(StorageClass::Function, pointee));
                }
            }
            Ok(())
        })?;
    }
    for body in module.functions.values_mut() {
        body.params
            .iter()
            .for_each(|&param| body.insts.retain_decorations(param, |it| it.kind != Llvm::POINTEE));
    }
    Ok(())
}

/// A struct of everything that is used, or the one type that covers it all.
fn pointee(b: &mut Builder<'_>, param: Inst) -> Result<Type> {
    // The reader leaves the type that `byval` or `sret` names as an operand.
    let stated = b.func.insts.decoration_type(param, Llvm::POINTEE);
    if let Some(ty) = stated.or(b.module.pointee(b.type_of(param.into())?)) {
        return Ok(ty);
    }
    let mut layouts = Layouts::default();
    let Some(mut uses) = uses(b, param, &mut layouts) else {
        let bytes = b.func.insts.decoration_word(param, Decoration::MaxByteOffset);
        let bytes = bytes.ok_or_else(|| Error::unsupported("The type that a parameter of this exported function points to cannot be told from its uses."))?;
        let byte = b.module.int_type(8);
        return Ok(b.module.array_type(byte, bytes.into()));
    };
    uses.sort_by_key(|&(offset, ty)| (offset, std::cmp::Reverse(layouts.size(b.module, ty))));
    let (mut members, mut end) = (Vec::new(), 0);
    for (offset, ty) in uses {
        let use_end = offset + layouts.size(b.module, ty).unwrap_or(0);
        if offset >= end {
            members.push((offset, ty));
        } else if use_end > end {
            let byte = b.module.int_type(8);
            members.push((end, b.module.array_type(byte, use_end - end)));
        }
        end = end.max(use_end);
    }
    Ok(match members[..] {
        [] => b.module.int_type(32),
        [(0, ty)] => ty,
        _ => packed(b.module, &mut layouts, &members),
    })
}

fn packed(module: &mut Module, layouts: &mut Layouts, members: &[Use]) -> Type {
    let (mut types, mut end) = (Vec::new(), 0);
    for &(offset, ty) in members {
        if offset > end {
            let byte = module.int_type(8);
            types.push(module.array_type(byte, offset - end));
        }
        types.push(ty);
        end = offset + layouts.size(module, ty).unwrap_or(0);
    }
    let ty = module.new_struct_type(&types);
    module.globals.decorate(ty.0, Decoration::CPacked, &[]);
    ty
}

/// Every use of `param`; none if one lies at an offset that no type bounds.
fn uses(b: &mut Builder<'_>, param: Inst, layouts: &mut Layouts) -> Option<Vec<Use>> {
    let mut offsets = FxHashMap::from_iter([(Value::from(param), 0u64)]);
    let mut uses = Vec::new();
    for inst in b.func.body() {
        let operands = b.func.insts.operands(inst);
        let offset_of = |operand: &Operand| offsets.get(&operand.value()?).copied();
        let Some(offset) = operands.iter().find_map(offset_of) else {
            continue;
        };
        match b.func.insts.op(inst) {
            Op::Load => uses.push((offset, b.func.insts.ty(inst)?)),
            Op::Store => uses.push((offset, b.type_of(operands.value(1).ok()?).ok()?)),
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => {
                let (ty, steps) =
                    (operands.ty(0).ok()?, b.module.int_value(operands.value(2).ok()?)?);
                let start = offset.checked_add(
                    u32::try_from(steps.checked_mul(layouts.size(b.module, ty)?)?).ok()?.into(),
                )?;
                if operands.len() > 3 {
                    uses.push((start, ty));
                } else {
                    offsets.insert(inst.into(), start);
                }
            }
            Llvm::Memcpy | Llvm::Memmove | Llvm::Memset => {
                let (byte, len) =
                    (b.module.int_type(8), b.module.int_value(operands.value(2).ok()?)?);
                let bytes = b.module.array_type(byte, len);
                uses.extend(operands.iter().filter_map(offset_of).map(|offset| (offset, bytes)));
            }
            op if op.is_debug_record() => {}
            _ => return None,
        }
    }
    Some(uses)
}

//! Operations that LLVM's instructions could say only at length, or only with undefined behaviour.
//!
//! Each becomes a call of a weak function whose body computes it. The optimiser looks into no weak
//! function, so the call comes back as the one instruction that it was. A driver either links its
//! own definition, or makes this one internal and inlines it.

use rspv_ir::{
    Builder, Decoration, Func, FunctionControl, Inst, InstSet, LinkageType, Module, Op, OpExt,
    Operand, OperandList, Operands, Result, Rewrite, Type, TypeKind, Value, operands,
};
use rustc_hash::FxHashMap;

use crate::reverse::matrices;

pub fn call_defaults(module: &mut Module) -> Result<()> {
    let mut defined = FxHashMap::default();
    for func in module.definitions() {
        module.rewrite(func, |b, inst| {
            if needs_default(b, inst) {
                let name = name(b, inst)?;
                let callee = match defined.get(&name) {
                    Some(&callee) => callee,
                    None => define(b, inst, &name)?,
                };
                defined.insert(name, callee);
                let mut operands = b.func.insts.get(inst).operands;
                operands.insert(0, callee.into());
                b.func.insts.set_op(inst, Op::FunctionCall);
                b.func.insts.set_operands(inst, &operands);
            }
            Ok(Rewrite::Keep)
        })?;
    }
    Ok(())
}

fn needs_default(b: &mut Builder<'_>, inst: Inst) -> bool {
    let is_number = b.func.insts.ty(inst).is_some_and(|ty| b.module.scalar_width(ty).is_some());
    match b.func.insts.op(inst) {
        Op::UDiv | Op::UMod | Op::SDiv => {
            is_number
                && !super::undefined::right_lanes(b, inst, |divisor| !matches!(divisor, -1 | 0))
        }
        // Going forward, `srem` is expanded: Vulkan promises less of these for negative operands.
        Op::SRem | Op::SMod | Op::FMod => is_number,
        _ => matrices::is_algebra(b.module, b.func, inst),
    }
}

fn parameter_types(b: &Builder<'_>, inst: Inst) -> Result<Vec<Type>> {
    let values = b.func.insts.operands(inst).iter().filter_map(|operand| operand.value());
    values.map(|value| b.type_of(value)).collect()
}

/// The builtin's name, and then all that its body depends on.
fn name(b: &Builder<'_>, inst: Inst) -> Result<String> {
    let op = b.func.insts.op(inst);
    let set = if op.set() == InstSet::Glsl { "glsl_" } else { "" };
    let mut name = format!("__spirv_{set}{}", op.describe());
    for ty in parameter_types(b, inst)? {
        name = format!("{name}.{}", spelling(b.module, ty));
    }
    let may_fuse = b.func.insts.decoration(inst, Decoration::FPFastMathMode).is_some();
    Ok(if may_fuse { name + ".contract" } else { name })
}

/// A type as the names of LLVM's intrinsics spell it.
fn spelling(module: &Module, ty: Type) -> String {
    let (count, width) =
        (module.member_count(ty).unwrap_or(0), module.scalar_width(ty).unwrap_or(0));
    match module.kind(ty) {
        TypeKind::Array { element, .. } => format!("a{count}{}", spelling(module, element)),
        TypeKind::Vector { element, .. } => format!("v{count}{}", spelling(module, element)),
        TypeKind::Float { encoding: Some(_), .. } => format!("bf{width}"),
        TypeKind::Float { .. } => format!("f{width}"),
        _ => format!("i{width}"),
    }
}

fn define(b: &mut Builder<'_>, like: Inst, name: &str) -> Result<Func> {
    let (op, ty) = (b.func.insts.op(like), b.type_of(like.into())?);
    let may_fuse = b.func.insts.decoration(like, Decoration::FPFastMathMode).is_some();
    let params = parameter_types(b, like)?;
    let func = b.module.add_function(ty, &params);
    b.module.set_linkage(func, name, LinkageType::WeakAMD);
    b.module.globals.operands_mut(func.0)[0] = FunctionControl::Const.0.into();
    b.module.edit(func, |b| {
        let operands: OperandList = b.func.params.iter().map(|&it| Operand::from(it)).collect();
        let inst = b.create(op, Some(ty), &operands);
        if may_fuse {
            super::floats::allow_fusing(&mut b.func.insts, inst);
        }
        let result = if matrices::is_algebra(b.module, b.func, inst) {
            matrices::compute(b, inst)?
        } else {
            let (left, right) = (operands.value(0)?, operands.value(1)?);
            let right = if op == Op::FMod { right } else { safe_divisor(b, op, left, right)? };
            b.binary(op, left, right)?
        };
        b.effect(Op::ReturnValue, &operands![result]);
        Ok(func)
    })
}

/// `divisor`, but 1 where the quotient has no value: for zero, and where it would overflow.
fn safe_divisor(b: &mut Builder<'_>, op: Op, dividend: Value, divisor: Value) -> Result<Value> {
    let ty = b.type_of(divisor)?;
    let [zero, one, minus_one] = [0, 1, -1].map(|number| b.module.const_signed(ty, number));
    let mut is_unsafe = b.compare(Op::IEqual, divisor, zero)?;
    if !matches!(op, Op::UDiv | Op::UMod) {
        let width = b.module.scalar_width(ty).unwrap_or(32);
        let least = b.module.const_signed(ty, -1 << (width.clamp(1, 64) - 1));
        let (is_least, negates) =
            (b.compare(Op::IEqual, dividend, least)?, b.compare(Op::IEqual, divisor, minus_one)?);
        let overflows = b.binary(Op::LogicalAnd, is_least, negates)?;
        is_unsafe = b.binary(Op::LogicalOr, is_unsafe, overflows)?;
    }
    b.select(is_unsafe, one, divisor)
}

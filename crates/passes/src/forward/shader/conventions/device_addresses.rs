//! Buffer device addresses as values: SPIR-V has no constants of them, compares none, and without
//! `Int64` converts them only to pairs of words.

use rspv_ir::entity::{EntityRef, SecondaryMap};
use rspv_ir::{
    AddressingModel, Arena, Builder, Decoration, ForwardOptions, Global, Inst, Module, Op, Operand,
    Operands, Result, Rewrite, Type, TypeKind, Value, limits, operands,
};

use crate::forward::shader::numbers::{Lacking, Support, leaves};

/// Runs after logical addressing, which may move an address as its bits.
pub fn convert(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    if module.addressing != AddressingModel::PhysicalStorageBuffer64 {
        return Ok(());
    }
    let has_int64 = Lacking::of(module).int(64) == Support::Full;
    for func in module.definitions() {
        module.edit(func, |b| {
            compute_constants(b)?;
            b.rewrite(|b, inst| visit(b, inst, has_int64))
        })?;
    }
    Ok(())
}

fn visit(b: &mut Builder<'_>, inst: Inst, has_int64: bool) -> Result<Rewrite> {
    let (op, operands) = b.definition(inst.into());
    let (Some(ty), Ok(first)) = (b.func.insts.ty(inst), operands.value(0)) else {
        return Ok(Rewrite::Keep);
    };
    let takes_address = b.type_of(first).is_ok_and(|ty| b.module.is_device_address(ty));
    let (second, long) = (operands.value(1), b.module.int_type(64));
    Ok(Rewrite::Replace(match op {
        Op::ConvertUToPtr if b.module.is_device_address(ty) => {
            let number = b.convert(Op::UConvert, long, first)?;
            cast(b, op, ty, number, has_int64)
        }
        Op::ConvertPtrToU if takes_address => {
            let number = cast(b, op, long, first, has_int64);
            b.convert(Op::UConvert, ty, number)?
        }
        _ if takes_address && b.module.is_bool(ty) && is_comparison(op) => {
            let [left, right] =
                [first, second?].map(|it| cast(b, Op::ConvertPtrToU, long, it, has_int64));
            b.compare(op, left, right)?
        }
        _ => return Ok(Rewrite::Keep),
    }))
}

fn is_comparison(op: Op) -> bool {
    op.info().is_some_and(|info| info.class == rspv_ir::Class::RelationalAndLogical)
}

/// The conversion `op` between an address and a 64-bit integer.
fn cast(b: &mut Builder<'_>, op: Op, ty: Type, value: Value, has_int64: bool) -> Value {
    if has_int64 {
        return b.emit(op, ty, &operands![value]);
    }
    let word = b.module.int_type(32);
    let pair = b.module.vector_type(word, 2);
    let words = b.emit(Op::Bitcast, pair, &operands![value]);
    b.emit(Op::Bitcast, ty, &operands![words])
}

/// Computes each constant that holds a null address at the end of the entry block, or before its
/// first use there.
fn compute_constants(b: &mut Builder<'_>) -> Result<()> {
    let mut made = SecondaryMap::new();
    let all: Vec<_> = b.func.body().collect();
    b.rewrite(|b, inst| {
        let is_last = rspv_ir::OpExt::is_terminator(b.func.insts.op(inst))
            || matches!(b.func.insts.op(inst), Op::SelectionMerge | Op::LoopMerge);
        let users = match (b.func.layout.len(), is_last) {
            (1, true) => &all[..],
            (1, false) if b.func.insts.op(inst) != Op::Variable => std::slice::from_ref(&inst),
            _ => &[],
        };
        for &user in users {
            for index in 0..b.func.insts.operands(user).len() {
                if let Operand::Value(Value::Global(constant)) = b.func.insts.operands(user)[index]
                {
                    b.func.insts.operands_mut(user)[index] =
                        computed(b, constant, &mut made)?.into();
                }
            }
        }
        Ok(Rewrite::Keep)
    })
}

/// Recursion follows the nesting of the constant's type.
fn computed(
    b: &mut Builder<'_>,
    constant: Global,
    made: &mut SecondaryMap<Global, Option<Value>>,
) -> Result<Value> {
    let globals = &b.module.globals;
    let is_plain = matches!(globals.op(constant), Op::ConstantNull | Op::ConstantComposite);
    let Some(ty) = globals.ty(constant).filter(|_| is_plain && made[constant].is_none()) else {
        return Ok(made[constant].unwrap_or(constant.into()));
    };
    let value = match b.module.member_count(ty) {
        _ if !holds_address(b.module, ty) => constant.into(),
        Some(count) => {
            limits::EXPANSION.check(count)?;
            let mut parts = Vec::new();
            for index in 0..count as u32 {
                let part = b.extract(constant.into(), index)?;
                parts.push(part.global().map_or(Ok(part), |part| computed(b, part, made))?);
            }
            b.construct(ty, &parts)
        }
        None => {
            let long = b.module.int_type(64);
            let zero = b.module.const_zero(long);
            b.emit(Op::ConvertUToPtr, ty, &operands![zero])
        }
    };
    made[constant] = Some(value);
    Ok(value)
}

/// Whether `ty` is an address, or has one among its parts.
pub fn holds_address(module: &Module, ty: Type) -> bool {
    leaves(module, vec![ty]).any(|leaf| module.is_device_address(leaf))
}

/// SPIR-V wants each parameter that is an address, and each variable that holds one, to say whether
/// others may point to the same memory.
pub fn state_aliasing(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    if module.addressing != AddressingModel::PhysicalStorageBuffer64 {
        return Ok(());
    }
    let wanted = |module: &Module, op, ty: Option<Type>| {
        let ty = ty.filter(|_| matches!(op, Op::Variable | Op::FunctionParameter))?;
        let is_address = |ty| {
            let elements = std::iter::successors(Some(ty), |&ty| match module.kind(ty) {
                TypeKind::Array { element, .. } => Some(element),
                _ => None,
            });
            elements.last().is_some_and(|ty| module.is_device_address(ty))
        };
        match is_address(ty) {
            true => Some([Decoration::Aliased, Decoration::Restrict]),
            false => is_address(module.pointee(ty)?)
                .then_some([Decoration::AliasedPointer, Decoration::RestrictPointer]),
        }
    };
    for root in module.roots.clone() {
        let kinds = wanted(module, module.globals.op(root), module.globals.ty(root));
        add_unless_stated(&mut module.globals, root, kinds);
    }
    for func in module.definitions() {
        let body = &module.functions[&func];
        let all = body.params.iter().copied().chain(body.body());
        let all = all.map(|inst| (inst, wanted(module, body.insts.op(inst), body.insts.ty(inst))));
        for (inst, kinds) in all.collect::<Vec<_>>() {
            add_unless_stated(&mut module.functions[&func].insts, inst, kinds);
        }
    }
    Ok(())
}

/// Adds the first of `kinds`, unless `key` has one of them.
fn add_unless_stated<K: EntityRef>(arena: &mut Arena<K>, key: K, kinds: Option<[Decoration; 2]>) {
    if let Some(kinds) = kinds
        && kinds.iter().all(|&kind| arena.decoration(key, kind).is_none())
    {
        arena.decorate(key, kinds[0], &[]);
    }
}

//! What the stages for vectors and integers share. Both take a value apart with
//! `OpCompositeExtract` and build one with `OpCompositeConstruct`, as if it were its stand-in.

use super::{Form, Scheme};
use crate::forward::legalise::code::{self, Code};
use rspv_ir::entity::{EntityRef, SecondaryMap};
use rspv_ir::{
    Builder, Error, ErrorKind, Func, Inst, Llvm, Module, Op, OpExt, Operands, Result, Rewrite,
    Type, TypeKind,
};

/// Rewrites one instruction; gives nothing if it cannot.
pub(super) type Visit = fn(&mut Code<'_, '_>, &Scheme<'_>, Inst) -> Result<Option<Rewrite>>;

/// Shows `visit` each instruction that computes with a value whose type is replaced.
pub(super) fn split(
    module: &mut Module,
    func: Func,
    scheme: &Scheme<'_>,
    visit: Visit,
) -> Result<()> {
    let first_new = module.functions[&func].insts.len();
    code::rewrite(module, func, scheme.consumer, |c, inst| {
        let (op, culprit) = (c.func.insts.op(inst), std::cell::Cell::new(None));
        let is_replaced = |ty| scheme.replaces(ty) && culprit.replace(Some(ty)).is_none();
        if only_moves(op) || !Scheme::involves(c.module, c.func, inst, is_replaced) {
            return Ok(Rewrite::Keep);
        }
        visit(c, scheme, inst)?.ok_or_else(|| refusal(c.module, op.describe(), culprit.get()))
    })?;
    module.edit(func, |builder| {
        builder.rewrite(|builder, inst| unwrap_single(builder, scheme, inst))?;
        remove_unused(builder, first_new);
        Ok(())
    })
}

/// Whether `op` works on any type alike.
fn only_moves(op: Op) -> bool {
    op.is_debug_record()
        || matches!(
            op,
            Op::Phi
                | Op::FunctionCall
                | Op::FunctionPointerCallINTEL
                | Op::ReturnValue
                | Op::CopyObject
                | Op::FreezeKHR
                | Llvm::Freeze
                | Op::CompositeConstruct
        )
}

/// The error for a construct that cannot be adapted to the stand-in for `ty`.
pub(super) fn refusal(module: &Module, construct: &str, ty: Option<Type>) -> Error {
    Error::unsupported(match ty.map(|ty| module.kind(ty)) {
        Some(TypeKind::Int { width, .. }) => {
            let detail = format!("{construct} has no translation at this width");
            return ErrorKind::IntegerWidth { width, detail }.into();
        }
        Some(TypeKind::Vector { len, .. }) => {
            format!(
                "Unsupported vector type with {len} elements\n{construct} has no translation for it"
            )
        }
        _ => format!("{construct} has no translation for a type that SPIR-V lacks"),
    })
}

/// A value of one part is that part.
fn unwrap_single(builder: &mut Builder<'_>, scheme: &Scheme<'_>, inst: Inst) -> Result<Rewrite> {
    let (op, operands) = builder.definition(inst.into());
    // An operand that was unwrapped already has the type of the part.
    let whole = match op {
        Op::CompositeConstruct => builder.type_of(inst.into())?,
        Op::CompositeExtract => builder.type_of(operands.value(0)?)?,
        _ => return Ok(Rewrite::Keep),
    };
    let is_single =
        matches!(scheme.forms[whole], Some(Form::Words { count: 1, .. } | Form::Elements(1)));
    let is_unwrapped = op == Op::CompositeExtract && Some(whole) == builder.func.insts.ty(inst);
    Ok(match is_unwrapped || is_single && builder.module.type_op(whole) != Op::TypeArray {
        true => Rewrite::Replace(operands.value(0)?),
        false => Rewrite::Keep,
    })
}

/// Removes the new computations that nothing uses. A debug record of one loses its value.
fn remove_unused(builder: &mut Builder<'_>, first_new: usize) {
    let Builder { module, func, .. } = builder;
    let mut uses = SecondaryMap::<Inst, u32>::new();
    let (records, code): (Vec<_>, Vec<_>) =
        func.body().partition(|&inst| func.insts.op(inst).is_debug_record());
    for used in
        code.iter().flat_map(|&inst| func.insts.operands(inst)).filter_map(|operand| operand.inst())
    {
        uses[used] += 1;
    }
    let mut removed = SecondaryMap::<Inst, bool>::new();
    for &inst in code.iter().rev() {
        if uses[inst] == 0 && inst.index() >= first_new && func.insts.op(inst).only_computes() {
            removed[inst] = true;
            func.insts
                .operands(inst)
                .iter()
                .filter_map(|operand| operand.inst())
                .for_each(|used| uses[used] -= 1);
        }
    }
    func.blocks.values_mut().for_each(|block| block.insts.retain(|&inst| !removed[inst]));
    for record in records {
        let mut operands = func.insts.get(record).operands;
        for operand in &mut operands {
            if let Some(ty) =
                operand.inst().filter(|&used| removed[used]).and_then(|used| func.insts.ty(used))
            {
                *operand = module.undef(ty).into();
            }
        }
        func.insts.set_operands(record, &operands);
    }
}

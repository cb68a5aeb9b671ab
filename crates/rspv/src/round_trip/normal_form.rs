//! Gives code one spelling where SPIR-V has several and LLVM has one, so that two trips compare.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Access, Block, Builder, Decoration, Function, Inst, Layouts, Module, Op, OpExt, Operand,
    Result, Rewrite, StorageClass, Type, Value, operands,
};
use rspv_passes::{fold, promote, simplify};

/// Each round may uncover more to respell. Real code settles in four.
const ROUNDS: usize = 8;
/// Folding an insertion copies every part, so larger constants are left alone.
const MAX_FOLDED_PARTS: u64 = 256;

/// Also promotes local variables, folds constants, and removes dead code and structure.
pub fn normalise(module: &mut Module) -> Result<()> {
    // A kernel's LLVM IR has no form for specialisation constants.
    if !module.is_shader() {
        rspv_passes::specialise(module, &Default::default())?;
    }
    let mut layouts = Layouts::default();
    for func in module.definitions() {
        for _ in 0..ROUNDS {
            module.rewrite(func, |builder, inst| respell(builder, &mut layouts, inst))?;
            if !(promote::promote(module, func) | simplify::simplify(module, func)) {
                break;
            }
        }
        module.functions.get_mut(&func).into_iter().for_each(sort_phis);
    }
    Ok(())
}

/// Puts the values of each phi in the order of their blocks.
fn sort_phis(body: &mut Function) {
    let mut ranks = SecondaryMap::<Block, usize>::new();
    for (rank, &block) in body.layout.iter().enumerate() {
        ranks[block] = rank;
    }
    let phis: Vec<_> = body.body().filter(|&inst| body.insts.op(inst) == Op::Phi).collect();
    for phi in phis {
        let mut pairs: Vec<_> = body.insts.operands(phi).chunks(2).collect();
        pairs.sort_by_key(|pair| Some(ranks[pair.last()?.block()?]));
        let sorted = pairs.concat();
        body.insts.set_operands(phi, &sorted);
    }
}

/// The constant `whole` with another constant as part `index`, as LLVM folds it.
fn with_part(
    module: &mut Module,
    ty: Type,
    whole: Value,
    index: u32,
    part: Value,
) -> Option<Value> {
    let count = module.member_count(ty).filter(|&count| count <= MAX_FOLDED_PARTS)?;
    let parts = (0..count)
        .map(|at| if at == u64::from(index) { Some(part) } else { module.const_part(whole, at) });
    let parts = parts.collect::<Option<Vec<_>>>()?;
    Some(module.const_composite(ty, &parts))
}

/// The same for a `whole` that insertions have made of a constant: they now come afterwards.
fn with_constant_first(
    builder: &mut Builder<'_>,
    ty: Type,
    mut whole: Value,
    index: u32,
    part: Value,
) -> Option<Value> {
    let mut later = Vec::new();
    while let (Op::CompositeInsert, &[other, Operand::Value(base), Operand::Word(at)]) =
        builder.definition(whole)
        && at != index
        && (later.len() as u64) < MAX_FOLDED_PARTS
    {
        later.push((other, at));
        whole = base;
    }
    let start = with_part(builder.module, ty, whole, index, part)?;
    let insert = |whole, (other, at): (Operand, u32)| {
        builder.emit(Op::CompositeInsert, ty, &operands![other, whole, at])
    };
    Some(later.into_iter().rev().fold(start, insert))
}

fn respell(builder: &mut Builder<'_>, layouts: &mut Layouts, inst: Inst) -> Result<Rewrite> {
    let old = builder.func.insts.get(inst);
    match (old.op, old.ty, &old.operands[..]) {
        (Op::SelectionMerge | Op::LoopMerge, ..) => return Ok(Rewrite::Remove),
        (Op::UntypedVariableKHR, _, &[class, Operand::Type(data), ref initialiser @ ..]) => {
            let pointer = builder.module.pointer_type(StorageClass::Function, data);
            builder.func.insts.replace(inst, Op::Variable, Some(pointer), &[class]);
            return Ok(respell_variable(builder, layouts, inst, initialiser));
        }
        (Op::Variable, _, &[class, ref initialiser @ ..]) => {
            builder.func.insts.set_operands(inst, &[class]);
            return Ok(respell_variable(builder, layouts, inst, initialiser));
        }
        (Op::SConvert, Some(ty), &[Operand::Value(wide)])
            if builder.module.scalar_width(ty)
                < builder.module.scalar_width(builder.type_of(wide)?) =>
        {
            builder.func.insts.set_op(inst, Op::UConvert);
        }
        (Op::Load, Some(ty), _) => drop_natural_alignment(builder, layouts, inst, ty),
        (Op::Store, _, &[_, Operand::Value(value), ..]) => {
            drop_natural_alignment(builder, layouts, inst, builder.type_of(value)?);
        }
        (op, Some(ty), operands) => {
            if let Some(value) = equivalent(builder, op, ty, operands) {
                return Ok(Rewrite::Replace(value));
            }
            if let Some((op, operands)) = synonym(builder.module, op, ty, operands) {
                builder.func.insts.replace(inst, op, Some(ty), &operands);
            }
        }
        _ => {}
    }
    Ok(Rewrite::Keep)
}

/// An alloca always has an alignment, and never an initialiser.
fn respell_variable(
    builder: &mut Builder<'_>,
    layouts: &mut Layouts,
    variable: Inst,
    initialiser: &[Operand],
) -> Rewrite {
    let data = builder.func.insts.ty(variable).and_then(|ty| builder.module.pointee(ty));
    let natural = data.and_then(|ty| alignment(builder, layouts, ty));
    builder.func.insts.retain_decorations(variable, |decor| {
        decor.kind != Decoration::Alignment || decor.operands != natural.as_slice()
    });
    builder.place(variable);
    if let &[value] = initialiser {
        let alignment = builder.func.insts.decoration_word(variable, Decoration::Alignment);
        let access = Access { alignment, ..Access::default() };
        builder.effect(Op::Store, &access.after(&operands![variable, value]));
    }
    Rewrite::Remove
}

/// The code or the constant that an instruction comes back from LLVM as, if that is another.
fn equivalent(builder: &mut Builder<'_>, op: Op, ty: Type, operands: &[Operand]) -> Option<Value> {
    use Operand::{Value as Data, Word};
    match (op, operands) {
        (Op::PtrEqual | Op::PtrNotEqual, &[left, right]) => {
            let address = builder.module.int_type(64);
            let [left, right] =
                [left, right].map(|side| builder.emit(Op::ConvertPtrToU, address, &[side]));
            let op = if op == Op::PtrEqual { Op::IEqual } else { Op::INotEqual };
            Some(builder.emit(op, ty, &operands![left, right]))
        }
        (Op::CompositeConstruct, parts)
            if builder.module.member_count(ty) == Some(parts.len() as u64) =>
        {
            let start = builder.module.undef(ty);
            let insert = |whole: Value, (index, &part): (u32, &Operand)| {
                let operands = operands![part, whole, index];
                equivalent(builder, Op::CompositeInsert, ty, &operands)
                    .unwrap_or_else(|| builder.emit(Op::CompositeInsert, ty, &operands))
            };
            Some((0..).zip(parts).fold(start, insert))
        }
        (Op::CompositeInsert, &[Data(part @ Value::Global(_)), Data(whole), Word(index)]) => {
            with_constant_first(builder, ty, whole, index, part)
        }
        _ if op.only_computes() && operands.iter().all(|operand| operand.inst().is_none()) => {
            fold::rounded(builder.module, op, ty, operands)
        }
        _ => undo_widened_bool(builder, op, ty, operands),
    }
}

/// The one instruction that an instruction comes back from LLVM as, if that is another.
fn synonym(
    module: &mut Module,
    op: Op,
    ty: Type,
    operands: &[Operand],
) -> Option<(Op, Vec<Operand>)> {
    let number = |lane: Operand| u32::try_from(module.int_value(lane.value()?)?).ok();
    Some(match (op, operands) {
        (Op::VectorExtractDynamic, &[vector, lane]) => {
            (Op::CompositeExtract, operands![vector, number(lane)?].into())
        }
        (Op::VectorInsertDynamic, &[vector, part, lane]) => {
            (Op::CompositeInsert, operands![part, vector, number(lane)?].into())
        }
        (Op::Not, &[value]) => {
            (Op::BitwiseXor, operands![value, module.const_signed(ty, -1)].into())
        }
        (Op::LogicalNot, &[value]) => {
            (Op::LogicalNotEqual, operands![value, module.const_int(ty, 1)].into())
        }
        (Op::SNegate, &[value]) => (Op::ISub, operands![module.const_int(ty, 0), value].into()),
        (Op::LessOrGreater, _) => (Op::FOrdNotEqual, operands.into()),
        _ => return None,
    })
}

/// Booleans pass through calls of builtins as integers. This moves a test of such an integer onto
/// the two constants that it was chosen from, where it folds, until only the boolean is left.
fn undo_widened_bool(
    builder: &mut Builder<'_>,
    op: Op,
    ty: Type,
    operands: &[Operand],
) -> Option<Value> {
    let (first, rest) = operands.split_first()?;
    if op == Op::Select && builder.module.is_bool(ty) && builder.type_of(first.value()?).ok()? == ty
    {
        let lane = |module: &mut Module, arm: Operand| {
            let arm = arm.value()?;
            [0, 1].into_iter().find(|&bit| {
                arm == module.const_int(ty, bit) || bit == 0 && arm == module.const_zero(ty)
            })
        };
        let arms = [lane(builder.module, *rest.first()?)?, lane(builder.module, *rest.last()?)?];
        return first.value().filter(|_| arms == [1, 0]);
    }
    let is_test = matches!(
        op,
        Op::BitwiseAnd | Op::IEqual | Op::INotEqual | Op::SLessThan | Op::SConvert | Op::UConvert
    );
    let (Op::Select, &[condition, yes, no]) = builder.definition(first.value()?) else {
        return None;
    };
    if !is_test || !rest.iter().chain([&yes, &no]).all(|operand| operand.global().is_some()) {
        return None;
    }
    let [yes, no] = [yes, no].map(|arm| builder.emit(op, ty, &[&[arm], rest].concat()));
    Some(builder.emit(Op::Select, ty, &operands![condition, yes, no]))
}

fn alignment(builder: &Builder<'_>, layouts: &mut Layouts, ty: Type) -> Option<Operand> {
    Some(Operand::Word(layouts.of(builder.module, ty)?.align as u32))
}

/// `inst` is an access of a `ty`.
fn drop_natural_alignment(builder: &mut Builder<'_>, layouts: &mut Layouts, inst: Inst, ty: Type) {
    let natural = alignment(builder, layouts, ty);
    builder.func.change_access(inst, |access| Access {
        alignment: access.alignment.filter(|&bytes| Some(bytes.into()) != natural),
        ..access
    });
}

//! Where a shader gets some value, LLVM would get poison or `undef`, and a branch on those lets it
//! delete everything that leads there. So each such result is frozen.

use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{
    Block, Builder, Cfg, Decoration, Dominators, FPFastMathMode, Function, Inst, Llvm, Module, Op,
    OpExt, Operand, Result, Rewrite, StorageClass, Value, operands,
};

use super::Roots;

pub fn freeze(module: &mut Module) -> Result<()> {
    for func in module.definitions() {
        let body = &module.functions[&func];
        let (roots, set) = (Roots::of(body), always_set(module, body));
        module.rewrite(func, |b, inst| {
            let is_unset = |b: &Builder<'_>, pointer| may_be_unset(b, roots.behind(pointer), &set);
            let needs_it = match (b.func.insts.op(inst), b.func.insts.operands(inst)) {
                (Op::Load, &[Operand::Value(pointer), ..]) => is_unset(b, pointer),
                _ => may_be_poison(b, inst),
            };
            let Some(ty) = b.func.insts.ty(inst).filter(|_| needs_it) else {
                return Ok(Rewrite::Keep);
            };
            let old = b.func.insts.get(inst);
            let copy = b.append(old.op, old.ty, &old.operands);
            b.func.insts.copy_decorations(inst, copy);
            Ok(Rewrite::Replace(b.emit(Llvm::Freeze, ty, &operands![copy])))
        })?;
    }
    Ok(())
}

/// Whether the last operand of `inst` is a constant for whose every lane `test` holds.
pub fn right_lanes(b: &mut Builder<'_>, inst: Inst, test: impl Fn(i64) -> bool) -> bool {
    let Some(&Operand::Value(right)) = b.func.insts.operands(inst).last() else {
        return false;
    };
    match b.type_of(right).ok().and_then(|ty| b.module.vector_len(ty)) {
        Some(len) => (0..len).all(|index| {
            let lane = b.module.const_part(right, index.into());
            lane.and_then(|lane| b.module.signed_value(lane)).is_some_and(&test)
        }),
        None => b.module.signed_value(right).is_some_and(test),
    }
}

fn may_be_poison(b: &mut Builder<'_>, inst: Inst) -> bool {
    const PROMISES: u32 =
        FPFastMathMode::NotNaN.0 | FPFastMathMode::NotInf.0 | FPFastMathMode::Fast.0;
    let (op, operands) = b.definition(inst.into());
    let first = operands.first().and_then(|first| b.type_of(first.value()?).ok());
    let is_below = |most: Option<u32>| move |it| (0..most.unwrap_or(0).into()).contains(&it);
    match op {
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
            let width = first.and_then(|ty| b.module.scalar_width(ty));
            !right_lanes(b, inst, is_below(width))
        }
        Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
            let len = first.and_then(|ty| b.module.vector_len(ty));
            len.is_some() && !right_lanes(b, inst, is_below(len))
        }
        Op::VectorShuffle => operands.contains(&Operand::Word(u32::MAX)),
        Op::ConvertFToS | Op::ConvertFToU => first.is_some_and(|ty| b.module.is_float(ty)),
        _ => {
            b.func.insts.decoration_word(inst, Decoration::FPFastMathMode).unwrap_or(0) & PROMISES
                != 0
        }
    }
}

/// Whether LLVM may find that nothing was stored in the memory behind `root`.
fn may_be_unset(b: &Builder<'_>, root: Value, set: &EntitySet<Inst>) -> bool {
    let class = b.type_of(root).ok().and_then(|ty| b.module.storage_class(ty));
    match (class, root) {
        (Some(StorageClass::Function | StorageClass::Private), Value::Inst(inst)) => {
            !set.contains(inst)
        }
        (Some(StorageClass::Private), Value::Global(global)) => {
            let initialiser = b.module.globals.operands(global).get(2).and_then(|it| it.global());
            initialiser.is_some_and(|it| b.module.globals.op(it) == Op::Undef)
        }
        _ => false,
    }
}

/// The local variables that are stored whole before any other use. The layout has each block after
/// its dominators, so that store is the first use in it.
fn always_set(module: &Module, body: &Function) -> EntitySet<Inst> {
    let dominators = Dominators::new(&Cfg::new(body));
    let (mut first_use, mut set) = (SecondaryMap::<Inst, Option<Block>>::new(), EntitySet::new());
    for &block in &body.layout {
        for &inst in &body.blocks[block].insts {
            let (op, operands) = (body.insts.op(inst), body.insts.operands(inst));
            let used = operands.iter().filter_map(|it| it.inst()).filter(|_| !op.is_debug_record());
            for variable in used.filter(|&it| body.insts.op(it) == Op::UntypedVariableKHR) {
                if let Some(first) = first_use[variable] {
                    if !dominators.dominates(first, block) {
                        set.remove(variable);
                    }
                    continue;
                }
                first_use[variable] = Some(block);
                let stored = operands.get(1).and_then(|it| body.type_of(module, it.value()?));
                if op == Op::Store && stored == body.insts.operands(variable)[1].ty() {
                    set.insert(variable);
                }
            }
        }
    }
    set
}

//! Folds integer and boolean constants, composites that are taken apart again, and branches.

use rspv_ir::{
    Block, Builder, Decoration, Instruction, Module, Op, Operand, Result, Rewrite, Value, operands,
};

/// How far back the search for an inserted part goes, which keeps the time linear.
const MAX_INSERTS: usize = 256;

/// Returns whether anything was folded.
pub fn fold_instructions(builder: &mut Builder<'_>) -> Result<bool> {
    let mut changed = false;
    builder.rewrite(|builder, inst| {
        let instruction = builder.func.insts.get(inst);
        let rewrite = if let Some(target) = only_target(builder.module, &instruction) {
            builder.func.insts.replace(inst, Op::Branch, None, &operands![target]);
            Rewrite::Keep
        } else if let Some(value) = fold(builder, &instruction)
            && builder
                .func
                .insts
                .decorations(inst)
                .all(|decor| decor.kind != Decoration::NonUniform)
        {
            Rewrite::Replace(value)
        } else {
            return Ok(Rewrite::Keep);
        };
        changed = true;
        Ok(rewrite)
    })?;
    Ok(changed)
}

/// The one block that a branch or switch can go to.
fn only_target(module: &Module, branch: &Instruction) -> Option<Block> {
    match (branch.op, &branch.operands[..]) {
        (Op::BranchConditional, &[Operand::Value(condition), yes, no, ..]) => {
            if yes == no || module.int_value(condition)? == 1 { yes } else { no }.block()
        }
        (Op::Switch, &[Operand::Value(selector), default, ref cases @ ..]) => {
            let bits = module.int_value(selector)?;
            let words = [Operand::Word(bits as u32), Operand::Word((bits >> 32) as u32)];
            let mut cases = cases
                .split_inclusive(|operand| operand.block().is_some())
                .filter_map(|case| case.split_last());
            let is_chosen = |literal: &[Operand]| {
                literal
                    .iter()
                    .eq(words.iter().chain([Operand::Word(0)].iter().cycle()).take(literal.len()))
            };
            cases
                .find(|(_, literal)| is_chosen(literal))
                .map_or(default, |(&target, _)| target)
                .block()
        }
        _ => None,
    }
}

fn fold(builder: &mut Builder<'_>, instruction: &Instruction) -> Option<Value> {
    use Operand::{Value as V, Word};
    let ty = instruction.ty?;
    let module = &mut *builder.module;
    match (instruction.op, &instruction.operands[..]) {
        (Op::CopyObject, &[V(value)]) => Some(value),
        (Op::Bitcast, &[V(value)]) if builder.func.type_of(module, value) == Some(ty) => {
            Some(value)
        }
        (Op::Select, &[V(condition), V(yes), V(no)]) => {
            Some(if yes == no || module.int_value(condition)? == 1 { yes } else { no })
        }
        (Op::CompositeExtract, &[V(composite), ref path @ ..]) => extract(builder, composite, path),
        (Op::VectorExtractDynamic, &[V(vector), V(index)]) => {
            let index = u32::try_from(module.int_value(index)?).ok()?;
            extract(builder, vector, &[Word(index)])
        }
        (op, operands @ [V(Value::Global(_)), ..]) if module.scalar_width(ty).is_some() => {
            crate::shared::fold::exact(module, op, ty, operands)
        }
        _ => None,
    }
}

/// The part of `composite` at `path`, if the instructions that built it show it.
fn extract(builder: &mut Builder<'_>, mut composite: Value, mut path: &[Operand]) -> Option<Value> {
    for _ in 0..MAX_INSERTS {
        let Some((first, rest)) = path.split_first() else {
            return Some(composite);
        };
        let index = first.word()?;
        let count = builder.module.member_count(builder.type_of(composite).ok()?)?;
        (composite, path) = match builder.definition(composite) {
            (Op::CompositeInsert, [part, whole, place @ ..]) => match path.strip_prefix(place) {
                Some(within) => (part.value()?, within),
                None if place.starts_with(path) => return None,
                None => (whole.value()?, path),
            },
            (Op::CompositeConstruct, parts) if parts.len() as u64 == count => {
                (parts.get(index as usize)?.value()?, rest)
            }
            _ => (builder.module.const_part(composite, index.into())?, rest),
        };
    }
    None
}

//! Gives back one instruction for each run of them that LLVM needs to say the same.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Block, Builder, Decoration, ForwardOptions, Inst, Module, Op, Operand, OperandList, Result,
    Rewrite, StorageClass, Type, Value, operands,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::shared::simplify::{remove_dead_code, simplify};

/// A longer composite is left to its inserts, so that the time stays linear.
const MOST_PARTS: u64 = 16;

type Parts = SmallVec<[Value; 4]>;

pub fn lower(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    for func in module.definitions() {
        simplify(module, func);
        let mut seen = Seen::default();
        module.edit(func, |b| {
            b.rewrite(|b, inst| {
                Ok(shorten(b, inst)
                    .or_else(|| seen.repeat(b, inst))
                    .map_or(Rewrite::Keep, Rewrite::Replace))
            })?;
            remove_dead_code(b);
            Ok(())
        })?;
    }
    Ok(())
}

/// Changes `inst` in place, or gives a value that is the same.
fn shorten(b: &mut Builder<'_>, inst: Inst) -> Option<Value> {
    let ty = b.func.insts.ty(inst)?;
    let parts = match b.func.insts.op(inst) {
        Op::FMul => return scale(b, inst).and(None),
        Op::CompositeInsert => inserted_parts(b, inst, ty)?,
        Op::VectorShuffle => splat_lanes(b, inst)?,
        Op::CompositeConstruct => {
            b.func.insts.operands(inst).iter().filter_map(|part| part.value()).collect()
        }
        _ => return None,
    };
    let operands: OperandList = parts.iter().copied().map(Operand::Value).collect();
    b.func.insts.replace(inst, Op::CompositeConstruct, Some(ty), &operands);
    taken_apart(b, &parts, ty)
}

/// All parts of a composite, if a chain of inserts sets each.
fn inserted_parts(b: &Builder<'_>, last: Inst, ty: Type) -> Option<Parts> {
    let count = b.module.member_count(ty).filter(|&count| count <= MOST_PARTS)?;
    let mut parts = SmallVec::<[_; 4]>::from_elem(None, count as usize);
    let mut whole = Value::from(last);
    for _ in 0..count {
        let (Op::CompositeInsert, &[part, Operand::Value(earlier), Operand::Word(index)]) =
            b.definition(whole)
        else {
            return None;
        };
        parts.get_mut(index as usize)?.get_or_insert(part.value()?);
        whole = earlier;
    }
    parts.into_iter().collect()
}

/// The lanes of a shuffle that only repeats a scalar which was inserted for that.
fn splat_lanes(b: &Builder<'_>, shuffle: Inst) -> Option<Parts> {
    let [Operand::Value(source), _, lanes @ ..] = b.func.insts.operands(shuffle) else {
        return None;
    };
    let (Op::CompositeInsert, &[Operand::Value(scalar), _, lane]) = b.definition(*source) else {
        return None;
    };
    lanes.iter().all(|&it| it == lane).then(|| Parts::from_elem(scalar, lanes.len()))
}

/// The `ty` that `parts` are the parts of, in their order.
fn taken_apart(b: &Builder<'_>, parts: &[Value], ty: Type) -> Option<Value> {
    let whole = b.definition(*parts.first()?).1.first()?.value()?;
    let is_its = |(index, &part): (u32, &Value)| {
        b.definition(part) == (Op::CompositeExtract, &operands![whole, index][..])
    };
    let is_all = b.module.member_count(ty) == Some(parts.len() as u64);
    (is_all && (0..).zip(parts).all(is_its) && b.type_of(whole) == Ok(ty)).then_some(whole)
}

/// Makes `OpVectorTimesScalar` of a product with a splat.
fn scale(b: &mut Builder<'_>, product: Inst) -> Option<()> {
    let &[left, right] = b.func.insts.operands(product) else {
        return None;
    };
    let len = b.module.vector_len(b.func.insts.ty(product)?)? as usize;
    let operands = [(left, right), (right, left)].into_iter().find_map(|(vector, splat)| {
        let (Op::CompositeConstruct, lanes) = b.definition(splat.value()?) else {
            return None;
        };
        (lanes.len() == len && lanes.iter().all(|&it| it == lanes[0])).then(|| [vector, lanes[0]])
    })?;
    b.func.insts.set_op(product, Op::VectorTimesScalar);
    b.func.insts.set_operands(product, &operands);
    Some(())
}

/// The access chains, and the loads of what cannot change, that the current block has had.
#[derive(Default)]
struct Seen {
    latest: FxHashMap<(Op, Type, OperandList), Inst>,
    blocks: SecondaryMap<Inst, Option<Block>>,
}

impl Seen {
    /// An earlier instruction of the block that gives the same as `inst`.
    fn repeat(&mut self, b: &mut Builder<'_>, inst: Inst) -> Option<Value> {
        let (block, (op, operands)) = (b.block(), b.definition(inst.into()));
        let is_fixed = match (op, operands) {
            (Op::AccessChain, _) => true,
            (Op::Load, &[Operand::Value(Value::Global(variable))]) => {
                let globals = &b.module.globals;
                b.module.storage_class(globals.ty(variable)?) == Some(StorageClass::Input)
                    && globals.decoration(variable, Decoration::Volatile).is_none()
            }
            _ => false,
        };
        if !is_fixed || b.func.insts.decorations(inst).next().is_some() {
            return None;
        }
        let earlier =
            self.latest.entry((op, b.func.insts.ty(inst)?, operands.into())).or_insert(inst);
        if self.blocks[*earlier] == Some(block) {
            return Some((*earlier).into());
        }
        (*earlier, self.blocks[inst]) = (inst, Some(block));
        None
    }
}

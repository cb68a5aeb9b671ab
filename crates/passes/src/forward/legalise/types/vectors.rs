//! Operations on vectors that the target lacks, lane by lane.

use super::Scheme;
use crate::forward::legalise::code::{Code, Values};
use crate::forward::legalise::lanes::is_lanewise;
use rspv_ir::{Inst, Instruction, Op, Operands, Result, Rewrite, Value};

pub(super) fn visit(c: &mut Code<'_, '_>, _: &Scheme<'_>, inst: Inst) -> Result<Option<Rewrite>> {
    let Instruction { op, ty, operands } = c.func.insts.get(inst);
    let Some(ty) = ty else { return Ok(None) };
    let value = |index| operands.value(index);
    let is_vector = |c: &Code<'_, '_>, ty| c.module.vector_len(ty).is_some();
    let result = match op {
        Op::CompositeExtract if is_vector(c, c.type_of(value(0)?)?) => {
            c.lane(value(0)?, operands.word(1)?)
        }
        Op::CompositeInsert if c.module.vector_len(ty) == Some(1) => c.assemble(ty, &[value(0)?]),
        Op::CompositeExtract | Op::CompositeInsert => return Ok(Some(Rewrite::Keep)),
        Op::Select if !is_vector(c, ty) => return Ok(Some(Rewrite::Keep)),
        Op::VectorExtractDynamic => match c.module.int_value(value(1)?) {
            Some(index) => c.lane(value(0)?, index.try_into().unwrap_or(u32::MAX)),
            None => {
                let lanes = c.lanes(value(0)?);
                c.pick(&lanes, value(1)?, lanes[0])
            }
        },
        Op::VectorInsertDynamic => c.tabulate(ty, |c, index| {
            let old = c.lane(value(0)?, index);
            Ok(c.choose_at(value(2)?, index, value(1)?, old))
        })?,
        Op::VectorShuffle => {
            let split = c.len(c.type_of(value(0)?)?);
            c.tabulate(ty, |c, index| {
                let from = operands.word(2 + index as usize)?;
                Ok(if from < split {
                    c.lane(value(0)?, from)
                } else {
                    c.lane(value(1)?, from - split)
                })
            })?
        }
        Op::Bitcast => c.recast(ty, value(0)?),
        Op::Any => fold(c, Op::LogicalOr, value(0)?),
        Op::All => fold(c, Op::LogicalAnd, value(0)?),
        Op::Dot => {
            let pairs = c.lanes(value(0)?).into_iter().zip(c.lanes(value(1)?));
            let products: Values = pairs.map(|(a, b)| c.op(Op::FMul, a, b)).collect();
            let products = c.make(Op::CompositeConstruct, c.type_of(value(0)?)?, &products);
            fold(c, Op::FAdd, products)
        }
        _ if is_lanewise(c, op, ty, &operands) => c.scalarise(inst, ty)?,
        _ => return Ok(None),
    };
    Ok(Some(Rewrite::Replace(result)))
}

fn fold(c: &mut Code<'_, '_>, op: Op, vector: Value) -> Value {
    c.lanes(vector).into_iter().reduce(|all, lane| c.op(op, all, lane)).unwrap_or(vector)
}

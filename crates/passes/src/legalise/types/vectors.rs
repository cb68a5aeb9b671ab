//! Operations on vectors that the target lacks, lane by lane.

use super::super::code::{Code, Values};
use super::super::forms::is_chain;
use super::{Scheme, parts};
use rspv_ir::{
    Class, Glsl, Inst, Instruction, Llvm, Op, OpenCl, Operand, Operands, Result, Rewrite, Type,
    Value,
};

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

/// Whether each lane of the result depends only on the same lane of the operands.
fn is_lanewise(c: &Code<'_, '_>, op: Op, ty: Type, operands: &[Operand]) -> bool {
    let types = || operands.iter().filter_map(|operand| c.type_of(operand.value()?).ok());
    let mut lens = types().filter_map(|ty| c.module.vector_len(ty)).peekable();
    if lens.peek().is_none() || !lens.all(|len| Some(len) == c.module.vector_len(ty)) {
        return false;
    }
    match (op, op.info().map(|info| info.class)) {
        (Llvm::AddrSpaceCast | Op::ExpectKHR | Op::ArithmeticFenceEXT, _) => true,
        (Op::VectorTimesScalar | Op::MatrixTimesVector | Op::VectorTimesMatrix, _)
        | (Op::GroupNonUniformBallot | Op::GroupNonUniformPartitionEXT, _)
        | (OpenCl::Cross | OpenCl::Normalize | OpenCl::FastNormalize, _)
        | (OpenCl::Shuffle | OpenCl::Shuffle2 | OpenCl::Select, _)
        | (Glsl::Cross | Glsl::Normalize | Glsl::FaceForward | Glsl::Reflect | Glsl::Refract, _) => {
            false
        }
        (_, Some(Class::Extended)) => types().all(|ty| c.module.scalar_width(ty).is_some()),
        (_, Some(Class::Derivative | Class::NonUniform | Class::Group)) => true,
        _ => is_chain(op) || parts::is_pure(op),
    }
}

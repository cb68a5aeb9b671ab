//! Numbers that the optimiser has made in a shader that has no capability for them.
//!
//! Integers that the shader cannot declare at all are replaced as any odd width is. That leaves bit
//! casts, and the numbers of 8 and 16 bits that it may only load, store and convert.

use super::Consumer;
use super::bools::is_signed;
use super::code::{self, Code, Values};
use crate::forward::shader::numbers::Support;
use rspv_ir::{
    FloatFormat, ForwardOptions, Func, Glsl, Inst, Instruction, Module, Op, OpExt, Operand,
    OperandList, Operands, Result, Rewrite, Type, Value, operands,
};

/// Rewrites each bit cast to or from such a number as shifts, and casts that every shader has.
pub fn split_casts(module: &mut Module, func: Func, consumer: &Consumer<'_>) -> Result<()> {
    let is_lacking = |c: &Code<'_, '_>, ty| {
        consumer.lacking.support(c.module, ty) != Support::Full
            || consumer.lacks_int(c.module, ty)
            || consumer.lacks_vector(c.module, ty)
    };
    code::rewrite(module, func, consumer, |c, inst| {
        let (Op::Bitcast, &[Operand::Value(value)]) = c.definition(inst.into()) else {
            return Ok(Rewrite::Keep);
        };
        let types = [c.ty(value), c.ty(inst.into())];
        let is_awkward = |&ty: &Type| {
            let width = c.module.scalar_width(ty).unwrap_or(32);
            consumer.lacking.support(c.module, ty) == Support::Stored
                || c.module.is_float(ty) && !consumer.computes_with(width)
        };
        if !types.iter().any(is_awkward) || !types.iter().any(|&ty| is_lacking(c, ty)) {
            return Ok(Rewrite::Keep);
        }
        let pieces: Values = c.lanes(value).into_iter().flat_map(|lane| pieces(c, lane)).collect();
        Ok(Rewrite::Replace(join(c, types[1], &pieces)))
    })
}

/// Whether `ty` has floats with no integer of their width, or that are only stored themselves.
fn needs_words(c: &Code<'_, '_>, ty: Type) -> bool {
    let is_stored = c.consumer.lacking.support(c.module, ty) != Support::Full;
    c.module.is_float(ty) && (is_stored || !c.consumer.computes_with(c.width_of(ty)))
}

/// The bits of a scalar, in one or two integers.
fn pieces(c: &mut Code<'_, '_>, scalar: Value) -> Values {
    let (ty, word) = (c.ty(scalar), c.module.int_type(32));
    if !needs_words(c, ty) {
        return Values::from_elem(c.bits(scalar), 1);
    }
    if c.width_of(ty) == 64 {
        let pair = c.module.vector_type(word, 2);
        let pair = c.make(Op::Bitcast, pair, &[scalar]);
        return c.lanes(pair);
    }
    let lane = computed_type(c, ty);
    let (pair, zero) = (c.module.vector_type(lane, 2), c.module.const_zero(lane));
    let first = if lane == ty { scalar } else { c.make(Op::FConvert, lane, &[scalar]) };
    let pair = c.construct(pair, &[first, zero]);
    let bits = c.make(if lane == ty { Op::Bitcast } else { Glsl::PackHalf2x16 }, word, &[pair]);
    Values::from_elem(c.resize(bits, 16, false), 1)
}

/// The value of type `ty` with the bits of these integers.
fn join(c: &mut Code<'_, '_>, ty: Type, pieces: &[Value]) -> Value {
    if !needs_words(c, ty) {
        return c.join(ty, pieces);
    }
    let (element, len, word) = (c.module.scalar_of(ty), c.len(ty), c.module.int_type(32));
    let mut lanes = Values::new();
    if c.width_of(ty) == 64 {
        for words in c.repack(pieces, 32, 2 * len).chunks(2) {
            let pair = c.module.vector_type(word, 2);
            let pair = c.construct(pair, words);
            lanes.push(c.make(Op::Bitcast, element, &[pair]));
        }
        return c.assemble(ty, &lanes);
    }
    let lane = computed_type(c, element);
    for bits in c.repack(pieces, 16, len) {
        let (bits, pair) = (c.resize(bits, 32, false), c.module.vector_type(lane, 2));
        let pair =
            c.make(if lane == element { Op::Bitcast } else { Glsl::UnpackHalf2x16 }, pair, &[bits]);
        let first = c.lane(pair, 0);
        lanes.push(if lane == element { first } else { c.make(Op::FConvert, element, &[first]) });
    }
    c.assemble(ty, &lanes)
}

/// Computes in 32 bits whatever is done with a number that the shader may only store. The result is
/// narrowed again at once, so it is rounded or cut as before. Nothing may fold constants afterwards.
///
/// # Errors
/// If an instruction is malformed.
pub fn widen_stored(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let consumer = Consumer::new(module, options);
    if !consumer.lacking.has_stored() {
        return Ok(());
    }
    for func in module.definitions() {
        module.edit(func, |builder| widen_phis(&mut Code::new(builder, &consumer)))?;
        code::rewrite(module, func, &consumer, |c, inst| {
            // spirv-val takes even a name for a use that needs the capability.
            if c.func.insts.ty(inst).is_some_and(|ty| is_stored(c, ty)) {
                c.func.insts.set_name(inst, None);
            }
            widen(c, inst)
        })?;
    }
    Ok(())
}

fn is_stored(c: &Code<'_, '_>, ty: Type) -> bool {
    c.consumer.lacking.support(c.module, ty) == Support::Stored
}

/// The type that arithmetic on a `ty` is done in.
fn computed_type(c: &mut Code<'_, '_>, ty: Type) -> Type {
    if !is_stored(c, ty) {
        return ty;
    }
    let lane = if c.module.is_float(ty) { c.module.float_type(32) } else { c.module.int_type(32) };
    c.module.shaped_like(ty, lane)
}

fn conversion(module: &Module, ty: Type, signed: bool) -> Op {
    match (module.is_float(ty), signed) {
        (true, _) => Op::FConvert,
        (_, true) => Op::SConvert,
        _ => Op::UConvert,
    }
}

/// `value` in the type that it is computed in. A narrow constant would need the capability itself.
fn widened(c: &mut Code<'_, '_>, value: Value, signed: bool) -> Value {
    let ty = c.ty(value);
    let wide = computed_type(c, ty);
    if wide == ty {
        return value;
    }
    if value.inst().is_some() {
        return c.make(conversion(c.module, ty, signed), wide, &[value]);
    }
    if c.module.vector_len(ty).is_some() {
        let lanes: Values = c.lanes(value).into_iter().map(|it| widened(c, it, signed)).collect();
        return c.assemble(wide, &lanes);
    }
    let bits = match (c.module.int_value(value), c.module.signed_value(value)) {
        (Some(half), _) if c.module.is_float(ty) => {
            FloatFormat::HALF.convert(half, FloatFormat::SINGLE)
        }
        (_, Some(number)) if signed => number as u64,
        (number, _) => number.unwrap_or(0),
    };
    c.module.const_int(wide, bits)
}

/// Makes each narrow phi a conversion of a wide one.
fn widen_phis(c: &mut Code<'_, '_>) -> Result<()> {
    for block in c.func.layout.clone() {
        let (mut phis, mut conversions) = (c.func.phis(block).to_vec(), Vec::new());
        for phi in &mut phis {
            let (ty, mut incoming) = (c.ty((*phi).into()), c.func.insts.get(*phi).operands);
            if !is_stored(c, ty) {
                continue;
            }
            for pair in incoming.chunks_mut(2) {
                let (value, parent) = (pair.value(0)?, pair.block(1)?);
                let ending = c.func.take_ending(parent);
                c.move_to(parent);
                pair[0] = widened(c, value, false).into();
                c.func.blocks[parent].insts.extend(ending);
            }
            let (wide, op) = (computed_type(c, ty), conversion(c.module, ty, false));
            let new = c.create(Op::Phi, Some(wide), &incoming);
            c.func.insts.replace(*phi, op, Some(ty), &operands![new]);
            conversions.push(std::mem::replace(phi, new));
        }
        c.func.blocks[block].insts.splice(..phis.len(), [phis, conversions].concat());
    }
    Ok(())
}

fn widen(c: &mut Code<'_, '_>, inst: Inst) -> Result<Rewrite> {
    let Instruction { op, ty, mut operands } = c.func.insts.get(inst);
    let data =
        operands.iter().filter_map(|it| it.value()).filter(|&it| c.module.as_func(it).is_none());
    let types: Vec<_> = data.filter_map(|value| c.type_of(value).ok()).chain(ty).collect();
    let is_aggregate =
        |&ty: &Type| c.module.scalar_width(ty).is_none() && c.module.storage_class(ty).is_none();
    if op.is_debug_record()
        || !types.iter().any(|&ty| is_stored(c, ty))
        || types.iter().any(is_aggregate)
    {
        return Ok(Rewrite::Keep);
    }
    let has_constant = |index: usize| operands.get(index).is_some_and(|it| it.global().is_some());
    match op {
        Op::Store if has_constant(1) => {
            let (ty, wide) = (c.ty(operands.value(1)?), widened(c, operands.value(1)?, false));
            let narrow = c.make(conversion(c.module, ty, false), ty, &[wide]);
            c.func.insts.operands_mut(inst)[1] = narrow.into();
            return Ok(Rewrite::Keep);
        }
        Op::FConvert | Op::UConvert | Op::SConvert if has_constant(0) => {
            let wide = widened(c, operands.value(0)?, is_signed(op));
            return c.convert(op, ty.unwrap_or(types[0]), wide).map(Rewrite::Replace);
        }
        Op::Load | Op::Store | Op::FConvert | Op::UConvert | Op::SConvert => {
            return Ok(Rewrite::Keep);
        }
        _ => {}
    }
    let each = |operand: &Operand| {
        operand.value().map_or(*operand, |it| widened(c, it, is_signed(op)).into())
    };
    operands = operands.iter().map(each).collect::<OperandList>();
    let Some(ty) = ty.filter(|&ty| is_stored(c, ty)) else {
        c.func.insts.set_operands(inst, &operands);
        return Ok(Rewrite::Keep);
    };
    let wide = computed_type(c, ty);
    let result = c.remake(inst, op, wide, &operands);
    Ok(Rewrite::Replace(c.make(conversion(c.module, ty, false), ty, &[result])))
}

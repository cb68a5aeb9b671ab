//! SPIR-V allows more operations and types than OpenCL C has functions for. This restates each
//! such operation by those that it has, or that LLVM has.

mod groups;
mod products;

use rspv_ir::{
    Builder, Class, Inst, InstSet, Instruction, Module, Op, OpenCl, Operand, OperandList, Operands,
    Result, ReverseOptions, Rewrite, TargetEnv, Type, TypeKind, Value, operands,
};

/// Does that for the OpenCL C targets.
pub fn fit_to_opencl(module: &mut Module, options: &ReverseOptions) -> Result<()> {
    if options.target_env == TargetEnv::SpvIr {
        return Ok(());
    }
    for func in module.definitions() {
        let body = &module.functions[&func];
        let is_restated = |op| restatement(op).is_some();
        if body.body().any(|inst| is_restated(body.insts.op(inst))) {
            module.rewrite_where(func, is_restated, visit)?;
        }
    }
    Ok(())
}

/// One operation with a result. The instruction that it came from has the decorations.
#[derive(Clone)]
struct Operation {
    origin: Inst,
    op: Op,
    ty: Type,
    operands: OperandList,
}

/// Computes the result of an operation in another way, if it must.
type Restate = fn(&mut Builder<'_>, &Operation) -> Result<Option<Value>>;

#[inline(always)]
fn restatement(op: Op) -> Option<Restate> {
    Some(match op {
        Op::UMulExtended | Op::SMulExtended => products::extended,
        Op::Dot => products::float_dot,
        Op::SDot | Op::UDot | Op::SUDot => products::integer_dot,
        Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => products::integer_dot,
        Op::BitCount => bit_count,
        Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract => bit_field,
        Op::QuantizeToF16 => quantize,
        OpenCl::VloadHalf | OpenCl::VloadHalfn | OpenCl::VloadaHalfn => load_half,
        _ if op.set() == InstSet::OpenCl => precise_name(op).map(|_| approximation as Restate)?,
        _ if matches!(op.info()?.class, Class::Group | Class::NonUniform) => groups::restate,
        _ => return None,
    })
}

fn visit(b: &mut Builder<'_>, origin: Inst) -> Result<Rewrite> {
    let Some(restate) = restatement(b.func.insts.op(origin)) else {
        return Ok(Rewrite::Keep);
    };
    let Instruction { op, ty: Some(ty), operands } = b.func.insts.get(origin) else {
        return Ok(Rewrite::Keep);
    };
    Ok(restate(b, &Operation { origin, op, ty, operands })?.map_or(Rewrite::Keep, Rewrite::Replace))
}

impl Operation {
    fn value(&self, index: usize) -> Result<Value> {
        self.operands.value(index)
    }

    /// The same operation with another result type and one other operand.
    fn with(&self, ty: Type, index: usize, operand: Value) -> Operation {
        let mut new = Operation { ty, ..self.clone() };
        new.operands[index] = operand.into();
        new
    }

    /// Appends the operation, restated if need be.
    fn emit(&self, b: &mut Builder<'_>) -> Result<Value> {
        if let Some(restate) = restatement(self.op)
            && let Some(value) = restate(b, self)?
        {
            return Ok(value);
        }
        let inst = b.append(self.op, Some(self.ty), &self.operands);
        b.func.insts.copy_decorations(self.origin, inst);
        Ok(inst.into())
    }

    /// The operation with the result type `ty`, and then `conversion` to its own.
    fn by_way_of(&self, b: &mut Builder<'_>, ty: Type, conversion: Op) -> Result<Option<Value>> {
        if ty == self.ty {
            return Ok(None);
        }
        let result = Operation { ty, ..self.clone() }.emit(b)?;
        b.convert(conversion, self.ty, result).map(Some)
    }

    /// The operation with integers of `width` bits as its operands from `first` on.
    fn with_counts(&self, b: &mut Builder<'_>, first: usize, width: u32) -> Result<Option<Value>> {
        let mut new = self.clone();
        for operand in new.operands.iter_mut().skip(first) {
            if let Operand::Value(count) = operand {
                *count = resize(b, *count, width, false)?;
            }
        }
        (new.operands != self.operands).then(|| new.emit(b)).transpose()
    }
}

/// Each lane of an integer, extended or cut to `width` bits.
fn resize(b: &mut Builder<'_>, value: Value, width: u32, signed: bool) -> Result<Value> {
    let (shape, lane) = (b.type_of(value)?, b.module.int_type(width));
    let ty = b.module.shaped_like(shape, lane);
    match b.module.int_value(value) {
        _ if b.module.scalar_width(shape) == Some(width) => Ok(value),
        Some(known) if !signed => Ok(b.module.const_int(ty, known)),
        _ if b.module.vector_len(ty).is_some() => each_lane(b, ty, |b, index| {
            let lane = b.extract(value, index)?;
            resize(b, lane, width, signed)
        }),
        _ => b.convert(if signed { Op::SConvert } else { Op::UConvert }, ty, value),
    }
}

/// The vector of type `ty` whose lanes `lane` computes from their indices.
fn each_lane(
    b: &mut Builder<'_>,
    ty: Type,
    mut lane: impl FnMut(&mut Builder<'_>, u32) -> Result<Value>,
) -> Result<Value> {
    let lanes = (0..b.module.vector_len(ty).unwrap_or(0)).map(|index| lane(b, index));
    let lanes = lanes.collect::<Result<Vec<_>>>()?;
    Ok(b.construct(ty, &lanes))
}

fn bit_count(b: &mut Builder<'_>, it: &Operation) -> Result<Option<Value>> {
    let own = b.type_of(it.value(0)?)?;
    let is_same = b.module.scalar_width(own) == b.module.scalar_width(it.ty);
    it.by_way_of(b, if is_same { it.ty } else { own }, Op::UConvert)
}

fn bit_field(b: &mut Builder<'_>, it: &Operation) -> Result<Option<Value>> {
    it.with_counts(b, it.operands.len().saturating_sub(2), 32)
}

fn load_half(b: &mut Builder<'_>, it: &Operation) -> Result<Option<Value>> {
    let float = b.module.float_type(32);
    let floats = b.module.shaped_like(it.ty, float);
    it.by_way_of(b, floats, Op::FConvert)
}

/// What is too small for a normal half becomes a zero of its sign.
fn quantize(b: &mut Builder<'_>, it: &Operation) -> Result<Option<Value>> {
    const LEAST_NORMAL: f32 = 1.0 / 16384.0;
    let (value, half) = (it.value(0)?, b.module.float_type(16));
    let halves = b.module.shaped_like(it.ty, half);
    let narrow = b.convert(Op::FConvert, halves, value)?;
    let rounded = b.convert(Op::FConvert, it.ty, narrow)?;
    let [above, below, zero] = [LEAST_NORMAL, -LEAST_NORMAL, 0.0]
        .map(|bound| b.module.const_int(it.ty, bound.to_bits().into()));
    let (under, over) = (
        b.compare(Op::FOrdLessThan, rounded, above)?,
        b.compare(Op::FOrdGreaterThan, rounded, below)?,
    );
    let (is_tiny, flushed) =
        (b.binary(Op::LogicalAnd, under, over)?, b.binary(Op::FMul, rounded, zero)?);
    b.select(is_tiny, flushed, rounded).map(Some)
}

/// The name of the precise function that `op` approximates.
fn precise_name(op: Op) -> Option<&'static str> {
    let name = op.name()?;
    ["native_", "half_", "fast_"].iter().find_map(|prefix| name.strip_prefix(prefix))
}

/// OpenCL C approximates only for `float`.
fn approximation(b: &mut Builder<'_>, it: &Operation) -> Result<Option<Value>> {
    let (value, mut new) = (it.value(0)?, it.clone());
    let one = match b.module.kind(b.module.scalar_of(it.ty)) {
        TypeKind::Float { width: 16, encoding: None } => 0x3c00,
        TypeKind::Float { width: 64, .. } => 1f64.to_bits(),
        _ => return Ok(None),
    };
    let name = precise_name(it.op).unwrap_or_default();
    new.op = InstSet::OpenCl.op_named(name).unwrap_or(Op::FDiv);
    if name == "recip" {
        new.operands = operands![b.module.const_int(it.ty, one), value][..].into();
    }
    new.emit(b).map(Some)
}

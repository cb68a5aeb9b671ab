//! `SPV_KHR_bfloat16` lets a `bfloat` be moved and converted, and no more. Without Intel's extension for
//! its arithmetic, that is done on floats.
//!
//! A float has over twice the digits, so a sum, product, quotient or root that is rounded to a float
//! and then to a `bfloat` is the correctly rounded one. Only `fma` needs more.

use rspv_ir::{
    Access, Class, Decoration, Error, Extension, FPEncoding, ForwardOptions, Function, Inst,
    InstSet, Instruction, Module, Op, OpenCl, Operand, OperandList, Operands, Result, Rewrite,
    Type, Value, operands,
};

use super::Consumer;
use super::code::{self, Code};

const SIGN: u32 = 0x8000;

pub(super) fn widen(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    let bfloat = module.interned(Op::TypeFloat, None, &operands![16, FPEncoding::BFloat16KHR.0]);
    let Some(bfloat) = bfloat.filter(|_| !options.allows(Extension::SPV_INTEL_bfloat16_arithmetic))
    else {
        return Ok(());
    };
    let (consumer, bfloat) = (Consumer::new(module, options), Type(bfloat));
    module.definitions().into_iter().try_for_each(|func| {
        code::rewrite(module, func, &consumer, |c, inst| {
            match computes(c.module, c.func, inst, bfloat) {
                true => compute(c, inst, bfloat).map(Rewrite::Replace),
                false => Ok(Rewrite::Keep),
            }
        })
    })
}

/// Whether `inst` computes with a `bfloat` in a way that `SPV_KHR_bfloat16` has no capability for.
fn computes(module: &Module, body: &Function, inst: Inst, bfloat: Type) -> bool {
    let op = body.insts.op(inst);
    let types = body.insts.operands(inst).iter().filter_map(|it| body.type_of(module, it.value()?));
    let class = op.info().map(|info| info.class);
    let is_on_numbers = matches!(class, Some(Class::Arithmetic | Class::RelationalAndLogical))
        || op.set() == InstSet::OpenCl && !moves_memory(op);
    is_on_numbers
        && !matches!(
            op,
            Op::Select
                | Op::Dot
                | OpenCl::Nan
                | OpenCl::Printf
                | OpenCl::Shuffle
                | OpenCl::Shuffle2
        )
        && types.chain(body.insts.ty(inst)).any(|ty| module.scalar_of(ty) == bfloat)
}

fn moves_memory(op: Op) -> bool {
    op.name().is_some_and(|name| name.starts_with("vload") || name.starts_with("vstore"))
}

fn compute(c: &mut Code<'_, '_>, inst: Inst, bfloat: Type) -> Result<Value> {
    let (Instruction { op, operands, .. }, ty) = (c.func.insts.get(inst), c.ty(inst.into()));
    match op {
        Op::FNegate | OpenCl::Fabs | OpenCl::Copysign => return with_sign(c, op, &operands),
        // These depend on the number of digits, or of bits.
        OpenCl::Nextafter | OpenCl::Fract | OpenCl::Select | OpenCl::Bitselect => {
            return Err(Error::requires(
                Extension::SPV_INTEL_bfloat16_arithmetic,
                "this function of a bfloat",
            ));
        }
        _ => {}
    }
    let float = c.module.float_type(32);
    let wider = |c: &mut Code<'_, '_>, ty| {
        if c.module.scalar_of(ty) == bfloat { c.module.shaped_like(ty, float) } else { ty }
    };
    let mut wide = OperandList::new();
    for value in operands.iter().filter_map(|it| it.value()) {
        let own = c.ty(value);
        let ty = wider(c, own);
        wide.push(c.convert(Op::FConvert, ty, value)?.into());
    }
    let wide_type = wider(c, ty);
    // These write a second result through their last operand.
    let second = matches!(op, OpenCl::Modf | OpenCl::Sincos).then(|| c.local(wide_type, None));
    second.into_iter().for_each(|variable| wide[1] = variable.into());
    // The conversion does the rounding that was asked for.
    let rounding = c.func.insts.decoration_word(inst, Decoration::FPRoundingMode);
    c.func.insts.retain_decorations(inst, |decor| decor.kind != Decoration::FPRoundingMode);
    let result = match op {
        OpenCl::Fma | Op::FmaKHR => fuse(c, op, [wide.value(0)?, wide.value(1)?, wide.value(2)?])?,
        _ => c.remake(inst, op, wide_type, &wide),
    };
    if let Some(variable) = second {
        let value = c.load(wide_type, variable, Access::new(0, false))?;
        let value = c.convert(Op::FConvert, ty, value)?;
        c.store(operands.value(1)?, value, Access::new(0, false))?;
    }
    let result = c.convert(Op::FConvert, ty, result)?;
    Ok(rounding
        .map_or(result, |mode| c.decorated(result, Decoration::FPRoundingMode, &operands![mode])))
}

/// These change one bit, even of a NaN.
fn with_sign(c: &mut Code<'_, '_>, op: Op, operands: &[Operand]) -> Result<Value> {
    let (ty, bits) = (c.ty(operands.value(0)?), c.bits(operands.value(0)?));
    let bits = match op {
        Op::FNegate => c.xor(bits, SIGN),
        OpenCl::Fabs => c.and(bits, SIGN - 1),
        _ => {
            let other = c.bits(operands.value(1)?);
            let (size, sign) = (c.and(bits, SIGN - 1), c.and(other, SIGN));
            c.or(size, sign)
        }
    };
    Ok(c.with_bits(ty, bits))
}

/// `x * y + z` as a float that is odd if it is inexact, so that it is never taken for a tie.
fn fuse(c: &mut Code<'_, '_>, op: Op, [x, y, z]: [Value; 3]) -> Result<Value> {
    let ty = c.ty(x);
    let sum = c.make(op, ty, &[x, y, z]);
    // The product is exact, so the sum less its larger term is too, and then so is the error.
    let product = c.op(Op::FMul, x, y);
    let sizes = [product, z].map(|term| c.unary(OpenCl::Fabs, term));
    let is_smaller = c.test(Op::FOrdLessThan, sizes[0], sizes[1]);
    let (larger, smaller) = (c.choose(is_smaller, z, product), c.choose(is_smaller, product, z));
    let taken = c.op(Op::FSub, sum, larger);
    let error = c.op(Op::FSub, smaller, taken);
    let (zero, bits, error_bits) = (c.module.const_zero(ty), c.bits(sum), c.bits(error));
    let is_inexact = c.test(Op::FOrdNotEqual, error, zero);
    let signs = c.xor(bits, error_bits);
    let is_too_large = c.lshr(signs, 31);
    let truncated = c.sub(bits, is_too_large);
    let odd = c.or(truncated, 1);
    let bits = c.choose(is_inexact, odd, bits);
    Ok(c.with_bits(ty, bits))
}

//! Under `ArithmeticPoisonKHR` a division that fails gives poison. In LLVM it is undefined
//! behaviour, so it must divide by something else.

use rspv_ir::{
    Builder, Capability, Function, Inst, Llvm, Module, Op, Operands, Result, ReverseOptions,
    Rewrite, Value, operands,
};

/// Makes each division that would fail one by 1, in a module that has that mode.
pub fn guard_divisions(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    // The capability demands the mode of every kernel, also of those that a library is linked to.
    if !module.capabilities.contains(&Capability::PoisonFreezeKHR) {
        return Ok(());
    }
    module.definitions().into_iter().try_for_each(|func| {
        module.rewrite(func, |b, inst| {
            if let Some(signed) = signedness(b.func.insts.op(inst)) {
                guard(b, inst, signed)?;
            }
            Ok(Rewrite::Keep)
        })
    })
}

fn signedness(op: Op) -> Option<bool> {
    match op {
        Op::UDiv | Op::UMod => Some(false),
        Op::SDiv | Op::SRem | Op::SMod => Some(true),
        _ => None,
    }
}

fn guard(b: &mut Builder<'_>, inst: Inst, signed: bool) -> Result<()> {
    let operands = b.func.insts.operands(inst);
    let (mut dividend, divisor) = (operands.value(0)?, operands.value(1)?);
    let ty = b.type_of(divisor)?;
    let Some(width) =
        b.module.scalar_width(ty).filter(|_| !is_safe(b.module, b.func, divisor, signed))
    else {
        return Ok(());
    };
    let divisor = b.emit(Llvm::Freeze, ty, &operands![divisor]);
    let [minus_one, zero, one] = [-1, 0, 1].map(|number| b.module.const_signed(ty, number));
    let mut fails = b.compare(Op::IEqual, divisor, zero)?;
    if signed {
        let mut bits = vec![0; width.div_ceil(64) as usize];
        bits.last_mut().into_iter().for_each(|top| *top = 1 << ((width - 1) % 64));
        let (own, least) = (b.type_of(dividend)?, b.module.const_bits(ty, &bits));
        dividend = b.emit(Llvm::Freeze, own, &operands![dividend]);
        let is_least = b.compare(Op::IEqual, dividend, least)?;
        let negates = b.compare(Op::IEqual, divisor, minus_one)?;
        let overflows = b.binary(Op::LogicalAnd, is_least, negates)?;
        fails = b.binary(Op::LogicalOr, fails, overflows)?;
    }
    let divisor = b.select(fails, one, divisor)?;
    b.func.insts.set_operands(inst, &operands![dividend, divisor]);
    Ok(())
}

/// Whether `divisor` is a constant by which every division succeeds.
fn is_safe(module: &Module, body: &Function, divisor: Value, signed: bool) -> bool {
    match body.definition(module, divisor) {
        (Op::ConstantComposite, lanes) => lanes
            .iter()
            .all(|lane| lane.value().is_some_and(|lane| is_safe(module, body, lane, signed))),
        _ => module.signed_value(divisor).is_some_and(|it| it != 0 && !(signed && it == -1)),
    }
}

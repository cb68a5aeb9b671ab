//! The constrained and the vector-predicated forms of plain operations.

use super::masked::{self, Places};
use super::{Call, evaluate, maths, vector};
use crate::forward::legalise::code::{Code, Values};
use rspv_ir::{Access, Decoration, Extension, FPRoundingMode, Llvm, Op, Result, Value};

fn values(call: &Call) -> Values {
    call.operands.iter().filter_map(|operand| operand.value()).collect()
}

fn first_text<'a>(c: &'a Code<'_, '_>, call: &Call) -> Option<&'a str> {
    Some(c.module.text(call.operands.iter().find_map(|operand| operand.text())?))
}

/// The call's rounding mode, if it names one that SPIR-V has.
pub(super) fn rounding_mode(c: &Code<'_, '_>, call: &Call) -> Option<FPRoundingMode> {
    Some(match first_text(c, call)? {
        "round.tonearest" => FPRoundingMode::RTE,
        "round.towardzero" => FPRoundingMode::RTZ,
        "round.upward" => FPRoundingMode::RTP,
        "round.downward" => FPRoundingMode::RTN,
        _ => return None,
    })
}

/// A device raises no exceptions, and the rounding mode only says what the current one is. It is
/// kept on the instructions that can have one of their own.
pub(super) fn constrained(c: &mut Code<'_, '_>, call: &Call, plain: Op) -> Result<Value> {
    if plain == Llvm::FMulAdd {
        return maths::multiply_then_add(c, call);
    }
    let result = evaluate(c, &call.with(plain, call.ty, &values(call)))?;
    let can_round = match plain {
        Op::FConvert | Op::ConvertSToF | Op::ConvertUToF => c.module.target.has_conversion_modes,
        Op::FDiv | Llvm::Sqrt => c.consumer.allows(Extension::SPV_INTEL_rounded_divide_sqrt),
        _ => false,
    };
    Ok(match rounding_mode(c, call).filter(|_| can_round) {
        Some(mode) => c.decorated(result, Decoration::FPRoundingMode, &[mode.0.into()]),
        None => result,
    })
}

/// The lanes that `mask` has among the first `length`.
fn active(c: &mut Code<'_, '_>, mask: Value, length: Value) -> Result<Value> {
    let ty = c.ty(mask);
    c.tabulate(ty, |c, index| {
        let (inside, lane) = (c.test(Op::UGreaterThan, length, index), c.lane(mask, index));
        Ok(c.and(inside, lane))
    })
}

/// The result is undefined in inactive lanes, so these may compute anything that does not trap.
pub(super) fn predicated(c: &mut Code<'_, '_>, call: &Call, plain: Op) -> Result<Value> {
    let all = values(call);
    let (arguments, mask, length) = match *all {
        [ref arguments @ .., _] if plain == Op::Select => {
            return Ok(call.becomes(c, plain, arguments));
        }
        [ref arguments @ .., mask, length] => (arguments, mask, length),
        _ => return Err(call.refuse("without a mask and a length")),
    };
    match (plain, arguments) {
        (Llvm::FCmp, _) => compare(c, call, true),
        (Op::SDiv | Op::UDiv | Op::SRem | Op::UMod, &[dividend, divisor]) => {
            let active = active(c, mask, length)?;
            let divisor = c.choose(active, divisor, 1);
            Ok(c.op(plain, dividend, divisor))
        }
        (Llvm::CttzElts, &[lanes, _]) => {
            let (active, set) = (active(c, mask, length)?, c.ne(lanes, 0));
            let (set, none) = (c.and(set, active), c.resize(length, c.width_of(call.ty), false));
            Ok(vector::first_set(c, set, none))
        }
        (_, &[start, lanes]) if let Some(op) = vector::reducer(plain) => {
            let active = active(c, mask, length)?;
            c.lanes(lanes).into_iter().zip(c.lanes(active)).try_fold(
                start,
                |sum, (lane, active)| {
                    let more = evaluate(c, &call.with(op, call.ty, &[sum, lane]))?;
                    Ok(c.choose(active, more, sum))
                },
            )
        }
        _ => evaluate(c, &call.with(plain, call.ty, arguments)),
    }
}

/// The members of the two families that have no plain operation.
pub(super) fn irregular(c: &mut Code<'_, '_>, call: &Call) -> Result<Option<Value>> {
    let (fill, access) = (c.module.undef(call.ty), Access::new(call.alignment(0), false));
    let (places, mask, length, stored) = match (call.op, &*values(call)) {
        (Llvm::FCmp | Llvm::VpICmp, _) => return compare(c, call, call.op == Llvm::FCmp).map(Some),
        (Llvm::VpMerge, &[mask, yes, no, length]) => {
            let active = active(c, mask, length)?;
            return Ok(Some(c.choose(active, yes, no)));
        }
        (Llvm::VpReverse | Llvm::VpSplice, _) => return permute(c, call).map(Some),
        (Llvm::VpLoad, &[base, mask, length]) => (Places::Row(base), mask, length, None),
        (Llvm::VpGather, &[pointers, mask, length]) => {
            (Places::Scattered(pointers), mask, length, None)
        }
        (Llvm::VpStridedLoad, &[base, stride, mask, length]) => {
            (Places::Strided(base, stride), mask, length, None)
        }
        (Llvm::VpStore, &[value, base, mask, length]) => {
            (Places::Row(base), mask, length, Some(value))
        }
        (Llvm::VpScatter, &[value, pointers, mask, length]) => {
            (Places::Scattered(pointers), mask, length, Some(value))
        }
        (Llvm::VpStridedStore, &[value, base, stride, mask, length]) => {
            (Places::Strided(base, stride), mask, length, Some(value))
        }
        _ => return Err(call.refuse("with these operands")),
    };
    let mask = active(c, mask, length)?;
    match stored {
        Some(value) => masked::store(c, places, mask, value, access),
        None => masked::load(c, places, mask, fill, access),
    }
}

/// Reverses the active lanes of a vector, or splices those of two.
fn permute(c: &mut Code<'_, '_>, call: &Call) -> Result<Value> {
    let [first, second, third] = call.args()?;
    let lanes = c.lanes(first);
    c.reserve(4 * (lanes.len() as u64).pow(2))?;
    if call.op == Llvm::VpReverse {
        return c.tabulate(call.ty, |c, index| {
            let mirrored = c.sub(third, index + 1);
            Ok(c.pick(&lanes, mirrored, lanes[0]))
        });
    }
    let (more, length, backwards) = (c.lanes(second), call.arg(4)?, c.slt(third, 0));
    let origin = c.choose(backwards, length, 0);
    let start = c.add(origin, third);
    c.tabulate(call.ty, |c, index| {
        let at = c.add(start, index);
        let (in_first, further) = (c.ult(at, length), c.sub(at, length));
        let (early, late) = (c.pick(&lanes, at, lanes[0]), c.pick(&more, further, lanes[0]));
        Ok(c.choose(in_first, early, late))
    })
}

/// A comparison whose predicate is a string.
fn compare(c: &mut Code<'_, '_>, call: &Call, float: bool) -> Result<Value> {
    let op = match (first_text(c, call).unwrap_or_default(), float) {
        ("eq", false) => Op::IEqual,
        ("ne", false) => Op::INotEqual,
        ("ugt", false) => Op::UGreaterThan,
        ("uge", false) => Op::UGreaterThanEqual,
        ("ult", false) => Op::ULessThan,
        ("ule", false) => Op::ULessThanEqual,
        ("sgt", false) => Op::SGreaterThan,
        ("sge", false) => Op::SGreaterThanEqual,
        ("slt", false) => Op::SLessThan,
        ("sle", false) => Op::SLessThanEqual,
        ("oeq", true) => Op::FOrdEqual,
        ("one", true) => Op::FOrdNotEqual,
        ("ogt", true) => Op::FOrdGreaterThan,
        ("oge", true) => Op::FOrdGreaterThanEqual,
        ("olt", true) => Op::FOrdLessThan,
        ("ole", true) => Op::FOrdLessThanEqual,
        ("ord", true) => Op::Ordered,
        ("ueq", true) => Op::FUnordEqual,
        ("une", true) => Op::FUnordNotEqual,
        ("ugt", true) => Op::FUnordGreaterThan,
        ("uge", true) => Op::FUnordGreaterThanEqual,
        ("ult", true) => Op::FUnordLessThan,
        ("ule", true) => Op::FUnordLessThanEqual,
        ("uno", true) => Op::Unordered,
        _ => return Err(call.refuse("for this predicate")),
    };
    Ok(call.becomes(c, op, &call.args::<2>()?))
}

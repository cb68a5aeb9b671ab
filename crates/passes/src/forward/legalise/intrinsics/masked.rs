//! Vector loads and stores that touch only some lanes, or lanes that lie apart.

use super::{Call, evaluate};
use crate::forward::legalise::code::Code;
use rspv_ir::{Access, Extension, Layouts, Llvm, Op, Result, Type, Value, operands};

/// Where the lanes of a vector are in memory.
#[derive(Clone, Copy)]
pub(super) enum Places {
    /// Each at its own pointer.
    Scattered(Value),
    /// One after another.
    Row(Value),
    /// The active ones one after another.
    Packed(Value),
    /// A number of bytes apart.
    Strided(Value, Value),
    /// In columns of `rows` lanes, which start `stride` elements apart.
    Columns { base: Value, stride: Value, rows: u32 },
}

pub(super) fn expand(c: &mut Code<'_, '_>, call: &Call) -> Result<Option<Value>> {
    let [first, second, third] = call.args()?;
    let (align, all) = (call.alignment(0), c.module.const_bool(true));
    let access = Access::new(align, false);
    let is_native = c.consumer.allows(Extension::SPV_INTEL_masked_gather_scatter);
    let is_native = is_native
        && [first, second, third].into_iter().all(|value| {
            let ty = c.ty(value);
            !c.consumer.lacks_vector(c.module, ty)
        });
    match call.op {
        Llvm::MaskedGather if is_native => {
            let pointers = c.pointer_to(first, c.module.scalar_of(call.ty))?;
            Ok(Some(c.emit(
                Op::MaskedGatherINTEL,
                call.ty,
                &operands![pointers, align, second, third],
            )))
        }
        Llvm::MaskedScatter if is_native => {
            let ty = c.ty(first);
            let pointers = c.pointer_to(second, c.module.scalar_of(ty))?;
            c.effect(Op::MaskedScatterINTEL, &operands![first, pointers, align, third]);
            Ok(None)
        }
        Llvm::MaskedLoad => load(c, Places::Row(first), second, third, access),
        Llvm::MaskedGather => load(c, Places::Scattered(first), second, third, access),
        Llvm::MaskedExpandLoad => load(c, Places::Packed(first), second, third, access),
        Llvm::MaskedStore => store(c, Places::Row(second), third, first, access),
        Llvm::MaskedScatter => store(c, Places::Scattered(second), third, first, access),
        Llvm::MaskedCompressStore => store(c, Places::Packed(second), third, first, access),
        Llvm::MatrixColumnMajorLoad => {
            let places =
                Places::Columns { base: first, stride: second, rows: call.immediate(c, 3)? };
            let (fill, access) =
                (c.module.undef(call.ty), Access::new(align, call.immediate(c, 2)? == 1));
            load(c, places, all, fill, access)
        }
        Llvm::MatrixColumnMajorStore => {
            let places =
                Places::Columns { base: second, stride: third, rows: call.immediate(c, 4)? };
            store(c, places, all, first, Access::new(align, call.immediate(c, 3)? == 1))
        }
        _ => histogram(c, call, access),
    }
}

pub(super) fn load(
    c: &mut Code<'_, '_>,
    places: Places,
    mask: Value,
    fill: Value,
    access: Access,
) -> Result<Option<Value>> {
    let ty = c.ty(fill);
    let mut walk = Walk::new(c, places, ty, access)?;
    let loaded = c.tabulate(ty, |c, index| {
        let (active, fill) = (c.lane(mask, index), c.lane(fill, index));
        let place = walk.next(c, index, active)?;
        let lane =
            c.when(active, Some(fill), |c| c.load(walk.element, place, walk.access).map(Some))?;
        Ok(lane.unwrap_or(fill))
    });
    loaded.map(Some)
}

pub(super) fn store(
    c: &mut Code<'_, '_>,
    places: Places,
    mask: Value,
    value: Value,
    access: Access,
) -> Result<Option<Value>> {
    let ty = c.ty(value);
    let mut walk = Walk::new(c, places, ty, access)?;
    for index in 0..c.len(ty) {
        let (active, lane) = (c.lane(mask, index), c.lane(value, index));
        let place = walk.next(c, index, active)?;
        c.when(active, None, |c| c.store(place, lane, walk.access).map(|()| None))?;
    }
    Ok(None)
}

fn histogram(c: &mut Code<'_, '_>, call: &Call, access: Access) -> Result<Option<Value>> {
    let [pointers, operand, mask] = call.args()?;
    let op = match call.op {
        Llvm::HistogramAdd => Op::IAdd,
        Llvm::HistogramUAddSat => Llvm::UAddSat,
        Llvm::HistogramUMax => Llvm::UMax,
        _ => Llvm::UMin,
    };
    let ty = c.ty(operand);
    for (place, active) in c.lanes(pointers).into_iter().zip(c.lanes(mask)) {
        c.when(active, None, |c| {
            let old = c.load(ty, place, access)?;
            let new = evaluate(c, &call.with(op, ty, &[old, operand]))?;
            c.store(place, new, access).map(|()| None)
        })?;
    }
    Ok(None)
}

/// Gives the address of each lane in turn.
struct Walk {
    places: Places,
    element: Type,
    access: Access,
}

impl Walk {
    fn new(c: &mut Code<'_, '_>, places: Places, ty: Type, access: Access) -> Result<Walk> {
        let element = c.module.scalar_of(ty);
        let size = Layouts::default().size(c.module, element).unwrap_or_default();
        let access = match places {
            Places::Scattered(_) | Places::Strided(..) => access,
            _ if size * 8 == c.width_of(ty).into() => access.at(size),
            _ => {
                let message =
                    "A masked access to lanes that are packed in memory has no translation";
                return Err(rspv_ir::Error::unsupported(message));
            }
        };
        Ok(Walk { places, element, access })
    }

    fn next(&mut self, c: &mut Code<'_, '_>, index: u32, active: Value) -> Result<Value> {
        let mut times = |factor: Value, signed, count: u32| {
            let factor = c.pointer_wide(factor, signed);
            c.mul(factor, count)
        };
        let (base, unit, offset) = match self.places {
            Places::Scattered(pointers) => return Ok(c.lane(pointers, index)),
            Places::Row(base) => (base, self.element, c.size(index.into())),
            Places::Strided(base, stride) => {
                let offset = times(stride, true, index);
                (base, c.module.int_type(8), offset)
            }
            Places::Columns { base, stride, rows } => {
                let column = times(stride, false, index / rows.max(1));
                (base, self.element, c.add(column, index % rows.max(1)))
            }
            Places::Packed(place) => {
                let taken = c.pointer_wide(active, false);
                self.places = Places::Packed(c.step(place, self.element, taken, false)?);
                return Ok(place);
            }
        };
        c.step(base, unit, offset, false)
    }
}

//! `cl_khr_extended_bit_ops` where `SPV_KHR_bit_instructions` is not allowed: shifts and masks do
//! its work. With the extension, these functions are rows of `plain`.

use rspv_ir::{Extension, Llvm, Op, Result, Value, operands};

use super::{Family, never_raises};
use crate::lower::{Call, Declaration, Lowering, lowering};

pub const FAMILY: Family = Family { lower, raise: never_raises, is_opencl: false };

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    if declaration.options.allows(Extension::SPV_KHR_bit_instructions)
        || !declaration.module.is_int(declaration.ty)
    {
        return None;
    }
    match declaration.opencl_name()? {
        "bit_reverse" => lowering(|call| {
            Ok(call.emit(Llvm::BitReverse, Some(call.ty), &operands![call.arg(0)?]))
        }),
        "bitfield_extract_signed" => lowering(|call| extract(call, Op::ShiftRightArithmetic)),
        "bitfield_extract_unsigned" => lowering(|call| extract(call, Op::ShiftRightLogical)),
        "bitfield_insert" => lowering(insert),
        _ => None,
    }
}

/// A field's place, in each lane of the result's type.
struct Field {
    offset: Value,
    /// How many bits of the type the field leaves over.
    spare: Value,
    /// Whether it has no bits. A shift by `spare` is then undefined.
    is_empty: Value,
}

impl Field {
    /// Reads the offset and the count from argument `first` on.
    fn from_arguments(call: &mut Call<'_, '_>, first: usize) -> Result<Field> {
        let (ty, arguments) = (call.ty, [call.arg(first)?, call.arg(first + 1)?]);
        let b = &mut *call.b;
        let [offset, count] = arguments.map(|number| {
            let lane = b.convert(Op::UConvert, b.module.scalar_of(ty), number);
            lane.map(|lane| b.splat(ty, lane))
        });
        let (offset, count, zero) = (offset?, count?, b.module.const_zero(ty));
        let width = b.module.const_int(ty, b.module.scalar_width(ty).unwrap_or(0).into());
        Ok(Field {
            offset,
            spare: b.binary(Op::ISub, width, count)?,
            is_empty: b.compare(Op::IEqual, count, zero)?,
        })
    }
}

fn extract(call: &mut Call<'_, '_>, shift_right: Op) -> Result<Value> {
    let (base, field, zero) =
        (call.arg(0)?, Field::from_arguments(call, 1)?, call.b.module.const_zero(call.ty));
    let above = call.b.binary(Op::ISub, field.spare, field.offset)?;
    let at_top = call.b.binary(Op::ShiftLeftLogical, base, above)?;
    let extracted = call.b.binary(shift_right, at_top, field.spare)?;
    call.b.select(field.is_empty, zero, extracted)
}

fn insert(call: &mut Call<'_, '_>) -> Result<Value> {
    let (base, inserted, field) = (call.arg(0)?, call.arg(1)?, Field::from_arguments(call, 2)?);
    let (ones, b) = (call.b.module.const_signed(call.ty, -1), &mut *call.b);
    let mask = b.binary(Op::ShiftRightLogical, ones, field.spare)?;
    let mask = b.binary(Op::ShiftLeftLogical, mask, field.offset)?;
    let moved = b.binary(Op::ShiftLeftLogical, inserted, field.offset)?;
    let differences = b.binary(Op::BitwiseXor, base, moved)?;
    let changes = b.binary(Op::BitwiseAnd, differences, mask)?;
    let changed = b.binary(Op::BitwiseXor, base, changes)?;
    b.select(field.is_empty, base, changed)
}

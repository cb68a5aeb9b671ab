//! `cl_intel_bfloat16_conversions`, where a bfloat16 is held in a `ushort`.

use rspv_ir::{Op, Result, Value};

use super::{Family, lanes_suffix};
use crate::lower::{Declaration, Lowering, lowering};
use crate::raise::Param::Unsigned;
use crate::raise::{Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

/// Each function's name, around its two lane counts.
const FUNCTIONS: [(Op, [&str; 2]); 2] = [
    (Op::ConvertFToBF16INTEL, ["intel_convert_bfloat16", "_as_ushort"]),
    (Op::ConvertBF16ToFINTEL, ["intel_convert_as_bfloat16", "_float"]),
];

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.opencl_name()?;
    FUNCTIONS.iter().find_map(|&(op, [start, end])| {
        let (count, again) = name.strip_prefix(start)?.split_once(end)?;
        let lanes = lanes_suffix(count).filter(|_| count == again)?;
        lowering(move |call| match call.b.module.vector_len(call.ty) == lanes {
            true => call.forward(op),
            false => {
                Err(call.error("The result does not have as many components as the name says"))
            }
        })
    })
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let Some(&(_, [start, end])) = FUNCTIONS.iter().find(|&&(op, _)| op == raising.op) else {
        return Ok(None);
    };
    let lanes = raising.b.module.vector_len(raising.ty);
    raising.forward(callee![start, lanes, end, lanes].spelled(&[Unsigned])).map(Some)
}

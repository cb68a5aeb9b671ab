//! `cl_intel_bfloat16_conversions`, where a bfloat16 is held in a `ushort`.

use rspv_ir::{Error, Op, Result, Value};

use super::{Family, lanes_suffix};
use crate::lower::{Declaration, Lowering, lowering};
use crate::raise::{Raising, callee};

pub const FAMILY: Family = Family {
    lower,
    raise,
    is_opencl: true,
};

/// Each function's name around its two lane counts, its name in messages, and its types.
const FUNCTIONS: [(Op, [&str; 2], [&str; 2], [&str; 2]); 2] = [
    (
        Op::ConvertFToBF16INTEL,
        ["intel_convert_bfloat16", "_as_ushort"],
        ["ConvertBFloat16", "AsUShort"],
        ["i16", "float"],
    ),
    (
        Op::ConvertBF16ToFINTEL,
        ["intel_convert_as_bfloat16", "_float"],
        ["ConvertAsBFloat16", "Float"],
        ["float", "i16"],
    ),
];

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let (name, module) = (declaration.opencl_name()?, declaration.module);
    FUNCTIONS
        .iter()
        .find_map(|&(op, [start, end], [head, tail], [result, source])| {
            let (count, again) = name.strip_prefix(start)?.split_once(end)?;
            let lanes = lanes_suffix(count).filter(|_| count == again)?;
            let types = [
                (declaration.ty, result),
                (*declaration.types.first()?, source),
            ];
            let has_element = |&(ty, name): &(_, &str)| match name {
                "float" => module.is_float(ty) && module.scalar_width(ty) == Some(32),
                _ => module.is_int(ty) && module.scalar_width(ty) == Some(16),
            };
            let is_matrix = module.type_op(declaration.ty) == Op::TypeCooperativeMatrixKHR;
            let has_lanes = types.iter().all(|&(ty, _)| module.vector_len(ty) == lanes);
            let fault = match (types.iter().all(has_element), lanes) {
                (has_elements, _) if is_matrix || has_elements && has_lanes => {
                    return lowering(move |call| call.forward(op));
                }
                (_, None) => format!("Op{head}{tail} must be of {result} and take {source}"),
                (false, _) => {
                    format!("Op{head}N{tail}N must be of <N x {result}> and take <N x {source}>")
                }
                (true, Some(n)) => format!(
                    "{head}{n}{tail}{n} must be of <{n} x {result}> and take <{n} x {source}>"
                ),
            };
            lowering(move |_| Err(Error::unsupported(&fault)))
        })
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let Some(&(_, [start, end], ..)) = FUNCTIONS.iter().find(|&&(op, ..)| op == raising.op) else {
        return Ok(None);
    };
    let lanes = raising.b.module.vector_len(raising.ty);
    raising.forward(callee![start, lanes, end, lanes]).map(Some)
}

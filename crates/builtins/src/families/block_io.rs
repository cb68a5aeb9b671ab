//! Intel's block reads and writes of buffers and images by a sub-group.

use rspv_ir::{Op, Result, Value};

use super::{Family, lanes_suffix};
use crate::CType;
use crate::lower::{Declaration, Lowering, lowering};
use crate::raise::{Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

const PREFIX: &str = "intel_sub_group_";

/// Each function's stem, operation, number of arguments and spelling.
const FUNCTIONS: [(&str, Op, usize, &str); 6] = [
    ("block_read", Op::SubgroupBlockReadINTEL, 1, "K"),
    ("block_read", Op::SubgroupImageBlockReadINTEL, 2, "s"),
    ("block_write", Op::SubgroupBlockWriteINTEL, 2, "u"),
    ("block_write", Op::SubgroupImageBlockWriteINTEL, 3, "ssu"),
    ("media_block_read", Op::SubgroupImageMediaBlockReadINTEL, 4, "s"),
    ("media_block_write", Op::SubgroupImageMediaBlockWriteINTEL, 5, "sssus"),
];

const ELEMENTS: [(&str, u32); 5] = [("_uc", 8), ("_us", 16), ("_ui", 32), ("_ul", 64), ("", 32)];

/// Media functions take their image last.
fn is_media(stem: &str) -> bool {
    stem.starts_with("media")
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.opencl_name()?.strip_prefix(PREFIX)?;
    let (name, lanes) = ELEMENTS.iter().find_map(|&(element, _)| {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Some((stem.strip_suffix(element)?, lanes_suffix(&name[stem.len()..])?))
    })?;
    if name == "block_prefetch" {
        let &CType::Int { bits, .. } = declaration.params.first()?.pointee()? else {
            return None;
        };
        return lowering(move |call| {
            let (byte, bytes) =
                (call.b.module.int_type(8), call.b.module.const_u32(bits / 8 * lanes.unwrap_or(1)));
            let pointer = call.point_to(call.arg(0)?, byte)?;
            call.operation(Op::SubgroupBlockPrefetchINTEL, &[pointer, bytes])
        });
    }
    let &(stem, op, ..) = FUNCTIONS
        .iter()
        .find(|&&(stem, _, count, _)| stem == name && count == declaration.types.len())?;
    lowering(move |call| {
        if is_media(stem) && !call.args.is_empty() {
            call.args.rotate_right(1);
        }
        call.forward(op)
    })
}

/// The functions differ only in how many bytes they fetch for each work-item.
fn raise_prefetch(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let (element, bytes, total) = match raising.number(1).filter(|total| total.is_power_of_two()) {
        Some(total @ ..=16) => ("_uc", 1, total),
        Some(total @ ..=64) => ("_ul", 8, total),
        _ => return Ok(None),
    };
    let lanes = Some(total / bytes).filter(|&lanes| lanes > 1);
    let callee = callee![PREFIX, "block_prefetch", element, lanes].spelled("K");
    let callee = callee.pointing_to(raising.b.module.int_type(8 * bytes));
    raising.call(callee, &[raising.arg(0)?]).map(Some)
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    if raising.op == Op::SubgroupBlockPrefetchINTEL {
        return raise_prefetch(raising);
    }
    let Some(&(stem, _, count, spelling)) = FUNCTIONS.iter().find(|&&(_, op, ..)| op == raising.op)
    else {
        return Ok(None);
    };
    let last = raising.arg_type(count - 1)?;
    let (data, module) =
        (if stem.ends_with("read") { raising.ty } else { last }, &raising.b.module);
    let Some(&(element, bits)) =
        ELEMENTS.iter().find(|&&(_, bits)| module.scalar_width(data) == Some(bits))
    else {
        return Ok(None);
    };
    let element = if bits == 32 && !is_media(stem) { "" } else { element };
    let callee = callee![PREFIX, stem, element, module.vector_len(data)].spelled(spelling);
    let mut args = raising.args.clone();
    args.rotate_left(is_media(stem).into());
    raising.call(callee, &args).map(Some)
}

//! Intel's block reads and writes of buffers and images by a sub-group.

use rspv_ir::{Op, Result, Value};

use super::{Family, lanes_suffix};
use crate::CType;
use crate::lower::{Declaration, Lowering, lowering};
use crate::raise::Param::{ConstUnsigned, Signed, Unsigned};
use crate::raise::{Raising, Spelling, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

const PREFIX: &str = "intel_sub_group_";

/// A function, without the suffix for its type.
#[derive(Clone, Copy)]
struct Function {
    stem: &'static str,
    op: Op,
    /// How many arguments it takes.
    count: usize,
    spelling: Spelling,
}

const fn function(stem: &'static str, op: Op, count: usize, spelling: Spelling) -> Function {
    Function { stem, op, count, spelling }
}

const FUNCTIONS: [Function; 6] = [
    function("block_read", Op::SubgroupBlockReadINTEL, 1, &[ConstUnsigned]),
    function("block_read", Op::SubgroupImageBlockReadINTEL, 2, &[Signed]),
    function("block_write", Op::SubgroupBlockWriteINTEL, 2, &[Unsigned]),
    function("block_write", Op::SubgroupImageBlockWriteINTEL, 3, &[Signed, Signed, Unsigned]),
    function("media_block_read", Op::SubgroupImageMediaBlockReadINTEL, 4, &[Signed]),
    function(
        "media_block_write",
        Op::SubgroupImageMediaBlockWriteINTEL,
        5,
        &[Signed, Signed, Signed, Unsigned, Signed],
    ),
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
    let &Function { stem, op, .. } =
        FUNCTIONS.iter().find(|it| it.stem == name && it.count == declaration.types.len())?;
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
    let callee = callee![PREFIX, "block_prefetch", element, lanes].spelled(&[ConstUnsigned]);
    let callee = callee.pointing_to(raising.b.module.int_type(8 * bytes));
    raising.call(callee, &[raising.arg(0)?]).map(Some)
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    if raising.op == Op::SubgroupBlockPrefetchINTEL {
        return raise_prefetch(raising);
    }
    let Some(&Function { stem, count, spelling, .. }) =
        FUNCTIONS.iter().find(|it| it.op == raising.op)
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

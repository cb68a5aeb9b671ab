//! `vload4`, `vstore_half2_rte` and their kin, whose names hold literal operands.

use rspv_ir::{Op, OpenCl, Ops, Result, Value};

use super::conversions::{Modifiers, ROUNDINGS};
use super::{Family, lanes_suffix, maths};
use crate::lower::{Declaration, Lowering, lowering};
use crate::raise::{Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

/// Each instruction with its function's stem, whether it moves a vector, and whether it rounds.
const FUNCTIONS: [(Op, &str, bool, bool); 14] = [
    (OpenCl::Vloadn, "vload", true, false),
    (OpenCl::VloadHalf, "vload_half", false, false),
    (OpenCl::VloadHalfn, "vload_half", true, false),
    (OpenCl::VloadaHalfn, "vloada_half", true, false),
    (OpenCl::Vstoren, "vstore", true, false),
    (OpenCl::VstoreHalf, "vstore_half", false, false),
    (OpenCl::VstoreHalfR, "vstore_half", false, true),
    (OpenCl::VstoreHalfn, "vstore_half", true, false),
    (OpenCl::VstoreHalfnR, "vstore_half", true, true),
    (OpenCl::VstoreaHalfn, "vstorea_half", true, false),
    (OpenCl::VstoreaHalfnR, "vstorea_half", true, true),
    // One half is aligned however it is accessed.
    (OpenCl::VloadHalf, "vloada_half", false, false),
    (OpenCl::VstoreHalf, "vstorea_half", false, false),
    (OpenCl::VstoreHalfR, "vstorea_half", false, true),
];

/// Whether `op` is one of these.
pub fn has(op: Op) -> bool {
    Ops::VECTOR_DATA.has(op)
}

fn is_load(stem: &str) -> bool {
    stem.starts_with("vload")
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let (name, Modifiers { rounding, .. }) = Modifiers::parse(declaration.opencl_name()?);
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let lanes = lanes_suffix(&name[stem.len()..])?;
    let wanted = (stem, lanes.is_some(), rounding.is_some());
    let &(op, ..) = FUNCTIONS
        .iter()
        .find(|&&(_, stem, is_vector, rounds)| (stem, is_vector, rounds) == wanted)?;
    let literal = if is_load(stem) { lanes } else { rounding };
    lowering(move |call| {
        call.args.extend(literal.map(|literal| call.b.module.const_u32(literal)));
        call.forward(op)
    })
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let Some(&(op, stem, _, rounds)) = FUNCTIONS.iter().find(|&&(op, ..)| op == raising.op) else {
        return Ok(None);
    };
    let (data, passed) = if is_load(stem) { (raising.ty, 2) } else { (raising.arg_type(0)?, 3) };
    let mode = raising.number(3).filter(|_| rounds);
    let rounding = mode.and_then(|mode| ROUNDINGS.get(mode as usize)).copied().unwrap_or("");
    let callee =
        callee![stem, raising.b.module.vector_len(data), rounding].spelled(maths::spelling(op));
    raising.args.truncate(passed);
    raising.forward(callee).map(Some)
}

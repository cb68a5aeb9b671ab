//! `vload4`, `vstore_half2_rte` and their kin, whose names hold literal operands.

use rspv_ir::{Op, OpenCl, Ops, Result, Value};

use super::conversions::{Modifiers, ROUNDINGS};
use super::{Family, lanes_suffix, maths};
use crate::lower::{Declaration, Lowering, lowering};
use crate::raise::{Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

/// An instruction, and its function without the suffixes for lanes and rounding.
#[derive(Clone, Copy)]
struct Function {
    op: Op,
    stem: &'static str,
    is_vector: bool,
    rounds: bool,
}

const FUNCTIONS: [Function; 14] = [
    Function { op: OpenCl::Vloadn, stem: "vload", is_vector: true, rounds: false },
    Function { op: OpenCl::VloadHalf, stem: "vload_half", is_vector: false, rounds: false },
    Function { op: OpenCl::VloadHalfn, stem: "vload_half", is_vector: true, rounds: false },
    Function { op: OpenCl::VloadaHalfn, stem: "vloada_half", is_vector: true, rounds: false },
    Function { op: OpenCl::Vstoren, stem: "vstore", is_vector: true, rounds: false },
    Function { op: OpenCl::VstoreHalf, stem: "vstore_half", is_vector: false, rounds: false },
    Function { op: OpenCl::VstoreHalfR, stem: "vstore_half", is_vector: false, rounds: true },
    Function { op: OpenCl::VstoreHalfn, stem: "vstore_half", is_vector: true, rounds: false },
    Function { op: OpenCl::VstoreHalfnR, stem: "vstore_half", is_vector: true, rounds: true },
    Function { op: OpenCl::VstoreaHalfn, stem: "vstorea_half", is_vector: true, rounds: false },
    Function { op: OpenCl::VstoreaHalfnR, stem: "vstorea_half", is_vector: true, rounds: true },
    // One half is aligned however it is accessed.
    Function { op: OpenCl::VloadHalf, stem: "vloada_half", is_vector: false, rounds: false },
    Function { op: OpenCl::VstoreHalf, stem: "vstorea_half", is_vector: false, rounds: false },
    Function { op: OpenCl::VstoreHalfR, stem: "vstorea_half", is_vector: false, rounds: true },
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
    let &Function { op, .. } =
        FUNCTIONS.iter().find(|it| (it.stem, it.is_vector, it.rounds) == wanted)?;
    let literal = if is_load(stem) { lanes } else { rounding };
    lowering(move |call| {
        call.args.extend(literal.map(|literal| call.b.module.const_u32(literal)));
        call.forward(op)
    })
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let Some(&Function { op, stem, rounds, .. }) = FUNCTIONS.iter().find(|it| it.op == raising.op)
    else {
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

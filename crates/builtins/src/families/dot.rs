//! Dot products, of floats and of integers.

use rspv_ir::{Op, PackedVectorFormat, Result, Value};

use super::Family;
use crate::lower::{Declaration, Lowering, lowering};
use crate::raise::Param::{Signed, Unsigned};
use crate::raise::{Raising, Spelling, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

/// The dot product of integers with certain signs.
#[derive(Clone, Copy)]
struct Product {
    /// The plain operation, and the one that saturates.
    ops: [Op; 2],
    /// How the name of the packed form ends.
    signs: &'static str,
    spelling: Spelling,
}

const fn product(ops: [Op; 2], signs: &'static str, spelling: Spelling) -> Product {
    Product { ops, signs, spelling }
}

const INTEGER: [Product; 3] = [
    product([Op::SDot, Op::SDotAccSat], "ss_int", &[Signed]),
    product([Op::SUDot, Op::SUDotAccSat], "su_int", &[Signed, Unsigned, Signed]),
    product([Op::UDot, Op::UDotAccSat], "uu_uint", &[Unsigned]),
];

const STEMS: [&str; 2] = ["dot", "dot_acc_sat"];
const PACKED: &str = "_4x8packed_";

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.opencl_name()?;
    let (stem, signs) =
        name.split_once(PACKED).map_or((name, None), |(stem, signs)| (stem, Some(signs)));
    let saturates = STEMS.iter().position(|&known| known == stem)?;
    let &[first, _, ..] = declaration.types else {
        return None;
    };
    if declaration.module.is_float(first) {
        let op = if declaration.module.vector_len(first).is_some() { Op::Dot } else { Op::FMul };
        return lowering(move |call| call.forward(op));
    }
    let unsigned = match signs {
        Some(signs) => [signs.starts_with('u'), signs.get(1..)?.starts_with('u')],
        None if declaration.module.is_int(first) => {
            [0, 1].map(|index| declaration.is_unsigned(index))
        }
        None => return None,
    };
    let op = INTEGER[unsigned.iter().filter(|&&is_unsigned| is_unsigned).count()].ops[saturates];
    let is_packed = declaration.module.vector_len(first).is_none();
    lowering(move |call| {
        // Of mixed operands, the signed one comes first.
        if unsigned == [true, false] && call.args.len() > 1 {
            call.args.swap(0, 1);
        }
        call.args.extend(
            is_packed
                .then(|| call.b.module.const_u32(PackedVectorFormat::PackedVectorFormat4x8Bit.0)),
        );
        call.forward(op)
    })
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    if raising.op == Op::Dot {
        return raising.forward(callee!["dot"]).map(Some);
    }
    let Some(&Product { ops, signs, spelling }) =
        INTEGER.iter().find(|it| it.ops.contains(&raising.op))
    else {
        return Ok(None);
    };
    let (saturates, operand) = (usize::from(raising.op == ops[1]), raising.arg_type(0)?);
    let module = &raising.b.module;
    let callee = match (
        module.scalar_width(raising.ty),
        module.vector_len(operand),
        module.scalar_width(operand),
    ) {
        (Some(32), Some(4), Some(8)) => callee![STEMS[saturates]].spelled(spelling),
        (Some(32), None, _) => {
            callee![STEMS[saturates], PACKED, signs].spelled(if spelling == [Unsigned] {
                &[Unsigned]
            } else {
                &[Unsigned, Unsigned, Signed]
            })
        }
        _ => return Ok(None),
    };
    raising.args.truncate(2 + saturates);
    raising.forward(callee).map(Some)
}

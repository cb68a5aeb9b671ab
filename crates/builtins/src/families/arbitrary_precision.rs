//! Intel's fixed-point and floating-point arithmetic of any width, held in integers.

use rspv_ir::{Extension, InstSet, Op, Result, Value, operands};

use super::{Family, atomics, spirv};
use crate::lower::{Declaration, Lowering, lowering};
use crate::raise::{Form, Part, Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: false };

/// A kind of number.
#[derive(Clone, Copy)]
struct Kind {
    /// How the names of its operations start.
    stem: &'static str,
    /// How those of its functions do.
    prefix: &'static str,
    /// What messages call it.
    adjective: &'static str,
    extension: Extension,
}

const KINDS: [Kind; 2] = [
    Kind {
        stem: "Fixed",
        prefix: "intel_arbitrary_fixed_",
        adjective: "Fixed",
        extension: Extension::SPV_INTEL_arbitrary_precision_fixed_point,
    },
    Kind {
        stem: "ArbitraryFloat",
        prefix: "intel_arbitrary_float_",
        adjective: "Floating",
        extension: Extension::SPV_INTEL_arbitrary_precision_floating_point,
    },
];

/// The kind of `op`, and what it computes.
fn classify(op: Op) -> Option<(Kind, &'static str)> {
    let name = op.info()?.legacy_name().strip_suffix("INTEL")?;
    KINDS.iter().find_map(|&kind| Some((kind, name.strip_prefix(kind.stem)?)))
}

/// The operation that raising gives this name, such as `intel_arbitrary_fixed_sqrt.i5.i13`.
fn raised_op(name: &str) -> Option<Op> {
    let (prefix, action) =
        KINDS.iter().find_map(|kind| Some((kind.prefix, name.strip_prefix(kind.prefix)?)))?;
    let action = action.split('.').next()?.replace('_', "");
    let is_named = |&op: &Op| {
        classify(op).is_some_and(|(kind, known)| {
            kind.prefix == prefix && known.eq_ignore_ascii_case(&action)
        })
    };
    InstSet::Core.ops().map(|info| info.op).find(is_named)
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let op =
        spirv::parse(declaration.name).map(|(op, _)| op).or_else(|| raised_op(declaration.name))?;
    let (Kind { adjective, extension, .. }, _) = classify(op)?;
    lowering(move |call| {
        if !call.options.allows(extension) {
            let name = extension.name();
            return Err(call.error(format_args!(
                "{adjective} point instructions can't be translated correctly without enabled {name} extension!\n\
                 Allow it with --spirv-ext=+{name}"
            )));
        }
        call.load_by_value()?;
        call.forward(op)
    })
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let Some((Kind { stem, prefix, .. }, action)) = classify(raising.op) else {
        return Ok(None);
    };
    let (action, sign) = match action {
        _ if stem == "Fixed" => (Part::Lower(action), Some(1)),
        "CastFromInt" => ("cast_from_int".into(), Some(2)),
        "CastToInt" => ("cast_to_int".into(), Some(2)),
        "PowN" => (Part::Lower(action), Some(3)),
        _ => (Part::Lower(action), None),
    };
    let mut callee = callee![prefix, action, Part::Width(raising.ty)].form(Form::C);
    for operand in
        raising.b.func.insts.operands(raising.inst).iter().filter_map(|operand| operand.value())
    {
        callee = callee.then(Part::Width(raising.b.type_of(operand)?));
    }
    // The literal that says whether a number is signed is a `bool` parameter.
    if let Some((index, is_signed)) =
        sign.and_then(|index| Some((index, raising.number(index)? != 0)))
    {
        raising.args[index] = raising.b.module.const_bool(is_signed);
    }
    if raising.b.module.scalar_width(raising.ty).is_none_or(|width| width <= 64) {
        return raising.forward(callee).map(Some);
    }
    // A wider result comes back in memory. The name cannot say which, so it is generic.
    let variable = raising.b.variable(raising.ty);
    let sret = atomics::to_generic(raising, variable)?;
    raising.declarations.call(
        raising.b,
        callee,
        (raising.op, raising.ty),
        Some(sret),
        &raising.args,
    )?;
    Ok(Some(raising.b.emit(Op::Load, raising.ty, &operands![variable])))
}

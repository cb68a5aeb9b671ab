//! Intel's device-side motion estimation. Its functions are its operations' names in snake case.

use rspv_ir::{Module, Op, Ops, Result, StorageClass, Value, operands};

use super::{Family, images, named};
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::Param::{Signed, Unsigned};
use crate::raise::{Part, Raising, Spelling, callee};
use crate::{CType, Values};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

/// The operations whose function has another name. Arguments tell apart those that share one.
const RENAMED: [(&str, &str); 13] = [
    ("MceGetBestInterDistortions", "MceGetBestInterDistortion"),
    ("MceGetInterMinorShape", "MceGetInterMinorShapes"),
    ("SicSetBilinearFilterEnable", "SicSetSkcBilinearFilterEnable"),
    ("SicConfigureIpeLuma", "SicConfigureIpe"),
    ("SicConfigureIpeLumaChroma", "SicConfigureIpe"),
    ("RefEvaluateWithMultiReferenceInterlaced", "RefEvaluateWithMultiReference"),
    ("SicEvaluateWithMultiReferenceInterlaced", "SicEvaluateWithMultiReference"),
    (
        "ImeGetStreamoutSingleReferenceMajorShapeMotionVectors",
        "ImeGetStreamoutMajorShapeMotionVectors",
    ),
    ("ImeGetStreamoutSingleReferenceMajorShapeDistortions", "ImeGetStreamoutMajorShapeDistortions"),
    (
        "ImeGetStreamoutSingleReferenceMajorShapeReferenceIds",
        "ImeGetStreamoutMajorShapeReferenceIds",
    ),
    (
        "ImeGetStreamoutDualReferenceMajorShapeMotionVectors",
        "ImeGetStreamoutMajorShapeMotionVectors",
    ),
    ("ImeGetStreamoutDualReferenceMajorShapeDistortions", "ImeGetStreamoutMajorShapeDistortions"),
    ("ImeGetStreamoutDualReferenceMajorShapeReferenceIds", "ImeGetStreamoutMajorShapeReferenceIds"),
];

fn short_name(op: Op) -> Option<&'static str> {
    op.name()?.strip_prefix("SubgroupAvc")?.strip_suffix("INTEL")
}

fn op_named(short_name: &str) -> Option<Op> {
    Op::from_name(&format!("SubgroupAvc{short_name}INTEL"))
}

/// The operation for a function in camel case that has this many operands.
fn op_for(function: &str, operands: usize) -> Option<Op> {
    let renamed = RENAMED.iter().filter(|&&(_, known)| known == function).map(|&(name, _)| name);
    let mut ops = renamed.chain([function]).filter_map(op_named);
    ops.find(|op| op.info().is_some_and(|info| info.operands().len() == operands))
}

fn camel_case(snake: &str) -> String {
    let capitalise = |word: &str| {
        word.split_at_checked(1).map(|(first, rest)| first.to_ascii_uppercase() + rest)
    };
    snake.split('_').filter_map(capitalise).collect()
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let function = camel_case(declaration.opencl_name()?.strip_prefix("intel_sub_group_avc_")?);
    let position_of = |prefix| {
        let is_named =
            move |param: &CType| matches!(param, CType::Named(name) if name.starts_with(prefix));
        declaration
            .params
            .iter()
            .enumerate()
            .filter(move |(_, param)| is_named(param))
            .map(|(index, _)| index)
    };
    let (sampler, images) = (position_of("ocl_sampler").next(), position_of("ocl_image").count());
    let operands = declaration.params.len() - sampler.iter().count();
    let Some(op) = op_for(&function, operands) else {
        return lower_wrapper(&function, operands);
    };
    lowering(move |call| {
        if let Some(index) = sampler {
            let sampler = call.arg(index)?;
            call.args.remove(index);
            for index in 0..images {
                let paired = images::pair(call, Op::VmeImageINTEL, call.arg(index)?, sampler)?;
                call.args[index] = named(call.b, paired, "TempSampledImage");
            }
        }
        call.forward(op)
    })
}

/// A function of one phase that is the common (`mce`) function between two conversions.
fn lower_wrapper(function: &str, operands: usize) -> Option<Lowering> {
    let (phase, action) = function.split_at_checked(3)?;
    let op = op_for(&format!("Mce{action}"), operands)?;
    let (kind, common) = if action.starts_with("Set") {
        ("Payload", Op::TypeAvcMcePayloadINTEL)
    } else {
        ("Result", Op::TypeAvcMceResultINTEL)
    };
    let to_common = op_named(&format!("{phase}ConvertToMce{kind}"))?;
    let from_common = op_named(&format!("MceConvertTo{phase}{kind}")).filter(|_| kind == "Payload");
    lowering(move |call: &mut Call<'_, '_>| {
        let (common, last) = (call.b.module.intern_type(common, &[]), operands.saturating_sub(1));
        let mut args = call.args.clone();
        args[last] = call.typed_operation(to_common, common, &[call.arg(last)?])?;
        let Some(from_common) = from_common else {
            return call.operation(op, &args);
        };
        let payload = call.typed_operation(op, common, &args)?;
        call.operation(from_common, &[payload])
    })
}

/// The signs of the parameters, if `op` is one of these.
pub fn spelling(op: Op) -> Option<Spelling> {
    Some(match short_name(op)? {
        "ImeSetSingleReference" | "ImeAdjustRefOffset" => &[Signed, Unsigned],
        "ImeSetDualReference" => &[Signed, Signed, Unsigned],
        "ImeRefWindowSize" => &[Unsigned, Signed],
        _ => &[Unsigned],
    })
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    let (Some(name), Some(spelling)) = (short_name(raising.op), spelling(raising.op)) else {
        return Ok(None);
    };
    let name =
        RENAMED.iter().find(|&&(known, _)| known == name).map_or(name, |&(_, function)| function);
    let (mut args, mut sampler) = (Values::new(), None);
    for &arg in &raising.args {
        let parts = images::unpair(raising, arg);
        sampler = parts.map(|[_, sampler]| sampler).or(sampler);
        // The one sampler comes just before the payload.
        let ty = raising.b.module.type_op(raising.b.type_of(arg)?);
        let is_payload = Ops::AVC_PAYLOAD_TYPES.has(ty);
        args.extend(sampler.take_if(|_| is_payload));
        args.push(parts.map_or(arg, |[image, _]| image));
    }
    raising
        .call(callee!["intel_sub_group_avc", Part::Snake(name)].spelled(spelling), &args)
        .map(Some)
}

/// Makes private pointers of the opaque types, as they are in the OpenCL C libraries of drivers.
pub fn erase_types(module: &mut Module) {
    for global in module.globals.keys() {
        if Ops::AVC_TYPES.has(module.globals.op(global)) {
            module.globals.replace(
                global,
                Op::TypeUntypedPointerKHR,
                None,
                &operands![StorageClass::Function.0],
            );
        }
    }
}

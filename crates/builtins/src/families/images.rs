//! Reading and writing images.

use rspv_ir::{
    Builder, Dim, ImageOperands, Module, Op, Operand, OperandList, Result, Type, Value, Version,
    operands,
};

use super::{Family, samplers};
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::Param::{Signed, Unsigned};
use crate::raise::{Raising, Spelling, callee};
use crate::{CType, Values};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

/// The fields of an `OpTypeImage` that decide which functions it has.
#[derive(Clone, Copy)]
pub struct Shape {
    /// Its `Dim`.
    pub dim: Dim,
    /// Whether it is an array of images.
    pub is_array: bool,
    /// Whether it has several samples for each texel.
    pub is_multisampled: bool,
}

impl Shape {
    /// The shape of `ty`, if that is an image.
    pub fn of(module: &Module, ty: Type) -> Option<Shape> {
        let word = |index: usize| module.globals.operands(ty.0).get(index)?.word();
        let shape =
            Shape { dim: Dim(word(1)?), is_array: word(3)? == 1, is_multisampled: word(4)? == 1 };
        (module.type_op(ty) == Op::TypeImage).then_some(shape)
    }

    /// The shape of the first argument.
    pub fn of_argument(call: &Call<'_, '_>) -> Result<Shape> {
        Shape::of(call.b.module, call.arg_type(0)?)
            .ok_or_else(|| call.error("The first argument is not an image"))
    }
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let (access, texel) = declaration.opencl_name()?.split_once("_image")?;
    let extension = match texel {
        "f" | "h" => ImageOperands::None,
        "i" | "ui" => extension_for(declaration, texel == "ui"),
        _ => return None,
    };
    let has_sampler = matches!(declaration.params.get(1)?, CType::Named(_) | CType::Pointer(..));
    match access {
        "read" if has_sampler => lowering(move |call| lower_sample(call, extension)),
        "read" => lowering(move |call| lower_read(call, extension)),
        "write" => lowering(move |call| lower_write(call, extension)),
        _ => None,
    }
}

/// The operand that gives an integer texel its sign, where the version has one.
fn extension_for(declaration: &Declaration<'_>, is_unsigned: bool) -> ImageOperands {
    match is_unsigned {
        _ if declaration.module.max_version(declaration.options) < Version::V1_4 => {
            ImageOperands::None
        }
        true => ImageOperands::ZeroExtend,
        false => ImageOperands::SignExtend,
    }
}

/// Where the mask of image operands is.
fn mask_index(op: Op) -> usize {
    if op == Op::ImageWrite { 3 } else { 2 }
}

/// Lowers `__spirv_ImageRead` and its kin, whose names may give the texel's sign.
pub fn lower_friendly(declaration: &Declaration<'_>, op: Op, postfixes: &str) -> Option<Lowering> {
    let texel = if op == Op::ImageWrite { *declaration.types.get(2)? } else { declaration.ty };
    let is_unsigned = match op {
        Op::ImageWrite => declaration.params.get(2).map(CType::is_unsigned),
        _ => postfixes
            .strip_prefix("_R")
            .map(|name| name.starts_with('u'))
            .or(declaration.result.map(CType::is_unsigned)),
    };
    let extension = is_unsigned
        .filter(|_| declaration.module.is_int(texel))
        .map(|sign| extension_for(declaration, sign));
    lowering(move |call| {
        let given = call.args.get(mask_index(op)).map(|&mask| call.literal(mask)).transpose()?;
        let mut mask = ImageOperands(given.unwrap_or(0));
        if !mask.contains(ImageOperands::SignExtend) && !mask.contains(ImageOperands::ZeroExtend) {
            mask |= extension.unwrap_or_default();
        }
        let args = call.args.clone();
        let (fixed, rest) = args.split_at(mask_index(op).min(args.len()));
        access(call, op, call.ty, fixed, mask, rest.get(1..).unwrap_or(&[]))
    })
}

fn access(
    call: &mut Call<'_, '_>,
    op: Op,
    ty: Type,
    fixed: &[Value],
    mask: ImageOperands,
    extra: &[Value],
) -> Result<Value> {
    let mut args = Values::from_slice(fixed);
    args.extend((mask != ImageOperands::None).then(|| call.b.module.const_u32(mask.0)));
    args.extend_from_slice(extra);
    call.typed_operation(op, ty, &args)
}

/// Pairs an image with a sampler, by `OpSampledImage` or `OpVmeImageINTEL`.
pub fn pair(call: &mut Call<'_, '_>, op: Op, image: Value, sampler: Value) -> Result<Value> {
    let sampler = samplers::from_argument(call, sampler)?;
    let type_op = if op == Op::SampledImage { Op::TypeSampledImage } else { Op::TypeVmeImageINTEL };
    let ty = call.b.module.intern_type(type_op, &operands![call.b.type_of(image)?]);
    Ok(call.b.emit(op, ty, &operands![image, sampler]))
}

/// A vector cut, or padded with zeros, to the length of `ty`.
pub fn resize(b: &mut Builder<'_>, vector: Value, ty: Type) -> Result<Value> {
    let old = b.type_of(vector)?;
    if old == ty {
        return Ok(vector);
    }
    let mut shuffle = OperandList::from_slice(&operands![vector, b.module.const_zero(old)]);
    shuffle.extend((0..b.module.vector_len(ty).unwrap_or(0)).map(Operand::Word));
    Ok(b.emit(Op::VectorShuffle, ty, &shuffle))
}

/// Gives the vectors of `from` lanes among `values` `to` lanes. OpenCL C has four for three dimensions.
fn change_lanes(b: &mut Builder<'_>, values: &mut [Value], from: u32, to: u32) -> Result<()> {
    for value in values {
        let ty = b.type_of(*value)?;
        if b.module.vector_len(ty) == Some(from) {
            let resized = b.module.vector_type(b.module.scalar_of(ty), to);
            *value = resize(b, *value, resized)?;
        }
    }
    Ok(())
}

fn lower_sample(call: &mut Call<'_, '_>, extension: ImageOperands) -> Result<Value> {
    let coordinate = call.arg(2)?;
    let sampled = pair(call, Op::SampledImage, call.arg(0)?, call.arg(1)?)?;
    let mut extra = Values::from_slice(&call.args[3..]);
    change_lanes(call.b, &mut extra, 4, 3)?;
    if extra.is_empty() {
        let float = call.b.module.float_type(32);
        extra.push(call.b.module.const_zero(float));
    }
    let mask = extension | if extra.len() == 2 { ImageOperands::Grad } else { ImageOperands::Lod };
    // Sampling gives four components even for a depth image.
    let ty = call.b.module.vector_type(call.b.module.scalar_of(call.ty), 4);
    let texel = access(call, Op::ImageSampleExplicitLod, ty, &[sampled, coordinate], mask, &extra)?;
    if ty == call.ty { Ok(texel) } else { call.b.extract(texel, 0) }
}

fn lower_read(call: &mut Call<'_, '_>, extension: ImageOperands) -> Result<Value> {
    let (fixed, extra) = ([call.arg(0)?, call.arg(1)?], call.args.get(2).copied());
    let kind = if Shape::of_argument(call)?.is_multisampled {
        ImageOperands::Sample
    } else {
        ImageOperands::Lod
    };
    let mask = extra.map_or(extension, |_| extension | kind);
    access(call, Op::ImageRead, call.ty, &fixed, mask, extra.as_slice())
}

fn lower_write(call: &mut Call<'_, '_>, extension: ImageOperands) -> Result<Value> {
    let (texel, lod, mask) = match call.args[..] {
        [_, _, lod, texel] => (texel, Some(lod), extension | ImageOperands::Lod),
        _ => (call.arg(2)?, None, extension),
    };
    access(
        call,
        Op::ImageWrite,
        call.ty,
        &[call.arg(0)?, call.arg(1)?, texel],
        mask,
        lod.as_slice(),
    )
}

fn mask(raising: &Raising<'_, '_>) -> Option<ImageOperands> {
    let is_access =
        matches!(raising.op, Op::ImageRead | Op::ImageWrite | Op::ImageSampleExplicitLod);
    is_access.then(|| ImageOperands(raising.number(mask_index(raising.op)).unwrap_or(0)))
}

/// Whether the operation reads or writes unsigned texels.
pub fn is_unsigned(raising: &Raising<'_, '_>) -> bool {
    mask(raising).is_some_and(|mask| mask.contains(ImageOperands::ZeroExtend))
}

/// The image and the sampler that `paired` was made of, if it was made in this function.
pub fn unpair(raising: &Raising<'_, '_>, paired: Value) -> Option<[Value; 2]> {
    match raising.b.definition(paired) {
        (Op::SampledImage | Op::VmeImageINTEL, &[image, sampler]) => {
            Some([image.value()?, sampler.value()?])
        }
        _ => None,
    }
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    if raising.op == Op::Image {
        return Ok(unpair(raising, raising.arg(0)?).map(|[image, _]| image));
    }
    let Some(mask) = mask(raising) else {
        return Ok(None);
    };
    let hints = ImageOperands::SignExtend | ImageOperands::ZeroExtend | ImageOperands::Nontemporal;
    let mut extra = raising.args_from(mask_index(raising.op) + 1);
    match mask.without(hints) {
        ImageOperands::Lod if raising.op != Op::ImageWrite => {
            extra.retain(|lod| raising.b.module.int_value(*lod) != Some(0))
        }
        ImageOperands::Lod | ImageOperands::None | ImageOperands::Grad | ImageOperands::Sample => {}
        _ => return Ok(None),
    }
    let mut args = Values::from_slice(&[raising.arg(0)?]);
    if raising.op == Op::ImageSampleExplicitLod {
        let Some(parts) = unpair(raising, args[0]) else {
            return Ok(None);
        };
        args = Values::from_slice(&parts);
    }
    args.push(raising.arg(1)?);
    args.extend(extra);
    change_lanes(raising.b, &mut args, 3, 4)?;
    if raising.op == Op::ImageWrite {
        raise_write(raising, args)
    } else {
        raise_read(raising, &args)
    }
}

/// The end of the function's name for a texel of this type, and whether it is a depth.
fn texel_suffix(raising: &Raising<'_, '_>, texel: Type) -> Result<Option<(&'static str, bool)>> {
    let image = unpair(raising, raising.arg(0)?).map_or(raising.arg(0), |[image, _]| Ok(image))?;
    let module = &raising.b.module;
    let is_depth = module.globals.operands(raising.b.type_of(image)?.0).get(2) == Some(&1.into());
    let suffix = match (module.is_float(texel), module.scalar_width(texel)) {
        (true, Some(32)) => "f",
        (true, Some(16)) => "h",
        (false, Some(32)) if is_unsigned(raising) => "ui",
        (false, Some(32)) => "i",
        _ => return Ok(None),
    };
    Ok((module.vector_len(texel) == Some(4) || is_depth && module.vector_len(texel).is_none())
        .then_some((suffix, is_depth)))
}

fn raise_read(raising: &mut Raising<'_, '_>, args: &[Value]) -> Result<Option<Value>> {
    let Some((suffix, is_depth)) = texel_suffix(raising, raising.ty)? else {
        return Ok(None);
    };
    let ty = if is_depth { raising.b.module.scalar_of(raising.ty) } else { raising.ty };
    let texel = raising.call(callee!["read_image", suffix].returning(ty), args)?;
    if ty == raising.ty {
        return Ok(Some(texel));
    }
    let undefined = raising.b.module.poison(raising.ty);
    Ok(Some(raising.b.emit(Op::CompositeInsert, raising.ty, &operands![texel, undefined, 0])))
}

fn raise_write(raising: &mut Raising<'_, '_>, mut args: Values) -> Result<Option<Value>> {
    let (texel, ty) = (raising.arg(2)?, raising.arg_type(2)?);
    let Some((suffix, is_depth)) = texel_suffix(raising, ty)? else {
        return Ok(None);
    };
    args.push(if is_depth && raising.b.module.vector_len(ty).is_some() {
        raising.b.extract(texel, 0)?
    } else {
        texel
    });
    let spelling: Spelling = match args.len() {
        _ if !is_unsigned(raising) => &[Signed],
        3 => &[Signed, Signed, Unsigned],
        _ => &[Signed, Signed, Signed, Unsigned],
    };
    raising.call(callee!["write_image", suffix].spelled(spelling), &args).map(Some)
}

//! Intrinsics that sample, gather, load and query textures.

use super::types::descriptor;
use super::{Call, Lowered, gather, lanes, wrong_arguments};
use rspv_ir::{
    Builder, Dim, Error, ImageOperands, ImageType, Op, OperandList, Operands, Result, Shader, Type,
    Value, operands,
};

/// The first argument of a call, which is the handle of an image.
struct Image {
    handle: Value,
    ty: Type,
    kind: ImageType,
}

impl Image {
    fn of(b: &mut Builder<'_>, call: &Call) -> Result<Image> {
        let handle = call.args.value(0)?;
        let ty = descriptor(b.module, b.type_of(handle)?)?.ty;
        let kind = b.module.image_type(ty).ok_or_else(wrong_arguments)?;
        Ok(Image { handle, ty, kind })
    }

    fn with_sampler(&self, b: &mut Builder<'_>, call: &Call) -> Result<Value> {
        if self.kind.storage || self.kind.multisampled || self.kind.dim == Dim::Buffer {
            return Err(Error::unsupported(
                "Storage images, multisampled images and buffers cannot be sampled.",
            ));
        }
        let ty = b.module.intern_type(Op::TypeSampledImage, &operands![self.ty]);
        Ok(b.emit(Op::SampledImage, ty, &operands![self.handle, call.args.value(1)?]))
    }

    fn has_levels(&self) -> bool {
        !(self.kind.storage || self.kind.multisampled || self.kind.dim == Dim::Buffer)
    }
}

/// What the program asked for of a `texel`, which may have more and wider lanes.
fn narrow(b: &mut Builder<'_>, ty: Type, texel: Value) -> Lowered {
    let texel = b.convert_texel(texel, b.module.scalar_of(ty))?;
    if b.type_of(texel)? == ty {
        return Ok(Some(texel));
    }
    let mut lanes = lanes(b, texel)?;
    if let [depth] = lanes[..] {
        lanes.resize(4, depth);
    }
    gather(b, ty, &lanes).map(Some)
}

pub fn sample(b: &mut Builder<'_>, call: &Call, op: Op, mask: u32) -> Lowered {
    let image = Image::of(b, call)?;
    let gathers = matches!(op, Op::ImageGather | Op::ImageDrefGather);
    let compares = matches!(op, Op::ImageSampleDrefImplicitLod | Op::ImageSampleDrefExplicitLod);
    if gathers && !matches!(image.kind.dim, Dim::Dim2D | Dim::Cube | Dim::Rect) {
        return Err(Error::unsupported(
            "Gather operations are only supported for 2D, Cube, and Rect images.",
        ));
    }
    if compares && image.kind.dim == Dim::Dim3D {
        return Err(Error::unsupported("A 3D image cannot be sampled with a comparison."));
    }
    let fixed = 3 + usize::from(gathers || compares);
    let optional = mask.count_ones() + u32::from(mask & ImageOperands::Grad.0 != 0);
    if call.args.len() != fixed + optional as usize {
        return Err(wrong_arguments());
    }
    let mut operands = OperandList::from_slice(&operands![image.with_sampler(b, call)?]);
    operands.extend_from_slice(&call.args[2..fixed]);
    operands.push(mask.into());
    operands.extend_from_slice(&call.args[fixed..]);
    let ty = if compares { image.kind.lane } else { b.module.vector_type(image.kind.lane, 4) };
    let texel = b.emit(op, ty, &operands);
    narrow(b, call.ty, texel)
}

pub fn compare_level_zero(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let zero = b.module.const_zero(b.type_of(call.args.value(3)?)?);
    let mut call = call.clone();
    call.args.insert(4, zero.into());
    sample(b, &call, Op::ImageSampleDrefExplicitLod, ImageOperands::Lod.0 | ImageOperands::Offset.0)
}

/// DirectX's form names a component.
pub fn gather_compare_component(b: &mut Builder<'_>, call: &Call) -> Lowered {
    if b.module.int_value(call.args.value(4)?) != Some(0) {
        return Err(Error::unsupported(
            "Vulkan gathers with a comparison from the first component only.",
        ));
    }
    let mut call = call.clone();
    call.args.remove(4);
    sample(b, &call, Op::ImageDrefGather, ImageOperands::Offset.0)
}

/// The arguments are image, coordinate, level or sample, and offset.
pub fn load_level(b: &mut Builder<'_>, call: &Call) -> Lowered {
    let image = Image::of(b, call)?;
    let (mut coordinate, level, offset) =
        (call.args.value(1)?, call.args.value(2)?, call.args.value(3)?);
    // Adding the offset serves every kind of image, and offsets that are not constant.
    if b.definition(offset).0 != Op::ConstantNull && b.module.int_value(offset) != Some(0) {
        let mut sums = lanes(b, coordinate)?;
        for (sum, step) in sums.iter_mut().zip(lanes(b, offset)?) {
            *sum = b.binary(Op::IAdd, *sum, step)?;
        }
        coordinate = gather(b, b.type_of(coordinate)?, &sums)?;
    }
    let mut operands = OperandList::from_slice(&operands![image.handle, coordinate]);
    if image.kind.multisampled {
        operands.extend(operands![ImageOperands::Sample.0, level]);
    } else if image.has_levels() {
        operands.extend(operands![ImageOperands::Lod.0, level]);
    }
    let op = if image.kind.storage { Op::ImageRead } else { Op::ImageFetch };
    let ty = b.module.vector_type(image.kind.lane, 4);
    let texel = b.emit(op, ty, &operands);
    narrow(b, call.ty, texel)
}

/// `component` is 0 for the level after clamping, and 1 for that before.
pub fn query_lod(b: &mut Builder<'_>, call: &Call, component: u32) -> Lowered {
    let sampled = Image::of(b, call)?.with_sampler(b, call)?;
    let pair = b.module.vector_type(call.ty, 2);
    let both = b.emit(Op::ImageQueryLod, pair, &operands![sampled, call.args.value(2)?]);
    b.extract(both, component).map(Some)
}

/// The size, followed by the answer of the query `extra`.
pub fn dimensions(b: &mut Builder<'_>, call: &Call, extra: Option<Op>) -> Lowered {
    let handle = call.args.value(0)?;
    let described = descriptor(b.module, b.type_of(handle)?)?;
    if !b.module.is_handle(described.ty) {
        return Ok(Some(b.emit(Shader::Length, call.ty, &operands![handle])));
    }
    let image = Image::of(b, call)?;
    let sides = match image.kind.dim {
        Dim::Dim1D | Dim::Buffer => 1,
        Dim::Dim3D => 3,
        _ => 2,
    };
    let word = b.module.int_type(32);
    let ty = match sides + u32::from(image.kind.arrayed) {
        1 => word,
        len => b.module.vector_type(word, len),
    };
    let size = if image.has_levels() {
        let level = call.args.value(1).unwrap_or_else(|_| b.module.const_u32(0));
        b.emit(Op::ImageQuerySizeLod, ty, &operands![handle, level])
    } else {
        b.emit(Op::ImageQuerySize, ty, &operands![handle])
    };
    let mut parts = lanes(b, size)?;
    if let Some(query) = extra {
        parts.truncate((b.module.vector_len(call.ty).unwrap_or(1) as usize).saturating_sub(1));
        let answerable = if query == Op::ImageQueryLevels {
            image.has_levels()
        } else {
            image.kind.multisampled
        };
        parts.push(if answerable {
            b.emit(query, word, &operands![handle])
        } else {
            b.module.const_u32(1)
        });
    }
    gather(b, call.ty, &parts).map(Some)
}

//! The descriptors that LLVM's `spirv.*` and `dx.*` handle types stand for.

use rspv_ir::{
    Dim, Error, ImageFormat, Module, Op, Operand, OperandList, Operands, Result, StorageClass,
    Type, TypeKind, operands,
};

/// What a handle refers to.
#[derive(Clone, Copy, Debug)]
pub struct Descriptor {
    /// The image or sampler type, or a buffer's contents as LLVM lays them out.
    pub ty: Type,
    /// For an image, a lane of a texel as the program sees it. Otherwise `ty`.
    pub lane: Type,
    pub class: StorageClass,
    pub read_only: bool,
}

fn opaque(ty: Type, lane: Type) -> Descriptor {
    Descriptor { ty, lane, class: StorageClass::UniformConstant, read_only: false }
}

fn buffer(ty: Type, class: StorageClass, writable: bool) -> Descriptor {
    Descriptor { ty, lane: ty, class, read_only: !writable }
}

/// The descriptor behind handles of type `handle`.
pub fn descriptor(module: &mut Module, handle: Type) -> Result<Descriptor> {
    let own = OperandList::from_slice(module.globals.operands(handle.0));
    match module.type_op(handle) {
        Op::TypeImage => return image(module, &own, false),
        Op::TypeSampledImage => {
            let image = descriptor(module, own.ty(0)?)?;
            return Ok(combined(module, image));
        }
        Op::TypeSampler | Op::TypeAccelerationStructureKHR => return Ok(opaque(handle, handle)),
        _ => {}
    }
    let name = module.target_type(handle).map_or("this type", |(name, _)| name);
    let parameters = own.get(1..).unwrap_or_default();
    let ordered = matches!(name, "dx.RawBuffer" | "dx.TypedBuffer" | "dx.Texture")
        && parameters.word(2)? != 0;
    match name {
        _ if ordered => Err(Error::unsupported("Rasterizer-ordered resources are not supported.")),
        "spirv.Image" => image(module, parameters, false),
        "spirv.SignedImage" => image(module, parameters, true),
        "spirv.SignedSampledImage" => {
            image(module, parameters, true).map(|image| combined(module, image))
        }
        "spirv.AccelerationStructureKHR" | "spirv.AccelerationStructureNV" => {
            let structure = module.intern_type(Op::TypeAccelerationStructureKHR, &[]);
            Ok(opaque(structure, structure))
        }
        "spirv.SampledImage" => {
            image(module, parameters, false).map(|image| combined(module, image))
        }
        "spirv.Sampler" | "dx.Sampler" => {
            let sampler = module.intern_type(Op::TypeSampler, &[]);
            Ok(opaque(sampler, sampler))
        }
        "spirv.VulkanBuffer" => match StorageClass(parameters.word(1)?) {
            class @ (StorageClass::Uniform | StorageClass::StorageBuffer) => {
                Ok(buffer(parameters.ty(0)?, class, parameters.word(2)? != 0))
            }
            _ => Err(Error::invalid(
                "a spirv.VulkanBuffer must be in Uniform or StorageBuffer memory",
            )),
        },
        "dx.CBuffer" => Ok(buffer(parameters.ty(0)?, StorageClass::Uniform, false)),
        "dx.RawBuffer" => {
            let elements = module.array_type(parameters.ty(0)?, 0);
            Ok(buffer(elements, StorageClass::StorageBuffer, parameters.word(1)? != 0))
        }
        "dx.TypedBuffer" | "dx.Texture" | "dx.MSTexture" => directx_image(module, parameters),
        _ => Err(Error::unsupported(format!("No Vulkan descriptor has a handle of {name}."))),
    }
}

fn combined(module: &mut Module, image: Descriptor) -> Descriptor {
    opaque(module.intern_type(Op::TypeSampledImage, &operands![image.ty]), image.lane)
}

/// `parameters` are those of `OpTypeImage`. Vulkan's images have no lanes narrower than 32 bits.
fn image(module: &mut Module, parameters: &[Operand], signed: bool) -> Result<Descriptor> {
    let lane = module.scalar_of(parameters.ty(0)?);
    let sampled = match module.kind(lane) {
        TypeKind::Float { width: ..=32, .. } => module.float_type(32),
        TypeKind::Int { width: width @ ..=64, signed: own } => {
            module.intern_type(Op::TypeInt, &operands![width.max(32), u32::from(signed || own)])
        }
        _ => {
            return Err(Error::unsupported(
                "The texels of a Vulkan image must be integers, or floats of at most 32 bits.",
            ));
        }
    };
    let lane = match module.kind(lane) {
        TypeKind::Int { width, .. } => module.int_type(width),
        _ => lane,
    };
    let mut operands = OperandList::from_slice(&operands![sampled]);
    for index in 1..7 {
        operands.push(parameters.word(index)?.into());
    }
    Ok(opaque(module.intern_type(Op::TypeImage, &operands), lane))
}

/// The parameters are the texel, whether it is writable, one that does not matter here, whether it
/// is signed, and for a texture DXIL's kind of resource.
fn directx_image(module: &mut Module, parameters: &[Operand]) -> Result<Descriptor> {
    const DEPTH_UNKNOWN: u32 = 2;
    let (texel, writable, signed) =
        (parameters.ty(0)?, parameters.word(1)? != 0, parameters.word(3)? != 0);
    let (dim, arrayed, multisampled) = match parameters.word(4).ok() {
        None => (Dim::Buffer, 0, 0),
        Some(1) => (Dim::Dim1D, 0, 0),
        Some(2) => (Dim::Dim2D, 0, 0),
        Some(3) => (Dim::Dim2D, 0, 1),
        Some(4) => (Dim::Dim3D, 0, 0),
        Some(5) => (Dim::Cube, 0, 0),
        Some(6) => (Dim::Dim1D, 1, 0),
        Some(7) => (Dim::Dim2D, 1, 0),
        Some(8) => (Dim::Dim2D, 1, 1),
        Some(9) => (Dim::Cube, 1, 0),
        Some(kind) => {
            return Err(Error::unsupported(format!(
                "Vulkan has no texture of DXIL's kind {kind}."
            )));
        }
    };
    let format = if writable { format_of(module, texel, signed) } else { ImageFormat::Unknown };
    let parameters = operands![
        texel,
        dim.0,
        DEPTH_UNKNOWN,
        arrayed,
        multisampled,
        1 + u32::from(writable),
        format.0
    ];
    image(module, &parameters, signed)
}

fn format_of(module: &Module, texel: Type, signed: bool) -> ImageFormat {
    use ImageFormat as F;
    let [float, int, unsigned] =
        match (module.scalar_width(texel), module.vector_len(texel).unwrap_or(1)) {
            (Some(32), 1) => [F::R32f, F::R32i, F::R32ui],
            (Some(32), 2) => [F::Rg32f, F::Rg32i, F::Rg32ui],
            (Some(32), 4) => [F::Rgba32f, F::Rgba32i, F::Rgba32ui],
            (Some(64), 1) => [F::Unknown, F::R64i, F::R64ui],
            _ => return F::Unknown,
        };
    match (module.is_float(texel), signed) {
        (true, _) => float,
        (_, true) => int,
        _ => unsigned,
    }
}

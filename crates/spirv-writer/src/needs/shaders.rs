//! The capabilities that only Vulkan shaders need: of storage, images and descriptors.

use super::Needs;
use super::narrow::{BITS_8, BITS_16};
use rspv_ir::{
    Capability, Decoration, Dim, Function, ImageFormat, Inst, Op, Operand, Result, StorageClass,
    Type, TypeKind,
};

/// The operands of an `OpTypeImage` that decide capabilities.
#[derive(Clone, Copy)]
struct Image {
    texel: Type,
    dim: Dim,
    arrayed: bool,
    multisampled: bool,
    is_storage: bool,
    format: ImageFormat,
}

/// Whether compilers leave `capability` out of shaders that use its feature, and validators let
/// them. Such a shader does not gain it here either.
pub(super) fn may_be_left_out(capability: Capability) -> bool {
    use Capability as C;
    matches!(capability, C::ClipDistance | C::CullDistance | C::SampledCubeArray)
        || capability != C::ShaderNonUniform && capability.implies(C::ShaderNonUniform)
}

impl Needs<'_> {
    /// The image that `ty` is or samples.
    fn image(&self, ty: Type) -> Option<Image> {
        use Operand::Word;
        match (self.module.type_op(ty), self.module.globals.operands(ty.0)) {
            (Op::TypeSampledImage, &[Operand::Type(image)]) => self.image(image),
            (
                Op::TypeImage,
                &[
                    Operand::Type(texel),
                    Word(dim),
                    _,
                    Word(arrayed),
                    Word(ms),
                    Word(sampled),
                    Word(format),
                    ..,
                ],
            ) => Some(Image {
                texel,
                dim: Dim(dim),
                arrayed: arrayed == 1,
                multisampled: ms == 1,
                is_storage: sampled == 2 && Dim(dim) != Dim::SubpassData,
                format: ImageFormat(format),
            }),
            _ => None,
        }
    }

    pub(super) fn shader_image(&mut self, ty: Type) -> Result<()> {
        let Some(Image { texel, dim, arrayed, multisampled, is_storage, .. }) = self.image(ty)
        else {
            return Ok(());
        };
        let pick = |storage, sampled| if is_storage { storage } else { sampled };
        self.capabilities_if(&[
            (dim == Dim::Dim1D, pick(Capability::Image1D, Capability::Sampled1D)),
            (dim == Dim::Rect, pick(Capability::ImageRect, Capability::SampledRect)),
            (dim == Dim::Buffer, pick(Capability::ImageBuffer, Capability::SampledBuffer)),
            (
                dim == Dim::Cube && arrayed,
                pick(Capability::ImageCubeArray, Capability::SampledCubeArray),
            ),
            (is_storage && multisampled, Capability::StorageImageMultisample),
            (is_storage && multisampled && arrayed, Capability::ImageMSArray),
            (
                self.module.scalar_width(texel) == Some(64) && self.module.is_int(texel),
                Capability::Int64ImageEXT,
            ),
        ])
    }

    pub(super) fn shader_pointer(&mut self, class: StorageClass, pointee: Type) -> Result<()> {
        use {Capability as C, StorageClass as S};
        let module = self.module;
        let numbers = self.narrow_numbers(pointee) & !self.stored_in_silence();
        let (has_8, has_16) = (numbers & BITS_8 != 0, numbers & BITS_16 != 0);
        let has = |ty: Type, kind| module.globals.decoration(ty.0, kind).is_some();
        let is_block = |ty| has(ty, Decoration::Block) || has(ty, Decoration::BufferBlock);
        let is_buffer = matches!(class, S::StorageBuffer | S::PhysicalStorageBuffer);
        // Only the pointer to the whole tells a uniform buffer from a `BufferBlock`.
        let whole = match module.kind(pointee) {
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element } => element,
            _ => pointee,
        };
        let is_uniform = class == S::Uniform && has(whole, Decoration::Block);
        let is_explicit_workgroup = class == S::Workgroup && is_block(pointee);
        let is_descriptor_array = match module.kind(pointee) {
            TypeKind::RuntimeArray { element } => class == S::UniformConstant || is_block(element),
            _ => false,
        };
        self.capabilities_if(&[
            (has_8 && is_buffer, C::StorageBuffer8BitAccess),
            (has_16 && is_buffer, C::StorageBuffer16BitAccess),
            (has_8 && is_uniform, C::UniformAndStorageBuffer8BitAccess),
            (has_16 && is_uniform, C::UniformAndStorageBuffer16BitAccess),
            (has_8 && class == S::PushConstant, C::StoragePushConstant8),
            (has_16 && class == S::PushConstant, C::StoragePushConstant16),
            (has_16 && matches!(class, S::Input | S::Output), C::StorageInputOutput16),
            (is_explicit_workgroup, C::WorkgroupMemoryExplicitLayoutKHR),
            (has_8 && is_explicit_workgroup, C::WorkgroupMemoryExplicitLayout8BitAccessKHR),
            (has_16 && is_explicit_workgroup, C::WorkgroupMemoryExplicitLayout16BitAccessKHR),
            (is_descriptor_array, C::RuntimeDescriptorArray),
        ])
    }

    pub(super) fn shader_instruction(&mut self, body: &Function, inst: Inst) -> Result<()> {
        self.narrow_instruction(body, inst)?;
        let (module, op) = (self.module, body.insts.op(inst));
        let subject = || body.type_of(module, body.insts.operands(inst).first()?.value()?);
        let class = body.insts.ty(inst).and_then(|ty| module.storage_class(ty));
        let lacks_format = |image: Image| image.is_storage && image.format == ImageFormat::Unknown;
        let capability = match op {
            Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => {
                let capability = match op {
                    Op::ImageWrite => Capability::StorageImageWriteWithoutFormat,
                    _ => Capability::StorageImageReadWithoutFormat,
                };
                subject()
                    .and_then(|ty| self.image(ty))
                    .is_some_and(lacks_format)
                    .then_some(capability)
            }
            Op::Phi | Op::Select | Op::PtrAccessChain | Op::Load | Op::FunctionCall => {
                match class {
                    None | Some(StorageClass::PhysicalStorageBuffer) => None,
                    Some(StorageClass::StorageBuffer) => {
                        Some(Capability::VariablePointersStorageBuffer)
                    }
                    Some(_) => Some(Capability::VariablePointers),
                }
            }
            Op::AccessChain | Op::InBoundsAccessChain => {
                let is_non_uniform = body.insts.decoration(inst, Decoration::NonUniform).is_some();
                subject()
                    .filter(|_| is_non_uniform)
                    .and_then(|array| self.non_uniform_indexing(array))
            }
            _ => None,
        };
        capability.map_or(Ok(()), |capability| self.capability(capability))
    }

    /// The capability to index the array of descriptors behind `pointer` differently in each invocation.
    fn non_uniform_indexing(&self, pointer: Type) -> Option<Capability> {
        let module = self.module;
        let (TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element }) =
            module.kind(module.pointee(pointer)?)
        else {
            return None;
        };
        let image = self.image(element).map(|image| (image.dim, image.is_storage));
        Some(match (module.storage_class(pointer)?, image) {
            (StorageClass::StorageBuffer, _) => Capability::StorageBufferArrayNonUniformIndexing,
            (StorageClass::Uniform, _) => Capability::UniformBufferArrayNonUniformIndexing,
            (_, Some((Dim::Buffer, true))) => Capability::StorageTexelBufferArrayNonUniformIndexing,
            (_, Some((Dim::Buffer, false))) => {
                Capability::UniformTexelBufferArrayNonUniformIndexing
            }
            (_, Some((Dim::SubpassData, _))) => Capability::InputAttachmentArrayNonUniformIndexing,
            (_, Some((_, true))) => Capability::StorageImageArrayNonUniformIndexing,
            (StorageClass::UniformConstant, _) => Capability::SampledImageArrayNonUniformIndexing,
            _ => return None,
        })
    }
}

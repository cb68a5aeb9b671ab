//! Turns a traced target into what an instruction can use: a place in memory, a loaded descriptor,
//! or a pointer to a texel.

use super::address::{Address, Target};
use super::objects::View;
use super::offset::{Offset, Term, gcd};
use super::place::{Accessor, BytePlace, Outcome};
use super::resources;
use super::shape::Rules;
use rspv_ir::{
    Builder, Dim, Error, ImageFormat, ImageOperands, ImageType, Op, Result, StorageClass, Type,
    Value, operands,
};
use smallvec::SmallVec;

/// What is done with some memory.
#[derive(Clone, Copy)]
pub enum Intent {
    Read,
    /// With the number of bytes, if that is known.
    Write(Option<i64>),
}

fn no_sample() -> Error {
    Error::unsupported("A texel of a multisampled storage image is addressed without a sample.")
}

/// The sample of a multisampled image is one more lane of the coordinate.
fn split_sample(
    b: &mut Builder<'_>,
    image: ImageType,
    coordinate: Value,
) -> Result<(Value, Value)> {
    if !image.multisampled {
        return Ok((coordinate, b.module.const_u32(0)));
    }
    let (ty, len) = (b.type_of(coordinate)?, 2 + u32::from(image.arrayed));
    if b.module.vector_len(ty) != Some(len + 1) {
        return Err(no_sample());
    }
    let lanes = (0..len).map(|lane| b.extract(coordinate, lane)).collect::<Result<Vec<_>>>()?;
    let ty = b.module.vector_type(b.module.scalar_of(ty), len);
    Ok((b.construct(ty, &lanes), b.extract(coordinate, len)?))
}

/// How many channels the format has. One that is unknown may have all four.
fn channels(format: ImageFormat) -> i64 {
    let name = ImageFormat::KIND.enumerant(format.0).map_or("", |format| format.name());
    match name.as_bytes() {
        _ if format == ImageFormat::R11fG11fB10f => 3,
        [b'R', b'0'..=b'9', ..] => 1,
        [b'R', b'g', b'0'..=b'9', ..] => 2,
        _ => 4,
    }
}

impl Accessor<'_, '_> {
    /// Emits `then` for the target that `address` has at run time.
    pub fn choose(
        &mut self,
        address: &Address,
        then: &mut dyn FnMut(&mut Self, &Target) -> Outcome,
    ) -> Outcome {
        let is_real = |target: &&Target| self.objects[target.object].view != View::Nothing;
        let targets: SmallVec<[_; 2]> = address.targets.iter().filter(is_real).collect();
        match (&targets[..], address.selector) {
            ([only], _) => then(self, only),
            (several @ [_, ..], Some(selector)) => {
                let cases: Vec<_> = several.iter().map(|target| target.case).collect();
                self.switch(selector, &cases, &mut |this, arm| then(this, several[arm]))
            }
            _ => Err(Error::unsupported(
                "This instruction uses a null pointer, or a resource that was never bound.",
            )),
        }
    }

    fn is_non_uniform(&self, target: &Target) -> bool {
        let root = self.objects.root_of(target.object);
        let is_array = root.binding.is_some_and(|binding| binding.count != 1);
        is_array
            && root.non_uniform
            && target.indices.first().is_some_and(|&index| self.b.module.int_value(index).is_none())
    }

    /// A pointer to the object itself, which has type `ty`.
    pub fn object_pointer(&mut self, target: &Target, ty: Type) -> Result<Value> {
        let path = resources::path(self.b, self.objects, target)?;
        let root = self.objects.root_of(target.object);
        Ok(self.chain(root.variable, root.class, &path, ty, self.is_non_uniform(target)))
    }

    /// The image or sampler of type `ty` that `target` is, or is a texel of.
    pub fn descriptor(&mut self, target: &Target, ty: Type) -> Result<Value> {
        let pointer = self.object_pointer(target, ty)?;
        let value = self.b.emit(Op::Load, ty, &operands![pointer]);
        Ok(self.mark(value, self.is_non_uniform(target)))
    }

    /// Emits `then` for the memory at `address`, which is a multiple of `align`.
    pub fn open(
        &mut self,
        address: &Address,
        align: i64,
        intent: Intent,
        then: &mut dyn FnMut(&mut Self, BytePlace) -> Outcome,
    ) -> Outcome {
        self.choose(address, &mut |this, target| {
            let beyond = resources::beyond_element(this.b, this.objects, target);
            let target = beyond.as_ref().unwrap_or(target);
            let root = this.objects.root_of(target.object);
            let is_read_only =
                root.binding.is_some_and(|binding| binding.flags & rspv_ir::Shader::READ_ONLY != 0)
                    || matches!(root.class, StorageClass::Input | StorageClass::PushConstant);
            if is_read_only && matches!(intent, Intent::Write(_)) {
                return Err(Error::unsupported("This instruction writes to read-only memory."));
            }
            let (variable, class) = (root.variable, root.class);
            match this.objects[target.object].view {
                View::Memory(shape) => {
                    let (path, non_uniform) = (
                        resources::path(this.b, this.objects, target)?,
                        this.is_non_uniform(target),
                    );
                    let offset = this.aligned(target, align)?;
                    then(this, BytePlace { variable, class, non_uniform, path, shape, offset })
                }
                View::Texel(image) => this.open_texel(target, image, intent, then),
                View::Opaque(_) | View::Nothing => {
                    Err(Error::unsupported("An image or sampler is used as memory."))
                }
            }
        })
    }

    /// The target's offset, with what its alignment says of a term of bytes.
    fn aligned(&mut self, target: &Target, align: i64) -> Result<Offset> {
        // The start of an element or a member may itself be odd, but that of a buffer is not.
        let object = &self.objects[target.object];
        let binding = self.objects.roots[object.root].binding;
        let is_wrapped =
            binding.is_some_and(|binding| self.b.module.type_op(binding.ty) != Op::TypeStruct);
        let is_array = binding.is_some_and(|binding| binding.count != 1);
        let is_at_start = object.path.len() <= usize::from(is_array) + usize::from(is_wrapped);
        let align = gcd(align, 4);
        if !is_at_start || target.offset.step() % align == 0 {
            return Ok(target.offset.clone());
        }
        let bytes = target.offset.emit(self.b, 1)?;
        let term = Term {
            shift: align.trailing_zeros(),
            range: (0, u32::MAX.into()),
            ..Term::new(bytes, align)
        };
        Ok(Offset { constant: 0, terms: SmallVec::from_slice(&[term]) })
    }

    /// A texel has no address, so `then` works on a copy in a local variable.
    fn open_texel(
        &mut self,
        target: &Target,
        ty: Type,
        intent: Intent,
        then: &mut dyn FnMut(&mut Self, BytePlace) -> Outcome,
    ) -> Outcome {
        let (image, coordinate, lane) = self.texel(target, ty)?;
        if image.multisampled && image.storage {
            return Err(no_sample());
        }
        let copy_type = self.b.module.vector_type(lane, 4);
        let (copy, shape) = (
            self.b.variable(copy_type),
            self.objects.shapes.of(self.b.module, copy_type, Rules::Private)?,
        );
        let descriptor = self.descriptor(target, ty)?;
        let whole = channels(image.format) * self.size_of(lane)?;
        let old = match intent {
            Intent::Write(Some(size)) if size >= whole && target.offset == Offset::default() => {
                self.b.module.const_zero(copy_type)
            }
            _ => self.read_texel(descriptor, image, coordinate, lane)?,
        };
        self.b.effect(Op::Store, &operands![copy, old]);
        let result = then(
            self,
            BytePlace {
                variable: copy,
                class: StorageClass::Function,
                non_uniform: false,
                path: SmallVec::new(),
                shape,
                offset: target.offset.clone(),
            },
        )?;
        if let Intent::Write(_) = intent {
            if !image.storage {
                return Err(Error::unsupported("This instruction writes to a read-only image."));
            }
            let new = self.b.emit(Op::Load, copy_type, &operands![copy]);
            let new = self.b.convert_texel(new, image.lane)?;
            self.b.effect(Op::ImageWrite, &operands![descriptor, coordinate, new]);
        }
        Ok(result)
    }

    /// The image, the coordinate, and the type that the program gives a lane.
    fn texel(&self, target: &Target, ty: Type) -> Result<(ImageType, Value, Type)> {
        let lane = self.objects.root_of(target.object).binding.map(|binding| binding.lane);
        match (self.b.module.image_type(ty), target.indices.last(), lane) {
            (Some(image), Some(&coordinate), Some(lane)) => Ok((image, coordinate, lane)),
            _ => Err(Error::invalid("a texel has no image")),
        }
    }

    fn read_texel(
        &mut self,
        descriptor: Value,
        image: ImageType,
        coordinate: Value,
        lane: Type,
    ) -> Result<Value> {
        let (ty, zero) = (self.b.module.vector_type(image.lane, 4), self.b.module.const_u32(0));
        let first = if image.multisampled { ImageOperands::Sample } else { ImageOperands::Lod };
        let operands = operands![descriptor, coordinate, first.0, zero];
        let texel = match (image.storage, image.dim) {
            (true, _) => self.b.emit(Op::ImageRead, ty, &operands[..2]),
            (_, Dim::Buffer) => self.b.emit(Op::ImageFetch, ty, &operands[..2]),
            _ => self.b.emit(Op::ImageFetch, ty, &operands),
        };
        self.b.convert_texel(texel, lane)
    }

    /// A pointer to a texel, for an atomic operation, and the type that it points to.
    pub fn texel_pointer(&mut self, target: &Target, ty: Type) -> Result<(Value, Type)> {
        let (image, coordinate, _) = self.texel(target, ty)?;
        if channels(image.format) != 1 || target.offset != Offset::default() {
            return Err(Error::unsupported(
                "An atomic operation on a texel needs an image format with one channel.",
            ));
        }
        let variable = self.object_pointer(target, ty)?;
        let (coordinate, sample) = split_sample(self.b, image, coordinate)?;
        let pointer = self.b.module.pointer_type(StorageClass::Image, image.lane);
        let texel =
            self.b.emit(Op::ImageTexelPointer, pointer, &operands![variable, coordinate, sample]);
        Ok((self.mark(texel, self.is_non_uniform(target)), image.lane))
    }
}

//! What a SPIR-V pointer points to, and how an access chain moves it.

use rspv_ir::{
    Builder, Decoration, Error, Global, Module, Op, Result, Shader, StorageClass, Type, TypeKind,
    Value, operands,
};

use super::layout::{Fit, Packing, element_count, member_decoration};
use super::types::{innermost, is_elastic};
use super::{Raiser, advance};

#[derive(Clone, Copy)]
pub struct SpirvPlace {
    /// The SPIR-V type of what is there.
    pub ty: Type,
    pub at: At,
    pub packing: Packing,
    /// The `ArrayStride` of the pointer's own type.
    pub stride: Option<u32>,
    pub volatile: bool,
    /// Other invocations see each store at once, and each load sees theirs.
    pub coherent: bool,
    /// Invocations may pick different descriptors on the way here.
    pub non_uniform: bool,
}

#[derive(Clone, Copy)]
pub enum At {
    /// Memory with an LLVM pointer.
    Address(Value),
    /// A descriptor or an array of them: its variable, and the element that is picked so far.
    Descriptor(Global, Option<Value>),
    /// The unsized array that is all that a buffer holds, and the type of pointers into it.
    Elements { handle: Value, pointer: Type },
    /// A block of builtins or an array of them: its variable, and the element that is picked.
    Builtins(Global, Option<Value>),
    /// A builtin vector or a cooperative matrix, which only moves whole, and the lane that is picked.
    Whole { pointer: Value, ty: Type, lane: Option<Value> },
}

impl SpirvPlace {
    /// Memory that the driver lays out.
    pub fn private(ty: Type, pointer: Value) -> SpirvPlace {
        SpirvPlace {
            ty,
            at: At::Address(pointer),
            packing: Packing::default(),
            stride: None,
            volatile: false,
            coherent: false,
            non_uniform: false,
        }
    }

    /// If this is a row-major matrix: the same memory as the matrix whose columns are its rows.
    pub fn transposed(self, module: &mut Module) -> Option<SpirvPlace> {
        let (TypeKind::Matrix { column, columns }, true) =
            (module.kind(self.ty), self.packing.row_major)
        else {
            return None;
        };
        let row = module.vector_type(module.scalar_of(column), columns);
        let ty = module.intern_type(Op::TypeMatrix, &operands![row, module.vector_len(column)?]);
        Some(SpirvPlace { ty, packing: Packing { row_major: false, ..self.packing }, ..self })
    }

    /// The place that `pointer` points to, where nothing but its SPIR-V type `ty` is known.
    pub fn behind(module: &mut Module, pointer: Value, ty: Type) -> SpirvPlace {
        let explicit = module.storage_class(ty).is_some_and(has_explicit_layout);
        let stride = module.globals.decoration_word(ty.0, Decoration::ArrayStride);
        let ty = module.pointee(ty).unwrap_or_else(|| module.void_type());
        SpirvPlace {
            ty,
            at: At::Address(pointer),
            packing: Packing { explicit, ..Packing::default() },
            stride,
            volatile: false,
            coherent: false,
            non_uniform: false,
        }
    }
}

pub fn has_explicit_layout(class: StorageClass) -> bool {
    use StorageClass as S;
    matches!(
        class,
        S::Uniform
            | S::StorageBuffer
            | S::PushConstant
            | S::PhysicalStorageBuffer
            | S::ShaderRecordBufferKHR
    )
}

fn bad_index() -> Error {
    Error::invalid("an access chain selects a part that its type does not have")
}

fn as_word(b: &mut Builder<'_>, index: Value) -> Result<Value> {
    let word = b.module.int_type(32);
    b.convert(Op::SConvert, word, index)
}

/// `base` advanced by `index` times `stride` bytes.
pub fn stride_over(b: &mut Builder<'_>, base: Value, index: Value, stride: u32) -> Result<Value> {
    let byte = b.module.int_type(8);
    let step = b.module.array_type(byte, stride.into());
    advance(b, step, base, &[index])
}

impl Raiser {
    /// `place` with a `ty` there, as any use of an untyped pointer may say. A buffer's handle knows
    /// only the buffer's own type, so with another the place becomes an address.
    pub fn view(&mut self, b: &mut Builder<'_>, place: SpirvPlace, ty: Type) -> Result<SpirvPlace> {
        if ty == place.ty || !place.packing.explicit {
            return Ok(SpirvPlace { ty, ..place });
        }
        self.reinterprets = true;
        let at = At::Address(self.address(b, place)?);
        Ok(SpirvPlace { ty, at, packing: Packing::EXPLICIT, ..place })
    }

    /// Part `index` of `place`.
    pub fn step(
        &mut self,
        b: &mut Builder<'_>,
        place: SpirvPlace,
        index: Value,
    ) -> Result<SpirvPlace> {
        let is_struct = b.module.type_op(place.ty) == Op::TypeStruct;
        let member = if is_struct { b.module.int_value(index).ok_or_else(bad_index)? } else { 0 };
        let lane = b.module.cooperative_lane(place.ty);
        let ty = lane.or(b.module.member_type(place.ty, member));
        let mut part = SpirvPlace { ty: ty.ok_or_else(bad_index)?, ..place };
        let member = member as u32;
        if is_struct {
            part.packing = place.packing.of_member(b.module, place.ty, member);
            part.volatile |=
                member_decoration(b.module, place.ty, member, Decoration::Volatile).is_some();
            part.coherent |=
                member_decoration(b.module, place.ty, member, Decoration::Coherent).is_some();
        }
        part.at = match place.at {
            At::Address(pointer) if lane.is_some() => {
                At::Whole { pointer, ty: self.types.value(b.module, place.ty)?, lane: Some(index) }
            }
            At::Address(pointer) if is_struct => {
                let stored = self.types.memory(b.module, place.ty, place.packing, Fit::Open)?;
                let position = stored.positions.get(member as usize).copied().unwrap_or(member);
                let path = [0, position].map(|index| b.module.const_u32(index));
                At::Address(advance(b, stored.ty, pointer, &path)?)
            }
            At::Address(pointer) => At::Address(self.element(b, place, part.ty, pointer, index)?),
            At::Descriptor(variable, element) if is_struct => {
                let handle = self.handle(b, variable, element, place.non_uniform)?;
                self.buffer_member(b, variable, handle, member)?
            }
            At::Descriptor(variable, outer) => {
                At::Descriptor(variable, Some(self.flat_index(b, place.ty, outer, index)?))
            }
            At::Elements { handle, pointer } => {
                let index = as_word(b, index)?;
                At::Address(b.emit(Shader::Pointer, pointer, &operands![handle, index]))
            }
            At::Builtins(variable, element) if is_struct => {
                let builtin = self.builtin_member(b.module, variable, member)?;
                return element.map_or(Ok(builtin), |element| self.step(b, builtin, element));
            }
            At::Builtins(variable, _) => At::Builtins(variable, Some(index)),
            At::Whole { pointer, ty, .. } => At::Whole { pointer, ty, lane: Some(index) },
        };
        Ok(part)
    }

    /// The address of element `index` of the array, matrix or vector at `pointer`.
    fn element(
        &mut self,
        b: &mut Builder<'_>,
        place: SpirvPlace,
        element: Type,
        pointer: Value,
        index: Value,
    ) -> Result<Value> {
        let SpirvPlace { ty, packing, .. } = place;
        let slot = match b.module.kind(ty) {
            // The lanes of a column lie a whole row apart.
            TypeKind::Vector { .. } if packing.row_major => {
                let byte = b.module.int_type(8);
                b.module.array_type(byte, packing.matrix_stride.into())
            }
            TypeKind::Vector { .. } if packing.explicit || b.module.is_bool(element) => {
                self.types.value(b.module, element)?
            }
            TypeKind::Vector { .. } => {
                let lane = self.types.value(b.module, element)?;
                return advance(b, lane, pointer, &[index]);
            }
            TypeKind::Matrix { .. } if packing.row_major => b.module.scalar_of(element),
            TypeKind::Matrix { .. } if packing.explicit => {
                self.types.slot(b.module, element, Packing::EXPLICIT, packing.matrix_stride)?
            }
            _ if packing.explicit => {
                let stride =
                    b.module.globals.decoration_word(ty.0, Decoration::ArrayStride).unwrap_or(0);
                self.types.slot(b.module, element, packing, stride)?
            }
            _ if is_elastic(b.module, element) => {
                let (leaf, count) = (
                    self.types.private(b.module, innermost(b.module, element))?,
                    element_count(b.module, element),
                );
                let (index, count) = (as_word(b, index)?, self.data(b, count)?);
                let index = b.binary(Op::IMul, index, count)?;
                return advance(b, leaf, pointer, &[index]);
            }
            _ => self.types.private(b.module, element)?,
        };
        let Some(count) = b.module.member_count(ty) else {
            return advance(b, slot, pointer, &[index]);
        };
        let (array, zero) = (b.module.array_type(slot, count), b.module.const_u32(0));
        advance(b, array, pointer, &[zero, index])
    }

    /// Numbers the elements of nested arrays of descriptors in one run.
    fn flat_index(
        &mut self,
        b: &mut Builder<'_>,
        array: Type,
        outer: Option<Value>,
        index: Value,
    ) -> Result<Value> {
        let index = as_word(b, index)?;
        let Some(outer) = outer else { return Ok(index) };
        let count = b.module.const_u32(b.module.member_count(array).ok_or_else(bad_index)? as u32);
        let start = b.binary(Op::IMul, outer, count)?;
        b.binary(Op::IAdd, start, index)
    }

    /// The LLVM value that stands for a pointer to `place`. For an image or a sampler, that is its handle.
    pub fn address(&mut self, b: &mut Builder<'_>, place: SpirvPlace) -> Result<Value> {
        match place.at {
            At::Address(pointer) | At::Whole { pointer, lane: None, .. } => Ok(pointer),
            At::Elements { handle, pointer } => {
                Ok(b.emit(Shader::Pointer, pointer, &operands![handle]))
            }
            At::Descriptor(variable, element) if innermost(b.module, place.ty) == place.ty => {
                let handle = self.handle(b, variable, element, place.non_uniform)?;
                Ok(match self.variables.descriptors[&variable].buffer {
                    Some((pointer, _)) => b.emit(Shader::Pointer, pointer, &operands![handle]),
                    None => handle,
                })
            }
            _ => Err(Error::unsupported(
                "LLVM IR has no pointer to an array of descriptors, or to a part of a builtin.",
            )),
        }
    }
}

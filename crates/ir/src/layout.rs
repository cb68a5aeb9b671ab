//! Sizes, alignments and offsets of types, as the module's own data layout gives them, or else
//! LLVM's data layouts for SPIR-V.

use crate::{DataLayout, Decoration, Module, Type, TypeKind};
use cranelift_entity::SecondaryMap;

/// The rules in which those data layouts differ, apart from the width of a pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// A vector is aligned as its element is, not to its size rounded up to a power of two.
    pub vectors_aligned_as_elements: bool,
    /// At least a vector of three is.
    pub triples_aligned_as_elements: bool,
}

/// The room that a type takes in memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeAlign {
    /// The distance between two in an array.
    pub size: u64,
    /// What its address is a multiple of.
    pub align: u64,
}

/// Computes layouts and remembers them. `Offset` and `ArrayStride` decorations take precedence.
/// The depth of its recursion is that of the type, which readers limit.
#[derive(Clone, Debug, Default)]
pub struct Layouts {
    known: SecondaryMap<Type, Option<SizeAlign>>,
    offsets: SecondaryMap<Type, Vec<u64>>,
    is_for_drivers: bool,
}

impl Layouts {
    /// The layouts that a driver gives to types, whatever the module's own data layout says.
    pub fn of_drivers() -> Layouts {
        Layouts { is_for_drivers: true, ..Layouts::default() }
    }

    fn stated<'m>(&self, module: &'m Module) -> Option<&'m DataLayout> {
        module.data_layout.as_ref().filter(|_| !self.is_for_drivers)
    }

    /// The size and alignment of `ty`; none for opaque types and sizes past 64 bits.
    pub fn of(&mut self, module: &Module, ty: Type) -> Option<SizeAlign> {
        if self.known[ty].is_none() {
            self.known[ty] = self.compute(module, ty);
        }
        self.known[ty]
    }

    /// The size of `ty`, with its padding.
    pub fn size(&mut self, module: &Module, ty: Type) -> Option<u64> {
        Some(self.of(module, ty)?.size)
    }

    /// The distance between the elements of an array, matrix or vector.
    pub fn stride(&mut self, module: &Module, ty: Type) -> Option<u64> {
        match module.globals.decoration_word(ty.0, Decoration::ArrayStride) {
            Some(stride) => Some(stride.into()),
            None => self.size(module, module.member_type(ty, 0)?),
        }
    }

    /// Where each member of the struct `ty` starts.
    pub fn offsets(&mut self, module: &Module, ty: Type) -> Option<&[u64]> {
        self.of(module, ty)?;
        Some(&self.offsets[ty])
    }

    /// Where part `index` of the composite `ty` starts.
    pub fn offset(&mut self, module: &Module, ty: Type, index: u64) -> Option<u64> {
        match module.kind(ty) {
            TypeKind::Struct { .. } => self.offsets(module, ty)?.get(index as usize).copied(),
            _ => self.stride(module, ty)?.checked_mul(index),
        }
    }

    fn compute(&mut self, module: &Module, ty: Type) -> Option<SizeAlign> {
        let stated = self.stated(module);
        let number = |width: u32, align: fn(&DataLayout, u64) -> Option<u64>| {
            let bytes = u64::from(width.div_ceil(8));
            let align = stated.and_then(|stated| align(stated, width.into()));
            (bytes, align.unwrap_or(bytes.next_power_of_two().min(8)))
        };
        let (size, align) = match module.kind(ty) {
            TypeKind::Bool => number(1, DataLayout::int),
            TypeKind::Int { width, .. } => number(width, DataLayout::int),
            TypeKind::Float { width, .. } => number(width, DataLayout::float),
            TypeKind::Pointer { class, .. } => {
                let bytes = u64::from(module.pointer_bits() / 8);
                let stated = stated.and_then(|it| it.pointer(class));
                stated.map_or((bytes, bytes), |it| (it.size, it.align))
            }
            TypeKind::Vector { element, len } => {
                let lane = self.of(module, element)?;
                let lane_bits = module.scalar_width(element).map_or(lane.size * 8, u64::from);
                let bits = lane_bits.checked_mul(len.into())?;
                let bytes = bits.div_ceil(8);
                let as_element = module.layout.vectors_aligned_as_elements
                    || len == 3 && module.layout.triples_aligned_as_elements;
                let natural = if as_element { lane.align } else { bytes.next_power_of_two() };
                (bytes, stated.and_then(|stated| stated.vector(bits)).unwrap_or(natural))
            }
            TypeKind::Array { element, .. } | TypeKind::Matrix { column: element, .. } => {
                let size = self.stride(module, ty)?.checked_mul(module.member_count(ty)?)?;
                (size, self.of(module, element)?.align)
            }
            TypeKind::RuntimeArray { element } => (0, self.of(module, element)?.align),
            TypeKind::Struct { .. } => self.lay_out_struct(module, ty)?,
            TypeKind::Other(_) if module.target.is_hlsl() => {
                let handle = u64::from(module.pointer_bits() / 8);
                module.padding(ty).map_or((handle, handle), |bytes| (bytes.into(), 1))
            }
            TypeKind::Void | TypeKind::Function { .. } | TypeKind::Other(_) => return None,
        };
        Some(SizeAlign { size: size.checked_next_multiple_of(align)?, align })
    }

    fn lay_out_struct(&mut self, module: &Module, ty: Type) -> Option<(u64, u64)> {
        let members = module.globals.operands(ty.0);
        let packed = module.globals.decoration(ty.0, Decoration::CPacked).is_some();
        let mut explicit = vec![None; members.len()];
        for decor in module.globals.decorations(ty.0).filter(|d| d.kind == Decoration::Offset) {
            *explicit.get_mut(decor.member? as usize)? = decor.operands.first()?.word();
        }
        let least = self.stated(module).filter(|_| !packed).map_or(1, |stated| stated.structs);
        let (mut end, mut align) = (0u64, least);
        let mut offsets = Vec::with_capacity(members.len());
        for (member, explicit) in members.iter().zip(explicit) {
            let member = self.of(module, member.ty()?)?;
            let member_align = if packed { 1 } else { member.align };
            let offset = explicit.map(u64::from).or(end.checked_next_multiple_of(member_align))?;
            offsets.push(offset);
            end = end.max(offset.checked_add(member.size)?);
            align = align.max(member_align);
        }
        self.offsets[ty] = offsets;
        Some((end, align))
    }
}

#[cfg(test)]
mod tests {
    use crate::*;

    #[test]
    fn a_three_lane_vector_takes_four_lanes_unless_aligned_as_its_element() {
        let mut module =
            Module::new(Origin::Llvm, AddressingModel::Physical64, MemoryModel::OpenCL);
        let (byte, float) = (module.int_type(8), module.float_type(32));
        let vector = module.vector_type(float, 3);
        let ty = module.new_struct_type(&[byte, vector, byte]);
        assert_eq!(Layouts::default().offsets(&module, ty).unwrap(), [0, 16, 32]);
        assert_eq!(Layouts::default().size(&module, ty), Some(48));
        module.layout.vectors_aligned_as_elements = true;
        assert_eq!(Layouts::default().offsets(&module, ty).unwrap(), [0, 4, 16]);
    }
}

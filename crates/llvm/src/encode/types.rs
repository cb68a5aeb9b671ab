//! The table of types, each after its parts.

use rspv_ir::Result;

use super::Encoder;
use crate::bitstream::Writer;
use crate::versions::codes::{block, ty};
use crate::versions::since;
use crate::{Type, TypeKind};

impl<'a> Encoder<'a> {
    pub(super) fn write_types(&mut self, out: &mut Writer) -> Result<()> {
        let mut order = Vec::with_capacity(self.module.types.data.len());
        for ty in self.module.types.data.keys() {
            self.number_type(self.module.view(ty), &mut order);
        }
        out.block(block::TYPES, |out| {
            out.record(ty::COUNT, &[order.len() as u64]);
            order.into_iter().try_for_each(|ty| self.write_type(out, ty))
        })
    }

    fn number_type(&mut self, ty: Type<'a>, order: &mut Vec<Type<'a>>) {
        if self.types[ty.id] == 0 {
            ty.subtypes().for_each(|part| self.number_type(part, order));
            order.push(ty);
            self.types[ty.id] = order.len() as u32;
        }
    }

    fn write_type(&mut self, out: &mut Writer, ty: Type<'_>) -> Result<()> {
        let (data, own) = (ty.data(), ty.kind() as u32);
        let (code, head) = match data.kind {
            TypeKind::Int | TypeKind::Pointer | TypeKind::Array | TypeKind::Vector => {
                (own, Some(data.number))
            }
            TypeKind::ScalableVector => (TypeKind::Vector as u32, Some(data.number)),
            TypeKind::Struct if data.is_opaque => (ty::OPAQUE, Some(0)),
            TypeKind::Struct if data.is_named => (ty::NAMED_STRUCT, Some(data.is_special.into())),
            TypeKind::Struct | TypeKind::Function => (own, Some(data.is_special.into())),
            TypeKind::TargetExt if self.version < since::TARGET_TYPES => return Err(self.lacks(ty)),
            TypeKind::TargetExt => (own, Some(data.parts.len() as u64)),
            _ => (own, None),
        };
        ty.name().into_iter().for_each(|name| out.text(ty::NAME, name));
        let parts = data.parts.iter().map(|&part| self.type_number(part));
        let mut fields: Vec<u64> =
            head.into_iter().chain(parts).chain(data.ints.iter().map(|&int| int.into())).collect();
        fields.extend((data.kind == TypeKind::ScalableVector).then_some(1));
        out.record(code, &fields);
        Ok(())
    }
}

//! Conversions between numbers and pointers.

use rspv_ir::{Llvm, Op};
use rspv_llvm::{Opcode, TypeId, TypeKind, ValueId};

use crate::{Result, Writer};

/// A family of LLVM's casts, among which the types choose.
#[derive(Clone, Copy)]
pub(crate) enum Conversion {
    Exactly(Opcode),
    Unsigned,
    Signed,
    Float,
    /// Keeps the bits, or the object that is pointed to.
    Reinterpret,
}

#[inline]
pub(super) fn conversion_of(op: Op) -> Option<Conversion> {
    Some(match op {
        Op::ConvertFToU => Conversion::Exactly(Opcode::FPToUI),
        Op::ConvertFToS => Conversion::Exactly(Opcode::FPToSI),
        Op::ConvertUToF => Conversion::Exactly(Opcode::UIToFP),
        Op::ConvertSToF => Conversion::Exactly(Opcode::SIToFP),
        Op::ConvertPtrToU => Conversion::Exactly(Opcode::PtrToInt),
        Op::ConvertUToPtr => Conversion::Exactly(Opcode::IntToPtr),
        Op::UConvert => Conversion::Unsigned,
        Op::SConvert => Conversion::Signed,
        Op::FConvert => Conversion::Float,
        Op::Bitcast
        | Op::PtrCastToGeneric
        | Op::GenericCastToPtr
        | Op::PtrCastToCrossWorkgroupINTEL
        | Op::CrossWorkgroupCastToPtrINTEL
        | Llvm::AddrSpaceCast => Conversion::Reinterpret,
        _ => return None,
    })
}

impl Writer<'_> {
    pub(crate) fn convert(
        &mut self,
        how: Conversion,
        value: ValueId,
        to: TypeId,
    ) -> Result<ValueId> {
        let (from, target) = (self.llvm.view(value).ty(), self.llvm.view(to));
        let growth = target.scalar_width().cmp(&from.scalar_width());
        let opcode = match how {
            Conversion::Exactly(opcode) => opcode,
            _ if from == target => return Ok(value),
            Conversion::Reinterpret => match (from.is_pointer(), target.is_pointer()) {
                (true, true) if from.address_space() != target.address_space() => {
                    Opcode::AddrSpaceCast
                }
                (true, false) => return self.through_address(value, from.id(), to, true),
                (false, true) => return self.through_address(value, to, to, false),
                _ => Opcode::BitCast,
            },
            // Between `half` and `bfloat` the way leads through `float`, which holds both exactly.
            Conversion::Float if growth.is_eq() => {
                let float = self.llvm.plain_type(TypeKind::Float)?;
                let wide = self.llvm.shaped_like(to, float)?;
                let value = self.llvm.cast(Opcode::FPExt, value, wide)?;
                return Ok(self.llvm.cast(Opcode::FPTrunc, value, to)?);
            }
            Conversion::Float if growth.is_gt() => Opcode::FPExt,
            Conversion::Float => Opcode::FPTrunc,
            _ if growth.is_lt() => Opcode::Trunc,
            Conversion::Unsigned => Opcode::ZExt,
            Conversion::Signed => Opcode::SExt,
        };
        Ok(self.llvm.cast(opcode, value, to)?)
    }

    /// A cast between a `pointer` and numbers, by way of one integer as wide as the pointer.
    fn through_address(
        &mut self,
        value: ValueId,
        pointer: TypeId,
        to: TypeId,
        is_from_pointer: bool,
    ) -> Result<ValueId> {
        let bits = self.llvm.data_layout().pointer_bits(self.llvm.view(pointer).address_space());
        let int = self.llvm.int_type(bits)?;
        let (mut steps, address) =
            ([Conversion::Reinterpret; 2], self.llvm.shaped_like(pointer, int)?);
        match is_from_pointer {
            true => steps[0] = Conversion::Exactly(Opcode::PtrToInt),
            false => steps[1] = Conversion::Exactly(Opcode::IntToPtr),
        }
        let address = self.convert(steps[0], value, address)?;
        self.convert(steps[1], address, to)
    }
}

//! Conversions between numbers and pointers.

use rspv_ir::{Llvm, Op};
use rspv_llvm::{IllTyped, Opcode, Type, TypeKind, Value};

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

fn is_pointer(ty: Type<'_>) -> bool {
    ty.scalar().kind() == TypeKind::Pointer
}

fn float_bits(ty: Type<'_>) -> u32 {
    match ty.scalar().kind() {
        TypeKind::Double => 64,
        TypeKind::Float => 32,
        _ => 16,
    }
}

impl<'a> Writer<'a> {
    pub(crate) fn convert(
        &self,
        how: Conversion,
        value: Value<'a>,
        to: Type<'a>,
    ) -> Result<Value<'a>> {
        let from = value.ty();
        let opcode = match how {
            Conversion::Exactly(opcode) => opcode,
            Conversion::Reinterpret => return self.reinterpret(value, to),
            _ if from == to => return Ok(value),
            Conversion::Float => return self.convert_float(value, to),
            _ if from.scalar().int_width() > to.scalar().int_width() => Opcode::Trunc,
            Conversion::Unsigned => Opcode::ZExt,
            Conversion::Signed => Opcode::SExt,
        };
        Ok(self.llvm.cast(opcode, value, to)?)
    }

    fn convert_float(&self, mut value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        // Between `half` and `bfloat` the way leads through `float`, which holds both exactly.
        if float_bits(value.ty()) == float_bits(to) {
            let wide = self.shaped_like(to, self.llvm.plain_type(TypeKind::Float)?)?;
            value = self.llvm.cast(Opcode::FPExt, value, wide)?;
        }
        let widens = float_bits(value.ty()) < float_bits(to);
        Ok(self.llvm.cast(if widens { Opcode::FPExt } else { Opcode::FPTrunc }, value, to)?)
    }

    fn reinterpret(&self, value: Value<'a>, to: Type<'a>) -> Result<Value<'a>> {
        let (llvm, from) = (&self.llvm, value.ty());
        let bits_of = |pointer: Type<'a>| {
            self.shaped_like(
                pointer,
                llvm.int_type(llvm.module().pointer_bits(pointer.address_space()))?,
            )
        };
        let bitcast = |value: Value<'a>, to| -> std::result::Result<_, IllTyped> {
            if value.ty() == to { Ok(value) } else { llvm.cast(Opcode::BitCast, value, to) }
        };
        Ok(match (is_pointer(from), is_pointer(to)) {
            (true, true) if from.address_space() != to.address_space() => {
                llvm.cast(Opcode::AddrSpaceCast, value, to)?
            }
            (true, true) => llvm.cast(Opcode::BitCast, value, to)?,
            (true, false) => bitcast(llvm.cast(Opcode::PtrToInt, value, bits_of(from)?)?, to)?,
            (false, true) => llvm.cast(Opcode::IntToPtr, bitcast(value, bits_of(to)?)?, to)?,
            (false, false) => bitcast(value, to)?,
        })
    }
}

//! The block of constants. All of them belong to the module, each after its parts.

use rspv_ir::Result;

use super::Encoder;
use crate::bitstream::{Shape, Tail, Writer, fold_sign};
use crate::model::{Family, flag};
use crate::versions::codes::{block, constant::*};
use crate::versions::since;
use crate::{Opcode, TypeKind, Value, ValueKind};

const SHAPES: &[Shape] = &[
    Shape { code: INT, widths: &[8], tail: Tail::Nothing },
    Shape { code: SET_TYPE, widths: &[6], tail: Tail::Nothing },
    Shape { code: STRING, widths: &[], tail: Tail::Bytes },
    Shape { code: DATA, widths: &[], tail: Tail::Numbers(9) },
];

impl Encoder<'_> {
    pub(super) fn write_constants(
        &mut self,
        out: &mut Writer,
        constants: &[Value<'_>],
    ) -> Result<()> {
        out.block(block::CONSTANTS, |out| {
            out.define(SHAPES);
            let (mut latest, mut fields) = (None, Vec::new());
            for &constant in constants {
                if latest.replace(constant.ty()) != Some(constant.ty()) {
                    out.fitted(SHAPES, SET_TYPE, &[self.type_number(constant.ty().id)]);
                }
                fields.clear();
                let code = self.constant_record(constant, &mut fields)?;
                out.fitted(SHAPES, code, &fields);
            }
            Ok(())
        })
    }

    fn constant_record(&self, constant: Value<'_>, fields: &mut Vec<u64>) -> Result<u32> {
        let (ty, words) = (constant.ty(), constant.words());
        let (code, own): (u32, &[u64]) = match (constant.kind(), words) {
            _ if constant.is_null() => (NULL, &[]),
            (ValueKind::Undef, _) => (UNDEF, &[]),
            (ValueKind::Poison, _) => (POISON, &[]),
            (ValueKind::Int | ValueKind::Float, _)
                if ty.lanes().is_some() && self.version < since::SPLAT_CONSTANTS =>
            {
                return Err(self.lacks(constant));
            }
            (ValueKind::Int, [_]) => {
                (INT, &[fold_sign(constant.as_i64().unwrap_or(0).cast_unsigned())])
            }
            (ValueKind::Int, _) => {
                (WIDE_INT, &words.iter().copied().map(fold_sign).collect::<Vec<_>>())
            }
            (ValueKind::Float, &[low, high]) if ty.scalar().kind() == TypeKind::X86Fp80 => {
                (FLOAT, &[high << 48 | low >> 16, low & 0xffff])
            }
            (ValueKind::Float, _) => (FLOAT, words),
            (ValueKind::Data, _) => {
                fields.extend(constant.numbers());
                (
                    if ty.kind() == TypeKind::Array && ty.data_element_size() == Some(1) {
                        STRING
                    } else {
                        DATA
                    },
                    &[],
                )
            }
            (ValueKind::Aggregate, _) => {
                fields.extend(constant.operands().map(|part| self.global_number(part.id)));
                (AGGREGATE, &[])
            }
            (ValueKind::Expression, _) => return self.expression_record(constant, fields),
            _ => {
                let assembly = constant.as_inline_asm().ok_or_else(|| self.lacks(constant))?;
                fields.extend([self.type_number(assembly.ty), assembly.has_side_effects.into()]);
                for text in [&assembly.text, &assembly.constraints] {
                    fields
                        .extend([text.len() as u64].into_iter().chain(text.bytes().map(u64::from)));
                }
                (INLINE_ASM, &[])
            }
        };
        fields.extend_from_slice(own);
        Ok(code)
    }

    fn expression_record(&self, constant: Value<'_>, fields: &mut Vec<u64>) -> Result<u32> {
        let typed: Vec<_> = constant
            .operands()
            .map(|it| [self.type_number(it.ty().id), self.global_number(it.id)])
            .collect();
        let (entry, opcode) = (constant.entry(), constant.opcode().unwrap_or(Opcode::Unreachable));
        let (code, own): (u32, &[u64]) = match (opcode, opcode.family(), &typed[..]) {
            (_, Some((Family::Cast, _)), &[[ty, value]]) => {
                (CAST, &[self.cast_code(opcode), ty, value])
            }
            (_, Some((_, code)), &[[_, a], [_, b]]) => (BINARY, &[code, a, b, entry.flags.into()]),
            (Opcode::FNeg, _, &[[_, a]]) => (UNARY, &[0, a]),
            (Opcode::ICmp | Opcode::FCmp, _, &[[ty, a], [_, b]]) => {
                (COMPARE, &[ty, a, b, entry.access.variety.into()])
            }
            (Opcode::Select, _, &[[_, a], [_, b], [_, c]]) => (SELECT, &[a, b, c]),
            (Opcode::ExtractElement, ..) => (EXTRACT_ELEMENT, typed.as_flattened()),
            (Opcode::InsertElement, _, &[[_, a], [_, b], [ty, c]]) => {
                (INSERT_ELEMENT, &[a, b, ty, c])
            }
            (Opcode::ShuffleVector, _, &[[ty, a], [_, b], [_, c]]) => {
                (RESIZING_SHUFFLE, &[ty, a, b, c])
            }
            _ => {
                let has_flags = self.version >= since::OFFSET_FLAGS;
                fields.extend(constant.inner_type().map(|ty| self.type_number(ty.id)));
                fields.extend(has_flags.then_some(u64::from(entry.flags)));
                let old =
                    if entry.flags & flag::IN_BOUNDS == 0 { OLD_GEP } else { OLD_IN_BOUNDS_GEP };
                (if has_flags { GEP } else { old }, typed.as_flattened())
            }
        };
        fields.extend_from_slice(own);
        Ok(code)
    }

    #[inline]
    pub(super) fn cast_code(&self, opcode: Opcode) -> u64 {
        let is_lacking = opcode == Opcode::PtrToAddr && self.version < since::POINTER_TO_ADDRESS;
        (if is_lacking { Opcode::PtrToInt } else { opcode }) as u64
    }
}

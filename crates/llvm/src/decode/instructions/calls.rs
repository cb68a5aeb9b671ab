//! The records of calls. One of `llvm.dbg.*` becomes a debug record.

use super::*;
use crate::decode::metadata::Slot;
use crate::model::{Bundle, Call};
use crate::{CallingConvention, MetadataId, TypeKind, ValueKind};

impl Decoder<'_> {
    #[inline]
    pub(super) fn call(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let [attributes, bits] = fields.array()?;
        let flags = if bits & CALL_HAS_FAST_MATH == 0 { 0 } else { fast_math(fields.next()?) };
        let call = Call {
            markers: (bits & TAIL_MARKERS) as u32,
            ..self.call_head(attributes, bits >> 1, fields)?
        };
        self.finish_call(Entry { flags, ..self.effect(Opcode::Call) }, call, fields)
    }

    pub(super) fn invoke(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let [attributes, bits, normal, unwind] = fields.array()?;
        let call = Call {
            targets: self.blocks([normal, unwind].into_iter())?,
            ..self.call_head(attributes, bits, fields)?
        };
        self.finish_call(self.effect(Opcode::Invoke), call, fields)
    }

    fn call_head(
        &mut self,
        attributes: u64,
        convention: u64,
        fields: &mut Fields<'_>,
    ) -> Result<Call> {
        Ok(Call {
            ty: self.ty(fields.next()?)?,
            convention: CallingConvention((convention & CallingConvention::MASK) as u32),
            markers: 0,
            targets: 0,
            attributes: self.attribute_list(attributes)?,
            bundles: self.body.bundles.drain(..).collect(),
        })
    }

    fn finish_call(&mut self, entry: Entry, call: Call, fields: &mut Fields<'_>) -> Result<()> {
        let callee = self.operand(fields)?;
        let signature = self.module.view(call.ty).signature();
        let (result, parameters) =
            signature.ok_or(IllFormed("a call has the type of no function"))?;
        let (ty, count) = (result.id, parameters.len());
        if let Some(name) =
            self.debug_intrinsic(callee.id).filter(|_| ty == self.module.void_type())
        {
            return self.debug_call(matches!(name, "declare" | "addr"), name == "label", fields);
        }
        self.add_with(|decoder, operands| {
            for index in 1..=count {
                let ty = decoder.module.types.data[call.ty].parts[index];
                operands.push(decoder.argument(ty, fields)?);
            }
            while !fields.is_empty() {
                operands.push(decoder.operand(fields)?);
            }
            operands.push(callee);
            decoder.module.calls.push(call);
            Ok(Entry { ty, extra: decoder.module.calls.len() as u32 - 1, ..entry })
        })
    }

    #[inline]
    fn argument(&mut self, ty: TypeId, fields: &mut Fields<'_>) -> Result<Operand> {
        if self.module.view(ty).kind() == TypeKind::Metadata {
            return self.metadata_operand(fields);
        }
        self.operand_of(ty, fields)
    }

    /// Only debug info wraps local values, so any other call gets an empty node for one.
    fn metadata_operand(&mut self, fields: &mut Fields<'_>) -> Result<Operand> {
        let node = match self.metadata.slot(self.absolute(fields.next()?).into())? {
            Slot::Node(node) => node,
            _ => self.module.node::<MetadataId>(&[]),
        };
        let id = self.module.metadata_argument(node)?;
        Ok(Operand { id, ty: self.module.view(id).ty().id })
    }

    /// What follows `llvm.dbg.` in the name of a function.
    #[inline]
    fn debug_intrinsic(&self, callee: ValueId) -> Option<&str> {
        let callee = self.module.view(Some(callee).filter(|callee| !callee.is_local())?);
        callee.name().strip_prefix("llvm.dbg.").filter(|_| callee.kind() == ValueKind::Function)
    }

    fn debug_call(
        &mut self,
        is_address: bool,
        is_label: bool,
        fields: &mut Fields<'_>,
    ) -> Result<()> {
        let body = &mut self.body;
        body.left_out
            .push(self.module.local_count() - body.first_instruction + body.left_out.len());
        body.latest = if is_label { Latest::Nothing } else { Latest::Record };
        if is_label {
            return Ok(());
        }
        let [values, variable, expression] =
            fields.array()?.map(|field| self.absolute(field).into());
        let (before, values) =
            (ValueId::local(self.module.local_count()), self.metadata.slot(values)?);
        self.add_record(before, Place::default(), [variable, expression], values, is_address)
    }

    pub(in crate::decode) fn read_bundle(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let tag = numbered(&self.bundle_tags, fields.next()?)
            .ok_or_else(|| damaged("a bundle's tag is not defined"))?;
        let mut inputs = Vec::new();
        while let Some(&first) = fields.rest.first() {
            let input = match first {
                METADATA_INPUT => fields.next().and_then(|_| self.metadata_operand(&mut fields))?,
                _ => self.operand(&mut fields)?,
            };
            inputs.push(input.id);
        }
        self.body.bundles.push(Bundle { tag, inputs: self.module.values.operands.add(inputs) });
        Ok(())
    }
}

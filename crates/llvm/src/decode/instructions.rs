//! The record of each instruction.

use rspv_ir::{Error, Result};

use super::body::{FORWARD, Latest};
use super::fields::{Fields, small};
use super::{Decoder, Operand, numbered};
use crate::bitstream::unfold_sign;
use crate::fault::{IllFormed, damaged};
use crate::model::{Access, Entry, Family, alignment_code, flag, mark};
use crate::versions::codes::function::*;
use crate::{FastMath, Opcode, Ordering, Place, Predicate, RmwOp, TypeId, ValueId};

mod calls;
mod memory;

impl Decoder<'_> {
    #[inline]
    pub(super) fn read_instruction(&mut self, code: u32, mut fields: Fields<'_>) -> Result<()> {
        let fields = &mut fields;
        match code {
            LOAD | ATOMIC_LOAD => self.load(fields),
            STORE | ATOMIC_STORE => self.store(fields),
            ALLOCA => self.alloca(fields),
            GEP => self.gep(fields),
            COMPARE_EXCHANGE => self.compare_exchange(fields),
            ATOMIC_UPDATE => self.atomic_update(fields),
            FENCE => self.fence(fields),
            CALL => self.call(fields),
            INVOKE => self.invoke(fields),
            BINARY => self.binary(fields),
            CAST => self.cast(fields),
            COMPARE => self.compare(fields),
            SELECT => self.select(fields),
            UNARY => self.negate(fields),
            EXTRACT_ELEMENT | INSERT_ELEMENT | SHUFFLE => self.vector_operation(code, fields),
            EXTRACT_VALUE | INSERT_VALUE => self.aggregate_operation(code, fields),
            PHI => self.phi(fields),
            BRANCH => self.branch(fields),
            SWITCH => self.switch(fields),
            RETURN if fields.is_empty() => self.add(self.effect(Opcode::Ret), &[]),
            RETURN => self.unary(self.effect(Opcode::Ret), fields),
            RESUME => self.unary(self.effect(Opcode::Resume), fields),
            FREEZE => self.unary(self.effect(Opcode::Freeze), fields),
            UNREACHABLE => self.add(self.effect(Opcode::Unreachable), &[]),
            VA_ARG => {
                let list = self.ty(fields.next()?).and_then(|ty| self.operand_of(ty, fields))?;
                self.add(Entry::instruction(Opcode::VAArg, self.ty(fields.next()?)?), &[list])
            }
            LANDING_PAD => self.landing_pad(fields),
            _ => Err(match FOREIGN.iter().find(|foreign| foreign.0 == code) {
                Some((_, name)) => Error::unsupported(format!("SPIR-V has nothing like {name}")),
                None => self.unknown(format_args!("instruction record {code}")),
            }),
        }
    }

    /// An instruction that has no result, or whose operands decide the type of it.
    #[inline]
    fn effect(&self, opcode: Opcode) -> Entry {
        Entry::instruction(opcode, self.module.void_type())
    }

    /// Adds an instruction, with the type that follows from its operands where one does.
    #[inline(always)]
    fn add(&mut self, mut entry: Entry, operands: &[Operand]) -> Result<()> {
        entry.ty = self.module.operation_type(&entry, |_, index| Some(operands.get(index)?.ty))?;
        entry.operands = self.module.values.operands.add(operands.iter().map(|operand| operand.id));
        let id = self.module.append(&mut self.body.cursor, entry)?;
        self.body.latest = Latest::Instruction(id);
        if entry.ty != self.module.void_type() {
            self.values.push(Operand { id, ty: entry.ty });
        }
        Ok(())
    }

    /// Adds an instruction whose operands `read` gives, however many they are.
    #[inline]
    fn add_with(
        &mut self,
        read: impl FnOnce(&mut Self, &mut Vec<Operand>) -> Result<Entry>,
    ) -> Result<()> {
        let mut operands = std::mem::take(&mut self.body.operands);
        operands.clear();
        let entry = read(self, &mut operands)?;
        self.add(entry, &operands)?;
        self.body.operands = operands;
        Ok(())
    }

    /// The number of the value that a field counts back to.
    #[inline]
    pub(super) fn absolute(&self, field: u64) -> u32 {
        (self.values.len() as u32).wrapping_sub(field as u32)
    }

    /// An operand. Its type follows it only if it has not been read yet.
    #[inline(always)]
    fn operand(&mut self, fields: &mut Fields<'_>) -> Result<Operand> {
        let number = self.absolute(fields.next()?);
        match self.values.get(number as usize) {
            Some(&known) => Ok(known),
            None => self.ty(fields.next()?).map(|ty| self.forward(number, ty)),
        }
    }

    /// An operand whose type something else decides.
    #[inline(always)]
    fn operand_of(&mut self, ty: TypeId, fields: &mut Fields<'_>) -> Result<Operand> {
        Ok(self.numbered_operand(self.absolute(fields.next()?), ty))
    }

    #[inline(always)]
    fn numbered_operand(&mut self, number: u32, ty: TypeId) -> Operand {
        numbered(&self.values, number.into()).unwrap_or_else(|| self.forward(number, ty))
    }

    fn forward(&mut self, number: u32, ty: TypeId) -> Operand {
        self.body.forward.push((number, ty));
        Operand { id: ValueId::local(FORWARD + self.body.forward.len() - 1), ty }
    }

    fn blocks(&mut self, numbers: impl ExactSizeIterator<Item = u64> + Clone) -> Result<u32> {
        numbers.clone().try_for_each(|number| self.block(number).map(drop))?;
        let first = self.body.blocks.start;
        Ok(self.module.values.add_literals(numbers.map(|number| first + number as u32)))
    }

    #[inline]
    pub(super) fn opcode(&self, family: Family, code: u64) -> Result<Opcode> {
        Opcode::in_family(family, code)
            .ok_or_else(|| self.unknown(format_args!("{family:?} operation {code}")))
    }

    #[inline]
    pub(super) fn binary_opcode(&self, code: u64, ty: TypeId) -> Result<Opcode> {
        self.opcode(
            if self.module.view(ty).is_float() { Family::Float } else { Family::Integer },
            code,
        )
    }

    pub(super) fn comparison(&self, predicate: u64, ty: TypeId) -> Result<Entry> {
        let known = Predicate::from_code(predicate)
            .ok_or_else(|| self.unknown(format_args!("predicate {predicate}")))?;
        let access = Access { variety: known as u8, ..Access::default() };
        Ok(Entry { access, ..Entry::instruction(known.opcode(), ty) })
    }

    /// Bytes may be cast to and from pointers as they are; the integers that stand for them may not.
    pub(super) fn cast_of_bytes(&self, opcode: Opcode, from: TypeId, to: TypeId) -> Opcode {
        let is_pointer = |ty| self.module.view(ty).is_pointer();
        match opcode {
            Opcode::BitCast if self.has_bytes && is_pointer(from) != is_pointer(to) => {
                if is_pointer(from) { Opcode::PtrToInt } else { Opcode::IntToPtr }
            }
            _ => opcode,
        }
    }

    fn unary(&mut self, entry: Entry, fields: &mut Fields<'_>) -> Result<()> {
        let operand = self.operand(fields)?;
        self.add(entry, &[operand])
    }

    fn negate(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (operand, _) = (self.operand(fields)?, fields.next()?);
        self.add(
            Entry { flags: fast_math(fields.or_zero()), ..self.effect(Opcode::FNeg) },
            &[operand],
        )
    }

    #[inline]
    fn binary(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let left = self.operand(fields)?;
        let right = self.operand_of(left.ty, fields)?;
        let (opcode, flags) = (self.binary_opcode(fields.next()?, left.ty)?, fields.or_zero());
        let flags = if matches!(opcode.family(), Some((Family::Float, _))) {
            fast_math(flags)
        } else {
            flags as u8
        };
        self.add(Entry { flags, ..Entry::instruction(opcode, left.ty) }, &[left, right])
    }

    #[inline]
    fn cast(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (value, to) = (self.operand(fields)?, self.ty(fields.next()?)?);
        let opcode = self.cast_of_bytes(self.opcode(Family::Cast, fields.next()?)?, value.ty, to);
        let flags = match (opcode, fields.or_zero()) {
            (Opcode::UIToFP, flags) => fast_math(flags >> 1) | flags as u8 & flag::NON_NEGATIVE,
            (Opcode::SIToFP | Opcode::FPExt | Opcode::FPTrunc, flags) => fast_math(flags),
            (_, flags) => flags as u8,
        };
        self.add(Entry { flags, ..Entry::instruction(opcode, to) }, &[value])
    }

    fn compare(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let left = self.operand(fields)?;
        let right = self.operand_of(left.ty, fields)?;
        let (entry, flags) = (self.comparison(fields.next()?, left.ty)?, fields.or_zero());
        let flags = if entry.opcode == Some(Opcode::FCmp) { fast_math(flags) } else { flags as u8 };
        self.add(Entry { flags, ..entry }, &[left, right])
    }

    fn select(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let then = self.operand(fields)?;
        let (otherwise, condition) = (self.operand_of(then.ty, fields)?, self.operand(fields)?);
        let entry = Entry { flags: fast_math(fields.or_zero()), ..self.effect(Opcode::Select) };
        self.add(entry, &[condition, then, otherwise])
    }

    fn vector_operation(&mut self, code: u32, fields: &mut Fields<'_>) -> Result<()> {
        let vector = self.operand(fields)?;
        let (opcode, second) = match code {
            EXTRACT_ELEMENT => {
                let index = self.operand(fields)?;
                return self.add(self.effect(Opcode::ExtractElement), &[vector, index]);
            }
            INSERT_ELEMENT => (Opcode::InsertElement, self.module.view(vector.ty).scalar().id),
            _ => (Opcode::ShuffleVector, vector.ty),
        };
        let operands = [vector, self.operand_of(second, fields)?, self.operand(fields)?];
        self.add(self.effect(opcode), &operands)
    }

    fn aggregate_operation(&mut self, code: u32, fields: &mut Fields<'_>) -> Result<()> {
        self.add_with(|decoder, operands| {
            let opcode =
                if code == EXTRACT_VALUE { Opcode::ExtractValue } else { Opcode::InsertValue };
            operands.push(decoder.operand(fields)?);
            if code == INSERT_VALUE {
                operands.push(decoder.operand(fields)?);
            }
            fields.rest.iter().try_for_each(|&index| small::<u32>(index).map(drop))?;
            let extra =
                decoder.module.values.add_literals(fields.rest.iter().map(|&index| index as u32));
            Ok(Entry { extra, ..decoder.effect(opcode) })
        })
    }

    fn phi(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let ty = self.ty(fields.next()?)?;
        let (pairs, flags) = fields.rest.as_chunks();
        self.add_with(|decoder, operands| {
            for &[value, _] in pairs {
                operands.push(decoder.numbered_operand(decoder.absolute(unfold_sign(value)), ty));
            }
            let extra = decoder.blocks(pairs.iter().map(|pair| pair[1]))?;
            Ok(Entry {
                extra,
                flags: fast_math(Fields::new(flags).or_zero()),
                ..Entry::instruction(Opcode::Phi, ty)
            })
        })
    }

    fn branch(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let targets = fields.take(if fields.rest.len() == 1 { 1 } else { 2 })?.rest;
        let entry =
            Entry { extra: self.blocks(targets.iter().copied())?, ..self.effect(Opcode::Br) };
        if targets.len() == 1 {
            return self.add(entry, &[]);
        }
        let condition = self.operand_of(self.module.bool_type(), fields)?;
        self.add(entry, &[condition])
    }

    fn switch(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let ty = self.ty(fields.next()?)?;
        // The value and the default are as each case and its block.
        let (pairs @ [_, ..], []) = fields.rest.as_chunks() else {
            return Err(damaged("a switch lacks a block"));
        };
        self.add_with(|decoder, operands| {
            operands.push(decoder.operand_of(ty, fields)?);
            for &[case, _] in &pairs[1..] {
                operands.push(decoder.value(case)?);
            }
            Ok(Entry {
                extra: decoder.blocks(pairs.iter().map(|pair| pair[1]))?,
                ..decoder.effect(Opcode::Switch)
            })
        })
    }

    fn landing_pad(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let [ty, is_cleanup, count] = fields.array()?;
        self.add_with(|decoder, clauses| {
            for _ in 0..count {
                clauses.push(fields.next().and_then(|_| decoder.operand(fields))?);
            }
            let marks = if is_cleanup == 0 { 0 } else { mark::SPECIAL };
            Ok(Entry { marks, ..Entry::instruction(Opcode::LandingPad, decoder.ty(ty)?) })
        })
    }
}

/// The lowest bit is from before LLVM 6, and stands for all the others.
#[inline]
fn fast_math(field: u64) -> u8 {
    if field & 1 == 0 { field as u8 } else { FastMath::FAST.0 }
}

pub(super) fn gep_flags(flags: u8) -> u8 {
    if flags & flag::IN_BOUNDS == 0 { flags } else { flags | flag::OFFSET_NO_SIGNED_WRAP }
}

/// One more than the logarithm of an alignment, or 0.
#[inline]
pub(super) fn alignment(field: u64) -> Result<u8> {
    if field > 33 { Err(damaged("an alignment is impossible")) } else { Ok(field as u8) }
}

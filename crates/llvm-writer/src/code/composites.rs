//! Building composites and taking them apart.

use rspv_ir::{Operand, Operands, limits};
use rspv_llvm::{Opcode, TypeId, TypeKind, ValueId};
use smallvec::SmallVec;

use super::{Operation, Values};
use crate::fault::ILL_TYPED;
use crate::{Result, Writer};

/// The component of `OpVectorShuffle` that has no source.
const UNDEFINED_LANE: u32 = u32::MAX;

fn literals(operands: &[Operand]) -> Result<SmallVec<[u32; 16]>> {
    (0..operands.len()).map(|index| Ok(operands.word(index)?)).collect()
}

impl Writer<'_> {
    /// Splits a path where it enters a vector, since LLVM has other instructions for those.
    fn split_at_vector<'p>(
        &mut self,
        composite: ValueId,
        path: &'p [u32],
    ) -> Result<(&'p [u32], Option<ValueId>)> {
        let (&last, outer) = path.split_last().ok_or(ILL_TYPED)?;
        let ty = outer
            .iter()
            .try_fold(self.llvm.view(composite).ty(), |ty, &index| ty.member(index.into()));
        Ok(match ty.ok_or(ILL_TYPED)?.kind() {
            TypeKind::Vector => (outer, Some(self.llvm.int(32, last.into())?)),
            _ => (path, None),
        })
    }

    /// The part of `composite` that `path` leads to.
    fn extract(&mut self, composite: ValueId, path: &[u32]) -> Result<ValueId> {
        if path.is_empty() {
            return Ok(composite);
        }
        Ok(match self.split_at_vector(composite, path)? {
            (outer, Some(lane)) => {
                let vector = self.extract(composite, outer)?;
                self.llvm.operation(Opcode::ExtractElement, &[vector, lane])?
            }
            _ => self.llvm.extract_value(composite, path)?,
        })
    }

    fn insert(&mut self, composite: ValueId, part: ValueId, path: &[u32]) -> Result<ValueId> {
        if path.is_empty() {
            return Ok(part);
        }
        match self.split_at_vector(composite, path)? {
            (outer, Some(lane)) => {
                let vector = self.extract(composite, outer)?;
                let vector = self.llvm.operation(Opcode::InsertElement, &[vector, part, lane])?;
                self.insert(composite, vector, outer)
            }
            _ => Ok(self.llvm.insert_value(composite, part, path)?),
        }
    }

    fn length_of(&self, composite: ValueId) -> u64 {
        self.llvm.view(composite).ty().length()
    }

    /// Every direct part of a composite.
    pub(crate) fn parts(&mut self, composite: ValueId) -> Result<Values> {
        limits::EXPANSION.check(self.length_of(composite))?;
        (0..self.length_of(composite) as u32)
            .map(|index| self.extract(composite, &[index]))
            .collect()
    }

    /// The composite of type `ty` with these parts. Those that are not constant are inserted one by one.
    pub(crate) fn assemble(&mut self, ty: TypeId, parts: &[ValueId]) -> Result<ValueId> {
        let mut constants = Values::from_slice(parts);
        for part in constants.iter_mut().filter(|part| part.is_local()) {
            let ty = self.llvm.type_of(*part);
            *part = self.llvm.poison(ty)?;
        }
        let start = self.llvm.aggregate(ty, &constants)?;
        let mut computed = (0..).zip(parts).filter(|(_, part)| part.is_local());
        computed.try_fold(start, |whole, (index, &part)| self.insert(whole, part, &[index]))
    }

    pub(super) fn composite_extract(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let composite = self.operand(it, 0)?;
        self.extract(composite, &literals(it.rest(1))?)
    }

    pub(super) fn composite_insert(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let (part, composite) = self.pair(it)?;
        self.insert(composite, part, &literals(it.rest(2))?)
    }

    pub(crate) fn construct(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let (ty, parts) = (self.result_type(it)?, self.values(it.operands)?);
        if self.llvm.view(ty).kind() != TypeKind::Vector {
            return self.assemble(ty, &parts);
        }
        // A vector may be made of shorter ones.
        let mut lanes = Values::new();
        for part in parts {
            match self.llvm.view(part).ty().kind() {
                TypeKind::Vector => lanes.extend(self.parts(part)?),
                _ => lanes.push(part),
            }
        }
        match lanes[..] {
            [first, _, _, ..] if lanes.iter().all(|&lane| lane == first) => self.repeat(first, ty),
            _ => self.assemble(ty, &lanes),
        }
    }

    pub(crate) fn replicate(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let (ty, part) = (self.result_type(it)?, self.operand(it, 0)?);
        self.repeat(part, ty)
    }

    /// The composite of type `ty` whose every part is `part`.
    pub(crate) fn repeat(&mut self, part: ValueId, ty: TypeId) -> Result<ValueId> {
        let (kind, length) = (self.llvm.view(ty).kind(), self.llvm.view(ty).length());
        limits::EXPANSION.check(length)?;
        if kind != TypeKind::Vector || !part.is_local() {
            return self.assemble(ty, &vec![part; length as usize]);
        }
        let nothing = self.llvm.poison(ty)?;
        let first = self.insert(nothing, part, &[0])?;
        Ok(self.llvm.shuffle(first, nothing, &vec![Some(0); length as usize])?)
    }

    pub(super) fn vector_shuffle(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let (first, second) = self.pair(it)?;
        let [first_length, second_length] =
            [first, second].map(|vector| self.length_of(vector) as u32);
        // LLVM wants both vectors to be of one length.
        let length = first_length.max(second_length);
        let lane = |component: u32| match component {
            UNDEFINED_LANE => Ok(None),
            lane if lane < first_length => Ok(Some(lane)),
            lane if lane - first_length < second_length => Ok(Some(lane - first_length + length)),
            _ => Err(ILL_TYPED.into()),
        };
        let mask: SmallVec<[_; 16]> =
            literals(it.rest(2))?.into_iter().map(lane).collect::<Result<_>>()?;
        let (first, second) = (self.lengthen(first, length)?, self.lengthen(second, length)?);
        Ok(self.llvm.shuffle(first, second, &mask)?)
    }

    fn lengthen(&mut self, vector: ValueId, length: u32) -> Result<ValueId> {
        let own = self.length_of(vector) as u32;
        if own == length {
            return Ok(vector);
        }
        let mask: Vec<_> = (0..length).map(|lane| (lane < own).then_some(lane)).collect();
        let ty = self.llvm.type_of(vector);
        let nothing = self.llvm.poison(ty)?;
        Ok(self.llvm.shuffle(vector, nothing, &mask)?)
    }
}

//! Making composites and taking them apart.

use super::Subject;
use crate::{Op, Operands, Result, Type};

impl Subject<'_> {
    /// The type of part `index` of the composite `ty`. Only a struct checks the index.
    #[inline]
    pub(super) fn part(&self, ty: Type, index: u64) -> Option<Type> {
        self.module
            .member_type(ty, index)
            .or_else(|| Some(self.lane(ty)).filter(|&lane| lane != ty))
    }

    pub(super) fn extract_or_insert(&self) -> Result<()> {
        let composite = usize::from(self.op == Op::CompositeInsert);
        let mut ty = self.operand_type(composite)?;
        for index in composite + 1..self.operands.len() {
            let index = self.operands.word(index)?.into();
            let in_range = self.module.member_count(ty).is_none_or(|count| index < count);
            ty = self
                .part(ty, index)
                .filter(|_| in_range)
                .ok_or_else(|| self.fault("an index selects nothing"))?;
        }
        if self.op == Op::CompositeExtract {
            return self
                .require(self.fits(self.result()?, ty), "its result is not the type of the part");
        }
        self.expect(0, ty)?;
        self.expect(1, self.result()?)
    }

    pub(super) fn construct(&self) -> Result<()> {
        let (module, ty) = (self.module, self.result()?);
        self.require(
            module.type_op(ty) == Op::TypeStruct || self.part(ty, 0).is_some(),
            "its result is no composite",
        )?;
        let joins_vectors =
            self.op == Op::CompositeConstruct && module.type_op(ty) == Op::TypeVector;
        let mut count = 0;
        for index in 0..self.operands.len() {
            let wanted = self.part(ty, count).ok_or_else(|| self.fault("it has too many parts"))?;
            let found = self.operand_type(index)?;
            let (found, lanes) = match module.vector_len(found) {
                Some(lanes) if joins_vectors => (module.scalar_of(found), lanes),
                _ => (found, 1),
            };
            // To LLVM a pipe storage is a pointer, until pointees are inferred.
            let is_untyped =
                module.type_op(wanted) == Op::TypePipeStorage && !self.has_true_pointees();
            if !self.fits(found, wanted) && !is_untyped {
                return Err(self.fault(&format!("operand {index} has the wrong type")));
            }
            count += u64::from(lanes);
        }
        self.require(
            module.member_count(ty).is_none_or(|wanted| wanted == count),
            "it has the wrong number of parts",
        )
    }

    pub(super) fn shuffle(&self) -> Result<()> {
        let (module, ty) = (self.module, self.result()?);
        let mut lanes = 0;
        for index in 0..2 {
            let source = self.operand_type(index)?;
            let len = module
                .vector_len(source)
                .filter(|_| self.fits(module.scalar_of(source), module.scalar_of(ty)));
            lanes +=
                len.ok_or_else(|| self.fault("an operand is no vector of the result's lanes"))?;
        }
        let selected = &self.operands[2..];
        self.require(
            module.vector_len(ty) == Some(selected.len() as u32),
            "it selects the wrong number of lanes",
        )?;
        let exists = |lane: u32| lane < lanes || lane == u32::MAX;
        self.require(
            selected.iter().all(|lane| lane.word().is_some_and(exists)),
            "it selects a lane that is not there",
        )
    }

    pub(super) fn select(&self) -> Result<()> {
        let (module, ty, condition) = (self.module, self.result()?, self.operand_type(0)?);
        let lanes_agree =
            module.vector_len(condition).is_none_or(|len| module.vector_len(ty) == Some(len));
        self.require(module.is_bool(condition) && lanes_agree, "its condition has the wrong type")?;
        self.expect(1, ty)?;
        self.expect(2, ty)
    }
}

//! Building composites, taking them apart and copying them.

use rspv_ir::{Operand, Operands, StorageClass, limits};
use rspv_llvm::{IllTyped, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::{Operation, Values};
use crate::{Result, Writer};

/// The component of `OpVectorShuffle` that has no source.
const UNDEFINED_LANE: u32 = u32::MAX;

fn literals(operands: &[Operand]) -> Result<SmallVec<[u32; 16]>> {
    (0..operands.len()).map(|index| Ok(operands.word(index)?)).collect()
}

fn member_type(ty: Type<'_>, index: u32) -> Option<Type<'_>> {
    match ty.kind() {
        TypeKind::Struct => ty.subtypes().get(index as usize).copied(),
        _ => ty.element(),
    }
}

/// Splits a path where it enters a vector, since LLVM has other instructions for those.
fn split_at_vector<'p>(mut ty: Type<'_>, path: &'p [u32]) -> Result<(&'p [u32], Option<u32>)> {
    let Some((&last, outer)) = path.split_last() else {
        return Ok((path, None));
    };
    for &index in outer {
        ty = member_type(ty, index).ok_or(IllTyped)?;
    }
    Ok(if ty.kind() == TypeKind::Vector { (outer, Some(last)) } else { (path, None) })
}

impl<'a> Writer<'a> {
    /// The part of `composite` that `path` leads to.
    pub(crate) fn extract(&self, composite: Value<'a>, path: &[u32]) -> Result<Value<'a>> {
        let (outer, lane) = split_at_vector(composite.ty(), path)?;
        let part =
            if outer.is_empty() { composite } else { self.llvm.extract_value(composite, outer)? };
        Ok(match lane {
            Some(lane) => self.llvm.extract_element(part, self.llvm.int(32, lane.into())?)?,
            None => part,
        })
    }

    pub(super) fn insert(
        &self,
        composite: Value<'a>,
        mut part: Value<'a>,
        path: &[u32],
    ) -> Result<Value<'a>> {
        let (outer, lane) = split_at_vector(composite.ty(), path)?;
        if let Some(lane) = lane {
            let vector = self.extract(composite, outer)?;
            part = self.llvm.insert_element(vector, part, self.llvm.int(32, lane.into())?)?;
        }
        Ok(if outer.is_empty() { part } else { self.llvm.insert_value(composite, part, outer)? })
    }

    /// Every direct part of a composite.
    pub(crate) fn parts(&self, composite: Value<'a>) -> Result<Values<'a>> {
        limits::EXPANSION.check(composite.ty().length())?;
        (0..composite.ty().length() as u32).map(|index| self.extract(composite, &[index])).collect()
    }

    /// The composite of type `ty` with these parts, inserted one by one.
    pub(crate) fn assemble(&self, ty: Type<'a>, parts: &[Value<'a>]) -> Result<Value<'a>> {
        let start = self.llvm.poison(ty)?;
        (0..).zip(parts).try_fold(start, |whole, (index, &part)| self.insert(whole, part, &[index]))
    }

    pub(super) fn composite_extract(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let composite = self.operand(it, 0)?;
        self.extract(composite, &literals(it.rest(1))?)
    }

    pub(super) fn composite_insert(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (part, composite) = self.pair(it)?;
        let path = literals(it.rest(2))?;
        // A small composite of constants stays a constant.
        if path.len() == 1
            && composite.ty().length() <= 16
            && let Ok(constant) = self.without_block(|| self.insert(composite, part, &path))
        {
            return Ok(constant);
        }
        self.insert(composite, part, &path)
    }

    pub(crate) fn construct(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (ty, parts) = (self.result_type(it)?, self.values(it.operands)?);
        if ty.kind() != TypeKind::Vector {
            return self.composite_of(ty, &parts);
        }
        // A vector may be made of shorter ones.
        let mut lanes = Values::new();
        for part in parts {
            match part.ty().kind() {
                TypeKind::Vector => lanes.extend(self.parts(part)?),
                _ => lanes.push(part),
            }
        }
        self.composite_of(ty, &lanes)
    }

    pub(crate) fn replicate(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (ty, part) = (self.result_type(it)?, self.operand(it, 0)?);
        limits::EXPANSION.check(ty.length())?;
        self.composite_of(ty, &vec![part; ty.length() as usize])
    }

    fn composite_of(&self, ty: Type<'a>, parts: &[Value<'a>]) -> Result<Value<'a>> {
        if let Ok(constant) = self.llvm.aggregate(ty, parts) {
            return Ok(constant);
        }
        if ty.length() != parts.len() as u64 {
            return Err(IllTyped.into());
        }
        if ty.kind() == TypeKind::Vector || self.ir.is_shader() {
            return self.assemble(ty, parts);
        }
        // Back ends handle aggregates best in memory.
        let (llvm, slot) = (&self.llvm, self.temporary(ty)?);
        for (index, &part) in (0..).zip(parts) {
            if member_type(ty, index) != Some(part.ty()) {
                return Err(IllTyped.into());
            }
            let path = [llvm.int(32, 0)?, llvm.int(32, index.into())?];
            let store =
                llvm.store(part, self.named("gep", llvm.gep(ty, slot, &path, true))?, false)?;
            if ty.is_packed() {
                llvm.set_alignment(store, 1)?;
            }
        }
        Ok(llvm.load(ty, slot, false)?)
    }

    pub(super) fn vector_shuffle(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (first, second) = self.pair(it)?;
        let (first_length, second_length) = (first.ty().length(), second.ty().length());
        // LLVM wants both vectors to be of one length.
        let length = first_length.max(second_length);
        let widen = |vector: Value<'a>| -> Result<_> {
            let own = vector.ty().length();
            if own == length {
                return Ok(vector);
            }
            let mask: Vec<_> =
                (0..length).map(|lane| if lane < own { lane as i32 } else { -1 }).collect();
            Ok(self.llvm.shuffle(vector, self.llvm.poison(vector.ty())?, &mask)?)
        };
        let lane = |component: u32| match u64::from(component) {
            _ if component == UNDEFINED_LANE => Ok(-1),
            lane if lane < first_length => Ok(lane as i32),
            lane if lane < first_length + second_length => {
                Ok((lane - first_length + length) as i32)
            }
            _ => Err(IllTyped.into()),
        };
        let mask: SmallVec<[i32; 16]> =
            literals(it.rest(2))?.into_iter().map(lane).collect::<Result<_>>()?;
        Ok(self.llvm.shuffle(widen(first)?, widen(second)?, &mask)?)
    }

    pub(super) fn scale(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (vector, factor) = self.pair(it)?;
        let factor = self.splat(factor, vector.ty(), "")?;
        self.named("scale", self.llvm.binary(rspv_llvm::Opcode::FMul, vector, factor))
    }

    pub(crate) fn splat(&self, scalar: Value<'a>, ty: Type<'a>, name: &str) -> Result<Value<'a>> {
        let (llvm, nothing) = (&self.llvm, self.llvm.poison(ty)?);
        let first =
            self.named(".splatinsert", llvm.insert_element(nothing, scalar, llvm.int(64, 0)?))?;
        self.named(name, llvm.shuffle(first, nothing, &vec![0; ty.length() as usize]))
    }

    /// A new variable of the current function.
    fn temporary(&self, ty: Type<'a>) -> Result<Value<'a>> {
        Ok(self.llvm.alloca(ty, None, self.address_space(StorageClass::Function)?, true)?)
    }

    /// Stores `value`, and loads it as `ty`, which must have the same layout.
    fn through_memory(&self, value: Value<'a>, ty: Type<'a>) -> Result<Value<'a>> {
        let slot = self.temporary(value.ty())?;
        let alignment = slot.alignment().unwrap_or(1);
        self.llvm.set_alignment(self.llvm.store(value, slot, false)?, alignment)?;
        let loaded = self.llvm.load(ty, slot, false)?;
        self.llvm.set_alignment(loaded, alignment)?;
        Ok(loaded)
    }

    /// In a kernel, a copy is an instruction of its own, so that it can keep its name.
    pub(super) fn copy_object(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let value = self.operand(it, 0)?;
        if self.size_of(value.ty()).is_ok() && !self.ir.is_shader() {
            self.through_memory(value, value.ty())
        } else {
            Ok(value)
        }
    }

    pub(super) fn copy_logical(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (value, ty) = (self.operand(it, 0)?, self.result_type(it)?);
        self.recast(value, ty, &mut 0)
    }

    /// `value` as a type with the same members. `steps` counts the work so far.
    fn recast(&self, value: Value<'a>, ty: Type<'a>, steps: &mut u64) -> Result<Value<'a>> {
        if value.ty() == ty {
            return Ok(value);
        }
        if have_one_layout(value.ty(), ty, steps)? {
            return self.through_memory(value, ty);
        }
        let mut parts = self.parts(value)?;
        for (index, part) in (0..).zip(&mut parts) {
            *part = self.recast(*part, member_type(ty, index).ok_or(IllTyped)?, steps)?;
        }
        self.assemble(ty, &parts)
    }
}

/// Whether two types that differ only in their names and packing are laid out alike.
fn have_one_layout(a: Type<'_>, b: Type<'_>, steps: &mut u64) -> Result<bool> {
    *steps += 1;
    limits::EXPANSION.check(*steps)?;
    if a == b {
        return Ok(true);
    }
    let is_aggregate = matches!(a.kind(), TypeKind::Struct | TypeKind::Array);
    if !is_aggregate || a.kind() != b.kind() || a.length() != b.length() {
        return Err(IllTyped.into());
    }
    for (&a, &b) in a.subtypes().iter().zip(b.subtypes()) {
        if !have_one_layout(a, b, steps)? {
            return Ok(false);
        }
    }
    Ok(a.is_packed() == b.is_packed())
}

//! The symbolic value of a pointer or handle, and how two of them merge.

use super::objects::ObjectId;
use super::offset::{FAR, Offset, Term, gcd};
use rspv_ir::{Builder, Inst, Op, Result, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// More than the dimensions of any real array, whose indices should stay apart.
const MOST_TERMS: usize = 8;

/// One place that a pointer may point to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub object: ObjectId,
    /// The value of the selector that means this target.
    pub case: u32,
    /// The variable steps of the object's path.
    pub indices: SmallVec<[Value; 2]>,
    pub offset: Offset,
}

/// Every place that a pointer may point to. With none it is undefined, or not yet traced.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Address {
    pub targets: SmallVec<[Target; 1]>,
    /// With several targets, the case of the one that is meant.
    pub selector: Option<Value>,
}

/// A part of an address that differs between the sides of a phi, a select or a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Selector,
    Index(ObjectId, usize),
    /// Counted in the steps of the merged offset.
    Offset(ObjectId),
}

/// The integers that take the place of one function's merged pointers. Each is made empty while
/// tracing, so that addresses can name it, and filled in when the pointer is rewritten.
#[derive(Default)]
pub struct Merges(FxHashMap<Inst, SmallVec<[(Part, Inst); 2]>>);

impl Target {
    pub fn new(object: ObjectId) -> Target {
        Target { object, case: object, indices: SmallVec::new(), offset: Offset::default() }
    }
}

impl From<Target> for Address {
    fn from(target: Target) -> Address {
        Address { targets: SmallVec::from_buf([target]), selector: None }
    }
}

impl Address {
    pub fn target(&self, object: ObjectId) -> Option<&Target> {
        self.targets.iter().find(|target| target.object == object)
    }

    /// What `each` gives for the target that is meant at run time.
    pub fn pick(
        &self,
        b: &mut Builder<'_>,
        mut each: impl FnMut(&mut Builder<'_>, &Target) -> Result<Value>,
    ) -> Result<Option<Value>> {
        let mut picked = None;
        for target in &self.targets {
            let mut value = each(b, target)?;
            if let (Some(other), Some(selector)) = (picked, self.selector) {
                let case = b.module.const_u32(target.case);
                let is_meant = b.compare(Op::IEqual, selector, case)?;
                value = b.select(is_meant, value, other)?;
            }
            picked = Some(value);
        }
        Ok(picked)
    }

    /// The value that `part` of the address `merged` has where this address is what flows into it.
    pub fn contribute(
        &self,
        b: &mut Builder<'_>,
        merged: &Address,
        part: Part,
    ) -> Result<Option<Value>> {
        Ok(match part {
            Part::Selector
                if self.selector.is_some()
                    && self.targets.iter().all(|it| it.case == it.object) =>
            {
                self.selector
            }
            Part::Selector => self.pick(b, |b, target| Ok(b.module.const_u32(target.object)))?,
            Part::Index(object, step) => self.target(object).map(|target| target.indices[step]),
            Part::Offset(object) => match self.target(object).zip(merged.target(object)) {
                Some((own, merged)) => {
                    let mut offset = own.offset.clone();
                    offset.add(-merged.offset.constant);
                    Some(offset.emit(b, merged.offset.step().max(1))?)
                }
                None => None,
            },
        })
    }
}

impl Merges {
    pub fn parts(&self, merge: Inst) -> &[(Part, Inst)] {
        self.0.get(&merge).map_or(&[], |parts| parts)
    }

    fn part(
        &mut self,
        b: &mut Builder<'_>,
        merge: Inst,
        part: Part,
        like: Option<Value>,
    ) -> Result<Value> {
        let parts = self.0.entry(merge).or_default();
        if let Some(&(_, known)) = parts.iter().find(|known| known.0 == part) {
            return Ok(known.into());
        }
        let ty = like.map_or(Ok(b.module.int_type(32)), |value| b.type_of(value))?;
        let inst = b.create(Op::Undef, Some(ty), &[]);
        parts.push((part, inst));
        Ok(inst.into())
    }

    /// Replaces the terms of each long offset of `address`, the result of `step`, by their sum. A
    /// chain of steps would otherwise add up all of its indices again at each access.
    pub fn shorten(
        &mut self,
        b: &mut Builder<'_>,
        step: Inst,
        address: &mut Address,
    ) -> Result<()> {
        for Target { object, offset, .. } in &mut address.targets {
            let part = Part::Offset(*object);
            if offset.terms.len() > MOST_TERMS || self.parts(step).iter().any(|it| it.0 == part) {
                let ((low, high), stride) = (offset.range(), offset.step().max(1));
                let [low, high] = [low, high]
                    .map(|end| (end.saturating_sub(offset.constant) / stride).clamp(-FAR, FAR));
                let sum = self.part(b, step, part, None)?;
                offset.terms =
                    SmallVec::from_slice(&[Term { range: (low, high), ..Term::new(sum, stride) }]);
            }
        }
        Ok(())
    }

    /// Widens `address`, the result of `merge`, so that it covers `side` too. It only ever grows,
    /// so repeating this ends.
    pub fn widen(
        &mut self,
        b: &mut Builder<'_>,
        merge: Inst,
        address: &mut Address,
        side: &Target,
    ) -> Result<()> {
        let object = side.object;
        let position =
            address.targets.iter().position(|target| target.object == object).unwrap_or_else(
                || {
                    let offset = Offset { constant: side.offset.constant, terms: SmallVec::new() };
                    address.targets.push(Target { offset, case: object, ..side.clone() });
                    address.targets.len() - 1
                },
            );
        let target = &mut address.targets[position];
        for (step, (own, &other)) in target.indices.iter_mut().zip(&side.indices).enumerate() {
            if *own != other || other.inst().is_some() {
                *own = self.part(b, merge, Part::Index(object, step), Some(other))?;
            }
        }
        let step = gcd(
            gcd(target.offset.step(), side.offset.step()),
            target.offset.constant - side.offset.constant,
        );
        if step != 0 {
            let term = Term::new(self.part(b, merge, Part::Offset(object), None)?, step);
            target.offset = Offset {
                constant: target.offset.constant.rem_euclid(step),
                terms: SmallVec::from_slice(&[term]),
            };
        }
        if address.targets.len() > 1 {
            address.selector = Some(self.part(b, merge, Part::Selector, None)?);
        }
        Ok(())
    }
}

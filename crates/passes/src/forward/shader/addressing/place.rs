//! Follows a byte offset down into a shape, and makes the access chain to where it ends.

use super::objects::Objects;
use super::offset::{Offset, Term, apply};
use super::shape::{Parts, Shape, ShapeId, UNBOUNDED};
use rspv_ir::{
    Access, Builder, Decoration, Module, Op, OperandList, Result, StorageClass, Type, Value,
    operands,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// Some bytes into the part of a variable that an access chain selects.
#[derive(Clone)]
pub struct BytePlace {
    pub variable: Value,
    pub class: StorageClass,
    pub non_uniform: bool,
    pub path: SmallVec<[Value; 6]>,
    pub shape: ShapeId,
    pub offset: Offset,
}

/// The result of an access, if it has one.
pub type Outcome = Result<Option<Value>>;

/// Emits the accesses that take the place of one instruction.
pub struct Accessor<'a, 'b> {
    pub b: &'a mut Builder<'b>,
    pub objects: &'a mut Objects,
    /// The memory operands of each load and store.
    pub memory: Access,
}

impl BytePlace {
    pub fn plus(&self, bytes: i64) -> BytePlace {
        let mut place = self.clone();
        place.offset.add(bytes);
        place
    }

    /// Whether it is the start of its shape.
    pub fn is_whole(&self) -> bool {
        self.offset == Offset::default()
    }
}

impl Accessor<'_, '_> {
    pub fn shape(&self, place: &BytePlace) -> &Shape {
        &self.objects.shapes[place.shape]
    }

    /// A pointer to a `ty` at the end of `path`.
    pub fn chain(
        &mut self,
        variable: Value,
        class: StorageClass,
        path: &[Value],
        ty: Type,
        non_uniform: bool,
    ) -> Value {
        if path.is_empty() {
            return variable;
        }
        let operands: OperandList =
            [variable].iter().chain(path).map(|&value| value.into()).collect();
        let pointer = self.b.module.pointer_type(class, ty);
        let chain = self.b.emit(Op::AccessChain, pointer, &operands);
        self.mark(chain, non_uniform)
    }

    pub fn mark(&mut self, value: Value, non_uniform: bool) -> Value {
        if let (Some(inst), true) = (value.inst(), non_uniform) {
            self.b.func.insts.decorate(inst, Decoration::NonUniform, &[]);
        }
        value
    }

    pub fn pointer(&mut self, place: &BytePlace) -> Value {
        self.chain(
            place.variable,
            place.class,
            &place.path,
            self.shape(place).ty,
            place.non_uniform,
        )
    }

    /// Runs the arm whose case equals `selector`, or else the last, and merges their results.
    pub fn switch(
        &mut self,
        selector: Value,
        cases: &[u32],
        arm: &mut dyn FnMut(&mut Self, usize) -> Outcome,
    ) -> Outcome {
        let blocks: Vec<_> = cases.iter().map(|_| self.b.new_block()).collect();
        let merge = self.b.new_block();
        let mut operands =
            OperandList::from_slice(&operands![selector, *blocks.last().unwrap_or(&merge)]);
        for (&case, &block) in cases.iter().zip(&blocks).take(cases.len().saturating_sub(1)) {
            operands.extend(operands![case, block]);
        }
        self.b.effect(Op::Switch, &operands);
        let (mut results, mut ty) = (OperandList::new(), None);
        for (index, &block) in blocks.iter().enumerate() {
            self.b.start_block(block);
            if let Some(value) = arm(self, index)? {
                ty = Some(self.b.type_of(value)?);
                results.extend(operands![value, self.b.block()]);
            }
            self.b.branch(merge);
        }
        self.b.start_block(merge);
        Ok(ty.map(|ty| self.b.emit(Op::Phi, ty, &results)))
    }

    /// Descends from `place` while `size` bytes are sure to lie in one part, or until it is the
    /// start of a shape that `wanted` accepts, and goes on there with `then`. Where the part is
    /// known only at run time, `then` is emitted once for each.
    pub fn locate(
        &mut self,
        place: BytePlace,
        size: i64,
        wanted: &dyn Fn(&Shape) -> bool,
        then: &mut dyn FnMut(&mut Self, BytePlace) -> Outcome,
    ) -> Outcome {
        self.locate_among(place, size, wanted, &|_, _| true, then)
    }

    /// Like [`locate`](Self::locate), but an offset that varies is taken to stay out of members
    /// that have no `usable` part.
    pub fn locate_among(
        &mut self,
        mut place: BytePlace,
        size: i64,
        wanted: &dyn Fn(&Shape) -> bool,
        usable: &dyn Fn(&Module, &Shape) -> bool,
        then: &mut dyn FnMut(&mut Self, BytePlace) -> Outcome,
    ) -> Outcome {
        loop {
            let shape = self.shape(&place).clone();
            if let Some((only, _)) =
                place.offset.within(0, shape.size).filter(|(first, last)| first == last)
            {
                place.offset = Offset { constant: only, ..Offset::default() };
            }
            if place.is_whole() && wanted(&shape) {
                return then(self, place);
            }
            match shape.parts {
                Parts::Elements { shape: element, stride, .. }
                    if self.fits_element(&place.offset, shape.size, stride, element, size) =>
                {
                    let index = place.offset.divide(self.b, stride)?;
                    place.path.push(index);
                    place.shape = element;
                }
                Parts::Members(members) => {
                    match self.members_reached(&place.offset, &members, size, usable)[..] {
                        [] => return then(self, place),
                        [only] => place = self.enter(&place, &members, only),
                        ref several => {
                            let selector =
                                self.member_selector(&place.offset, &members, several)?;
                            let cases: Vec<_> = (0..several.len() as u32).collect();
                            return self.switch(selector, &cases, &mut |this, arm| {
                                let member = this.enter(&place, &members, several[arm]);
                                this.locate_among(member, size, wanted, usable, then)
                            });
                        }
                    }
                }
                _ => return then(self, place),
            }
        }
    }

    fn fits_element(
        &self,
        offset: &Offset,
        total: i64,
        stride: i64,
        element: ShapeId,
        size: i64,
    ) -> bool {
        let room = self.objects.shapes[element].size;
        let inside = offset.within(0, total).is_some();
        inside && offset.greatest_remainder(stride, room).is_some_and(|last| last + size <= room)
    }

    /// The members in which the access can start; none if it may run past the end of one.
    fn members_reached(
        &self,
        offset: &Offset,
        members: &[(i64, ShapeId)],
        size: i64,
        usable: &dyn Fn(&Module, &Shape) -> bool,
    ) -> SmallVec<[usize; 2]> {
        let (low, high) = offset.range();
        let first = members.partition_point(|member| member.0 <= low).saturating_sub(1);
        let mut reached = SmallVec::new();
        for (index, &(start, shape)) in
            members.iter().enumerate().skip(first).take_while(|(_, member)| member.0 <= high)
        {
            if low < high && !self.has_part(shape, usable) {
                continue;
            }
            let end = start + self.objects.shapes[shape].size;
            let is_endless = end >= UNBOUNDED / 2;
            match offset.within(start, end) {
                Some((_, last)) if last + size > end && !is_endless => return SmallVec::new(),
                Some(_) => reached.push(index),
                None => {}
            }
        }
        reached
    }

    /// Whether `test` accepts `shape` or anything within it.
    fn has_part(&self, shape: ShapeId, test: &dyn Fn(&Module, &Shape) -> bool) -> bool {
        let (mut pending, mut seen) =
            (SmallVec::<[_; 4]>::from_elem(shape, 1), FxHashSet::default());
        while let Some(id) = pending.pop() {
            let shape = &self.objects.shapes[id];
            if test(self.b.module, shape) {
                return true;
            }
            match &shape.parts {
                Parts::Elements { shape, .. } => pending.push(*shape),
                Parts::Members(members) if seen.insert(id) => {
                    pending.extend(members.iter().map(|member| member.1));
                }
                _ => {}
            }
        }
        false
    }

    fn enter(&mut self, place: &BytePlace, members: &[(i64, ShapeId)], index: usize) -> BytePlace {
        let (start, shape) = members[index];
        let mut member = BytePlace { shape, ..place.plus(-start) };
        member.path.push(self.b.module.const_u32(index as u32));
        member
    }

    /// Which of the `candidates` the offset lies in, counted from 0.
    fn member_selector(
        &mut self,
        offset: &Offset,
        members: &[(i64, ShapeId)],
        candidates: &[usize],
    ) -> Result<Value> {
        let bytes = offset.emit(self.b, 1)?;
        let mut selector = self.b.module.const_u32(0);
        for (rank, &member) in candidates.iter().enumerate().skip(1) {
            let start = self.b.module.const_u32(members[member].0 as u32);
            let past = self.b.compare(Op::UGreaterThanEqual, bytes, start)?;
            let rank = self.b.module.const_u32(rank as u32);
            selector = self.b.select(past, rank, selector)?;
        }
        Ok(selector)
    }

    /// Emits `body` for each multiple of `unit` below `bytes`, which it gets as an offset. With
    /// `backward` true at run time, from the last to the first.
    pub fn repeat(
        &mut self,
        bytes: Value,
        unit: i64,
        backward: Option<Value>,
        body: &mut dyn FnMut(&mut Self, Term) -> Result<()>,
    ) -> Result<()> {
        let (word, zero) = (self.b.module.int_type(32), self.b.module.const_u32(0));
        let count = apply(self.b, Op::UDiv, bytes, unit)?;
        let [before, header, inside, after] = [(); 4].map(|()| self.b.new_block());
        // A parent that is new keeps its name when the rewriter splits the old block.
        self.b.branch(before);
        self.b.start_block(before);
        self.b.branch(header);
        self.b.start_block(header);
        let done = self.b.append(Op::Phi, Some(word), &[]);
        let more = self.b.compare(Op::ULessThan, done.into(), count)?;
        self.b.branch_if(more, inside, after);
        self.b.start_block(inside);
        let next = apply(self.b, Op::IAdd, done.into(), 1)?;
        let mut index = done.into();
        if let Some(backward) = backward {
            let from_end = self.b.binary(Op::ISub, count, next)?;
            index = self.b.select(backward, from_end, index)?;
        }
        body(self, Term { range: (0, u32::MAX.into()), ..Term::new(index, unit) })?;
        let latch = self.b.block();
        self.b.func.insts.set_operands(done, &operands![zero, before, next, latch]);
        self.b.branch(header);
        self.b.start_block(after);
        Ok(())
    }
}

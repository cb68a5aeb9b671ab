//! Swaps the types of a [`Scheme`] throughout a module, with their constants.

use super::{Form, Scheme, Stage, storage};
use crate::forward::legalise::code::Values;
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Decor, Decoration, Error, Function, Global, Instruction, Layouts, Module, Op, OpExt, Operand,
    OperandList, Result, Type, Value, limits,
};

/// What holds data. A type may have another stand-in in each.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holder {
    Value,
    Memory,
}

/// A member of a struct's stand-in.
#[derive(Clone, Copy)]
enum Slot {
    Member(u32),
    Padding(u64),
}

struct Retyper<'a> {
    module: &'a mut Module,
    scheme: &'a Scheme<'a>,
    layouts: Layouts,
    /// For each place, what stands in for each type and constant.
    known: [SecondaryMap<Global, Option<Global>>; 2],
    /// Structs that get their members later, since they may point to themselves.
    unfilled: Vec<(Type, Holder, Type)>,
}

pub(super) fn apply(module: &mut Module, scheme: &Scheme<'_>) -> Result<()> {
    let mut functions = std::mem::take(&mut module.functions);
    let (layouts, known, unfilled) = Default::default();
    let mut retyper = Retyper { module, scheme, layouts, known, unfilled };
    let mut headers = Vec::new();
    for (&func, body) in &mut functions {
        retyper.body(body).map_err(|error| retyper.locate(error, func.0))?;
        headers.push((func.0, retyper.parts(func.0, Holder::Value)?));
    }
    for index in 0..retyper.module.roots.len() {
        let root = retyper.module.roots[index];
        let outcome = match retyper.module.globals.op(root).is_variable() {
            true => retyper.parts(root, Holder::Memory).map(|new| headers.push((root, new))),
            false => {
                retyper.global(root, Holder::Value).map(|new| retyper.module.roots[index] = new)
            }
        };
        outcome.map_err(|error| retyper.locate(error, root))?;
    }
    while let Some((old, place, new)) = retyper.unfilled.pop() {
        retyper.fill(old, place, new)?;
    }
    for (global, new) in headers {
        module.globals.replace(global, new.op, new.ty, &new.operands);
    }
    module.functions = functions;
    Ok(())
}

impl Retyper<'_> {
    fn locate(&self, error: Error, global: Global) -> Error {
        error.at(|| self.module.position_of(global))
    }

    fn body(&mut self, body: &mut Function) -> Result<()> {
        let Function { params, layout, blocks, insts, .. } = body;
        for &inst in params.iter().chain(layout.iter().flat_map(|&block| &blocks[block].insts)) {
            if let Some(ty) = insts.ty(inst) {
                insts.set_type(inst, self.ty(ty, Holder::Value)?);
            }
            let in_memory = insts.op(inst).is_variable();
            for operand in insts.operands_mut(inst) {
                let place = if in_memory || operand.ty().is_some() {
                    Holder::Memory
                } else {
                    Holder::Value
                };
                *operand = self.operand(*operand, place)?;
            }
        }
        Ok(())
    }

    fn operand(&mut self, operand: Operand, place: Holder) -> Result<Operand> {
        Ok(match operand {
            Operand::Type(ty) => self.ty(ty, place)?.into(),
            Operand::Value(Value::Global(global)) => self.global(global, place)?.into(),
            other => other,
        })
    }

    /// The instruction of `global` with stand-ins for its type and operands.
    fn parts(&mut self, global: Global, place: Holder) -> Result<Instruction> {
        let mut new = self.module.globals.get(global);
        new.ty = new.ty.map(|ty| self.ty(ty, place)).transpose()?;
        for operand in &mut new.operands {
            *operand = self.operand(*operand, place)?;
        }
        Ok(new)
    }

    /// What stands in for `ty` itself in `place`.
    fn form(&self, ty: Type, place: Holder) -> Option<Form> {
        self.scheme.forms[ty]
            .filter(|_| (place == Holder::Memory) == (self.scheme.stage == Stage::Storage))
    }

    fn ty(&mut self, ty: Type, place: Holder) -> Result<Type> {
        if !self.scheme.affected.contains(ty) {
            return Ok(ty);
        }
        // What only points to a changed type is loaded and stored whole, so it has one stand-in.
        let place = if self.scheme.holders.contains(ty) { place } else { Holder::Memory };
        if let Some(known) = self.known[place as usize][ty.0] {
            return Ok(Type(known));
        }
        let new = match (self.form(ty, place), self.module.type_op(ty)) {
            (Some(form), op) => self.stand_in(ty, form, place, op == Op::TypeArray)?,
            (None, Op::TypeStruct) => {
                let new = self.module.new_struct_type(&[]);
                self.module.globals.set_name(new.0, self.module.globals.name(ty.0));
                self.unfilled.push((ty, place, new));
                new
            }
            (None, Op::TypePointer | Op::TypeUntypedPointerKHR) => {
                Type(self.rebuild(ty.0, Holder::Memory)?)
            }
            (None, Op::TypeFunction) => Type(self.rebuild(ty.0, Holder::Value)?),
            (None, _)
                if self.scheme.holders.contains(ty) || self.module.member_type(ty, 0).is_some() =>
            {
                Type(self.rebuild(ty.0, place)?)
            }
            (None, op) => return Err(self.refuse(op, ty.0)),
        };
        self.known[place as usize][ty.0] = Some(new.0);
        Ok(new)
    }

    /// A type that changes, among those of a global and its operands.
    fn culprit(&self, global: Global) -> Option<Type> {
        let globals = &self.module.globals;
        let types = globals.operands(global).iter().filter_map(|operand| match *operand {
            Operand::Value(value) => globals.ty(value.global()?),
            other => other.ty(),
        });
        types.chain(globals.ty(global)).find(|&ty| self.scheme.holders.contains(ty))
    }

    fn refuse(&self, op: Op, global: Global) -> Error {
        super::parts::refusal(self.module, op.describe(), self.culprit(global))
    }

    fn stand_in(&mut self, ty: Type, form: Form, place: Holder, is_array: bool) -> Result<Type> {
        let (part, count) = match form {
            Form::Words { width, count } => (self.module.int_type(width), count),
            Form::Spaced(bytes) => {
                let element = self.ty(self.module.member_type(ty, 0).unwrap_or(ty), place)?;
                let members = [element, self.padding(bytes)];
                let (spaced, len) =
                    (self.module.tuple_type(&members), self.module.member_count(ty));
                return Ok(self.module.array_type(spaced, len.unwrap_or(1)));
            }
            Form::Elements(count) => {
                (self.ty(self.module.member_type(ty, 0).unwrap_or(ty), place)?, count)
            }
        };
        Ok(if count == 1 && !is_array { part } else { self.module.array_type(part, count.into()) })
    }

    /// `global` made again from stand-ins; itself if they are the same.
    fn rebuild(&mut self, global: Global, place: Holder) -> Result<Global> {
        let new = self.parts(global, place)?;
        if new == self.module.globals.get(global) {
            return Ok(global);
        }
        if self.module.globals.decorations(global).next().is_none() {
            return Ok(self.module.intern(new.op, new.ty, &new.operands));
        }
        let copy = self.module.globals.push(new.op, new.ty, &new.operands);
        self.module.globals.copy_decorations(global, copy);
        Ok(copy)
    }

    /// Whether the stand-in of the struct `ty` must say where each member lies.
    fn is_placed(&self, ty: Type, place: Holder) -> bool {
        self.scheme.stage == Stage::Storage
            && place == Holder::Memory
            && self.scheme.holders.contains(ty)
    }

    /// The members of a struct's stand-in. In memory, padding keeps each where it was.
    fn slots(&mut self, ty: Type, place: Holder) -> Vec<Slot> {
        let members = 0..self.module.member_count(ty).unwrap_or(0) as u32;
        let moves = self.is_placed(ty, place);
        let Some(size) = self.layouts.size(self.module, ty).filter(|_| moves) else {
            return members.map(Slot::Member).collect();
        };
        let (mut slots, mut end) = (Vec::new(), 0);
        for index in members {
            let start = self.layouts.offset(self.module, ty, index.into()).unwrap_or(end);
            let member = self.module.member_type(ty, index.into());
            let size = member.and_then(|member| self.layouts.size(self.module, member));
            if let Some(size @ 1..) = size {
                slots.extend((start > end).then(|| Slot::Padding(start - end)));
                slots.push(Slot::Member(index));
                end = start + size - member.map_or(0, |it| self.scheme.foreign.spare_bytes(it));
            }
        }
        slots.extend((size > end).then(|| Slot::Padding(size - end)));
        slots
    }

    fn padding(&mut self, bytes: u64) -> Type {
        let byte = self.module.int_type(8);
        self.module.array_type(byte, bytes)
    }

    fn fill(&mut self, old: Type, place: Holder, new: Type) -> Result<()> {
        let old_members = self.module.globals.get(old.0).operands;
        let (mut members, mut moved_to) = (OperandList::new(), vec![None; old_members.len()]);
        for (slot, position) in self.slots(old, place).into_iter().zip(0..) {
            members.push(match slot {
                Slot::Padding(bytes) => self.padding(bytes).into(),
                Slot::Member(index) => {
                    moved_to[index as usize] = Some(position);
                    self.operand(old_members[index as usize], place)?
                }
            });
        }
        let is_placed = self.is_placed(old, place);
        let globals = &mut self.module.globals;
        globals.set_operands(new.0, &members);
        // By another data layout, a member may lie where a driver would never put it.
        if is_placed
            && !self.scheme.foreign.types.is_empty()
            && globals.decoration(old.0, Decoration::CPacked).is_none()
        {
            globals.decorate(new.0, Decoration::CPacked, &[]);
        }
        let copy = |decor: Decor<'_>| (decor.kind, decor.member, decor.operands.to_vec());
        for (kind, member, operands) in globals.decorations(old.0).map(copy).collect::<Vec<_>>() {
            match member.map(|index| moved_to.get(index as usize).copied().flatten()) {
                None => globals.decorate(new.0, kind, &operands),
                Some(Some(member)) => globals.decorate_member(new.0, member, kind, &operands),
                Some(None) => {}
            }
        }
        Ok(())
    }

    /// What stands in for a constant. Variables and functions change in place.
    fn global(&mut self, global: Global, place: Holder) -> Result<Global> {
        let op = self.module.globals.op(global);
        let Some(ty) =
            self.module.globals.ty(global).filter(|_| !op.is_variable() && op != Op::Function)
        else {
            return Ok(global);
        };
        if let Some(known) = self.known[place as usize][global] {
            return Ok(known);
        }
        let new = if self.scheme.holders.contains(ty) {
            self.constant(global, ty, place)?.global().unwrap_or(global)
        } else if let Some(address) =
            storage::constant_address(self.module, self.scheme, &mut self.layouts, global)?
        {
            self.rebuild(address, place)?
        } else if op == Op::SpecConstantOp && self.culprit(global).is_some() {
            return Err(self.refuse(op, global));
        } else {
            self.rebuild(global, place)?
        };
        self.known[place as usize][global] = Some(new);
        Ok(new)
    }

    fn constant(&mut self, global: Global, ty: Type, place: Holder) -> Result<Value> {
        let (new, form) = (self.ty(ty, place)?, self.form(ty, place));
        let Instruction { op, operands, .. } = self.module.globals.get(global);
        let mut parts = Values::new();
        match (op, form) {
            // An integer's unused bits must be clear.
            _ if op.is_undefined() && self.scheme.stage != Stage::Integers => {
                return Ok(self.module.intern(op, Some(new), &[]).into());
            }
            _ if op.is_blank() => return Ok(self.module.const_zero(new)),
            (
                Op::Constant | Op::ConstantComposite | Op::ConstantTrue | Op::ConstantFalse,
                Some(Form::Words { width, count }),
            ) => {
                let bits =
                    bits_of(self.module, global.into()).ok_or_else(|| self.refuse(op, global))?;
                parts = words(self.module, &bits, width, count);
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, None)
                if self.module.type_op(ty) == Op::TypeStruct =>
            {
                for slot in self.slots(ty, place) {
                    parts.extend(match slot {
                        Slot::Member(index) => self.part(operands.get(index as usize), place)?,
                        Slot::Padding(bytes) => {
                            let padding = self.padding(bytes);
                            Some(self.module.const_zero(padding))
                        }
                    });
                }
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, Some(Form::Elements(count))) => {
                let element = self.ty(self.module.member_type(ty, 0).unwrap_or(ty), place)?;
                for index in 0..count as usize {
                    let part = self.part(operands.get(index), place)?;
                    parts.push(part.unwrap_or_else(|| self.module.const_zero(element)));
                }
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, Some(Form::Spaced(bytes))) => {
                let (spaced, padding) = (self.module.member_type(new, 0), self.padding(bytes));
                let padding = self.module.const_zero(padding).into();
                for element in operands {
                    let members = [self.operand(element, place)?, padding];
                    parts.push(self.module.intern(op, spaced, &members).into());
                }
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, None) => {
                return Ok(self.rebuild(global, place)?.into());
            }
            // A later stage decides on values.
            _ if new == ty => return Ok(global.into()),
            _ => return Err(self.refuse(op, global)),
        }
        if let &[only] = &parts[..]
            && only.global().and_then(|only| self.module.globals.ty(only)) == Some(new)
        {
            return Ok(only);
        }
        let op = if op == Op::Constant { Op::ConstantComposite } else { op };
        let parts: OperandList = parts.into_iter().map(Operand::Value).collect();
        Ok(self.module.intern(op, Some(new), &parts).into())
    }

    fn part(&mut self, operand: Option<&Operand>, place: Holder) -> Result<Option<Value>> {
        Ok(operand
            .map(|&operand| self.operand(operand, place))
            .transpose()?
            .and_then(Operand::value))
    }
}

/// The bits of an integer constant or of a vector of them, lowest first. Undefined ones are clear.
pub(super) fn bits_of(module: &Module, constant: Value) -> Option<Vec<bool>> {
    let global = constant.global()?;
    let (ty, operands) = (module.globals.ty(global)?, module.globals.operands(global));
    let width = module.scalar_width(ty)? as usize;
    limits::EXPANSION.check(width * module.vector_len(ty).unwrap_or(1) as usize).ok()?;
    Some(match module.globals.op(global) {
        Op::ConstantTrue => vec![true],
        op if op == Op::ConstantFalse || op.is_blank() => vec![false; width],
        Op::Constant => {
            let words = operands.iter().filter_map(|operand| operand.word());
            words
                .flat_map(|word| (0..32).map(move |bit| word >> bit & 1 == 1))
                .take(width)
                .collect()
        }
        Op::ConstantComposite => {
            let lanes = operands.iter().map(|lane| bits_of(module, lane.value()?));
            lanes.collect::<Option<Vec<_>>>()?.concat()
        }
        _ => return None,
    })
}

/// `count` constants of `width` bits that hold `bits`.
pub(super) fn words(module: &mut Module, bits: &[bool], width: u32, count: u32) -> Values {
    let ty = module.int_type(width);
    let number = |bits: &[bool]| bits.iter().rev().fold(0, |high, &bit| high << 1 | u64::from(bit));
    let numbers = bits.chunks(width as usize).map(number).chain(std::iter::repeat(0));
    numbers.take(count as usize).map(|number| module.const_int(ty, number)).collect()
}

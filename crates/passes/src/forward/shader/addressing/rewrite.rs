//! Replaces the instructions of one function that make or use pointers and handles.

use super::address::{Address, Part, Target};
use super::offset::{apply, as_word};
use super::open::Intent;
use super::place::{Accessor, Outcome};
use super::trace::{Traced, Tracer};
use super::{is_traced, resources};
use rspv_ir::{
    Access, Builder, Decoration, Error, Inst, Instruction, Llvm, Op, OpExt, Operand, OperandList,
    Operands, Ops, Result, Rewrite, Shader, Value, operands,
};
use rustc_hash::FxHashMap;

/// A phi of pointers, and one of its values.
type Edge = (Inst, Value);

pub struct Rewriter<'a> {
    tracer: &'a mut Tracer,
    traced: &'a Traced,
    /// By the terminator of the block.
    edges: FxHashMap<Inst, Vec<Edge>>,
    /// The operands so far of each phi of integers.
    incoming: FxHashMap<Inst, OperandList>,
    /// A handle in memory is its index in its array, above this many bits that name the object.
    object_bits: i64,
}

/// The alignment among memory operands, and those that Vulkan still needs.
fn without_alignment(operands: &[Operand]) -> (i64, Access) {
    let access = Access::of(operands);
    (access.alignment.unwrap_or(1).into(), Access { alignment: None, ..access })
}

impl<'a> Rewriter<'a> {
    pub fn run(b: &mut Builder<'_>, tracer: &'a mut Tracer, traced: &'a Traced) -> Result<()> {
        let mut edges: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for phi in b.func.body().filter(|&inst| {
            b.func.insts.op(inst) == Op::Phi && !traced.merges.parts(inst).is_empty()
        }) {
            for pair in b.func.insts.operands(phi).chunks(2) {
                let (value, parent) = (pair.value(0)?, pair.block(1)?);
                let terminator = b
                    .func
                    .terminator(parent)
                    .ok_or_else(|| Error::invalid("a block has no terminator"))?;
                edges.entry(terminator).or_default().push((phi, value));
            }
        }
        let last = tracer.stored.values().flatten().map(|stored| stored.handle.object).max();
        let object_bits = (u32::BITS - last.unwrap_or(0).leading_zeros()).into();
        let mut this =
            Rewriter { tracer, traced, edges, incoming: FxHashMap::default(), object_bits };
        b.rewrite(|b, inst| this.visit(b, inst))
    }

    fn address(&mut self, b: &mut Builder<'_>, value: Value) -> Result<Address> {
        self.tracer.address(b, self.traced, value)
    }

    fn access<'x, 'b>(&'x mut self, b: &'x mut Builder<'b>, memory: Access) -> Accessor<'x, 'b> {
        Accessor { b, objects: &mut self.tracer.objects, memory }
    }

    fn visit(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        let (op, ty) = (b.func.insts.op(inst), b.func.insts.ty(inst));
        if op.is_terminator() {
            self.leave_block(b, inst)?;
        }
        if op == Op::Variable {
            return Ok(Rewrite::Keep);
        }
        if ty.is_some_and(|ty| is_traced(b.module, ty)) {
            self.merge(b, inst)?;
            return Ok(Rewrite::Remove);
        }
        if !b.func.insts.operands(inst).iter().any(|&operand| traced_value(b, operand).is_some()) {
            return Ok(Rewrite::Keep);
        }
        if b.func.insts.decoration(inst, Decoration::Coherent).is_some() {
            // It was volatile only to tell LLVM what its variable says anyway.
            b.func.change_access(inst, Access::not_volatile);
        }
        let instruction = b.func.insts.get(inst);
        if op.is_debug_record() {
            let is_variable =
                |value| matches!(b.definition(value).0, Op::Variable | Op::FunctionParameter);
            let survives = instruction
                .operands
                .iter()
                .filter_map(|&operand| traced_value(b, operand))
                .all(is_variable);
            return Ok(if survives { Rewrite::Keep } else { Rewrite::Remove });
        }
        let result = self.replace(b, &instruction)?;
        result.into_iter().for_each(|result| b.keep_precision(inst, result));
        Ok(result.map_or(Rewrite::Remove, Rewrite::Replace))
    }

    fn replace(&mut self, b: &mut Builder<'_>, instruction: &Instruction) -> Outcome {
        let operands = &instruction.operands[..];
        match (instruction.op, instruction.ty) {
            (
                Llvm::Hint
                | Llvm::LifetimeStart
                | Llvm::LifetimeEnd
                | Op::LifetimeStart
                | Op::LifetimeStop,
                _,
            ) => Ok(None),
            (Op::Load, Some(ty)) => {
                let (address, (align, memory)) =
                    (self.address(b, operands.value(0)?)?, without_alignment(&operands[1..]));
                self.access(b, memory).open(&address, align, Intent::Read, &mut |access, place| {
                    access.load(place, ty).map(Some)
                })
            }
            (Op::FunctionPointerCallINTEL, _) => Err(Error::unsupported(
                "Vulkan has no calls through a pointer, or with another signature than the callee's.",
            )),
            (Op::Store, _) => self.store(b, operands),
            (Llvm::Memcpy | Llvm::Memmove | Llvm::Memset, _) => self.bulk(b, instruction),
            (Op::ConvertPtrToU, Some(ty)) => {
                let address = self.address(b, operands.value(0)?)?;
                let number = resources::as_number(b, &self.tracer.objects, &address)?;
                b.convert(Op::UConvert, ty, number).map(Some)
            }
            (op, _) if Ops::INT_COMPARISONS.has(op) => self.compare(b, op, operands),
            (Op::PtrEqual, _) => self.compare(b, Op::IEqual, operands),
            (Op::PtrNotEqual, _) => self.compare(b, Op::INotEqual, operands),
            (Shader::Length, Some(ty)) => {
                let address = self.address(b, operands.value(0)?)?;
                self.access(b, Access::default())
                    .choose(&address, &mut |access, target| access.length(target, ty).map(Some))
            }
            _ => {
                let mut inputs = Vec::new();
                for value in super::operands::inputs(b, operands) {
                    inputs.push((value, self.address(b, value)?));
                }
                self.access(b, Access::default()).other(instruction, &inputs, &mut Vec::new())
            }
        }
    }

    fn store(&mut self, b: &mut Builder<'_>, operands: &[Operand]) -> Outcome {
        let (address, mut value) = (self.address(b, operands.value(0)?)?, operands.value(1)?);
        if b.module.is_handle(b.type_of(value)?) {
            let object_bits = self.object_bits;
            let encode = |b: &mut Builder<'_>, handle: &Target| {
                let index = handle
                    .indices
                    .first()
                    .map_or(Ok(b.module.const_u32(0)), |&index| as_word(b, index))?;
                let index = apply(b, Op::ShiftLeftLogical, index, object_bits)?;
                apply(b, Op::BitwiseOr, index, handle.object.into())
            };
            match self.address(b, value)?.pick(b, encode)? {
                Some(code) => value = code,
                None => return Ok(None),
            }
        }
        let (align, memory) = without_alignment(&operands[2..]);
        let ty = b.type_of(value)?;
        let mut access = self.access(b, memory);
        let intent = Intent::Write(Some(access.size_of(ty)?));
        access.open(&address, align, intent, &mut |access, place| {
            access.store(place, value).map(|()| None)
        })
    }

    fn bulk(&mut self, b: &mut Builder<'_>, instruction: &Instruction) -> Outcome {
        let operands = &instruction.operands;
        let (to, source, len) =
            (self.address(b, operands.value(0)?)?, operands.value(1)?, operands.value(2)?);
        let known = b.module.signed_value(len);
        let from =
            if instruction.op == Llvm::Memset { None } else { Some(self.address(b, source)?) };
        let is_volatile =
            operands.value(3).ok().and_then(|flag| b.module.int_value(flag)) == Some(1);
        let memory = Access::new(0, is_volatile);
        self.access(b, memory).open(&to, 1, Intent::Write(known), &mut |access, to| match &from {
            Some(from) => access.open(from, 1, Intent::Read, &mut |access, from| {
                access.copy(to.clone(), from, len).map(|()| None)
            }),
            None => access.fill(to, source, len).map(|()| None),
        })
    }

    fn compare(&mut self, b: &mut Builder<'_>, op: Op, operands: &[Operand]) -> Outcome {
        let sides = [self.address(b, operands.value(0)?)?, self.address(b, operands.value(1)?)?];
        let objects = &self.tracer.objects;
        let [left, right] = match (&sides[0].targets[..], &sides[1].targets[..]) {
            ([left], [right]) if objects[left.object].root == objects[right.object].root => {
                [left, right].map(|side| resources::offset_in_root(b, objects, side))
            }
            _ => sides.each_ref().map(|side| resources::as_number(b, objects, side)),
        };
        b.compare(op, left?, right?).map(Some)
    }

    /// Computes the integers that stand for a phi, select or load of pointers, or a long offset.
    fn merge(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<()> {
        let (traced, Instruction { op, operands, .. }) = (self.traced, b.func.insts.get(inst));
        let mut code = None;
        for &(part, stand_in) in traced.merges.parts(inst) {
            let ty = b.func.insts.ty(stand_in);
            match op {
                // Its operands come from `leave_block`.
                Op::Phi => b.func.insts.set_op(stand_in, Op::Phi),
                Op::Select => {
                    let yes = self.side(b, inst, operands.value(1)?, part, stand_in)?;
                    let no = self.side(b, inst, operands.value(2)?, part, stand_in)?;
                    b.func.insts.replace(stand_in, op, ty, &operands![operands.value(0)?, yes, no]);
                }
                _ if op.is_access_chain() => {
                    let long = self.tracer.derive(b, traced, op, &operands)?;
                    let sum = long.contribute(b, &traced.addresses[inst], part)?;
                    let sum = sum.unwrap_or_else(|| b.module.const_u32(0));
                    b.func.insts.replace(stand_in, Op::CopyObject, ty, &operands![sum]);
                }
                _ => {
                    let load = Instruction {
                        op,
                        ty: Some(b.module.int_type(32)),
                        operands: operands.clone(),
                    };
                    code = code.map_or_else(|| self.replace(b, &load), |code| Ok(Some(code)))?;
                    let (op, constant) = match part {
                        Part::Selector => (Op::BitwiseAnd, (1 << self.object_bits) - 1),
                        _ => (Op::ShiftRightLogical, self.object_bits as u32),
                    };
                    let constant = b.module.const_u32(constant);
                    b.func.insts.replace(
                        stand_in,
                        op,
                        ty,
                        &operands![code.unwrap_or(constant), constant],
                    );
                }
            }
            b.place(stand_in);
        }
        Ok(())
    }

    /// What `part` of `merge` is when its value comes from `side`.
    fn side(
        &mut self,
        b: &mut Builder<'_>,
        merge: Inst,
        side: Value,
        part: Part,
        stand_in: Inst,
    ) -> Result<Value> {
        let value = self.address(b, side)?.contribute(b, &self.traced.addresses[merge], part)?;
        let ty = b.type_of(stand_in.into())?;
        value.map_or(Ok(b.module.const_zero(ty)), |value| b.convert(Op::SConvert, ty, value))
    }

    fn leave_block(&mut self, b: &mut Builder<'_>, terminator: Inst) -> Result<()> {
        let mut edges = self.edges.remove(&terminator).unwrap_or_default();
        edges.dedup();
        for (phi, value) in edges {
            for &(part, stand_in) in self.traced.merges.parts(phi) {
                let value = self.side(b, phi, value, part, stand_in)?;
                self.incoming.entry(stand_in).or_default().extend(operands![value, b.block()]);
            }
        }
        // Before the rewrite ends, so that the operands follow the values that it replaces.
        if self.edges.is_empty() {
            for (phi, operands) in std::mem::take(&mut self.incoming) {
                b.func.insts.set_operands(phi, &operands);
            }
        }
        Ok(())
    }
}

/// The operand, if it is a pointer or a handle.
pub fn traced_value(b: &Builder<'_>, operand: Operand) -> Option<Value> {
    let value = operand.value().filter(|&value| b.module.as_func(value).is_none())?;
    b.func.type_of(b.module, value).is_some_and(|ty| is_traced(b.module, ty)).then_some(value)
}

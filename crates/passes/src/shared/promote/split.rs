//! Splits a variable into one for each scalar, vector, pointer or handle in it, where every access
//! is at a constant offset and moves whole ones.

use rspv_ir::debug::Debug;
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Builder, Error, Function, Inst, Layouts, Llvm, Module, Op, OpExt, Operand, Operands, Result,
    Rewrite, Type, TypeKind, Value, operands,
};
use std::ops::Range;

use super::{is_lifetime_marker, moved_type, new_variable, variable};

/// A larger aggregate stays in memory, where one instruction copies it.
const MAX_PARTS: usize = 64;

/// A value that is not split further.
#[derive(Clone, Copy, PartialEq)]
struct Leaf {
    offset: u64,
    size: u64,
    ty: Type,
}

#[derive(Clone, Copy)]
struct Address {
    /// An index into `Splitter::candidates`.
    candidate: usize,
    offset: u64,
}

struct Candidate {
    leaves: Vec<Leaf>,
    /// The new variable of each leaf.
    parts: Vec<Inst>,
    /// Whether anything but a load or store of the whole reaches it.
    is_wanted: bool,
    is_possible: bool,
}

#[derive(Default)]
struct Splitter {
    layouts: Layouts,
    candidates: Vec<Candidate>,
    addresses: SecondaryMap<Inst, Option<Address>>,
}

/// Returns whether any variable was split.
pub fn split_variables(builder: &mut Builder<'_>) -> Result<bool> {
    let mut splitter = Splitter::default();
    let (module, func) = (&*builder.module, &*builder.func);
    func.body().for_each(|inst| splitter.trace(module, func, inst));
    func.body().for_each(|inst| splitter.check_uses(module, func, inst));
    let is_chosen = |candidate: &Candidate| candidate.is_wanted && candidate.is_possible;
    if !splitter.candidates.iter().any(is_chosen) {
        return Ok(false);
    }
    for address in splitter.addresses.values_mut() {
        *address = address.filter(|address| is_chosen(&splitter.candidates[address.candidate]));
    }
    builder.rewrite(|builder, inst| splitter.rewrite(builder, inst))?;
    Ok(true)
}

fn is_aggregate(module: &Module, ty: Type) -> bool {
    matches!(module.kind(ty), TypeKind::Struct { .. } | TypeKind::Array { .. })
}

impl Splitter {
    fn address(&self, operand: Option<&Operand>) -> Option<Address> {
        self.addresses[operand?.inst()?]
    }

    /// The leaves of a `ty` at `offset`, in order.
    fn leaves(&mut self, module: &Module, ty: Type, offset: u64) -> Option<Vec<Leaf>> {
        let (mut leaves, mut pending) = (Vec::new(), vec![(ty, offset)]);
        for _ in 0..2 * MAX_PARTS {
            let Some((ty, offset)) = pending.pop() else {
                return Some(leaves);
            };
            if !is_aggregate(module, ty) {
                leaves.push(Leaf { offset, size: self.layouts.size(module, ty)?, ty });
                continue;
            }
            for index in
                (0..module.member_count(ty).filter(|&count| count <= MAX_PARTS as u64)?).rev()
            {
                let offset = offset.checked_add(self.layouts.offset(module, ty, index)?)?;
                pending.push((module.member_type(ty, index)?, offset));
            }
        }
        None
    }

    /// Records `inst` if it is a variable, or a constant address within one.
    fn trace(&mut self, module: &Module, func: &Function, inst: Inst) {
        if let Some((ty, None)) = variable(module, func, inst)
            && let Some(leaves) = self.leaves(module, ty, 0)
        {
            self.addresses[inst] = Some(Address { candidate: self.candidates.len(), offset: 0 });
            self.candidates.push(Candidate {
                leaves,
                parts: Vec::new(),
                is_wanted: false,
                is_possible: true,
            });
        } else if let Some(address) = self.derive(module, func, inst) {
            self.addresses[inst] = Some(address);
            self.candidates[address.candidate].is_wanted = true;
        }
    }

    fn derive(&mut self, module: &Module, func: &Function, inst: Inst) -> Option<Address> {
        let (op, operands) = (func.insts.op(inst), func.insts.operands(inst));
        if !op.is_access_chain() && !matches!(op, Op::Bitcast | Op::CopyObject) {
            return None;
        }
        module.storage_class(func.insts.ty(inst)?)?;
        let (mut ty, base, indices) = match operands {
            [Operand::Type(ty), base, indices @ ..] => (Some(*ty), base, indices),
            [base, indices @ ..] => {
                (module.pointee(func.type_of(module, base.value()?)?), base, indices)
            }
            [] => return None,
        };
        let mut address = self.address(Some(base))?;
        for (position, index) in indices.iter().enumerate() {
            let (outer, index) = (ty?, u64::try_from(module.signed_value(index.value()?)?).ok()?);
            let step = if position == 0 && op.steps_over_base() {
                self.layouts.size(module, outer)?.checked_mul(index)?
            } else {
                ty = module.member_type(outer, index);
                self.layouts.offset(module, outer, index)?
            };
            address.offset = address.offset.checked_add(step)?;
        }
        Some(address)
    }

    fn check_uses(&mut self, module: &Module, func: &Function, inst: Inst) {
        let op = func.insts.op(inst);
        if self.addresses[inst].is_some() || is_lifetime_marker(op) || op.is_debug_record() {
            return;
        }
        for (index, operand) in func.insts.operands(inst).iter().enumerate() {
            let Some(address) = self.address(Some(operand)) else {
                continue;
            };
            let moved = self.moved(module, func, inst, index, address);
            let candidate = &mut self.candidates[address.candidate];
            candidate.is_possible &= moved.is_some();
            candidate.is_wanted |= op == Llvm::Memcpy
                || moved.is_some_and(|moved| moved.len() < candidate.leaves.len());
        }
    }

    /// The leaves that `inst` moves through its operand `index`, if that is all that it does.
    fn moved(
        &mut self,
        module: &Module,
        func: &Function,
        inst: Inst,
        index: usize,
        at: Address,
    ) -> Option<Range<usize>> {
        if func.insts.op(inst) != Llvm::Memcpy {
            let wanted = self.leaves(
                module,
                moved_type(module, func, inst).filter(|_| index == 0)?,
                at.offset,
            )?;
            let (start, leaves) = self.leaves_from(at);
            return leaves.starts_with(&wanted).then_some(start..start + wanted.len());
        }
        let &[target, source, Operand::Value(len), Operand::Value(volatile)] =
            func.insts.operands(inst)
        else {
            return None;
        };
        // The other side is reached by byte offsets, which only an untyped pointer allows.
        let other = if index == 0 { source } else { target };
        let is_untyped = module.pointee(func.type_of(module, other.value()?)?).is_none();
        let len = module
            .int_value(len)
            .filter(|_| is_untyped && module.int_value(volatile) == Some(0))?;
        let moved = self.tiling(at, len)?;
        let types = |at: Address, range: Range<usize>| {
            self.candidates[at.candidate].leaves[range].iter().map(|leaf| leaf.ty)
        };
        let agrees = match self.address(Some(&other)) {
            Some(there) => types(there, self.tiling(there, len)?).eq(types(at, moved.clone())),
            None => true,
        };
        agrees.then_some(moved)
    }

    /// The leaves at or after an address, and the index of the first.
    fn leaves_from(&self, at: Address) -> (usize, &[Leaf]) {
        let leaves = &self.candidates[at.candidate].leaves;
        let start = leaves.partition_point(|leaf| leaf.offset < at.offset);
        (start, &leaves[start..])
    }

    /// The leaves that fill `len` bytes exactly. Padding may hold data that a copy must keep.
    fn tiling(&self, at: Address, len: u64) -> Option<Range<usize>> {
        let (start, leaves) = self.leaves_from(at);
        let end = at.offset.checked_add(len)?;
        let inside = leaves.iter().take_while(|leaf| leaf.offset.saturating_add(leaf.size) <= end);
        let (count, size) =
            inside.fold((0, 0), |(count, size), leaf| (count + 1, size + leaf.size));
        (size == len).then_some(start..start + count)
    }

    fn rewrite(&mut self, builder: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        let instruction = builder.func.insts.get(inst);
        if let Some(address) = self.addresses[inst] {
            if let (Some(_), Some(pointer)) =
                (variable(builder.module, builder.func, inst), instruction.ty)
            {
                let Candidate { leaves, parts, .. } = &mut self.candidates[address.candidate];
                parts.extend(leaves.iter().map(|leaf| new_variable(builder, pointer, leaf.ty)));
                parts.iter().for_each(|&part| builder.place(part));
            }
            return Ok(Rewrite::Remove);
        }
        let operands = &instruction.operands;
        let Some(index) = operands.iter().position(|operand| self.address(Some(operand)).is_some())
        else {
            return Ok(Rewrite::Keep);
        };
        match (instruction.op, instruction.ty) {
            (Op::Load, Some(ty)) => {
                let mut parts = self.parts(builder, inst, 0)?.into_iter().map(|(_, part)| part);
                return Ok(Rewrite::Replace(load(builder, ty, &mut parts)?));
            }
            (Op::Store, _) => {
                let mut parts = self.parts(builder, inst, 0)?.into_iter().map(|(_, part)| part);
                store(builder, operands.value(1)?, &mut parts)?;
            }
            (Llvm::Memcpy, _) => self.copy(builder, inst, index)?,
            (Debug::Declare, _) => self.declare_parts(builder, operands),
            (Debug::Value, _) => _ = builder.effect(Debug::Value, &operands[..index]),
            _ => {}
        }
        Ok(Rewrite::Remove)
    }

    /// Replaces the debug record that declares a whole variable by one for each of its parts.
    fn declare_parts(&self, builder: &mut Builder<'_>, record: &[Operand]) {
        let whole = self.address(record.get(2)).filter(|address| address.offset == 0);
        let (&[source, Operand::Node(declared), _], Some(whole)) = (record, whole) else {
            return;
        };
        let Candidate { leaves, parts, .. } = &self.candidates[whole.candidate];
        for (leaf, &part) in leaves.iter().zip(parts) {
            let bits = (leaves.len() > 1)
                .then_some((leaf.offset.saturating_mul(8), leaf.size.saturating_mul(8)));
            if let Some(expression) = builder.module.debug.graph.contents_of(declared, bits) {
                builder.effect(Debug::Declare, &operands![source, expression, part]);
            }
        }
    }

    /// The leaves that `inst` moves through operand `index`, with offsets from there, and their variables.
    fn parts(
        &mut self,
        builder: &Builder<'_>,
        inst: Inst,
        index: usize,
    ) -> Result<Vec<(Leaf, Value)>> {
        let address =
            self.address(builder.func.insts.operands(inst).get(index)).ok_or_else(mismatch)?;
        let moved =
            self.moved(builder.module, builder.func, inst, index, address).ok_or_else(mismatch)?;
        let Candidate { leaves, parts, .. } = &self.candidates[address.candidate];
        let relative = leaves
            .iter()
            .map(|&leaf| Leaf { offset: leaf.offset.wrapping_sub(address.offset), ..leaf });
        Ok(relative
            .zip(parts.iter().map(|&part| part.into()))
            .take(moved.end)
            .skip(moved.start)
            .collect())
    }

    /// Replaces a `memcpy` whose operand `index` is split. Its other side may be split too.
    fn copy(&mut self, builder: &mut Builder<'_>, inst: Inst, index: usize) -> Result<()> {
        let other = builder.func.insts.operands(inst).value(1 - index)?;
        let these = self.parts(builder, inst, index)?;
        let those = self.parts(builder, inst, 1 - index).ok();
        for (position, &(leaf, this)) in these.iter().enumerate() {
            let that = match &those {
                Some(those) => those.get(position).ok_or_else(mismatch)?.1,
                None => {
                    let (byte, offset) =
                        (builder.module.int_type(8), builder.module.const_u32(leaf.offset as u32));
                    builder.emit(
                        Op::UntypedInBoundsPtrAccessChainKHR,
                        builder.type_of(other)?,
                        &operands![byte, other, offset],
                    )
                }
            };
            let (target, source) = if index == 0 { (this, that) } else { (that, this) };
            let value = builder.emit(Op::Load, leaf.ty, &operands![source]);
            builder.effect(Op::Store, &operands![target, value]);
        }
        Ok(())
    }
}

fn mismatch() -> Error {
    Error::invalid("an access does not match the variable that it reaches")
}

fn load(
    builder: &mut Builder<'_>,
    ty: Type,
    parts: &mut impl Iterator<Item = Value>,
) -> Result<Value> {
    if !is_aggregate(builder.module, ty) {
        return Ok(builder.emit(Op::Load, ty, &operands![parts.next().ok_or_else(mismatch)?]));
    }
    let mut members = Vec::new();
    for index in 0..builder.module.member_count(ty).unwrap_or(0) {
        members.push(load(
            builder,
            builder.module.member_type(ty, index).ok_or_else(mismatch)?,
            parts,
        )?);
    }
    Ok(builder.construct(ty, &members))
}

fn store(
    builder: &mut Builder<'_>,
    value: Value,
    parts: &mut impl Iterator<Item = Value>,
) -> Result<()> {
    let ty = builder.type_of(value)?;
    if !is_aggregate(builder.module, ty) {
        builder.effect(Op::Store, &operands![parts.next().ok_or_else(mismatch)?, value]);
        return Ok(());
    }
    for index in 0..builder.module.member_count(ty).unwrap_or(0) {
        let member = builder.extract(value, index as u32)?;
        store(builder, member, parts)?;
    }
    Ok(())
}

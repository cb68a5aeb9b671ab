//! Memory whose type changes. Addresses into it become byte offsets, and each access becomes
//! accesses of valid types to just the same bytes.

use super::{Form, Scheme};
use crate::forward::legalise::code::{self, Code, Values};
use crate::forward::legalise::forms::compute_lanes;
use rspv_ir::{
    Access, Error, Func, Global, Inst, InstSet, Instruction, Layouts, Module, Op, OpExt, Operand,
    Operands, Result, Rewrite, Type, Value, operands,
};

/// What holds an integer or vector in memory: its lanes if each has bytes of its own, else its bits.
pub(super) fn form(module: &Module, ty: Type, layouts: &mut Layouts) -> Option<Form> {
    let (whole, lane) = (layouts.of(module, ty)?, layouts.size(module, module.scalar_of(ty))?);
    let is_packed = module
        .scalar_width(ty)
        .is_some_and(|bits| u64::from(bits) != 8 * lane || !whole.size.is_multiple_of(lane));
    Some(if is_packed || module.vector_len(ty).is_none() {
        let bytes = whole.align.min(8);
        Form::Words { width: 8 * bytes as u32, count: (whole.size / bytes) as u32 }
    } else {
        Form::Elements((whole.size / lane) as u32)
    })
}

pub(super) fn split_accesses(module: &mut Module, func: Func, scheme: &Scheme<'_>) -> Result<()> {
    let mut splitter = Splitter { scheme, layouts: Layouts::default() };
    code::rewrite(module, func, scheme.consumer, |c, inst| splitter.visit(c, inst))
}

struct Splitter<'a> {
    scheme: &'a Scheme<'a>,
    layouts: Layouts,
}

fn no_layout() -> Error {
    Error::unsupported("An address is computed inside a type that has no layout")
}

/// What an access chain adds to its base: for each step some bytes, perhaps times an index.
fn terms(
    module: &Module,
    layouts: &mut Layouts,
    op: Op,
    source: Type,
    path: &[Operand],
) -> Result<Vec<(Option<Value>, u64)>> {
    let mut ty = source;
    let mut term = |position: usize| {
        let (index, outer) = (path.get(position)?.value()?, ty);
        if !op.steps_over_base() || position > 1 {
            let known = module.int_value(index).unwrap_or(0);
            ty = module.member_type(outer, known)?;
            if module.type_op(outer) == Op::TypeStruct {
                return Some((None, layouts.offset(module, outer, known)?));
            }
        }
        Some((Some(index), layouts.size(module, ty)?))
    };
    (1..path.len()).map(|position| term(position).ok_or_else(no_layout)).collect()
}

/// The type that an access chain steps through, if that changes, and its base and indices.
fn changed_chain<'o>(
    module: &Module,
    scheme: &Scheme<'_>,
    operands: &'o [Operand],
    type_of: impl Fn(Value) -> Option<Type>,
) -> Option<(Type, &'o [Operand])> {
    let (source, path) = match *operands {
        [Operand::Type(source), ref path @ ..] => (source, path),
        ref path => (module.pointee(module.scalar_of(type_of(path.first()?.value()?)?))?, path),
    };
    let changes = scheme.holders.contains(source) || scheme.foreign.spare_bytes(source) > 0;
    changes.then_some((source, path))
}

/// A constant address inside a type that changes, as a byte offset; nothing for other constants.
pub(super) fn constant_address(
    module: &mut Module,
    scheme: &Scheme<'_>,
    layouts: &mut Layouts,
    global: Global,
) -> Result<Option<Global>> {
    let Instruction { op: Op::SpecConstantOp, ty: Some(ty), operands } = module.globals.get(global)
    else {
        return Ok(None);
    };
    let (op, type_of) = (Op(operands.word(0)?), |value: Value| module.globals.ty(value.global()?));
    let chain = changed_chain(module, scheme, &operands[1..], type_of);
    let Some((source, path)) = chain.filter(|_| op.is_access_chain()) else {
        return Ok(None);
    };
    let mut offset = 0u64;
    for (index, bytes) in terms(module, layouts, op, source, path)? {
        let times =
            index.map_or(Some(1), |index| module.signed_value(index)).ok_or_else(no_layout)?;
        offset = offset.wrapping_add(bytes.wrapping_mul(times as u64));
    }
    let class = module.storage_class(ty).ok_or_else(no_layout)?;
    let (byte, size) = (module.int_type(8), module.size_type());
    let (bytes, offset) = (module.pointer_type(class, byte), module.const_int(size, offset));
    let mut compute =
        |ty, operands: &[Operand]| module.intern(Op::SpecConstantOp, Some(ty), operands);
    let base = compute(bytes, &operands![Op::Bitcast.0, path.value(0)?]);
    let moved = compute(bytes, &operands![Op::PtrAccessChain.0, base, offset]);
    Ok(Some(compute(ty, &operands![Op::Bitcast.0, moved])))
}

impl Splitter<'_> {
    fn visit(&mut self, c: &mut Code<'_, '_>, inst: Inst) -> Result<Rewrite> {
        let Instruction { op, ty, operands } = c.func.insts.get(inst);
        let changes = |ty| self.scheme.holders.contains(ty);
        match (op, ty) {
            (Op::Load, Some(ty)) if changes(ty) => self
                .load(c, ty, operands.value(0)?, Access::of(&operands[1..]))
                .map(Rewrite::Replace),
            (Op::Store, _) if changes(c.type_of(operands.value(1)?)?) => {
                self.store(c, operands.value(0)?, operands.value(1)?, Access::of(&operands[2..]))?;
                Ok(Rewrite::Remove)
            }
            (_, Some(ty)) if op.is_access_chain() => {
                let Some((source, path)) =
                    changed_chain(c.module, self.scheme, &operands, |value| c.type_of(value).ok())
                else {
                    return Ok(Rewrite::Keep);
                };
                let pointer = c.module.scalar_of(ty);
                let addresses = c.tabulate(ty, |c, lane| {
                    let path = c.lane_operands(path, lane);
                    let address = self.address(c, op, source, &path)?;
                    c.convert(Op::Bitcast, pointer, address)
                });
                addresses.map(Rewrite::Replace)
            }
            _ if op.set() == InstSet::OpenCl || op == Op::GroupAsyncCopy => {
                let pointee = |it: &Operand| c.module.pointee(c.type_of(it.value()?).ok()?);
                match operands.iter().filter_map(pointee).any(|ty| self.scheme.foreign.has(ty)) {
                    false => Ok(Rewrite::Keep),
                    true if ty.is_some_and(|ty| c.module.vector_len(ty).is_some()) => {
                        compute_lanes(c, inst).map(Rewrite::Replace)
                    }
                    true => Err(Error::unsupported(format!(
                        "{} counts in vectors, to which the data layout gives another size",
                        op.describe()
                    ))),
                }
            }
            _ => Ok(Rewrite::Keep),
        }
    }

    /// The address that the access chain `op` computes from a base and indices into `source`.
    fn address(
        &mut self,
        c: &mut Code<'_, '_>,
        op: Op,
        source: Type,
        path: &[Operand],
    ) -> Result<Value> {
        let mut offset = c.size(0);
        for (index, bytes) in terms(c.module, &mut self.layouts, op, source, path)? {
            let mut term = c.size(bytes);
            if let Some(index) = index {
                let index = c.pointer_wide(index, true);
                term = c.mul(index, term);
            }
            offset = c.add(offset, term);
        }
        let byte = c.module.int_type(8);
        c.step(path.value(0)?, byte, offset, false)
    }

    /// The type and offset of each part of `ty`; none if only its bits are stored.
    fn members(&mut self, c: &Code<'_, '_>, ty: Type) -> Result<Option<Vec<(Type, u64)>>> {
        if let Some(Form::Words { .. }) = self.scheme.forms[ty] {
            return Ok(None);
        }
        let count = c.module.member_count(ty).ok_or_else(no_layout)?;
        c.reserve(count)?;
        let member = |index| {
            Some((c.module.member_type(ty, index)?, self.layouts.offset(c.module, ty, index)?))
        };
        (0..count).map(member).collect::<Option<_>>().ok_or_else(no_layout).map(Some)
    }

    fn load(
        &mut self,
        c: &mut Code<'_, '_>,
        ty: Type,
        pointer: Value,
        access: Access,
    ) -> Result<Value> {
        if !self.scheme.holders.contains(ty) {
            return c.load(ty, pointer, access);
        }
        let Some(members) = self.members(c, ty)? else {
            return load_bits(c, ty, pointer, access);
        };
        if members.is_empty() {
            return Ok(c.module.const_zero(ty));
        }
        let mut parts = Values::new();
        for (member, offset) in members {
            let place = c.offset(pointer, offset)?;
            parts.push(self.load(c, member, place, access.at(offset))?);
        }
        Ok(c.construct(ty, &parts))
    }

    fn store(
        &mut self,
        c: &mut Code<'_, '_>,
        pointer: Value,
        value: Value,
        access: Access,
    ) -> Result<()> {
        let ty = c.ty(value);
        if !self.scheme.holders.contains(ty) {
            return c.store(pointer, value, access);
        }
        let Some(members) = self.members(c, ty)? else {
            return store_bits(c, pointer, value, access);
        };
        for (&(member, offset), index) in members.iter().zip(0..) {
            let (part, place) =
                (c.part(value, member, index, members.len() as u32), c.offset(pointer, offset)?);
            self.store(c, place, part, access.at(offset))?;
        }
        Ok(())
    }
}

/// The bits of `ty`, and the offset and width of each of the fewest integers that cover its bytes.
fn cover(c: &Code<'_, '_>, ty: Type) -> Result<(u32, Vec<(u32, u32)>)> {
    let bits = u64::from(c.width_of(ty)) * u64::from(c.len(ty));
    rspv_ir::limits::INT_BITS.check(bits)?;
    let (bytes, mut start, mut pieces) = (bits.div_ceil(8) as u32, 0, Vec::new());
    while start < bytes {
        let size = 1 << (bytes - start).ilog2().min(3);
        pieces.push((start, 8 * size));
        start += size;
    }
    Ok((bits as u32, pieces))
}

fn load_bits(c: &mut Code<'_, '_>, ty: Type, pointer: Value, access: Access) -> Result<Value> {
    let (bits, pieces) = cover(c, ty)?;
    let whole = c.module.int_type(bits);
    let mut all = c.module.const_zero(whole);
    for (offset, width) in pieces {
        let (piece, place) = (c.module.int_type(width), c.offset(pointer, offset.into())?);
        let piece = c.load(piece, place, access.at(offset.into()))?;
        let piece = c.resize(piece, bits, false);
        let piece = c.shl(piece, 8 * offset);
        all = c.or(all, piece);
    }
    c.convert(Op::Bitcast, ty, all)
}

fn store_bits(c: &mut Code<'_, '_>, pointer: Value, value: Value, access: Access) -> Result<()> {
    let ty = c.ty(value);
    let (bits, pieces) = cover(c, ty)?;
    let whole = c.module.int_type(bits);
    let all = c.convert(Op::Bitcast, whole, value)?;
    for (offset, width) in pieces {
        let (piece, place) = (c.lshr(all, 8 * offset), c.offset(pointer, offset.into())?);
        let piece = c.resize(piece, width, false);
        c.store(place, piece, access.at(offset.into()))?;
    }
    Ok(())
}

//! Takes apart the structs and arrays that hold pointers, handles or padding, none of which can be
//! part of a value in Vulkan.

use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{
    Builder, Error, ForwardOptions, Inst, Instruction, Layouts, Llvm, Module, Op, OpExt, Operand,
    OperandList, Operands, Result, Rewrite, StorageClass, Type, Value, limits, operands,
};
use std::ops::Range;

/// The types that are, or hold, something that is no data.
pub struct Abstract(EntitySet<Type>);

impl Abstract {
    /// Parts come before the types that hold them, so one sweep finds all.
    pub fn find(module: &Module) -> Abstract {
        let mut found = EntitySet::new();
        for ty in module.globals.keys().map(Type) {
            let mut parts = module.globals.operands(ty.0).iter().filter_map(|part| part.ty());
            let is_abstract = match module.type_op(ty) {
                Op::TypeStruct | Op::TypeArray | Op::TypeFunction => {
                    parts.any(|part| found.contains(part))
                }
                Llvm::TypeTarget => true,
                _ => module
                    .storage_class(ty)
                    .is_some_and(|class| class != StorageClass::PhysicalStorageBuffer),
            };
            if is_abstract {
                found.insert(ty);
            }
        }
        Abstract(found)
    }

    pub fn contains(&self, ty: Type) -> bool {
        self.0.contains(ty)
    }
}

/// A part that stays whole: its offset and type.
type Leaf = (u64, Type);

struct Splitter<'a> {
    types: &'a Abstract,
    layouts: Layouts,
    leaves: SecondaryMap<Inst, Vec<Value>>,
    phis: Vec<Inst>,
}

pub fn split(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    let types = Abstract::find(module);
    for func in module.definitions() {
        let mut splitter = Splitter {
            types: &types,
            layouts: Layouts::default(),
            leaves: SecondaryMap::new(),
            phis: Vec::new(),
        };
        module.edit(func, |b| {
            b.rewrite(|b, inst| splitter.visit(b, inst))?;
            splitter.complete_phis(b)
        })?;
    }
    Ok(())
}

fn unsized_type() -> Error {
    Error::unsupported("A struct or array with a resource in it has no size.")
}

impl Splitter<'_> {
    fn is_split(&self, module: &Module, ty: Type) -> bool {
        self.types.contains(ty)
            && (module.member_count(ty).is_some() || module.padding(ty).is_some())
    }

    /// Recursion follows the nesting of `ty`.
    fn collect(
        &mut self,
        module: &Module,
        ty: Type,
        start: u64,
        leaves: &mut Vec<Leaf>,
    ) -> Result<()> {
        if !self.is_split(module, ty) {
            leaves.push((start, ty));
        } else {
            limits::EXPANSION.check(self.layouts.size(module, ty).ok_or_else(unsized_type)?)?;
            for index in 0..module.member_count(ty).unwrap_or(0) {
                let part =
                    module.member_type(ty, index).zip(self.layouts.offset(module, ty, index));
                let (part, offset) = part.ok_or_else(unsized_type)?;
                self.collect(module, part, start + offset, leaves)?;
            }
        }
        Ok(())
    }

    fn leaves_of(&mut self, module: &Module, ty: Type) -> Result<Vec<Leaf>> {
        let mut leaves = Vec::new();
        self.collect(module, ty, 0, &mut leaves)?;
        Ok(leaves)
    }

    /// Recursion follows the nesting of a constant.
    fn values(&mut self, b: &mut Builder<'_>, value: Value) -> Result<Vec<Value>> {
        let ty = b.type_of(value)?;
        match value {
            _ if !self.is_split(b.module, ty) => Ok(vec![value]),
            Value::Inst(inst) if b.func.insts.op(inst) != Op::FunctionParameter => {
                Ok(self.leaves[inst].clone())
            }
            Value::Inst(_) => Err(Error::unsupported(
                "An exported function cannot take a resource as a parameter.",
            )),
            Value::Global(_) => {
                self.leaves_of(b.module, ty)?;
                let mut values = Vec::new();
                for index in 0..b.module.member_count(ty).unwrap_or(0) {
                    let part = b.extract(value, index as u32)?;
                    values.extend(self.values(b, part)?);
                }
                Ok(values)
            }
        }
    }

    /// Which leaves of `ty` the indices in `path` select.
    fn select(&mut self, module: &Module, ty: Type, path: &[Operand]) -> Result<Range<usize>> {
        let (mut part, mut start) = (ty, 0);
        for index in path.iter().filter_map(|index| index.word()).map(u64::from) {
            start += self.layouts.offset(module, part, index).ok_or_else(unsized_type)?;
            part = module.member_type(part, index).ok_or_else(unsized_type)?;
        }
        let first = self.leaves_of(module, ty)?.partition_point(|leaf| leaf.0 < start);
        Ok(first..first + self.leaves_of(module, part)?.len())
    }

    /// How many of `path`'s indices lead through types that are split.
    fn depth(&self, module: &Module, mut ty: Type, path: &[Operand]) -> usize {
        let is_within = |index: &&Operand| {
            let part = index.word().and_then(|index| module.member_type(ty, index.into()));
            let outer = ty;
            ty = part.unwrap_or(outer);
            self.is_split(module, outer)
        };
        path.iter().take_while(is_within).count()
    }

    /// Whether the result or an operand of `inst` is split.
    fn concerns(&self, b: &Builder<'_>, inst: Inst) -> bool {
        let values = b.func.insts.operands(inst).iter().filter_map(|operand| operand.value());
        let data = values.filter(|&value| b.module.as_func(value).is_none());
        let types = data.filter_map(|value| b.func.type_of(b.module, value));
        types.chain(b.func.insts.ty(inst)).any(|ty| self.is_split(b.module, ty))
    }

    fn visit(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        if !self.concerns(b, inst) {
            return Ok(Rewrite::Keep);
        }
        let Instruction { op, ty, operands } = b.func.insts.get(inst);
        self.leaves[inst] = match (op, ty) {
            _ if op.is_debug_record() => Vec::new(),
            (Op::Load, Some(ty)) => self.load(b, operands.value(0)?, ty)?,
            (Op::Store, _) => {
                self.store(b, operands.value(0)?, operands.value(1)?)?;
                Vec::new()
            }
            (Op::Phi, Some(ty)) => {
                self.phis.push(inst);
                let leaves = self.leaves_of(b.module, ty)?;
                leaves.into_iter().map(|(_, ty)| b.emit(Op::Phi, ty, &[])).collect()
            }
            (Op::Select, _) => {
                let (condition, yes) = (operands.value(0)?, self.values(b, operands.value(1)?)?);
                let sides = yes.into_iter().zip(self.values(b, operands.value(2)?)?);
                sides.map(|(yes, no)| b.select(condition, yes, no)).collect::<Result<_>>()?
            }
            (Op::CompositeConstruct | Op::CopyObject | Llvm::Freeze, _) => {
                let parts = operands.iter().filter_map(|part| part.value());
                parts.map(|part| self.values(b, part)).collect::<Result<Vec<_>>>()?.concat()
            }
            (Op::CompositeExtract, Some(ty)) => {
                let (_, mut part, rest) = self.reach(b, operands.value(0)?, &operands[1..])?;
                if !self.is_split(b.module, ty) {
                    let leaf = part.pop().ok_or_else(unsized_type)?;
                    let mut path = rest.iter().filter_map(|index| index.word());
                    return path.try_fold(leaf, |it, at| b.extract(it, at)).map(Rewrite::Replace);
                }
                part
            }
            (Op::CompositeInsert, _) => self.insert(b, &operands)?,
            _ => {
                return Err(Error::unsupported(
                    "Vulkan has no resources as data, so one cannot be passed or returned in a struct.",
                ));
            }
        };
        Ok(Rewrite::Remove)
    }

    fn load(&mut self, b: &mut Builder<'_>, pointer: Value, ty: Type) -> Result<Vec<Value>> {
        let leaves = self.leaves_of(b.module, ty)?;
        let load = |(offset, ty)| {
            let part = address(b, pointer, offset)?;
            Ok(b.emit(Op::Load, ty, &operands![part]))
        };
        leaves.into_iter().map(load).collect()
    }

    fn store(&mut self, b: &mut Builder<'_>, pointer: Value, whole: Value) -> Result<()> {
        let leaves = self.leaves_of(b.module, b.type_of(whole)?)?;
        for ((offset, _), value) in leaves.into_iter().zip(self.values(b, whole)?) {
            let part = address(b, pointer, offset)?;
            b.effect(Op::Store, &operands![part, value]);
        }
        Ok(())
    }

    /// The leaves of `whole` that `path` leads to or into, and the indices that go on inside one.
    fn reach<'p>(
        &mut self,
        b: &mut Builder<'_>,
        whole: Value,
        path: &'p [Operand],
    ) -> Result<(Range<usize>, Vec<Value>, &'p [Operand])> {
        let ty = b.type_of(whole)?;
        let (outer, rest) = path.split_at(self.depth(b.module, ty, path));
        let range = self.select(b.module, ty, outer)?;
        let part = self.values(b, whole)?.get(range.clone()).ok_or_else(unsized_type)?.to_vec();
        Ok((range, part, rest))
    }

    fn insert(&mut self, b: &mut Builder<'_>, operands: &[Operand]) -> Result<Vec<Value>> {
        let (mut new, whole) = (operands.value(0)?, operands.value(1)?);
        let (range, old, rest) = self.reach(b, whole, &operands[2..])?;
        if let ([leaf], [_, ..]) = (&old[..], rest) {
            let mut inner = OperandList::from_slice(&operands![new, *leaf]);
            inner.extend_from_slice(rest);
            new = b.emit(Op::CompositeInsert, b.type_of(*leaf)?, &inner);
        }
        let mut values = self.values(b, whole)?;
        values.splice(range, self.values(b, new)?);
        Ok(values)
    }

    fn complete_phis(&mut self, b: &mut Builder<'_>) -> Result<()> {
        for phi in std::mem::take(&mut self.phis) {
            let mut lists = vec![OperandList::new(); self.leaves[phi].len()];
            for incoming in b.func.insts.get(phi).operands.chunks(2) {
                for (list, value) in lists.iter_mut().zip(self.values(b, incoming.value(0)?)?) {
                    list.extend(operands![value, incoming.block(1)?]);
                }
            }
            for (leaf, list) in self.leaves[phi].iter().filter_map(|leaf| leaf.inst()).zip(lists) {
                b.func.insts.set_operands(leaf, &list);
            }
        }
        Ok(())
    }
}

fn address(b: &mut Builder<'_>, pointer: Value, offset: u64) -> Result<Value> {
    let (byte, offset) = (b.module.int_type(8), b.module.const_u32(offset as u32));
    Ok(b.emit(Op::UntypedPtrAccessChainKHR, b.type_of(pointer)?, &operands![byte, pointer, offset]))
}

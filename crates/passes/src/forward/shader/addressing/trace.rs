//! Finds the [`Address`] of every pointer and handle, by sweeping the module until nothing changes.

use super::address::{Address, Merges, Target};
use super::objects::{Object, Objects, RootId};
use super::offset::Offset;
use super::{is_traced, resources};
use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Builder, Error, Func, Global, Inst, Llvm, Module, Op, OpExt, Operand, Operands, Result, Shader,
    TypeKind, Value,
};
use rustc_hash::FxHashMap;

/// A sweep takes a handle past at least one instruction. Only a copy within one variable needs more
/// sweeps than that explains: one for each element that it moves a handle to.
const SPARE_SWEEPS: usize = 512;

/// The addresses in one function.
#[derive(Default)]
pub struct Traced {
    pub addresses: SecondaryMap<Inst, Address>,
    pub merges: Merges,
}

/// A handle that is stored somewhere in a variable.
#[derive(Clone, PartialEq)]
pub struct Stored {
    /// Where, if that is known.
    pub offset: Option<i64>,
    /// Its index, if it has one, is a constant or else undefined.
    pub handle: Target,
}

#[derive(Default)]
pub struct Tracer {
    pub objects: Objects,
    pub stored: SecondaryMap<RootId, Vec<Stored>>,
    /// For each member of a constant buffer, the variable that holds the handle, and its ordinal.
    members: FxHashMap<Global, (Global, usize)>,
    /// Something that an earlier instruction may depend on has changed.
    unsettled: bool,
}

fn exact(offset: &Offset) -> Option<i64> {
    offset.terms.is_empty().then_some(offset.constant)
}

impl Tracer {
    pub fn run(module: &mut Module) -> Result<(Tracer, Vec<(Func, Traced)>)> {
        let mut tracer = Tracer {
            members: resources::take_members(module),
            objects: Objects::new(module),
            unsettled: true,
            ..Tracer::default()
        };
        let mut functions: Vec<_> =
            module.definitions().into_iter().map(|func| (func, Traced::default())).collect();
        let instructions: usize = module.functions.values().map(|body| body.insts.len()).sum();
        let mut sweeps = 0..instructions + SPARE_SWEEPS;
        while std::mem::take(&mut tracer.unsettled) {
            sweeps.next().ok_or_else(|| {
                Error::unsupported("Handles are copied to ever more places, and cannot be traced.")
            })?;
            for (func, traced) in &mut functions {
                module.edit(*func, |b| tracer.sweep(b, *func, traced))?;
            }
        }
        Ok((tracer, functions))
    }

    fn sweep(&mut self, b: &mut Builder<'_>, func: Func, traced: &mut Traced) -> Result<()> {
        let insts: Vec<_> = b.func.params.iter().copied().chain(b.func.body()).collect();
        let has_merges = insts.iter().any(|&inst| {
            b.func.insts.op(inst) == Op::Phi
                && b.func.insts.ty(inst).is_some_and(|ty| is_traced(b.module, ty))
        });
        for inst in insts {
            b.site = b.func.sites[inst];
            self.note_stores(b, traced, inst)?;
            if b.func.insts.ty(inst).is_some_and(|ty| is_traced(b.module, ty)) {
                let address = self.trace(b, func, traced, inst)?;
                if address != traced.addresses[inst] {
                    traced.addresses[inst] = address;
                    self.unsettled |= has_merges;
                }
            }
        }
        Ok(())
    }

    /// The address of a pointer or handle. Recursion follows the nesting of a constant.
    pub fn address(
        &mut self,
        b: &mut Builder<'_>,
        traced: &Traced,
        value: Value,
    ) -> Result<Address> {
        let global = match value {
            Value::Inst(inst) => return Ok(traced.addresses[inst].clone()),
            Value::Global(global) => global,
        };
        if let Some(&(holder, ordinal)) = self.members.get(&global) {
            let holder = self.objects.global(b.module, holder)?;
            let Some(stored) = self.stored[self.objects[holder].root].first() else {
                return Ok(Address::default());
            };
            return resources::nth_member(b, &mut self.objects, stored.handle.clone(), ordinal)
                .map(Address::from);
        }
        let constant = b.module.globals.get(global);
        match (constant.op, &constant.operands[..]) {
            (Op::Variable | Op::UntypedVariableKHR, _) => {
                Ok(Target::new(self.objects.global(b.module, global)?).into())
            }
            (Op::SpecConstantOp, [Operand::Word(op), operands @ ..]) => {
                self.derive(b, traced, Op(*op), operands)
            }
            (Op::ConstantNull, _) if !constant.ty.is_some_and(|ty| b.module.is_handle(ty)) => {
                Ok(Target::new(self.objects.nothing(value)).into())
            }
            (Op::Undef | Op::ConstantNull, _) => Ok(Address::default()),
            (op, operands) => self.derive(b, traced, op, operands),
        }
    }

    fn trace(
        &mut self,
        b: &mut Builder<'_>,
        func: Func,
        traced: &mut Traced,
        inst: Inst,
    ) -> Result<Address> {
        let instruction = b.func.insts.get(inst);
        let operands = &instruction.operands[..];
        match instruction.op {
            Op::Variable | Op::UntypedVariableKHR | Op::FunctionParameter => {
                Ok(Target::new(self.objects.local(b, func, inst)?).into())
            }
            Op::Undef
            | Llvm::Hint
            | Op::SampledImage
            | Op::Image
            | Op::ConvertUToAccelerationStructureKHR => Ok(Address::default()),
            Op::Phi | Op::Select => {
                let mut address = traced.addresses[inst].clone();
                let sides = operands.iter().skip(usize::from(instruction.op == Op::Select));
                for side in sides.filter_map(|side| side.value()) {
                    for target in &self.address(b, traced, side)?.targets {
                        traced.merges.widen(b, inst, &mut address, target)?;
                    }
                }
                self.note_divergence(&address);
                Ok(address)
            }
            Op::Load if instruction.ty.is_some_and(|ty| b.module.is_handle(ty)) => {
                self.load_handle(b, traced, inst, operands.value(0)?)
            }
            Shader::Bind => resources::bind(b, &mut self.objects, operands).map(Address::from),
            Shader::BindCounter | Shader::Pointer => {
                let mut address = self.address(b, traced, operands.value(0)?)?;
                for target in &mut address.targets {
                    *target = if instruction.op == Shader::Pointer {
                        resources::contents(b, &mut self.objects, target, operands.value(1).ok())?
                    } else {
                        resources::counter(b, &mut self.objects, target, operands)?
                    };
                }
                Ok(address)
            }
            op => {
                let mut address = self.derive(b, traced, op, operands)?;
                if op.is_access_chain() {
                    traced.merges.shorten(b, inst, &mut address)?;
                }
                Ok(address)
            }
        }
    }

    /// Pointer arithmetic and casts, in instructions and constants alike.
    pub fn derive(
        &mut self,
        b: &mut Builder<'_>,
        traced: &Traced,
        op: Op,
        operands: &[Operand],
    ) -> Result<Address> {
        match op {
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => {}
            Op::Bitcast
            | Op::CopyObject
            | Op::PtrCastToGeneric
            | Op::GenericCastToPtr
            | Llvm::AddrSpaceCast
            | Llvm::Freeze
            | Llvm::Identity => {
                return self.address(b, traced, operands.value(0)?);
            }
            _ => {
                return Err(Error::unsupported(format!(
                    "Vulkan has no pointers or handles as data, so this result of {} cannot be traced to a variable.",
                    op.describe()
                )));
            }
        }
        let mut ty = operands.ty(0)?;
        let mut offset = Offset::default();
        let shapes = &mut self.objects.shapes;
        if let Ok(element) = operands.value(2) {
            offset.add_index(b, element, shapes.stride_of(b.module, ty)?, None);
        }
        for step in 3..operands.len() {
            let index = operands.value(step)?;
            let member = b.module.int_value(index).unwrap_or(0);
            if let TypeKind::Struct { .. } = b.module.kind(ty) {
                offset.add(shapes.offset_in(b.module, ty, member)?);
            } else {
                offset.add_index(
                    b,
                    index,
                    shapes.offset_in(b.module, ty, 1)?,
                    b.module.member_count(ty),
                );
            }
            ty = b
                .module
                .member_type(ty, member)
                .ok_or_else(|| Error::invalid("an index selects from what has no parts"))?;
        }
        let mut address = self.address(b, traced, operands.value(1)?)?;
        for target in &mut address.targets {
            target.offset.add(offset.constant);
            target.offset.terms.extend_from_slice(&offset.terms);
        }
        Ok(address)
    }

    /// A handle that is picked at run time may differ between lanes.
    fn note_divergence(&mut self, address: &Address) {
        for target in &address.targets {
            let Object { root, picked_by: None, .. } = self.objects[target.object] else {
                continue;
            };
            self.objects.roots[root].non_uniform |=
                target.indices.first().is_some_and(|index| index.inst().is_some());
        }
    }

    fn load_handle(
        &mut self,
        b: &mut Builder<'_>,
        traced: &mut Traced,
        inst: Inst,
        pointer: Value,
    ) -> Result<Address> {
        let mut address = traced.addresses[inst].clone();
        let word = b.module.int_type(32);
        for slot in self.address(b, traced, pointer)?.targets {
            for stored in &self.stored[self.objects[slot.object].root] {
                if stored
                    .offset
                    .is_none_or(|offset| slot.offset.within(offset, offset + 1).is_some())
                {
                    let mut handle = stored.handle.clone();
                    // Naming an instruction makes the index vary.
                    for index in handle
                        .indices
                        .iter_mut()
                        .filter(|index| b.module.int_value(**index).is_none())
                    {
                        *index = b.func.insts.push(Op::Undef, Some(word), &[]).into();
                    }
                    traced.merges.widen(b, inst, &mut address, &handle)?;
                }
            }
        }
        self.note_divergence(&address);
        Ok(address)
    }

    fn note_stores(&mut self, b: &mut Builder<'_>, traced: &Traced, inst: Inst) -> Result<()> {
        let op = b.func.insts.op(inst);
        if !matches!(op, Op::Store | Llvm::Memcpy | Llvm::Memmove) {
            return Ok(());
        }
        let operands = b.func.insts.operands(inst);
        let (pointer, value) = (operands.value(0)?, operands.value(1)?);
        let len = operands.value(2).ok().and_then(|len| b.module.signed_value(len));
        let ty = b.type_of(value)?;
        let arriving = match b.definition(value) {
            _ if op != Op::Store => self.handles_at(b, traced, value, len)?,
            _ if b.module.is_handle(ty) => {
                let word = b.module.int_type(32);
                let mut handles = self.address(b, traced, value)?.targets;
                for index in handles
                    .iter_mut()
                    .flat_map(|handle| &mut handle.indices)
                    .filter(|index| index.inst().is_some())
                {
                    *index = b.module.undef(word);
                }
                let stored = |handle: Target| Stored {
                    offset: Some(0),
                    handle: Target { case: handle.object, ..handle },
                };
                handles.into_iter().map(stored).collect()
            }
            // LLVM copies small structs as integers.
            (Op::Load, &[Operand::Value(source), ..]) if b.module.is_int(ty) => {
                let len = self.objects.shapes.stride_of(b.module, ty)?;
                self.handles_at(b, traced, source, Some(len))?
            }
            _ => return Ok(()),
        };
        for slot in self.address(b, traced, pointer)?.targets {
            let known = &mut self.stored[self.objects[slot.object].root];
            for Stored { offset, handle } in arriving.iter().cloned() {
                let offset = offset.zip(exact(&slot.offset)).map(|(inner, start)| inner + start);
                let stored = Stored { offset, handle };
                if !known.contains(&stored) {
                    known.push(stored);
                    self.unsettled = true;
                }
            }
        }
        Ok(())
    }

    /// The handles in `len` bytes from `pointer` on, with their offsets from there.
    fn handles_at(
        &mut self,
        b: &mut Builder<'_>,
        traced: &Traced,
        pointer: Value,
        len: Option<i64>,
    ) -> Result<Vec<Stored>> {
        let mut found = Vec::new();
        for source in self.address(b, traced, pointer)?.targets {
            for Stored { offset, handle } in
                self.stored[self.objects[source.object].root].iter().cloned()
            {
                let offset = offset
                    .zip(exact(&source.offset))
                    .filter(|_| len.is_some())
                    .map(|(at, start)| at - start);
                if offset.zip(len).is_none_or(|(offset, len)| (0..len).contains(&offset)) {
                    found.push(Stored { offset, handle });
                }
            }
        }
        Ok(found)
    }
}

//! Raises the instructions of one function.
//!
//! An instruction that makes a pointer is removed, and only its [`SpirvPlace`] is remembered.

use rspv_ir::{
    Access, Builder, Decoration, Error, Glsl, Inst, Instruction, Layouts, Op, OpExt, Operand,
    Operands, Result, Rewrite, Shader, StorageClass, Type, Value, operands,
};

use super::places::{At, SpirvPlace, stride_over};
use super::types::{is_elastic, needs_specialising};
use super::variables::contents;
use super::{Body, Raiser, descriptors, floats, transfer};
use crate::reverse::expansions::pointer_difference;

impl Raiser {
    pub fn function(&mut self, b: &mut Builder<'_>) -> Result<()> {
        let (non_uniform, written) = (descriptors::non_uniform(b), transfer::written_types(b));
        self.body = Body { non_uniform, written, ..Body::default() };
        for param in b.func.params.clone() {
            self.retype(b, param)?;
        }
        b.rewrite(|b, inst| self.visit(b, inst))?;
        self.finish_phis(b)?;
        if let Some(entry) = b.func.entry() {
            b.func.blocks[entry].insts.splice(0..0, self.body.prologue.drain(..));
        }
        Ok(())
    }

    /// Gives a value its new type and, if it is a pointer, its place.
    fn retype(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<()> {
        let Some(old) = b.func.insts.ty(inst) else {
            return Ok(());
        };
        if b.module.storage_class(old).is_some() {
            self.body.places[inst] = Some(SpirvPlace::behind(b.module, inst.into(), old));
        }
        b.func.insts.set_type(inst, self.types.value(b.module, old)?);
        Ok(())
    }

    fn known_place(&self, value: Value) -> Option<SpirvPlace> {
        match value {
            Value::Inst(inst) => self.body.places[inst],
            Value::Global(global) => self.variables.places.get(&global).copied(),
        }
    }

    pub fn place(&mut self, b: &mut Builder<'_>, pointer: Value) -> Result<SpirvPlace> {
        if let Some(place) = self.known_place(pointer) {
            return Ok(place);
        }
        let (ty, pointer) = (b.type_of(pointer)?, self.data(b, pointer)?);
        Ok(SpirvPlace::behind(b.module, pointer, ty))
    }

    /// The place of `pointer`, for an instruction that may say which type is there.
    pub fn accessed(
        &mut self,
        b: &mut Builder<'_>,
        pointer: Value,
        ty: Option<Type>,
    ) -> Result<SpirvPlace> {
        let place = self.place(b, pointer)?;
        self.view(b, place, ty.unwrap_or(place.ty))
    }

    /// Gives `operands` their new values and types.
    fn convert(&mut self, b: &mut Builder<'_>, operands: &mut [Operand]) -> Result<()> {
        for operand in operands {
            *operand = match *operand {
                Operand::Type(ty) => self.types.value(b.module, ty)?.into(),
                Operand::Value(Value::Inst(inst)) if self.body.copies.contains_key(&inst) => {
                    return Err(needs_specialising(
                        "a value whose size a specialisation constant decides",
                    ));
                }
                Operand::Value(value) => match self.known_place(value) {
                    Some(place) => self.address(b, place)?.into(),
                    None => self.data(b, value)?.into(),
                },
                other => other,
            };
        }
        Ok(())
    }

    /// A phi may name what comes later, so its operands wait until all places are known.
    fn finish_phis(&mut self, b: &mut Builder<'_>) -> Result<()> {
        let phis: Vec<_> =
            b.func.layout.iter().flat_map(|&block| b.func.phis(block)).copied().collect();
        for phi in phis {
            b.site = b.func.sites[phi];
            let mut operands = b.func.insts.get(phi).operands;
            for pair in operands.chunks_mut(2) {
                // Anything that this takes belongs at the end of the parent.
                let parent = pair.block(1)?;
                let ending = b.func.take_ending(parent);
                b.move_to(parent);
                self.convert(b, pair)?;
                b.func.blocks[parent].insts.extend(ending);
            }
            b.func.insts.set_operands(phi, &operands);
        }
        Ok(())
    }

    fn visit(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        let old = b.func.insts.get(inst);
        if let Some(rewrite) = self.elastic_instruction(b, inst, &old)? {
            return Ok(rewrite);
        }
        let operands = &old.operands[..];
        let place = match old.op {
            Op::Variable | Op::UntypedVariableKHR => self.local_variable(b, inst, &old)?,
            op if op.is_access_chain() => self.chain(b, inst, operands)?,
            Op::CopyObject if self.known_place(operands.value(0)?).is_some() => {
                self.place(b, operands.value(0)?)?
            }
            Op::Undef
                if let Some(ty) = old.ty.filter(|&ty| b.module.storage_class(ty).is_none()) =>
            {
                let undefined = b.module.undef(ty);
                return self.data(b, undefined).map(Rewrite::Replace);
            }
            Op::Load => return self.load_instruction(b, inst, &old),
            Op::Store => {
                let place = self.accessed(b, operands.value(0)?, self.body.written[inst])?;
                let access = self.writing(b, Access::of(operands.get(2..).unwrap_or_default()))?;
                return self.assign(b, place, operands.value(1)?, access).map(|()| Rewrite::Remove);
            }
            Op::PtrDiff => return self.distance(b, inst, operands).map(Rewrite::Replace),
            Op::ArrayLength | Op::UntypedArrayLengthKHR => return self.length(b, inst, operands),
            Op::CopyMemory => return self.copy(b, inst, operands).map(|()| Rewrite::Remove),
            _ => return self.operation(b, inst, old),
        };
        let ty = old.ty.and_then(|ty| b.module.pointee(ty)).unwrap_or(place.ty);
        let stride =
            old.ty.and_then(|ty| b.module.globals.decoration_word(ty.0, Decoration::ArrayStride));
        self.body.places[inst] = Some(SpirvPlace { ty, stride, ..place });
        Ok(Rewrite::Remove)
    }

    fn local_variable(
        &mut self,
        b: &mut Builder<'_>,
        inst: Inst,
        old: &Instruction,
    ) -> Result<SpirvPlace> {
        let (ty, initialiser) = contents(b.module, old.ty, &old.operands)?;
        let place = if is_elastic(b.module, ty) {
            self.elastic_variable(b, inst, ty)?
        } else {
            let class = StorageClass::Function;
            let (pointer, stored) =
                (b.module.untyped_pointer_type(class), self.types.private(b.module, ty)?);
            b.func.insts.replace(
                inst,
                Op::UntypedVariableKHR,
                Some(pointer),
                &operands![class.0, stored],
            );
            b.func.insts.retain_decorations(inst, |decor| {
                matches!(decor.kind, Decoration::Volatile | Decoration::RelaxedPrecision)
            });
            b.place(inst);
            SpirvPlace::private(ty, inst.into())
        };
        initialiser.map_or(Ok(()), |value| self.assign(b, place, value, Access::default()))?;
        Ok(place)
    }

    fn chain(
        &mut self,
        b: &mut Builder<'_>,
        inst: Inst,
        mut operands: &[Operand],
    ) -> Result<SpirvPlace> {
        let steps_first = b.func.insts.op(inst).steps_over_base();
        let base_type = operands.ty(0).ok().inspect(|_| operands = &operands[1..]);
        let mut place = self.place(b, operands.value(0)?)?;
        place.non_uniform |= self.body.non_uniform.contains(inst);
        place = self.view(b, place, base_type.unwrap_or(place.ty))?;
        for position in 1..operands.len() {
            let index = self.data(b, operands.value(position)?)?;
            if position > 1 || !steps_first {
                place = self.step(b, place, index)?;
            } else if !place.packing.explicit {
                let (element, start) =
                    (self.types.private(b.module, place.ty)?, self.address(b, place)?);
                place.at = At::Address(super::advance(b, element, start, &[index])?);
            } else if b.module.int_value(index) != Some(0) {
                let stride = place.stride.ok_or_else(|| {
                    Error::invalid("a pointer that is indexed has no ArrayStride")
                })?;
                let start = self.address(b, place)?;
                place.at = At::Address(stride_over(b, start, index, stride)?);
            }
        }
        Ok(place)
    }

    fn load_instruction(
        &mut self,
        b: &mut Builder<'_>,
        inst: Inst,
        old: &Instruction,
    ) -> Result<Rewrite> {
        let ty = b.type_of(inst.into())?;
        let place = self.accessed(b, old.operands.value(0)?, Some(ty))?;
        let access = self.reading(b, Access::of(&old.operands[1..]))?;
        let value = self.load(b, place, access)?;
        if !b.module.is_handle(ty) {
            b.keep_precision(inst, value);
        }
        if b.module.storage_class(ty).is_none() {
            return Ok(Rewrite::Replace(value));
        }
        self.body.places[inst] = Some(SpirvPlace::behind(b.module, value, ty));
        Ok(Rewrite::Remove)
    }

    /// Stores an old value.
    pub fn assign(
        &mut self,
        b: &mut Builder<'_>,
        place: SpirvPlace,
        value: Value,
        access: Access,
    ) -> Result<()> {
        if is_elastic(b.module, place.ty) {
            return self.fill_elastic(b, place, self.copy_of(b, value)?);
        }
        let mut new = operands![value];
        self.convert(b, &mut new)?;
        self.store(b, place, new.value(0)?, access)
    }

    fn operation(&mut self, b: &mut Builder<'_>, inst: Inst, old: Instruction) -> Result<Rewrite> {
        let Instruction { op, mut operands, .. } = old;
        if op.is_debug_record()
            && operands
                .iter()
                .filter_map(|operand| self.known_place(operand.value()?))
                .any(|place| !matches!(place.at, At::Address(_)))
        {
            return Ok(Rewrite::Remove);
        }

        if op == Op::ImageTexelPointer {
            // This is the address space that clang gives to texels.
            let texel = b
                .func
                .insts
                .ty(inst)
                .and_then(|ty| b.module.pointee(ty))
                .ok_or_else(|| Error::invalid("a texel has no type"))?;
            b.func.insts.set_type(inst, b.module.pointer_type(StorageClass::StorageBuffer, texel));
        }
        let target = matches!(op, Glsl::Modf | Glsl::Frexp)
            .then(|| self.place(b, operands.value(1)?))
            .transpose()?;
        self.retype(b, inst)?;
        if op != Op::Phi {
            if Shader::MATRIX_MOVES.contains(&op) {
                // Its stride counts in what its pointer points to.
                operands.push(self.place(b, operands.value(0)?)?.ty.into());
            }
            self.convert(b, &mut operands)?;
            b.func.insts.set_operands(inst, &operands);
        }
        let Some(ty) = b.func.insts.ty(inst) else {
            return Ok(Rewrite::Keep);
        };
        b.func.insts.retain_decorations(inst, |decor| {
            !matches!(
                decor.kind,
                Decoration::NonUniform | Decoration::Uniform | Decoration::UniformId
            )
        });
        floats::restate_contraction(b.module, &mut b.func.insts, inst);
        let is_copy = matches!(op, Op::CopyObject | Op::CopyLogical | Op::Bitcast)
            && b.type_of(operands.value(0)?)? == ty;
        Ok(Rewrite::Replace(match (op, target) {
            _ if is_copy && self.body.places[inst].is_none() => operands.value(0)?,
            (_, Some(target)) => self.through_pointer(b, op, ty, operands.value(0)?, target)?,
            _ => return Ok(Rewrite::Keep),
        }))
    }

    /// `OpPtrDiff` counts elements, whose size LLVM's pointers no longer tell.
    fn distance(&mut self, b: &mut Builder<'_>, inst: Inst, operands: &[Operand]) -> Result<Value> {
        let (left, right) =
            (self.place(b, operands.value(0)?)?, self.place(b, operands.value(1)?)?);
        let is_typed = b.module.pointee(b.type_of(operands.value(0)?)?).is_some();
        let stride = match left.stride {
            Some(stride) => Some(stride.into()),
            None if left.packing.explicit && !is_typed => None,
            None => {
                let element = self.types.private(b.module, left.ty)?;
                Layouts::default().size(b.module, element)
            }
        };
        self.retype(b, inst)?;
        let (left, right) = (self.address(b, left)?, self.address(b, right)?);
        pointer_difference(b, inst, left, right, stride)
    }

    /// LLVM asks a buffer's handle for the length of its array.
    fn length(&mut self, b: &mut Builder<'_>, inst: Inst, operands: &[Operand]) -> Result<Rewrite> {
        let stated = operands.ty(0).ok();
        let place = self.accessed(b, operands.value(stated.iter().len())?, stated)?;
        let At::Descriptor(variable, element) = place.at else {
            return Err(Error::unsupported(
                "LLVM IR can ask for the length of a buffer only through its variable, and in its own type.",
            ));
        };
        let handle = self.handle(b, variable, element, place.non_uniform)?;
        let ty = self.types.value(b.module, b.type_of(inst.into())?)?;
        Ok(Rewrite::Replace(b.emit(Shader::Length, ty, &operands![handle])))
    }

    /// `Modf` and `Frexp` store one of their two results.
    fn through_pointer(
        &mut self,
        b: &mut Builder<'_>,
        op: Op,
        ty: Type,
        argument: Value,
        target: SpirvPlace,
    ) -> Result<Value> {
        let second = self.types.value(b.module, target.ty)?;
        let (op, pair) = (
            if op == Glsl::Modf { Glsl::ModfStruct } else { Glsl::FrexpStruct },
            b.module.tuple_type(&[ty, second]),
        );
        let both = b.emit(op, pair, &operands![argument]);
        let second = b.extract(both, 1)?;
        self.store(b, target, second, Access::default())?;
        b.extract(both, 0)
    }
}

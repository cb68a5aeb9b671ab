//! Arrays whose length specialisation decides. LLVM has no values of such a type and no such local
//! variables, so both live in module-level memory of an unknown size.

use rspv_ir::{
    Access, Builder, Error, Inst, Instruction, Layouts, Llvm, Op, Operand, Operands, Result,
    Rewrite, StorageClass, Type, Value, operands,
};

use super::Raiser;
use super::layout::element_count;
use super::places::SpirvPlace;
use super::types::{innermost, is_elastic, needs_specialising};
use super::variables::add_variable;

impl Raiser {
    /// Memory of type `ty` for `inst` alone. No function is entered twice at once, so one variable
    /// serves all of its calls.
    pub fn elastic_variable(
        &mut self,
        b: &mut Builder<'_>,
        inst: Inst,
        ty: Type,
    ) -> Result<SpirvPlace> {
        let stored = self.types.private(b.module, ty)?;
        let variable = add_variable(b.module, StorageClass::Private, stored, None);
        b.module.globals.set_name(variable, b.func.insts.name(inst));
        self.variables.expose(b.module, variable);
        Ok(SpirvPlace::private(ty, variable.into()))
    }

    /// Raises an instruction that makes such an array or takes a part of one.
    pub fn elastic_instruction(
        &mut self,
        b: &mut Builder<'_>,
        inst: Inst,
        old: &Instruction,
    ) -> Result<Option<Rewrite>> {
        let (Some(ty), operands) = (old.ty, &old.operands[..]) else {
            return Ok(None);
        };
        let whole =
            operands.first().and_then(|first| self.body.copies.get(&first.inst()?)).copied();
        let source = match (old.op, whole) {
            (Op::CompositeExtract, Some(whole)) => Some(self.part_of(b, whole, &operands[1..])?),
            (Op::Load, _) if is_elastic(b.module, ty) => Some(self.place(b, operands.value(0)?)?),
            (Op::CopyObject | Op::CopyLogical, Some(whole)) => Some(whole),
            (Op::CompositeInsert, _) if is_elastic(b.module, ty) => {
                self.copy_of(b, operands.value(1)?)?
            }
            _ => return Ok(None),
        };
        if let Some(part) = source.filter(|_| !is_elastic(b.module, ty)) {
            return Ok(Some(Rewrite::Replace(self.load(b, part, Access::default())?)));
        }
        let copy = self.elastic_variable(b, inst, ty)?;
        self.fill_elastic(b, copy, source)?;
        if old.op == Op::CompositeInsert {
            let part = self.part_of(b, copy, &operands[2..])?;
            self.assign(b, part, operands.value(0)?, Access::default())?;
        }
        self.body.copies.insert(inst, copy);
        Ok(Some(Rewrite::Remove))
    }

    fn part_of(
        &mut self,
        b: &mut Builder<'_>,
        whole: SpirvPlace,
        path: &[Operand],
    ) -> Result<SpirvPlace> {
        (0..path.len()).try_fold(whole, |place, step| {
            let index = b.module.const_u32(path.word(step)?);
            self.step(b, place, index)
        })
    }

    /// The memory that stands for `value`; none if zeros will do.
    pub fn copy_of(&self, b: &Builder<'_>, value: Value) -> Result<Option<SpirvPlace>> {
        let copy = value.inst().and_then(|inst| self.body.copies.get(&inst));
        if copy.is_none() && !matches!(b.definition(value).0, Op::ConstantNull | Op::Undef) {
            return Err(needs_specialising("a value whose size a specialisation constant decides"));
        }
        Ok(copy.copied())
    }

    /// Fills such an array from another or else with zeros.
    pub fn fill_elastic(
        &mut self,
        b: &mut Builder<'_>,
        to: SpirvPlace,
        from: Option<SpirvPlace>,
    ) -> Result<()> {
        if [Some(to), from].iter().flatten().any(|place| place.packing.explicit) {
            return Err(needs_specialising(
                "a copy of a buffer's array whose length a specialisation constant decides",
            ));
        }
        let element = self.types.private(b.module, innermost(b.module, to.ty))?;
        let size = Layouts::default()
            .size(b.module, element)
            .ok_or_else(|| Error::invalid("an array's elements have no size"))?;
        let (count, size) = (element_count(b.module, to.ty), b.module.const_u32(size as u32));
        let count = self.data(b, count)?;
        let (bytes, target, byte) =
            (b.binary(Op::IMul, count, size)?, self.address(b, to)?, b.module.int_type(8));
        let (op, source) = match from {
            Some(from) => (Llvm::Memcpy, self.address(b, from)?),
            None => (Llvm::Memset, b.module.const_zero(byte)),
        };
        let volatile = b.module.const_bool(to.volatile);
        b.effect(op, &operands![target, source, bytes, volatile]);
        Ok(())
    }
}

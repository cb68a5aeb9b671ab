//! The records of instructions that touch or address memory.

use super::*;

impl Decoder<'_> {
    /// An access of a value of type `ty`, whose alignment, volatility and any ordering follow.
    #[inline(always)]
    fn access(&self, entry: Entry, ty: TypeId, fields: &mut Fields<'_>) -> Result<Entry> {
        let [stated, is_volatile] = fields.array()?;
        let access = if fields.is_empty() { Access::default() } else { self.atomic(fields)? };
        let alignment = self.alignment_of(ty, stated)?;
        Ok(Entry {
            access: Access { alignment, ..access },
            marks: volatility(is_volatile),
            ..entry
        })
    }

    #[inline(always)]
    fn alignment_of(&self, ty: TypeId, field: u64) -> Result<u8> {
        if field != 0 {
            return alignment(field);
        }
        let layout =
            self.module.view(ty).layout().ok_or(IllFormed("memory holds what has no size"))?;
        Ok(alignment_code(layout.alignment)?)
    }

    /// An ordering and a scope.
    fn atomic(&self, fields: &mut Fields<'_>) -> Result<Access> {
        let (ordering, scope) = (self.ordering(fields.next()?)?, fields.next()?);
        // The first two scopes need no name.
        let scope = numbered(&self.sync_scopes, scope).or((scope < 2).then_some(scope as u8));
        Ok(Access {
            ordering,
            scope: scope.ok_or_else(|| damaged("a scope is not defined"))?,
            ..Access::default()
        })
    }

    fn ordering(&self, code: u64) -> Result<u8> {
        Ok(Ordering::from_code(code).ok_or_else(|| self.unknown(format_args!("ordering {code}")))?
            as u8)
    }

    #[inline]
    pub(super) fn load(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (pointer, ty) = (self.operand(fields)?, self.ty(fields.next()?)?);
        self.add(self.access(Entry::instruction(Opcode::Load, ty), ty, fields)?, &[pointer])
    }

    #[inline]
    pub(super) fn store(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (pointer, value) = (self.operand(fields)?, self.operand(fields)?);
        self.add(self.access(self.effect(Opcode::Store), value.ty, fields)?, &[value, pointer])
    }

    pub(super) fn alloca(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let [ty, count_type, count, bits] = fields.array()?;
        let (ty, count) =
            (self.ty(ty)?, self.numbered_operand(small(count)?, self.ty(count_type)?));
        let space = fields.optional().map_or(Ok(self.module.layout.alloca_space), small)?;
        let alignment = self.alignment_of(ty, bits & 31 | (bits >> 8 & 7) << 5)?;
        let entry = Entry::instruction(Opcode::Alloca, self.module.pointer_type(space)?);
        self.add(
            Entry { extra: ty.as_u32(), access: Access { alignment, ..entry.access }, ..entry },
            &[count],
        )
    }

    #[inline]
    pub(super) fn gep(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (flags, source) = (gep_flags(fields.next()? as u8), self.ty(fields.next()?)?);
        self.add_with(|decoder, operands| {
            while !fields.is_empty() {
                operands.push(decoder.operand(fields)?);
            }
            Ok(Entry { flags, extra: source.as_u32(), ..decoder.effect(Opcode::GetElementPtr) })
        })
    }

    pub(super) fn compare_exchange(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (pointer, expected) = (self.operand(fields)?, self.operand(fields)?);
        let (new, marks) = (self.operand_of(expected.ty, fields)?, volatility(fields.next()?));
        let (access, variety) = (self.atomic(fields)?, self.ordering(fields.next()?)?);
        let marks = if fields.or_zero() == 0 { marks } else { marks | mark::SPECIAL };
        let access =
            Access { variety, alignment: self.alignment_of(new.ty, fields.or_zero())?, ..access };
        self.add(
            Entry { access, marks, ..self.effect(Opcode::AtomicCmpXchg) },
            &[pointer, expected, new],
        )
    }

    pub(super) fn atomic_update(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (pointer, value) = (self.operand(fields)?, self.operand(fields)?);
        let [code, is_volatile] = fields.array()?;
        let operation = RmwOp::from_code(code & !ELEMENTWISE);
        let variety = operation
            .ok_or_else(|| self.unknown(format_args!("atomicrmw operation {code}")))?
            as u8;
        let marks =
            volatility(is_volatile) | if code & ELEMENTWISE == 0 { 0 } else { mark::SPECIAL };
        let access = self.atomic(fields)?;
        let access =
            Access { variety, alignment: self.alignment_of(value.ty, fields.or_zero())?, ..access };
        self.add(
            Entry { access, marks, ..Entry::instruction(Opcode::AtomicRmw, value.ty) },
            &[pointer, value],
        )
    }

    pub(super) fn fence(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.add(Entry { access: self.atomic(fields)?, ..self.effect(Opcode::Fence) }, &[])
    }
}

#[inline]
fn volatility(field: u64) -> u8 {
    if field == 0 { 0 } else { mark::VOLATILE }
}

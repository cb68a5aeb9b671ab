//! Names and decorations.

use crate::sections::{Section, begin, finish};
use crate::writer::{Writer, pieces};
use rspv_ir::entity::EntityRef;
use rspv_ir::{Arena, Decor, Func, Global, Op, Operand, Result, Symbol};

impl Writer<'_> {
    /// Writes the `OpName` of `id`, or as much of it as fits.
    #[inline]
    pub fn name(&mut self, id: u32, name: Option<Symbol>) -> Result<()> {
        match name.and_then(|name| pieces(self.module.text(name)).next()) {
            Some(name) => self.sections.put(Section::Names, Op::Name, &[id], Some(name)),
            None => Ok(()),
        }
    }

    /// Writes the decorations of a global, and of a function's parameters.
    pub fn decorate_global(&mut self, global: Global) -> Result<()> {
        let (module, id) = (self.module, self.globals.state(global).id);
        self.decorate(id, &module.globals, global)?;
        if module.globals.op(global) == Op::Function
            && let Some(body) = module.functions.get(&Func(global))
        {
            (id + 1..)
                .zip(&body.params)
                .try_for_each(|(id, &param)| self.decorate(id, &body.insts, param))?;
        }
        Ok(())
    }

    /// Writes the decorations of the entry `key`, whose id is `id`.
    #[inline]
    pub fn decorate<K: EntityRef>(&mut self, id: u32, arena: &Arena<K>, key: K) -> Result<()> {
        arena.decorations(key).try_for_each(|decor| self.decoration(id, arena.op(key), decor))
    }

    fn decoration(&mut self, id: u32, target: Op, decor: Decor<'_>) -> Result<()> {
        let has_ids = decor
            .operands
            .iter()
            .any(|operand| matches!(operand, Operand::Value(_) | Operand::Type(_)));
        let op = match decor.member {
            Some(_) if has_ids => Op::MemberDecorateIdEXT,
            Some(_) => Op::MemberDecorate,
            None if has_ids => Op::DecorateId,
            None => Op::Decorate,
        };
        let Some(parameters) = self.needs.decoration(op, target, decor)? else {
            return Ok(());
        };
        // Writing a global may add decorations, so it cannot wait until this one is half written.
        for global in parameters.iter().filter_map(|operand| operand.global()) {
            self.global(global)?;
        }
        let mut out = std::mem::take(&mut self.sections[Section::Decorations]);
        let start = begin(&mut out);
        out.push(id);
        out.extend(decor.member);
        out.push(decor.kind.0);
        self.operands(&mut out, &parameters)?;
        finish(&mut out, start, op)?;
        self.sections[Section::Decorations] = out;
        Ok(())
    }
}

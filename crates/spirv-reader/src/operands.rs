//! Turns the words of an instruction into an opcode and operands of the IR.

use crate::ids::Meaning;
use crate::reader::Reader;
use rspv_ir::stream::{RawInst, decode_string};
use rspv_ir::{Class, Error, InstSet, Op, Operand, OperandKind, OperandList, Result, Type, Value};

/// What an instruction is to the IR.
pub enum Role {
    Op(Op),
    /// An instruction of a set for debug info.
    Debug,
    /// An unknown instruction that has no meaning.
    Ignored,
}

impl Reader<'_> {
    #[inline(always)]
    pub fn role(&self, inst: &RawInst<'_>) -> Result<Role> {
        if !matches!(inst.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR) {
            return Ok(Role::Op(inst.op));
        }
        self.extended_role(inst)
    }

    fn extended_role(&self, inst: &RawInst<'_>) -> Result<Role> {
        let &[set, number, ..] = inst.operands else {
            return Err(Error::invalid("OpExtInst has too few operands"));
        };
        match self.ids.meaning(set) {
            Meaning::Set(
                InstSet::OpenClDebug
                | InstSet::LegacyDebug
                | InstSet::ShaderDebug100
                | InstSet::ShaderDebug200,
            ) => Ok(Role::Debug),
            Meaning::Set(set) => {
                let op = u16::try_from(number)
                    .map(|number| Op::new(set, number))
                    .ok()
                    .filter(|op| op.info().is_some());
                let name = set.import_name().unwrap_or_default();
                let unknown = name.starts_with("NonSemantic.").then_some(Role::Ignored);
                op.map(Role::Op)
                    .or(unknown)
                    .ok_or_else(|| Error::invalid(format!("{name} has no instruction {number}")))
            }
            Meaning::IgnoredSet => Ok(Role::Ignored),
            _ => Err(Error::invalid(format!("id {set} is not an instruction set"))),
        }
    }

    /// Appends the operands of `inst`, and of its continuations, to `out`.
    #[inline]
    pub fn operands(&mut self, inst: &RawInst<'_>, out: &mut OperandList) -> Result<()> {
        let continued = match inst.op {
            Op::TypeStruct => Op::TypeStructContinuedINTEL,
            Op::ConstantComposite => Op::ConstantCompositeContinuedINTEL,
            Op::SpecConstantComposite => Op::SpecConstantCompositeContinuedINTEL,
            Op::CompositeConstruct => Op::CompositeConstructContinuedINTEL,
            _ => return self.operands_after(0, inst, out),
        };
        let mut all = std::iter::once(*inst).chain(self.continuations(inst, continued));
        all.try_for_each(|part| self.operands_after(0, &part, out))
    }

    /// Appends the operands of `inst` but the first `skipped`.
    #[inline]
    pub fn operands_after(
        &mut self,
        mut skipped: usize,
        inst: &RawInst<'_>,
        out: &mut OperandList,
    ) -> Result<()> {
        let mut decoder = inst.decode();
        match self.role(inst)? {
            Role::Op(Op::Switch) => decoder.number_words = Some(self.selector_words(inst)?),
            Role::Op(op) if op != inst.op => {
                decoder.rest = &inst.operands[2..];
                decoder.walk.continue_as(op);
            }
            _ => {}
        }
        while let Some((kind, words)) = decoder.next_operand()? {
            match kind {
                _ if skipped > 0 => skipped -= 1,
                _ if kind.is_id() => out.push(self.id(words[0])?),
                OperandKind::LiteralString => {
                    out.push(self.module.symbol(&decode_string(words)).into())
                }
                _ => words.iter().for_each(|&word| out.push(Operand::Word(word))),
            }
            // llvm-spirv copies surplus parameters from metadata.
            if inst.info.class == Class::Annotation && decoder.walk.clone().next().is_none() {
                break;
            }
        }
        Ok(())
    }

    /// How many words each case of a switch has.
    fn selector_words(&mut self, switch: &RawInst<'_>) -> Result<usize> {
        let selector = RawInst::at(
            self.words,
            self.ids.offset(switch.operands.first().copied().unwrap_or(0))?,
        )?;
        let width = self.result_type(&selector)?.and_then(|ty| self.module.scalar_width(ty));
        Ok(width
            .ok_or_else(|| Error::invalid("the selector of OpSwitch is not an integer"))?
            .div_ceil(32) as usize)
    }

    #[inline]
    pub fn result_type(&mut self, inst: &RawInst<'_>) -> Result<Option<Type>> {
        let Some(id) = inst.ty else {
            return Ok(None);
        };
        match self.id(id)? {
            Operand::Type(ty) => Ok(Some(ty)),
            _ => Err(Error::invalid(format!("id {id} is used as a type but is none"))),
        }
    }

    /// What `id` names, whether or not its definition has been read.
    #[inline(always)]
    pub fn id(&mut self, id: u32) -> Result<Operand> {
        let is_here = || self.ids.offset(id).is_ok_and(|offset| self.body_words.contains(&offset));
        match self.ids.meaning(id) {
            Meaning::Type(ty) => Ok(ty.into()),
            Meaning::Global(global) => Ok(Value::Global(global).into()),
            Meaning::Inst(inst) if is_here() => Ok(inst.into()),
            Meaning::Block(block) if is_here() => Ok(block.into()),
            Meaning::Unread => self.id_ahead(id),
            _ => Err(misplaced(id)),
        }
    }

    #[inline(never)]
    fn id_ahead(&mut self, id: u32) -> Result<Operand> {
        let definition = RawInst::at(self.words, self.ids.offset(id)?)?;
        if self.body_words.contains(&definition.offset) {
            self.local_ahead(id, &definition)?;
        } else {
            self.global_ahead(id, &definition)?;
        }
        match self.ids.meaning(id) {
            Meaning::Unread => Err(misplaced(id)),
            _ => self.id(id),
        }
    }
}

#[cold]
pub fn misplaced(id: u32) -> Error {
    Error::invalid(format!("id {id} cannot be used here"))
}

//! The needs of enumerants among operands, decorations and execution modes, less the hints that
//! are not allowed.

use super::{Means, Needs, hints};
use rspv_ir::{
    Capability, Decor, Decoration, EnumKind, Error, ExecutionMode, LinkageType, MemoryModel, Mode,
    Op, Operand, OperandInfo, OperandKind, OperandList, OperandWalk, Result, Scope, Version,
    mask_parts,
};
use std::borrow::Cow;

/// Operands as they are to be written.
pub type Admitted<'o> = Cow<'o, [Operand]>;

/// Whether operands that follow `grammar` may have needs of their own.
pub fn has_enums(grammar: &[OperandInfo]) -> bool {
    use OperandKind::{Enum, IdScope, LiteralSpecConstantOpInteger};
    grammar
        .iter()
        .any(|operand| matches!(operand.kind, Enum(_) | IdScope | LiteralSpecConstantOpInteger))
}

impl Needs<'_> {
    /// Notes what `operands` need, which follow `grammar`.
    #[inline]
    pub fn operands<'o>(
        &mut self,
        grammar: &'static [OperandInfo],
        operands: &'o [Operand],
    ) -> Result<Admitted<'o>> {
        let mut operands = Cow::Borrowed(operands);
        let (mut walk, mut at) = (OperandWalk::new(grammar), 0);
        while let Some(&operand) = operands.get(at)
            && let Some(kind) = walk.next()
        {
            match (kind, operand) {
                (OperandKind::Enum(kind), Operand::Word(word))
                    if !self.enumerants.contains(&(kind, word)) =>
                {
                    let word = self.without_refused_hints(kind, word, &mut operands, at);
                    self.enumerant(kind, word)?;
                }
                (OperandKind::LiteralSpecConstantOpInteger, Operand::Word(op)) => {
                    _ = self.op(Op(op))?
                }
                (OperandKind::IdScope, Operand::Value(scope))
                    if self.module.memory_model == MemoryModel::Vulkan
                        && self.module.int_value(scope) == Some(Scope::Device.0.into()) =>
                {
                    self.capability(Capability::VulkanMemoryModelDeviceScope)?;
                }
                _ => {}
            }
            walk.saw(kind, operands[at].word().unwrap_or(0));
            at += 1;
        }
        Ok(operands)
    }

    /// Takes out of the enumerant at `at` each hint that is not allowed, with its parameters.
    fn without_refused_hints(
        &self,
        kind: EnumKind,
        word: u32,
        operands: &mut Admitted<'_>,
        at: usize,
    ) -> u32 {
        if (kind, word) == (LinkageType::KIND, LinkageType::LinkOnceODR.0)
            && self.lack(kind, word).is_some()
        {
            operands.to_mut()[at] = Operand::Word(LinkageType::Export.0);
            return LinkageType::Export.0;
        }
        if !kind.is_mask() {
            return word;
        }
        let (mut mask, mut kept, mut end) = (0, OperandList::new(), at + 1);
        for (bit, parameters) in mask_parts(kind, word, &operands[at + 1..]) {
            end += parameters.len();
            if !self.is_refused_hint(kind, bit) {
                mask |= bit;
                kept.extend_from_slice(parameters);
            }
        }
        if mask != word {
            operands.to_mut().splice(at..end, [Operand::Word(mask)].into_iter().chain(kept));
        }
        mask
    }

    /// What the options lack for an enumerant.
    fn lack(&self, kind: EnumKind, value: u32) -> Option<Means> {
        self.check(&kind.enumerant(value)?.requires).err()
    }

    fn is_refused_hint(&self, kind: EnumKind, value: u32) -> bool {
        match self.lack(kind, value) {
            Some(Means::Extension(extension)) if hints::is_hint_extension(extension) => true,
            lack => lack.is_some() && hints::is_hint(kind, value),
        }
    }

    /// The parameters to write for a decoration on a `target` instruction, unless it is left out.
    pub fn decoration<'o>(
        &mut self,
        op: Op,
        target: Op,
        decor: Decor<'o>,
    ) -> Result<Option<Admitted<'o>>> {
        if decor.kind != Decoration::FPFastMathMode {
            self.vendor_decoration(decor.kind, target)?;
            // A kernel has this only on a private variable.
            if decor.kind == Decoration::NonWritable && self.module.target.has_kernel_instructions()
            {
                self.at_least(Version::V1_4, "NonWritable on a private variable")?;
            }
            return self.annotation(op, Decoration::KIND, decor.kind.0, decor.operands);
        }
        let version =
            if hints::always_takes_fast_math(target) || self.module.target.has_loose_floats {
                Version::V1_0
            } else {
                Version::V1_6
            };
        if version > self.max_version {
            return Ok(None);
        }
        let admitted = self.annotation(op, Decoration::KIND, decor.kind.0, decor.operands)?;
        let lost_all =
            |mask: &Admitted<'_>| **mask == [Operand::Word(0)] && **mask != *decor.operands;
        Ok(admitted.filter(|mask| !lost_all(mask)).inspect(|_| self.adopt(Means::Version(version))))
    }

    /// The parameters to write for an execution mode, unless it is left out.
    pub fn mode<'o>(&mut self, op: Op, mode: &'o Mode) -> Result<Option<Admitted<'o>>> {
        self.annotation(op, ExecutionMode::KIND, mode.kind.0, &mode.operands)
    }

    fn annotation<'o>(
        &mut self,
        op: Op,
        kind: EnumKind,
        value: u32,
        parameters: &'o [Operand],
    ) -> Result<Option<Admitted<'o>>> {
        let unknown =
            || Error::unsupported(format!("SPIR-V has no {kind:?} with the number {value}"));
        let grammar = kind.enumerant(value).ok_or_else(unknown)?.parameters();
        if !self.enumerants.contains(&(kind, value)) {
            if self.is_refused_hint(kind, value)
                || hints::is_hint(kind, value) && !self.allows_op(op)
            {
                return Ok(None);
            }
            self.enumerant(kind, value)?;
        }
        self.op(op)?;
        if !has_enums(grammar) {
            return Ok(Some(Cow::Borrowed(parameters)));
        }
        self.operands(grammar, parameters).map(Some)
    }
}

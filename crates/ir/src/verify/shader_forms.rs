//! The forms that a shader's operations have only on their way from or to LLVM IR.

use super::Subject;
use super::signatures::Want;
use crate::{Op, Operand, Shader, Type};

impl Subject<'_> {
    #[inline]
    fn is_shader_in_transit(&self) -> bool {
        self.has_llvm_forms() && self.module.target.is_hlsl()
    }

    /// The instruction as SPIR-V has it; none if SPIR-V has nothing like it.
    #[inline]
    pub(super) fn without_shader_forms(self) -> Option<Self> {
        match self.operands {
            _ if !self.is_shader_in_transit() => Some(self),
            // Until the control flow is structured, a hint has no merge block.
            [Operand::Word(_)] if self.op == Op::SelectionMerge => None,
            // The last says what the pointer points to, which the stride counts in.
            [operands @ .., Operand::Type(_)] if Shader::MATRIX_MOVES.contains(&self.op) => {
                Some(Subject { operands, ..self })
            }
            _ => Some(self),
        }
    }

    /// Whether `ty` has a formula, which is a type, for each constant that specialisation decides.
    pub(super) fn has_formulas(&self, ty: Type) -> bool {
        self.is_shader_in_transit() && self.module.is_shaped_by_constants(ty)
    }

    /// Until addresses are resolved, LLVM's handle of a descriptor stands for it and for its address.
    #[cold]
    pub(super) fn stands_for(&self, ty: Type, want: Want) -> bool {
        let is_descriptor =
            matches!(want, Want::Is(Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage))
                || want == Want::Pointer && self.op == Op::ImageTexelPointer;
        is_descriptor && self.is_shader_in_transit() && self.module.is_handle(ty)
    }
}

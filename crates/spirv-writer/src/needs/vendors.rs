//! What vendors' extensions ask for beyond the grammar: needs that depend on an operand's value
//! or type, or on a decoration's target.

use super::Needs;
use rspv_ir::{
    Capability, Decoration, ErrorKind, Extension, Op, OpenCl, Operand, Result, Scope, Type,
};

impl Needs<'_> {
    /// Notes what an instruction with this result type and these operands needs.
    pub(super) fn vendor_instruction(
        &mut self,
        op: Op,
        ty: Option<Type>,
        operands: &[Operand],
    ) -> Result<()> {
        match op {
            Op::ControlBarrier => self.device_barrier(operands),
            Op::ConvertFToBF16INTEL | Op::ConvertBF16ToFINTEL => {
                self.on_matrix(op, ty, Capability::CooperativeMatrixBFloat16ComponentTypeINTEL)
            }
            Op::RoundFToTF32INTEL => {
                self.on_matrix(op, ty, Capability::CooperativeMatrixTF32ComponentTypeINTEL)
            }
            Op::SubgroupScaledMatrixMultiplyAccumulateINTEL => {
                self.capability(Capability::SubgroupMatrixMultiplyAccumulateINTEL)?;
                self.scaled_operands(op, operands)
            }
            // The grammar lists these operations' capabilities as a choice, but each is needed.
            _ if (Op::SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL
                ..=Op::SubgroupAvcSicGetInterRawSadsINTEL)
                .contains(&op) =>
            {
                let capabilities = op.info().map_or(&[][..], |info| info.requires.capabilities());
                capabilities.iter().try_for_each(|&capability| self.capability(capability))
            }
            _ => Ok(()),
        }
    }

    /// Notes what a decoration needs on the result of `target`.
    pub(super) fn vendor_decoration(&mut self, kind: Decoration, target: Op) -> Result<()> {
        let rounds =
            kind == Decoration::FPRoundingMode && matches!(target, Op::FDiv | OpenCl::Sqrt);
        let capability = Capability::RoundedDivideSqrtINTEL;
        self.capabilities_if(&[(rounds && self.allows(capability), capability)])
    }

    /// The core lets any scope wait at a barrier, so the extension is used only where it is allowed.
    fn device_barrier(&mut self, operands: &[Operand]) -> Result<()> {
        let waiting = operands.first().and_then(|scope| self.module.int_value(scope.value()?));
        let may_be_device = waiting.is_none_or(|scope| scope == u64::from(Scope::Device.0));
        let capability = Capability::DeviceBarrierINTEL;
        self.capabilities_if(&[(
            may_be_device && self.module.target.lists_extensions && self.allows(capability),
            capability,
        )])
    }

    fn on_matrix(&mut self, op: Op, ty: Option<Type>, capability: Capability) -> Result<()> {
        if ty.is_none_or(|ty| self.module.type_op(ty) != Op::TypeCooperativeMatrixKHR) {
            return Ok(());
        }
        if !self.allows(capability) {
            return Err(ErrorKind::InvalidInstruction(format!(
                "{op:?}\nCan be used with cooperative matrices only when SPV_INTEL_joint_matrix is enabled\n\
                 Allow it with --spirv-ext=+SPV_INTEL_joint_matrix"
            ))
            .into());
        }
        self.capability(capability)
    }

    fn scaled_operands(&mut self, op: Op, operands: &[Operand]) -> Result<()> {
        const FORMATS: [(u32, &str, Extension); 2] = [
            (0xf << 14, "FP8", Extension::SPV_INTEL_subgroup_matrix_multiply_accumulate_float8),
            (0x3 << 18, "FP4", Extension::SPV_INTEL_subgroup_matrix_multiply_accumulate_float4),
        ];
        let flags = operands.last().and_then(|flags| flags.word()).unwrap_or(0);
        let mut used = FORMATS.into_iter().filter(|(bits, ..)| flags & bits != 0);
        used.try_for_each(|(_, name, extension)| {
            self.extension(extension, &format!("{op:?} with {name} operand flags"))
        })
    }
}

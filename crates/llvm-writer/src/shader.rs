//! What only shaders have: their triple and data layout, handles, modes and convergence tokens.

use rspv_ir::{self as ir, Decoration, Global, Op, Operand, Operands, Version};
use rspv_llvm::{CallingConvention, IllTyped, Type, Value};

use crate::code::Operation;
use crate::{Result, Writer};

/// Clang's layout for Vulkan, but that a vector of three takes no more room than its lanes, and
/// that only device addresses have 64-bit offsets: the optimiser would widen indices and counters.
const LAYOUT: &str = "e-p:64:64:64:32-p5349:64:64-i64:64-v24:8-v48:16-v96:32-v192:64-n8:16:32-G10";

/// The triple and the data layout.
pub(crate) fn target(module: &ir::Module) -> (String, String) {
    let vulkan = match module.version.unwrap_or(Version::V1_6).minor {
        0 => "1.0",
        1..=3 => "1.1",
        4..=5 => "1.2",
        _ => "1.3",
    };
    let exports = module
        .functions
        .iter()
        .filter(|&(&func, body)| !body.is_declaration() && module.linkage(func).is_some());
    let stage = match &module.entry_points[..] {
        [only] if exports.count() == 1 => ir::stage_name(only.model),
        _ => None,
    };
    (format!("spirv-unknown-vulkan{vulkan}-{}", stage.unwrap_or("library")), LAYOUT.to_owned())
}

impl<'a> Writer<'a> {
    /// The type of an image's handle, with or without a sampler. Its name has the texels' sign.
    pub(crate) fn image_handle(&mut self, op: Op, operands: &'a [Operand]) -> Result<Type<'a>> {
        let is_combined = op == Op::TypeSampledImage;
        let image =
            if is_combined { self.ir.globals.operands(operands.ty(0)?.0) } else { operands };
        let is_signed =
            matches!(self.ir.kind(image.ty(0)?), ir::TypeKind::Int { signed: true, .. });
        let name = format!(
            "spirv.{}{}Image",
            if is_signed { "Signed" } else { "" },
            if is_combined { "Sampled" } else { "" }
        );
        self.target_type(&name, image, 0)
    }

    pub(crate) fn write_shader_modes(&mut self) -> Result<()> {
        for mode in &self.ir.modes {
            let function = self.written(mode.func).ok_or(IllTyped)?;
            self.list_mode(function, mode)?;
        }
        Ok(())
    }

    /// Writes the decorations of a variable, and those of its members as `{member, decoration, …}`.
    pub(crate) fn attach_interface_decorations(
        &mut self,
        global: Global,
        symbol: Value<'a>,
    ) -> Result<()> {
        let own = self.ir.globals.decorations(global).filter(|decor| decor.member.is_none());
        self.attach_decorations(symbol, own, false)?;
        let mut nodes = Vec::new();
        for decor in self.ir.globals.decorations(global) {
            if let (Some(member), Decoration(kind)) = (decor.member, decor.kind) {
                let head = [self.metadata_word(member)?, self.metadata_word(kind)?];
                nodes.push(self.operands_node(&head, decor.operands)?);
            }
        }
        if !nodes.is_empty() {
            self.attach(symbol, "spirv.MemberDecorations", self.llvm.node(&nodes));
        }
        Ok(())
    }

    /// The token of a loop, which takes that of what is around the loop as a bundle.
    pub(crate) fn loop_token(&mut self, it: Operation<'_>) -> Result<Value<'a>> {
        let (outer, token) = (self.operand(it, 0)?, self.result_type(it)?);
        let ty = self.llvm.function_type(token, &[], false)?;
        let intrinsic = self.llvm.intrinsic("llvm.experimental.convergence.loop", ty)?;
        Ok(self.llvm.call_as(ty, intrinsic, &[], CallingConvention::C, Some(outer))?)
    }
}

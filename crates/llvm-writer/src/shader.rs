//! What only shaders have: their triple and data layout, handles, modes and convergence tokens.

use crate::fault::ILL_TYPED;
use rspv_ir::{self as ir, Capability, Decoration, Global, Op, Operand, Operands, Shader, Version};
use rspv_llvm::{CallingConvention, NewCall, TypeId, ValueId};

use crate::code::Operation;
use crate::{Result, Writer};

/// Clang's layout for Vulkan, but that a vector of three takes no more room than its lanes, and
/// that only device addresses have 64-bit offsets: the optimiser would widen indices and counters.
const LAYOUT: &str = "e-p:64:64:64:32-p5349:64:64-i64:64-v24:8-v48:16-v96:32-v192:64";

/// The first Vulkan whose core takes the module, and the newest SPIR-V that this takes.
fn environment(module: &ir::Module) -> (&'static str, Version) {
    let version = module.version.unwrap_or(Version::V1_6);
    let [.., newest] = Shader::VULKANS;
    Shader::VULKANS.into_iter().find(|vulkan| version <= vulkan.1).unwrap_or(newest)
}

/// The optimiser narrows integers to the widths that the layout calls native.
fn layout(module: &ir::Module) -> String {
    let narrow = [(Capability::Int8, "8:"), (Capability::Int16, "16:")].into_iter();
    let narrow: String = narrow.filter(|it| module.declares(it.0)).map(|it| it.1).collect();
    format!("{LAYOUT}-n{narrow}32-G10")
}

/// The triple and the data layout.
pub(crate) fn target(module: &ir::Module) -> (String, String) {
    let (vulkan, _) = environment(module);
    let is_export = |func| module.linkage(func).is_some_and(|it| it.1 == ir::LinkageType::Export);
    let exports = module.definitions().into_iter().filter(|&func| is_export(func));
    let stage = match &module.entry_points[..] {
        [only] if exports.count() == 1 => ir::stage_name(only.model),
        _ => None,
    };
    (format!("spirv-unknown-vulkan{vulkan}-{}", stage.unwrap_or("library")), layout(module))
}

impl<'a> Writer<'a> {
    /// The type of an image's handle, with or without a sampler. Its name has the texels' sign.
    pub(crate) fn image_handle(&mut self, op: Op, operands: &'a [Operand]) -> Result<TypeId> {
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
            let function = self.written(mode.func).ok_or(ILL_TYPED)?;
            self.list_mode(function, mode)?;
        }
        Ok(())
    }

    /// Lists what the shader asks of a device, and what it shows to the pipeline.
    pub(crate) fn write_shader_contract(&mut self) -> Result<()> {
        let ir = self.ir;
        if let Some(version) = ir.version.filter(|&version| version != environment(ir).1) {
            self.add_words("spirv.Version", &[version.major.into(), version.minor.into()])?;
        }
        for capability in &ir.capabilities {
            self.add_words("spirv.Capability", &[capability.0])?;
        }
        for extension in ir.extensions.iter() {
            self.add_texts("spirv.Extension", [extension.name()]);
        }
        for &root in &ir.roots {
            if let Some((list, _)) = Shader::LISTS.iter().find(|it| it.1 == ir.globals.op(root)) {
                let node = self.operands_node(&[], ir.globals.operands(root))?;
                self.llvm.add_named_metadata(list, &[node]);
            }
        }
        for entry in ir.entry_points.iter().filter(|entry| !entry.interface.is_empty()) {
            let function = self.written(entry.func).ok_or(ILL_TYPED)?;
            let function = self.llvm.metadata_value(function)?;
            let variables: Vec<Operand> = entry.interface.iter().map(|&it| it.into()).collect();
            let node = self.operands_node(&[function], &variables)?;
            self.llvm.add_named_metadata("spirv.Interface", &[node]);
        }
        self.keep_declarations()
    }

    /// Metadata is no use, so the optimiser would remove a variable that only that names.
    fn keep_declarations(&mut self) -> Result<()> {
        let ir = self.ir;
        let shown = ir.roots.iter().filter_map(|&root| match ir.globals.op(root) {
            Shader::Descriptor => ir.globals.operands(root).last()?.global(),
            _ => Shader::is_shown(ir.storage_class(ir.globals.ty(root)?)?).then_some(root),
        });
        let shown: Vec<_> = shown.filter_map(|variable| self.written(variable)).collect();
        let shown = shown
            .into_iter()
            .map(|variable| self.plain_address(variable))
            .collect::<Result<Vec<_>>>()?;
        self.appending_list(
            "llvm.compiler.used",
            &shown,
            Some(crate::annotations::METADATA_SECTION),
        )
    }

    /// Writes the decorations of a variable, and those of its members as `{member, decoration, …}`.
    pub(crate) fn attach_interface_decorations(
        &mut self,
        global: Global,
        symbol: ValueId,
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
            self.attach_list(symbol, "spirv.MemberDecorations", &nodes);
        }
        Ok(())
    }

    /// The token of a loop, which takes that of what is around the loop as a bundle.
    ///
    /// A loop's heart must be the first convergent call of its block, which LLVM 22 forgets when it
    /// unrolls or removes the loop. An anchor may stand anywhere. Its bundle also gives it an effect,
    /// so that no two are taken for one, and none is moved.
    pub(crate) fn loop_token(&mut self, it: Operation<'_>) -> Result<ValueId> {
        let (outer, token) = (self.operand(it, 0)?, self.result_type(it)?);
        let ty = self.llvm.function_type(token, &[], false)?;
        let anchor = self.llvm.intrinsic("llvm.experimental.convergence.anchor", ty)?;
        let (convention, bundle) = (CallingConvention::C, Some((Shader::LOOP_BUNDLE, outer)));
        Ok(self.llvm.call_as(NewCall { ty, callee: anchor, arguments: &[], convention, bundle })?)
    }
}

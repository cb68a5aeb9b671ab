//! The named metadata that says which language, version and features a module has.

use std::collections::BTreeSet;

use rspv_ir::{Capability, ExecutionMode, Operand, SourceLanguage};

use crate::{Result, Writer};

/// What OpenCL 1.2 calls optional core features rather than extensions.
const CORE_FEATURES: [&str; 2] = ["cl_doubles", "cl_images"];

fn feature_of(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        Capability::Float16 => "cl_khr_fp16",
        Capability::Float64 => "cl_doubles",
        Capability::Int64Atomics => "cl_khr_int64_extended_atomics",
        Capability::Groups => "cl_khr_subgroups",
        Capability::ImageBasic => "cl_images",
        Capability::ImageMipmap => "cl_khr_mipmap_image_writes",
        _ => return None,
    })
}

impl Writer<'_> {
    pub(crate) fn add_words(&mut self, name: &str, words: &[u32]) -> Result<()> {
        let words: Vec<_> = words.iter().copied().map(Operand::Word).collect();
        self.operands_node(&[], &words).map(|node| self.llvm.add_named_metadata(name, &[node]))
    }

    pub(crate) fn add_texts(
        &mut self,
        name: &str,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let node = self.texts_node(texts);
        self.llvm.add_named_metadata(name, &[node]);
    }

    pub(crate) fn write_module_metadata(&mut self) -> Result<()> {
        self.add_words("spirv.MemoryModel", &[self.ir.addressing.0, self.ir.memory_model.0])?;
        if self.ir.target.is_hlsl() {
            return self.write_shader_contract();
        }
        let forbids_fusing = |mode: &rspv_ir::Mode| {
            let flags = mode.operands.last().and_then(|flags| self.ir.int_value(flags.value()?));
            let fuses =
                flags.is_some_and(|it| it as u32 & rspv_ir::FPFastMathMode::AllowContract.0 != 0);
            mode.kind == ExecutionMode::ContractionOff
                || mode.kind == ExecutionMode::FPFastMathDefault && !fuses
        };
        if !self.ir.modes.iter().any(forbids_fusing) {
            self.llvm.add_named_metadata("opencl.enable.FP_CONTRACT", &[]);
        }
        self.write_language()?;
        self.write_features();
        let generator = u64::from(self.ir.generator);
        let halves =
            [self.llvm.metadata_int(16, generator >> 16)?, self.llvm.metadata_int(16, generator)?];
        let node = self.llvm.node(&halves);
        self.llvm.add_named_metadata("spirv.Generator", &[node]);
        Ok(())
    }

    fn write_language(&mut self) -> Result<()> {
        // Drivers read the version, so a module that names no language passes for OpenCL C 1.2.
        let (language, version) =
            self.ir.source.language.unwrap_or((SourceLanguage::OpenCL_C, 102_000));
        self.add_words("spirv.Source", &[language.0, version])?;
        let opencl = match language {
            SourceLanguage::OpenCL_C => Some([version / 100_000, version / 1000 % 100]),
            // C++ for OpenCL 2021 builds on OpenCL 3.0, and 1.0 on OpenCL 2.0.
            SourceLanguage::CPP_for_OpenCL if version >= 202_100 => {
                self.add_words("opencl.cxx.version", &[version / 100, version % 100])?;
                Some([3, 0])
            }
            SourceLanguage::CPP_for_OpenCL => {
                self.add_words("opencl.cxx.version", &[1, 0])?;
                Some([2, 0])
            }
            _ => None,
        };
        self.add_words("opencl.spir.version", if version <= 102_000 { &[1, 2] } else { &[2, 0] })?;
        opencl.map_or(Ok(()), |opencl| self.add_words("opencl.ocl.version", &opencl))
    }

    fn write_features(&mut self) {
        let declared = self.ir.source.extensions.iter().map(|&name| self.ir.text(name));
        let implied = self.ir.capabilities.iter().filter_map(|&capability| feature_of(capability));
        let (core, extensions): (BTreeSet<_>, BTreeSet<_>) =
            declared.chain(implied).partition(|name| CORE_FEATURES.contains(name));
        self.add_texts("opencl.used.extensions", extensions);
        self.add_texts("opencl.used.optional.core.features", core);
    }
}

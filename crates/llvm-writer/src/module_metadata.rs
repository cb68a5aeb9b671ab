//! The named metadata that says which language, version and features a module has.

use std::collections::BTreeSet;

use rspv_ir::{Capability, ExecutionMode, SourceLanguage};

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
    pub(crate) fn add_words(&self, name: &str, words: &[u32]) -> Result<()> {
        self.llvm.add_named_metadata(name, &[self.words_node(words)?]);
        Ok(())
    }

    pub(crate) fn write_module_metadata(&mut self) -> Result<()> {
        self.add_words("spirv.MemoryModel", &[self.ir.addressing.0, self.ir.memory_model.0])?;
        if self.ir.is_shader() {
            return self.write_shader_contract();
        }
        if self.ir.modes.iter().all(|mode| mode.kind != ExecutionMode::ContractionOff) {
            self.llvm.add_named_metadata("opencl.enable.FP_CONTRACT", &[]);
        }
        self.write_language()?;
        self.write_features();
        let half = |shift: u32| self.llvm.metadata_int(16, u64::from(self.ir.generator) >> shift);
        self.llvm.add_named_metadata("spirv.Generator", &[self.llvm.node(&[half(16)?, half(0)?])]);
        Ok(())
    }

    fn write_language(&self) -> Result<()> {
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

    fn write_features(&self) {
        let declared = self.ir.source.extensions.iter().map(|&name| self.ir.text(name));
        let implied = self.ir.capabilities.iter().filter_map(|&capability| feature_of(capability));
        let (core, extensions): (BTreeSet<_>, BTreeSet<_>) =
            declared.chain(implied).partition(|name| CORE_FEATURES.contains(name));
        self.llvm.add_named_metadata("opencl.used.extensions", &[self.texts_node(extensions)]);
        self.llvm
            .add_named_metadata("opencl.used.optional.core.features", &[self.texts_node(core)]);
    }
}

//! Named metadata that describes the module as a whole: its source, extensions and capabilities.

use crate::Reader;
use rspv_ir::{AddressingModel, Capability, Error, Extension, MemoryModel, Result, SourceLanguage};
use rspv_llvm::{AttributePlace, Metadata};

/// Operand `index` of a node, where that is a 32-bit number.
pub(crate) fn number(node: Metadata<'_>, index: usize) -> Option<u32> {
    u32::try_from(node.operand(index)?.as_u64()?).ok()
}

impl Reader<'_> {
    pub(crate) fn read_header(&mut self) -> Result<()> {
        self.module.source.language = Some(self.source_language());
        let model = self.llvm.named_metadata("spirv.MemoryModel").next();
        if let Some(addressing) = model.and_then(|node| number(node, 0)).map(AddressingModel)
            && matches!(addressing, AddressingModel::Physical32 | AddressingModel::Physical64)
            && !self.module.target.has_logical_pointers
        {
            self.module.addressing = addressing;
            if model.and_then(|node| number(node, 1)) == Some(MemoryModel::Simple.0) {
                self.module.memory_model = MemoryModel::Simple;
            }
        }
        let capabilities = self.llvm.named_metadata("spirv.Capability");
        let capabilities = capabilities.filter_map(|node| number(node, 0)).map(Capability);
        self.module.capabilities.extend(capabilities);
        self.module.needs_are_stated = self.module.declares(Capability::Shader);
        for name in self.strings(&["spirv.Extension"]) {
            let extension = Extension::from_name(&name).ok_or_else(|| {
                Error::invalid(format!("!spirv.Extension names the unknown {name}"))
            })?;
            if self.module.target.lists_extensions {
                self.options.require(extension, "!spirv.Extension names it")?;
            }
            self.module.extensions.insert(extension);
        }
        self.read_opencl_features();
        Ok(())
    }

    fn source_language(&self) -> (SourceLanguage, u32) {
        let pair = |name| {
            let node = self.llvm.named_metadata(name).next()?;
            Some((number(node, 0)?, number(node, 1)?))
        };
        // The newest wins where linking has left several.
        let version = |name| {
            let encode = |node| {
                let major = number(node, 0)?.checked_mul(100)?;
                major.checked_add(number(node, 1)?)?.checked_mul(1000)
            };
            self.llvm.named_metadata(name).filter_map(encode).max()
        };
        if let Some((language, version)) = pair("spirv.Source") {
            (SourceLanguage(language), version)
        } else if let Some(version) = version("opencl.cxx.version") {
            (SourceLanguage::CPP_for_OpenCL, version)
        } else {
            match version("opencl.ocl.version") {
                Some(version @ 201_000) => (SourceLanguage::OpenCL_CPP, version),
                Some(version @ 1..) => (SourceLanguage::OpenCL_C, version),
                // As DPC++ states it.
                _ if self.is_sycl() => (SourceLanguage::OpenCL_CPP, 100_000),
                // Clang writes version 0 for HIP.
                _ => (SourceLanguage::Unknown, 0),
            }
        }
    }

    /// Clang marks only the entries of SYCL code.
    fn is_sycl(&self) -> bool {
        let mut functions = self.llvm.functions();
        functions.any(|it| it.attributes(AttributePlace::Function).has("sycl-module-id"))
    }

    fn read_opencl_features(&mut self) {
        let extensions = self.strings(&["opencl.used.extensions", "spirv.SourceExtension"]);
        let features = self.strings(&["opencl.used.optional.core.features"]);
        for name in &extensions {
            let name = self.module.symbol(name);
            self.module.source.extensions.push(name);
        }
        let capabilities = extensions.iter().chain(&features).filter_map(|name| match &**name {
            "cl_images" => Some(Capability::ImageBasic),
            "cl_doubles" => Some(Capability::Float64),
            "cl_khr_fp16" => Some(Capability::Float16),
            _ => None,
        });
        self.module.capabilities.extend(capabilities);
    }

    /// The strings in the nodes of these lists, sorted and each once.
    fn strings(&self, lists: &[&str]) -> Vec<String> {
        let nodes = lists.iter().flat_map(|list| self.llvm.named_metadata(list));
        let texts = nodes.flat_map(Metadata::operands).filter_map(|operand| operand?.as_text());
        let mut texts: Vec<String> = texts.map(String::from).collect();
        texts.sort_unstable();
        texts.dedup();
        texts
    }
}

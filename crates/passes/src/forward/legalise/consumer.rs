//! What the consumer of the module accepts.

use rspv_ir::{Decoration, Extension, ForwardOptions, Func, Module, Type, TypeKind, Version};

use crate::forward::shader::numbers::{Lacking, Support};

/// What the options and the module's own capabilities add to its [target](rspv_ir::Target).
pub struct Consumer<'a> {
    pub options: &'a ForwardOptions,
    lists_extensions: bool,
    /// Whether the module is explicit SIMD code, whose compiler takes any vector in `OpenCL.std`.
    pub vector_compute: bool,
    pub lacking: Lacking,
    version: Version,
}

impl<'a> Consumer<'a> {
    pub fn new(module: &Module, options: &'a ForwardOptions) -> Self {
        let version = module.max_version(options);
        let is_simd = |func: &Func| {
            module.globals.decoration(func.0, Decoration::VectorComputeFunctionINTEL).is_some()
        };
        let vector_compute = module.functions.keys().any(is_simd);
        Consumer {
            options,
            lists_extensions: module.target.lists_extensions,
            vector_compute,
            lacking: Lacking::of(module),
            version,
        }
    }

    /// See [`Module::may_choose`].
    pub fn allows(&self, extension: Extension) -> bool {
        self.lists_extensions && self.options.allows(extension)
    }

    pub fn has_version(&self, version: Version) -> bool {
        self.version >= version
    }

    /// Whether every instruction, extended ones too, takes integers of this width.
    pub fn computes_with(&self, width: u32) -> bool {
        is_standard(width) && self.lacking.int(width) == Support::Full
    }

    /// Whether `ty` is an integer of a width that the target lacks.
    pub fn lacks_int(&self, module: &Module, ty: Type) -> bool {
        let TypeKind::Int { width, .. } = module.kind(ty) else {
            return false;
        };
        !(is_standard(width) && self.lacking.int(width) != Support::None
            || self.allows(Extension::SPV_INTEL_arbitrary_precision_integers)
            || width == 4 && self.allows(Extension::SPV_INTEL_int4))
    }

    /// Whether `ty` is a vector whose length or element the target lacks.
    pub fn lacks_vector(&self, module: &Module, ty: Type) -> bool {
        let TypeKind::Vector { element, len } = module.kind(ty) else {
            return false;
        };
        let has_length = matches!(len, 2..=4)
            || module.target.has_long_vectors && matches!(len, 8 | 16)
            || self.allows(Extension::SPV_INTEL_vector_compute)
            || len > 1 && self.allows(Extension::SPV_EXT_long_vector);
        let has_element = match module.storage_class(element) {
            // The extension knows only typed pointers.
            Some(_) if module.pointee(element).is_none() => false,
            Some(_) => self.allows(Extension::SPV_INTEL_masked_gather_scatter),
            None => !self.lacks_int(module, element),
        };
        !(has_length && has_element)
    }
}

/// Whether core SPIR-V, and its extended instructions, take integers of this width.
pub fn is_standard(width: u32) -> bool {
    matches!(width, 8 | 16 | 32 | 64)
}

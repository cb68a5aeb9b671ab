//! AMD's flavour of SPIR-V, for the triple `spirv64-amd-amdhsa`: what its driver needs to get the
//! HIP module back.

use crate::Reader;
use rspv_ir::{
    Decoration, Extension, FunctionParameterAttribute, Global, HostAccessQualifier, Module,
    Operand, operands,
};
use rspv_llvm::{self as llvm, TypeKind};

impl<'a> Reader<'a> {
    /// Clang passes aggregates `byref` for this target and never `byval`, so one can stand for the other.
    pub(crate) fn amd_parameter_attribute(
        &self,
        function: llvm::Value<'a>,
        attribute: llvm::Attribute<'_>,
    ) -> Option<FunctionParameterAttribute> {
        (attribute.name() == "byref" && (self.module.is_for_amd() || self.is_kernel(function)))
            .then_some(FunctionParameterAttribute::ByVal)
    }

    /// Whether `externally_initialized` is kept.
    pub(crate) fn marks_host_access(&self) -> bool {
        self.module.is_for_amd()
            && self.options.allows(Extension::SPV_INTEL_global_variable_host_access)
    }

    pub(super) fn read_amd_variable(&mut self, source: llvm::Value<'a>, variable: Global) {
        if !self.module.is_for_amd() {
            return;
        }
        if source.is_externally_initialised() && self.marks_host_access() {
            let access =
                operands![HostAccessQualifier::ReadWriteINTEL.0, self.module.symbol(source.name())];
            let found = vec![(Decoration::HostAccessINTEL, access[..].into())];
            crate::decorations::apply(&mut self.module.globals, variable, found);
        }
        // `extern __shared__ T name[]`, whose size each launch chooses.
        let is_unsized =
            source.inner_type().is_some_and(|ty| ty.kind() == TypeKind::Array && ty.length() == 0);
        if is_unsized
            && source.is_declaration()
            && let Some(&Operand::Type(array)) = self.module.globals.operands(variable).get(1)
            && let Some(element) = self.module.member_type(array, 0)
        {
            let array = self.module.array_type(element, Module::AMD_UNSIZED_LENGTH);
            self.module.globals.operands_mut(variable)[1] = array.into();
        }
    }
}

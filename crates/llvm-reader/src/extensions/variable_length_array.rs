//! `SPV_INTEL_variable_length_array`: the refusals without it, which callers of llvm-spirv match.

use crate::{Reader, untranslatable};
use rspv_ir::{ErrorKind, Extension, Result};
use rspv_llvm as llvm;

impl<'a> Reader<'a> {
    /// Refuses an `alloca` of a run-time size, unless the extension is allowed.
    pub(crate) fn check_variable_length_array(
        &self,
        function: llvm::Value<'a>,
        alloca: llvm::Value<'a>,
    ) -> Result<()> {
        let extension = Extension::SPV_INTEL_variable_length_array;
        let length = alloca.operand(0).and_then(llvm::Value::callee);
        let is_specialised = length.is_some_and(|it| it.name().contains("__spirv_SpecConstant"));
        if is_specialised
            || self.options.allows(extension)
            || self.module.target.has_logical_pointers
        {
            return Ok(());
        }
        let name = extension.name();
        let saves_stack = |call: &llvm::Value<'_>| {
            call.callee().is_some_and(|it| it.name().starts_with("llvm.stacksave"))
        };
        let before = function.blocks().flat_map(llvm::Block::instructions);
        Err(match before.take_while(|&it| it != alloca).find(saves_stack) {
            Some(call) if !self.may_import("llvm.stacksave") => {
                ErrorKind::UnknownIntrinsic(format!(
                    "Translation of llvm.stacksave intrinsic requires {name} extension or \
                 -spirv-allow-unknown-intrinsics option.\n{}\nAllow it with --spirv-ext=+{name}",
                    function.text_of(call)
                ))
                .into()
            }
            _ => untranslatable(format_args!(
                "{}\nTranslation of dynamic alloca requires {name} extension.\nAllow it with --spirv-ext=+{name}",
                function.text_of(alloca)
            )),
        })
    }
}

//! `llvm.global_ctors` and `llvm.global_dtors`, as the `Initializer` and `Finalizer` modes.

use crate::Reader;
use indexmap::IndexMap;
use rspv_ir::{Error, ExecutionMode, Extension, Result};
use rspv_llvm::{self as llvm, ValueKind};

const LISTS: [(&str, ExecutionMode); 2] = [
    ("llvm.global_ctors", ExecutionMode::Initializer),
    ("llvm.global_dtors", ExecutionMode::Finalizer),
];

impl<'a> Reader<'a> {
    /// Whether `variable` is a list that becomes modes. One in global memory is for the device's own
    /// code to walk, and stays a variable if it can hold pointers to functions.
    pub(crate) fn is_structor_list(&self, variable: llvm::Value<'_>) -> bool {
        let stays = variable.ty().address_space() != 0
            && self.options.allows(Extension::SPV_INTEL_function_pointers);
        !stays && LISTS.iter().any(|&(name, _)| variable.name() == name)
    }

    /// The functions of both lists, each list in the order of their priorities.
    pub(crate) fn structors(&self) -> Result<IndexMap<llvm::Value<'a>, ExecutionMode>> {
        let mut all = IndexMap::new();
        for (name, mode) in LISTS {
            let list = self
                .llvm
                .symbol(name)
                .filter(|&it| self.is_structor_list(it))
                .and_then(llvm::Value::initialiser);
            let mut entries: Vec<_> = list.into_iter().flat_map(llvm::Value::operands).collect();
            entries.sort_by_key(|entry| entry.operand(0).and_then(llvm::Value::as_u64));
            for function in entries.iter().filter_map(|entry| entry.operand(1)) {
                if function.kind() != ValueKind::Function || function.is_declaration() {
                    return Err(Error::unsupported(format!(
                        "@{name} lists {function}, which is no function of this module"
                    )));
                }
                if all.insert(function, mode).is_some() {
                    return Err(Error::unsupported(format!(
                        "@{name} lists @{} again, but an entry point runs once",
                        function.name()
                    )));
                }
            }
        }
        Ok(all)
    }
}

//! LLVM's annotations, as `UserSemantic` and as the decorations of Intel's FPGA extensions.

use crate::Reader;
use crate::decorations::{self, Decorations};
use rspv_ir::Decoration;
use rspv_llvm::{self as llvm, TypeKind, ValueKind};

/// The list of the annotations on functions and variables.
pub(crate) const GLOBAL_LIST: &str = "llvm.global.annotations";

/// The global that a constant pointer leads to, through casts and offsets of zero.
fn base(mut pointer: llvm::Value<'_>) -> llvm::Value<'_> {
    while let Some(inner) = pointer.operand(0).filter(|_| pointer.kind() == ValueKind::Expression) {
        pointer = inner;
    }
    pointer
}

/// The C string that `pointer` points to.
fn string(pointer: llvm::Value<'_>) -> Option<String> {
    let bytes =
        base(pointer).initialiser().filter(|array| array.ty().kind() == TypeKind::Array)?.data();
    Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into_owned())
}

/// The text of an annotation, from its operands: subject, text, file, line and any arguments.
pub(crate) fn text(operands: llvm::List<'_, llvm::ValueId>) -> String {
    let text = operands.get(1).and_then(string).unwrap_or_default();
    let arguments = operands.get(4).and_then(|pointer| base(pointer).initialiser());
    let print = |argument: llvm::Value<'_>| match argument.ty().kind() {
        TypeKind::Int if argument.ty().int_width() == 1 => Some(argument.as_u64()?.to_string()),
        TypeKind::Int => Some(argument.as_i64()?.to_string()),
        _ => string(argument),
    };
    let print_all = |all: llvm::Value<'_>| match all.is_null() {
        true => all.ty().subtypes().filter(|ty| ty.is_int()).map(|_| "0".to_owned()).collect(),
        false => all.operands().filter_map(print).collect(),
    };
    let arguments: Vec<String> = arguments.map(print_all).unwrap_or_default();
    if arguments.is_empty() { text } else { format!("{text}: {}", arguments.join(", ")) }
}

impl Reader<'_> {
    /// The decorations for an annotation's text. Vulkan has none of them.
    pub(crate) fn annotation(&mut self, text: &str) -> Decorations {
        if !self.module.target.lists_extensions {
            return Decorations::new();
        }
        let options = self.options;
        let is_allowed =
            |kind: Decoration| kind.info().is_some_and(|info| options.allows_enumerant(info));
        self.module.parse_annotation(text, is_allowed)
    }

    pub(crate) fn read_global_annotations(&mut self) {
        let list = self.llvm.symbol(GLOBAL_LIST).and_then(llvm::Value::initialiser);
        for entry in list.into_iter().flat_map(llvm::Value::operands) {
            if let Some(global) =
                entry.operand(0).and_then(|subject| self.translated(base(subject)))
            {
                let found = self.annotation(&text(entry.operands()));
                decorations::apply(&mut self.module.globals, global, found);
            }
        }
    }
}

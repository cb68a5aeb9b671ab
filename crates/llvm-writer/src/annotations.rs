//! `UserSemantic` decorations as LLVM's annotations.

use rspv_ir::{Decor, Operands};
use rspv_llvm::{Linkage, Opcode, Value};
use rustc_hash::FxHashMap;

use crate::{Result, Writer};

/// What the annotations of a module share.
#[derive(Default)]
pub(crate) struct Annotations<'a> {
    texts: FxHashMap<String, Value<'a>>,
    /// The entries of `llvm.global.annotations`.
    globals: Vec<Value<'a>>,
}

impl<'a> Writer<'a> {
    /// What every annotation consists of: its subject, its text, and no file, line or arguments.
    fn annotation(&mut self, subject: Value<'a>, text: &str) -> Result<[Value<'a>; 5]> {
        let text = self.annotation_text(text)?;
        let nothing = self.llvm.poison(text.ty())?;
        Ok([
            subject,
            text,
            nothing,
            self.llvm.poison(self.llvm.int_type(32)?)?,
            nothing,
        ])
    }

    fn annotation_text(&mut self, text: &str) -> Result<Value<'a>> {
        if let Some(&known) = self.annotations.texts.get(text) {
            return Ok(known);
        }
        let bytes = self.llvm.string(text);
        let variable = self.llvm.variable(bytes.ty(), 0, "", true)?;
        self.llvm.set_initialiser(variable, bytes)?;
        self.llvm.set_linkage(variable, Linkage::Private);
        self.llvm.set_unnamed_addr(variable);
        self.llvm.set_section(variable, "llvm.metadata");
        self.annotations.texts.insert(text.to_owned(), variable);
        Ok(variable)
    }

    pub(crate) fn annotate_global(&mut self, symbol: Value<'a>, decor: Decor<'_>) -> Result<()> {
        // All entries of the list have one type.
        let plain = self.llvm.pointer_type(0)?;
        let subject = if symbol.ty() == plain {
            symbol
        } else {
            self.llvm.cast(Opcode::AddrSpaceCast, symbol, plain)?
        };
        let members = self.annotation(subject, self.ir.text(decor.operands.text(0)?))?;
        let entry = self.tuple(&members)?;
        self.annotations.globals.push(entry);
        Ok(())
    }

    pub(crate) fn write_global_annotations(&self) -> Result<()> {
        if let Some(list) =
            self.appending_list("llvm.global.annotations", &self.annotations.globals)?
        {
            self.llvm.set_section(list, "llvm.metadata");
        }
        Ok(())
    }

    /// Annotates a variable or a pointer, and returns what to use in its place.
    pub(crate) fn annotate(&mut self, value: Value<'a>, text: &str) -> Result<Value<'a>> {
        if value.ty().kind() != rspv_llvm::TypeKind::Pointer || value.opcode() == Some(Opcode::Phi)
        {
            return Ok(value);
        }
        let arguments = self.annotation(value, text)?;
        let mut base = value;
        while let (Some(Opcode::BitCast | Opcode::AddrSpaceCast), Some(source)) =
            (base.opcode(), base.operand(0))
        {
            base = source;
        }
        if base.opcode() == Some(Opcode::Alloca) {
            self.llvm
                .call_intrinsic("llvm.var.annotation", self.void()?, &arguments)?;
            return Ok(value);
        }
        Ok(self
            .llvm
            .call_intrinsic("llvm.ptr.annotation", value.ty(), &arguments)?)
    }
}

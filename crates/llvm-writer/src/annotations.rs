//! `UserSemantic`, and what Intel's FPGA extensions say of memory, as LLVM's annotations.

use rspv_ir::{Decor, Global, REGISTER_ANNOTATION};
use rspv_llvm::{Linkage, Opcode, TypeKind, Value};
use rustc_hash::FxHashMap;

use crate::{Result, Writer};

/// What the annotations of a module share.
#[derive(Default)]
pub(crate) struct Annotations<'a> {
    /// The texts of the annotations in functions.
    texts: FxHashMap<String, Value<'a>>,
    /// The entries of `llvm.global.annotations`.
    globals: Vec<Value<'a>>,
}

impl<'a> Writer<'a> {
    /// What every annotation consists of: its subject, its text, and no file, line or arguments.
    fn annotation(&self, subject: Value<'a>, text: Value<'a>) -> Result<[Value<'a>; 5]> {
        let nothing = self.llvm.poison(text.ty())?;
        Ok([subject, text, nothing, self.llvm.poison(self.llvm.int_type(32)?)?, nothing])
    }

    fn text_variable(&self, text: &str) -> Result<Value<'a>> {
        let bytes = self.llvm.string(text);
        let variable = self.llvm.variable(bytes.ty(), 0, "", true)?;
        self.llvm.set_initialiser(variable, bytes)?;
        self.llvm.set_linkage(variable, Linkage::Private);
        self.llvm.set_unnamed_addr(variable);
        Ok(variable)
    }

    fn shared_text(&mut self, text: String) -> Result<Value<'a>> {
        if let Some(&known) = self.annotations.texts.get(&text) {
            return Ok(known);
        }
        let variable = self.text_variable(&text)?;
        self.llvm.set_alignment(variable, 1)?;
        self.annotations.texts.insert(text, variable);
        Ok(variable)
    }

    pub(crate) fn annotate_global(&mut self, symbol: Value<'a>, global: Global) -> Result<()> {
        for text in self.ir.annotation_texts(self.ir.globals.decorations(global)) {
            // All entries of the list have one type.
            let plain = self.llvm.pointer_type(0)?;
            let subject = if symbol.ty() == plain {
                symbol
            } else {
                self.llvm.cast(Opcode::AddrSpaceCast, symbol, plain)?
            };
            let text = self.text_variable(&text)?;
            self.llvm.set_section(text, "llvm.metadata");
            let entry = self.tuple(&self.annotation(subject, text)?)?;
            self.annotations.globals.push(entry);
        }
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
    pub(crate) fn annotate(
        &mut self,
        mut value: Value<'a>,
        decorations: impl Iterator<Item = Decor<'a>>,
    ) -> Result<Value<'a>> {
        if value.ty().kind() != TypeKind::Pointer || value.opcode() == Some(Opcode::Phi) {
            return Ok(value);
        }
        for text in self.ir.annotation_texts(decorations) {
            let text = self.shared_text(text)?;
            let arguments = self.annotation(value, text)?;
            if is_variable(value) {
                self.llvm.call_intrinsic("llvm.var.annotation", self.void()?, &arguments)?;
            } else {
                value = self.llvm.call_intrinsic("llvm.ptr.annotation", value.ty(), &arguments)?;
            }
        }
        Ok(value)
    }

    /// `OpFPGARegINTEL`. LLVM annotates only integers and pointers, and a register changes no value.
    pub(crate) fn register(&self, value: Value<'a>) -> Result<Value<'a>> {
        let (intrinsic, arguments) = match value.ty().kind() {
            TypeKind::Int => ("llvm.annotation", 4),
            TypeKind::Pointer => ("llvm.ptr.annotation", 5),
            _ => return Ok(value),
        };
        let annotation = self.annotation(value, self.text_variable(REGISTER_ANNOTATION)?)?;
        Ok(self.llvm.call_intrinsic(intrinsic, value.ty(), &annotation[..arguments])?)
    }
}

/// Whether `pointer` is an alloca, or a cast of one.
fn is_variable(mut pointer: Value<'_>) -> bool {
    while let (Some(Opcode::BitCast | Opcode::AddrSpaceCast), Some(source)) =
        (pointer.opcode(), pointer.operand(0))
    {
        pointer = source;
    }
    pointer.opcode() == Some(Opcode::Alloca)
}

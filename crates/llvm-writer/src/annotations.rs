//! `UserSemantic`, and what Intel's FPGA extensions say of memory, as LLVM's annotations.

use rspv_ir::{Decor, Global, Module, REGISTER_ANNOTATION};
use rspv_llvm::versions::since;
use rspv_llvm::{Linkage, Opcode, TypeKind, Value, ValueId};
use rustc_hash::FxHashMap;

use crate::{Result, Writer};

/// What the annotations of a module share.
pub(crate) struct Annotations {
    /// Whether a member of any struct has a decoration.
    pub has_members: bool,
    /// The texts of the annotations in functions.
    texts: FxHashMap<String, ValueId>,
    /// The entries of `llvm.global.annotations`.
    globals: Vec<ValueId>,
}

impl Annotations {
    pub(crate) fn new(module: &Module) -> Self {
        Annotations {
            has_members: module.globals.has_member_decorations(),
            texts: FxHashMap::default(),
            globals: Vec::new(),
        }
    }
}

/// The section of what only tools read.
pub(crate) const METADATA_SECTION: &str = "llvm.metadata";

impl<'a> Writer<'a> {
    /// What every annotation consists of: its subject, its text, and no file, line or arguments.
    fn annotation(&mut self, subject: ValueId, text: ValueId) -> Result<[ValueId; 5]> {
        let (pointer, int) = (self.llvm.type_of(text), self.llvm.int_type(32)?);
        let nothing = self.llvm.poison(pointer)?;
        Ok([subject, text, nothing, self.llvm.poison(int)?, nothing])
    }

    fn text_variable(&mut self, text: &str) -> Result<ValueId> {
        let bytes = self.llvm.string(text)?;
        let variable = self.new_variable("", 0, bytes, Linkage::Private)?;
        let symbol = self.llvm.symbol_mut(variable)?;
        (symbol.is_constant, symbol.unnamed_addr) = (true, 1);
        Ok(variable)
    }

    fn shared_text(&mut self, text: String) -> Result<ValueId> {
        if let Some(&known) = self.annotations.texts.get(&text) {
            return Ok(known);
        }
        let variable = self.text_variable(&text)?;
        self.llvm.set_alignment(variable, 1)?;
        self.annotations.texts.insert(text, variable);
        Ok(variable)
    }

    pub(crate) fn annotate_global(&mut self, symbol: ValueId, global: Global) -> Result<()> {
        for text in self.ir.annotation_texts(self.ir.globals.decorations(global)) {
            let (subject, text) = (self.plain_address(symbol)?, self.text_variable(&text)?);
            self.llvm.symbol_mut(text)?.section = Some(METADATA_SECTION.into());
            let entry = self.annotation(subject, text).and_then(|parts| self.tuple(&parts))?;
            self.annotations.globals.push(entry);
        }
        Ok(())
    }

    pub(crate) fn write_global_annotations(&mut self) -> Result<()> {
        let entries = std::mem::take(&mut self.annotations.globals);
        self.appending_list("llvm.global.annotations", &entries, Some(METADATA_SECTION))
    }

    /// Annotates a variable or a pointer, and returns what to use in its place.
    pub(crate) fn annotate(
        &mut self,
        mut value: ValueId,
        decorations: impl Iterator<Item = Decor<'a>>,
    ) -> Result<ValueId> {
        let view = self.llvm.view(value);
        if view.ty().kind() != TypeKind::Pointer || view.opcode() == Some(Opcode::Phi) {
            return Ok(value);
        }
        let (ty, is_alloca) = (view.ty().id(), is_alloca(view));
        for text in self.ir.annotation_texts(decorations) {
            let text = self.shared_text(text)?;
            if is_alloca
                && (self.llvm.version() >= since::ANNOTATIONS_ANYWHERE
                    || self.llvm.view(ty).address_space() == 0)
            {
                self.annotation(value, text)
                    .and_then(|parts| self.call_effect("llvm.var.annotation", &parts))?;
            } else {
                let parts = self.annotation(value, text)?;
                value = self.llvm.call_intrinsic("llvm.ptr.annotation", ty, &parts)?;
            }
        }
        Ok(value)
    }

    /// `OpFPGARegINTEL`. LLVM annotates only integers and pointers, and a register changes no value.
    pub(crate) fn register(&mut self, value: ValueId) -> Result<ValueId> {
        let ty = self.llvm.type_of(value);
        let (intrinsic, arguments) = match self.llvm.view(ty).kind() {
            TypeKind::Int => ("llvm.annotation", 4),
            TypeKind::Pointer => ("llvm.ptr.annotation", 5),
            _ => return Ok(value),
        };
        let parts = self
            .text_variable(REGISTER_ANNOTATION)
            .and_then(|text| self.annotation(value, text))?;
        Ok(self.llvm.call_intrinsic(intrinsic, ty, &parts[..arguments])?)
    }
}

/// Whether `pointer` is an alloca, or a cast of one.
fn is_alloca(pointer: Value<'_>) -> bool {
    let source = pointer.operand(0).filter(|_| pointer.opcode() == Some(Opcode::AddrSpaceCast));
    source.unwrap_or(pointer).opcode() == Some(Opcode::Alloca)
}

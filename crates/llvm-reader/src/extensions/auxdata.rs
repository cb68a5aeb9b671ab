//! Keeps attributes, metadata and linkage in `NonSemantic.AuxData`.

use crate::Reader;
use rspv_ir::{AuxData, Global, Op, Operand, OperandList, Result, Version, operands};
use rspv_llvm::{self as llvm, AttributePlace, Linkage, Metadata, ValueKind};

/// Metadata that is translated in any case.
const TRANSLATED: [&str; 3] = ["dbg", "spirv.Decorations", "spirv.ParameterDecorations"];

impl<'a> Reader<'a> {
    pub(super) fn read_auxdata(&mut self, source: llvm::Value<'a>, global: Global) -> Result<()> {
        // A call of a builtin becomes an instruction, and its declaration goes.
        if !self.options.preserve_auxdata
            || (source.is_declaration() && rspv_builtins::is_builtin(source.name()))
        {
            return Ok(());
        }
        let (attribute_op, metadata_op) = match source.kind() {
            ValueKind::Function => (AuxData::FunctionAttribute, AuxData::FunctionMetadata),
            _ => (AuxData::GlobalVariableAttribute, AuxData::GlobalVariableMetadata),
        };
        for attribute in source.attributes(AttributePlace::Function).iter() {
            let (name, text) = (attribute.name(), attribute.text());
            // The format has no place for the argument of a keyword.
            if attribute.is_string() || attribute.is_flag() {
                let mut details = vec![self.string(name)];
                details.extend((!text.is_empty()).then(|| self.string(text)));
                self.add_auxdata(attribute_op, global, &details);
            }
        }
        for (kind, node) in source.attachments() {
            let name = self.llvm.metadata_kind_name(kind);
            if !TRANSLATED.contains(&name) && node.operands().all(is_plain) {
                let details = self.flat_metadata(name, node)?;
                self.add_auxdata(metadata_op, global, &details);
            }
        }
        if source.linkage() == Linkage::AvailableExternally {
            let linkage = self.module.const_u32(0);
            self.add_auxdata(AuxData::Linkage, global, &[linkage.into()]);
        }
        Ok(())
    }

    fn string(&mut self, text: &str) -> Operand {
        let text = self.module.symbol(text);
        self.module.intern(Op::String, None, &operands![text]).into()
    }

    fn flat_metadata(&mut self, name: &str, node: Metadata<'a>) -> Result<OperandList> {
        let mut details = OperandList::from_slice(&[self.string(name)]);
        for part in node.operands().flatten() {
            details.push(match part.as_value() {
                Some(value) => self.constant(value)?.into(),
                None => self.string(part.as_text().unwrap_or_default()),
            });
        }
        Ok(details)
    }

    fn add_auxdata(&mut self, op: Op, subject: Global, details: &[Operand]) {
        let void = self.module.void_type();
        let inst = self.module.globals.push(op, Some(void), &[&[subject.into()], details].concat());
        self.module.roots.push(inst);
        // SPIR-V 1.6 has non-semantic instructions without an extension.
        if self.max_version() >= Version::V1_6 {
            self.module.version = Some(Version::V1_6);
        }
    }
}

/// Whether the format can hold an operand of a node: a string, or a number of a usual type.
fn is_plain(operand: Option<Metadata<'_>>) -> bool {
    let is_number = |value: llvm::Value<'_>| match value.kind() {
        ValueKind::Int => matches!(value.ty().int_width(), 1 | 8 | 16 | 32 | 64),
        kind => matches!(kind, ValueKind::Float | ValueKind::Undef | ValueKind::Poison),
    };
    operand.is_some_and(|it| it.as_text().is_some() || it.as_value().is_some_and(is_number))
}

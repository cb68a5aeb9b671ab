//! Decorations as `spirv.Decorations` metadata, the form for those that LLVM has no other for.

use rspv_ir::{self as ir, Decor, Decoration, Llvm, Operand};
use rspv_llvm::{CallingConvention, MetadataId, TypeId, ValueId};

use crate::extensions::vector_compute::attribute_for;
use crate::fault::ILL_TYPED;
use crate::{Result, Writer};

fn is_ir_only(kind: Decoration) -> bool {
    kind.0 >= Llvm::ATTRIBUTE.0
}

/// Whether a flag, an attribute or an instruction says what `kind` says.
fn has_own_form(kind: Decoration) -> bool {
    attribute_for(kind).is_some()
        || matches!(
            kind,
            Decoration::Alignment
                | Decoration::AlignmentId
                | Decoration::AliasScopeINTEL
                | Decoration::ArgumentAttributeINTEL
                | Decoration::BuiltIn
                | Decoration::Constant
                | Decoration::FPFastMathMode
                | Decoration::FPMaxErrorDecorationINTEL
                | Decoration::FuncParamAttr
                | Decoration::LinkageAttributes
                | Decoration::NoAliasINTEL
                | Decoration::NoSignedWrap
                | Decoration::NoUnsignedWrap
                | Decoration::UserSemantic
        )
}

impl<'a> Writer<'a> {
    /// Attaches a node of these parts.
    pub(crate) fn attach_list(&mut self, to: ValueId, kind: &str, parts: &[MetadataId]) {
        let node = self.llvm.node(parts);
        self.llvm.attach(to, kind, node);
    }

    /// Attaches a node of the parameters of a decoration or an execution mode.
    pub(crate) fn attach_operands(
        &mut self,
        to: ValueId,
        kind: &str,
        operands: &[Operand],
    ) -> Result<()> {
        self.operands_node(&[], operands).map(|node| self.llvm.attach(to, kind, node))
    }

    /// Attaches a node of strings.
    pub(crate) fn attach_texts(
        &mut self,
        to: ValueId,
        kind: &str,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let node = self.texts_node(texts);
        self.llvm.attach(to, kind, node);
    }

    /// Metadata cannot hold a type, but it can hold a value of one.
    pub(crate) fn type_example(&mut self, ty: TypeId) -> Result<MetadataId> {
        let example = self.llvm.poison(ty)?;
        Ok(self.llvm.metadata_value(example)?)
    }

    /// A node of a string and then these operands.
    pub(crate) fn titled_node(&mut self, title: &str, operands: &[Operand]) -> Result<MetadataId> {
        let title = self.llvm.metadata_text(title);
        self.operands_node(&[title], operands)
    }

    pub(crate) fn metadata_word(&mut self, word: u32) -> Result<MetadataId> {
        Ok(self.llvm.metadata_int(32, word.into())?)
    }

    /// A node of strings.
    pub(crate) fn texts_node(
        &mut self,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> MetadataId {
        let texts: Vec<_> =
            texts.into_iter().map(|text| self.llvm.metadata_text(text.as_ref())).collect();
        self.llvm.node(&texts)
    }

    /// A node of `head` and then the parameters of a decoration or an execution mode.
    pub(crate) fn operands_node(
        &mut self,
        head: &[MetadataId],
        operands: &[Operand],
    ) -> Result<MetadataId> {
        let mut all = head.to_vec();
        for &operand in operands {
            all.push(match operand {
                Operand::Word(word) => self.metadata_word(word)?,
                Operand::Text(text) => self.llvm.metadata_text(self.ir.text(text)),
                Operand::Value(value) => {
                    let constant = self.required_constant(value)?;
                    self.llvm.metadata_value(constant)?
                }
                Operand::Type(ty) => self.ty(ty).and_then(|ty| self.type_example(ty))?,
                _ => return Err(ILL_TYPED.into()),
            });
        }
        Ok(self.llvm.node(&all))
    }

    /// One node for each decoration, in the order of their numbers. Without `all`, only for those
    /// that would otherwise be lost.
    fn decoration_nodes(
        &mut self,
        decorations: impl Iterator<Item = Decor<'a>>,
        all: bool,
    ) -> Result<Vec<MetadataId>> {
        let is_hlsl = self.ir.target.is_hlsl();
        let wanted = |decor: &Decor<'_>| match decor.kind {
            Decoration::BuiltIn | Decoration::FuncParamAttr if is_hlsl => true,
            kind => !is_ir_only(kind) && (all && !is_hlsl || !has_own_form(kind)),
        };
        let mut decorations: Vec<_> = decorations.filter(wanted).collect();
        decorations.sort_by_key(|decor| decor.kind.0);
        let node = |decor: Decor<'_>| {
            let kind = self.metadata_word(decor.kind.0)?;
            self.operands_node(&[kind], decor.operands)
        };
        decorations.into_iter().map(node).collect()
    }

    pub(crate) fn attach_decorations(
        &mut self,
        to: ValueId,
        decorations: impl Iterator<Item = Decor<'a>>,
        all: bool,
    ) -> Result<()> {
        let nodes = self.decoration_nodes(decorations, all)?;
        if !nodes.is_empty() {
            self.attach_list(to, "spirv.Decorations", &nodes);
        }
        Ok(())
    }

    pub(crate) fn attach_parameter_decorations(
        &mut self,
        function: ValueId,
        body: &'a ir::Function,
    ) -> Result<()> {
        let is_kernel =
            self.llvm.view(function).calling_convention() == CallingConvention::SPIR_KERNEL;
        let all = is_kernel || self.options.target_env == ir::TargetEnv::SpvIr;
        let lists =
            body.params.iter().map(|&it| self.decoration_nodes(body.insts.decorations(it), all));
        let lists: Vec<_> = lists.collect::<Result<_>>()?;
        if is_kernel || lists.iter().any(|list| !list.is_empty()) {
            let nodes: Vec<_> = lists.iter().map(|list| self.llvm.node(list)).collect();
            self.attach_list(function, "spirv.ParameterDecorations", &nodes);
        }
        Ok(())
    }
}

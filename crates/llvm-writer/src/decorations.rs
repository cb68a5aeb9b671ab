//! Decorations as `spirv.Decorations` metadata, the form for those that LLVM has no other for.

use rspv_ir::{self as ir, Decor, Decoration, Llvm, Operand};
use rspv_llvm::{CallingConvention, Metadata, Value};

use crate::extensions::vector_compute::attribute_for;
use crate::{Fault, Result, Writer};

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
    pub(crate) fn attach(&self, to: Value<'a>, kind: &str, node: Metadata<'a>) {
        self.llvm.attach(to, self.llvm.module().metadata_kind(kind), node);
    }

    pub(crate) fn metadata_word(&self, word: u32) -> Result<Metadata<'a>> {
        Ok(self.llvm.metadata_int(32, word.into())?)
    }

    /// A node of 32-bit integers.
    pub(crate) fn words_node(&self, words: &[u32]) -> Result<Metadata<'a>> {
        let words: Vec<_> =
            words.iter().map(|&word| self.metadata_word(word)).collect::<Result<_>>()?;
        Ok(self.llvm.node(&words))
    }

    /// A node of strings.
    pub(crate) fn texts_node(
        &self,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Metadata<'a> {
        let texts: Vec<_> =
            texts.into_iter().map(|text| self.llvm.metadata_text(text.as_ref())).collect();
        self.llvm.node(&texts)
    }

    /// A node of `head` and then the parameters of a decoration or an execution mode.
    pub(crate) fn operands_node(
        &mut self,
        head: &[Metadata<'a>],
        operands: &[Operand],
    ) -> Result<Metadata<'a>> {
        let mut all = head.to_vec();
        for &operand in operands {
            all.push(match operand {
                Operand::Word(word) => self.metadata_word(word)?,
                Operand::Text(text) => self.llvm.metadata_text(self.ir.text(text)),
                Operand::Value(value) => {
                    let constant = self.required_constant(value)?;
                    self.llvm.metadata_value(constant)?
                }
                Operand::Type(ty) => {
                    let ty = self.ty(ty)?;
                    self.llvm.metadata_value(self.llvm.poison(ty)?)?
                }
                _ => return Err(Fault::IllTyped),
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
    ) -> Result<Vec<Metadata<'a>>> {
        let is_shader = self.ir.is_shader();
        let wanted = |decor: &Decor<'_>| match decor.kind {
            Decoration::BuiltIn | Decoration::FuncParamAttr if is_shader => true,
            kind => !is_ir_only(kind) && (all && !is_shader || !has_own_form(kind)),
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
        to: Value<'a>,
        decorations: impl Iterator<Item = Decor<'a>>,
        all: bool,
    ) -> Result<()> {
        let nodes = self.decoration_nodes(decorations, all)?;
        if !nodes.is_empty() {
            self.attach(to, "spirv.Decorations", self.llvm.node(&nodes));
        }
        Ok(())
    }

    pub(crate) fn attach_parameter_decorations(
        &mut self,
        function: Value<'a>,
        body: &'a ir::Function,
    ) -> Result<()> {
        let is_kernel = function.calling_convention() == CallingConvention::SPIR_KERNEL;
        let all = is_kernel || self.options.target_env == ir::TargetEnv::SpvIr;
        let lists =
            body.params.iter().map(|&it| self.decoration_nodes(body.insts.decorations(it), all));
        let lists: Vec<_> = lists.collect::<Result<_>>()?;
        if is_kernel || lists.iter().any(|list| !list.is_empty()) {
            let nodes: Vec<_> = lists.iter().map(|list| self.llvm.node(list)).collect();
            self.attach(function, "spirv.ParameterDecorations", self.llvm.node(&nodes));
        }
        Ok(())
    }
}

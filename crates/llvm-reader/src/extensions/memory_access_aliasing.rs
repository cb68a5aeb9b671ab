//! `SPV_INTEL_memory_access_aliasing`, from `alias.scope` and `noalias` metadata.

use crate::Reader;
use rspv_ir::{
    Arena, Decoration, Extension, ForwardOptions, Global, Inst, MemoryAccess, Op, Operand,
    OperandList, operands,
};
use rspv_llvm::{self as llvm, Metadata, MetadataKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// The declarations made so far.
pub(crate) struct Aliasing<'a> {
    /// Each kind of metadata with its two forms, in the order of the masks' bits.
    kinds: [(Option<MetadataKind>, MemoryAccess, Decoration); 2],
    declared: FxHashMap<(Op, Metadata<'a>), Global>,
    /// Scopes that begin anew at an instruction, which SPIR-V lacks. Without it they would also
    /// claim that one iteration of a loop does not alias the next.
    renewed: FxHashSet<Metadata<'a>>,
}

impl<'a> Aliasing<'a> {
    /// None if the extension is not allowed: the metadata is only a hint.
    pub(crate) fn new(source: &'a llvm::Module, options: &ForwardOptions) -> Option<Self> {
        options.allows(Extension::SPV_INTEL_memory_access_aliasing).then(|| Aliasing {
            kinds: [
                (
                    source.metadata_kind("alias.scope"),
                    MemoryAccess::AliasScopeINTELMask,
                    Decoration::AliasScopeINTEL,
                ),
                (
                    source.metadata_kind("noalias"),
                    MemoryAccess::NoAliasINTELMask,
                    Decoration::NoAliasINTEL,
                ),
            ],
            declared: FxHashMap::default(),
            renewed: renewed_scopes(source).collect(),
        })
    }

    fn can_keep(&self, list: Metadata<'a>) -> bool {
        list.operands().len() > 0
            && !list.operands().flatten().any(|scope| self.renewed.contains(&scope))
    }
}

fn renewed_scopes(module: &llvm::Module) -> impl Iterator<Item = Metadata<'_>> {
    let declaration = module.symbol("llvm.experimental.noalias.scope.decl");
    let code = declaration
        .into_iter()
        .flat_map(|_| module.functions().flat_map(llvm::Value::instructions));
    let calls = code.filter(move |call| call.callee() == declaration);
    calls.filter_map(|call| call.operand(0)?.as_metadata()?.operand(0))
}

impl<'a> Reader<'a> {
    pub(crate) fn read_alias_scopes(
        &mut self,
        source: llvm::Value<'a>,
        insts: &mut Arena<Inst>,
        inst: Inst,
    ) {
        let Some(Aliasing { kinds, .. }) =
            self.aliasing.as_ref().filter(|_| self.module.target.lists_extensions)
        else {
            return;
        };
        let is_plain_call = |callee: llvm::Value<'_>| {
            !callee.is_declaration() || !rspv_builtins::is_builtin(callee.name())
        };
        for (kind, bit, decoration) in *kinds {
            let can_keep = |&list: &_| self.aliasing.as_ref().is_some_and(|it| it.can_keep(list));
            let Some(list) = source.metadata(kind).filter(can_keep) else {
                continue;
            };
            let mask = match insts.op(inst) {
                Op::Load => Some(1),
                Op::Store => Some(2),
                Op::FunctionCall if source.callee().is_some_and(is_plain_call) => None,
                _ => return,
            };
            let list = self.alias_declaration(Op::AliasScopeListDeclINTEL, list);
            let mut all = OperandList::from_slice(insts.operands(inst));
            if let Some(Operand::Word(mask)) = mask.and_then(|index| all.get_mut(index)) {
                *mask |= bit.0;
                all.push(list.into());
                insts.set_operands(inst, &all);
            } else {
                insts.decorate(inst, decoration, &operands![list]);
            }
        }
    }

    /// A list of scopes, a scope or a domain, as `op` says.
    fn alias_declaration(&mut self, op: Op, node: Metadata<'a>) -> Global {
        if let Some(&known) = self.aliasing.as_ref().and_then(|it| it.declared.get(&(op, node))) {
            return known;
        }
        let (inner, skipped, count) = match op {
            Op::AliasScopeListDeclINTEL => (Op::AliasScopeDeclINTEL, 0, usize::MAX),
            Op::AliasScopeDeclINTEL => (Op::AliasDomainDeclINTEL, 1, 1),
            _ => (op, 0, 0),
        };
        let parts: OperandList = node
            .operands()
            .skip(skipped)
            .take(count)
            .flatten()
            .map(|part| self.alias_declaration(inner, part).into())
            .collect();
        let declaration = self.module.globals.push(op, None, &parts);
        if let Some(aliasing) = &mut self.aliasing {
            aliasing.declared.insert((op, node), declaration);
        }
        declaration
    }
}

//! `SPV_INTEL_memory_access_aliasing`, as `alias.scope` and `noalias` metadata.

use crate::fault::ILL_TYPED;
use rspv_ir::{self as ir, Decoration, Op, Operands};
use rspv_llvm::{MetadataId, ValueId};

use crate::{Result, Writer};

impl<'a> Writer<'a> {
    /// `kind` is `AliasScopeINTEL` or `NoAliasINTEL`.
    pub(crate) fn attach_alias_scopes(
        &mut self,
        to: ValueId,
        kind: Decoration,
        list: ir::Value,
    ) -> Result<()> {
        let node = self.alias_node(list, Op::AliasScopeListDeclINTEL)?;
        self.llvm.attach(
            to,
            if kind == Decoration::NoAliasINTEL { "noalias" } else { "alias.scope" },
            node,
        );
        Ok(())
    }

    /// The node for a list of scopes, a scope or a domain, as `op` says.
    fn alias_node(&mut self, declaration: ir::Value, op: Op) -> Result<MetadataId> {
        let global =
            declaration.global().filter(|&it| self.ir.globals.op(it) == op).ok_or(ILL_TYPED)?;
        if let Some(&known) = self.alias_scopes.get(&global) {
            return Ok(known);
        }
        let operands = self.ir.globals.operands(global);
        let node = match op {
            Op::AliasDomainDeclINTEL => self.llvm.distinct_node(&[], true),
            Op::AliasScopeDeclINTEL => {
                let domain = self.alias_node(operands.value(0)?, Op::AliasDomainDeclINTEL)?;
                self.llvm.distinct_node(&[domain], true)
            }
            _ => {
                let scope =
                    |index| self.alias_node(operands.value(index)?, Op::AliasScopeDeclINTEL);
                let scopes: Vec<_> = (0..operands.len()).map(scope).collect::<Result<_>>()?;
                self.llvm.node(&scopes)
            }
        };
        self.alias_scopes.insert(global, node);
        Ok(node)
    }
}

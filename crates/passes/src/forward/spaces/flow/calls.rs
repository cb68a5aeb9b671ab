//! What calls do with open pointers.

use rspv_ir::{Func, FunctionParameterAttribute, Llvm, Type, operands};

use super::{Flow, Need, Plan, User};
use crate::forward::legalise::c_library;
use crate::forward::spaces::groups::{self, Node};

impl<'m> Flow<'m> {
    pub(super) fn call(&mut self, user: User<'m>, result: Option<Node>) {
        let Some(callee) = user.body.callee(user.inst) else { return };
        if self.plan.builtins.contains(callee) {
            return self.builtin_call(user, callee, result);
        }
        let header = &self.module.functions[&callee];
        for (index, &param) in (1..).zip(&header.params) {
            let copied = header.insts.decoration_type(param, Llvm::POINTEE);
            let node = self.node_for(header.insts.ty(param), self.plan.inst_node(callee, param));
            match copied.filter(|_| header.has_attribute(param, FunctionParameterAttribute::ByVal))
            {
                Some(ty) => self.copies(user, index, ty),
                None => self.uses(user, index, node.map_or(Need::Nothing, Need::Like), 0),
            }
        }
        self.uses_all(user, header.params.len() + 1, Need::Nothing, 0);
        if let Some(result) = result.filter(|&it| it != Node::STORED) {
            self.plan.groups.join(result, Plan::global_node(callee.0));
        }
    }

    fn copies(&mut self, user: User<'m>, index: usize, ty: Type) {
        self.uses(user, index, Need::Copy(ty), 0);
        self.reads_pointers(user, index);
    }

    fn builtin_call(&mut self, user: User<'m>, callee: Func, result: Option<Node>) {
        let function = c_library::find(self.module, callee);
        let is_printf = self.module.name_of(callee).is_some_and(|name| name.contains("printf"));
        for index in 1..user.body.insts.operands(user.inst).len() {
            let only_reads = function.map_or(is_printf, |it| !it.writes(index - 1));
            let is_returned = index == 1 && function.is_some() && result.is_some();
            let need = if is_returned { Need::Like(user.node) } else { Need::Nothing };
            self.uses(user, index, need, if only_reads { 0 } else { groups::WRITABLE });
        }
        if function.is_some_and(|it| it.writes(0)) {
            self.reads_pointers(user, 2);
        }
        if let Some(result) = result.filter(|&it| it != Node::STORED && function.is_none()) {
            self.fix(result, self.open.class);
        }
    }

    pub(super) fn indirect_call(&mut self, user: User<'m>, result: Option<Node>) {
        self.uses(user, 0, Need::Class(self.open.class), groups::WRITABLE);
        for index in 1..user.body.insts.operands(user.inst).len() {
            let by_value = operands![index as u32 - 1, FunctionParameterAttribute::ByVal.0];
            let is_copied =
                user.body.insts.decorations(user.inst).any(|it| it.operands == by_value);
            match user.body.argument_pointee(user.inst, index - 1).filter(|_| is_copied) {
                Some(ty) => self.copies(user, index, ty),
                None => self.uses(user, index, Need::Like(Node::STORED), 0),
            }
        }
        result.into_iter().for_each(|result| self.plan.groups.join(result, Node::STORED));
    }
}

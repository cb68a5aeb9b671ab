//! What each instruction says of its result, and asks of its operands.

use super::solver::{Node, Term};
use super::{Inference, Mismatch, User};
use rspv_ir::{
    Arena, Function, Llvm, Module, Op, OpExt, Operand, Ops, Type, TypeKind, Value, held_operation,
};

/// One global or instruction, with an `OpSpecConstantOp` seen as the operation that it holds.
#[derive(Clone, Copy)]
struct View<'m> {
    module: &'m Module,
    body: Option<&'m Function>,
    user: User,
    node: Node,
    op: Op,
    ty: Option<Type>,
    operands: &'m [Operand],
    /// Where the operation's own operands start.
    start: usize,
}

impl<'m> View<'m> {
    #[inline]
    fn value(&self, index: usize) -> Option<(Value, Type)> {
        let value = self.operands.get(self.start + index)?.value()?;
        let ty = match value {
            Value::Global(global) => self.module.globals.ty(global),
            Value::Inst(inst) => self.body?.insts.ty(inst),
        };
        Some((value, ty?))
    }

    fn type_operand(&self, index: usize) -> Option<Type> {
        self.operands.get(self.start + index)?.ty()
    }

    fn count(&self) -> usize {
        self.operands.len() - self.start
    }

    /// What an indirect call says that one of its arguments points to.
    fn stated_pointee(&self, argument: usize) -> Option<Type> {
        let User::Inst(_, call) = self.user else {
            return None;
        };
        self.body?.argument_pointee(call, argument)
    }

    /// The type that an access chain leads to.
    fn chain_target(&self) -> Option<Type> {
        (3..self.count()).try_fold(self.type_operand(0)?, |ty, index| {
            let (mut index, _) = self.value(index)?;
            // In a chain of vectors, a struct's index is one constant in every lane.
            if let (Value::Global(global), TypeKind::Struct { .. }) = (index, self.module.kind(ty))
                && let Some(Operand::Value(lane)) = self.module.globals.operands(global).first()
            {
                index = *lane;
            }
            self.module.member_type(ty, self.module.int_value(index).unwrap_or(0))
        })
    }
}

impl Inference {
    pub(super) fn constrain(&mut self, module: &Module) {
        let globals = || module.globals.keys().map(|global| (User::Global(global), global));
        for (user, global) in globals() {
            self.define(self.view(module, None, user, &module.globals, global));
        }
        for (&func, body) in &module.functions {
            for &param in &body.params {
                if let Some(data) = body.insts.decoration_type(param, Llvm::POINTEE) {
                    let term = self.by_value(data);
                    self.solver.define(self.inst_node(func, param), term);
                }
            }
        }
        self.constrain_in_turn(globals().map(|(user, global)| {
            move |this: &Self| this.view(module, None, user, &module.globals, global)
        }));
        for (&func, body) in &module.functions {
            let view = |this: &Self, inst| {
                this.view(module, Some(body), User::Inst(func, inst), &body.insts, inst)
            };
            for inst in body.body() {
                if body.insts.ty(inst).is_some_and(|ty| self.holds_pointer[ty]) {
                    self.define(view(self, inst));
                }
            }
            self.constrain_in_turn(body.body().map(|inst| move |this: &Self| view(this, inst)));
        }
    }

    /// Phis and casts wait until the end, so that what their users need decides their type before
    /// what flows into them does.
    fn constrain_in_turn<'m>(
        &mut self,
        views: impl Iterator<Item = impl FnOnce(&Self) -> View<'m>>,
    ) {
        let mut waiting = Vec::new();
        for view in views {
            let view = view(self);
            match view.op {
                Op::Phi | Op::Bitcast => waiting.push(view),
                _ => self.constrain_operands(view),
            }
        }
        waiting.sort_by_key(|view| view.op == Op::Phi);
        while let Some(view) = waiting.pop() {
            self.constrain_operands(view);
        }
    }

    #[inline]
    fn view<'m, K: rspv_ir::entity::EntityRef>(
        &self,
        module: &'m Module,
        body: Option<&'m Function>,
        user: User,
        arena: &'m Arena<K>,
        key: K,
    ) -> View<'m> {
        let operands = arena.operands(key);
        let (op, own) = held_operation(arena.op(key), operands);
        let start = operands.len() - own.len();
        View { module, body, user, node: self.node(user), op, ty: arena.ty(key), operands, start }
    }

    /// A pointer to `ty`, with a new node for any pointers in that.
    fn pointing_to(&mut self, ty: Type) -> Term {
        let inner =
            if self.holds_pointer[ty] { self.solver.add(Term::Unknown) } else { Node::BYTES };
        Term::Pointee(ty, inner)
    }

    /// Records what a result is whatever its uses.
    fn define(&mut self, view: View<'_>) {
        let term = match view.op {
            Op::UntypedVariableKHR => view.type_operand(1).map(|data| {
                let keeps_type = matches!(
                    view.module.type_op(data),
                    Op::TypeArray | Op::TypeVector | Op::TypeCooperativeMatrixKHR
                );
                if keeps_type && !self.typed { Term::Pinned(data) } else { self.pointing_to(data) }
            }),
            // Its pointee is the unit of its length.
            Llvm::DynamicAlloca => view.type_operand(0).map(|data| self.pointing_to(data)),
            op if op.is_access_chain() => view.chain_target().map(|target| {
                let through_struct =
                    view.type_operand(0).is_some_and(|base| !self.holds_pointer[base]);
                if through_struct {
                    Term::Pointee(target, Node::BYTES)
                } else {
                    self.pointing_to(target)
                }
            }),
            Op::FunctionCall => {
                view.value(0).map(|(callee, _)| Term::Same(self.operand_node(view.user, callee)))
            }
            Op::ConstantFunctionPointerINTEL => view
                .value(0)
                .and_then(|(callee, _)| view.module.as_func(callee))
                .map(Term::Function),
            Op::ConstantPipeStorage => {
                view.module.interned(Op::TypePipeStorage, None, &[]).map(Type).map(Term::Handle)
            }
            Op::CompositeExtract
                if view.value(0).is_some_and(|(_, ty)| !self.holds_pointer[ty]) =>
            {
                Some(Term::Same(Node::BYTES))
            }
            Op::AsmINTEL | Op::AsmCallINTEL | Llvm::Annotated => Some(Term::Same(Node::BYTES)),
            Op::PtrCastToGeneric => view
                .value(0)
                .map(|(value, _)| self.solver.find(self.operand_node(view.user, value)).1)
                .filter(|term| matches!(term, Term::Pinned(_))),
            _ => None,
        };
        if let Some(term) = term {
            self.solver.define(view.node, term);
        }
    }

    #[inline]
    fn constrain_operands(&mut self, view: View<'_>) {
        let holds_pointer = view.ty.is_some_and(|ty| self.holds_pointer[ty]);
        match view.op {
            Op::Load | Op::AtomicLoad => self.access(view, view.ty),
            Op::Store => self.update(view, 1),
            Op::AtomicStore => self.update(view, 3),
            Llvm::CmpXchg => {
                // The old value comes back in a struct.
                self.solver.unify(view.node, Node::BYTES);
                self.want(view, 5, view.node);
                self.update(view, 4);
            }
            op if is_atomic_update(op) => self.update(view, 3),
            Op::UntypedVariableKHR => {
                let inner = self.solver.inner(view.node);
                self.want(view, 2, inner);
            }
            op if op.is_access_chain() => {
                // An untyped chain takes any pointer.
                if let Some(base) =
                    view.type_operand(0).filter(|_| self.typed || view.body.is_some())
                {
                    let inner = self.solver.inner(view.node);
                    self.want_pointee(view, 1, base, inner);
                }
            }
            Op::FunctionCall => self.call(view),
            // It is a cast already, so a difference needs no other.
            Op::Bitcast => {
                if let Some((value, _)) = view.value(0).filter(|_| holds_pointer) {
                    self.solver.unify(self.operand_node(view.user, value), view.node);
                }
            }
            Op::ReturnValue => {
                if let User::Inst(func, _) = view.user {
                    self.want(view, 0, Self::global_node(func.0));
                }
            }
            Op::ConstantComposite if !holds_pointer => {
                for index in 0..view.count() {
                    let member = view.ty.and_then(|ty| view.module.member_type(ty, index as u64));
                    if member.is_some_and(|member| self.holds_pointer[member]) {
                        self.want(view, index, Node::BYTES);
                    }
                }
            }
            Op::CompositeInsert if !holds_pointer => self.want_all(view, Node::BYTES),
            Op::AsmCallINTEL => self.want_all(view, Node::BYTES),
            Op::FunctionPointerCallINTEL => self.indirect_call(view),
            op if holds_pointer || is_comparison(op) => self.want_all(view, view.node),
            _ => {}
        }
    }

    /// The first operand points to a `ty`, whose pointers are like the instruction's node.
    #[inline]
    fn access(&mut self, view: View<'_>, ty: Option<Type>) {
        let known = view
            .value(0)
            .map(|(pointer, _)| self.solver.find(self.operand_node(view.user, pointer)).1);
        if let Some(ty) = ty.filter(|&ty| known != Some(Term::Pinned(ty)) || self.holds_pointer[ty])
        {
            self.want_pointee(view, 0, ty, view.node);
        }
    }

    /// Operand `index` is written through the first.
    #[inline]
    fn update(&mut self, view: View<'_>, index: usize) {
        self.want(view, index, view.node);
        self.access(view, view.value(index).map(|(_, ty)| ty));
    }

    fn call(&mut self, view: View<'_>) {
        let Some(callee) = view.value(0).and_then(|(callee, _)| view.module.as_func(callee)) else {
            return;
        };
        let params = &view.module.functions[&callee].params;
        for index in 1..view.count() {
            let param = params.get(index - 1);
            let wanted = param.map_or(Node::BYTES, |&param| self.inst_node(callee, param));
            let is_open = self.takes_any_pointer[callee]
                && match self.solver.find(wanted).1 {
                    Term::Unknown => true,
                    Term::Pointee(..) => !self.typed,
                    _ => false,
                };
            if !is_open {
                self.want(view, index, wanted);
            }
        }
    }

    /// The callee has whatever type the arguments and the result turn out to have.
    fn indirect_call(&mut self, view: View<'_>) {
        let mut parts: Vec<_> = view.ty.map(|ty| (ty, view.node)).into_iter().collect();
        for index in 1..view.count() {
            let term = view
                .stated_pointee(index - 1)
                .map_or(Term::Unknown, |pointee| self.by_value(pointee));
            let node = self.solver.add(term);
            self.want(view, index, node);
            parts.extend(view.value(index).map(|(_, ty)| (ty, node)));
        }
        let callee = self.solver.add(Term::Called(self.calls.len() as u32));
        self.calls.push(parts);
        self.want(view, 0, callee);
    }

    /// A `byval` or `sret` pointer, which must be typed.
    fn by_value(&mut self, pointee: Type) -> Term {
        if self.typed { self.pointing_to(pointee) } else { Term::Pinned(pointee) }
    }

    fn want_all(&mut self, view: View<'_>, wanted: Node) {
        (0..view.count()).for_each(|index| self.want(view, index, wanted));
    }

    #[inline]
    fn want_pointee(&mut self, view: View<'_>, index: usize, ty: Type, inner: Node) {
        let term = Term::Pointee(ty, if self.holds_pointer[ty] { inner } else { Node::BYTES });
        let known = view
            .value(index)
            .map(|(value, _)| self.solver.find(self.operand_node(view.user, value)).1);
        if known != Some(term) {
            let wanted = self.solver.add(term);
            self.want(view, index, wanted);
        }
    }

    /// Asks that operand `index`, if it holds a pointer, be like `wanted`.
    #[inline]
    fn want(&mut self, view: View<'_>, index: usize, wanted: Node) {
        let Some((value, _)) = view.value(index).filter(|&(_, ty)| self.holds_pointer[ty]) else {
            return;
        };
        let is_blank =
            value.global().is_some_and(|global| view.module.globals.op(global).is_blank());
        if is_blank || !self.solver.unify(self.operand_node(view.user, value), wanted) {
            self.mismatches.push(Mismatch {
                user: view.user,
                operand: (view.start + index) as u32,
                wanted,
            });
        }
    }
}

fn is_comparison(op: Op) -> bool {
    Ops::INT_COMPARISONS.has(op)
}

fn is_atomic_update(op: Op) -> bool {
    Ops::ATOMIC_UPDATES.has(op) || Ops::LLVM_ATOMICS.has(op)
}

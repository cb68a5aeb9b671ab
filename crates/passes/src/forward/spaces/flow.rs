//! Follows open pointers through code and constants: where each comes from, and what it meets.

mod calls;

use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{
    Class, Decoration, ForwardOptions, Func, Function, FunctionParameterAttribute, Global, Inst,
    LinkageType, Llvm, Module, Op, OpExt, StorageClass, Type, Value, held_operation,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::{self, Facts, Groups, Node};
use super::{Open, is_buffer};
use crate::forward::legalise::c_library;

/// What a use needs of an open pointer.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// The class of this group.
    Like(Node),
    Class(StorageClass),
    /// Private memory, with a value of this type that the callee may change.
    Copy(Type),
    /// Any class will do.
    Nothing,
}

/// All that has been found out.
pub(super) struct Plan {
    pub groups: Groups,
    /// The node of each function's first instruction. Those of globals come before all of them.
    first_node: SecondaryMap<Func, u32>,
    /// The pointers that cannot take the class of their group, such as the address of a variable.
    pub fixed: FxHashMap<Node, StorageClass>,
    /// For each variable that is only ever loaded and stored whole, the pointer in it.
    pub slots: FxHashMap<Node, Node>,
    /// For each function, its uses in order: the instruction, the operand and its need.
    pub uses: SecondaryMap<Func, Vec<(Inst, u32, Need)>>,
    /// The declarations that later become operations, and so take pointers of any class.
    pub builtins: EntitySet<Func>,
}

impl Plan {
    /// The node of a global. That of a function stands for its result.
    pub fn global_node(global: Global) -> Node {
        Node(global.as_u32() + 1)
    }

    pub fn inst_node(&self, func: Func, inst: Inst) -> Node {
        Node(self.first_node[func] + inst.as_u32())
    }
}

pub(super) fn follow(module: &Module, open: &Open, options: &ForwardOptions) -> Plan {
    let (mut first_node, mut count) = (SecondaryMap::new(), module.globals.len() + 1);
    let mut builtins = EntitySet::new();
    for (&func, body) in &module.functions {
        first_node[func] = count as u32;
        count += body.insts.len();
        if c_library::find(module, func).is_some() || rspv_builtins::lowers(module, func, options) {
            builtins.insert(func);
        }
    }
    let (groups, (fixed, slots, uses)) = (Groups::new(count, open.is_flat), Default::default());
    let plan = Plan { groups, first_node, fixed, slots, uses, builtins };
    let mut flow = Flow { module, open, plan, seen: EntitySet::new(), read: Vec::new() };
    module.roots.iter().for_each(|&root| flow.variable(root));
    let (kernels, addressed) = (module.entry_functions(), module.addressed_functions());
    for (&func, body) in &module.functions {
        if !flow.plan.builtins.contains(func) {
            flow.header(func, kernels.contains(&func), addressed.contains(func));
            flow.find_slots(func, body);
            body.body().for_each(|inst| flow.instruction(func, body, inst));
        }
    }
    flow.finish()
}

struct Flow<'m> {
    module: &'m Module,
    open: &'m Open,
    plan: Plan,
    seen: EntitySet<Global>,
    /// The addresses that pointers may be read from.
    read: Vec<Node>,
}

/// One instruction, in its function.
#[derive(Clone, Copy)]
struct User<'m> {
    func: Func,
    body: &'m Function,
    inst: Inst,
    /// The node of its result, or else one of its own for its operands to meet in.
    node: Node,
}

impl<'m> Flow<'m> {
    fn holds(&self, ty: Option<Type>) -> bool {
        ty.is_some_and(|ty| self.open.holders.contains(ty))
    }

    /// The node of a value of type `ty`, which is `own` if that is a plain pointer.
    fn node_for(&self, ty: Option<Type>, own: Node) -> Option<Node> {
        let ty = ty.filter(|_| self.holds(ty))?;
        Some(if self.open.is_pointer(self.module, ty) { own } else { Node::STORED })
    }

    fn fix(&mut self, node: Node, class: StorageClass) {
        self.plan.fixed.insert(node, class);
        self.plan.groups.note(node, groups::pointing_into(class));
    }

    /// Notes that other modules see this pointer, and with it any that it leads to.
    fn share(&mut self, node: Node) {
        self.plan.groups.note(node, groups::FOREIGN);
        self.plan.groups.note(Node::STORED, groups::FOREIGN);
    }

    fn variable(&mut self, global: Global) {
        let Some(variable) = self.module.variable(global) else { return };
        let linkage = self.module.linkage(global).map(|(_, kind)| kind);
        if variable.class == self.open.class {
            let is_filled = variable.initialiser.is_some() || linkage == Some(LinkageType::Import);
            let is_table =
                is_filled && self.module.globals.decoration(global, Decoration::Constant).is_some();
            let place = if is_table { groups::TABLE } else { groups::GLOBAL };
            self.plan.groups.note(Plan::global_node(global), place);
        }
        if linkage.is_some() && self.holds(variable.contents) {
            self.share(Node::STORED);
        }
        if let Some(initialiser) = variable.initialiser.and_then(|it| self.constant(it.global()?)) {
            self.plan.groups.join(initialiser, Node::STORED);
        }
    }

    /// Follows a constant, and gives its node. Null and its kin have none, as each use gets its own.
    fn constant(&mut self, global: Global) -> Option<Node> {
        let globals = &self.module.globals;
        let (op, operands) = held_operation(globals.op(global), globals.operands(global));
        if operands.is_empty() || op == Op::Constant || op == Op::Function {
            return None;
        }
        let own = Plan::global_node(global);
        let node = self.node_for(globals.ty(global), own);
        if op.is_variable() || !self.seen.insert(global) {
            return node;
        }
        let source = operands.first().and_then(|it| globals.ty(it.value()?.global()?));
        let parts: Vec<Node> =
            operands.iter().filter_map(|it| self.constant(it.value()?.global()?)).collect();
        match (op, node) {
            (Op::ConvertUToPtr, Some(node))
                if globals.op(operands[0].global()?) == Op::Constant =>
            {
                self.plan.groups.note(node, groups::HOSTS)
            }
            (Op::ConstantFunctionPointerINTEL, Some(node)) => self.fix(node, self.open.class),
            _ if self.converts(
                op,
                [source, globals.ty(global)],
                [parts.first().copied(), node],
            ) => {}
            _ => {
                parts.into_iter().for_each(|part| self.plan.groups.join(part, node.unwrap_or(own)))
            }
        }
        node
    }

    /// Follows `op` if it converts an open pointer to or from something else, and says whether it does.
    /// `types` and `nodes` are those of its operand and of its result.
    fn converts(&mut self, op: Op, types: [Option<Type>; 2], nodes: [Option<Node>; 2]) -> bool {
        let class = |ty: Option<Type>| self.module.storage_class(self.module.scalar_of(ty?));
        let ([from, to], [source, result]) = (types.map(class), nodes);
        let (groups, generic) = (&mut self.plan.groups, Some(StorageClass::Generic));
        match (source, result) {
            (Some(source), _) if op == Op::ConvertPtrToU => groups.join(source, Node::STORED),
            (_, Some(result)) if op == Op::ConvertUToPtr => {
                groups.join(result, Node::STORED);
                groups.note(result, groups::HOSTS);
            }
            _ if !op.casts_pointer() || from == to => return false,
            // The reader's form for a variable of vector compute.
            (_, Some(result)) if op == Op::Bitcast => self.fix(result, self.open.class),
            (_, Some(result)) if from == generic => groups.note(result, groups::FOREIGN),
            (_, Some(result)) => groups.note(result, from.map_or(0, groups::pointing_into)),
            (Some(source), _) if to == generic => {
                groups.note(source, groups::WRITABLE | groups::MADE_GENERIC)
            }
            (Some(source), _) if to != Some(StorageClass::UniformConstant) => {
                groups.note(source, groups::WRITABLE)
            }
            _ => {}
        }
        true
    }

    fn header(&mut self, func: Func, is_kernel: bool, is_addressed: bool) {
        let body = &self.module.functions[&func];
        let result = self.node_for(self.module.globals.ty(func.0), Plan::global_node(func.0));
        result.into_iter().for_each(|it| self.plan.groups.note(it, groups::OBSERVED));
        let mut passed = Vec::from_iter(result);
        for &param in &body.params {
            let own = self.plan.inst_node(func, param);
            match self.node_for(body.insts.ty(param), own) {
                Some(Node::STORED) if is_kernel => {
                    self.plan.groups.note(Node::STORED, groups::HOSTS)
                }
                Some(node) if body.has_attribute(param, FunctionParameterAttribute::ByVal) => {
                    self.fix(node, StorageClass::Function);
                    self.plan.groups.note(node, if is_kernel { groups::ARGUMENT } else { 0 });
                }
                Some(node) if is_kernel => {
                    let is_global = self.open.is_flat && is_buffer(self.module, func, param);
                    self.fix(
                        node,
                        if is_global { StorageClass::CrossWorkgroup } else { self.open.class },
                    );
                }
                node => passed.extend(node),
            }
        }
        for node in passed {
            if self.module.linkage(func).is_some() {
                self.share(node);
            }
            if is_addressed {
                self.plan.groups.join(node, Node::STORED);
            }
        }
    }

    /// Gives a node of its own to the pointer in each variable whose address goes nowhere. Unoptimised
    /// code keeps every pointer in one.
    fn find_slots(&mut self, func: Func, body: &Function) {
        let is_pointer =
            |ty: Option<Type>| ty.is_some_and(|ty| self.open.is_pointer(self.module, ty));
        let mut slots: FxHashSet<Inst> =
            body.body().filter(|&it| body.insts.op(it).is_variable()).collect();
        for inst in body.body() {
            let operands = body.insts.operands(inst);
            let harmless = match body.insts.op(inst) {
                Op::Load => usize::from(is_pointer(body.insts.ty(inst))),
                Op::Store => usize::from(is_pointer(
                    operands[1].value().and_then(|it| body.type_of(self.module, it)),
                )),
                op if op.is_debug_record() || is_lifetime(op) => operands.len(),
                _ => 0,
            };
            operands[harmless..]
                .iter()
                .filter_map(|it| it.inst())
                .for_each(|it| _ = slots.remove(&it));
        }
        for variable in body.body().filter(|inst| slots.contains(inst)) {
            let content = self.plan.groups.add();
            self.plan.slots.insert(self.plan.inst_node(func, variable), content);
        }
    }

    /// The node of operand `index`.
    fn operand(&mut self, user: User<'m>, index: usize) -> Option<Node> {
        match user.body.insts.operands(user.inst).get(index)?.value()? {
            Value::Global(global) => self.constant(global),
            Value::Inst(inst) => {
                self.node_for(user.body.insts.ty(inst), self.plan.inst_node(user.func, inst))
            }
        }
    }

    fn operand_type(&self, user: User<'m>, index: usize) -> Option<Type> {
        let value = user.body.insts.operands(user.inst).get(index)?.value()?;
        user.body.type_of(self.module, value).filter(|_| self.module.as_func(value).is_none())
    }

    /// Records a use of operand `index`, and what it says of its group.
    fn uses(&mut self, user: User<'m>, index: usize, need: Need, facts: Facts) {
        if let Some(node) = self.operand(user, index) {
            self.plan.groups.note(node, facts);
            if let Need::Like(other) = need {
                self.plan.groups.join(node, other);
            }
        }
        if self.operand_type(user, index).is_some_and(|ty| self.open.is_pointer(self.module, ty)) {
            self.plan.uses[user.func].push((user.inst, index as u32, need));
        }
    }

    fn uses_all(&mut self, user: User<'m>, first: usize, need: Need, facts: Facts) {
        (first..user.body.insts.operands(user.inst).len())
            .for_each(|it| self.uses(user, it, need, facts));
    }

    /// Notes that pointers may be read from the address that is operand `index`.
    fn reads_pointers(&mut self, user: User<'m>, index: usize) {
        match self.operand(user, index) {
            Some(address) => self.read.push(address),
            None => {
                let class =
                    self.operand_type(user, index).and_then(|ty| self.module.storage_class(ty));
                let is_own =
                    matches!(class, Some(StorageClass::Function | StorageClass::UniformConstant));
                self.plan.groups.note(Node::STORED, if is_own { 0 } else { groups::HOSTS });
            }
        }
    }

    /// The node of the pointers at the address that is the first operand.
    fn content(&mut self, user: User<'m>) -> Node {
        let address = user.body.insts.operands(user.inst).first().and_then(|it| it.inst());
        let slot = address.and_then(|it| self.plan.slots.get(&self.plan.inst_node(user.func, it)));
        slot.copied().unwrap_or(Node::STORED)
    }

    fn instruction(&mut self, func: Func, body: &'m Function, inst: Inst) {
        let (op, ty, own) =
            (body.insts.op(inst), body.insts.ty(inst), self.plan.inst_node(func, inst));
        let result = self.node_for(ty, own);
        let user = User { func, body, inst, node: result.unwrap_or(own) };
        match op {
            _ if op.is_debug_record() => {}
            Op::UntypedVariableKHR
            | Llvm::DynamicAlloca
            | Llvm::StackSave
            | Op::AsmCallINTEL
            | Llvm::StackRestore => {
                result.into_iter().for_each(|node| self.fix(node, self.open.class));
                self.uses_all(user, 0, Need::Class(self.open.class), groups::WRITABLE);
            }
            Op::FunctionCall => self.call(user, result),
            Op::FunctionPointerCallINTEL => self.indirect_call(user, result),
            Op::ReturnValue => {
                let result =
                    self.node_for(self.module.globals.ty(func.0), Plan::global_node(func.0));
                self.uses(user, 0, result.map_or(Need::Nothing, Need::Like), 0);
            }
            _ if is_lifetime(op) => self.uses_all(user, 0, Need::Nothing, 0),
            _ if is_transfer(op) => {
                self.uses(user, 0, Need::Nothing, groups::WRITABLE);
                self.uses_all(user, 1, Need::Nothing, 0);
                if self.operand_type(user, 1).and_then(|ty| self.module.storage_class(ty)).is_some()
                {
                    self.reads_pointers(user, 1);
                }
            }
            _ if is_access(op) => self.access(user, op, result),
            _ => self.compute(user, op, result),
        }
    }

    fn access(&mut self, user: User<'m>, op: Op, result: Option<Node>) {
        let content = self.content(user);
        self.uses(user, 0, Need::Nothing, if op == Op::Load { 0 } else { groups::WRITABLE });
        self.uses_all(user, 1, Need::Like(content), 0);
        if let Some(result) = result {
            self.plan.groups.join(result, content);
            self.reads_pointers(user, 0);
        }
    }

    /// Any other operation: its operands and its result all have one class.
    fn compute(&mut self, user: User<'m>, op: Op, result: Option<Node>) {
        let types = [self.operand_type(user, 0), user.body.insts.ty(user.inst)];
        let source = self.operand(user, 0);
        if self.converts(op, types, [source, result]) {
            let is_number = op == Op::ConvertPtrToU;
            return self.uses_all(
                user,
                0,
                if is_number { Need::Like(Node::STORED) } else { Need::Nothing },
                0,
            );
        }
        let facts = match types[1] {
            None => groups::WRITABLE,
            Some(ty) if self.module.is_bool(ty) => groups::OBSERVED,
            Some(_) => 0,
        };
        if op == Llvm::LoadRelative || op.is_ir_only() && types[1].is_none() {
            self.plan.groups.join(user.node, Node::STORED);
        }
        self.uses_all(user, 0, Need::Like(user.node), facts);
    }

    fn finish(mut self) -> Plan {
        let groups = &mut self.plan.groups;
        let shared = groups::GLOBAL | groups::ANYWHERE | groups::ARGUMENT;
        if self.read.iter().any(|&address| groups.facts(address) & shared != 0) {
            groups.note(Node::STORED, groups::HOSTS);
        }
        // The data layout of such a module gives only its generic pointers their usual size.
        let is_generic = self.open.class == StorageClass::Generic;
        groups.note(Node::STORED, groups::OBSERVED | if is_generic { groups::ANYWHERE } else { 0 });
        groups.is_flat |= groups.any_has(groups::TABLE | groups::MADE_GENERIC);
        self.plan
    }
}

fn is_lifetime(op: Op) -> bool {
    matches!(op, Llvm::LifetimeStart | Llvm::LifetimeEnd | Llvm::Hint)
}

/// Whether `op` fills the memory at its first operand, from any at its second.
fn is_transfer(op: Op) -> bool {
    matches!(
        op,
        Llvm::Memcpy | Llvm::MemcpyInline | Llvm::Memmove | Llvm::Memset | Llvm::MemsetInline
    )
}

/// Whether `op` reads or writes one value at its first operand.
fn is_access(op: Op) -> bool {
    matches!(op, Op::Load | Op::Store | Llvm::CmpXchg)
        || rspv_ir::Ops::LLVM_ATOMICS.has(op)
        || op.info().is_some_and(|info| info.class == Class::Atomic)
}

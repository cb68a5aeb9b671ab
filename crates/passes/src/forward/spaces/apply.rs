//! Gives variables, functions and values their classes, and casts the uses that need another.

use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{
    Builder, Decoration, ForwardOptions, Func, Function, Global, Inst, Layouts, Llvm, Module, Op,
    OpExt, Operand, OperandList, Operands, Result, Rewrite, StorageClass, Type, Value, operands,
};
use rustc_hash::FxHashMap;

use super::Open;
use super::flow::{Need, Plan};
use super::groups::Node;
use super::retype::Retyper;
use crate::forward::opaque::{Opaque, cast_between};

pub(super) fn apply(
    module: &mut Module,
    open: &Open,
    plan: Plan,
    options: &ForwardOptions,
) -> Result<()> {
    let mut retyper = Retyper::new(open, plan, options);
    place_variables(module, &mut retyper)?;
    let mut overloads = FxHashMap::default();
    let funcs: Vec<Func> = module.functions.keys().copied().collect();
    for &func in &funcs {
        if retyper.plan.builtins.contains(func) {
            continue;
        }
        if let Some(result) = module.globals.ty(func.0) {
            let result = retyper.value_type(module, result, Plan::global_node(func.0));
            module.globals.set_type(func.0, result);
        }
        module.edit(func, |b| {
            retype_values(b, func, &mut retyper)?;
            Uses::default().meet(b, func, &mut retyper)?;
            call_overloads(b, &retyper.plan.builtins, &mut overloads)
        })?;
        module.update_signature(func);
    }
    let globals = &module.globals;
    module.roots.retain(|&root| {
        !retyper.moved.contains(root)
            || globals.operands(root)[0] != StorageClass::Function.0.into()
    });
    Ok(())
}

fn place_variables(module: &mut Module, retyper: &mut Retyper<'_>) -> Result<()> {
    let mut variables = module.roots.clone();
    variables.retain(|&root| module.globals.op(root) == Op::UntypedVariableKHR);
    for &variable in &variables {
        if module.variable(variable).is_some_and(|it| it.class == retyper.open.class) {
            let class = match retyper.plan.groups.class(Plan::global_node(variable)) {
                own @ (StorageClass::UniformConstant | StorageClass::Function) => own,
                _ => StorageClass::CrossWorkgroup,
            };
            let pointer = module.opaque_pointer(class, retyper.options);
            module.globals.set_type(variable, pointer);
            module.globals.operands_mut(variable)[0] = class.0.into();
            retyper.moved.insert(variable);
        }
    }
    for variable in variables {
        let mut operands = module.globals.get(variable).operands;
        operands[1] = retyper.stored_type(module, operands.ty(1)?).into();
        if let Some(initialiser) = operands.get(2).and_then(|it| it.global()) {
            operands[2] = retyper.constant_like(module, initialiser, Node::STORED)?.into();
        }
        module.globals.set_operands(variable, &operands);
    }
    Ok(())
}

/// Gives each instruction its new type, and the new forms of the types and constants that it names.
fn retype_values(b: &mut Builder<'_>, func: Func, retyper: &mut Retyper<'_>) -> Result<()> {
    let Builder { module, func: body, .. } = b;
    let all: Vec<Inst> = body.params.iter().copied().chain(body.body()).collect();
    for inst in
        all.into_iter().filter(|&it| !body.insts.op(it).is_debug_record()).collect::<Vec<_>>()
    {
        let node = retyper.plan.inst_node(func, inst);
        if let Some(ty) = body.insts.ty(inst) {
            body.insts.set_type(inst, retyper.value_type(module, ty, node));
        }
        let slot = retyper.plan.slots.get(&node).copied();
        for operand in body.insts.operands_mut(inst) {
            *operand = match (*operand, slot) {
                (Operand::Type(ty), Some(slot)) => retyper.value_type(module, ty, slot).into(),
                (Operand::Type(ty), None) => retyper.stored_type(module, ty).into(),
                (Operand::Value(Value::Global(it)), _) => retyper.constant(module, it)?.into(),
                (other, _) => other,
            };
        }
        retype_pointees(module, body, inst, retyper);
    }
    Ok(())
}

/// Changes the types that decorations say a parameter or an argument points to.
fn retype_pointees(
    module: &mut Module,
    body: &mut Function,
    inst: Inst,
    retyper: &mut Retyper<'_>,
) {
    let kinds = [Llvm::POINTEE, Llvm::ARGUMENT_POINTEE];
    let stated = body.insts.decorations(inst).filter(|decor| kinds.contains(&decor.kind));
    let stated: Vec<_> =
        stated.map(|decor| (decor.kind, OperandList::from_slice(decor.operands))).collect();
    if !stated.is_empty() {
        body.insts.retain_decorations(inst, |decor| !kinds.contains(&decor.kind));
    }
    for (kind, mut operands) in stated {
        for operand in &mut operands {
            *operand = operand.ty().map_or(*operand, |ty| retyper.stored_type(module, ty).into());
        }
        body.insts.decorate(inst, kind, &operands);
    }
}

/// What one function's uses have needed so far.
#[derive(Default)]
struct Uses {
    /// The function's own copy of each table that must be in private memory.
    tables: FxHashMap<Global, Value>,
    casts: FxHashMap<(Inst, StorageClass), Inst>,
    /// The casts that go after each instruction.
    after: SecondaryMap<Inst, Vec<Inst>>,
    /// The arguments to copy before each call, with their types.
    copies: FxHashMap<Inst, Vec<(usize, Type)>>,
}

impl Uses {
    fn meet(mut self, b: &mut Builder<'_>, func: Func, retyper: &mut Retyper<'_>) -> Result<()> {
        let mut uses = std::mem::take(&mut retyper.plan.uses[func]);
        uses.retain(|&(user, ..)| !stays_with_base(b, user));
        for (user, index, need) in uses {
            let index = index as usize;
            b.site = b.func.sites[user];
            let mut value = b.func.insts.operands(user).value(index)?;
            if let Some(table) = value.global().filter(|&it| retyper.moved.contains(it)) {
                value = self.table(b, table, retyper.options)?;
            }
            let class = class_of(b, value);
            let wanted = match need {
                Need::Like(node) => Some(retyper.plan.groups.class(node)),
                Need::Class(class) => Some(class),
                Need::Copy(ty) if class != Some(StorageClass::Function) => {
                    let ty = retyper.stored_type(b.module, ty);
                    self.copies.entry(user).or_default().push((index, ty));
                    None
                }
                _ => None,
            };
            value = match (value, class.zip(wanted).filter(|(class, wanted)| class != wanted)) {
                (Value::Global(it), Some((_, wanted))) => {
                    retyper.cast(b.module, it, wanted)?.into()
                }
                (Value::Inst(it), Some(classes)) => {
                    self.cast(b, it, classes, retyper.options).into()
                }
                _ => value,
            };
            b.func.insts.operands_mut(user)[index] = value.into();
        }
        self.place(b, retyper.options)
    }

    /// The address of a variable that had no address space, or of this function's copy of it.
    fn table(
        &mut self,
        b: &mut Builder<'_>,
        table: Global,
        options: &ForwardOptions,
    ) -> Result<Value> {
        if class_of(b, table.into()) != Some(StorageClass::Function) {
            return Ok(table.into());
        }
        if let Some(&copy) = self.tables.get(&table) {
            return Ok(copy);
        }
        let operands = b.module.globals.get(table).operands;
        let align = b.module.globals.decoration_word(table, Decoration::Alignment);
        let align = align
            .map(u64::from)
            .or_else(|| Some(Layouts::default().of(b.module, operands[1].ty()?)?.align));
        let copy = Opaque { b, options }.variable(operands.ty(1)?, align.unwrap_or(1));
        copy.inst().into_iter().for_each(|copy| b.func.insts.set_operands(copy, &operands));
        Ok(*self.tables.entry(table).or_insert(copy))
    }

    fn cast(
        &mut self,
        b: &mut Builder<'_>,
        source: Inst,
        (from, to): (StorageClass, StorageClass),
        options: &ForwardOptions,
    ) -> Inst {
        *self.casts.entry((source, to)).or_insert_with(|| {
            let ty = b.module.opaque_pointer(to, options);
            b.site = b.func.sites[source];
            let cast = b.create(cast_between(from, to), Some(ty), &operands![source]);
            self.after[source].push(cast);
            cast
        })
    }

    /// Puts the casts and copies in their places, and mends the casts that were there.
    fn place(mut self, b: &mut Builder<'_>, options: &ForwardOptions) -> Result<()> {
        let tables = self.tables.values().filter_map(|copy| copy.inst());
        let mut first: Vec<Inst> = b.func.params.iter().copied().chain(tables).collect();
        first.sort();
        let mut waiting: Vec<Inst> =
            first.into_iter().flat_map(|it| self.after[it].clone()).collect();
        let mut layouts = Layouts::default();
        b.rewrite(|b, inst| {
            let op = b.func.insts.op(inst);
            if op != Op::Phi && !op.is_variable() {
                waiting.drain(..).for_each(|cast| b.place(cast));
            }
            waiting.append(&mut self.after[inst]);
            for (index, ty) in self.copies.remove(&inst).into_iter().flatten() {
                let source = b.func.insts.operands(inst).value(index)?;
                let copy = Opaque { b, options }.private_copy(source, ty, &mut layouts)?;
                b.func.insts.operands_mut(inst)[index] = copy.into();
            }
            if op.casts_pointer() && op != Op::Bitcast {
                let source = b.func.insts.operands(inst).value(0)?;
                if let Some((from, to)) = class_of(b, source).zip(class_of(b, inst.into())) {
                    b.func.insts.set_op(inst, cast_between(from, to));
                }
            }
            Ok(Rewrite::Keep)
        })
    }
}

/// Gives an access chain the named class of its base, if that has one, so that as few accesses as
/// can be are generic. Says whether it did.
fn stays_with_base(b: &mut Builder<'_>, chain: Inst) -> bool {
    let is_generic = |ty| b.module.storage_class(ty) == Some(StorageClass::Generic);
    let base = b.func.insts.operands(chain).get(1).and_then(|it| it.value());
    let base = base
        .filter(|&it| b.func.insts.op(chain).is_access_chain() && !b.definition(it).1.is_empty());
    let named = base.and_then(|base| b.type_of(base).ok()).filter(|&ty| !is_generic(ty));
    let named = named.filter(|_| b.func.insts.ty(chain).is_some_and(is_generic));
    named.inspect(|&ty| b.func.insts.set_type(chain, ty)).is_some()
}

fn class_of(b: &Builder<'_>, pointer: Value) -> Option<StorageClass> {
    b.module.storage_class(b.module.scalar_of(b.type_of(pointer).ok()?))
}

/// Gives each call of a builtin a declaration with the types that the call has now.
fn call_overloads(
    b: &mut Builder<'_>,
    builtins: &EntitySet<Func>,
    overloads: &mut FxHashMap<(Func, Type), Func>,
) -> Result<()> {
    let calls: Vec<_> = b.func.calls().filter(|&(_, callee)| builtins.contains(callee)).collect();
    for (call, callee) in calls {
        let arguments =
            b.func.insts.operands(call)[1..].iter().take(b.module.functions[&callee].params.len());
        let types: Vec<Type> = arguments.filter_map(|it| b.type_of(it.value()?).ok()).collect();
        let result = b.type_of(call.into())?;
        let signature = b.module.function_type(result, &types);
        if b.module.signature(callee) == Some(signature) {
            continue;
        }
        let overload = *overloads.entry((callee, signature)).or_insert_with(|| {
            let overload = b.module.add_function_like(callee);
            let Function { params, insts, .. } = &mut b.module.functions[&overload];
            params.iter().zip(types).for_each(|(&param, ty)| insts.set_type(param, ty));
            b.module.globals.set_name(overload.0, b.module.globals.name(callee.0));
            b.module.globals.set_type(overload.0, result);
            b.module.update_signature(overload);
            overload
        });
        b.func.insts.operands_mut(call)[0] = overload.into();
    }
    Ok(())
}

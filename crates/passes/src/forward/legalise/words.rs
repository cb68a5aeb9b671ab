//! An atomic on 8 or 16 bits works on the word around them. So each variable that it may reach
//! must own whole, aligned words.

use super::atomics::WORD;
use super::blocks::insert_after_variables;
use rspv_ir::entity::EntityRef;
use rspv_ir::{
    Arena, Decoration, Func, Function, Global, Inst, Instruction, Layouts, LinkageType, Llvm,
    Module, Op, OpExt, Operand, Result, SizeAlign, StorageClass, Type, Value, operands,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

const WORD_BYTES: u32 = WORD / 8;

/// The variables that narrow atomics may reach.
#[derive(Default)]
struct Reached {
    globals: BTreeSet<Global>,
    locals: BTreeSet<(Func, Inst)>,
    /// The storage classes of the addresses that come from nobody knows where.
    untraced: FxHashSet<StorageClass>,
}

/// Aligns and pads those variables.
pub fn own_whole_words(module: &mut Module) -> Result<()> {
    let (mut reached, mut kernels) = (Reached::default(), None);
    for index in 0..module.functions.len() {
        let steps = take_marks(&mut module.functions[index]);
        if let Some((&func, _)) = module.functions.get_index(index).filter(|_| !steps.is_empty()) {
            let is_kernel = kernels.get_or_insert_with(|| module.entry_functions()).contains(&func);
            reached.trace(module, func, steps, is_kernel);
        }
    }
    if !reached.untraced.is_empty() {
        reached.add_all_that_escape(module);
    }
    let mut layouts = Layouts::default();
    widen_globals(module, &reached.globals, &mut layouts);
    for func in reached.locals.iter().map(|&(func, _)| func).collect::<BTreeSet<_>>() {
        let own = reached.locals.range((func, Inst::new(0))..).take_while(|it| it.0 == func);
        let mut body = std::mem::take(&mut module.functions[&func]);
        let widened = own
            .filter_map(|&(_, it)| Some((it.into(), widen(module, &mut body, it, &mut layouts)?)));
        let former_types = widened.collect();
        cast_uses(&mut body, &former_types);
        module.functions[&func] = body;
    }
    Ok(())
}

fn take_marks(body: &mut Function) -> Vec<Value> {
    if !body.insts.has_any(Llvm::WORD_AROUND) {
        return Vec::new();
    }
    let is_marked = |&inst: &Inst| body.insts.decoration(inst, Llvm::WORD_AROUND).is_some();
    let marked: Vec<Inst> = body.body().filter(is_marked).collect();
    for &inst in &marked {
        body.insts.retain_decorations(inst, |decor| decor.kind != Llvm::WORD_AROUND);
    }
    marked.into_iter().map(Value::Inst).collect()
}

impl Reached {
    fn trace(&mut self, module: &Module, func: Func, mut pending: Vec<Value>, is_kernel: bool) {
        let (body, mut seen) = (&module.functions[&func], FxHashSet::default());
        while let Some(pointer) = pending.pop() {
            let base = body.base_address(module, pointer);
            let class = body.type_of(module, base).and_then(|ty| module.storage_class(ty));
            match body.definition(module, base) {
                _ if class.is_none() || !seen.insert(base) => {}
                (op, _) if op.is_variable() => self.add(func, base),
                (Op::Phi | Op::Select, choices) => {
                    pending.extend(choices.iter().filter_map(|choice| choice.value()))
                }
                // The host owns that memory.
                (Op::FunctionParameter, _) if is_kernel => {}
                _ => self.untraced.extend(class),
            }
        }
    }

    fn add(&mut self, func: Func, variable: Value) {
        match variable {
            Value::Global(global) => self.globals.insert(global),
            Value::Inst(inst) => self.locals.insert((func, inst)),
        };
    }

    /// Takes every variable of an untraced class, but for the local ones that are only loaded and stored.
    fn add_all_that_escape(&mut self, module: &Module) {
        let untraced = std::mem::take(&mut self.untraced);
        let is_reachable = |ty: Option<Type>| {
            let class = ty.and_then(|ty| module.storage_class(ty));
            let is_writable =
                |&it: &_| !matches!(it, StorageClass::Input | StorageClass::UniformConstant);
            class.filter(is_writable).is_some_and(|class| {
                untraced.contains(&class) || untraced.contains(&StorageClass::Generic)
            })
        };
        let globals = &module.globals;
        let variables = module.roots.iter().copied().filter(|&it| globals.op(it).is_variable());
        self.globals.extend(variables.filter(|&it| is_reachable(globals.ty(it))));
        for (&func, body) in &module.functions {
            for user in body.body().filter(|&user| !body.insts.op(user).is_debug_record()) {
                let accesses = matches!(body.insts.op(user), Op::Load | Op::Store);
                let used = body.insts.operands(user).iter().skip(accesses.into());
                let used =
                    used.filter_map(|it| it.inst()).filter(|&it| body.insts.op(it).is_variable());
                self.locals.extend(
                    used.filter(|&it| is_reachable(body.insts.ty(it))).map(|it| (func, it)),
                );
            }
        }
    }
}

fn widen_globals(module: &mut Module, variables: &BTreeSet<Global>, layouts: &mut Layouts) {
    let mut former_types = FxHashMap::default();
    for &variable in variables {
        let is_import =
            module.linkage(variable).is_some_and(|(_, kind)| kind == LinkageType::Import);
        if is_import || module.globals.decoration(variable, Decoration::Constant).is_some() {
            continue;
        }
        let old = module.globals.get(variable);
        let Some(contents) = module.variable_contents(&module.globals, variable) else { continue };
        let natural = layouts.of(module, contents);
        align(&mut module.globals, variable, natural);
        if let Some(new) = padded(module, &old, contents, layouts) {
            module.globals.replace(variable, new.op, new.ty, &new.operands);
            former_types
                .extend(old.ty.filter(|_| old.ty != new.ty).map(|ty| (variable.into(), ty)));
        }
    }
    if former_types.is_empty() {
        return;
    }
    for user in module.globals.keys() {
        for at in 0..module.globals.operands(user).len() {
            let used = module.globals.operands(user)[at];
            if let Some(&ty) = used.value().and_then(|used| former_types.get(&used)) {
                let cast = module.globals.push(
                    Op::SpecConstantOp,
                    Some(ty),
                    &operands![Op::Bitcast.0, used],
                );
                module.globals.operands_mut(user)[at] = cast.into();
            }
        }
    }
    module.functions.values_mut().for_each(|body| cast_uses(body, &former_types));
}

/// Aligns and pads a local variable, and gives the type that its address had if that changes.
fn widen(
    module: &mut Module,
    body: &mut Function,
    variable: Inst,
    layouts: &mut Layouts,
) -> Option<Type> {
    let (old, contents) =
        (body.insts.get(variable), module.variable_contents(&body.insts, variable)?);
    align(&mut body.insts, variable, layouts.of(module, contents));
    let new = padded(module, &old, contents, layouts)?;
    body.insts.replace(variable, new.op, new.ty, &new.operands);
    old.ty.filter(|_| old.ty != new.ty)
}

fn align<K: EntityRef>(arena: &mut Arena<K>, variable: K, natural: Option<SizeAlign>) {
    let stated = arena.decoration_word(variable, Decoration::Alignment).map(u64::from);
    if stated.or(natural.map(|it| it.align)).is_some_and(|bytes| bytes < WORD_BYTES.into()) {
        arena.retain_decorations(variable, |decor| decor.kind != Decoration::Alignment);
        arena.decorate(variable, Decoration::Alignment, &operands![WORD_BYTES]);
    }
}

/// `variable` with bytes after its `contents`, unless these end with a word.
fn padded(
    module: &mut Module,
    variable: &Instruction,
    contents: Type,
    layouts: &mut Layouts,
) -> Option<Instruction> {
    let size = layouts.size(module, contents)?;
    let spare = Some(size.wrapping_neg() % u64::from(WORD_BYTES)).filter(|&spare| spare > 0)?;
    let byte = module.int_type(8);
    let padding = module.array_type(byte, spare);
    let (whole, mut new) = (module.new_struct_type(&[contents, padding]), variable.clone());
    for operand in &mut new.operands {
        match *operand {
            Operand::Type(_) => *operand = whole.into(),
            Operand::Value(initialiser) => {
                let parts = [initialiser, module.const_zero(padding)];
                *operand = module.const_composite(whole, &parts).into();
            }
            _ => {}
        }
    }
    if variable.op == Op::Variable {
        new.ty = Some(module.pointer_type(module.storage_class(variable.ty?)?, whole));
    }
    Some(new)
}

/// Makes the code use each of these variables through a cast to the type that its address had.
fn cast_uses(body: &mut Function, former_types: &FxHashMap<Value, Type>) {
    let mut casts = BTreeMap::new();
    for user in body.body().collect::<Vec<_>>() {
        for at in 0..body.insts.operands(user).len() {
            if let Some((&variable, &ty)) = body.insts.operands(user)[at]
                .value()
                .and_then(|used| former_types.get_key_value(&used))
            {
                let cast = || body.insts.push(Op::Bitcast, Some(ty), &operands![variable]);
                let cast = *casts.entry(variable).or_insert_with(cast);
                body.insts.operands_mut(user)[at] = cast.into();
            }
        }
    }
    insert_after_variables(body, casts.into_values().collect());
}

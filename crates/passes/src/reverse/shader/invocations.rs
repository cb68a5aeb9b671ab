//! What other invocations mean for a shader's accesses, where LLVM would see one thread alone.

use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{
    Access, Builder, Decoration, Function, Inst, MemoryModel, Module, Op, OpExt, Result, Rewrite,
    Shader, StorageClass, Value,
};

use super::Roots;

/// An index into an array of descriptors must be the same for all invocations that use it together,
/// which in a loop are those of one iteration. A pin after each such use keeps it there.
pub fn pin_uniform_indices(module: &mut Module) -> Result<()> {
    let entries = module.entry_functions();
    for func in module.definitions() {
        if !may_repeat(&module.functions[&func], entries.contains(&func)) {
            continue;
        }
        let mut indexed = EntitySet::<Inst>::new();
        module.rewrite(func, |b, inst| {
            let (op, operands) = b.definition(inst.into());
            let uses_one =
                operands.iter().filter_map(|it| it.inst()).any(|it| indexed.contains(it));
            let passes_on = b.func.insts.ty(inst).is_some_and(|ty| {
                b.module.is_handle(ty)
                    || b.module
                        .storage_class(ty)
                        .is_some_and(|class| class != StorageClass::PhysicalStorageBuffer)
            });
            if has_uniform_index(b, inst) || uses_one && passes_on {
                indexed.insert(inst);
            } else if uses_one && !op.is_debug_record() && !op.is_terminator() {
                b.place(inst);
                b.effect(Shader::Pin, &[]);
                return Ok(Rewrite::Remove);
            }
            Ok(Rewrite::Keep)
        })?;
    }
    Ok(())
}

/// Whether some of a function's code may lie in a loop, its own or a caller's.
fn may_repeat(body: &Function, is_entry: bool) -> bool {
    !is_entry || body.body().any(|inst| body.insts.op(inst) == Op::LoopMerge)
}

fn has_uniform_index(b: &Builder<'_>, inst: Inst) -> bool {
    let index = b.func.insts.operands(inst).get(Shader::BIND_INDEX).and_then(|index| index.inst());
    b.func.insts.op(inst) == Shader::Bind
        && index.is_some_and(|index| b.func.insts.op(index) != Shader::NonUniformIndex)
}

/// Without Vulkan's memory model all shared memory is coherent, so a loop may wait for it to change.
/// To spare the rest, only loads that decide a branch, or a function's result, are marked.
pub fn mark_polling(module: &mut Module) {
    let is_shared = |class| class == Some(StorageClass::Workgroup);
    let class_of = |&root: &_| module.storage_class(module.globals.ty(root)?);
    if module.memory_model == MemoryModel::Vulkan
        || !module.roots.iter().map(class_of).any(is_shared)
    {
        return;
    }
    let entries = module.entry_functions();
    for func in module.definitions() {
        let body = &module.functions[&func];
        if !may_repeat(body, entries.contains(&func)) {
            continue;
        }
        let is_polling = |&inst: &Inst| {
            let pointer = body.insts.operands(inst).first().and_then(|it| it.value());
            let class = pointer.and_then(|it| module.storage_class(body.type_of(module, it)?));
            body.insts.op(inst) == Op::Load && is_shared(class)
        };
        for load in deciding(body).into_iter().filter(is_polling).collect::<Vec<_>>() {
            mark_coherent(&mut module.functions[&func], load);
        }
    }
}

/// The instructions that a branch or a result depends on, directly or through variables.
fn deciding(body: &Function) -> Vec<Inst> {
    let roots = Roots::of(body);
    let root = |inst: Inst| Some(roots.behind(body.insts.operands(inst).first()?.value()?));
    let mut stores = rustc_hash::FxHashMap::<Value, Vec<Inst>>::default();
    for store in body.body().filter(|&inst| body.insts.op(inst) == Op::Store) {
        let is_local = |root: &Value| root.inst().is_some();
        root(store)
            .filter(is_local)
            .into_iter()
            .for_each(|it| stores.entry(it).or_default().push(store));
    }
    let mut found: Vec<_> = body.layout.iter().filter_map(|&it| body.terminator(it)).collect();
    let (mut seen, mut next) = (SecondaryMap::<Inst, bool>::new(), 0);
    while let Some(&inst) = found.get(next) {
        next += 1;
        let used = body.insts.operands(inst).iter().filter_map(|operand| operand.inst());
        let loaded = root(inst).filter(|_| body.insts.op(inst) == Op::Load);
        let stored = loaded.and_then(|variable| stores.remove(&variable)).unwrap_or_default();
        found.extend(used.chain(stored).filter(|&it| !std::mem::replace(&mut seen[it], true)));
    }
    found
}

/// Makes a load or store volatile, and notes that this is only because its memory is coherent.
pub fn mark_coherent(body: &mut Function, access: Inst) {
    if !body.is_volatile(access) {
        body.change_access(access, Access::volatile);
        body.insts.decorate(access, Decoration::Coherent, &[]);
    }
}

//! Removes the variables that nothing reads, such as those that only held handles and names.

use super::objects::Objects;
use rspv_ir::entity::EntitySet;
use rspv_ir::{Function, Global, Module, Op, OpExt, Operand, Result, Shader, StorageClass, Value};
use rustc_hash::FxHashSet;

/// The variable that a pointer selects from. Addressing never chains one chain to another.
fn base(body: &Function, pointer: Operand) -> Option<Value> {
    match pointer.inst().filter(|&inst| body.insts.op(inst) == Op::AccessChain) {
        Some(chain) => body.insts.operands(chain).first()?.value(),
        None => pointer.value(),
    }
}

/// What `body` uses other than as the target of a plain store.
fn observed(body: &Function) -> impl Iterator<Item = Value> {
    body.body().filter(|&inst| !body.insts.op(inst).is_debug_record()).flat_map(|inst| {
        let operands = body.insts.operands(inst);
        let is_blind = body.insts.op(inst) == Op::AccessChain
            || body.insts.op(inst) == Op::Store && operands.len() == 2;
        operands.iter().skip(is_blind.into()).filter_map(|&operand| base(body, operand))
    })
}

pub fn remove_blind_stores(module: &mut Module) {
    let mut read = EntitySet::<Global>::new();
    for global in module.functions.values().flat_map(observed).filter_map(Value::global) {
        read.insert(global);
    }
    let is_hidden = |&root: &Global| {
        module.globals.ty(root).and_then(|ty| module.storage_class(ty))
            == Some(StorageClass::Private)
            && module.linkage(root).is_none()
    };
    let unread: FxHashSet<_> = module
        .roots
        .iter()
        .copied()
        .filter(is_hidden)
        .filter(|&root| !read.contains(root))
        .collect();
    for body in module.functions.values_mut() {
        let locals: FxHashSet<_> = observed(body).filter_map(Value::inst).collect();
        let is_unread = |variable| match variable {
            Value::Global(global) => unread.contains(&global),
            Value::Inst(inst) => body.insts.op(inst) == Op::Variable && !locals.contains(&inst),
        };
        let is_blind = |&inst: &_| {
            body.insts.op(inst) == Op::Store
                && body
                    .insts
                    .operands(inst)
                    .first()
                    .and_then(|&pointer| base(body, pointer))
                    .is_some_and(is_unread)
        };
        let blind: FxHashSet<_> = body.body().filter(is_blind).collect();
        for block in body.blocks.values_mut() {
            block.insts.retain(|inst| !blind.contains(inst));
        }
    }
}

/// Keeps and returns the variables that code uses or the pipeline sees. Of a shader from HLSL, the
/// pipeline sees only the outputs besides.
pub fn remove_variables(module: &mut Module, objects: &mut Objects) -> Result<EntitySet<Global>> {
    let mut used = EntitySet::new();
    for body in module.functions.values() {
        let operands = body.body().flat_map(|inst| body.insts.operands(inst));
        used.extend(operands.filter_map(|operand| operand.global()));
    }
    let keeps_all = module.states_needs();
    if keeps_all {
        let descriptors = objects.roots.values().filter(|root| root.binding.is_some());
        used.extend(descriptors.filter_map(|root| root.variable.global()));
    }
    let is_shown = |class| class == StorageClass::Output || keeps_all && Shader::is_shown(class);
    let mut kept = Vec::new();
    for root in module.roots.clone() {
        let is_variable = module.globals.op(root).is_variable();
        let class = module.globals.ty(root).and_then(|ty| module.storage_class(ty));
        if is_variable && class.is_some_and(is_shown) && used.insert(root) {
            objects.global(module, root)?;
        }
        kept.extend((!is_variable || used.contains(root)).then_some(root));
    }
    module.roots = kept;
    for entry in &mut module.entry_points {
        entry.interface.retain(|&variable| used.contains(variable));
    }
    Ok(used)
}

//! The operations of a shader as calls: of `llvm.spv.*` where the table has a row that says the
//! same, and else of `__spirv_*`.

mod convergence;
mod effects;

mod intrinsics;

use rspv_ir::{Function, Inst, MemoryAccess, Module, Op, Result, Shader, Value, operands};

pub use convergence::mark_convergence;
pub use effects::describe_effects;

use super::generic;
use crate::raise::Raising;

/// Whether an instruction that a kernel leaves to the LLVM writer is a call in a shader.
pub fn needs_call(module: &Module, body: &Function, inst: Inst) -> bool {
    match body.insts.op(inst) {
        Shader::Pin => false,
        _ if is_verbatim(body, inst) => true,
        Op::Load if intrinsics::builtin_read(module, body.insts.operands(inst)).is_some() => true,
        // LLVM's own accesses cannot take part in Vulkan's memory model.
        Op::Load | Op::Store => body.access(inst).is_some_and(|access| {
            access.available.or(access.visible).is_some()
                || access.flags.contains(MemoryAccess::NonPrivatePointer)
        }),
        op => op.set() == Shader::SET || op == Op::DemoteToHelperInvocation,
    }
}

fn is_verbatim(body: &Function, inst: Inst) -> bool {
    body.insts.decoration(inst, Shader::VERBATIM).is_some()
}

pub fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    if !raising.b.module.target.is_hlsl() {
        return Ok(None);
    }
    if !is_verbatim(raising.b.func, raising.inst)
        && let Some(result) = intrinsics::raise(raising)?
    {
        return Ok(Some(result));
    }
    generic::raise(raising)
}

/// Removes the builtin variables that only intrinsics read now.
pub fn remove_replaced_builtins(module: &mut Module) {
    let bodies = module.functions.values();
    let operands = bodies.flat_map(|body| body.body().flat_map(|inst| body.insts.operands(inst)));
    let used: rustc_hash::FxHashSet<_> = operands.filter_map(|operand| operand.global()).collect();
    let mut roots = std::mem::take(&mut module.roots);
    roots.retain(|root| {
        used.contains(root) || intrinsics::builtin_read(module, &operands![*root]).is_none()
    });
    let kept: rustc_hash::FxHashSet<_> = roots.iter().collect();
    for entry in &mut module.entry_points {
        entry.interface.retain(|variable| kept.contains(variable));
    }
    module.roots = roots;
}

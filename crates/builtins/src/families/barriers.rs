//! Barriers and fences.

use rspv_ir::{MemorySemantics as Semantics, Op, Result, Scope, TargetEnv, Value};

use super::Family;
use super::memory_model::{FENCE, Numbering, ORDER, SCOPE, is_plain_fence, is_within, join};
use crate::lower::{Call, Declaration, Lowering, lowering};
use crate::raise::Param::{MemoryOrder, MemoryScope, Unsigned};
use crate::raise::{Raising, callee};

pub const FAMILY: Family = Family { lower, raise, is_opencl: true };

/// A function that takes fence flags, and perhaps a scope.
#[derive(Clone, Copy)]
struct Barrier {
    name: &'static str,
    op: Op,
    /// Who waits for each other.
    waiting: Option<Scope>,
    order: Semantics,
}

const BARRIERS: [Barrier; 8] = [
    Barrier {
        name: "work_group_barrier",
        op: Op::ControlBarrier,
        waiting: Some(Scope::Workgroup),
        order: Semantics::SequentiallyConsistent,
    },
    Barrier {
        name: "barrier",
        op: Op::ControlBarrier,
        waiting: Some(Scope::Workgroup),
        order: Semantics::SequentiallyConsistent,
    },
    Barrier {
        name: "sub_group_barrier",
        op: Op::ControlBarrier,
        waiting: Some(Scope::Subgroup),
        order: Semantics::SequentiallyConsistent,
    },
    Barrier {
        name: "intel_work_group_barrier_arrive",
        op: Op::ControlBarrierArriveINTEL,
        waiting: Some(Scope::Workgroup),
        order: Semantics::Release,
    },
    Barrier {
        name: "intel_work_group_barrier_wait",
        op: Op::ControlBarrierWaitINTEL,
        waiting: Some(Scope::Workgroup),
        order: Semantics::Acquire,
    },
    Barrier {
        name: "mem_fence",
        op: Op::MemoryBarrier,
        waiting: None,
        order: Semantics::AcquireRelease,
    },
    Barrier {
        name: "read_mem_fence",
        op: Op::MemoryBarrier,
        waiting: None,
        order: Semantics::Acquire,
    },
    Barrier {
        name: "write_mem_fence",
        op: Op::MemoryBarrier,
        waiting: None,
        order: Semantics::Release,
    },
];

const C11_FENCE: &str = "atomic_work_item_fence";

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    let name = declaration.opencl_name()?;
    if name == C11_FENCE {
        return lowering(|call| {
            let (memory, order) =
                (lower_argument(call, &FENCE, 0)?, lower_argument(call, &ORDER, 1)?);
            let args = [lower_argument(call, &SCOPE, 2)?, join(call.b, order, memory)?];
            call.operation(Op::MemoryBarrier, &args)
        });
    }
    let &Barrier { op, waiting, order, .. } = BARRIERS.iter().find(|it| it.name == name)?;
    lowering(move |call| {
        let memory = lower_argument(call, &FENCE, 0)?;
        // A barrier that names no memory only waits.
        let orders_nothing = op == Op::ControlBarrier && call.b.module.int_value(memory) == Some(0);
        let order = call.b.module.const_u32(if orders_nothing { 0 } else { order.0 });
        let scope = match call.args.len() {
            1 => call.b.module.const_u32(Scope::Workgroup.0),
            _ => lower_argument(call, &SCOPE, 1)?,
        };
        let semantics = join(call.b, memory, order)?;
        match waiting.map(|waiting| call.b.module.const_u32(waiting.0)) {
            Some(waiting) => call.operation(op, &[waiting, scope, semantics]),
            None => call.operation(op, &[scope, semantics]),
        }
    })
}

fn lower_argument(call: &mut Call<'_, '_>, numbering: &Numbering, index: usize) -> Result<Value> {
    let value = call.arg(index)?;
    call.shared.translators.lower(call.b, numbering, value)
}

fn raise(raising: &mut Raising<'_, '_>) -> Result<Option<Value>> {
    if raising.op == Op::MemoryBarrier {
        return raise_fence(raising).map(Some);
    }
    let matches = |it: &&Barrier| it.op == raising.op && it.waiting == raising.number(0).map(Scope);
    let Some(&Barrier { name, waiting: Some(waiting), .. }) = BARRIERS.iter().find(matches) else {
        return Ok(None);
    };
    let flags = raise_operand(raising, &FENCE, 2)?;
    // Without a scope, a barrier orders memory for those who wait.
    let needs_scope =
        !is_within(raising.number(1), waiting) && raising.b.module.int_value(flags) != Some(0);
    if raising.env == TargetEnv::Cl12 && !needs_scope {
        let name = if name == BARRIERS[0].name { "barrier" } else { name };
        return raising.call(callee![name].spelled(&[Unsigned]), &[flags]).map(Some);
    }
    let scope = raise_operand(raising, &SCOPE, 1)?;
    raising.call(callee![name].spelled(&[Unsigned, MemoryScope]), &[flags, scope]).map(Some)
}

fn raise_fence(raising: &mut Raising<'_, '_>) -> Result<Value> {
    if raising.env == TargetEnv::Cl12 && is_plain_fence(raising.number(0), raising.number(1)) {
        let flags = raise_operand(raising, &FENCE, 1)?;
        return raising.call(callee!["mem_fence"].spelled(&[Unsigned]), &[flags]);
    }
    let scope = raise_operand(raising, &SCOPE, 0)?;
    let args = [raise_operand(raising, &FENCE, 1)?, raise_operand(raising, &ORDER, 1)?, scope];
    raising.call(callee![C11_FENCE].spelled(&[Unsigned, MemoryOrder, MemoryScope]), &args)
}

fn raise_operand(
    raising: &mut Raising<'_, '_>,
    numbering: &Numbering,
    index: usize,
) -> Result<Value> {
    let value = raising.arg(index)?;
    raising.declarations.translators.raise(raising.b, numbering, value)
}

//! The `llvm.spv.*` intrinsics that clang emits for kernels, from `<gpuintrin.h>` and its
//! `__builtin_spirv_*` functions. Shaders have a table of their own.

use rspv_ir::{BuiltIn, MemorySemantics, Op, OpenCl, Scope};

use super::{Family, maths, never_raises, spirv, work_items};
use crate::lower::{Declaration, Lowering, lowering};

pub const FAMILY: Family = Family { lower, raise: never_raises, is_opencl: false };

#[derive(Clone, Copy)]
enum Meaning {
    Variable(BuiltIn),
    Maths(Op),
    /// The arguments follow the sub-group scope.
    Subgroup(Op),
    Barrier,
    CastFromGeneric,
}

const INTRINSICS: [(&str, Meaning); 20] = [
    ("thread.id", Meaning::Variable(BuiltIn::GlobalInvocationId)),
    ("thread.id.in.group", Meaning::Variable(BuiltIn::LocalInvocationId)),
    ("group.id", Meaning::Variable(BuiltIn::WorkgroupId)),
    ("num.workgroups", Meaning::Variable(BuiltIn::NumWorkgroups)),
    ("workgroup.size", Meaning::Variable(BuiltIn::WorkgroupSize)),
    ("global.size", Meaning::Variable(BuiltIn::GlobalSize)),
    ("global.offset", Meaning::Variable(BuiltIn::GlobalOffset)),
    ("num.subgroups", Meaning::Variable(BuiltIn::NumSubgroups)),
    ("subgroup.id", Meaning::Variable(BuiltIn::SubgroupId)),
    ("subgroup.local.invocation.id", Meaning::Variable(BuiltIn::SubgroupLocalInvocationId)),
    ("subgroup.size", Meaning::Variable(BuiltIn::SubgroupSize)),
    ("subgroup.max.size", Meaning::Variable(BuiltIn::SubgroupMaxSize)),
    ("length", Meaning::Maths(OpenCl::Length)),
    ("distance", Meaning::Maths(OpenCl::Distance)),
    ("smoothstep", Meaning::Maths(OpenCl::Smoothstep)),
    ("subgroup.ballot", Meaning::Subgroup(Op::GroupNonUniformBallot)),
    ("wave.ballot", Meaning::Subgroup(Op::GroupNonUniformBallot)),
    ("wave.readlane", Meaning::Subgroup(Op::GroupNonUniformShuffle)),
    ("group.memory.barrier.with.group.sync", Meaning::Barrier),
    ("generic.cast.to.ptr.explicit", Meaning::CastFromGeneric),
];

/// What a barrier orders. `__gpu_sync_threads` relies on it for global memory too.
const ALL_MEMORY: u32 = MemorySemantics::SequentiallyConsistent.0
    | MemorySemantics::WorkgroupMemory.0
    | MemorySemantics::CrossWorkgroupMemory.0;

/// Whether a kernel module may call the intrinsic `name`.
pub fn is_kernel_intrinsic(name: &str) -> bool {
    meaning(name).is_some()
}

/// An overloaded intrinsic has one type after its name, such as `i64` or `v4f32`.
fn meaning(name: &str) -> Option<Meaning> {
    let name = name.strip_prefix("llvm.spv.")?;
    let is_overloaded = name.ends_with(|last: char| last.is_ascii_digit());
    let base = if is_overloaded { name.rsplit_once('.')?.0 } else { name };
    INTRINSICS.iter().find(|&&(known, _)| known == base).map(|&(_, meaning)| meaning)
}

fn lower(declaration: &Declaration<'_>) -> Option<Lowering> {
    match meaning(declaration.name)? {
        Meaning::Variable(builtin) => work_items::reader(declaration, builtin, None),
        Meaning::Maths(op) => lowering(move |call| maths::extended(call, op)),
        Meaning::Subgroup(op) => lowering(move |call| {
            call.args.insert(0, call.b.module.const_u32(Scope::Subgroup.0));
            call.forward(op)
        }),
        Meaning::Barrier => lowering(|call| {
            let operands = [Scope::Workgroup.0, Scope::Workgroup.0, ALL_MEMORY];
            let operands = operands.map(|word| call.b.module.const_u32(word));
            call.operation(Op::ControlBarrier, &operands)
        }),
        Meaning::CastFromGeneric => {
            lowering(|call| spirv::cast_from_generic(call, Op::GenericCastToPtrExplicit))
        }
    }
}

//! What each `llvm.spv.*` and `llvm.dx.*` intrinsic means. The two families share every row.

use super::{image, maths, resource, statics, wave};
use rspv_ir::{BuiltIn, Glsl, GroupOperation, ImageOperands, MemorySemantics, Op, Scope, Shader};

/// How the arguments of an intrinsic become an operation.
#[derive(Clone, Copy)]
pub enum Form {
    /// The arguments are the operands.
    Plain(Op),
    /// A builtin variable, or with an argument one component of it.
    Variable(BuiltIn),
    /// The arguments follow the sub-group scope.
    Subgroup(Op),
    /// A sub-group reduction or scan: the operation for integers, and that for floats.
    Reduce(GroupOperation, Op, Op),
    /// `OpGroupNonUniformQuadSwap` in this direction.
    Quad(u32),
    /// A barrier for the memory of this scope and these semantics; `true` if invocations wait too.
    Barrier(Scope, u32, bool),
    /// A relaxed atomic operation on a pointer and a value.
    Atomic(Op),
    /// Arguments: image, sampler, coordinate, any reference or component, then those of the image
    /// operands in the mask.
    Sample(Op, u32),
    /// A descriptor's handle, with these flags.
    Bind(u32),
    /// Anything else.
    Custom(super::Lowering),
}

use Form::*;

const REDUCE: GroupOperation = GroupOperation::Reduce;
const PREFIX: GroupOperation = GroupOperation::ExclusiveScan;
const GROUP_MEMORY: u32 = MemorySemantics::WorkgroupMemory.0;
const DEVICE_MEMORY: u32 = MemorySemantics::UniformMemory.0 | MemorySemantics::ImageMemory.0;
const BIAS: u32 = ImageOperands::Bias.0;
const LOD: u32 = ImageOperands::Lod.0;
const GRAD: u32 = ImageOperands::Grad.0;
const OFFSET: u32 = ImageOperands::Offset.0;
const CLAMP: u32 = ImageOperands::MinLod.0;

/// Names without their prefix and type suffixes, that `llvm.spv.` has. Most are in `llvm.dx.` too.
#[rustfmt::skip]
pub const SHARED: &[(&str, Form)] = &[
    ("thread.id", Variable(BuiltIn::GlobalInvocationId)),
    ("thread.id.in.group", Variable(BuiltIn::LocalInvocationId)),
    ("flattened.thread.id.in.group", Variable(BuiltIn::LocalInvocationIndex)),
    ("group.id", Variable(BuiltIn::WorkgroupId)),
    ("num.workgroups", Variable(BuiltIn::NumWorkgroups)),
    ("num.subgroups", Variable(BuiltIn::NumSubgroups)),
    ("subgroup.id", Variable(BuiltIn::SubgroupId)),
    ("subgroup.local.invocation.id", Variable(BuiltIn::SubgroupLocalInvocationId)),
    ("subgroup.size", Variable(BuiltIn::SubgroupSize)),
    ("subgroup.max.size", Variable(BuiltIn::SubgroupSize)),
    ("wave.get.lane.count", Variable(BuiltIn::SubgroupSize)),
    ("workgroup.size", Custom(wave::workgroup_size)),
    ("global.size", Custom(wave::global_size)),
    ("global.offset", Custom(wave::global_offset)),

    ("all", Custom(|b, call| maths::fold_lanes(b, call, Op::LogicalAnd))),
    ("any", Custom(|b, call| maths::fold_lanes(b, call, Op::LogicalOr))),
    ("cross", Plain(Glsl::Cross)),
    ("degrees", Plain(Glsl::Degrees)),
    ("distance", Plain(Glsl::Distance)),
    ("dot4add.i8packed", Custom(|b, call| maths::packed_dot(b, call, Op::BitFieldSExtract))),
    ("dot4add.u8packed", Custom(|b, call| maths::packed_dot(b, call, Op::BitFieldUExtract))),
    ("faceforward", Plain(Glsl::FaceForward)),
    ("fdot", Custom(maths::dot)),
    ("sdot", Custom(maths::dot)),
    ("udot", Custom(maths::dot)),
    ("firstbitlow", Custom(|b, call| maths::first_bit(b, call, Glsl::FindILsb))),
    ("firstbitshigh", Custom(|b, call| maths::first_bit(b, call, Glsl::FindSMsb))),
    ("firstbituhigh", Custom(|b, call| maths::first_bit(b, call, Glsl::FindUMsb))),
    ("frac", Plain(Glsl::Fract)),
    ("isfinite", Custom(maths::is_finite)),
    ("isinf", Plain(Op::IsInf)),
    ("isnan", Plain(Op::IsNan)),
    ("isnormal", Custom(maths::is_normal)),
    ("length", Plain(Glsl::Length)),
    ("lerp", Plain(Glsl::FMix)),
    ("nclamp", Plain(Glsl::NClamp)),
    ("sclamp", Plain(Glsl::SClamp)),
    ("uclamp", Plain(Glsl::UClamp)),
    ("normalize", Plain(Glsl::Normalize)),
    ("packhalf2x16", Plain(Glsl::PackHalf2x16)),
    ("unpackhalf2x16", Plain(Glsl::UnpackHalf2x16)),
    ("radians", Plain(Glsl::Radians)),
    ("reflect", Plain(Glsl::Reflect)),
    ("refract", Plain(Glsl::Refract)),
    ("rsqrt", Plain(Glsl::InverseSqrt)),
    ("saturate", Custom(maths::saturate)),
    ("sign", Custom(maths::sign)),
    ("smoothstep", Plain(Glsl::SmoothStep)),
    ("step", Plain(Glsl::Step)),

    ("ddx", Plain(Op::DPdx)),
    ("ddx.coarse", Plain(Op::DPdxCoarse)),
    ("ddx.fine", Plain(Op::DPdxFine)),
    ("ddy", Plain(Op::DPdy)),
    ("ddy.coarse", Plain(Op::DPdyCoarse)),
    ("ddy.fine", Plain(Op::DPdyFine)),
    ("fwidth", Plain(Op::Fwidth)),
    ("discard", Custom(wave::discard)),

    ("wave.all", Subgroup(Op::GroupNonUniformAll)),
    ("wave.any", Subgroup(Op::GroupNonUniformAny)),
    ("wave.all.equal", Custom(wave::all_equal)),
    ("wave.ballot", Subgroup(Op::GroupNonUniformBallot)),
    ("subgroup.ballot", Subgroup(Op::GroupNonUniformBallot)),
    ("wave.is.first.lane", Subgroup(Op::GroupNonUniformElect)),
    ("wave.readlane", Subgroup(Op::GroupNonUniformShuffle)),
    ("wave.active.countbits", Custom(|b, call| wave::count_bits(b, call, REDUCE))),
    ("subgroup.prefix.bit.count", Custom(|b, call| wave::count_bits(b, call, PREFIX))),
    ("wave.reduce.sum", Reduce(REDUCE, Op::GroupNonUniformIAdd, Op::GroupNonUniformFAdd)),
    ("wave.product", Reduce(REDUCE, Op::GroupNonUniformIMul, Op::GroupNonUniformFMul)),
    ("wave.reduce.max", Reduce(REDUCE, Op::GroupNonUniformSMax, Op::GroupNonUniformFMax)),
    ("wave.reduce.min", Reduce(REDUCE, Op::GroupNonUniformSMin, Op::GroupNonUniformFMin)),
    ("wave.reduce.umax", Reduce(REDUCE, Op::GroupNonUniformUMax, Op::GroupNonUniformFMax)),
    ("wave.reduce.umin", Reduce(REDUCE, Op::GroupNonUniformUMin, Op::GroupNonUniformFMin)),
    ("wave.reduce.and", Reduce(REDUCE, Op::GroupNonUniformBitwiseAnd, Op::Nop)),
    ("wave.reduce.or", Reduce(REDUCE, Op::GroupNonUniformBitwiseOr, Op::Nop)),
    ("wave.reduce.xor", Reduce(REDUCE, Op::GroupNonUniformBitwiseXor, Op::Nop)),
    ("wave.prefix.sum", Reduce(PREFIX, Op::GroupNonUniformIAdd, Op::GroupNonUniformFAdd)),
    ("wave.prefix.product", Reduce(PREFIX, Op::GroupNonUniformIMul, Op::GroupNonUniformFMul)),
    ("quad.read.across.x", Quad(0)),
    ("quad.read.across.y", Quad(1)),
    ("quad.read.across.diagonal", Quad(2)),

    ("group.memory.barrier", Barrier(Scope::Workgroup, GROUP_MEMORY, false)),
    ("group.memory.barrier.with.group.sync", Barrier(Scope::Workgroup, GROUP_MEMORY, true)),
    ("device.memory.barrier", Barrier(Scope::Device, DEVICE_MEMORY, false)),
    ("device.memory.barrier.with.group.sync", Barrier(Scope::Device, DEVICE_MEMORY, true)),
    ("all.memory.barrier", Barrier(Scope::Device, DEVICE_MEMORY | GROUP_MEMORY, false)),
    ("all.memory.barrier.with.group.sync", Barrier(Scope::Device, DEVICE_MEMORY | GROUP_MEMORY, true)),
    ("interlocked.add", Atomic(Op::AtomicIAdd)),
    ("interlocked.or", Atomic(Op::AtomicOr)),

    ("resource.handlefrombinding", Bind(0)),
    ("resource.handlefromimplicitbinding", Bind(Shader::IMPLICIT)),
    ("resource.counterhandlefrombinding", Custom(|b, call| resource::bind_counter(b, call, 0))),
    ("resource.counterhandlefromimplicitbinding", Custom(|b, call| resource::bind_counter(b, call, Shader::IMPLICIT))),
    ("resource.nonuniformindex", Custom(resource::non_uniform_index)),
    ("resource.getpointer", Plain(Shader::Pointer)),
    ("resource.getbasepointer", Plain(Shader::Pointer)),
    ("resource.updatecounter", Custom(resource::update_counter)),
    ("resource.load.typedbuffer", Custom(resource::load)),
    ("resource.store.typedbuffer", Custom(resource::store)),

    ("resource.sample", Sample(Op::ImageSampleImplicitLod, OFFSET)),
    ("resource.sample.clamp", Sample(Op::ImageSampleImplicitLod, OFFSET | CLAMP)),
    ("resource.samplebias", Sample(Op::ImageSampleImplicitLod, BIAS | OFFSET)),
    ("resource.samplebias.clamp", Sample(Op::ImageSampleImplicitLod, BIAS | OFFSET | CLAMP)),
    ("resource.samplelevel", Sample(Op::ImageSampleExplicitLod, LOD | OFFSET)),
    ("resource.samplegrad", Sample(Op::ImageSampleExplicitLod, GRAD | OFFSET)),
    ("resource.samplegrad.clamp", Sample(Op::ImageSampleExplicitLod, GRAD | OFFSET | CLAMP)),
    ("resource.samplecmp", Sample(Op::ImageSampleDrefImplicitLod, OFFSET)),
    ("resource.samplecmp.clamp", Sample(Op::ImageSampleDrefImplicitLod, OFFSET | CLAMP)),
    ("resource.samplecmplevelzero", Custom(image::compare_level_zero)),
    ("resource.gather", Sample(Op::ImageGather, OFFSET)),
    ("resource.gather.cmp", Sample(Op::ImageDrefGather, OFFSET)),
    ("resource.load.level", Custom(image::load_level)),
    ("resource.calculate.lod", Custom(|b, call| image::query_lod(b, call, 0))),
    ("resource.calculate.lod.unclamped", Custom(|b, call| image::query_lod(b, call, 1))),
    ("resource.getdimensions", Custom(|b, call| image::dimensions(b, call, None))),
    ("resource.getdimensions.levels", Custom(|b, call| image::dimensions(b, call, Some(Op::ImageQueryLevels)))),
    ("resource.getdimensions.ms", Custom(|b, call| image::dimensions(b, call, Some(Op::ImageQuerySamples)))),
];

/// Names that only `llvm.dx.` has, or has with another meaning.
#[rustfmt::skip]
pub const DIRECTX: &[(&str, Form)] = &[
    ("asdouble", Custom(maths::join_double)),
    ("splitdouble", Custom(maths::split_double)),
    ("dot2", Custom(maths::dot_of_scalars)),
    ("dot3", Custom(maths::dot_of_scalars)),
    ("dot4", Custom(maths::dot_of_scalars)),
    ("dot2add", Custom(maths::dot_of_scalars)),
    ("firstbitshigh", Custom(|b, call| maths::first_bit_from_top(b, call, Glsl::FindSMsb))),
    ("firstbituhigh", Custom(|b, call| maths::first_bit_from_top(b, call, Glsl::FindUMsb))),
    ("imad", Custom(maths::multiply_add)),
    ("umad", Custom(maths::multiply_add)),
    ("imul", Custom(|b, call| maths::multiply_wide(b, call, Op::SMulExtended))),
    ("umul", Custom(|b, call| maths::multiply_wide(b, call, Op::UMulExtended))),
    ("legacyf16tof32", Custom(maths::from_half_bits)),
    ("legacyf32tof16", Custom(maths::to_half_bits)),

    ("wave.getlaneindex", Variable(BuiltIn::SubgroupLocalInvocationId)),
    ("wave.prefix.bit.count", Custom(|b, call| wave::count_bits(b, call, PREFIX))),
    ("wave.reduce.usum", Reduce(REDUCE, Op::GroupNonUniformIAdd, Op::Nop)),
    ("wave.uproduct", Reduce(REDUCE, Op::GroupNonUniformIMul, Op::Nop)),
    ("wave.prefix.usum", Reduce(PREFIX, Op::GroupNonUniformIAdd, Op::Nop)),
    ("wave.prefix.uproduct", Reduce(PREFIX, Op::GroupNonUniformIMul, Op::Nop)),

    ("resource.gather.cmp", Custom(image::gather_compare_component)),
    ("resource.load.cbufferrow", Custom(resource::load_row)),
    ("resource.load.rawbuffer", Custom(resource::load)),
    ("resource.store.rawbuffer", Custom(resource::store)),
    ("load.input", Custom(resource::refuse_signature)),
    ("store.output", Custom(resource::refuse_signature)),
];

fn without_prefix(name: &str) -> Option<&str> {
    name.strip_prefix("llvm.spv.").or(name.strip_prefix("llvm.dx."))
}

/// Whether `name` belongs to one of the two families, known or not.
pub fn is_intrinsic(name: &str) -> bool {
    without_prefix(name).is_some()
}

/// The meaning of the declaration called `name`, if it is one of the shader intrinsics.
pub fn find(name: &str) -> Option<Form> {
    match name {
        "__hlsl_wave_get_lane_index" => return Some(Variable(BuiltIn::SubgroupLocalInvocationId)),
        "__cxa_guard_acquire" => return Some(Custom(statics::acquire)),
        "__cxa_guard_release" => return Some(Custom(statics::release)),
        _ => {}
    }
    let rest = without_prefix(name)?;
    // The parser marks those whose signatures are newer than LLVM 22.
    let rest = rest.strip_prefix("newer.").unwrap_or(rest);
    let directx = if name.starts_with("llvm.dx.") { DIRECTX } else { &[] };
    let matches = |(base, _): &&(&str, Form)| {
        rest.strip_prefix(base).is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('.'))
    };
    // Of equally long names the last wins, which is DirectX's own.
    let longest = SHARED.iter().chain(directx).filter(matches).max_by_key(|(base, _)| base.len());
    longest.map(|&(_, form)| form)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_whole_name_wins() {
        assert!(matches!(find("llvm.spv.ddx.v2f32"), Some(Plain(Op::DPdx))));
        assert!(matches!(find("llvm.dx.ddx.fine.f32"), Some(Plain(Op::DPdxFine))));
        assert!(find("llvm.spv.ddxy.f32").is_none());
    }

    #[test]
    fn directx_rows_are_for_directx_alone() {
        assert!(matches!(find("llvm.spv.resource.gather.cmp.v4f32"), Some(Sample(..))));
        assert!(matches!(find("llvm.dx.resource.gather.cmp.v4f32"), Some(Custom(_))));
        assert!(find("llvm.spv.imad.i32").is_none());
    }
}

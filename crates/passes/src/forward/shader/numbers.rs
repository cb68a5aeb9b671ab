//! The kinds of number that a shader which states its needs has no capability for.

use rspv_ir::{
    Capability, Class, ForwardOptions, InstSet, Module, Op, Result, StorageClass, Type, TypeKind,
};
use rustc_hash::FxHashSet;

/// What a shader may do with one kind of number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Support {
    #[default]
    Full,
    /// Load it from a buffer or an input, convert it to a wider kind, and the reverse.
    Stored,
    None,
}

#[derive(Clone, Copy, Default)]
pub struct Lacking {
    int8: Support,
    int16: Support,
    int64: Support,
    half: Support,
}

impl Lacking {
    pub fn of(module: &Module) -> Lacking {
        use Capability as C;
        if !module.states_needs() {
            return Lacking::default();
        }
        let support = |computes, stores: &[Capability]| match module.declares(computes) {
            true => Support::Full,
            false if stores.iter().any(|&it| module.declares(it)) => Support::Stored,
            false => Support::None,
        };
        let bytes = [
            C::StorageBuffer8BitAccess,
            C::StoragePushConstant8,
            C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
        ];
        let shorts = [
            C::StorageBuffer16BitAccess,
            C::StoragePushConstant16,
            C::StorageInputOutput16,
            C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ];
        // AMD's extensions are older than the capabilities for these in Vulkan, and replace them.
        let unless = |extension, own| {
            if module.extensions.contains(extension) { Support::Full } else { own }
        };
        Lacking {
            int8: support(C::Int8, &bytes),
            int16: unless(rspv_ir::Extension::SPV_AMD_gpu_shader_int16, support(C::Int16, &shorts)),
            int64: support(C::Int64, &[]),
            half: unless(
                rspv_ir::Extension::SPV_AMD_gpu_shader_half_float,
                support(C::Float16, &shorts),
            ),
        }
    }

    pub fn int(self, width: u32) -> Support {
        match width {
            8 => self.int8,
            16 => self.int16,
            64 => self.int64,
            _ => Support::Full,
        }
    }

    /// What may be done with `ty`, or with its lanes.
    pub fn support(self, module: &Module, ty: Type) -> Support {
        match module.kind(module.scalar_of(ty)) {
            TypeKind::Int { width, .. } => self.int(width),
            TypeKind::Float { width: 16, encoding: None } => self.half,
            _ => Support::Full,
        }
    }

    pub fn has_stored(self) -> bool {
        [self.int8, self.int16, self.half].contains(&Support::Stored)
    }

    /// Whether `ty` is or holds a number that the shader cannot compute with.
    pub fn is_within(self, module: &Module, ty: Type) -> bool {
        leaves(module, vec![ty]).any(|leaf| self.support(module, leaf) != Support::Full)
    }
}

/// The types in `pending`, and their parts at any depth, each part once.
pub fn within(module: &Module, mut pending: Vec<Type>) -> impl Iterator<Item = Type> {
    let mut seen = FxHashSet::default();
    std::iter::from_fn(move || {
        let ty = pending.pop()?;
        if module.member_type(ty, 0).is_some() {
            let parts = module.globals.operands(ty.0).iter().filter_map(|part| part.ty());
            pending.extend(parts.filter(|&part| seen.insert(part)));
        }
        Some(ty)
    })
}

/// Those of [`within`] that have no parts.
pub fn leaves(module: &Module, types: Vec<Type>) -> impl Iterator<Item = Type> {
    within(module, types).filter(|&ty| module.member_type(ty, 0).is_none())
}

/// Whether `ty` has floats of 8 bits or fewer, which LLVM holds in integers.
fn is_tiny_float(module: &Module, ty: Type) -> bool {
    let lane = module.cooperative_lane(ty).unwrap_or(ty);
    module.is_float(lane) && module.scalar_width(lane) < Some(16)
}

/// No optimiser puts a new kind of number in a buffer, or gives one to a wave or atomic operation.
/// Where an edit has, the shader gains the capability. So it does for the bits of a tiny float.
pub fn admit_edits(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    if !module.states_needs() {
        return Ok(());
    }
    let (lacking, mut stored, mut computed) = (Lacking::of(module), Vec::new(), Vec::new());
    for body in module.functions.values() {
        for inst in body.body() {
            let (op, operands) = (body.insts.op(inst), body.insts.operands(inst));
            let types = operands.iter().filter_map(|it| body.type_of(module, it.value()?));
            let class = op.info().map(|info| info.class);
            if matches!(op, Op::Load | Op::Store) {
                let is_shown = |&ty: &Type| {
                    !matches!(
                        module.storage_class(ty),
                        Some(StorageClass::Function | StorageClass::Private)
                    )
                };
                stored.extend(types.take(1).filter(is_shown).filter_map(|ty| module.pointee(ty)));
            } else if op.set() == InstSet::Glsl
                || types.clone().chain(body.insts.ty(inst)).any(|ty| is_tiny_float(module, ty))
                || matches!(class, Some(Class::Atomic | Class::NonUniform | Class::Image))
            {
                computed.extend(types.chain(body.insts.ty(inst)));
            }
        }
    }
    let stored = leaves(module, stored).filter(|&ty| lacking.support(module, ty) == Support::None);
    let computed =
        leaves(module, computed).filter(|&ty| lacking.support(module, ty) != Support::Full);
    let needed = stored.chain(computed).map(|ty| match module.kind(ty) {
        TypeKind::Int { width: 8, .. } => Capability::Int8,
        TypeKind::Int { width: 16, .. } => Capability::Int16,
        TypeKind::Int { .. } => Capability::Int64,
        _ => Capability::Float16,
    });
    for capability in needed.collect::<Vec<_>>() {
        if !module.declares(capability) {
            module.capabilities.push(capability);
        }
    }
    Ok(())
}

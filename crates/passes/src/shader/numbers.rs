//! The kinds of number that a shader which states its needs has no capability for.

use rspv_ir::{Capability, Module, Type, TypeKind};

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

    /// Whether `ty` is or holds a number that the shader cannot compute with.
    pub fn is_within(self, module: &Module, ty: Type) -> bool {
        let (mut pending, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if self.support(module, ty) != Support::Full {
                return true;
            }
            if module.member_type(ty, 0).is_some() {
                let parts = module.globals.operands(ty.0).iter().filter_map(|part| part.ty());
                pending.extend(parts.filter(|&part| seen.insert(part)));
            }
        }
        false
    }
}

//! The address spaces that LLVM's SPIR and SPIR-V targets give to storage classes.

use crate::{Op, StorageClass};

/// Indexed by address space.
const CLASSES: [StorageClass; 14] = [
    StorageClass::Function,
    StorageClass::CrossWorkgroup,
    StorageClass::UniformConstant,
    StorageClass::Workgroup,
    StorageClass::Generic,
    StorageClass::DeviceOnlyINTEL,
    StorageClass::HostOnlyINTEL,
    StorageClass::Input,
    StorageClass::Output,
    StorageClass::CodeSectionINTEL,
    StorageClass::Private,
    StorageClass::StorageBuffer,
    StorageClass::Uniform,
    StorageClass::PushConstant,
];

/// LLVM has no address spaces for these, so each one's own number serves.
pub const VULKAN_CLASSES: [StorageClass; 10] = [
    StorageClass::PhysicalStorageBuffer,
    StorageClass::CallableDataKHR,
    StorageClass::IncomingCallableDataKHR,
    StorageClass::RayPayloadKHR,
    StorageClass::HitAttributeKHR,
    StorageClass::IncomingRayPayloadKHR,
    StorageClass::ShaderRecordBufferKHR,
    StorageClass::TaskPayloadWorkgroupEXT,
    StorageClass::HitObjectAttributeNV,
    StorageClass::HitObjectAttributeEXT,
];

fn pairs() -> impl Iterator<Item = (u32, StorageClass)> {
    (0..).zip(CLASSES).chain(VULKAN_CLASSES.map(|class| (class.0, class)))
}

/// The storage class that an address space stands for.
pub fn storage_class_of(address_space: u32) -> Option<StorageClass> {
    pairs().find_map(|(space, class)| (space == address_space).then_some(class))
}

/// The one instruction that casts between two storage classes, if there is one.
pub fn class_cast(from: StorageClass, to: StorageClass) -> Option<Op> {
    use StorageClass as Class;
    let is_unified = |class| matches!(class, Class::DeviceOnlyINTEL | Class::HostOnlyINTEL);
    let is_named = |class| {
        matches!(
            class,
            Class::Function | Class::Workgroup | Class::CrossWorkgroup | Class::CodeSectionINTEL
        ) || is_unified(class)
    };
    match (from, to) {
        (_, Class::Generic) if is_named(from) => Some(Op::PtrCastToGeneric),
        (Class::Generic, _) if is_named(to) => Some(Op::GenericCastToPtr),
        (_, Class::CrossWorkgroup) if is_unified(from) => Some(Op::PtrCastToCrossWorkgroupINTEL),
        (Class::CrossWorkgroup, _) if is_unified(to) => Some(Op::CrossWorkgroupCastToPtrINTEL),
        _ => None,
    }
}

/// Other numbers for some of these address spaces, as a GPU back end has them: pairs of the number
/// here and the number there. Of two pairs for one space, the later counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AddressSpaceMap(pub Vec<(u32, u32)>);

impl AddressSpaceMap {
    /// The address space of a storage class in the output.
    pub fn of(&self, class: StorageClass) -> Option<u32> {
        address_space_of(class).map(|space| self.renumber(space))
    }

    /// Whether private memory has the number that only AMD's back end gives it. That has its code in
    /// address space 0, and knows no `spir_func`.
    pub fn is_amdgpus(&self) -> bool {
        self.of(StorageClass::Function) == Some(5)
    }

    /// The number that `space` has in the output.
    pub fn renumber(&self, space: u32) -> u32 {
        self.0.iter().rfind(|pair| pair.0 == space).map_or(space, |pair| pair.1)
    }
}

/// The address space that stands for a storage class.
pub fn address_space_of(class: StorageClass) -> Option<u32> {
    pairs().find_map(|(space, known)| (known == class).then_some(space))
}

//! The address spaces that LLVM's SPIR and SPIR-V targets give to storage classes.

use crate::StorageClass;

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

/// The storage class that an address space stands for.
pub fn storage_class_of(address_space: u32) -> Option<StorageClass> {
    CLASSES.get(address_space as usize).copied()
}

/// The address space that stands for a storage class.
pub fn address_space_of(class: StorageClass) -> Option<u32> {
    (0..)
        .zip(CLASSES)
        .find_map(|(space, known)| (known == class).then_some(space))
}

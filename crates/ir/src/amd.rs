//! The marks of AMD's flavour of SPIR-V, which HIP compilers write for `spirv64-amd-amdhsa`.

use crate::Module;

impl Module {
    /// The low half of the generator word of such a module.
    pub const AMD_GENERATOR_VERSION: u32 = 0xffff;
    /// The length that it gives an array of no size.
    pub const AMD_UNSIZED_LENGTH: u64 = u64::MAX;

    /// Whether this module has AMD's flavour.
    pub fn is_for_amd(&self) -> bool {
        self.generator & 0xffff == Self::AMD_GENERATOR_VERSION
    }

    /// Whether an array of this length has no size. LLVM's back end says that in 32 bits.
    pub fn means_unsized(&self, length: u64) -> bool {
        self.is_for_amd() && [Self::AMD_UNSIZED_LENGTH, u32::MAX.into()].contains(&length)
    }
}

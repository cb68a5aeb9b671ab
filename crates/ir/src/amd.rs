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
}

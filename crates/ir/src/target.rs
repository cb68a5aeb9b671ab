//! What sets a module for OpenCL apart from one for Vulkan.
//!
//! Code asks for the fact that it means, so a reader can tell why the two differ there.

use crate::{
    AddressingModel, Capability, DebugDialect, InstSet, MemoryModel, MemorySemantics, Scope,
};

/// The rules of the API that a module is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// `Kernel` or `Shader`. It picks the list of passes, and which of the instructions and
    /// decorations that need one of the two are there.
    pub capability: Capability,
    /// The conventions of the module's LLVM IR.
    pub dialect: Dialect,
    /// The extended instruction set that holds the maths library.
    pub maths: InstSet,
    /// A pointer is a path into a variable. It is no number, has no casts, and cannot be stored.
    pub has_logical_pointers: bool,
    /// Branches must nest. In LLVM IR, convergence tokens say how.
    pub has_structured_flow: bool,
    /// An extension may be used only if the options list it. Otherwise the module gets those that
    /// its own instructions need, and no other.
    pub lists_extensions: bool,
    /// Each capability costs a feature of the device, so the module declares as few as it can.
    pub spares_capabilities: bool,
    /// Integer types have a sign.
    pub has_signed_integers: bool,
    /// Integers of 8, 16 and 64 bits may be used freely. Otherwise rspv makes none of its own accord.
    pub has_all_integers: bool,
    /// Vectors may have 8 or 16 lanes.
    pub has_long_vectors: bool,
    /// A `half` in memory needs less than one in arithmetic: `Float16Buffer`.
    pub has_half_buffers: bool,
    /// Any conversion may state how it rounds, and that it saturates.
    pub has_conversion_modes: bool,
    /// Floating-point operations may be fused and reordered unless they say otherwise.
    pub has_loose_floats: bool,
    /// An undefined result is poison. Otherwise it is some fixed value.
    pub has_poison: bool,
    /// The module keeps LLVM's promises to an optimiser: no wrapping, alignments, lifetimes, and the
    /// attributes of parameters and variables.
    pub keeps_promises: bool,
    /// A specialisation constant that is given no value stays open, and does not take its default.
    pub keeps_spec_constants: bool,
    /// The widest scope of atomics and barriers.
    pub widest_scope: Scope,
    /// The narrowest scope of a fence that no driver ignores.
    pub fence_scope: Scope,
    /// The kinds of memory that the whole device shares.
    pub device_memory: MemorySemantics,
    /// The one dialect of debug info that is allowed, if there is no choice.
    pub debug_dialect: Option<DebugDialect>,
}

/// How LLVM IR spells what LLVM has no instructions for: builtins, handles, entry points and metadata.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// As clang does for OpenCL, and llvm-spirv for the rest. C and its kin come in this one too.
    Spir,
    /// As clang does for HLSL.
    Hlsl,
}

impl Target {
    /// Kernels.
    pub const OPENCL: Target = Target {
        capability: Capability::Kernel,
        dialect: Dialect::Spir,
        maths: InstSet::OpenCl,
        has_logical_pointers: false,
        has_structured_flow: false,
        lists_extensions: true,
        spares_capabilities: false,
        has_signed_integers: false,
        has_all_integers: true,
        has_long_vectors: true,
        has_half_buffers: true,
        has_conversion_modes: true,
        has_loose_floats: false,
        has_poison: true,
        keeps_promises: true,
        keeps_spec_constants: false,
        widest_scope: Scope::CrossDevice,
        fence_scope: Scope::Workgroup,
        device_memory: MemorySemantics::CrossWorkgroupMemory,
        debug_dialect: None,
    };

    /// Shaders.
    pub const VULKAN: Target = Target {
        capability: Capability::Shader,
        dialect: Dialect::Hlsl,
        maths: InstSet::Glsl,
        has_logical_pointers: true,
        has_structured_flow: true,
        lists_extensions: false,
        spares_capabilities: true,
        has_signed_integers: true,
        has_all_integers: false,
        has_long_vectors: false,
        has_half_buffers: false,
        has_conversion_modes: false,
        has_loose_floats: true,
        has_poison: false,
        keeps_promises: false,
        keeps_spec_constants: true,
        widest_scope: Scope::Device,
        fence_scope: Scope::Device,
        device_memory: MemorySemantics(
            MemorySemantics::UniformMemory.0 | MemorySemantics::ImageMemory.0,
        ),
        debug_dialect: Some(DebugDialect::Shader100),
    };

    /// The target of a module with this `OpMemoryModel`.
    pub fn of(addressing: AddressingModel, memory_model: MemoryModel) -> Target {
        match (memory_model, addressing) {
            (MemoryModel::OpenCL, _)
            | (MemoryModel::Simple, AddressingModel::Physical32 | AddressingModel::Physical64) => {
                Target::OPENCL
            }
            _ => Target::VULKAN,
        }
    }

    /// Whether its LLVM IR is in [`Dialect::Hlsl`].
    #[inline]
    pub fn is_hlsl(&self) -> bool {
        self.dialect == Dialect::Hlsl
    }

    /// Whether its maths library is `GLSL.std.450`, and not `OpenCL.std`.
    #[inline]
    pub fn uses_glsl(&self) -> bool {
        self.maths == InstSet::Glsl
    }

    /// Whether it has the instructions that need the capability `Kernel`, such as `OpIsNormal`.
    #[inline]
    pub fn has_kernel_instructions(&self) -> bool {
        self.capability == Capability::Kernel
    }
}

//! What a caller may choose about a translation, in each direction.

use crate::{AddressSpaceMap, Error, Extension, ExtensionSet, Result, Version};

/// Options for LLVM IR to SPIR-V. The defaults are llvm-spirv's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForwardOptions {
    /// A target triple to replace that of bitcode or text as it is parsed.
    pub triple: Option<String>,
    /// The names of functions to take for kernels, whatever their calling convention.
    pub kernels: Vec<String>,
    /// The highest SPIR-V version that may be written.
    pub max_version: Version,
    /// The extensions that a kernel module may use.
    pub extensions: ExtensionSet,
    /// Those among them to declare by their `SPV_ALTERA_*` names, which newer drivers know.
    pub altera_names: ExtensionSet,
    /// Prefixes of intrinsics that become calls of imported functions when they have no
    /// translation. The empty prefix allows all.
    pub unknown_intrinsics: Vec<String>,
    /// Whether kernels may fuse floating-point operations.
    pub fp_contract: FpContract,
    /// Promote local variables to values first.
    pub mem2reg: bool,
    /// Write `llvm.fmuladd` as OpenCL's `mad`, rather than as a multiplication and an addition.
    pub fmuladd_as_mad: bool,
    /// Keep attributes and metadata that SPIR-V has no form for, in `NonSemantic.AuxData`.
    pub preserve_auxdata: bool,
    /// Keep `kernel_arg_type` and `kernel_arg_type_qual` in strings.
    pub preserve_kernel_arg_types: bool,
    /// The dialect of debug info.
    pub debug_dialect: DebugDialect,
    /// Write the operations of debug expressions that the dialect's specification lacks.
    pub extra_debug_expressions: bool,
    /// Write pointers in the address space of functions with the `CodeSectionINTEL` storage class.
    pub function_pointer_address_space: bool,
    /// What to add to the numbers of HLSL's registers to get bindings. Of those that apply to one
    /// register, the last counts.
    pub register_shifts: Vec<RegisterShift>,
}

/// The kinds of HLSL's registers, each of which counts from 0 by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    /// Constant buffers.
    B,
    /// Samplers.
    S,
    /// Textures and buffers that are only read.
    T,
    /// Textures and buffers that may be written.
    U,
}

/// One of DXC's `-fvk-{b,s,t,u}-shift` options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterShift {
    /// The kind of register.
    pub register: Register,
    /// The space that it applies to; none for all.
    pub space: Option<u32>,
    /// What is added.
    pub shift: u32,
}

impl Default for ForwardOptions {
    fn default() -> Self {
        ForwardOptions {
            triple: None,
            kernels: Vec::new(),
            max_version: Version::V1_6,
            extensions: ExtensionSet::default(),
            altera_names: ExtensionSet::default(),
            unknown_intrinsics: Vec::new(),
            fp_contract: FpContract::default(),
            mem2reg: false,
            fmuladd_as_mad: true,
            preserve_auxdata: false,
            preserve_kernel_arg_types: false,
            debug_dialect: DebugDialect::default(),
            extra_debug_expressions: false,
            register_shifts: Vec::new(),
            function_pointer_address_space: false,
        }
    }
}

impl ForwardOptions {
    /// Whether `extension` may be used.
    #[inline]
    pub fn allows(&self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    /// Whether some extension that brings `enumerant` may be used, or it needs none.
    pub fn allows_enumerant(&self, enumerant: &crate::Enumerant) -> bool {
        let capabilities =
            enumerant.requires.capabilities().iter().filter_map(|capability| capability.info());
        let mut extensions = capabilities.flat_map(|info| info.requires.extensions()).peekable();
        extensions.peek().is_none() || extensions.any(|&extension| self.allows(extension))
    }

    /// Refuses `construct` unless `extension` may be used.
    pub fn require(&self, extension: Extension, construct: &str) -> Result<()> {
        if self.allows(extension) { Ok(()) } else { Err(Error::requires(extension, construct)) }
    }
}

/// Whether kernels may fuse floating-point operations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FpContract {
    /// Unless the kernel's code shows that its source forbade it.
    #[default]
    On,
    /// Never.
    Off,
    /// Always.
    Fast,
}

/// An extended instruction set for debug info.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugDialect {
    /// `SPIRV.debug`.
    Legacy,
    /// `OpenCL.DebugInfo.100`.
    #[default]
    OpenCl100,
    /// `NonSemantic.Shader.DebugInfo.100`.
    Shader100,
    /// `NonSemantic.Shader.DebugInfo.200`.
    Shader200,
}

/// Options for SPIR-V to LLVM IR. The defaults are llvm-spirv's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReverseOptions {
    /// The highest SPIR-V version that is accepted.
    pub max_version: Version,
    /// The extensions that are refused.
    pub refused_extensions: ExtensionSet,
    /// How builtin functions are named.
    pub target_env: TargetEnv,
    /// How builtin variables are read, for [`TargetEnv::SpvIr`].
    pub builtin_format: BuiltinFormat,
    /// Values for specialisation constants: each id with the bits of its value.
    pub spec_constants: Vec<(u32, u64)>,
    /// Write `kernel_arg_name` metadata.
    pub kernel_arg_names: bool,
    /// Restore `kernel_arg_type` and `kernel_arg_type_qual` from strings.
    pub preserve_kernel_arg_types: bool,
    /// Restore attributes and metadata from `NonSemantic.AuxData`.
    pub preserve_auxdata: bool,
    /// Put functions in an address space of their own when their address is taken.
    pub function_pointer_address_space: bool,
    /// The release of LLVM that is to read the output.
    pub llvm_version: LlvmVersion,
    /// Address spaces that get other numbers.
    pub address_spaces: AddressSpaceMap,
    /// The address space of all functions, if not that of private memory.
    pub program_address_space: Option<u32>,
}

impl Default for ReverseOptions {
    fn default() -> Self {
        ReverseOptions {
            max_version: Version::V1_6,
            refused_extensions: ExtensionSet::default(),
            target_env: TargetEnv::default(),
            builtin_format: BuiltinFormat::default(),
            spec_constants: Vec::new(),
            kernel_arg_names: false,
            preserve_kernel_arg_types: false,
            preserve_auxdata: false,
            function_pointer_address_space: false,
            llvm_version: LlvmVersion::default(),
            address_spaces: AddressSpaceMap::default(),
            program_address_space: None,
        }
    }
}

/// A major release of LLVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LlvmVersion(pub u32);

impl LlvmVersion {
    /// The oldest whose bitcode is read.
    pub const OLDEST_READ: Self = Self(14);
    /// The oldest that bitcode is written for: the first with opaque pointers by default.
    pub const OLDEST_WRITTEN: Self = Self(15);
    /// The newest that rspv knows.
    pub const NEWEST: Self = Self(23);
}

impl Default for LlvmVersion {
    fn default() -> Self {
        Self(22)
    }
}

impl std::fmt::Display for LlvmVersion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "LLVM {}", self.0)
    }
}

/// How builtin functions are named in LLVM IR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TargetEnv {
    /// As in OpenCL C 1.2.
    #[default]
    Cl12,
    /// As in OpenCL C 2.0.
    Cl20,
    /// As `__spirv_*` calls.
    SpvIr,
}

/// How builtin variables are read in LLVM IR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BuiltinFormat {
    /// By calling a function.
    #[default]
    Function,
    /// By loading a global variable.
    Global,
}

//! llvm-spirv's options, and the [`Job`] that they describe.

mod device;
mod extensions;
mod inspection;
mod registers;
mod spelling;
mod target;

use std::ffi::OsString;

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Command, FromArgMatches};
use rspv_ir::{BuiltinFormat, DebugDialect, Extension, FpContract, TargetEnv, Version};

use crate::{Action, ForwardOptions, Job, LlvmForm, ReverseOptions, SpecValue, SpirvForm};
pub use extensions::ONLY_BY_NAME;
pub use spelling::Words;

/// Why options describe no job.
#[derive(Debug, thiserror::Error)]
pub enum UsageError {
    /// An unknown option, or one with a missing or unknown value. `--help` arrives this way too.
    #[error(transparent)]
    Syntax(#[from] clap::Error),
    /// A malformed value, or options that exclude each other.
    #[error("{0}")]
    Value(String),
}

/// The options that say what to do with a module.
#[derive(Args, Debug)]
#[command(about = None, long_about = None)]
pub struct JobOptions {
    #[command(flatten)]
    action: ActionOptions,
    #[command(flatten)]
    both: CommonOptions,
    #[command(flatten)]
    forward: ForwardFlags,
    #[command(flatten)]
    registers: registers::RegisterFlags,
    #[command(flatten)]
    reverse: ReverseFlags,
    #[command(flatten)]
    target: target::TargetFlags,
    #[command(flatten)]
    inspection: inspection::InspectionFlags,
    #[command(flatten)]
    device: device::DeviceFlags,
    #[command(flatten)]
    _inert: InertFlags,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "What to do (by default, translate LLVM IR to SPIR-V)")]
struct ActionOptions {
    /// Translate SPIR-V to LLVM IR
    #[arg(short)]
    reverse: bool,
    /// Rewrite LLVM IR as LLVM IR that holds only what SPIR-V can express
    #[arg(short = 's')]
    regularise: bool,
    /// Convert SPIR-V to llvm-spirv's text form (.spt)
    #[arg(long)]
    to_text: bool,
    /// Convert SPIR-V to Khronos assembly (.spvasm)
    #[arg(long)]
    to_assembly: bool,
    /// Convert either text form of SPIR-V to binary (.spv)
    #[arg(long)]
    to_binary: bool,
    /// List the specialisation constants of a SPIR-V module
    #[arg(long)]
    spec_const_info: bool,
    /// List the version, capabilities and extensions of a SPIR-V module
    #[arg(long)]
    spirv_print_report: bool,
    /// Write text: LLVM IR as .ll, SPIR-V as Khronos assembly
    #[arg(short = 'S', long = "spirv-tools-dis")]
    assembly: bool,
    /// Write SPIR-V in llvm-spirv's text form; input is told by its content
    #[arg(long)]
    spirv_text: bool,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Both directions")]
struct CommonOptions {
    /// Allow (+NAME, +all) or forbid (-NAME, -all) extensions, in order [default: kernels are
    /// written with none; all are read]
    #[arg(long, value_name = "+EXT,-EXT")]
    spirv_ext: Vec<String>,
    /// The highest SPIR-V version to write or read
    #[arg(long, value_name = "VERSION", default_value = "1.6", value_parser = choice(VERSIONS))]
    spirv_max_version: Version,
    /// Carry attributes and metadata that SPIR-V has no form for in NonSemantic.AuxData
    #[arg(long)]
    spirv_preserve_auxdata: bool,
    /// Keep kernel_arg_type and kernel_arg_type_qual metadata in strings
    #[arg(long)]
    preserve_ocl_kernel_arg_type_metadata_through_string: bool,
    /// Give function pointers the CodeSectionINTEL address space
    #[arg(long)]
    spirv_emit_function_ptr_addr_space: bool,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "LLVM IR to SPIR-V")]
struct ForwardFlags {
    /// Replace the module's target triple
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// Make kernels of these functions, for a language that cannot mark them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    kernel: Vec<String>,
    /// Write intrinsics that have no translation as calls: those with one of these prefixes, or all
    #[arg(long, value_name = "PREFIX", value_delimiter = ',')]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    spirv_allow_unknown_intrinsics: Vec<String>,
    /// Let kernels fuse floating-point operations: unless their source forbade it, never, or always
    #[arg(long, value_name = "MODE", default_value = "on", value_parser = choice(CONTRACTIONS))]
    spirv_fp_contract: FpContract,
    /// Write llvm.fmuladd as OpenCL's mad, or as a multiplication and an addition [default:
    /// OpenCL.std]
    #[arg(long, value_name = "SET", value_parser = choice(&[("OpenCL.std", true), ("none", false)]))]
    spirv_ext_inst: Option<bool>,
    /// The old spelling of --spirv-ext-inst
    #[arg(long, value_name = "BOOL", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    spirv_replace_fmuladd_with_ocl_mad: Option<bool>,
    /// Promote local variables to values first
    #[arg(long)]
    spirv_mem2reg: bool,
    /// The instruction set for debug info
    #[arg(long, value_name = "SET", default_value = "ocl-100", value_parser = choice(DIALECTS))]
    spirv_debug_info_version: DebugDialect,
    /// Write the DWARF operations that the debug instruction set's specification lacks
    #[arg(long)]
    spirv_allow_extra_diexpressions: bool,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "SPIR-V to LLVM IR")]
struct ReverseFlags {
    /// Name builtins as OpenCL C 1.2 or 2.0 does, or as __spirv_* calls
    #[arg(long, value_name = "ENV", default_value = "CL1.2", value_parser = choice(TARGET_ENVS))]
    spirv_target_env: TargetEnv,
    /// With SPV-IR, read builtin variables through calls or from globals
    #[arg(long, value_name = "FORM", default_value = "function", value_parser = choice(FORMATS))]
    spirv_builtin_format: BuiltinFormat,
    /// Set specialisation constants. TYPE is i1, i8, i16, i32, i64, f16, f32 or f64; a float that
    /// starts with 0x is its bits
    #[arg(long, value_name = "ID:TYPE:VALUE ...")]
    spec_const: Vec<String>,
    /// Write kernel_arg_name metadata
    #[arg(long)]
    spirv_gen_kernel_arg_name_md: bool,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Options of llvm-spirv that have nothing to change in rspv")]
struct InertFlags {
    /// Constant expressions are always lowered
    #[arg(long)]
    spirv_lower_const_expr: bool,
    /// Input and output are always verified
    #[arg(long)]
    spirv_verify_regularize_passes: bool,
    /// rspv does not link LLVM's SPIR-V back end, and translates by itself
    #[arg(long)]
    spirv_use_llvm_backend_target: bool,
    /// The input module is never changed, and its OpenCL metadata never copied
    #[arg(long)]
    spirv_erase_cl_md: bool,
    /// Scalar arguments of step and smoothstep are always made vectors
    #[arg(long)]
    spirv_expand_step: bool,
    /// rspv has no trace output; see --print-after
    #[arg(long)]
    spirv_debug: bool,
    /// An error always ends the translation, with a message and a status
    #[arg(long, value_name = "MODE", value_parser = ["abort", "exit", "ignore"])]
    spirv_error_handling: Option<String>,
    /// Diagnostics about modules are never coloured
    #[arg(long)]
    color: bool,
}

const VERSIONS: &[(&str, Version)] = &[
    ("1.0", Version::V1_0),
    ("1.1", Version::V1_1),
    ("1.2", Version::V1_2),
    ("1.3", Version::V1_3),
    ("1.4", Version::V1_4),
    ("1.5", Version::V1_5),
    ("1.6", Version::V1_6),
];
const CONTRACTIONS: &[(&str, FpContract)] =
    &[("on", FpContract::On), ("off", FpContract::Off), ("fast", FpContract::Fast)];
const DIALECTS: &[(&str, DebugDialect)] = &[
    ("legacy", DebugDialect::Legacy),
    ("ocl-100", DebugDialect::OpenCl100),
    ("nonsemantic-shader-100", DebugDialect::Shader100),
    ("nonsemantic-shader-200", DebugDialect::Shader200),
];
const TARGET_ENVS: &[(&str, TargetEnv)] =
    &[("CL1.2", TargetEnv::Cl12), ("CL2.0", TargetEnv::Cl20), ("SPV-IR", TargetEnv::SpvIr)];
const FORMATS: &[(&str, BuiltinFormat)] =
    &[("function", BuiltinFormat::Function), ("global", BuiltinFormat::Global)];

/// A parser for one of the names in `table`.
fn choice<T: Copy + Send + Sync>(table: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(table.iter().map(|&(name, _)| name)).try_map(|chosen| {
        let row = table.iter().find(|(name, _)| *name == chosen);
        row.map(|&(_, value)| value).ok_or("not a possible value")
    })
}

/// Parses `arguments`, which lack the program's name, as LLVM's tools would: see [`Words`].
/// The last of a repeated option counts.
pub fn parse<T: FromArgMatches>(
    command: Command,
    arguments: impl IntoIterator<Item = OsString>,
) -> Result<(T, Words), UsageError> {
    let command = command.no_binary_name(true).args_override_self(true);
    let words = Words::split(&command, arguments);
    let mut matches = command.try_get_matches_from(words.arguments())?;
    Ok((T::from_arg_matches_mut(&mut matches)?, words))
}

impl Job {
    /// The job that llvm-spirv's options describe. They name no input and no output.
    ///
    /// ```
    /// use rspv::{Action, Job, LlvmForm, TargetEnv};
    ///
    /// let job = Job::from_options(["-r", "--spirv-target-env=CL2.0"])?;
    /// assert_eq!(job.action, Action::Reverse(LlvmForm::Bitcode));
    /// assert_eq!(job.reverse.target_env, TargetEnv::Cl20);
    /// # Ok::<(), rspv::UsageError>(())
    /// ```
    pub fn from_options(
        options: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Self, UsageError> {
        let command = JobOptions::augment_args(Command::new("rspv"));
        parse::<JobOptions>(command, options.into_iter().map(Into::into))?.0.job()
    }
}

impl JobOptions {
    /// The job that these options describe.
    pub fn job(&self) -> Result<Job, UsageError> {
        let choices = extensions::Choices::parse(&self.both.spirv_ext)?;
        let values = self.reverse.spec_const.iter().flat_map(|list| list.split_whitespace());
        let (action, device) = (self.action.chosen()?, self.device.device());
        if device.is_some() && matches!(action, Action::Forward(_) | Action::Regularise(_)) {
            return Err(UsageError::Value("--fnvar-xxx flags can be used only with -r".into()));
        }
        Ok(Job {
            action,
            device,
            inspection: self.inspection.inspection()?,
            forward: self.forward_options(&choices)?,
            reverse: self.reverse_options(&choices),
            spec_values: values.map(str::parse::<SpecValue>).collect::<Result<_, _>>()?,
        })
    }

    fn forward_options(&self, choices: &extensions::Choices) -> Result<ForwardOptions, UsageError> {
        let (both, flags) = (&self.both, &self.forward);
        let (new, old) = (flags.spirv_ext_inst, flags.spirv_replace_fmuladd_with_ocl_mad);
        if new.is_some() && old.is_some() {
            return Err(UsageError::Value(
                "--spirv-ext-inst and --spirv-replace-fmuladd-with-ocl-mad cannot be used together"
                    .into(),
            ));
        }
        Ok(ForwardOptions {
            triple: flags.mtriple.clone(),
            kernels: flags.kernel.clone(),
            max_version: both.spirv_max_version,
            extensions: choices.allowed_with(
                both.spirv_preserve_auxdata.then_some(Extension::SPV_KHR_non_semantic_info),
            ),
            altera_names: choices.altera_names,
            unknown_intrinsics: flags.spirv_allow_unknown_intrinsics.clone(),
            fp_contract: flags.spirv_fp_contract,
            mem2reg: flags.spirv_mem2reg,
            fmuladd_as_mad: new.or(old).unwrap_or(true),
            preserve_auxdata: both.spirv_preserve_auxdata,
            preserve_kernel_arg_types: both.preserve_ocl_kernel_arg_type_metadata_through_string,
            debug_dialect: flags.spirv_debug_info_version,
            register_shifts: self.registers.shifts(),
            extra_debug_expressions: flags.spirv_allow_extra_diexpressions,
            function_pointer_address_space: both.spirv_emit_function_ptr_addr_space,
        })
    }

    fn reverse_options(&self, choices: &extensions::Choices) -> ReverseOptions {
        let (both, flags) = (&self.both, &self.reverse);
        ReverseOptions {
            max_version: both.spirv_max_version,
            refused_extensions: choices.forbidden,
            target_env: flags.spirv_target_env,
            builtin_format: flags.spirv_builtin_format,
            spec_constants: Vec::new(),
            llvm_version: self.target.llvm_version.unwrap_or_default(),
            address_spaces: self.target.address_spaces(),
            program_address_space: self.target.spirv_function_program_addrspace,
            kernel_arg_names: flags.spirv_gen_kernel_arg_name_md,
            preserve_kernel_arg_types: both.preserve_ocl_kernel_arg_type_metadata_through_string,
            preserve_auxdata: both.spirv_preserve_auxdata,
            function_pointer_address_space: both.spirv_emit_function_ptr_addr_space,
        }
    }
}

impl ActionOptions {
    fn chosen(&self) -> Result<Action, UsageError> {
        let llvm = if self.assembly { LlvmForm::Text } else { LlvmForm::Bitcode };
        let spirv = match (self.assembly, self.spirv_text) {
            (true, _) => SpirvForm::Assembly,
            (false, true) => SpirvForm::Text,
            (false, false) => SpirvForm::Binary,
        };
        let actions = [
            (self.to_text, "-to-text", Action::Convert(SpirvForm::Text)),
            (self.to_binary, "-to-binary", Action::Convert(SpirvForm::Binary)),
            (self.to_assembly, "-to-assembly", Action::Convert(SpirvForm::Assembly)),
            (self.reverse, "-r", Action::Reverse(llvm)),
            (self.regularise, "-s", Action::Regularise(llvm)),
            (self.spec_const_info, "-spec-const-info", Action::ListSpecConstants),
            (self.spirv_print_report, "-spirv-print-report", Action::Report),
        ];
        let mut given = actions.into_iter().filter(|&(given, ..)| given);
        match (given.next(), given.next()) {
            (None, _) => Ok(Action::Forward(spirv)),
            (Some((.., action)), None) => Ok(action),
            (Some((_, one, _)), Some((_, other, _))) => {
                Err(UsageError::Value(format!("Cannot use {one} with {other}")))
            }
        }
    }
}

//! String attributes of LLVM that stand for decorations and execution modes, in both directions.

use crate::{Decoration, ExecutionMode, FPDenormMode, FPOperationMode, FPRoundingMode};

/// Attributes of functions, parameters and variables. The text of one is its decoration's parameter,
/// if that takes any.
pub const DECORATING_ATTRIBUTES: [(&str, Decoration); 12] = [
    ("referenced-indirectly", Decoration::ReferencedIndirectlyINTEL),
    ("VCFunction", Decoration::VectorComputeFunctionINTEL),
    ("VCStackCall", Decoration::StackCallINTEL),
    ("VCCallable", Decoration::VectorComputeCallableFunctionINTEL),
    ("VCSIMTCall", Decoration::SIMTCallINTEL),
    ("VCSingleElementVector", Decoration::SingleElementVectorINTEL),
    ("VCArgumentIOKind", Decoration::FuncParamIOKindINTEL),
    ("VCArgumentKind", Decoration::FuncParamKindINTEL),
    ("VCArgumentDesc", Decoration::FuncParamDescINTEL),
    ("VCMediaBlockIO", Decoration::MediaBlockIOINTEL),
    ("VCGlobalVariable", Decoration::VectorComputeVariableINTEL),
    ("VCByteOffset", Decoration::GlobalVariableOffsetINTEL),
];

/// Attributes of kernels, whose text is the number of their mode.
pub const MODE_ATTRIBUTES: [(&str, ExecutionMode); 2] = [
    ("VCSLMSize", ExecutionMode::SharedLocalMemorySizeINTEL),
    ("VCNamedBarrierCount", ExecutionMode::NamedBarrierCountINTEL),
];

/// One setting in the bits of the `VCFloatControl` attribute.
#[derive(Clone, Copy, Debug)]
pub struct FloatControl {
    /// The bits that hold the setting.
    pub mask: u32,
    /// What they are when it is chosen.
    pub bits: u32,
    /// The widths of the floats that it is for.
    pub widths: &'static [u32],
    /// How a kernel says it, with the width.
    pub mode: ExecutionMode,
    /// How any function says it: a decoration with the width and this enumerant.
    pub decoration: (Decoration, u32),
}

impl FloatControl {
    /// The name of the attribute.
    pub const ATTRIBUTE: &str = "VCFloatControl";

    /// Every setting.
    pub const ALL: [FloatControl; 12] = [
        Self::rounding(0x00, ExecutionMode::RoundingModeRTE, FPRoundingMode::RTE),
        Self::rounding(0x10, ExecutionMode::RoundingModeRTPINTEL, FPRoundingMode::RTP),
        Self::rounding(0x20, ExecutionMode::RoundingModeRTNINTEL, FPRoundingMode::RTN),
        Self::rounding(0x30, ExecutionMode::RoundingModeRTZ, FPRoundingMode::RTZ),
        Self::operation(0, ExecutionMode::FloatingPointModeIEEEINTEL, FPOperationMode::IEEE),
        Self::operation(1, ExecutionMode::FloatingPointModeALTINTEL, FPOperationMode::ALT),
        Self::denormals(0x40, &[64], false),
        Self::denormals(0x40, &[64], true),
        Self::denormals(0x80, &[32], false),
        Self::denormals(0x80, &[32], true),
        Self::denormals(0x400, &[16], false),
        Self::denormals(0x400, &[16], true),
    ];

    const fn rounding(bits: u32, mode: ExecutionMode, rounding: FPRoundingMode) -> Self {
        let decoration = (Decoration::FunctionRoundingModeINTEL, rounding.0);
        Self { mask: 0x30, bits, widths: &[64, 32, 16], mode, decoration }
    }

    const fn operation(bits: u32, mode: ExecutionMode, operation: FPOperationMode) -> Self {
        let decoration = (Decoration::FunctionFloatingPointModeINTEL, operation.0);
        Self { mask: 1, bits, widths: &[64, 32, 16], mode, decoration }
    }

    const fn denormals(mask: u32, widths: &'static [u32], keeps: bool) -> Self {
        let (bits, mode, denormals) = match keeps {
            true => (mask, ExecutionMode::DenormPreserve, FPDenormMode::Preserve),
            false => (0, ExecutionMode::DenormFlushToZero, FPDenormMode::FlushToZero),
        };
        let decoration = (Decoration::FunctionDenormModeINTEL, denormals.0);
        Self { mask, bits, widths, mode, decoration }
    }
}

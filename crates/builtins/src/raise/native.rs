//! Tells the instructions that the LLVM writer has a form for from those that need a builtin.

use rspv_ir::{Class, Decoration, Function, Inst, Module, Op, OpExt, Operand, TargetEnv, Type};

use crate::facts;
use crate::families::{conversions, small_floats};

/// What decides, in one module, whether an instruction is left to the LLVM writer.
pub struct Natives {
    /// Whether the module has a type that LLVM cannot compute with.
    pub has_foreign_types: bool,
    env: TargetEnv,
}

impl Natives {
    /// Looks at the types of `module`.
    pub fn new(module: &Module, env: TargetEnv) -> Natives {
        let is_foreign_type = |global| {
            matches!(
                module.globals.op(global),
                Op::TypeFloat | Op::TypeInt | Op::TypeCooperativeMatrixKHR
            ) && is_foreign(module, Type(global))
        };
        Natives { has_foreign_types: module.globals.keys().any(is_foreign_type), env }
    }

    /// Whether the LLVM writer has a form for `inst`.
    #[inline]
    pub fn covers(&self, module: &Module, body: &Function, inst: Inst) -> bool {
        let op = body.insts.op(inst);
        if module.is_shader() && crate::shader::reverse::needs_call(module, body, inst) {
            return false;
        }
        let Some(class) = facts::class(op) else {
            return op.is_ir_only();
        };
        if class == Class::Conversion && !self.is_plain_conversion(module, body, inst) {
            return false;
        }
        has_instruction(op, class)
            && !(self.has_foreign_types && computes_with_foreign_type(module, body, inst, class))
    }

    fn is_plain_conversion(&self, module: &Module, body: &Function, inst: Inst) -> bool {
        let Some((source, result)) =
            first_operand_type(module, body, inst).zip(body.insts.ty(inst))
        else {
            return true;
        };
        // OpenCL C has no casts between vectors.
        let needs_name = self.env != TargetEnv::SpvIr
            && module.vector_len(result).is_some()
            && conversions::has_opencl_name(module, body.insts.op(inst), [source, result]);
        let takes_handle = matches!(
            module.type_op(source),
            Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage
        );
        let changes_result =
            |kind| matches!(kind, Decoration::FPRoundingMode | Decoration::SaturatedConversion);
        !needs_name
            && !takes_handle
            && !body.insts.decorations(inst).any(|decor| changes_result(decor.kind))
    }
}

fn has_instruction(op: Op, class: Class) -> bool {
    match op {
        Op::ExpectKHR
        | Op::AssumeTrueKHR
        | Op::FmaKHR
        | Op::FreezeKHR
        | Op::PoisonKHR
        | Op::ArithmeticFenceEXT
        | Op::FunctionPointerCallINTEL
        | Op::AsmCallINTEL
        | Op::VariableLengthArrayINTEL
        | Op::UntypedVariableLengthArrayINTEL
        | Op::SaveMemoryINTEL
        | Op::RestoreMemoryINTEL
        | Op::LoopControlINTEL
        | Op::FPGARegINTEL
        | Op::MaskedGatherINTEL
        | Op::MaskedScatterINTEL
        | Op::PtrCastToCrossWorkgroupINTEL
        | Op::CrossWorkgroupCastToPtrINTEL
        | Op::ConditionalCopyObjectINTEL
        | Op::PtrEqual
        | Op::PtrNotEqual
        | Op::PtrDiff
        | Op::CopyLogical
        | Op::CompositeConstructReplicateEXT
        | Op::BitReverse
        | Op::SizeOf
        | Op::Undef
        | Op::Nop => true,
        Op::Dot
        | Op::UMulExtended
        | Op::SMulExtended
        | Op::GenericPtrMemSemantics
        | Op::GenericCastToPtrExplicit
        | Op::SatConvertSToU
        | Op::SatConvertUToS
        | Op::QuantizeToF16
        | Op::ImageTexelPointer
        | Op::ArrayLength => false,
        _ if (Op::Any..=Op::SignBitSet).contains(&op)
            || (Op::BitFieldInsert..=Op::BitCount).contains(&op) =>
        {
            false
        }
        _ if (Op::UntypedVariableKHR..=Op::UntypedInBoundsPtrAccessChainKHR).contains(&op)
            && class == Class::Memory =>
        {
            true
        }
        _ => match class {
            _ if op.is_terminator() => !facts::ends_invocation(op),
            Class::Debug | Class::Function | Class::ControlFlow => true,
            // Extensions add to these chapters too, but nothing that LLVM has.
            Class::Composite
            | Class::Memory
            | Class::Conversion
            | Class::Arithmetic
            | Class::Bit
            | Class::RelationalAndLogical => op <= Op::BitCount,
            _ => false,
        },
    }
}

fn first_operand_type(module: &Module, body: &Function, inst: Inst) -> Option<Type> {
    body.type_of(module, body.insts.operands(inst).iter().copied().find_map(Operand::value)?)
}

fn is_foreign(module: &Module, ty: Type) -> bool {
    module.type_op(ty) == Op::TypeCooperativeMatrixKHR || small_floats::is_small(module, ty)
}

fn computes_with_foreign_type(module: &Module, body: &Function, inst: Inst, class: Class) -> bool {
    let is_matrix =
        |ty: Option<Type>| ty.is_some_and(|ty| module.type_op(ty) == Op::TypeCooperativeMatrixKHR);
    let (result, source) = (body.insts.ty(inst), first_operand_type(module, body, inst));
    match (body.insts.op(inst), class) {
        (Op::CompositeConstruct | Op::CompositeInsert | Op::Bitcast, _)
        | (_, Class::Arithmetic) => is_matrix(result),
        (Op::CompositeExtract | Op::VectorExtractDynamic | Op::VectorInsertDynamic, _) => {
            is_matrix(source)
        }
        (Op::AccessChain | Op::InBoundsAccessChain, _) => {
            is_matrix(source.and_then(|ty| module.pointee(ty)))
        }
        (Op::UntypedAccessChainKHR, _) => {
            is_matrix(body.insts.operands(inst).first().and_then(|base| base.ty()))
        }
        (op, Class::Conversion) => {
            let converts_float =
                (Op::ConvertFToU..=Op::ConvertUToF).contains(&op) || op == Op::FConvert;
            let needs_builtin = |(from, to)| small_floats::needs_builtin(module, op, from, to);
            is_matrix(result) || converts_float && source.zip(result).is_some_and(needs_builtin)
        }
        _ => false,
    }
}

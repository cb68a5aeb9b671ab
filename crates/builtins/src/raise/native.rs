//! Tells the instructions that the LLVM writer has a form for from those that need a builtin.

use rspv_ir::{
    Class, Decoration, EXPANDED_FOR_LLVM, Function, Inst, Module, Op, OpExt, Operand, Ops,
    TargetEnv, Type, has_llvm_form,
};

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
    #[inline(always)]
    pub fn covers(&self, module: &Module, body: &Function, inst: Inst) -> bool {
        let op = body.insts.op(inst);
        if module.target.is_hlsl() && crate::shader::raise::needs_call(module, body, inst) {
            return false;
        }
        let Some(class) = facts::class(op) else {
            return op.is_ir_only();
        };
        if class == Class::Conversion && !self.is_plain_conversion(module, body, inst) {
            return false;
        }
        has_instruction(op)
            && !(self.has_foreign_types && computes_with_foreign_type(module, body, inst, class))
    }

    #[inline(never)]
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

#[inline]
fn has_instruction(op: Op) -> bool {
    has_llvm_form(op)
        || EXPANDED_FOR_LLVM.contains(&op)
        || matches!(op, Op::LifetimeStart | Op::LifetimeStop)
}

fn first_operand_type(module: &Module, body: &Function, inst: Inst) -> Option<Type> {
    body.type_of(module, body.insts.operands(inst).iter().copied().find_map(Operand::value)?)
}

fn is_foreign(module: &Module, ty: Type) -> bool {
    module.type_op(ty) == Op::TypeCooperativeMatrixKHR || small_floats::is_small(module, ty)
}

#[cold]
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
            let converts_float = Ops::CONVERSIONS_ACROSS_KINDS.has(op) || op == Op::FConvert;
            let needs_builtin = |(from, to)| small_floats::needs_builtin(module, op, from, to);
            is_matrix(result) || converts_float && source.zip(result).is_some_and(needs_builtin)
        }
        _ => false,
    }
}

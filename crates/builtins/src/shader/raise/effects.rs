//! What an optimiser may assume of the functions that stand for a shader's operations.

use rspv_ir::{Class, Func, FunctionControl, Glsl, InstSet, Llvm, Module, Op, Shader, operands};

use crate::facts;

/// Whether `op` works with the neighbouring invocations of a quad, or orders a group of them.
fn needs_neighbours(op: Op) -> bool {
    let is_implicit = op.name().is_some_and(|name| name.ends_with("ImplicitLod"));
    let by_name = matches!(
        op,
        Op::ImageQueryLod | Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT
    );
    is_implicit
        || by_name
        || op.set() == InstSet::AmdBallot
        || matches!(facts::class(op), Some(Class::Derivative | Class::NonUniform))
}

/// Whether `op` touches no memory, only reads it, or may do anything.
fn memory_effect(op: Op) -> FunctionControl {
    use Class::{Arithmetic, Bit, Composite, Conversion, Derivative, Image, RelationalAndLogical};
    match (op, facts::class(op)) {
        (
            Glsl::InterpolateAtCentroid | Glsl::InterpolateAtOffset | Glsl::InterpolateAtSample,
            _,
        ) => FunctionControl::Pure,
        (Op::SpecConstant | Op::SampledImage | Op::Image | Op::ImageTexelPointer, _) => {
            FunctionControl::Const
        }
        // A read of a storage image may be volatile, or ordered by the memory model.
        (Op::ImageWrite | Op::ImageRead | Op::ImageSparseRead, _) => FunctionControl(0),
        (_, Some(Image)) => FunctionControl::Pure,
        (
            _,
            Some(Arithmetic | Bit | Composite | Conversion | Derivative | RelationalAndLogical),
        ) => FunctionControl::Const,
        _ if op.set() == InstSet::Glsl || op.set() == Shader::SET => FunctionControl::Const,
        _ => FunctionControl(0),
    }
}

/// Describes the declaration `func`, which stands for `op`.
pub fn describe_effects(module: &mut Module, func: Func, op: Op) {
    module.globals.operands_mut(func.0)[0] = memory_effect(op).0.into();
    let attributes = [
        (needs_neighbours(op) && !facts::is_convergent(op), "convergent"),
        (facts::ends_invocation(op), "noreturn"),
        // Merging two calls would make variables of operands that must stay constants.
        (true, "nomerge"),
    ];
    for (_, name) in attributes.into_iter().filter(|&(holds, _)| holds) {
        let name = module.symbol(name);
        module.globals.decorate(func.0, Llvm::ATTRIBUTE, &operands![name]);
    }
}

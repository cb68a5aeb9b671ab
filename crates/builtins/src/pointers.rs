//! Looks behind pointer casts.

use rspv_ir::{Builder, Llvm, Op, Type, Value, held_operation, limits};

/// A pointer, then what it is a cast of, and so on. A function's address leads to the function.
pub fn cast_chain(b: &Builder<'_>, pointer: Value) -> impl Iterator<Item = Value> {
    let source = |&value: &Value| {
        let (op, operands) = b.definition(value);
        let (op, operands) = held_operation(op, operands);
        let is_cast = matches!(
            op,
            Op::Bitcast
                | Op::PtrCastToGeneric
                | Op::ConstantFunctionPointerINTEL
                | Llvm::AddrSpaceCast
        );
        operands.last()?.value().filter(|_| is_cast)
    };
    std::iter::successors(Some(pointer), source).take(limits::NESTING.most as usize)
}

/// The pointer, or the function, that `pointer` is a cast of.
pub fn strip_casts(b: &Builder<'_>, pointer: Value) -> Value {
    cast_chain(b, pointer).last().unwrap_or(pointer)
}

/// What a pointer points to by its type or, if that is untyped, by its definition.
pub fn stated_pointee(b: &Builder<'_>, pointer: Value) -> Option<Type> {
    let typed = b.module.pointee(b.type_of(pointer).ok()?);
    typed.or_else(|| match b.definition(pointer) {
        (Op::UntypedVariableKHR, [_, data, ..]) => data.ty(),
        (
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR,
            [base, _, _, indices @ ..],
        ) => indices.iter().try_fold(base.ty()?, |ty, index| {
            b.module.member_type(ty, b.module.int_value(index.value()?).unwrap_or(0))
        }),
        _ => None,
    })
}

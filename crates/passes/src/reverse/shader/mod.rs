//! Gives a shader that was read from SPIR-V the shape of clang's IR for HLSL.
//!
//! Integers lose their signs and matrices become arrays. Layouts move from decorations into packed
//! types, pointers become untyped, and descriptors become handles. Specialisation constants are
//! computed at the start of each function that uses them. [`crate::forward::shader::conventions`] is the way back.

mod code;
mod constants;
mod cooperative;
mod defaults;
mod descriptors;
mod elastic;
mod entries;
mod floats;
mod heaps;
mod initialisers;
mod invocations;
mod layout;
mod places;
mod reinterpreted;
mod shared_blocks;
mod transfer;
mod types;
mod undefined;
mod variables;

use rspv_ir::entity::{EntitySet, SecondaryMap};
use rspv_ir::{
    Builder, Func, Function, Global, Inst, Module, Op, OpExt, Operand, OperandList, Result,
    ReverseOptions, StorageClass, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::shared::inline::inline;
use crate::shared::simplify::{remove_unreachable, remove_unused_functions};
use places::SpirvPlace;
use types::Types;

/// The state of one module's raising. Each file adds the methods for its part.
#[derive(Default)]
struct Raiser {
    types: Types,
    /// What each constant has become; none for one that specialisation decides.
    constants: FxHashMap<Global, Option<Value>>,
    variables: variables::Variables,
    /// Whether memory is used as another type than its own.
    reinterprets: bool,
    body: Body,
}

/// What is known of the function being raised.
#[derive(Default)]
struct Body {
    /// Where each of the old pointers points.
    places: SecondaryMap<Inst, Option<SpirvPlace>>,
    /// The specialisation constants that `prologue` computes.
    computed: FxHashMap<Global, Value>,
    prologue: Vec<Inst>,
    /// The memory that stands for each old value whose size specialisation decides.
    copies: FxHashMap<Inst, SpirvPlace>,
    /// The old pointers and handles that may differ between invocations.
    non_uniform: EntitySet<Inst>,
    /// See [`transfer::written_types`].
    written: SecondaryMap<Inst, Option<Type>>,
}

/// Leaves only operations that `builtins::raise` and the LLVM writer have forms for.
///
/// # Errors
/// If the shader does what LLVM IR cannot say.
pub fn raise(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    module.layout.triples_aligned_as_elements = true;
    module.functions.values_mut().for_each(|body| _ = remove_unreachable(body));
    let is_linked = |module: &Module, func| module.linkage(func).is_some();
    inline(module, must_inline, is_linked)?;
    remove_unused_functions(module, |module, func| {
        is_linked(module, func) || !must_inline(module, func)
    });
    let mut raiser = Raiser::default();
    entries::describe(module, &mut raiser.types)?;
    heaps::declare_arrays(module)?;
    raiser.declare_variables(module)?;
    cooperative::note_decoded_blocks(module, &mut raiser.types)?;
    for func in module.functions.keys().copied().collect::<Vec<_>>() {
        module.edit(func, |b| raiser.function(b))?;
        let result =
            module.globals.ty(func.0).map(|ty| raiser.types.value(module, ty)).transpose()?;
        result.into_iter().for_each(|result| module.globals.set_type(func.0, result));
        module.update_signature(func);
    }
    if raiser.reinterprets || !module.definitions_with(&[Op::CopyMemorySized]).is_empty() {
        reinterpreted::open_buffers(module)?;
    }
    raiser.initialise_late(module)?;
    raiser.list_interfaces(module);
    invocations::mark_polling(module);
    invocations::pin_uniform_indices(module)?;
    undefined::freeze(module)?;
    defaults::call_defaults(module)?;
    cooperative::hide_arithmetic(module);
    floats::hide_other_environments(module);
    Ok(())
}

/// For the results of a raised function's `getelementptr`s, the pointer that each starts from.
struct Roots(SecondaryMap<Inst, Option<Value>>);

impl Roots {
    fn of(body: &Function) -> Roots {
        let mut roots = Roots(SecondaryMap::new());
        for inst in body.body().filter(|&inst| body.insts.op(inst).is_access_chain()) {
            let base = body.insts.operands(inst).iter().find_map(|operand| operand.value());
            roots.0[inst] = base.map(|base| roots.behind(base));
        }
        roots
    }

    fn behind(&self, pointer: Value) -> Value {
        pointer.inst().and_then(|inst| self.0[inst]).unwrap_or(pointer)
    }
}

/// A pointer to a descriptor or into a buffer has no LLVM value that would say all about it.
fn must_inline(module: &Module, func: Func) -> bool {
    let is_elusive = |ty: Type| {
        let is_bound = matches!(
            module.storage_class(ty),
            Some(
                StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer
            )
        );
        is_bound || types::is_elastic(module, module.pointee(ty).unwrap_or(ty))
    };
    let signature =
        module.signature(func).map_or(&[][..], |signature| module.globals.operands(signature.0));
    signature.iter().copied().filter_map(Operand::ty).any(is_elusive)
}

/// `base` advanced by LLVM's `getelementptr` over `ty`.
fn advance(b: &mut Builder<'_>, ty: Type, base: Value, indices: &[Value]) -> Result<Value> {
    if indices.iter().all(|&index| b.module.int_value(index) == Some(0)) {
        return Ok(base);
    }
    let mut operands = OperandList::from_slice(&[ty.into(), base.into()]);
    operands.extend(indices.iter().copied().map(Operand::Value));
    Ok(b.emit(Op::UntypedPtrAccessChainKHR, b.type_of(base)?, &operands))
}

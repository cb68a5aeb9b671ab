//! The inputs and outputs that HLSL can declare and Vulkan cannot have.

use rspv_ir::{
    Builder, BuiltIn, Decoration, Error, ForwardOptions, Global, Inst, Module, Op, OpExt, Operand,
    Operands, Position, Result, Rewrite, StorageClass, Type, TypeKind, operands,
};
use rustc_hash::FxHashMap;

/// Passes each boolean between stages as a 32-bit integer, as other HLSL compilers do. Runs before
/// logical addressing.
pub fn widen_booleans(module: &mut Module, _: &ForwardOptions) -> Result<()> {
    let mut widened = FxHashMap::default();
    for variable in module.roots.clone() {
        let Some(ty) = varying_type(module, variable) else { continue };
        match module.globals.decoration_word(variable, Decoration::BuiltIn).map(BuiltIn) {
            Some(BuiltIn::WorkgroupSize) => {
                return Err(refusal(module, variable, "the size of a workgroup as an input"));
            }
            None if module.is_bool(ty) => {
                let word = module.int_type(32);
                let wide = module.shaped_like(ty, word);
                module.globals.operands_mut(variable)[1] = wide.into();
                widened.insert(variable, (ty, wide));
            }
            None if holds_boolean(module, ty) => {
                return Err(refusal(
                    module,
                    variable,
                    "an array of booleans as an input or output",
                ));
            }
            _ => {}
        }
    }
    if widened.is_empty() {
        return Ok(());
    }
    let mut definitions = module.definitions().into_iter();
    definitions.try_for_each(|func| module.rewrite(func, |b, inst| convert(b, inst, &widened)))
}

/// What `variable` holds, if it is an input or an output.
fn varying_type(module: &Module, variable: Global) -> Option<Type> {
    match (module.globals.op(variable), module.globals.operands(variable)) {
        (Op::UntypedVariableKHR, &[Operand::Word(class), Operand::Type(ty), ..]) => {
            is_varying(StorageClass(class)).then_some(ty)
        }
        _ => None,
    }
}

/// Whether `ty` is an array of booleans, at any depth.
fn holds_boolean(module: &Module, mut ty: Type) -> bool {
    while module.type_op(ty) == Op::TypeArray
        && let Some(element) = module.member_type(ty, 0)
    {
        ty = element;
    }
    module.is_bool(ty)
}

fn refusal(module: &Module, variable: Global, what: &str) -> Error {
    let name = module.name_of(variable).unwrap_or_default();
    Error::unsupported(format!("Vulkan has no form for {what}."))
        .at(|| Position::Global(name.to_owned()))
}

/// Converts what a load or a store moves. `widened` has each variable's old type and its new one.
fn convert(
    b: &mut Builder<'_>,
    inst: Inst,
    widened: &FxHashMap<Global, (Type, Type)>,
) -> Result<Rewrite> {
    let old = b.func.insts.get(inst);
    let mut used = old.operands.iter().filter_map(|operand| operand.global());
    let Some((&variable, &(ty, wide))) = used.find_map(|global| widened.get_key_value(&global))
    else {
        return Ok(Rewrite::Keep);
    };
    let (one, zero) = (b.module.const_int(wide, 1), b.module.const_zero(wide));
    match old.op {
        Op::Load if old.ty == Some(ty) => {
            let number = b.emit(Op::Load, wide, &operands![variable]);
            b.compare(Op::INotEqual, number, zero).map(Rewrite::Replace)
        }
        Op::Store if b.type_of(old.operands.value(1)?)? == ty => {
            let number = b.select(old.operands.value(1)?, one, zero)?;
            b.effect(Op::Store, &operands![variable, number]);
            Ok(Rewrite::Remove)
        }
        op if op.is_debug_record() => Ok(Rewrite::Remove),
        _ => Err(refusal(b.module, variable, "a part of a boolean input or output")),
    }
}

/// Refuses two of an entry point's `variables` that start in the same component of one location.
/// Clang gives a matrix one location, however many it needs.
pub fn check_locations(module: &Module, variables: &[Global]) -> Result<()> {
    const SHARES: [Decoration; 3] =
        [Decoration::Component, Decoration::Index, Decoration::PerVertexKHR];
    let span = |&variable: &Global| {
        let globals = &module.globals;
        let start = u64::from(globals.decoration_word(variable, Decoration::Location)?);
        let pointer = globals.ty(variable)?;
        let class = module.storage_class(pointer).filter(|&class| is_varying(class))?;
        let end = start.saturating_add(locations(module, module.pointee(pointer)?));
        let is_alone = SHARES.iter().all(|&kind| globals.decoration(variable, kind).is_none());
        is_alone.then_some((class, start, end, variable))
    };
    let mut spans: Vec<_> = variables.iter().filter_map(span).collect();
    spans.sort_unstable();
    for pair in spans.windows(2) {
        if let &[(class, _, end, first), (next_class, start, _, second)] = pair
            && class == next_class
            && start < end
        {
            let name = module.name_of(first).unwrap_or_default();
            return Err(refusal(module, second, &format!("sharing location {start} with {name}")));
        }
    }
    Ok(())
}

/// How many locations `ty` takes at least. Recursion follows its nesting.
fn locations(module: &Module, ty: Type) -> u64 {
    match module.kind(ty) {
        TypeKind::Array { element, len } => {
            module.int_value(len).unwrap_or(1).saturating_mul(locations(module, element))
        }
        TypeKind::Matrix { column, columns } => u64::from(columns) * locations(module, column),
        TypeKind::Vector { len: 3.., .. } if module.scalar_width(ty) == Some(64) => 2,
        _ => 1,
    }
}

fn is_varying(class: StorageClass) -> bool {
    matches!(class, StorageClass::Input | StorageClass::Output)
}

//! In LLVM IR, instructions compute with specialisation constants. Where SPIR-V wants a constant,
//! such as a texel offset or a cluster's size, they become `OpSpecConstantOp` again.

use rspv_ir::entity::SecondaryMap;
use rspv_ir::{
    Builder, Class, Decoration, Error, Inst, Module, Op, Operand, OperandList, Operands, Ops,
    Result, Rewrite, Shader, Type, Value,
};
use rustc_hash::FxHashSet;

use crate::shared::formulas::plain_default;

/// Declares the specialisation constants that are listed and that no code asks for any longer.
pub fn declare_unused(module: &mut Module) -> Result<()> {
    let globals = &module.globals;
    let listed: Vec<_> =
        module.roots.extract_if(.., |root| globals.op(*root) == Shader::SpecId).collect();
    let mut declared = FxHashSet::default();
    for root in module.roots.clone() {
        if let Some(id) = module.globals.decoration_word(root, Decoration::SpecId) {
            declared.insert((u64::from(id), plain_default(module, root)));
        }
    }
    for root in listed {
        let operands = module.globals.operands(root);
        let (id, default) = (module.int_value(operands.value(0)?), operands.value(1)?);
        let ty = default.global().and_then(|default| module.globals.ty(default));
        let (Some(id), Some(ty), Some(bits)) = (id, ty, module.int_value(default)) else {
            return Err(Error::unsupported(
                "A node of !spirv.SpecConstants must hold an id and a scalar constant.",
            ));
        };
        if declared.insert((id, Some(default))) {
            module.add_spec_constant(id as u32, ty, bits);
        }
    }
    Ok(())
}

pub fn lower(module: &mut Module) -> Result<()> {
    if !module
        .roots
        .iter()
        .any(|&root| module.globals.decoration(root, Decoration::SpecId).is_some())
    {
        return Ok(());
    }
    for func in module.definitions() {
        let mut constants: SecondaryMap<Inst, Option<Value>> = SecondaryMap::new();
        module.rewrite(func, |b, inst| {
            let class = b.func.insts.op(inst).info().map(|info| info.class);
            if matches!(
                class,
                Some(Class::Image | Class::NonUniform | Class::Barrier | Class::Atomic)
            ) {
                for operand in b.func.insts.operands_mut(inst) {
                    *operand = operand
                        .inst()
                        .and_then(|used| constants[used])
                        .map_or(*operand, Operand::Value);
                }
            }
            constants[inst] = as_constant(b, inst, &constants);
            Ok(Rewrite::Keep)
        })?;
    }
    Ok(())
}

/// Whether no later pass would have to change a value of type `ty`.
fn is_plain(module: &Module, ty: Type) -> bool {
    (module.is_bool(ty) || module.is_int(ty) && module.scalar_width(ty) == Some(32))
        && module.vector_len(ty).is_none_or(|len| (2..=4).contains(&len))
}

/// The constant that `inst` computes, if a shader's `OpSpecConstantOp` can. One that stays unused
/// is not written.
fn as_constant(
    b: &mut Builder<'_>,
    inst: Inst,
    constants: &SecondaryMap<Inst, Option<Value>>,
) -> Option<Value> {
    let (op, ty) =
        (b.func.insts.op(inst), b.func.insts.ty(inst).filter(|&ty| is_plain(b.module, ty))?);
    let is_integer = matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::UDiv | Op::SDiv | Op::UMod)
        || Ops::INT_COMPARISONS.has(op)
        || Ops::BITWISE.has(op);
    let is_general = matches!(op, Op::CompositeExtract | Op::CompositeInsert | Op::VectorShuffle)
        || Ops::LOGIC.has(op);
    let mut operands = OperandList::from_slice(&[op.0.into()]);
    for &operand in b.func.insts.operands(inst) {
        operands.push(match operand {
            Operand::Value(value) => {
                b.type_of(value).ok().filter(|&ty| {
                    is_plain(b.module, ty) && (is_general || is_integer && b.module.is_int(ty))
                })?;
                value.inst().map_or(Some(value), |used| constants[used])?.into()
            }
            other => other,
        });
    }
    (is_integer || is_general)
        .then(|| b.module.intern(Op::SpecConstantOp, Some(ty), &operands).into())
}

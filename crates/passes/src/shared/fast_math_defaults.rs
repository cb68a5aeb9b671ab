//! `SPV_KHR_float_controls2` lets a kernel set default fast-math flags for each type. LLVM has flags
//! only on instructions, so these two steps keep the defaults from changing what any of them means.

use rspv_ir::{
    Class, Decoration, ExecutionMode, Extension, FPFastMathMode, ForwardOptions, Func, Function,
    Inst, InstSet, Mode, Module, Op, Operands, Ops, Result, ReverseOptions, Type, TypeKind,
    Version, operands,
};
use rustc_hash::FxHashMap;

/// What the `Fast` bit stands for, which may not be used together with a default.
const ALL_FLAGS: [FPFastMathMode; 7] = [
    FPFastMathMode::NotNaN,
    FPFastMathMode::NotInf,
    FPFastMathMode::NSZ,
    FPFastMathMode::AllowRecip,
    FPFastMathMode::AllowContract,
    FPFastMathMode::AllowReassoc,
    FPFastMathMode::AllowTransform,
];

/// The modes that may not stand beside a default.
const OLD_MODES: [ExecutionMode; 2] =
    [ExecutionMode::ContractionOff, ExecutionMode::SignedZeroInfNanPreserve];

/// The flags of each float type, for each kernel that has defaults.
fn defaults(module: &Module) -> FxHashMap<Func, Vec<(Type, u32)>> {
    let mut defaults: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for mode in &module.modes {
        let flags = mode.operands.value(1).ok().and_then(|flags| module.int_value(flags));
        if let (ExecutionMode::FPFastMathDefault, Ok(ty), Some(flags)) =
            (mode.kind, mode.operands.ty(0), flags)
        {
            defaults.entry(mode.func).or_default().push((ty, flags as u32));
        }
    }
    defaults
}

/// The float type whose default governs `inst`.
fn governing_type(module: &Module, body: &Function, inst: Inst) -> Option<Type> {
    let op = body.insts.op(inst);
    let computes = matches!(op.set(), InstSet::OpenCl | InstSet::Glsl)
        || op.info()?.class == Class::Arithmetic
        || Ops::FLOAT_COMPARISONS.has(op)
        || matches!(op, Op::Ordered | Op::Unordered);
    let first = body.type_of(module, body.insts.operands(inst).first()?.value()?)?;
    let first = match module.kind(first) {
        TypeKind::Matrix { column, .. } => column,
        _ => first,
    };
    (computes && module.is_float(first)).then(|| module.scalar_of(first))
}

/// Gives instructions the flags that `choose` answers, from their type and their own flags.
fn set_flags(module: &mut Module, func: Func, choose: impl Fn(Type, Option<u32>) -> Option<u32>) {
    let body = &module.functions[&func];
    let chosen = body.body().filter_map(|inst| {
        let own = body.insts.decoration_word(inst, Decoration::FPFastMathMode);
        Some((inst, choose(governing_type(module, body, inst)?, own)?))
    });
    for (inst, flags) in chosen.collect::<Vec<_>>() {
        let insts = &mut module.functions[&func].insts;
        insts.retain_decorations(inst, |decor| decor.kind != Decoration::FPFastMathMode);
        insts.decorate(inst, Decoration::FPFastMathMode, &operands![flags]);
    }
}

/// Says with defaults of no freedom what the modes that the extension deprecates said: `ContractionOff`
/// of every float type, and `SignedZeroInfNanPreserve` of those of one width.
fn replace_old_modes(module: &mut Module) {
    let old: Vec<Mode> =
        module.modes.iter().filter(|it| OLD_MODES.contains(&it.kind)).cloned().collect();
    if old.is_empty() {
        return;
    }
    let is_float = |&ty: &Type| matches!(module.kind(ty), TypeKind::Float { encoding: None, .. });
    let floats: Vec<Type> = module.globals.keys().map(Type).filter(is_float).collect();
    let (mut defaults, strict) = (defaults(module), module.const_u32(0));
    for Mode { func, operands, .. } in old {
        let width = operands.first().and_then(|width| width.word());
        let named: Vec<Type> = width.map(|width| module.float_type(width)).into_iter().collect();
        for &ty in if width.is_some() { &named } else { &floats } {
            let known = defaults.entry(func).or_default();
            if known.iter().all(|&(other, _)| other != ty) {
                known.push((ty, 0));
                let (kind, operands) =
                    (ExecutionMode::FPFastMathDefault, operands![ty, strict][..].into());
                module.modes.push(Mode { func, kind, operands });
            }
        }
    }
}

/// Towards SPIR-V: keeps strict instructions strict, and removes what may not stand beside a default.
pub fn override_defaults(module: &mut Module, options: &ForwardOptions) -> Result<()> {
    if module.may_choose(Extension::SPV_KHR_float_controls2, options)
        && module.max_version(options) >= Version::V1_2
    {
        replace_old_modes(module);
    }
    let defaults = defaults(module);
    // Without a default, a shader's instructions have every freedom.
    let is_all_loose =
        module.target.has_loose_floats && module.declares(rspv_ir::Capability::FloatControls2);
    if defaults.is_empty() && !is_all_loose {
        return Ok(());
    }
    module
        .modes
        .retain(|mode| !(OLD_MODES.contains(&mode.kind) && defaults.contains_key(&mode.func)));
    let loose = defaults.values().flatten().filter(|&&(_, flags)| flags != 0);
    let loose: rustc_hash::FxHashSet<Type> = loose.map(|&(ty, _)| ty).collect();
    let all = ALL_FLAGS.iter().fold(0, |all, flag| all | flag.0);
    for func in module.definitions() {
        set_flags(module, func, |ty, own| match own {
            Some(own) => FPFastMathMode(own).contains(FPFastMathMode::Fast).then_some(all),
            None => (is_all_loose || loose.contains(&ty)).then_some(0),
        });
    }
    Ok(())
}

/// Towards LLVM: puts a kernel's defaults on its instructions. Other functions get them only if
/// they are internal and all kernels agree, and otherwise stay strict.
pub fn apply_defaults(module: &mut Module, _: &ReverseOptions) -> Result<()> {
    let defaults = defaults(module);
    let has_loose_floats = module.target.has_loose_floats;
    let mut of_kernels = module.entry_points.iter().map(|entry| defaults.get(&entry.func));
    let first = of_kernels.next().flatten();
    let common = first.filter(|_| of_kernels.all(|other| other == first));
    for func in module.definitions() {
        let inherited = common.filter(|_| module.linkage(func).is_none());
        if let Some(flags) = defaults.get(&func).or(inherited) {
            let default = |ty| {
                flags
                    .iter()
                    .find(|entry| entry.0 == ty && (entry.1 != 0 || has_loose_floats))
                    .map(|entry| entry.1)
            };
            set_flags(module, func, |ty, own| default(ty).filter(|_| own.is_none()));
        }
    }
    Ok(())
}

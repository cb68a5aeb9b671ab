//! What a SPIR-V module must keep through a round trip: entry points with their modes and
//! parameters, exports with their initialisers, and the variables that a pipeline binds, and a
//! shader's specialisation constants and needs.

use std::collections::BTreeSet;

use rspv_ir::{
    Decoration, ExecutionMode, Global, LinkageType, Module, Op, Operand, Shader, StorageClass,
    Type, TypeKind, Version,
};
use rspv_passes::simplify;

use super::difference::Facts;
use super::names::Names;

/// The decorations that say where a variable or member is bound, and how it is fed.
const PLACES: &[Decoration] = &[
    Decoration::DescriptorSet,
    Decoration::Binding,
    Decoration::Location,
    Decoration::Component,
    Decoration::Index,
    Decoration::InputAttachmentIndex,
    Decoration::BuiltIn,
    Decoration::NoPerspective,
    Decoration::Centroid,
    Decoration::Sample,
];

/// What the shader `after` asks of a device and `before` did not, unless the options have lowered
/// its version: then extensions may stand in for what that lacks.
pub fn gained_needs(before: &Module, after: &Module, max_version: Version) -> Option<String> {
    let version = before.version.filter(|&it| before.is_shader() && it <= max_version)?;
    let changed = after.version.filter(|&now| now != version);
    let changed = changed.map(|now| format!("version {version} became {now}"));
    let capabilities = after.capabilities.iter().filter(|&&it| !before.declares(it));
    let extensions = after.extensions.iter().filter(|&it| !before.extensions.contains(it));
    let gained = changed
        .into_iter()
        .chain(capabilities.map(|it| format!("it gained the capability {it:?}")))
        .chain(extensions.map(|it| format!("it gained the extension {it}")));
    gained.reduce(|all, line| all + "\n" + &line)
}

/// The facts of `module` that a translation must keep. A builtin input that is unused may go.
pub fn required(mut module: Module) -> Facts {
    if module.is_shader() {
        simplify::remove_unused_functions(&mut module, |_, _| false);
    }
    let bodies = module.functions.values();
    let operands = bodies.flat_map(|body| body.body().flat_map(|inst| body.insts.operands(inst)));
    let used: BTreeSet<_> = operands.filter_map(|operand| operand.global()).collect();
    let is_builtin = |it| module.globals.decoration(it, Decoration::BuiltIn).is_some();
    let is_shown = |it: Global| {
        let class = module.globals.ty(it).and_then(|ty| module.storage_class(ty));
        module.globals.decoration(it, Decoration::Binding).is_some()
            || class.is_some_and(Shader::is_shown)
    };
    facts(&module, |variable| {
        used.contains(&variable) || is_shown(variable) && !is_builtin(variable)
    })
}

/// All facts of `module`.
pub fn offered(module: &Module) -> Facts {
    facts(module, |_| true)
}

fn facts(module: &Module, counts: impl Fn(Global) -> bool) -> Facts {
    let names = Names::new(module);
    let mut facts = Facts::new();
    for entry in &module.entry_points {
        let subject = format!("entry point {}", module.text(entry.name));
        let signature = module.signature(entry.func).map(|ty| names.of(ty.0)).unwrap_or_default();
        facts.insert(format!("{subject}: {:?} {signature}", entry.model));
        for mode in module.modes.iter().filter(|mode| mode.func == entry.func) {
            facts.extend(
                describe_mode(module, mode.kind, &mode.operands)
                    .map(|mode| format!("{subject}: {mode}")),
            );
        }
    }
    let entry_names: BTreeSet<_> = module.entry_points.iter().map(|entry| entry.name).collect();
    for global in module.globals.keys() {
        if module.is_shader() {
            facts.extend(counts(global).then(|| bound_variable(module, global)).flatten());
            facts.extend(spec_constant(module, global));
        } else if let Some((name, LinkageType::Export)) = module.linkage(global)
            // LLVM has one function for an entry point and an export of the same name.
            && !entry_names.contains(&name)
            // Other translators export their helpers, though no module imports one.
            && rspv_passes::intrinsic_behind(module.text(name)).is_none()
        {
            let subject = format!("export {}", module.text(name));
            facts.insert(format!("{subject}: is defined"));
            facts.extend(
                plain_initialiser(module, global)
                    .map(|value| format!("{subject}: holds {value:?}")),
            );
        }
    }
    facts
}

/// A mode's parameters may be literals or constants. One set by specialisation has no value yet.
fn describe_mode(module: &Module, kind: ExecutionMode, operands: &[Operand]) -> Option<String> {
    let number = |operand: &Operand| {
        operand.word().map(u64::from).or_else(|| module.int_value(operand.value()?))
    };
    let numbers: Option<Vec<_>> = operands.iter().map(number).collect();
    Some(format!("{} {:?}", format!("{kind:?}").trim_end_matches("Id"), numbers?))
}

fn spec_constant(module: &Module, constant: Global) -> Option<String> {
    let id = module.globals.decoration_word(constant, Decoration::SpecId)?;
    let width = module.scalar_width(module.globals.ty(constant)?)?;
    // A narrow constant's word repeats its sign, if its type has one.
    let words = module.globals.operands(constant).iter().filter_map(|word| word.word());
    let bits: Vec<_> = words.map(|word| word & u32::MAX >> (32 - width.clamp(1, 32))).collect();
    Some(format!("specialisation constant {id}: {:?} {bits:?}", module.globals.op(constant)))
}

/// The numbers other than zero in a variable's initialiser, if it is all plain numbers.
fn plain_initialiser(module: &Module, variable: Global) -> Option<Vec<u64>> {
    let position = match module.globals.op(variable) {
        Op::Variable => 1,
        Op::UntypedVariableKHR => 2,
        _ => return None,
    };
    let mut numbers = Vec::new();
    let mut pending = vec![module.globals.operands(variable).get(position)?.global()?];
    while let Some(part) = pending.pop() {
        match module.globals.op(part) {
            Op::ConstantComposite => pending.extend(
                module.globals.operands(part).iter().rev().filter_map(|part| part.global()),
            ),
            Op::ConstantNull | Op::Undef => numbers.push(0),
            _ => numbers.push(module.int_value(part.into())?),
        }
        rspv_ir::limits::EXPANSION.check(numbers.len()).ok()?;
    }
    numbers.retain(|&number| number != 0);
    Some(numbers)
}

fn bound_variable(module: &Module, variable: Global) -> Option<String> {
    let pointer =
        module.globals.ty(variable).filter(|_| module.globals.op(variable) == Op::Variable)?;
    let class = module.storage_class(pointer)?;
    let place = |&kind: &Decoration| match module.globals.decoration(variable, kind)? {
        [Operand::Word(0)] if matches!(kind, Decoration::Component | Decoration::Index) => None,
        [Operand::Word(number)] => Some(format!(" {kind:?} {number}")),
        _ => Some(format!(" {kind:?}")),
    };
    let places: String = PLACES.iter().filter_map(place).collect();
    let is_block = matches!(
        class,
        StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant
    );
    if is_block {
        let layout = member_offsets(module, module.pointee(pointer)?);
        Some(format!("block{places}: members at {layout:?}"))
    } else {
        (!places.is_empty()).then(|| format!("variable{places}: {class:?}"))
    }
}

/// The offsets at which something other than a struct or an array starts, in each first element.
fn member_offsets(module: &Module, block: Type) -> BTreeSet<u64> {
    let mut offsets = BTreeSet::new();
    let mut seen = BTreeSet::new();
    let mut pending = vec![(0, block)];
    while let Some((start, ty)) = pending.pop() {
        match module.kind(ty) {
            _ if !seen.insert((start, ty)) => {}
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element } => {
                pending.push((start, element))
            }
            TypeKind::Struct { .. } => {
                let placed = module
                    .globals
                    .decorations(ty.0)
                    .filter(|decor| decor.kind == Decoration::Offset);
                pending.extend(placed.filter_map(|decor| {
                    let offset = u64::from(decor.operands.first()?.word()?);
                    Some((start + offset, module.member_type(ty, decor.member?.into())?))
                }));
            }
            _ => drop(offsets.insert(start)),
        }
    }
    offsets
}

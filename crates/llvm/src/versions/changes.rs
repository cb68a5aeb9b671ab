//! Intrinsics whose names or arguments have changed, brought up to the model's forms and back down.

use rspv_ir::LlvmVersion;
use rustc_hash::FxHashMap;

use self::Change::*;
use super::attributes::Keyword;
use super::intrinsics::{Row, base_name, has_intrinsic, spelled};
use crate::fault::{Built, IllFormed, require};
use crate::model::AttributeData;
use crate::{AttributePlace, Module, Opcode, TypeId, Value, ValueId, ValueKind};

/// What an intrinsic was like before.
#[derive(Clone, Copy)]
enum Change {
    /// It had this name.
    Named(&'static str),
    /// Its name spelled only this many types.
    Suffixes(usize),
    /// Its first argument was a size, and its second could be any pointer.
    Sized,
    /// The `align` of this argument was an argument of its own, just after it.
    AlignmentOf(usize),
    /// A flag, which no producer set, came before its last argument. LLVM 20 has only the flag.
    Flagged,
    /// It had this name, and a negative last argument stood for the `right` one.
    Signed { name: &'static str, right: &'static str },
}

/// Each intrinsic, the release that made it what it is, and what it was before.
const CHANGES: &[(&str, u32, Change)] = &[
    ("llvm.vector.extract", 15, Named("llvm.experimental.vector.extract")),
    ("llvm.vector.insert", 15, Named("llvm.experimental.vector.insert")),
    ("llvm.get.rounding", 16, Named("llvm.flt.rounds")),
    ("llvm.annotation", 16, Suffixes(1)),
    ("llvm.ptr.annotation", 16, Suffixes(1)),
    ("llvm.var.annotation", 16, Suffixes(0)),
    ("llvm.stacksave", 18, Suffixes(0)),
    ("llvm.stackrestore", 18, Suffixes(0)),
    ("llvm.va_copy", 19, Suffixes(0)),
    ("llvm.va_end", 19, Suffixes(0)),
    ("llvm.va_start", 19, Suffixes(0)),
    ("llvm.vector.deinterleave2", 19, Named("llvm.experimental.vector.deinterleave2")),
    ("llvm.vector.interleave2", 19, Named("llvm.experimental.vector.interleave2")),
    ("llvm.vector.reverse", 19, Named("llvm.experimental.vector.reverse")),
    (
        "llvm.vector.splice.left",
        19,
        Signed { name: "llvm.experimental.vector.splice", right: RIGHT },
    ),
    ("llvm.stepvector", 20, Named("llvm.experimental.stepvector")),
    ("llvm.lifetime.end", 22, Sized),
    ("llvm.lifetime.start", 22, Sized),
    ("llvm.masked.gather", 22, AlignmentOf(0)),
    ("llvm.masked.load", 22, AlignmentOf(0)),
    ("llvm.masked.scatter", 22, AlignmentOf(1)),
    ("llvm.masked.store", 22, AlignmentOf(1)),
    ("llvm.spv.resource.handlefrombinding", 22, Flagged),
    ("llvm.spv.resource.handlefromimplicitbinding", 22, Flagged),
    ("llvm.vector.partial.reduce.add", 22, Named("llvm.experimental.vector.partial.reduce.add")),
    ("llvm.vector.splice.left", 22, Signed { name: "llvm.vector.splice", right: RIGHT }),
];

/// The place of the flag of [`Change::Flagged`].
const FLAG: usize = 4;
const RIGHT: &str = "llvm.vector.splice.right";

type Changed = (&'static str, Change);

/// The change that `function` is from before, as its name and type show.
fn outdated(function: Value<'_>) -> Option<Changed> {
    let name = Some(function.name()).filter(|name| name.starts_with("llvm."))?;
    let (base, ty) = (base_name(name), function.inner_type()?);
    let is_old = |&&(new, _, change): &&(&str, u32, Change)| match change {
        Named(old) | Signed { name: old, .. } => {
            base.is_none()
                && name
                    .strip_prefix(old)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        }
        Suffixes(_) => false,
        Flagged => {
            let flag = ty.signature().and_then(|(_, mut parameters)| parameters.nth(FLAG));
            base == Some(new) && flag.is_some_and(|flag| flag.int_width() == 1)
        }
        Sized | AlignmentOf(_) => {
            base == Some(new) && Row::of(name).and_then(|row| row.free_types(ty)).is_none()
        }
    };
    CHANGES.iter().find(is_old).map(|&(new, _, change)| (new, change))
}

/// Gives every intrinsic its newest form.
pub(crate) fn upgrade(module: &mut Module) -> Built<()> {
    rewrite_calls(module, outdated, |module, call, (mut name, change), arguments| {
        let missing = IllFormed("an intrinsic lacks an argument");
        let number =
            |id: Option<&ValueId>| id.and_then(|&id| module.view(id).as_i64()).ok_or(missing);
        match change {
            Named(_) | Suffixes(_) => {}
            Flagged => {
                require(number(arguments.get(FLAG))? == 0, "a binding is flagged as non-uniform")?;
                arguments.remove(FLAG);
                shift_attributes(module, call, |_| None);
                if arguments.len() == FLAG {
                    arguments.push(module.pointer_type(0).and_then(|ty| module.null(ty))?);
                }
            }
            Sized => {
                let pointer =
                    module.view(*arguments.get(1).ok_or(missing)?).without_pointer_casts();
                let (is_alloca, id, ty) =
                    (pointer.opcode() == Some(Opcode::Alloca), pointer.id, pointer.ty().id);
                // Only a whole variable has a lifetime now, and a marker on poison does nothing.
                *arguments = vec![if is_alloca { id } else { module.poison(ty)? }];
                shift_attributes(module, call, |_| None);
            }
            AlignmentOf(pointer) => {
                let bytes = number(arguments.get(pointer + 1))?.max(1).cast_unsigned();
                arguments.remove(pointer + 1);
                let at = pointer as u32;
                shift_attributes(module, call, |index| {
                    (index != at + 1).then(|| index - u32::from(index > at))
                });
                if let Some(list) = module.attributes_mut(call) {
                    list.insert(
                        AttributePlace::Parameter(at),
                        AttributeData::Number(Keyword::ALIGN, bytes),
                    );
                }
            }
            Signed { right, .. } => {
                let offset = number(arguments.get(2))?;
                arguments[2] = module.int(32, offset.unsigned_abs())?;
                name = if offset < 0 { right } else { name };
            }
        }
        let ty = type_of_call(module, call, arguments)?;
        module.intrinsic(name, ty)
    })
}

/// Gives every intrinsic the form that `version` has.
pub(crate) fn downgrade(module: &mut Module, version: LlvmVersion) -> Built<()> {
    if version < super::since::DEBUG_RECORDS {
        declare_debug_functions(module)?;
    }
    let too_new = |function: Value<'_>| {
        let name = function.intrinsic_name()?;
        let own = |change| matches!(change, Signed { right, .. } if right == name);
        let row = CHANGES
            .iter()
            .find(|&&(new, since, change)| version.0 < since && (new == name || own(change)))?;
        let is_known = !matches!(row.2, Flagged) || has_intrinsic(name, version);
        is_known.then_some((if own(row.2) { RIGHT } else { row.0 }, row.2))
    };
    rewrite_calls(module, too_new, |module, call, (name, change), arguments| {
        let old_name = {
            let ty = module.view(call).inner_type();
            let free =
                Row::of(name).zip(ty).and_then(|(row, ty)| row.free_types(ty)).unwrap_or_default();
            match change {
                Named(old) | Signed { name: old, .. } => spelled(old, &free),
                Suffixes(count) => spelled(name, &free[..count.min(free.len())]),
                Sized | AlignmentOf(_) | Flagged => spelled(name, &free),
            }
        };
        match change {
            Sized => {
                arguments.insert(0, module.int(64, u64::MAX)?);
                shift_attributes(module, call, |index| Some(index + 1));
            }
            AlignmentOf(pointer) => {
                let at = pointer as u32;
                let align =
                    module.view(call).attributes(AttributePlace::Parameter(at)).get("align");
                arguments.insert(pointer + 1, module.int(32, align.map_or(1, |it| it.int()))?);
                shift_attributes(module, call, |index| {
                    (index != at).then(|| index + u32::from(index > at))
                });
            }
            Flagged => {
                arguments.insert(FLAG.min(arguments.len()), module.int(1, 0)?);
                arguments.truncate(FLAG + 1 + usize::from(version >= super::since::NAMED_BINDINGS));
                shift_attributes(module, call, |_| None);
            }
            Signed { right, .. } if name == right => {
                let offset = module.view(arguments[2]).as_u64();
                let offset = offset.ok_or(IllFormed("an older LLVM splices only by a constant"))?;
                arguments[2] = module.int(32, offset.wrapping_neg())?;
            }
            Named(_) | Suffixes(_) | Signed { .. } => {}
        }
        let ty = type_of_call(module, call, arguments)?;
        module.declared(&old_name, ty)
    })
}

/// What older releases call in place of a record of a value, and of one of an address.
pub(crate) const DEBUG_FUNCTIONS: [&str; 2] = ["llvm.dbg.value", "llvm.dbg.declare"];

fn declare_debug_functions(module: &mut Module) -> Built<()> {
    for (name, is_address) in DEBUG_FUNCTIONS.into_iter().zip([false, true]) {
        if module.metadata.records.iter().any(|record| record.is_address == is_address) {
            let metadata = module.plain_type(crate::TypeKind::Metadata)?;
            let ty = module.function_type(module.void_type(), &[metadata; 3], false)?;
            module.declared(name, ty)?;
        }
    }
    Ok(())
}

/// Whether an older LLVM has the intrinsic `name` in another form.
pub(crate) fn has_changed(name: &str) -> bool {
    CHANGES.iter().any(|row| row.0 == name) || name == RIGHT
}

/// Retires each function that `pick` gives a change for. `rewrite` then changes the arguments of each
/// of its calls, and gives the new callee.
fn rewrite_calls(
    module: &mut Module,
    pick: impl Fn(Value<'_>) -> Option<Changed>,
    rewrite: impl Fn(&mut Module, ValueId, Changed, &mut Vec<ValueId>) -> Built<ValueId>,
) -> Built<()> {
    let declarations = module.functions().filter(|function| function.is_declaration());
    let changed: FxHashMap<_, _> = declarations.filter_map(|it| Some((it.id, pick(it)?))).collect();
    if changed.is_empty() {
        return Ok(());
    }
    changed
        .keys()
        .for_each(|&function| module.values.entry_mut(function).kind = ValueKind::Retired);
    for call in (0..module.local_count()).map(ValueId::local) {
        let Some(&change) = module.view(call).callee().and_then(|it| changed.get(&it.id)) else {
            continue;
        };
        let mut operands = module.view(call).arguments().ids().to_vec();
        let callee = rewrite(module, call, change, &mut operands)?;
        operands.push(callee);
        let index = module.values.entry(call).extra as usize;
        module.calls[index].ty = module.symbol_mut(callee)?.ty;
        module.has_checked_operations = false;
        module.values.entry_mut(call).operands = module.values.operands.add(operands);
    }
    Ok(())
}

fn type_of_call(module: &mut Module, call: ValueId, arguments: &[ValueId]) -> Built<TypeId> {
    let parameters: Vec<_> = module.list(arguments).map(|argument| argument.ty().id).collect();
    module.function_type(module.view(call).ty().id, &parameters, false)
}

fn shift_attributes(module: &mut Module, call: ValueId, new: impl Fn(u32) -> Option<u32>) {
    if let Some(list) = module.attributes_mut(call).filter(|list| !list.groups().is_empty()) {
        list.move_parameters(new);
    }
}

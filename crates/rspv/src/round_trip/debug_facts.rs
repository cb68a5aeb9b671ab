//! What a debugger must still show after a round trip: functions and variables with their lines,
//! the types of the variables, and the lines at which functions return.

use rspv_ir::debug::dwarf::tag;
use rspv_ir::debug::{Field, Kind};
use rspv_llvm::debug::Item;
use rspv_llvm::{Metadata, Module, Opcode, Value};
use std::collections::HashSet;

use super::difference::Facts;

/// How many pointers, arrays, qualifiers and typedefs are followed from a variable.
const MAX_TYPE_DEPTH: usize = 32;

pub fn of(module: Module<'_>) -> Facts {
    let mut facts = Facts::new();
    let mut named = HashSet::new();
    for unit in module.named_metadata("llvm.dbg.cu") {
        named.extend(list(unit, Field::Globals).filter_map(|placed| node(placed, Field::Entity)));
    }
    for function in module.functions().filter(|function| !function.is_declaration()) {
        if let Some(subprogram) = function.metadata(module.metadata_kind("dbg")) {
            named.extend(list(subprogram, Field::Elements).chain([subprogram]));
            let subject = subject(subprogram).unwrap_or_default();
            facts.extend(
                return_lines(function).map(|line| format!("{subject}: returns at line {line}")),
            );
        }
        let instructions = function.blocks().flat_map(|block| block.instructions());
        named.extend(instructions.flat_map(Value::debug_site).filter_map(|record| record.variable));
    }
    for (entity, subject) in named.into_iter().filter_map(|entity| Some((entity, subject(entity)?)))
    {
        facts.extend(type_facts(entity).into_iter().map(|fact| format!("{subject}: {fact}")));
        facts.insert(subject);
    }
    facts
}

fn field(of: Metadata<'_>, wanted: Field) -> Option<Item<'_, '_>> {
    of.describe().1.find(|(field, _)| *field == wanted).map(|(_, item)| item)
}

fn node(of: Metadata<'_>, wanted: Field) -> Option<Metadata<'_>> {
    let Item::Node(node) = field(of, wanted)? else {
        return None;
    };
    Some(node)
}

fn list(of: Metadata<'_>, wanted: Field) -> impl Iterator<Item = Metadata<'_>> {
    let items = if let Some(Item::List(items)) = field(of, wanted) { items } else { &[] };
    items.iter().flatten().copied()
}

fn number(of: Metadata<'_>, wanted: Field) -> u64 {
    if let Some(Item::Number(number)) = field(of, wanted) { number } else { 0 }
}

fn name(of: Metadata<'_>) -> Option<String> {
    let Item::Text(name) = field(of, Field::Name)? else {
        return None;
    };
    Some(name.into_owned())
}

fn subject(entity: Metadata<'_>) -> Option<String> {
    let kind = match entity.describe().0 {
        Kind::Function => "function",
        Kind::Local | Kind::Global => "variable",
        _ => return None,
    };
    Some(format!("{kind} {} at line {}", name(entity)?, number(entity, Field::Line)))
}

/// The lines of the returns that something leads to. No pass moves or merges those.
fn return_lines(function: Value<'_>) -> impl Iterator<Item = u32> {
    let live = function
        .blocks()
        .enumerate()
        .filter(|(index, block)| *index == 0 || block.as_value().users().next().is_some());
    live.filter_map(|(_, block)| block.terminator())
        .filter(|last| last.opcode() == Some(Opcode::Ret))
        .filter_map(|last| Some(last.debug_site().location?.place().line))
}

/// The typedef that a variable is declared with, the type at the bottom, and the members of that.
/// Typedefs of typedefs may be skipped on the way.
fn type_facts(variable: Metadata<'_>) -> Vec<String> {
    let chain = std::iter::successors(node(variable, Field::Type), |&ty| node(ty, Field::Type));
    let chain: Vec<_> = chain.take(MAX_TYPE_DEPTH).collect();
    let declared = chain.first().filter(|&&ty| number(ty, Field::Tag) == tag::TYPEDEF);
    let bottom = chain
        .last()
        .filter(|_| chain.len() < MAX_TYPE_DEPTH)
        .filter(|ty| matches!(ty.describe().0, Kind::Basic | Kind::Composite));
    let names =
        declared.into_iter().chain(bottom).filter_map(|&ty| Some(format!("is {}", name(ty)?)));
    let elements = bottom.into_iter().flat_map(|&ty| list(ty, Field::Elements));
    let members =
        elements.filter(|element| matches!(element.describe().0, Kind::Derived | Kind::Enumerator));
    names
        .chain(members.filter_map(|member| {
            Some(format!("has {} at bit {}", name(member)?, number(member, Field::Offset)))
        }))
        .collect()
}

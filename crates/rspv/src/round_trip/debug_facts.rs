//! What a debugger must still show after a round trip: functions and variables with their lines,
//! the types of the variables, and the lines at which functions return.

use rspv_ir::debug::dwarf::tag;
use rspv_ir::debug::{Field, Kind};
use rspv_llvm::debug::Item;
use rspv_llvm::{Metadata, MetadataKind, Module, Opcode, Value};
use std::collections::HashSet;

use super::difference::Facts;

/// How many pointers, arrays, qualifiers and typedefs are followed from a variable.
const MAX_TYPE_DEPTH: usize = 32;

pub fn of(module: &Module) -> Facts {
    let mut facts = Facts::new();
    let mut named = HashSet::new();
    for unit in module.named_metadata("llvm.dbg.cu") {
        named.extend(list(unit, Field::Globals).filter_map(|placed| placed.node_in(Field::Entity)));
    }
    for function in module.functions().filter(|function| !function.is_declaration()) {
        if let Some(subprogram) = function.metadata(MetadataKind::DEBUG) {
            named.extend(list(subprogram, Field::Elements).chain([subprogram]));
            let subject = subject(subprogram).unwrap_or_default();
            facts.extend(
                return_lines(function).map(|line| format!("{subject}: returns at line {line}")),
            );
        }
        let records = function.instructions().flat_map(Value::debug_records);
        named.extend(records.map(|record| module.view(record.variable)));
    }
    for (entity, subject) in named.into_iter().filter_map(|entity| Some((entity, subject(entity)?)))
    {
        facts.extend(type_facts(entity).into_iter().map(|fact| format!("{subject}: {fact}")));
        facts.insert(subject);
    }
    facts
}

fn list(of: Metadata<'_>, wanted: Field) -> impl Iterator<Item = Metadata<'_>> {
    let list = if let Some(Item::List(list)) = of.item(wanted) { Some(list) } else { None };
    list.into_iter().flat_map(Metadata::operands).flatten()
}

fn name(of: Metadata<'_>) -> Option<&str> {
    if let Item::Text(name) = of.item(Field::Name)? { Some(name) } else { None }
}

fn subject(entity: Metadata<'_>) -> Option<String> {
    let kind = match entity.debug_kind() {
        Kind::Function => "function",
        Kind::Local | Kind::Global => "variable",
        _ => return None,
    };
    Some(format!("{kind} {} at line {}", name(entity)?, entity.number_in(Field::Line)))
}

/// The lines of the returns that something leads to. No pass moves or merges those.
fn return_lines(function: Value<'_>) -> impl Iterator<Item = u32> {
    let targets: HashSet<_> = function.blocks().flat_map(|block| block.successors()).collect();
    let live = function
        .blocks()
        .enumerate()
        .filter(move |(index, block)| *index == 0 || targets.contains(block));
    live.filter_map(|(_, block)| block.terminator())
        .filter(|last| last.opcode() == Some(Opcode::Ret))
        .filter_map(|last| Some(last.place()?.line))
}

/// The typedef that a variable is declared with, the type at the bottom, and the members of that.
/// Typedefs of typedefs may be skipped on the way.
fn type_facts(variable: Metadata<'_>) -> Vec<String> {
    let chain = std::iter::successors(variable.node_in(Field::Type), |&ty| ty.node_in(Field::Type));
    let chain: Vec<_> = chain.take(MAX_TYPE_DEPTH).collect();
    let declared = chain.first().filter(|&&ty| ty.number_in(Field::Tag) == tag::TYPEDEF);
    let bottom = chain
        .last()
        .filter(|_| chain.len() < MAX_TYPE_DEPTH)
        .filter(|ty| matches!(ty.debug_kind(), Kind::Basic | Kind::Composite));
    let names =
        declared.into_iter().chain(bottom).filter_map(|&ty| Some(format!("is {}", name(ty)?)));
    let elements = bottom.into_iter().flat_map(|&ty| list(ty, Field::Elements));
    let members =
        elements.filter(|element| matches!(element.debug_kind(), Kind::Derived | Kind::Enumerator));
    names
        .chain(members.filter_map(|member| {
            Some(format!("has {} at bit {}", name(member)?, member.number_in(Field::Offset)))
        }))
        .collect()
}

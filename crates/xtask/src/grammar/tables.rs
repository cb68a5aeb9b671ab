//! Prints the tables. Rows refer to shared pools by offset, so loading them needs no relocation.

use super::constants::camel_case;
use super::model::{Entry, Family, Grammar};
use anyhow::Result;
use std::collections::BTreeMap;
use std::fmt::Write;

const PRELUDE: &str = "\
use crate::operand::{OperandKind as K, many, one, optional};
use crate::table::{EnumRow, SetRow, Span as S, enumerant, needs, op};
use crate::{Capability, Class as C, Enumerant, Extension, OpInfo, OperandInfo};
";

/// A list in which each distinct run of items is stored once.
#[derive(Default)]
struct Pool {
    items: Vec<String>,
}

impl Pool {
    fn span(&mut self, run: Vec<String>) -> String {
        if run.is_empty() {
            return "S(0, 0)".to_owned();
        }
        let length = run.len();
        let start =
            self.items.windows(length).position(|known| known == run).unwrap_or_else(|| {
                self.items.extend(run);
                self.items.len() - length
            });
        format!("S({start}, {length})")
    }
}

#[derive(Default)]
struct Pools {
    names: Vec<String>,
    name_offsets: BTreeMap<String, usize>,
    names_length: usize,
    operands: Pool,
    capabilities: Pool,
    extensions: Pool,
}

impl Pools {
    fn name(&mut self, name: &str) -> String {
        let start = self.name_offsets.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names_length += name.len();
            self.names_length - name.len()
        });
        format!("S({start}, {})", name.len())
    }

    /// The columns that instructions and enumerants share.
    fn columns(&mut self, entry: &Entry) -> String {
        let name = self.name(&entry.name);
        let legacy = self.name(entry.legacy.as_ref().unwrap_or(&entry.name));
        let operands = self.operands.span(entry.operands.iter().filter_map(operand).collect());
        let qualify = |prefix, names: &[String]| {
            names.iter().map(|name| format!("{prefix}::{name}")).collect()
        };
        let capabilities = self.capabilities.span(qualify("Capability", &entry.capabilities));
        let extensions = self.extensions.span(qualify("Extension", &entry.extensions));
        let version = entry.version;
        format!("{name}, {legacy}, {operands}, needs({capabilities}, {extensions}, {version:?})")
    }

    /// Appends every name of `family`, sorted, to `index`, and returns where they stand.
    fn index_names(&mut self, family: &Family, index: &mut Vec<String>) -> String {
        let names =
            family.entries.iter().flat_map(|entry| entry.names().map(|name| (name, entry.value)));
        let sorted: BTreeMap<_, _> = names.collect();
        let start = index.len();
        index.extend(sorted.iter().map(|(name, value)| format!("({}, {value})", self.name(name))));
        format!("S({start}, {})", sorted.len())
    }
}

fn operand((kind, quantifier): &(String, String)) -> Option<String> {
    let kind = match kind.as_str() {
        "IdResult" | "IdResultType" => return None,
        _ if ["Id", "Literal", "Pair"].iter().any(|prefix| kind.starts_with(prefix)) => {
            format!("K::{kind}")
        }
        _ => format!("K::Enum(crate::{kind}::KIND)"),
    };
    let count = match quantifier.as_str() {
        "?" => "optional",
        "*" => "many",
        _ => "one",
    };
    Some(format!("{count}({kind})"))
}

fn op_rows(grammar: &Grammar, pools: &mut Pools) -> Vec<String> {
    let mut rows = Vec::new();
    for (index, set) in grammar.sets.iter().enumerate() {
        for entry in &set.entries {
            let has = |kind| index > 0 || entry.operands.iter().any(|operand| operand.0 == kind);
            let (has_type, has_result) = (has("IdResultType"), has("IdResult"));
            let class = if index > 0 {
                "Extended".to_owned()
            } else if entry.name.starts_with("Type") {
                "TypeDeclaration".to_owned()
            } else {
                camel_case(&entry.class)
            };
            let (op, name) = ((index as u32) << 16 | entry.value, &entry.name);
            let columns = pools.columns(entry);
            rows.push(format!(
                "/* {name} */ op({op}, C::{class}, [{has_type}, {has_result}], {columns})"
            ));
        }
    }
    rows
}

pub fn all(grammar: &Grammar) -> Result<String> {
    let mut pools = Pools::default();
    let ops = op_rows(grammar, &mut pools);
    let (mut by_name, mut sets, mut slots) = (Vec::new(), Vec::new(), 0);
    for set in &grammar.sets {
        let (import, names) = (pools.name(&set.import), pools.index_names(set, &mut by_name));
        let length = set.entries.last().map_or(0, |entry| entry.value + 1);
        sets.push(format!(
            "SetRow {{ import: {import}, names: {names}, slots: S({slots}, {length}) }}"
        ));
        slots += length;
    }
    let (mut enums, mut enumerants) = (Vec::new(), Vec::new());
    for family in &grammar.enums {
        let (name, names) = (pools.name(&family.name), pools.index_names(family, &mut by_name));
        let (rows, is_mask) =
            (format!("S({}, {})", enumerants.len(), family.entries.len()), family.is_mask);
        enums.push(format!(
            "EnumRow {{ name: {name}, names: {names}, enumerants: {rows}, is_mask: {is_mask} }}"
        ));
        for entry in &family.entries {
            enumerants.push(format!(
                "/* {} */ enumerant({}, {})",
                entry.name,
                entry.value,
                pools.columns(entry)
            ));
        }
    }
    let extensions: Vec<_> = grammar.extensions.iter().map(|name| pools.name(name)).collect();
    let aliases = grammar.extension_aliases.iter();
    let aliases: Vec<_> = aliases
        .map(|(alias, name)| format!("({}, Extension::{name})", pools.name(alias)))
        .collect();

    let mut out = format!("{PRELUDE}\npub const SLOT_COUNT: usize = {slots};\n");
    for (name, item, rows) in [
        ("SETS", "SetRow", &sets),
        ("OPS", "OpInfo", &ops),
        ("ENUMS", "EnumRow", &enums),
        ("ENUMERANTS", "Enumerant", &enumerants),
        ("EXTENSION_NAMES", "S", &extensions),
        ("EXTENSION_ALIASES", "(S, Extension)", &aliases),
        ("BY_NAME", "(S, u32)", &by_name),
        ("OPERANDS", "OperandInfo", &pools.operands.items),
        ("CAPABILITIES", "Capability", &pools.capabilities.items),
        ("EXTENSIONS", "Extension", &pools.extensions.items),
    ] {
        writeln!(
            out,
            "\npub static {name}: [{item}; {}] = [\n{}];",
            rows.len(),
            lines(rows, ", ", "")
        )?;
    }
    writeln!(out, "\npub static NAMES: &str = \"\\\n{}\";", lines(&pools.names, "", "\\"))?;
    Ok(out)
}

/// Fills indented lines with `items`, each followed by `separator`, and ends each line with `end`.
fn lines(items: &[String], separator: &str, end: &str) -> String {
    let mut lines = vec![String::new()];
    for item in items {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + item.len() < 110 => {
                *line += &format!("{item}{separator}")
            }
            _ => lines.push(format!("{item}{separator}")),
        }
    }
    lines.iter().map(|line| format!("    {}{end}\n", line.trim_end())).collect()
}

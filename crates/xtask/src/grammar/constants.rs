//! Prints the named constants of instructions, enumerants and extensions.

use super::model::Grammar;
use anyhow::Result;
use std::collections::BTreeSet;
use std::fmt::Write;

/// `fast_length` as `FastLength`. Names that are in camel case already stay as they are.
pub fn camel_case(name: &str) -> String {
    let capitalise = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split(['_', '-', '@']).filter(|word| !word.is_empty()).map(capitalise).collect()
}

pub fn ops(grammar: &Grammar) -> Result<String> {
    let mut out = String::from("use crate::{InstSet, Op};\n\nimpl InstSet {\n");
    for (index, set) in grammar.sets.iter().enumerate() {
        writeln!(out, "    pub const {}: Self = Self({index});", set.name)?;
    }
    out.push_str("}\n");
    for (index, set) in grammar.sets.iter().enumerate() {
        let name = &set.name;
        if index == 0 {
            out.push_str("\nimpl Op {\n");
        } else {
            writeln!(out, "\n/// The instructions of `{}`.\npub struct {name};", set.import)?;
            writeln!(out, "impl {name} {{")?;
        }
        for entry in &set.entries {
            let op = (index as u32) << 16 | entry.value;
            let spell = |name: &String| {
                if index == 0 { name.clone() } else { camel_case(name) }
            };
            for constant in entry.names().map(spell).collect::<BTreeSet<_>>() {
                writeln!(out, "    pub const {constant}: Op = Op({op});")?;
            }
        }
        out.push_str("}\n");
    }
    Ok(out)
}

pub fn enums(grammar: &Grammar) -> Result<String> {
    let mut out = String::from("use crate::Extension;\n");
    for (index, family) in grammar.enums.iter().enumerate() {
        let (name, shape) = (&family.name, if family.is_mask { "mask" } else { "enumeration" });
        writeln!(out, "\ncrate::enums::{shape}!({name}, {index});\nimpl {name} {{")?;
        for entry in &family.entries {
            for constant in entry.names() {
                let prefix =
                    if constant.starts_with(|c: char| c.is_ascii_digit()) { name } else { "" };
                writeln!(out, "    pub const {prefix}{constant}: Self = Self({});", entry.value)?;
            }
        }
        out.push_str("}\n");
    }
    out.push_str("\nimpl Extension {\n");
    for (index, name) in grammar.extensions.iter().enumerate() {
        writeln!(out, "    pub const {name}: Self = Self({index});")?;
    }
    out.push_str("}\n");
    Ok(out)
}

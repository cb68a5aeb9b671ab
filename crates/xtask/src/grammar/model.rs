//! The Khronos JSON files and our overlay, merged into one model.
//!
//! The overlay has the shape of the Khronos files. An entry whose name is already known adds to
//! that entry; `legacy` gives the name llvm-spirv uses where it is not the specification's.

use anyhow::{Context, Result};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// An instruction or an enumerant.
#[derive(Default)]
pub struct Entry {
    pub name: String,
    pub legacy: Option<String>,
    pub aliases: Vec<String>,
    pub value: u32,
    pub class: String,
    /// Kind and quantifier (empty, `?` or `*`) of each operand.
    pub operands: Vec<(String, String)>,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
    /// The minor number of the first version whose core has it.
    pub version: Option<u8>,
}

/// An instruction set, or an enumeration.
pub struct Family {
    /// The name in Rust.
    pub name: String,
    /// The name that `OpExtInstImport` gives a set.
    pub import: String,
    pub is_mask: bool,
    /// Sorted by value.
    pub entries: Vec<Entry>,
}

pub struct Grammar {
    pub sets: Vec<Family>,
    pub enums: Vec<Family>,
    pub extensions: BTreeSet<String>,
    /// Other names of extensions, and the name each stands for.
    pub extension_aliases: BTreeMap<String, String>,
}

impl Grammar {
    pub fn load(headers: &Path) -> Result<Self> {
        let overlay: Value = serde_json::from_str(include_str!("overlay.json"))?;
        let (mut sets, mut enums) = (Vec::new(), Vec::new());
        for set in list(&overlay["sets"]) {
            let khronos = match set["file"].as_str() {
                Some(file) => read_json(&headers.join(format!("{file}.grammar.json")))?,
                None => Value::Null,
            };
            let mut family = Family::new(text(&set["name"]));
            family.import = text(&set["import"]);
            for source in [&khronos, set] {
                family.merge(&source["instructions"])?;
                merge_enums(&mut enums, &source["operand_kinds"])?;
            }
            sets.push(family);
        }
        let mut grammar = Grammar {
            sets,
            enums,
            extensions: texts(&overlay["extensions"]).collect(),
            extension_aliases: BTreeMap::new(),
        };
        for (alias, name) in overlay["extension_aliases"].as_object().into_iter().flatten() {
            grammar.extension_aliases.insert(alias.clone(), text(name));
        }
        grammar.collect_extensions();
        Ok(grammar)
    }

    /// Intel's FPGA extensions were renamed for Altera. Drivers know the first names, so those stay.
    fn collect_extensions(&mut self) {
        let families = self.sets.iter_mut().chain(&mut self.enums);
        for entry in families.flat_map(|family| &mut family.entries) {
            for extension in &mut entry.extensions {
                if let Some(rest) = extension.strip_prefix("SPV_ALTERA_") {
                    let first_name = format!("SPV_INTEL_{rest}");
                    let alias = std::mem::replace(extension, first_name.clone());
                    self.extension_aliases.insert(alias, first_name);
                }
                self.extensions.insert(extension.clone());
            }
            entry.extensions.dedup();
        }
    }
}

impl Family {
    fn new(name: String) -> Self {
        Family { name, import: String::new(), is_mask: false, entries: Vec::new() }
    }

    fn merge(&mut self, entries: &Value) -> Result<()> {
        for json in list(entries) {
            let name = entry_name(json.get("opname").unwrap_or(&json["enumerant"]), json);
            match self.entries.iter_mut().find(|entry| entry.names().any(|known| *known == name)) {
                // The debug sets each define the same enumerations; the first definition holds.
                Some(_) if json.get("value").is_some() => {}
                Some(entry) => entry.extend(json),
                None => self.entries.push(Entry::parse(name, json)?),
            }
        }
        self.entries.sort_by_key(|entry| entry.value);
        self.alias_legacy_names();
        Ok(())
    }

    /// Makes each legacy name an alias too, unless the specification has given it to another.
    fn alias_legacy_names(&mut self) {
        let taken: BTreeSet<String> = self.entries.iter().flat_map(Entry::names).cloned().collect();
        for entry in &mut self.entries {
            entry.aliases.extend(entry.legacy.clone().filter(|name| !taken.contains(name)));
        }
    }
}

impl Entry {
    fn parse(name: String, json: &Value) -> Result<Self> {
        let value = json.get("opcode").unwrap_or(&json["value"]);
        let value = match value.as_str() {
            Some(digits) => match digits.strip_prefix("0x") {
                Some(hex) => u32::from_str_radix(hex, 16)?,
                None => digits.parse()?,
            },
            None => value.as_u64().with_context(|| format!("{name} has no value"))?.try_into()?,
        };
        let version = match json["version"].as_str() {
            Some(version) => version.strip_prefix("1.").map(str::parse).transpose()?,
            None => Some(0),
        };
        let mut entry = Entry { name, value, version, ..Entry::default() };
        entry.extend(json);
        Ok(entry)
    }

    fn extend(&mut self, json: &Value) {
        self.aliases.extend(list(&json["aliases"]).map(|alias| entry_name(alias, json)));
        for (known, key) in
            [(&mut self.capabilities, "capabilities"), (&mut self.extensions, "extensions")]
        {
            let added: Vec<_> = texts(&json[key]).filter(|name| !known.contains(name)).collect();
            known.extend(added);
        }
        if let Some(class) = json["class"].as_str() {
            self.class = class.to_owned();
        }
        if let Some(operands) = json.get("operands").or(json.get("parameters")) {
            self.operands = list(operands).map(operand).collect();
        }
        if let Some(legacy) = json["legacy"].as_str() {
            self.legacy = Some(legacy.to_owned());
        } else if self.name.ends_with("ALTERA") && self.legacy.is_none() {
            self.legacy = self.aliases.iter().find(|alias| alias.ends_with("INTEL")).cloned();
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.aliases)
    }
}

/// Khronos writes an operand as an object; the overlay, as the kind followed by the quantifier.
fn operand(json: &Value) -> (String, String) {
    let Some(short) = json.as_str() else {
        return (text(&json["kind"]), text(&json["quantifier"]));
    };
    let (kind, quantifier) = short.split_at(short.trim_end_matches(['?', '*']).len());
    (kind.to_owned(), quantifier.to_owned())
}

fn merge_enums(enums: &mut Vec<Family>, kinds: &Value) -> Result<()> {
    for kind in list(kinds).filter(|kind| kind["enumerants"].is_array()) {
        let name = text(&kind["kind"]);
        let index = enums.iter().position(|family| family.name == name).unwrap_or_else(|| {
            enums.push(Family { is_mask: kind["category"] == "BitEnum", ..Family::new(name) });
            enums.len() - 1
        });
        enums[index].merge(&kind["enumerants"])?;
    }
    Ok(())
}

/// A name of `entry`, without the `Op` that core instructions have.
fn entry_name(name: &Value, entry: &Value) -> String {
    let name = text(name);
    match name.strip_prefix("Op") {
        Some(rest) if entry.get("opname").is_some() => rest.to_owned(),
        _ => name,
    }
}

fn read_json(path: &Path) -> Result<Value> {
    let bytes = std::fs::read(path).with_context(|| format!("reading {}", path.display()))?;
    Ok(serde_json::from_slice(&bytes)?)
}

fn list(json: &Value) -> impl Iterator<Item = &Value> {
    json.as_array().into_iter().flatten()
}

fn text(json: &Value) -> String {
    json.as_str().unwrap_or_default().to_owned()
}

fn texts(json: &Value) -> impl Iterator<Item = String> {
    list(json).map(text)
}

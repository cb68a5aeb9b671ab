//! Lists a module's code with ids and names set aside, so that two trips can be compared.
//!
//! Pointee types are inferred anew on each trip, so they, and casts between them, are set aside too.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};

use rspv_ir::entity::{EntityRef, SecondaryMap};
use rspv_ir::{Arena, Block, Function, Global, Inst, Module, Op, OpExt, Operand, Value};

/// A longer description of a type or constant is cut, and ends in a digest of the whole.
const MAX_NAME_LENGTH: usize = 60;

/// A name for each global that says what it is, whatever its id.
pub struct Names<'m> {
    module: &'m Module,
    names: SecondaryMap<Global, String>,
}

impl<'m> Names<'m> {
    /// A global refers only to earlier ones, but for pointees, functions and variables.
    pub fn new(module: &'m Module) -> Self {
        let mut names = Self {
            module,
            names: SecondaryMap::new(),
        };
        for (position, func) in module.functions.keys().enumerate() {
            let linked = module
                .linkage(*func)
                .map(|(name, _)| module.text(name).to_owned());
            names.names[func.0] = format!("@{}", linked.unwrap_or(position.to_string()));
        }
        for global in module
            .globals
            .keys()
            .filter(|&global| module.globals.op(global) != Op::Function)
        {
            names.names[global] = shorten(names.describe(global));
        }
        names
    }

    pub fn of(&self, global: Global) -> &str {
        &self.names[global]
    }

    fn describe(&self, global: Global) -> String {
        let globals = &self.module.globals;
        match self.module.storage_class(rspv_ir::Type(global)) {
            Some(class) => format!("{class:?}*"),
            None => format!("({})", self.entry(globals, global, |_| String::new())),
        }
    }

    /// An instruction's opcode, type, operands and decorations. `local` names labels and results.
    fn entry<K: EntityRef>(
        &self,
        arena: &Arena<K>,
        key: K,
        local: impl Fn(Operand) -> String,
    ) -> String {
        let operands = |operands: &[Operand]| -> String {
            let name = |&operand: &Operand| match (operand, operand.global()) {
                (_, Some(global)) => format!(" {}", self.of(global)),
                (Operand::Word(word), _) => format!(" {word}"),
                (Operand::Text(text), _) => format!(" {:?}", self.module.text(text)),
                _ => format!(" {}", local(operand)),
            };
            operands.iter().map(name).collect()
        };
        let mut text = arena
            .op(key)
            .describe()
            .trim_start_matches("Type")
            .to_owned();
        text += &operands(arena.ty(key).map(Operand::Type).as_slice());
        text += &operands(arena.operands(key));
        let mut decorations: Vec<_> = arena
            .decorations(key)
            .map(|decor| {
                let member = decor
                    .member
                    .map(|member| format!("{member}: "))
                    .unwrap_or_default();
                format!(" [{member}{:?}{}]", decor.kind, operands(decor.operands))
            })
            .collect();
        decorations.sort();
        text + &decorations.concat()
    }
}

fn shorten(mut name: String) -> String {
    if name.len() > MAX_NAME_LENGTH {
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        name.truncate(name.floor_char_boundary(MAX_NAME_LENGTH / 2));
        let _ = write!(name, "…{:x})", hasher.finish());
    }
    name
}

pub fn of(module: &Module) -> Vec<String> {
    let names = Names::new(module);
    let mut lines = Vec::new();
    for (func, body) in &module.functions {
        lines.push(format!(
            "{} = {}",
            names.of(func.0),
            names.entry(&module.globals, func.0, |_| String::new())
        ));
        list_body(&names, body, &mut lines);
    }
    lines
}

fn list_body(names: &Names<'_>, body: &Function, lines: &mut Vec<String>) {
    let mut numbers = SecondaryMap::<Inst, usize>::new();
    let mut labels = SecondaryMap::<Block, usize>::new();
    let listed = |inst: &Inst| !body.insts.op(*inst).is_debug_record();
    for (number, inst) in body
        .params
        .iter()
        .copied()
        .chain(body.body().filter(listed))
        .enumerate()
    {
        numbers[inst] = number;
    }
    for (number, &block) in body.layout.iter().enumerate() {
        labels[block] = number;
    }
    let local = |operand| match operand {
        Operand::Value(Value::Inst(inst)) => format!("%{}", numbers[inst]),
        Operand::Block(block) => format!("block{}", labels[block]),
        _ => String::new(),
    };
    for inst in body
        .params
        .iter()
        .copied()
        .chain(body.body().filter(listed))
    {
        lines.push(format!(
            " %{} = {}",
            numbers[inst],
            names.entry(&body.insts, inst, local)
        ));
    }
}

//! Names a module's types, constants, variables and functions by what they are, whatever their ids.

use std::hash::{DefaultHasher, Hash, Hasher};

use rspv_ir::entity::{EntityRef, SecondaryMap};
use rspv_ir::{Arena, Func, Global, Module, Op, OpExt, Operand, Type, TypeKind};

/// A longer name is cut, and ends in a digest of the whole.
const MAX_LENGTH: usize = 60;

pub struct Names<'m> {
    module: &'m Module,
    names: SecondaryMap<Global, String>,
}

impl<'m> Names<'m> {
    /// A global refers only to earlier ones, but for functions and pointees. A pointer's name
    /// leaves its pointee out.
    pub fn new(module: &'m Module) -> Self {
        let mut names = Self { module, names: SecondaryMap::new() };
        for (position, func) in function_order(module).into_iter().enumerate() {
            names.names[func.0] = format!("@{position}");
        }
        for &func in module.functions.keys() {
            if let Some((name, _)) = module.linkage(func) {
                names.names[func.0] = format!("@{}", module.text(name));
            }
        }
        for entry in &module.entry_points {
            names.names[entry.func.0] = format!("entry point @{}", module.text(entry.name));
        }
        for global in
            module.globals.keys().filter(|&global| module.globals.op(global) != Op::Function)
        {
            names.names[global] = names
                .plain_name(global)
                .unwrap_or_else(|| shorten(format!("({})", names.describe(global))));
        }
        names
    }

    pub fn of(&self, global: Global) -> &str {
        &self.names[global]
    }

    fn plain_name(&self, global: Global) -> Option<String> {
        let module = self.module;
        if let Some(filler) = self.filler(global) {
            return Some(filler.into());
        }
        if let Some(bits) = module.int_value(global.into()) {
            return Some(format!("{bits}_{}", self.of(module.globals.ty(global)?.0)));
        }
        match module.kind(Type(global)) {
            TypeKind::Int { width, .. } => Some(format!("i{width}")),
            TypeKind::Float { width, encoding: None } => Some(format!("f{width}")),
            TypeKind::Vector { element, len } => Some(format!("{}x{len}", self.of(element.0))),
            TypeKind::Pointer { class, .. } => Some(format!("{class:?}*")),
            _ => None,
        }
    }

    /// The one name for every way to write a constant that is zero, or undefined, throughout.
    fn filler(&self, global: Global) -> Option<&'static str> {
        let globals = &self.module.globals;
        let is_all = |filler: &&str| {
            globals.operands(global).iter().all(|&part| self.operand(part) == *filler)
        };
        match globals.op(global) {
            // A shader's undefined values come back as zeros.
            Op::Undef if !self.module.is_shader() => Some("undef"),
            Op::Undef | Op::ConstantNull => Some("zero"),
            Op::ConstantComposite => ["zero", "undef"].into_iter().find(is_all),
            _ => (self.module.int_value(global.into()) == Some(0)).then_some("zero"),
        }
    }

    pub fn describe(&self, global: Global) -> String {
        // The integer type of an array's length is an accident.
        let is_array = self.module.globals.op(global) == Op::TypeArray;
        self.entry(&self.module.globals, global, |operand| {
            let length = operand.value().and_then(|length| self.module.int_value(length));
            length.filter(|_| is_array).map_or_else(|| self.operand(operand), |n| n.to_string())
        })
    }

    /// The name of an operand that belongs to no function.
    pub fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Word(word) => word.to_string(),
            Operand::Text(text) => format!("{:?}", self.module.text(text)),
            _ => operand.global().map(|global| self.of(global)).unwrap_or_default().to_owned(),
        }
    }

    /// An instruction's opcode, type, operands and decorations.
    pub fn entry<K: EntityRef>(
        &self,
        arena: &Arena<K>,
        key: K,
        name: impl Fn(Operand) -> String,
    ) -> String {
        let list = |operands: &[Operand]| -> String {
            operands.iter().map(|&operand| format!(" {}", name(operand))).collect()
        };
        let decorations = arena.decorations(key).map(|decor| {
            let member = decor.member.map(|member| format!("{member}: ")).unwrap_or_default();
            format!(" [{member}{:?}{}]", decor.kind, list(decor.operands))
        });
        let mut decorations: Vec<_> = decorations.collect();
        decorations.sort();
        let op = arena.op(key).describe().trim_start_matches("Type");
        let ty = list(arena.ty(key).map(Operand::Type).as_slice());
        format!("{op}{ty}{}{}", list(arena.operands(key)), decorations.concat())
    }
}

/// The functions with code, in an order that does not depend on the module's: entry points and
/// exports by name, each followed by the functions that it is the first to use.
pub fn function_order(module: &Module) -> Vec<Func> {
    let entries = module.entry_points.iter().map(|entry| (module.text(entry.name), entry.func));
    let linked = module
        .functions
        .keys()
        .filter_map(|&func| Some((module.text(module.linkage(func)?.0), func)));
    let mut named: Vec<_> = entries.chain(linked).collect();
    named.sort_by_key(|&(name, _)| name);
    let mut pending: Vec<_> =
        named.iter().map(|&(_, func)| func).chain(module.definitions()).rev().collect();
    let (mut order, mut seen) = (Vec::new(), SecondaryMap::<Func, bool>::new());
    while let Some(func) = pending.pop() {
        let body = module.functions.get(&func).filter(|body| !body.is_declaration());
        if let Some(body) = body.filter(|_| !std::mem::replace(&mut seen[func], true)) {
            order.push(func);
            let operands = body.body().flat_map(|inst| body.insts.operands(inst));
            pending.extend(operands.filter_map(|operand| module.as_func(operand.value()?)));
        }
    }
    order
}

fn shorten(name: String) -> String {
    if name.len() <= MAX_LENGTH {
        return name;
    }
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    format!("{name:.0$}…{1:x})", MAX_LENGTH - 20, hasher.finish())
}

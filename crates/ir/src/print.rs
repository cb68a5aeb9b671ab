//! A listing of a module, to read while working on a pass. It is no file format.
//!
//! Numbers and simple types are spelled where they are used. Any other global that is in use has a
//! name and a line of its own. What has no name shows the number of its handle, so two listings differ
//! only where a pass has changed something.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::{self, Display};

use cranelift_entity::EntityRef;

use crate::debug::Field;
use crate::{
    Arena, Decor, Decoration, Enumerant, FloatFormat, Func, Function, Global, InstSet, LinkageType,
    Llvm, MemorySemantics, Module, Op, OpExt, Operand, OperandInfo, OperandKind, OperandWalk,
    Scope, Type, TypeKind, Value,
};

/// How deeply types and constants are spelled within one another, and with how many parts.
const MOST_DEPTH: u32 = 4;
const MOST_PARTS: usize = 8;

impl Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer {
            module: self,
            globals: Names::default(),
            locals: Names::default(),
            unlisted: BTreeSet::new(),
        };
        self.roots.iter().for_each(|&root| _ = printer.name(root));
        let header = printer.header();
        let functions: String =
            self.functions.iter().map(|(&func, body)| printer.function(func, body)).collect();
        write!(f, "{header}{}{functions}", printer.definitions())
    }
}

/// A distinct name for each operand of one scope.
#[derive(Default)]
struct Names {
    given: HashMap<Operand, String>,
    taken: HashSet<String>,
}

impl Names {
    fn of(&mut self, operand: Operand, sigil: char, number: usize, own: Option<&str>) -> String {
        let name = self.given.entry(operand).or_insert_with(|| {
            let mut name = match own.filter(|own| !own.is_empty()) {
                Some(own) => format!("{sigil}{}", own.escape_debug()),
                None => format!("{sigil}{number}"),
            };
            while !self.taken.insert(name.clone()) {
                name += &format!(".{number}");
            }
            name
        });
        name.clone()
    }
}

struct Printer<'a> {
    module: &'a Module,
    globals: Names,
    locals: Names,
    /// The globals that have been named, and still need their lines.
    unlisted: BTreeSet<Global>,
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// The same, but a long run of one item stands once.
fn short_list(items: &[String]) -> String {
    list(items.chunk_by(String::eq).map(|run| match run.len() {
        count if count > MOST_PARTS => format!("{} ({count} times)", run[0]),
        _ => run.join(", "),
    }))
}

/// `head`, and after a space any `rest`.
fn followed(head: impl Display, rest: &str) -> String {
    format!("{head}{}{rest}", if rest.is_empty() { "" } else { " " })
}

impl Printer<'_> {
    fn header(&mut self) -> String {
        let (module, none) = (self.module, &Function::default());
        let mut lines = format!("module {:?} {:?}\n", module.addressing, module.memory_model);
        if !module.capabilities.is_empty() {
            let names = module.capabilities.iter().map(|it| format!("{it:?}"));
            lines += &format!("capabilities {}\n", list(names));
        }
        for entry in &module.entry_points {
            lines += &format!(
                "entry {:?} {:?} {}\n",
                entry.model,
                module.text(entry.name),
                self.name(entry.func.0)
            );
        }
        for mode in &module.modes {
            let operands = self.operands(
                none,
                mode.kind.info().map_or(&[], Enumerant::parameters),
                &mode.operands,
            );
            lines += &format!(
                "mode {} {}\n",
                self.name(mode.func.0),
                followed(format_args!("{:?}", mode.kind), &operands)
            );
        }
        lines
    }

    fn definitions(&mut self) -> String {
        let (module, mut lines) = (self.module, Vec::new());
        while let Some(global) = self.unlisted.pop_first() {
            lines.push((
                global,
                self.line(&Function::default(), &module.globals, global, Some(global.into())),
            ));
        }
        lines.sort_unstable();
        let gap = (!lines.is_empty()).then(|| "\n".to_owned());
        gap.into_iter().chain(lines.into_iter().map(|(_, line)| line)).collect()
    }

    fn function(&mut self, func: Func, body: &Function) -> String {
        let module = self.module;
        self.locals = Names::default();
        let parameters = list(body.params.iter().map(|&param| {
            followed(
                self.result(body, param.into(), body.insts.ty(param)),
                &self.decorations(body, &body.insts, param),
            )
        }));
        let result = module.globals.ty(func.0).map(|ty| self.global(ty.0, 0)).unwrap_or_default();
        let head = format!("\nfunction {}({parameters}) -> {result}", self.name(func.0));
        let mut text = followed(head, &self.decorations(body, &module.globals, func.0));
        if body.is_declaration() {
            return text + "\n";
        }
        text += " {\n";
        for &block in &body.layout {
            text += &format!("{}:\n", self.operand(body, block.into()));
            for &inst in &body.blocks[block].insts {
                let has_value =
                    body.insts.ty(inst).is_some_and(|ty| module.type_op(ty) != Op::TypeVoid);
                text += &format!(
                    "  {}",
                    self.line(body, &body.insts, inst, has_value.then_some(inst.into()))
                );
            }
        }
        text + "}\n"
    }

    fn result(&mut self, body: &Function, value: Value, ty: Option<Type>) -> String {
        let name = value
            .global()
            .map(|global| self.name(global))
            .unwrap_or_else(|| self.operand(body, value.into()));
        ty.map_or(name.clone(), |ty| format!("{name}: {}", self.global(ty.0, 0)))
    }

    fn line<K: EntityRef>(
        &mut self,
        body: &Function,
        arena: &Arena<K>,
        key: K,
        result: Option<Value>,
    ) -> String {
        let op = arena.op(key);
        let name = if op == Llvm::TypeTarget { "TypeTarget" } else { op.describe() };
        let result =
            result.map(|value| self.result(body, value, arena.ty(key)) + " = ").unwrap_or_default();
        let set = match op.set() {
            InstSet::OpenCl => "opencl.",
            InstSet::Glsl => "glsl.",
            _ => "",
        };
        let operands =
            self.operands(body, op.info().map_or(&[], |info| info.operands()), arena.operands(key));
        followed(
            followed(format_args!("{result}{set}{name}"), &operands),
            &self.decorations(body, arena, key),
        ) + "\n"
    }

    fn decorations<K: EntityRef>(&mut self, body: &Function, arena: &Arena<K>, key: K) -> String {
        let one = |Decor { kind, member, operands }| {
            // The name that a symbol links by is the one that it is listed under.
            if let (Decoration::LinkageAttributes, &[_, Operand::Word(linkage)]) = (kind, operands)
            {
                return format!("[{:?}]", LinkageType(linkage));
            }
            let member = member.map(|member| format!("member {member} ")).unwrap_or_default();
            let name =
                Llvm::decoration_name(kind).map_or_else(|| format!("{kind:?}"), String::from);
            let operands = self.operands(
                body,
                Decoration::info(kind).map_or(&[], Enumerant::parameters),
                operands,
            );
            format!("[{member}{}]", followed(name, &operands))
        };
        arena.decorations(key).map(one).collect::<Vec<_>>().join(" ")
    }

    /// The grammar tells which numbers have names.
    fn operands(
        &mut self,
        body: &Function,
        grammar: &'static [OperandInfo],
        operands: &[Operand],
    ) -> String {
        let (mut walk, mut items) = (OperandWalk::new(grammar), Vec::new());
        for &operand in operands {
            let kind = walk.next();
            let name = kind.and_then(|kind| self.enumerant(kind, operand));
            items.push(name.unwrap_or_else(|| self.operand(body, operand)));
            if let (Some(kind), Operand::Word(word)) = (kind, operand) {
                walk.saw(kind, word);
            }
        }
        short_list(&items)
    }

    fn enumerant(&self, kind: OperandKind, operand: Operand) -> Option<String> {
        let constant = || Some(self.module.int_value(operand.value()?)? as u32);
        let (kind, word) = match kind {
            OperandKind::Enum(kind) => (kind, operand.word()?),
            OperandKind::IdScope => (Scope::KIND, constant()?),
            OperandKind::IdMemorySemantics => (MemorySemantics::KIND, constant()?),
            OperandKind::LiteralSpecConstantOpInteger => {
                return Some(Op(operand.word()?).describe().into());
            }
            _ => return None,
        };
        let mut name = String::new();
        kind.write_value(word, &mut name).ok().map(|()| name)
    }

    fn operand(&mut self, body: &Function, operand: Operand) -> String {
        let module = self.module;
        let text = |name: Option<_>| name.map(|name| module.text(name));
        match operand {
            Operand::Value(Value::Global(global)) | Operand::Type(Type(global)) => {
                self.global(global, 0)
            }
            Operand::Value(Value::Inst(inst)) => {
                self.locals.of(operand, '%', inst.index(), text(body.insts.name(inst)))
            }
            Operand::Block(block) => {
                self.locals.of(operand, '^', block.index(), text(body.blocks[block].name))
            }
            Operand::Word(word) => word.to_string(),
            Operand::Text(symbol) => format!("{:?}", module.text(symbol)),
            Operand::Node(node) => format!(
                "!{:?}({})",
                module.debug.graph.kind(node),
                module.debug.graph.text(node, Field::Name)
            ),
        }
    }

    fn name(&mut self, global: Global) -> String {
        let op = self.module.globals.op(global);
        if op != Op::Function && !self.globals.given.contains_key(&global.into()) {
            self.unlisted.insert(global);
        }
        let is_type = op.is_type() || matches!(op, Llvm::TypeTarget | Llvm::TypeToken);
        let sigil = if is_type { '$' } else { '@' };
        self.globals.of(global.into(), sigil, global.index(), self.module.name_of(global))
    }

    fn global(&mut self, global: Global, depth: u32) -> String {
        let globals = &self.module.globals;
        let is_plain =
            globals.name(global).is_none() && globals.decorations(global).next().is_none();
        let is_small = depth <= MOST_DEPTH && globals.operands(global).len() <= MOST_PARTS;
        let spelled = (is_plain && is_small).then(|| match globals.ty(global) {
            Some(ty) => self.constant(global, ty, depth + 1),
            None => self.ty(Type(global), depth + 1),
        });
        spelled.flatten().unwrap_or_else(|| self.name(global))
    }

    fn parts(&mut self, global: Global, depth: u32) -> String {
        let parts = self.module.globals.operands(global).iter().filter_map(|part| part.global());
        list(parts.map(|part| self.global(part, depth)))
    }

    fn ty(&mut self, ty: Type, depth: u32) -> Option<String> {
        Some(match self.module.kind(ty) {
            TypeKind::Void => "void".into(),
            TypeKind::Bool => "bool".into(),
            TypeKind::Int { width, signed } => format!("{}{width}", if signed { 's' } else { 'i' }),
            TypeKind::Float { width, encoding: None } => format!("f{width}"),
            TypeKind::Vector { element, len } => {
                format!("<{len} x {}>", self.global(element.0, depth))
            }
            TypeKind::Array { element, len } => format!(
                "[{} x {}]",
                self.global(len.global()?, depth),
                self.global(element.0, depth)
            ),
            TypeKind::RuntimeArray { element } => format!("[{}]", self.global(element.0, depth)),
            TypeKind::Struct { .. } => format!("{{{}}}", self.parts(ty.0, depth)),
            TypeKind::Pointer { class, pointee: None } => format!("ptr<{class:?}>"),
            TypeKind::Pointer { class, pointee: Some(it) } => {
                format!("ptr<{class:?}, {}>", self.global(it.0, depth))
            }
            _ => return None,
        })
    }

    fn constant(&mut self, global: Global, ty: Type, depth: u32) -> Option<String> {
        let (module, value) = (self.module, global.into());
        Some(match (module.globals.op(global), module.float_format(ty)) {
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::ConstantNull, _) => "null".into(),
            (Op::Undef, _) => "undef".into(),
            (Op::PoisonKHR, _) => "poison".into(),
            (Op::Constant, Some(FloatFormat::SINGLE)) => {
                format!("{:?}", f32::from_bits(module.int_value(value)? as u32))
            }
            (Op::Constant, Some(format)) => format!("{:?}", format.value(module.int_value(value)?)),
            (Op::Constant, None) => module.signed_value(value)?.to_string(),
            (Op::ConstantComposite, _) => format!("({})", self.parts(global, depth)),
            _ => return None,
        })
    }
}

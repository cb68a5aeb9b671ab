//! Types, constants and instructions as text for messages: much as LLVM prints them, and never long.

use std::fmt::{self, Display, Formatter, Write};

use crate::{Block, Opcode, Type, TypeKind, Value, ValueKind};

/// Types and constants can double in size at each level.
const LONGEST: usize = 200;

/// A text that refuses to grow past the limit.
struct Printer<'a> {
    text: String,
    /// The function whose values and blocks are numbered.
    function: Option<Value<'a>>,
}

impl Write for Printer<'_> {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        let room = LONGEST.saturating_sub(self.text.len());
        self.text.push_str(&more[..more.floor_char_boundary(room)]);
        if more.len() > room { Err(fmt::Error) } else { Ok(()) }
    }
}

fn printed<'a>(
    function: Option<Value<'a>>,
    print: impl FnOnce(&mut Printer<'a>) -> fmt::Result,
) -> String {
    let mut printer = Printer { text: String::new(), function };
    let is_whole = print(&mut printer).is_ok();
    printer.text + if is_whole { "" } else { "..." }
}

impl Value<'_> {
    /// An instruction of this function, as text.
    pub fn text_of(self, instruction: Value<'_>) -> String {
        printed(Some(self), |printer| {
            let instruction = self.at(instruction.id);
            if instruction.ty().kind() != TypeKind::Void {
                printer.value(instruction)?;
                printer.write_str(" = ")?;
            }
            printer.operation(instruction)
        })
    }
}

impl Display for Type<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&printed(None, |printer| printer.ty(*self)))
    }
}

impl Display for Value<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&printed(None, |printer| printer.typed(*self)))
    }
}

impl Value<'_> {
    /// The start of a variable's definition, where `Display` gives only its name.
    pub fn definition(self) -> String {
        printed(None, |printer| {
            write!(printer, "@{} = ", self.name())?;
            if self.linkage() != crate::Linkage::External || self.is_declaration() {
                write!(printer, "{} ", self.linkage().keyword())?;
            }
            printer.address_space(self.ty(), "", " ")?;
            printer.write_str(if self.is_constant_variable() { "constant " } else { "global " })?;
            self.initialiser().map_or(Ok(()), |value| printer.typed(value))?;
            self.alignment().map_or(Ok(()), |bytes| write!(printer, ", align {bytes}"))
        })
    }
}

impl<'a> Printer<'a> {
    fn list<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl Iterator<Item = T>,
        print: impl Fn(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.write_str(open)?;
        for (index, item) in items.enumerate() {
            self.write_str(if index == 0 { "" } else { ", " })?;
            print(self, item)?;
        }
        self.write_str(close)
    }

    fn address_space(&mut self, ty: Type<'_>, before: &str, after: &str) -> fmt::Result {
        match ty.address_space() {
            0 => Ok(()),
            space => write!(self, "{before}addrspace({space}){after}"),
        }
    }

    fn ty(&mut self, ty: Type<'_>) -> fmt::Result {
        let (parts, length) = (ty.subtypes(), ty.length());
        match ty.kind() {
            TypeKind::Int => write!(self, "i{}", ty.int_width()),
            TypeKind::Pointer => {
                self.write_str("ptr").and_then(|()| self.address_space(ty, " ", ""))
            }
            TypeKind::Array => self.list([&format!("[{length} x "), "]"], parts, Self::ty),
            TypeKind::Vector => self.list([&format!("<{length} x "), ">"], parts, Self::ty),
            TypeKind::ScalableVector => {
                self.list([&format!("<vscale x {length} x "), ">"], parts, Self::ty)
            }
            TypeKind::Struct if ty.is_literal() => self.list(brackets(ty), parts, Self::ty),
            TypeKind::Struct => write!(self, "%{}", ty.name().unwrap_or("struct")),
            TypeKind::Function => {
                self.list(["", " "], parts.clone().take(1), Self::ty)?;
                self.list(
                    ["(", if ty.is_variadic() { ", ...)" } else { ")" }],
                    parts.skip(1),
                    Self::ty,
                )
            }
            TypeKind::TargetExt => {
                write!(self, "target(\"{}\"", ty.name().unwrap_or_default())?;
                parts
                    .into_iter()
                    .try_for_each(|part| self.write_str(", ").and_then(|()| self.ty(part)))?;
                ty.int_parameters().iter().try_for_each(|int| write!(self, ", {int}"))?;
                self.write_str(")")
            }
            kind => self.write_str(kind.keyword()),
        }
    }

    fn typed(&mut self, value: Value<'_>) -> fmt::Result {
        self.ty(value.ty())?;
        self.write_str(" ")?;
        self.value(value)
    }

    fn value(&mut self, value: Value<'_>) -> fmt::Result {
        let ty = value.ty();
        match (value.kind(), value.words()) {
            (ValueKind::Instruction | ValueKind::Argument, _) if value.name().is_empty() => {
                self.numbered(|own| own == Ok(value.id))
            }
            (ValueKind::Instruction | ValueKind::Argument, _) => write!(self, "%{}", value.name()),
            (ValueKind::Int, &[word]) if ty.scalar_width() == 1 => write!(self, "{}", word != 0),
            (ValueKind::Int, &[_]) => write!(self, "{}", value.as_i64().unwrap_or(0)),
            (ValueKind::Float, &[word]) if ty.scalar_width() == 32 => {
                write!(self, "{:?}", f32::from_bits(word as u32))
            }
            (ValueKind::Float, &[word]) if ty.scalar_width() == 64 => {
                write!(self, "{:?}", f64::from_bits(word))
            }
            (ValueKind::Int | ValueKind::Float, words) => {
                self.write_str("0x")?;
                words.iter().rev().try_for_each(|word| {
                    write!(self, "{word:0width$X}", width = ty.scalar_width().min(64) as usize / 4)
                })
            }
            (ValueKind::Null, _) => self.write_str(if ty.kind() == TypeKind::Pointer {
                "null"
            } else {
                "zeroinitializer"
            }),
            (ValueKind::Undef, _) => self.write_str("undef"),
            (ValueKind::Poison, _) => self.write_str("poison"),
            (ValueKind::Aggregate, _) => self.list(brackets(ty), value.operands(), Self::typed),
            (ValueKind::Data, _) => {
                self.list(brackets(ty), value.numbers(), |printer, bits| write!(printer, "{bits}"))
            }
            (ValueKind::Expression, _) => self.operation(value),
            (ValueKind::Metadata, _) => write!(
                self,
                "!{:?}",
                value.as_metadata().and_then(|it| it.as_text()).unwrap_or_default()
            ),
            (ValueKind::InlineAsm, _) => {
                write!(self, "asm {:?}", value.as_inline_asm().map_or("", |it| &it.text))
            }
            (ValueKind::Other | ValueKind::Retired, _) => {
                self.write_str("<a block address, or the like>")
            }
            _ => write!(self, "@{}", value.name()),
        }
    }

    fn label(&mut self, block: Block<'_>) -> fmt::Result {
        match block.name() {
            "" => self.numbered(|own| own == Err(block.id)),
            name => write!(self, "%{name}"),
        }
    }

    /// The number that LLVM's text gives to the value or the block that `is_it`.
    fn numbered(
        &mut self,
        is_it: impl Fn(Result<crate::ValueId, crate::BlockId>) -> bool,
    ) -> fmt::Result {
        let unnamed = |value: Value<'_>| {
            (value.name().is_empty() && value.ty().kind() != TypeKind::Void).then_some(Ok(value.id))
        };
        let of_block = |block: Block<'a>| {
            block
                .name()
                .is_empty()
                .then_some(Err(block.id))
                .into_iter()
                .chain(block.instructions().filter_map(unnamed))
        };
        let all = self.function.into_iter().flat_map(|it| {
            it.parameters().filter_map(unnamed).chain(it.blocks().flat_map(of_block))
        });
        let number = all.into_iter().position(is_it);
        write!(self, "%{}", number.unwrap_or(0))
    }

    fn operation(&mut self, it: Value<'_>) -> fmt::Result {
        let Some(opcode) = it.opcode() else {
            return Ok(());
        };
        let is_atomic_access =
            it.ordering().is_some() && matches!(opcode, Opcode::Load | Opcode::Store);
        let words = [
            Some(opcode.keyword()),
            is_atomic_access.then_some("atomic"),
            it.is_volatile().then_some("volatile"),
            it.is_in_bounds().then_some("inbounds"),
            it.predicate().map(|predicate| predicate.keyword()),
            it.rmw_op().map(|operation| operation.keyword()),
        ];
        self.write_str(&words.into_iter().flatten().collect::<Vec<_>>().join(" "))?;
        let is_constant = it.kind() == ValueKind::Expression;
        self.write_str(if is_constant {
            " ("
        } else if opcode == Opcode::Unreachable {
            ""
        } else {
            " "
        })?;
        self.operands(it, opcode)?;
        it.ordering()
            .into_iter()
            .chain(it.failure_ordering())
            .try_for_each(|it| write!(self, " {}", it.keyword()))?;
        it.indices().iter().try_for_each(|index| write!(self, ", {index}"))?;
        it.alignment().into_iter().try_for_each(|bytes| write!(self, ", align {bytes}"))?;
        self.write_str(if is_constant { ")" } else { "" })
    }

    fn operands(&mut self, it: Value<'_>, opcode: Opcode) -> fmt::Result {
        if let Some(callee) = it.callee() {
            self.ty(it.ty())?;
            self.write_str(" ")?;
            self.value(callee)?;
            return self.list(["(", ")"], it.arguments(), Self::typed);
        }
        let stated = it
            .inner_type()
            .or(matches!(opcode, Opcode::Load | Opcode::LandingPad).then_some(it.ty()));
        stated.into_iter().try_for_each(|ty| self.ty(ty).and_then(|()| self.write_str(", ")))?;
        let shares_type = opcode.family().is_some()
            || matches!(opcode, Opcode::ICmp | Opcode::FCmp | Opcode::Phi);
        let operand = |printer: &mut Self, (index, value)| {
            if index > 0 && shares_type { printer.value(value) } else { printer.typed(value) }
        };
        self.list(["", ""], it.operands().enumerate(), operand)?;
        if matches!(opcode.family(), Some((crate::model::Family::Cast, _))) {
            self.write_str(" to ")?;
            self.ty(it.ty())?;
        }
        let start = if it.operands().len() > 0 && it.targets().len() > 0 { ", " } else { "" };
        self.list([start, ""], it.targets(), |printer, block| {
            printer.write_str("label ").and_then(|()| printer.label(block))
        })
    }
}

fn brackets(ty: Type<'_>) -> [&'static str; 2] {
    match ty.kind() {
        TypeKind::Struct if ty.is_packed() => ["<{ ", " }>"],
        TypeKind::Struct => ["{ ", " }"],
        TypeKind::Array => ["[", "]"],
        _ => ["<", ">"],
    }
}

//! Reads a mangled function name into a [`Signature`].

use std::rc::Rc;

use super::{CType, PRIMITIVES, Qualifiers, Signature};

/// How deep types may nest, whether spelled out or by substitution.
const MAX_DEPTH: usize = 48;

/// The unmangled name of a function in the global namespace. A name that is not mangled is its own.
pub fn base_name(name: &str) -> &str {
    Parser::new(name).function_name().unwrap_or(name)
}

/// Reads the mangled name of a function in the global namespace, where all builtins are.
pub fn demangle(mangled: &str) -> Option<Signature<'_>> {
    let mut parser = Parser::new(mangled);
    let signature = signature(&mut parser)?;
    if !parser.is_lost {
        return Some(signature);
    }
    let mut parser = Parser { counts_private: true, ..Parser::new(mangled) };
    self::signature(&mut parser).filter(|_| !parser.is_lost).or(Some(signature))
}

fn signature<'a>(parser: &mut Parser<'a>) -> Option<Signature<'a>> {
    let name = parser.function_name()?;
    let mut signature = Signature { name, result: None, params: Vec::new() };
    if parser.rest.starts_with('I') {
        signature.result = parser.template_result();
        if signature.result.is_none() {
            return Some(signature);
        }
    }
    while let Some(param) = parser.qualified_type() {
        signature.params.push(param.ty);
    }
    if signature.params == [CType::Void] {
        signature.params.clear();
    }
    Some(signature)
}

/// A type with its own qualifiers, as a substitution recalls it.
#[derive(Clone)]
struct Qualified {
    ty: CType,
    qualifiers: Qualifiers,
    depth: usize,
}

impl From<CType> for Qualified {
    fn from(ty: CType) -> Self {
        Qualified { ty, qualifiers: Qualifiers::default(), depth: 0 }
    }
}

struct Parser<'a> {
    rest: &'a str,
    substitutions: Vec<Qualified>,
    template_arguments: Vec<Qualified>,
    depth: usize,
    /// In OpenCL C, clang counts a `__private` pointee as a qualified type, though it spells no
    /// qualifier. Nothing in a name says whether it did.
    counts_private: bool,
    /// Whether a substitution has named a type that was not counted.
    is_lost: bool,
}

impl<'a> Parser<'a> {
    fn new(rest: &'a str) -> Self {
        let (substitutions, template_arguments) = Default::default();
        Parser {
            rest,
            substitutions,
            template_arguments,
            depth: 0,
            counts_private: false,
            is_lost: false,
        }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, prefix: &str) -> Option<()> {
        self.eat(prefix).then_some(())
    }

    fn take(&mut self, length: usize) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(taken)
    }

    fn take_through(&mut self, end: char) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    fn number(&mut self) -> Option<u32> {
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        self.take(digits)?.parse().ok()
    }

    fn identifier(&mut self) -> Option<&'a str> {
        let length = self.number()?;
        self.take(length as usize)
    }

    fn function_name(&mut self) -> Option<&'a str> {
        self.expect("_Z")?;
        self.eat("L");
        self.identifier()
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = if self.depth <= MAX_DEPTH { parse(self) } else { None };
        self.depth -= 1;
        parsed
    }

    fn remember(&mut self, ty: impl Into<Qualified>) -> Option<Qualified> {
        let ty = ty.into();
        self.substitutions.push(ty.clone());
        Some(ty)
    }

    /// Reads a function template's arguments and the result type that follows them.
    fn template_result(&mut self) -> Option<CType> {
        self.remember(CType::Other);
        self.expect("I")?;
        self.template_arguments = self.arguments()?;
        Some(self.qualified_type()?.ty)
    }

    /// Reads template arguments through their closing `E`.
    fn arguments(&mut self) -> Option<Vec<Qualified>> {
        let mut arguments = Vec::new();
        while !self.eat("E") {
            arguments.push(self.nested(Self::argument)?);
        }
        Some(arguments)
    }

    fn argument(&mut self) -> Option<Qualified> {
        if self.eat("J") {
            self.arguments()?;
        } else if self.eat("X") {
            self.expression()?;
            self.expect("E")?;
        } else if self.rest.starts_with('L') {
            self.expression()?;
        } else {
            return self.qualified_type();
        }
        Some(CType::Other.into())
    }

    /// Skips a literal, a template parameter, or arithmetic on those.
    fn expression(&mut self) -> Option<()> {
        if self.eat("L") {
            self.qualified_type()?;
            self.take_through('E').map(drop)
        } else if self.eat("T") {
            self.take_through('_').map(drop)
        } else if ["ml", "pl", "mi", "dv"].iter().any(|operator| self.eat(operator)) {
            self.nested(Self::expression)?;
            self.nested(Self::expression)
        } else {
            None
        }
    }

    fn qualified_type(&mut self) -> Option<Qualified> {
        self.nested(|parser| {
            let Some(qualifiers) = parser.qualifiers() else {
                return parser.bare_type();
            };
            let inner = parser.bare_type()?;
            let qualifiers = Qualifiers {
                address_space: qualifiers.address_space.max(inner.qualifiers.address_space),
                constant: qualifiers.constant || inner.qualifiers.constant,
                volatile: qualifiers.volatile || inner.qualifiers.volatile,
            };
            parser.remember(Qualified { qualifiers, ..inner })
        })
    }

    /// Reads qualifiers in any order, since old front ends put the address space last.
    fn qualifiers(&mut self) -> Option<Qualifiers> {
        let start = self.rest.len();
        let mut qualifiers = Qualifiers::default();
        loop {
            if self.eat("K") {
                qualifiers.constant = true;
            } else if self.eat("V") {
                qualifiers.volatile = true;
            } else if let Some(space) = self.address_space() {
                qualifiers.address_space = space;
            } else if !self.eat("r") {
                return (self.rest.len() < start).then_some(qualifiers);
            }
        }
    }

    fn address_space(&mut self) -> Option<u32> {
        const NAMED: [&str; 5] = ["private", "global", "constant", "local", "generic"];
        let mut ahead = Parser::new(self.rest.strip_prefix('U')?);
        let space = match ahead.identifier()?.split_at_checked(2)? {
            ("AS", number) => number.parse().ok()?,
            ("CL" | "SY", name) => NAMED.iter().position(|&known| known == name)? as u32,
            _ => return None,
        };
        self.rest = ahead.rest;
        Some(space)
    }

    fn bare_type(&mut self) -> Option<Qualified> {
        if let Some((_, ty)) = PRIMITIVES.iter().find(|(code, _)| self.eat(code)) {
            return Some(ty.clone().into());
        }
        if self.eat("P") || self.eat("R") || self.eat("O") {
            let pointer = self.wrap(CType::Pointer)?;
            if let CType::Pointer(pointee, qualifiers) = &pointer.ty
                && self.counts_private
                && *qualifiers == Qualifiers::default()
            {
                let counted = Qualified { depth: pointer.depth, ..CType::clone(pointee).into() };
                self.substitutions.insert(self.substitutions.len() - 1, counted);
            }
            Some(pointer)
        } else if self.eat("Dv") {
            let count = self.number()?;
            self.expect("_")?;
            self.wrap(|element, _| CType::Vector(element, count))
        } else if self.eat("U7_Atomic") {
            self.wrap(|value, _| CType::Atomic(value))
        } else if self.eat("U13block_pointer") {
            self.wrap(|_, _| CType::Block)
        } else if self.eat("Dp") {
            self.wrap(|_, _| CType::Other)
        } else if self.eat("A") {
            self.take_through('_')?;
            self.wrap(|_, _| CType::Other)
        } else if self.eat("U7_ExtIntI") {
            self.arguments()?;
            self.wrap(|_, _| CType::Other)
        } else if self.eat("F") {
            self.arguments()?;
            self.remember(CType::Other)
        } else if self.eat("DB") {
            self.bit_int(true)
        } else if self.eat("DU") {
            self.bit_int(false)
        } else if self.eat("T") {
            let index = self.index(10)?;
            self.remember(self.template_arguments.get(index)?.clone())
        } else {
            self.class_type()
        }
    }

    /// Reads a type and builds another around it.
    fn wrap(&mut self, build: impl FnOnce(Rc<CType>, Qualifiers) -> CType) -> Option<Qualified> {
        let inner = self.qualified_type().filter(|inner| inner.depth < MAX_DEPTH)?;
        let ty = build(Rc::new(inner.ty), inner.qualifiers);
        self.remember(Qualified { depth: inner.depth + 1, ..ty.into() })
    }

    fn bit_int(&mut self, signed: bool) -> Option<Qualified> {
        let bits = self.take_through('_')?.parse();
        self.remember(bits.map_or(CType::Other, |bits| CType::Int { bits, signed }))
    }

    /// Reads the `_`, `0_`, `1_`, … that count substitutions and template parameters.
    fn index(&mut self, radix: u32) -> Option<usize> {
        match self.take_through('_')? {
            "" => Some(0),
            digits => usize::from_str_radix(digits, radix).ok()?.checked_add(1),
        }
    }

    fn class_type(&mut self) -> Option<Qualified> {
        let is_nested = self.eat("N");
        let mut ty = self.name_part()?;
        loop {
            if self.eat("I") {
                self.arguments()?;
                ty = self.remember(ty)?;
            } else if !is_nested || self.eat("E") {
                return Some(ty);
            } else {
                ty = self.name_part()?;
            }
        }
    }

    fn name_part(&mut self) -> Option<Qualified> {
        if !self.eat("St") && self.eat("S") {
            let index = self.index(36)?;
            self.is_lost |= index >= self.substitutions.len();
            return self.substitutions.get(index).cloned();
        }
        self.eat("u");
        let name = self.identifier()?;
        self.remember(CType::Named(name.into()))
    }
}

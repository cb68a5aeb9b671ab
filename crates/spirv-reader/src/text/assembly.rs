//! Khronos assembly, as spirv-as reads it. An id that is a number keeps that number.

use super::lexer::{Escapes, Lexer, Token};
use super::numbers;
use rspv_ir::stream::{
    HEADER_WORDS, Header, RawInst, decode_string, encode_string, finish_instruction,
};
use rspv_ir::{
    EnumKind, FloatFormat, InstSet, NumberType, NumberTypes, Op, OperandKind, OperandWalk, Result,
    Version,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// The generator word of an assembled module: Khronos's assembler, whose output this equals.
const GENERATOR: u32 = 7 << 16;

/// The words of the module that `text` holds in Khronos assembly.
pub fn parse_assembly(text: &str) -> Result<Vec<u32>> {
    let mut lexer = Lexer::new(text, Escapes::All);
    let tokens =
        std::iter::from_fn(|| lexer.next_token().transpose()).collect::<Result<Vec<_>>>()?;
    let mut assembler = Assembler {
        lexer,
        tokens: &tokens,
        words: vec![0; HEADER_WORDS],
        ids: Ids {
            numbered: tokens.iter().filter_map(numbered_id).collect(),
            ..Ids::default()
        },
        numbers: NumberTypes::default(),
        imports: FxHashMap::default(),
    };
    while !assembler.tokens.is_empty() {
        assembler.instruction()?;
    }
    let header = Header::new(
        stated_version(text).unwrap_or(Version::V1_6),
        GENERATOR,
        assembler.ids.bound(),
    );
    assembler.words[..HEADER_WORDS].copy_from_slice(&header.words());
    Ok(assembler.words)
}

/// The version in the comments that a disassembler puts first.
fn stated_version(text: &str) -> Option<Version> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let mut comments = lines.take_while(|line| line.is_empty() || line.starts_with(';'));
    let minor = comments.find_map(|line| {
        let stated = line
            .trim_start_matches(';')
            .trim_start()
            .strip_prefix("Version:")?;
        stated.trim_start().strip_prefix("1.")
    })?;
    Some(Version {
        major: 1,
        minor: minor.parse().ok()?,
    })
}

fn id_name<'a>(token: &Token<'a>) -> Option<&'a str> {
    token
        .text
        .strip_prefix('%')
        .filter(|name| !name.is_empty() && !token.is_string)
}

fn numbered_id(token: &Token<'_>) -> Option<u32> {
    id_name(token)?
        .parse()
        .ok()
        .filter(|id| (1..u32::MAX).contains(id))
}

/// Gives each named id the lowest number that is free.
#[derive(Default)]
struct Ids<'a> {
    numbered: FxHashSet<u32>,
    named: FxHashMap<&'a str, u32>,
    latest: u32,
}

impl<'a> Ids<'a> {
    fn get(&mut self, token: Token<'a>) -> Option<u32> {
        let name = id_name(&token)?;
        let fresh = || {
            self.latest += 1;
            while self.numbered.contains(&self.latest) {
                self.latest += 1;
            }
            self.latest
        };
        Some(numbered_id(&token).unwrap_or_else(|| *self.named.entry(name).or_insert_with(fresh)))
    }

    fn bound(&self) -> u32 {
        self.numbered
            .iter()
            .fold(self.latest, |highest, &id| highest.max(id))
            + 1
    }
}

struct Assembler<'a> {
    lexer: Lexer<'a>,
    /// The tokens that are left.
    tokens: &'a [Token<'a>],
    words: Vec<u32>,
    ids: Ids<'a>,
    numbers: NumberTypes,
    imports: FxHashMap<u32, InstSet>,
}

impl<'a> Assembler<'a> {
    /// The next token, unless it starts an instruction.
    fn operand_token(&mut self) -> Option<Token<'a>> {
        let (&first, rest) = self.tokens.split_first()?;
        let is_opcode =
            matches!(first.text.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..]) && !first.is_string;
        if is_opcode || rest.first().is_some_and(is_equals) {
            return None;
        }
        self.tokens = rest;
        Some(first)
    }

    fn instruction(&mut self) -> Result<()> {
        let (result, name, rest) = match self.tokens {
            [result, equals, name, rest @ ..] if is_equals(equals) => (Some(*result), *name, rest),
            [name, rest @ ..] => (None, *name, rest),
            [] => return Ok(()),
        };
        self.tokens = rest;
        let info = name
            .text
            .strip_prefix("Op")
            .and_then(Op::from_name)
            .and_then(Op::info);
        let info = info.ok_or_else(|| self.lexer.expected("an opcode", name))?;
        if info.has_result != result.is_some() {
            let problem = if info.has_result { "needs a" } else { "has no" };
            return Err(self
                .lexer
                .error(name.start, format!("{} {problem} result id", name.text)));
        }
        let start = self.words.len();
        self.words.push(0);
        let ty = if info.has_type {
            self.operand_token()
        } else {
            None
        };
        for token in ty.into_iter().chain(result) {
            self.id(token)?;
        }
        let mut walk = OperandWalk::new(info.operands());
        while let Some(token) = self.operand_token() {
            let raw_word = token
                .text
                .starts_with('!')
                .then_some(OperandKind::LiteralInteger);
            let kind = walk
                .next()
                .or(raw_word)
                .ok_or_else(|| self.lexer.expected("the next instruction", token))?;
            self.operand(token, kind, start, &mut walk)?;
        }
        if !walk.is_complete() || info.has_type != ty.is_some() {
            return Err(self
                .lexer
                .error(name.start, format!("{} has too few operands", name.text)));
        }
        finish_instruction(&mut self.words, start, info.op)
            .map_err(|fault| self.lexer.error(name.start, fault))?;
        let inst = RawInst::at(&self.words, start as u32)?;
        self.numbers.observe(&inst);
        if inst.op == Op::ExtInstImport {
            self.imports.extend(
                inst.result
                    .zip(InstSet::from_import_name(&decode_string(inst.operands))),
            );
        }
        Ok(())
    }

    fn id(&mut self, token: Token<'a>) -> Result<()> {
        let id = self
            .ids
            .get(token)
            .ok_or_else(|| self.lexer.expected("an id", token))?;
        self.words.push(id);
        Ok(())
    }

    fn operand(
        &mut self,
        token: Token<'a>,
        kind: OperandKind,
        start: usize,
        walk: &mut OperandWalk,
    ) -> Result<()> {
        let at = self.words.len();
        let raw = token.text.strip_prefix('!').filter(|_| !token.is_string);
        match (kind, raw) {
            (_, Some(text)) => self.number(Token { text, ..token }, Some(NumberType::WORD))?,
            _ if kind.is_id() => self.id(token)?,
            (OperandKind::LiteralString, _) if token.is_string => {
                encode_string(&self.lexer.unescape(token), &mut self.words);
            }
            (OperandKind::LiteralString, _) => {
                return Err(self.lexer.expected("a quoted string", token));
            }
            // The word after the opcode is a constant's type, or the selector of a switch.
            (OperandKind::LiteralContextDependentNumber, _) => {
                self.number(token, self.numbers.of(self.words[start + 1]))?;
            }
            (OperandKind::LiteralFloat, _) => {
                self.number(token, Some(NumberType::Float(FloatFormat::SINGLE)))?
            }
            _ => match self.named(kind, token.text, walk) {
                Some(word) => self.words.push(word),
                None => self
                    .number(token, Some(NumberType::WORD))
                    .map_err(|error| match kind {
                        OperandKind::Enum(kind) => self.lexer.expected(kind.name(), token),
                        OperandKind::LiteralExtInstInteger => {
                            self.lexer.expected("an extended instruction", token)
                        }
                        _ => error,
                    })?,
            },
        }
        walk.saw(kind, self.words[at]);
        Ok(())
    }

    fn number(&mut self, token: Token<'_>, ty: Option<NumberType>) -> Result<()> {
        let ty = ty.ok_or_else(|| {
            self.lexer
                .error(token.start, "this literal has no integer or float type")
        })?;
        let parsed = numbers::parse(token.text, ty, &mut self.words).filter(|()| !token.is_string);
        parsed.ok_or_else(|| self.lexer.expected("a number that fits its type", token))
    }

    fn named(&self, kind: OperandKind, name: &str, walk: &mut OperandWalk) -> Option<u32> {
        match kind {
            OperandKind::Enum(kind) => enum_value(kind, name),
            OperandKind::LiteralSpecConstantOpInteger => Some(Op::from_name(name)?.0),
            OperandKind::LiteralExtInstInteger => {
                let op = self.imports.get(self.words.last()?)?.op_named(name)?;
                walk.continue_as(op);
                Some(op.number().into())
            }
            _ => None,
        }
    }
}

fn is_equals(token: &Token<'_>) -> bool {
    token.text == "=" && !token.is_string
}

fn enum_value(kind: EnumKind, text: &str) -> Option<u32> {
    if !kind.is_mask() {
        return kind.value_named(text);
    }
    text.split('|').try_fold(0, |mask, name| {
        Some(mask | kind.value_named(name).or(name.parse().ok())?)
    })
}

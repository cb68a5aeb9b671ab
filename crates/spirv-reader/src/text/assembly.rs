//! Khronos assembly, as spirv-as reads it. An id that is a number keeps that number.

use super::lexer::{Escapes, Lexer, Token};
use super::{Opcodes, numbers};
use rspv_ir::stream::{
    HEADER_WORDS, Header, RawInst, decode_string, encode_string, finish_instruction,
};
use rspv_ir::{
    EnumKind, FloatFormat, InstSet, NumberType, NumberTypes, Op, OperandKind, OperandWalk, Result,
    Version,
};
use rustc_hash::FxHashMap;

/// The generator word of an assembled module: Khronos's assembler, whose output this equals.
const GENERATOR: u32 = 7 << 16;

/// The words of the module that `text` holds in Khronos assembly.
pub fn parse_assembly(text: &str) -> Result<Vec<u32>> {
    let lexer = Lexer::new(text, Escapes::All);
    let tokens = Tokens::new(lexer.clone())?;
    let mut assembler = Assembler {
        lexer,
        tokens,
        words: vec![0; HEADER_WORDS],
        ids: Ids::default(),
        numbers: NumberTypes::default(),
        opcodes: Opcodes::default(),
        imports: FxHashMap::default(),
    };
    while let Some(first) = assembler.tokens.take()? {
        assembler.instruction(first)?;
    }
    let header = Header::new(
        stated_version(text).unwrap_or(Version::V1_6),
        GENERATOR,
        assembler.ids.highest + 1,
    );
    assembler.words[..HEADER_WORDS].copy_from_slice(&header.words());
    Ok(assembler.words)
}

/// The version in the comments that a disassembler puts first.
fn stated_version(text: &str) -> Option<Version> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let mut comments = lines.take_while(|line| line.is_empty() || line.starts_with(';'));
    let minor = comments.find_map(|line| {
        let stated = line.trim_start_matches(';').trim_start().strip_prefix("Version:")?;
        stated.trim_start().strip_prefix("1.")
    })?;
    Some(Version { major: 1, minor: minor.parse().ok()? })
}

fn id_name<'a>(token: &Token<'a>) -> Option<&'a str> {
    token.text.strip_prefix('%').filter(|name| !name.is_empty() && !token.is_string)
}

fn numbered_id(token: &Token<'_>) -> Option<u32> {
    id_name(token)?.parse().ok().filter(|id| (1..u32::MAX).contains(id))
}

/// Gives each named id the lowest number that is free.
#[derive(Default)]
struct Ids<'a> {
    /// All the ids of the text that are numbers, in order. They are sought once a name needs one.
    numbered: Option<Vec<u32>>,
    named: FxHashMap<&'a str, u32>,
    latest: u32,
    highest: u32,
}

impl<'a> Ids<'a> {
    /// The id that `token` spells. `start` is at the start of the text.
    fn get(&mut self, token: Token<'a>, start: &Lexer<'a>) -> Option<u32> {
        let name = id_name(&token)?;
        let fresh = || {
            let numbered = self.numbered.get_or_insert_with(|| numbered_ids(start.clone()));
            self.latest += 1;
            while numbered.binary_search(&self.latest).is_ok() {
                self.latest += 1;
            }
            self.latest
        };
        let id =
            numbered_id(&token).unwrap_or_else(|| *self.named.entry(name).or_insert_with(fresh));
        self.highest = self.highest.max(id);
        Some(id)
    }
}

/// This stops at a syntax error, which the assembler then meets too.
fn numbered_ids(mut lexer: Lexer<'_>) -> Vec<u32> {
    let tokens = std::iter::from_fn(|| lexer.next_token().ok()?);
    let mut ids: Vec<u32> = tokens.filter_map(|token| numbered_id(&token)).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// The tokens that are left, of which the first two can be seen.
struct Tokens<'a> {
    lexer: Lexer<'a>,
    ahead: [Option<Token<'a>>; 2],
}

impl<'a> Tokens<'a> {
    fn new(mut lexer: Lexer<'a>) -> Result<Self> {
        let ahead = [lexer.next_token()?, lexer.next_token()?];
        Ok(Tokens { lexer, ahead })
    }

    fn take(&mut self) -> Result<Option<Token<'a>>> {
        let [first, second] = self.ahead;
        self.ahead = [second, self.lexer.next_token()?];
        Ok(first)
    }

    /// The next token, unless it starts an instruction.
    fn take_operand(&mut self) -> Result<Option<Token<'a>>> {
        let [Some(first), second] = &self.ahead else {
            return Ok(None);
        };
        let is_opcode =
            matches!(first.text.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..]) && !first.is_string;
        if is_opcode || second.as_ref().is_some_and(is_equals) {
            return Ok(None);
        }
        self.take()
    }
}

struct Assembler<'a> {
    /// It stays at the start of the text.
    lexer: Lexer<'a>,
    tokens: Tokens<'a>,
    words: Vec<u32>,
    ids: Ids<'a>,
    numbers: NumberTypes,
    opcodes: Opcodes<'a>,
    imports: FxHashMap<u32, InstSet>,
}

impl<'a> Assembler<'a> {
    fn instruction(&mut self, first: Token<'a>) -> Result<()> {
        let (result, name) = match self.tokens.ahead {
            [Some(equals), Some(name)] if is_equals(&equals) => {
                self.tokens.take()?;
                self.tokens.take()?;
                (Some(first), name)
            }
            _ => (None, first),
        };
        let info = name.text.strip_prefix("Op").and_then(|name| self.opcodes.named(name));
        let info = info.ok_or_else(|| self.lexer.expected("an opcode", name))?;
        if info.has_result != result.is_some() {
            let problem = if info.has_result { "needs a" } else { "has no" };
            return Err(self.lexer.error(name.start, format!("{} {problem} result id", name.text)));
        }
        let start = self.words.len();
        self.words.push(0);
        let ty = if info.has_type { self.tokens.take_operand()? } else { None };
        for token in ty.into_iter().chain(result) {
            self.id(token)?;
        }
        let mut walk = OperandWalk::new(info.operands());
        while let Some(token) = self.tokens.take_operand()? {
            let raw_word = token.text.starts_with('!').then_some(OperandKind::LiteralInteger);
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
            self.imports
                .extend(inst.result.zip(InstSet::from_import_name(&decode_string(inst.operands))));
        }
        Ok(())
    }

    fn id(&mut self, token: Token<'a>) -> Result<()> {
        let id =
            self.ids.get(token, &self.lexer).ok_or_else(|| self.lexer.expected("an id", token))?;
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
                None => self.number(token, Some(NumberType::WORD)).map_err(|error| match kind {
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
            self.lexer.error(token.start, "this literal has no integer or float type")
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
    text.split('|')
        .try_fold(0, |mask, name| Some(mask | kind.value_named(name).or(name.parse().ok())?))
}

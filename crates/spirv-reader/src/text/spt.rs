//! llvm-spirv's `.spt` text: a line for each instruction, with a word count, a name and operands.
//!
//! People edit these files, so neither the word counts nor the id bound are trusted. A count of zero
//! strikes its line out.

use super::Opcodes;
use super::lexer::{Escapes, Lexer, Token};
use rspv_ir::stream::{
    HEADER_WORDS, MAGIC, RawInst, decode_string, encode_string, finish_instruction,
};
use rspv_ir::{Decoration, InstSet, Op, OperandKind, OperandWalk, Result};
use rustc_hash::FxHashMap;

/// Which word of the header is the id bound.
const BOUND: usize = 3;

/// The words of the module that `text` holds in `.spt` form.
pub fn parse_spt(text: &str) -> Result<Vec<u32>> {
    let mut parser = Parser {
        lexer: Lexer::new(text, Escapes::Quotes),
        words: Vec::with_capacity(text.len() / 4),
        opcodes: Opcodes::default(),
        imports: FxHashMap::default(),
    };
    parser.header()?;
    let mut next = parser.lexer.next_token()?;
    while let Some(count) = next {
        next = parser.instruction(count)?;
    }
    Ok(parser.words)
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    words: Vec<u32>,
    opcodes: Opcodes<'a>,
    imports: FxHashMap<u32, InstSet>,
}

impl<'a> Parser<'a> {
    fn token(&mut self, wanted: &str) -> Result<Token<'a>> {
        let token = self.lexer.next_token()?;
        token.ok_or_else(|| {
            self.lexer.error(self.lexer.end(), format!("the text ends before {wanted}"))
        })
    }

    fn header(&mut self) -> Result<()> {
        for index in 0..HEADER_WORDS {
            let wanted =
                if index == 0 { "the magic number 119734787" } else { "a number of the header" };
            let token = self.token(wanted)?;
            let word = number(token).filter(|&word| index > 0 || word == MAGIC);
            self.words.push(word.ok_or_else(|| self.lexer.expected(wanted, token))?);
        }
        Ok(())
    }

    /// Parses the instruction that starts with `count`, and gives the token after it.
    fn instruction(&mut self, count: Token<'a>) -> Result<Option<Token<'a>>> {
        let is_struck =
            number(count).ok_or_else(|| self.lexer.expected("a word count", count))? == 0;
        let name = self.token("an opcode")?;
        let info = self.opcodes.named(name.text);
        let info = info.ok_or_else(|| self.lexer.expected("an opcode", name))?;
        let start = self.words.len();
        self.words.push(0);
        let first_operand = start + 1 + usize::from(info.has_type) + usize::from(info.has_result);
        let mut walk = OperandWalk::new(info.operands());
        let next = loop {
            match self.lexer.next_token()? {
                Some(token) if !token.starts_line => {
                    let kind = if self.words.len() < first_operand { None } else { walk.next() };
                    self.operand(token, kind, &mut walk)?;
                }
                next => break next,
            }
        };
        if is_struck {
            self.words.truncate(start);
            return Ok(next);
        }
        if let Some(&result) = self.words.get(first_operand - 1).filter(|_| info.has_result) {
            self.words[BOUND] = self.words[BOUND].max(result.saturating_add(1));
        }
        finish_instruction(&mut self.words, start, info.op)
            .map_err(|fault| self.lexer.error(name.start, fault))?;
        if info.op == Op::ExtInstImport {
            let inst = RawInst::at(&self.words, start as u32)?;
            self.imports
                .extend(inst.result.zip(InstSet::from_import_name(&decode_string(inst.operands))));
        }
        Ok(next)
    }

    fn operand(
        &mut self,
        token: Token<'_>,
        kind: Option<OperandKind>,
        walk: &mut OperandWalk,
    ) -> Result<()> {
        if token.is_string {
            encode_string(&self.lexer.unescape(token), &mut self.words);
            return Ok(());
        }
        let word = number(token).or_else(|| self.named(kind?, token.text));
        let word = word.ok_or_else(|| self.lexer.expected(wanted(kind), token))?;
        self.words.push(word);
        if let Some(kind) = kind {
            walk.saw(kind, word);
        }
        Ok(())
    }

    fn named(&self, kind: OperandKind, name: &str) -> Option<u32> {
        match kind {
            OperandKind::Enum(Decoration::KIND) => Some(self.decoration(name)?.0),
            OperandKind::Enum(kind) => kind.value_named(name),
            OperandKind::LiteralOpcode => Some(Op::from_name(name)?.0),
            OperandKind::LiteralExtInstInteger => {
                let set = self.imports.get(self.words.last()?)?;
                // llvm-spirv prints a comma after `DebugTypePtrToMember`.
                Some(set.op_named(name.trim_end_matches(','))?.number().into())
            }
            _ => None,
        }
    }

    /// Two decorations share their names with their forerunners, whose first parameter is a number.
    fn decoration(&self, name: &str) -> Option<Decoration> {
        let before_number =
            || matches!(self.lexer.clone().next_token(), Ok(Some(next)) if number(next).is_some());
        Some(match Decoration::from_name(name)? {
            Decoration::HostAccessINTEL if before_number() => Decoration::FirstHostAccessINTEL,
            Decoration::InitModeINTEL if before_number() => Decoration::FirstInitModeINTEL,
            decoration => decoration,
        })
    }
}

fn number(token: Token<'_>) -> Option<u32> {
    let word = token.text.parse().ok().or_else(|| token.text.parse().ok().map(i32::cast_unsigned));
    word.filter(|_| !token.is_string)
}

fn wanted(kind: Option<OperandKind>) -> &'static str {
    match kind {
        Some(OperandKind::Enum(kind)) => kind.name(),
        Some(OperandKind::LiteralExtInstInteger) => "an extended instruction",
        Some(OperandKind::LiteralString) => "a quoted string",
        _ => "a number",
    }
}

//! Splits text into words and quoted strings, for both text forms.

use rspv_ir::{Error, ErrorKind, Position};

/// A run of text without blanks, or a quoted string.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// For a string, what stands between the quotes, with its escapes.
    pub text: &'a str,
    pub is_string: bool,
    /// Whether nothing but blanks and comments precedes it on its line.
    pub starts_line: bool,
    /// Its offset in the text, in bytes.
    pub start: usize,
}

/// Which backslashes in a string escape the next character.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escapes {
    All,
    /// Only one before a quote. Printers end a line with a blank after the last operand, which
    /// tells a string that ends in a backslash from one that holds a quote.
    Quotes,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    escapes: Escapes,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, escapes: Escapes) -> Self {
        Lexer { text: text.strip_prefix('\u{feff}').unwrap_or(text), at: 0, escapes }
    }

    #[inline(always)]
    pub fn next_token(&mut self) -> Result<Option<Token<'a>>, Error> {
        let starts_line = self.skip_blanks();
        let start = self.at;
        let rest = &self.text[start..];
        let is_string = rest.starts_with('"');
        let text = if is_string {
            let length = self.string_length(&rest[1..]);
            let length =
                length.ok_or_else(|| self.error(start, "this string has no closing quote"))?;
            self.at += length + 2;
            &rest[1..=length]
        } else {
            let end = rest.bytes().position(|byte| byte.is_ascii_whitespace() || byte == b';');
            self.at += end.unwrap_or(rest.len());
            &self.text[start..self.at]
        };
        Ok((self.at > start).then_some(Token { text, is_string, starts_line, start }))
    }

    /// Skips blanks and comments, and says whether that reached the start of a line.
    #[inline]
    fn skip_blanks(&mut self) -> bool {
        let (mut new_line, mut in_comment) = (self.at == 0, false);
        for &byte in &self.text.as_bytes()[self.at..] {
            match byte {
                b'\n' => (new_line, in_comment) = (true, false),
                b';' => in_comment = true,
                _ if in_comment || byte.is_ascii_whitespace() => {}
                _ => break,
            }
            self.at += 1;
        }
        new_line
    }

    fn string_length(&self, body: &str) -> Option<usize> {
        let bytes = body.as_bytes();
        let mut at = 0;
        loop {
            match &bytes[at..] {
                [] | [b'\\'] => return None,
                [b'"', ..] => return Some(at),
                [b'\\', ..] if self.escapes == Escapes::All => at += 2,
                [b'\\', b'"', b' ', b'\r' | b'\n', ..] => return Some(at + 1),
                [b'\\', b'"', ..] => at += 2,
                _ => at += 1,
            }
        }
    }

    /// The string that a quoted token stands for.
    pub fn unescape(&self, token: Token<'_>) -> String {
        let text = token.text.replace("\r\n", "\n");
        if self.escapes == Escapes::Quotes {
            return text.replace("\\\"", "\"");
        }
        let mut escaped = false;
        let keep = |&character: &char| {
            escaped = character == '\\' && !escaped;
            !escaped
        };
        text.chars().filter(keep).collect()
    }

    /// The offset of the end of the text.
    pub fn end(&self) -> usize {
        self.text.len()
    }

    /// A syntax error at byte `offset`.
    #[cold]
    pub fn error(&self, offset: usize, message: impl ToString) -> Error {
        let before = &self.text[..offset];
        let line = before.bytes().filter(|&byte| byte == b'\n').count() as u32 + 1;
        let column = (offset - before.rfind('\n').map_or(0, |newline| newline + 1)) as u32 + 1;
        Error::from(ErrorKind::Syntax(message.to_string())).at(|| Position::Text { line, column })
    }

    /// An error that says what should stand where `token` does.
    #[cold]
    pub fn expected(&self, wanted: &str, token: Token<'_>) -> Error {
        let found: String = token.text.chars().take(60).collect();
        self.error(token.start, format!("expected {wanted}, found `{found}`"))
    }
}

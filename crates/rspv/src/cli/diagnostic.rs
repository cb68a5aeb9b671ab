//! Words an error about a module for the terminal.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use rspv::{Error, Position};

use super::Failure;

/// The message for `error` in the input `name`. An error in text shows its line.
pub fn explain(error: &Error, name: &str, input: &[u8]) -> Failure {
    let message = match *error.position() {
        Position::Text { line, column } => {
            quote(&error.kind().to_string(), name, input, line, column)
        }
        _ => None,
    };
    let message = message.unwrap_or_else(|| format!("{name}: error: {error}"));
    Failure { message: message + "\n", status: rspv::status::of_error(error) }
}

fn quote(cause: &str, name: &str, input: &[u8], line: u32, column: u32) -> Option<String> {
    let text = input.split(|&byte| byte == b'\n').nth(line.checked_sub(1)? as usize)?;
    let text = String::from_utf8_lossy(text.trim_ascii_end());
    let text = text.trim_start_matches('\u{feff}');
    let at = text.floor_char_boundary(column.saturating_sub(1) as usize);
    let snippet = Snippet::source(text).line_start(line as usize).path(name);
    let snippet = snippet.annotation(AnnotationKind::Primary.span(at..at));
    Some(Renderer::plain().render(&[Level::ERROR.primary_title(cause).element(snippet)]))
}

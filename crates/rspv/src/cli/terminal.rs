//! Prints text that may hold names from a module.

use std::io::{self, Write};

use super::system;

/// `text` with every character spelled out that a terminal would obey, or that XML cannot hold.
pub fn harmless(text: &str) -> String {
    let spell = |c: char| match c {
        '\n' | '\t' => c.to_string(),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
            c.escape_unicode().collect()
        }
        _ if c.is_control() => c.escape_unicode().collect(),
        _ => c.to_string(),
    };
    text.chars().map(spell).collect()
}

/// Writes to standard output.
pub fn print(text: &str) -> io::Result<()> {
    system::standard_output()?.write_all(harmless(text).as_bytes())
}

/// Writes to standard error. If that is closed, the exit status alone tells.
pub fn complain(text: &str) {
    let _ = io::stderr().write_all(harmless(text).as_bytes());
}

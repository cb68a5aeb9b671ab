//! `@FILE`, which stands for the arguments in that file.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use rspv::UsageError;

/// How deeply the files may nest, so that one which names itself is an error.
const MAX_NESTING: usize = 32;

/// Appends `arguments` to `expanded`, each file as its contents.
pub fn expand(
    arguments: impl Iterator<Item = OsString>,
    depth: usize,
    expanded: &mut Vec<OsString>,
) -> Result<(), UsageError> {
    for argument in arguments {
        // As in LLVM, `@name` is an ordinary word if there is no such file.
        let name = argument.to_str().and_then(|word| word.strip_prefix('@'));
        let Some(name) = name.filter(|name| Path::new(name).exists()) else {
            expanded.push(argument);
            continue;
        };
        let fault = |cause: &str| UsageError::Value(format!("cannot read @{name}: {cause}"));
        if depth == MAX_NESTING {
            return Err(fault("it includes itself"));
        }
        let text = fs::read_to_string(name).map_err(|error| fault(&error.to_string()))?;
        let words = shlex::split(&text.trim_start_matches('\u{feff}').replace('\r', ""));
        let words: Vec<_> = words
            .ok_or_else(|| fault("a quote is not closed"))?
            .into_iter()
            .map(OsString::from)
            .collect();
        expand(words.into_iter(), depth + 1, expanded)?;
    }
    Ok(())
}

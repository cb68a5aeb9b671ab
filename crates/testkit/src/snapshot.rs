//! The `snapshot` command of file tests, which shows what one pass does.
//!
//! `snapshot INPUT --stop-after=PASS [OPTION...]` translates `INPUT` as far as `PASS`. It sets the IR
//! before the pass against the IR after it, and compares that with the `.diff` beside the test, whose
//! path is `$TEST_FILE`. With `BLESS=1` in the environment, it writes the `.diff` instead.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs the command in the current folder. The error is a message for the user.
pub fn snapshot(arguments: &[String]) -> Result<(), String> {
    let file = std::env::var_os("TEST_FILE").ok_or("only a file test can take a snapshot")?;
    let (stored, effect) = (Path::new(&file).with_extension("diff"), effect_of_pass(arguments)?);
    if std::env::var_os("BLESS").is_some_and(|it| it == "1") {
        return fs::write(&stored, effect).map_err(|error| error.to_string());
    }
    match difference(&fs::read_to_string(&stored).unwrap_or_default(), &effect)? {
        None => Ok(()),
        Some(lines) => Err(format!("{lines}If that is right, BLESS=1 writes {}", stored.display())),
    }
}

fn effect_of_pass(arguments: &[String]) -> Result<String, String> {
    let output =
        Command::new("rspv").args(arguments).args(["--print-after=all", "-o", "-"]).output();
    let output = output.map_err(|error| format!("rspv: {error}"))?;
    let printed = String::from_utf8_lossy(&output.stderr);
    let listings = printed.split("; after ").filter_map(|part| part.split_once('\n'));
    match listings.collect::<Vec<_>>()[..] {
        [.., (_, before), (pass, after)] if output.status.success() => {
            let [before, after] = [before, after].map(|text| format!("{}\n", text.trim_end()));
            difference(&before, &after)?.ok_or(format!("{pass} changes nothing in this file"))
        }
        _ => Err(printed.into_owned()),
    }
}

/// Every line of both texts, with `-` or `+` before those that only one has. None if they are equal.
fn difference(old: &str, new: &str) -> Result<Option<String>, String> {
    let output = fs::write("old", old)
        .and_then(|()| fs::write("new", new))
        .and_then(|()| Command::new("diff").args(["-U100000", "old", "new"]).output())
        .map_err(|error| format!("diff: {error}"))?;
    let lines = String::from_utf8_lossy(&output.stdout);
    let lines = lines.lines().skip(3).map(|line| format!("{}\n", line.trim_end()));
    Ok((old != new).then(|| lines.collect()))
}

//! What stands in for the calls of Unix on any other system.

use std::io;
use std::path::Path;
use std::process::Command;

pub fn standard_output() -> io::Result<impl io::Write> {
    Ok(io::stdout())
}

pub fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub fn lead_own_group(_command: &mut Command) {}

pub fn end_group(_leader: u32) {}

pub fn exchange(_one: &Path, _other: &Path) -> bool {
    false
}

pub fn path_from(bytes: Vec<u8>) -> std::path::PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

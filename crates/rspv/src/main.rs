//! The `rspv` command.

// On Unix the program starts in `cli/unix.rs`.
#![cfg_attr(unix, no_main)]

mod cli;

#[cfg(not(unix))]
fn main() -> std::process::ExitCode {
    cli::main(std::env::args_os()).into()
}

//! Checks that the command, without LLVM, compiles for Windows.

use std::process::Command;

use anyhow::Result;

use crate::{setup, shell};

const TARGET: &str = "x86_64-pc-windows-msvc";

/// It uses a Rust of its own, since the one in use may have no library for other systems.
pub fn check() -> Result<()> {
    setup::create_environment("windows", &["rust=1.95", &format!("rust-std-{TARGET}=1.95")])?;
    let tools = rspv_testkit::tools_dir().join("windows/bin");
    let mut cargo = Command::new(tools.join("cargo"));
    cargo.args([
        "check",
        "--locked",
        "--no-default-features",
        "--features=cli",
        "--target",
        TARGET,
    ]);
    cargo.arg("--target-dir").arg(shell::target_dir().join("windows"));
    // Cargo's own libraries would make that compiler look for the standard one beside them.
    cargo.env("PATH", rspv_testkit::search_path([tools])).env_remove("LD_LIBRARY_PATH");
    shell::run(cargo.current_dir(shell::root()))
}

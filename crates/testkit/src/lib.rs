//! Finds and runs the outside tools that tests and `xtask` use. It links none of rspv.
//!
//! `cargo xtask setup` installs the tools. A missing tool fails a test; nothing is skipped.

mod host;
mod random;
mod sandbox;
mod snapshot;
pub mod vulkan;

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

pub use host::for_host;
pub use random::Random;
pub use sandbox::Sandbox;
pub use snapshot::snapshot;

/// The folder that holds one conda environment for each group of tools.
pub fn tools_dir() -> PathBuf {
    env::var_os("RSPV_TOOLS").map_or_else(
        || env::home_dir().unwrap_or_default().join(".cache/rspv-tools"),
        PathBuf::from,
    )
}

/// The folder of LLVM 22's programs: `clang`, `opt`, `FileCheck` and the rest.
pub fn llvm_bin_dir() -> PathBuf {
    env::var_os("LLVM_BIN").map_or_else(|| "/usr/lib/llvm-22/bin".into(), PathBuf::from)
}

/// A value for `PATH`: `first`, then LLVM's and SPIR-V's tools, then the caller's own `PATH`.
pub fn search_path(first: impl IntoIterator<Item = PathBuf>) -> OsString {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders = first
        .into_iter()
        .chain([llvm_bin_dir(), tools_dir().join("spirv/bin")])
        .chain(env::split_paths(&inherited));
    env::join_paths(folders).expect("no tool folder has a colon in its name")
}

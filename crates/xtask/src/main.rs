//! Development tasks, run as `cargo xtask TASK`. This crate builds without LLVM, so it can install it.

mod bench;
mod cxx;
mod demo;
mod differential;
mod dist;
mod grammar;
mod intrinsics;
mod setup;
mod shell;
mod windows;

use std::path::PathBuf;

use clap::Parser;

/// Development tasks of rspv
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Take a small OpenCL C kernel to SPIR-V and back, and show each step
    Demo,
    /// Run all tests
    Test {
        /// More arguments for `cargo test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Install what building and testing need; the other tasks do this themselves
    Setup,
    /// Time rspv beside llvm-spirv on a folder of modules, or on inputs of growing size
    Bench(bench::Options),
    /// Check that random C programs compute the same after a trip through SPIR-V
    Differential(differential::Options),
    /// Build rspv as libLLVMSPIRVLib for one LLVM, and install it
    Cxx(cxx::Options),
    /// Build the release archive in target/dist
    Dist,
    /// Check that the command, without LLVM, compiles for Windows
    CheckWindows,
    /// Generate the tables of rspv-grammar
    Grammar {
        /// The folder include/spirv/unified1 of SPIRV-Headers
        headers: PathBuf,
    },
    /// Generate the table of LLVM's intrinsics
    Intrinsics {
        /// The folder of each LLVM, with bin/llvm-tblgen and include/llvm, oldest first
        #[arg(required = true)]
        prefixes: Vec<PathBuf>,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Demo => demo::show(),
        Task::Test { arguments } => {
            setup::for_testing()?;
            shell::run(shell::cargo("test").arg("--workspace").args(arguments))
        }
        Task::Setup => setup::for_testing(),
        Task::Bench(options) => bench::run(&options),
        Task::Differential(options) => differential::run(&options),
        Task::Cxx(options) => cxx::install(&options),
        Task::Dist => dist::build(),
        Task::CheckWindows => windows::check(),
        Task::Grammar { headers } => grammar::generate(&headers),
        Task::Intrinsics { prefixes } => intrinsics::generate(&prefixes),
    }
}

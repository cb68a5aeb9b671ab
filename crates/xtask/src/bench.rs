//! Times rspv beside other tools, beside itself on one core, and on inputs of growing size.

mod chart;
mod compare;
mod cores;
mod generators;
mod growth;
mod library;
mod measure;
mod stand_in;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::setup;
use crate::shell::{self, Profile};

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    benchmark: Benchmark,
    /// The rspv to time [default: a fresh release build]
    #[arg(long, global = true)]
    rspv: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    /// Times each path through rspv beside another tool
    Compare(compare::Options),
    /// Times many inputs in one call, and --round-trip, with one job and with one for each core
    Cores(Modules),
    /// Times calls of the Rust and C libraries beside the command
    Library(Modules),
    /// Times writeSpirv and readSpirv beside those of llvm-spirv's library, in one process
    Cxx(stand_in::Options),
    /// Checks that time and memory are linear in the size of generated inputs
    Growth(growth::Options),
}

/// A choice among the modules in a folder.
#[derive(clap::Args)]
struct Modules {
    /// A folder of .bc modules, or of .spv modules for paths that start from SPIR-V
    folder: PathBuf,
    /// Take only the modules whose name contains one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Of those, take every Nth
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZero<usize>,
}

impl Modules {
    fn paths(&self) -> Result<Vec<PathBuf>> {
        let folder = self.folder.display();
        let entries = fs::read_dir(&self.folder).with_context(|| format!("reading {folder}"))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            (name.ends_with(".bc") || name.ends_with(".spv")) && is_chosen(&name, &self.only)
        });
        ensure!(!paths.is_empty(), "{folder} has no such module");
        paths.sort();
        Ok(paths.into_iter().step_by(self.every.get()).collect())
    }
}

fn is_chosen(name: &str, only: &[String]) -> bool {
    only.is_empty() || only.iter().any(|part| name.contains(part))
}

/// What every benchmark works with.
struct Bench {
    rspv: PathBuf,
    scratch: PathBuf,
}

impl Bench {
    /// `rspv OPTION... INPUT -o OUTPUT`, where the output is a scratch file of this name.
    fn rspv(&self, options: &[&str], input: &Path, output: &str) -> measure::Invocation {
        measure::Invocation::new(&self.rspv, options, input, &self.scratch.join(output))
    }

    /// Runs that command, and gives the path of its output.
    fn make(&self, options: &[&str], input: &Path, output: &str) -> Result<PathBuf> {
        self.rspv(options, input, output).run()?;
        Ok(self.scratch.join(output))
    }
}

pub fn run(options: &Options) -> Result<()> {
    setup::for_timing()?;
    let rspv = match &options.rspv {
        Some(program) => program.clone(),
        None => shell::build("rspv", Profile::Release)?.join("rspv"),
    };
    let scratch = shell::fresh_dir("bench")?;
    let bench = Bench { rspv, scratch };
    match &options.benchmark {
        Benchmark::Compare(options) => compare::report(&bench, options),
        Benchmark::Cores(modules) => cores::report(&bench, modules),
        Benchmark::Library(modules) => library::report(&bench, modules),
        Benchmark::Cxx(options) => stand_in::report(&bench, options),
        Benchmark::Growth(options) => growth::report(&bench, options),
    }
}

//! Times whole processes: rspv beside other tools, and rspv on inputs of growing size.

mod compare;
mod generators;
mod growth;
mod measure;

use std::path::PathBuf;

use anyhow::Result;

use crate::setup;
use crate::shell::{self, Profile};

#[derive(clap::Args)]
pub struct Options {
    /// A folder of .bc modules. Without one, growth is measured on generated inputs
    folder: Option<PathBuf>,
    /// The llvm-spirv to compare with
    #[arg(long, default_value = "llvm-spirv")]
    peer: PathBuf,
    /// The rspv to time [default: a fresh release build]
    #[arg(long)]
    rspv: Option<PathBuf>,
    /// Time only the modules, or the axes of growth, whose name contains this
    #[arg(long, default_value = "", hide_default_value = true)]
    only: String,
    /// What to time on the folder's modules
    #[arg(long, value_delimiter = ',', default_value = "forward,reverse")]
    paths: Vec<compare::Route>,
}

pub fn run(options: &Options) -> Result<()> {
    setup::for_timing()?;
    let rspv = match &options.rspv {
        Some(program) => program.clone(),
        None => shell::build("rspv", Profile::Release)?.join("rspv"),
    };
    let scratch = shell::fresh_dir("bench")?;
    match &options.folder {
        Some(folder) => compare::report(&rspv, folder, &scratch, options),
        None => growth::report(&rspv, &scratch, &options.only),
    }
}

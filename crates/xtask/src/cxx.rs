//! Builds and installs the stand-in for libLLVMSPIRVLib, as a user of the release archive would.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{dist, shell};

#[derive(clap::Args)]
pub struct Options {
    /// The llvm-config of the LLVM, 15 to 23, which the library's clients use
    #[arg(long, value_name = "PATH")]
    pub llvm_config: PathBuf,
    /// Where to install include/ and lib/
    #[arg(long, value_name = "DIR")]
    pub prefix: PathBuf,
    /// Build against the headers of an installed llvm-spirv, so as to replace its library
    #[arg(long, value_name = "DIR")]
    pub headers: Option<PathBuf>,
}

pub fn install(options: &Options) -> Result<()> {
    let archive = shell::fresh_dir("cxx")?;
    dist::lay_out_library(&archive)?;
    let mut script = Command::new(archive.join("share/rspv/cxx/install.sh"));
    script.arg("--llvm-config").arg(&options.llvm_config).arg("--prefix").arg(&options.prefix);
    if let Some(headers) = &options.headers {
        script.arg("--headers").arg(headers);
    }
    shell::run(&mut script)
}

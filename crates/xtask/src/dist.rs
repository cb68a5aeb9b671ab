//! Builds the release archive: the program, the libraries, the manual, a man page and shell completions.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::setup;
use crate::shell::{self, Profile};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Each value of `rspv --generate`, and where its output goes.
const GENERATED: &[(&str, &str)] = &[
    ("man", "share/man/man1/rspv.1"),
    ("bash", "share/bash-completion/completions/rspv"),
    ("zsh", "share/zsh/site-functions/_rspv"),
    ("fish", "share/fish/vendor_completions.d/rspv.fish"),
];

pub fn build() -> Result<()> {
    setup::for_building()?;
    let (dist, name) = (shell::fresh_dir("dist")?, format!("rspv-{VERSION}-{ARCH}-{OS}"));
    lay_out_library(&dist.join(&name))?;
    lay_out_command(&dist.join(&name))?;
    let archive = format!("{name}.tar.gz");
    shell::run(Command::new("tar").args(["-czf", &archive, &name]).current_dir(&dist))?;
    println!("{}", dist.join(archive).display());
    Ok(())
}

/// Builds the C library, and puts it under `prefix` with the sources of the C++ one.
pub fn lay_out_library(prefix: &Path) -> Result<()> {
    let (built, source) =
        (shell::build("rspv-c", Profile::Release)?, shell::root().join("crates/c"));
    let shared = format!("{DLL_PREFIX}rspv_c{DLL_SUFFIX}");
    let versioned = format!("{shared}.0");
    copy(&built.join(&shared), &prefix.join("lib").join(&versioned))?;
    symlink(versioned, prefix.join("lib").join(shared))?;
    copy(&built.join("librspv_c.a"), &prefix.join("lib/librspv_c.a"))?;
    copy(&source.join("include"), &prefix.join("include"))?;
    copy(&source.join("cxx"), &prefix.join("share/rspv/cxx"))?;
    Ok(fs::write(with_folder(&prefix.join("lib/pkgconfig/rspv.pc"))?, pkg_config())?)
}

fn lay_out_command(prefix: &Path) -> Result<()> {
    let program = shell::build("rspv", Profile::Release)?.join("rspv");
    copy(&program, &prefix.join("bin/rspv"))?;
    symlink("rspv", prefix.join("bin/llvm-spirv"))?;
    for name in ["LICENSE", "README.md", "CHANGELOG.md", "docs"] {
        copy(&shell::root().join(name), &prefix.join("share/doc/rspv").join(name))?;
    }
    for (kind, name) in GENERATED {
        let file = File::create(with_folder(&prefix.join(name))?)?;
        shell::run(Command::new(&program).args(["--generate", kind]).stdout(file))?;
    }
    Ok(())
}

/// `path`, once the folder that is to hold it exists.
fn with_folder(path: &Path) -> Result<&Path> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(path)
}

/// Copies a file or a folder.
fn copy(from: &Path, to: &Path) -> Result<()> {
    shell::run(Command::new("cp").arg("-R").arg(from).arg(with_folder(to)?))
}

/// The prefix is relative to the file, so the archive works wherever it is unpacked.
fn pkg_config() -> String {
    format!(
        "prefix=${{pcfiledir}}/../..\n\n\
         Name: rspv\n\
         Description: A translator between LLVM IR and SPIR-V\n\
         Version: {VERSION}\n\
         Cflags: -I${{prefix}}/include\n\
         Libs: -L${{prefix}}/lib -lrspv_c\n\
         Libs.private: -lpthread -ldl -lm\n"
    )
}

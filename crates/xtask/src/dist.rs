//! Builds the release archive: the program, the C library, a man page and shell completions.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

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
    shell::build("rspv-c", Profile::Release)?;
    let built = shell::build("rspv", Profile::Release)?;
    let dist = shell::fresh_dir("dist")?;
    let name = format!("rspv-{VERSION}-{ARCH}-{OS}");
    lay_out(&built, &dist.join(&name))?;
    let archive = format!("{name}.tar.gz");
    shell::run(Command::new("tar").args(["-czf", &archive, &name]).current_dir(&dist))?;
    println!("{}", dist.join(archive).display());
    Ok(())
}

fn lay_out(built: &Path, prefix: &Path) -> Result<()> {
    let place = |name: &str| -> Result<PathBuf> {
        let path = prefix.join(name);
        fs::create_dir_all(path.parent().unwrap_or(prefix))?;
        Ok(path)
    };
    let library = format!("{DLL_PREFIX}rspv_c{DLL_SUFFIX}");
    let root = shell::root();
    let copies = [
        (built.join("rspv"), "bin/rspv"),
        (built.join(&library), &format!("lib/{library}")),
        (root.join("crates/c/include/rspv.h"), "include/rspv.h"),
        (root.join("LICENSE"), "share/doc/rspv/LICENSE"),
        (root.join("README.md"), "share/doc/rspv/README.md"),
        (root.join("CHANGELOG.md"), "share/doc/rspv/CHANGELOG.md"),
    ];
    for (from, to) in copies {
        fs::copy(&from, place(to)?).with_context(|| format!("copying {}", from.display()))?;
    }
    symlink("rspv", place("bin/llvm-spirv")?)?;
    fs::write(place("lib/pkgconfig/rspv.pc")?, pkg_config())?;
    for (kind, name) in GENERATED {
        let file = File::create(place(name)?)?;
        shell::run(Command::new(built.join("rspv")).args(["--generate", kind]).stdout(file))?;
    }
    Ok(())
}

/// The prefix is relative to the file, so the archive works wherever it is unpacked.
fn pkg_config() -> String {
    format!(
        "prefix=${{pcfiledir}}/../..\n\n\
         Name: rspv\n\
         Description: A translator between LLVM IR and SPIR-V\n\
         Version: {VERSION}\n\
         Cflags: -I${{prefix}}/include\n\
         Libs: -L${{prefix}}/lib -lrspv_c\n"
    )
}

//! Installs Debian packages, and conda-forge tools under `$RSPV_TOOLS`. What is there is kept.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{run, succeeds};

const BUILD_PACKAGES: &[&str] = &["g++", "llvm-22-dev", "libzstd-dev", "zlib1g-dev", "clang-22"];
const TEST_PACKAGES: &[&str] = &["llvm-22-tools", "procps"];

/// They make the old bitcode that tests read.
const OLD_CLANGS: &[&str] = &["clang-14", "clang-16", "clang-19"];

/// Drivers embed these, so they must read what rspv writes.
const OLD_TRANSLATORS: &[&str] = &["llvm-spirv-14", "llvm-spirv-15"];

/// What builds clients of the stand-in for libLLVMSPIRVLib.
const CLIENTS: &[&str] = &["llvm-15-dev", "llvm-19-dev", "cmake", "make", "pkg-config"];

/// The generator of random C programs, and the headers that they include.
const CSMITH: &[&str] = &["csmith", "libcsmith-dev"];

/// Each environment's folder and packages. They are apart because each brings its own LLVM.
const ENVIRONMENTS: &[(&str, &[&str])] = &[
    ("spirv", &["spirv-tools=2026.4", "glslang", "clang-23", "mesa-lavapipe", "libvulkan-loader"]),
    ("opencl", &["intel-opencl-rt=2026.2.0"]),
    ("pocl", &["pocl-cpu=7.1"]),
];

/// Installs what builds rspv and compiles a kernel.
pub fn for_building() -> Result<()> {
    install_packages(BUILD_PACKAGES)
}

/// Installs what builds rspv and measures a process.
pub fn for_timing() -> Result<()> {
    install_packages(&[BUILD_PACKAGES, &["time"]].concat())
}

/// Installs everything that the tests run.
pub fn for_testing() -> Result<()> {
    install_packages(
        &[BUILD_PACKAGES, TEST_PACKAGES, OLD_CLANGS, OLD_TRANSLATORS, CLIENTS, CSMITH].concat(),
    )?;
    ENVIRONMENTS.iter().try_for_each(|(name, packages)| create_environment(name, packages))
}

fn install_packages(wanted: &[&str]) -> Result<()> {
    if !succeeds(Command::new("apt-get").arg("--version")) {
        eprintln!("note: no apt-get here, so install these yourself: {}", wanted.join(" "));
        return Ok(());
    }
    let missing: Vec<_> = wanted.iter().copied().filter(|name| !is_installed(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("installing {}", missing.join(" "));
    run(&mut apt_get("update"))
        .and_then(|()| run(apt_get("install").arg("--no-install-recommends").args(&missing)))
        .with_context(|| format!("as root, run `apt-get install {}`", missing.join(" ")))
}

fn is_installed(package: &str) -> bool {
    let query = Command::new("dpkg-query").args(["-Wf", "${db:Status-Status}", package]).output();
    query.is_ok_and(|answer| answer.stdout == b"installed")
}

fn apt_get(subcommand: &str) -> Command {
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "--yes", subcommand]);
    command
}

/// Installs packages of conda-forge in the folder `name` of the tools.
pub fn create_environment(name: &str, packages: &[&str]) -> Result<()> {
    let prefix = rspv_testkit::tools_dir().join(name);
    let marker = prefix.join(".complete");
    if marker.exists() {
        return Ok(());
    }
    let installer = ["micromamba", "mamba", "conda"]
        .into_iter()
        .find(|name| succeeds(Command::new(name).arg("--version")))
        .context(
            "the tests use tools from conda-forge, and none of micromamba, mamba and conda is on \
             the path. micromamba is one file: get it as the Mamba project's installation guide \
             says, put it on the path, and run this again",
        )?;
    eprintln!("installing {} in {}", packages.join(" "), prefix.display());
    let mut create = Command::new(installer);
    create.args(["create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge"]);
    run(create.arg("--prefix").arg(&prefix).args(packages))?;
    ensure!(prefix.exists(), "{installer} did not create {}", prefix.display());
    Ok(fs::write(marker, "")?)
}

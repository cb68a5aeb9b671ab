//! Links the command so that it starts quickly: at a fixed address, with its runtime libraries
//! inside. These are link arguments of the program alone, so they hold for `cargo install` too,
//! and programs that use the library are linked as they choose.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Each shared library to leave out, and the archives that stand in for it.
const ARCHIVES: &[(&str, &[&str])] = &[
    ("stdc++", &["libstdc++.a"]),
    ("gcc_s", &["libgcc_eh.a", "libgcc.a"]),
    ("z", &["libz.a"]),
    ("zstd", &["libzstd.a"]),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    if !variable("TARGET").ends_with("-linux-gnu") || variable("TARGET") != variable("HOST") {
        return Ok(());
    }
    // The linker takes the first file of the right name that it finds, and reads text as a script.
    let folder = PathBuf::from(variable("OUT_DIR"));
    for (library, archives) in ARCHIVES {
        if let Some(paths) = archives.iter().map(|name| find(name)).collect::<Option<Vec<_>>>() {
            let script = format!("GROUP(\"{}\")\n", paths.join("\" \""));
            fs::write(folder.join(format!("lib{library}.so")), script)?;
        }
    }
    println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
    println!("cargo::rustc-link-arg-bins=-no-pie");
    Ok(())
}

/// Where the C compiler has the library file `name`, if it has.
fn find(name: &str) -> Option<String> {
    let answer = Command::new("cc").arg(format!("-print-file-name={name}")).output().ok()?;
    let path = String::from_utf8(answer.stdout).ok()?.trim().to_owned();
    Path::new(&path).is_absolute().then_some(path)
}

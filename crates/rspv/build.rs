//! Links the command so that it starts quickly: at a fixed address, with its runtime libraries
//! inside, and with LLVM asleep. These are link arguments of the program alone, so they hold for
//! `cargo install` too, and programs that use the library are linked as they choose.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// A shared library to leave out, and the archives that stand in for it.
type StandIn = (&'static str, &'static [&'static str]);

const RUNTIMES: &[StandIn] = &[
    ("stdc++", &["libstdc++.a"]),
    ("gcc_s", &["libgcc_eh.a", "libgcc.a"]),
    ("z", &["libz.a"]),
    ("zstd", &["libzstd.a"]),
];

/// With these too, the program needs no dynamic loader.
const SYSTEM: &[StandIn] =
    &[("c", &["libc.a", "libgcc_eh.a", "libgcc.a"]), ("m", &["libm.a"]), ("ffi", &["libffi.a"])];

/// Takes LLVM's static constructors out of the program's start. `rspv_wake_llvm` runs them, in the
/// few runs that use LLVM.
const LATE_CONSTRUCTORS: &str = "SECTIONS { .llvm_constructors : ALIGN(8) {
    rspv_llvm_constructors = .;
    KEEP(*libLLVM*.a:*(.init_array))
    rspv_llvm_constructors_end = .;
} } INSERT AFTER .data.rel.ro;
";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    if !variable("TARGET").ends_with("-linux-gnu") || variable("TARGET") != variable("HOST") {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    let is_static = RUNTIMES.iter().chain(SYSTEM).all(|&(_, archives)| script(archives).is_some());
    // The linker takes the first file of the right name that it finds, and reads text as a script.
    for (library, archives) in RUNTIMES.iter().chain(SYSTEM.iter().filter(|_| is_static)) {
        if let Some(script) = script(archives) {
            fs::write(folder.join(format!("lib{library}.so")), script)?;
        }
    }
    println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
    println!("cargo::rustc-link-arg-bins=-no-pie");
    if is_static {
        println!("cargo::rustc-link-arg-bins=-static");
    }
    // GNU ld and lld understand the script; a linker of the user's choice may not.
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    let has_usual_linker =
        !flags.contains("-ld") && !flags.contains("linker") && variable("RUSTC_LINKER").is_empty();
    if has_usual_linker && env::var_os("CARGO_FEATURE_LLVM").is_some() {
        let path = folder.join("late-constructors.ld");
        fs::write(&path, LATE_CONSTRUCTORS)?;
        println!("cargo::rustc-link-arg-bins=-T{}", path.display());
    }
    Ok(())
}

/// A linker script that stands for `archives`, if the C compiler has them all.
fn script(archives: &[&str]) -> Option<String> {
    let paths = archives.iter().map(|name| find(name)).collect::<Option<Vec<_>>>()?;
    Some(format!("GROUP(\"{}\")\n", paths.join("\" \"")))
}

/// Where the C compiler has the library file `name`, if it has.
fn find(name: &str) -> Option<String> {
    let answer = Command::new("cc").arg(format!("-print-file-name={name}")).output().ok()?;
    let path = String::from_utf8(answer.stdout).ok()?.trim().to_owned();
    Path::new(&path).is_absolute().then_some(path)
}

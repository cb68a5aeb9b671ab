//! Builds programs in C and C++ against the library, as its users would, and runs them.

mod c;
mod cxx;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use rspv_testkit::Sandbox;

/// The folder of the library as it ships. A test of the workspace would link LLVM into it.
fn built() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--package", "rspv-c", "--target-dir"]).arg(target);
        assert!(cargo.status().unwrap().success());
        target.join("debug")
    })
}

/// A sandbox with the library in `rspv/lib`, its header in `rspv/include`, and this crate as `crate`.
fn sandbox(name: &str) -> Sandbox {
    let sandbox = Sandbox::new(env!("CARGO_TARGET_TMPDIR"), name);
    let (built, source) = (built().display(), env!("CARGO_MANIFEST_DIR"));
    sandbox.run(&format!(
        "mkdir -p rspv/lib
         ln -s '{source}' crate
         ln -s '{source}/include' rspv/include
         ln -s '{built}'/librspv_c.{{a,so}} rspv/lib
         ln -s librspv_c.so rspv/lib/librspv_c.so.0"
    ));
    sandbox
}

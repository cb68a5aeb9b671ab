//! A scratch folder in which one test runs shell scripts, with every tool on the path.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;

use crate::{search_path, tools_dir};

const RUN_KERNEL_SOURCE: &str = include_str!("run_kernel.c");
const SECONDS_PER_SCRIPT: &str = "600";

/// An empty folder for one test. It stays after the test, to be looked at.
///
/// Scripts find `rspv`, the same program as `llvm-spirv`, `run-kernel` (see `run_kernel.c`),
/// LLVM's tools and SPIR-V's tools. `$RSPV_TOOLS` is set, and every translation has `--verify-each`.
pub struct Sandbox {
    root: PathBuf,
    dir: PathBuf,
}

/// Makes the [`Sandbox`] called `$name` in an integration test of the `rspv` package.
///
/// `$RSPV_BIN`, if set, names the program to test in place of the one that Cargo built.
#[macro_export]
macro_rules! sandbox {
    ($name:expr) => {
        $crate::Sandbox::new(env!("CARGO_TARGET_TMPDIR"), $name)
            .with_rspv(env!("CARGO_BIN_EXE_rspv"))
    };
}

impl Sandbox {
    /// Empties or creates the folder `name` under `root`, or under `$RSPV_SCRATCH` if that is set.
    pub fn new(root: &str, name: &str) -> Self {
        let root = PathBuf::from(std::env::var_os("RSPV_SCRATCH").unwrap_or(root.into()));
        let dir = root.join(name);
        if dir.exists() {
            fs::remove_dir_all(&dir).expect("the last run's folder can be removed");
        }
        fs::create_dir_all(dir.join(".bin")).expect("the scratch folder can be made");
        Self { root, dir }
    }

    /// Puts `program` on the path as `rspv` and `llvm-spirv`.
    pub fn with_rspv(self, program: &str) -> Self {
        let program = std::env::var_os("RSPV_BIN").unwrap_or(program.into());
        for name in [".bin/rspv", ".bin/llvm-spirv"] {
            symlink(&program, self.path(name)).expect("the scratch folder takes links");
        }
        self
    }

    /// Where the file `name` of this folder is.
    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.join(name)
    }

    /// Creates the file `name`.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).expect("the scratch folder is writable");
    }

    /// The contents of the file `name`.
    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Runs `script` in bash, up to its first failing command, and returns how it ended.
    pub fn try_run(&self, script: &str) -> Output {
        let first = [self.path(".bin"), run_kernel_dir(&self.root).to_owned()];
        Command::new("timeout")
            .args([SECONDS_PER_SCRIPT, "bash", "-euo", "pipefail", "-c", script])
            .current_dir(&self.dir)
            .env("PATH", search_path(first))
            .env("RSPV_TOOLS", tools_dir())
            .env("RSPV_VERIFY_EACH", "1")
            .stdin(Stdio::null())
            .output()
            .expect("bash starts")
    }

    /// Runs `script` and returns what it printed. Panics if it fails.
    #[track_caller]
    pub fn run(&self, script: &str) -> String {
        let output = self.try_run(script);
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        let errors = String::from_utf8_lossy(&output.stderr);
        let (status, dir) = (output.status, self.dir.display());
        assert!(status.success(), "{status} in {dir}\n{script}\n{printed}{errors}");
        printed
    }

    /// Runs shaders of this folder on lavapipe, as [`crate::vulkan`] describes.
    pub fn run_shader(&self, arguments: &str) -> String {
        crate::vulkan::run_shader(&self.dir, arguments)
    }
}

/// Compiles `run-kernel` unless this version of it is there, and returns its folder.
fn run_kernel_dir(root: &Path) -> &'static Path {
    static DIR: OnceLock<PathBuf> = OnceLock::new();
    DIR.get_or_init(|| {
        let mut hasher = DefaultHasher::new();
        (RUN_KERNEL_SOURCE, tools_dir()).hash(&mut hasher);
        let dir = root.join(format!("run-kernel-{:x}", hasher.finish()));
        if !dir.exists() {
            // Test processes may race, so the folder gets its name only once it is whole.
            let draft = dir.with_extension(std::process::id().to_string());
            compile_run_kernel(&draft);
            if fs::rename(&draft, &dir).is_err() {
                fs::remove_dir_all(&draft).expect("the losing draft can be removed");
            }
        }
        dir
    })
}

fn compile_run_kernel(dir: &Path) {
    fs::create_dir_all(dir).expect("the scratch folder can be made");
    fs::write(dir.join("run_kernel.c"), RUN_KERNEL_SOURCE).expect("the scratch folder is writable");
    let runtime = tools_dir().join("opencl");
    let runtime = runtime.display();
    let status = Command::new("cc")
        .args(["run_kernel.c", "-o", "run-kernel", "-lOpenCL"])
        .arg(format!("-I{runtime}/include"))
        .arg(format!("-L{runtime}/lib"))
        .arg(format!("-Wl,--disable-new-dtags,-rpath,{runtime}/lib"))
        .arg(format!("-DDEFAULT_VENDORS=\"{runtime}/etc/OpenCL/vendors\""))
        .current_dir(dir)
        .status()
        .expect("cc starts");
    assert!(status.success(), "no OpenCL runtime: run `cargo xtask setup`");
}

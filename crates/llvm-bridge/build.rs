//! Finds LLVM, compiles `cpp/` against it, and links it statically.

use std::{env, error::Error, path::PathBuf, process::Command};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAJOR: &str = "22";
/// The execution engine is there because inkwell drops one with each module.
const COMPONENTS: [&str; 5] = ["core", "asmparser", "bitreader", "bitwriter", "executionengine"];

struct LlvmConfig(PathBuf);

impl LlvmConfig {
    fn find() -> Result<Self> {
        let variable = format!("LLVM_SYS_{MAJOR}1_PREFIX");
        println!("cargo::rerun-if-env-changed={variable}");
        let candidates = match env::var_os(&variable) {
            Some(prefix) => vec![PathBuf::from(prefix).join("bin/llvm-config")],
            None => vec![format!("llvm-config-{MAJOR}").into(), "llvm-config".into()],
        };
        candidates.into_iter().map(Self).find(Self::is_usable).ok_or_else(|| {
            format!(
                "the development files of LLVM {MAJOR} were not found. Install them with \
                 `sudo apt-get install llvm-{MAJOR}-dev libzstd-dev zlib1g-dev`, \
                 or set {variable} to the folder that holds `bin/llvm-config`. \
                 For all but LLVM's text, rspv needs no LLVM: `--no-default-features --features cli`"
            )
            .into()
        })
    }

    fn is_usable(&self) -> bool {
        let has_headers = |folder: String| PathBuf::from(folder).join("llvm/IR/Module.h").exists();
        self.ask(&["--version"]).is_ok_and(|version| version.split('.').next() == Some(MAJOR))
            && self.ask(&["--includedir"]).is_ok_and(has_headers)
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        let output = Command::new(&self.0).args(arguments).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }
}

fn compile(llvm: &LlvmConfig) -> Result<()> {
    println!("cargo::rerun-if-changed=cpp");
    let mut build = cc::Build::new();
    for flag in llvm.ask(&["--cxxflags"])?.split_whitespace() {
        build.flag(flag);
    }
    build.cpp(true).cpp_link_stdlib(None).warnings(false).define("NDEBUG", None);
    Ok(build.files(["cpp/bridge.cpp", "cpp/unlinked.cpp"]).try_compile("rspv_bridge")?)
}

fn link(llvm: &LlvmConfig) -> Result<()> {
    println!("cargo::rustc-link-search=native={}", llvm.ask(&["--libdir"])?);
    let libraries = llvm.ask(&[&["--link-static", "--libs"], &COMPONENTS[..]].concat())?;
    for name in libraries.split_whitespace().filter_map(|flag| flag.strip_prefix("-l")) {
        println!("cargo::rustc-link-lib=static:-bundle={name}");
    }
    // Of LLVM's system libraries, these components need only the compressors.
    let system = llvm.ask(&["--link-static", "--system-libs"])?;
    for name in ["z", "zstd"] {
        if system.split_whitespace().any(|flag| flag.strip_prefix("-l") == Some(name)) {
            println!("cargo::rustc-link-lib={name}");
        }
    }
    let apple = env::var("CARGO_CFG_TARGET_VENDOR")? == "apple";
    println!("cargo::rustc-link-lib={}", if apple { "c++" } else { "stdc++" });
    Ok(())
}

fn main() {
    let built = LlvmConfig::find().and_then(|llvm| {
        compile(&llvm)?;
        link(&llvm)
    });
    if let Err(error) = built {
        println!("cargo::error={error}");
    }
}

//! Runs every file under `test/` that has `RUN:` lines, as LLVM's lit would.
//!
//! Each `RUN:` line is a bash command; one that ends in `\` goes on in the next. `%s` is the file,
//! `%S` its folder, `%t` a scratch path and `%%` a percent sign. Folders named `Inputs` hold no tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use rspv_testkit::sandbox;
use walkdir::WalkDir;

const EXTENSIONS: &[&str] =
    &["c", "cl", "comp", "cpp", "frag", "hip", "hlsl", "ll", "rs", "spt", "spvasm", "test", "vert"];

fn main() -> ExitCode {
    // This program is also two commands of `RUN:` lines, so no others need be built.
    let words: Vec<String> = std::env::args().collect();
    match words[0].rsplit('/').next() {
        Some("run-shader") => {
            print!("{}", rspv_testkit::vulkan::run_shader(Path::new("."), &words[1..].join(" ")));
            ExitCode::SUCCESS
        }
        Some("snapshot") => rspv_testkit::snapshot(&words[1..])
            .inspect_err(|message| eprintln!("{message}"))
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS),
        _ => libtest_mimic::run(&Arguments::from_args(), trials()).exit_code(),
    }
}

fn trials() -> Vec<Trial> {
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("Cargo runs tests"));
    let root = package.join("../../test").canonicalize().expect("test/ exists");
    let mut trials: Vec<Trial> = WalkDir::new(&root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "Inputs")
        .map(|entry| entry.expect("test/ is readable").into_path())
        .filter(|path| EXTENSIONS.iter().any(|known| path.extension() == Some(known.as_ref())))
        .map(|path| {
            let name = path.strip_prefix(&root).unwrap_or(&path).display().to_string();
            Trial::test(name.clone(), move || run(&name, &path))
        })
        .collect();
    trials.push(Trial::test("passes/each-has-a-snapshot", move || each_pass_is_shown(&root)));
    trials
}

fn each_pass_is_shown(root: &Path) -> Result<(), Failed> {
    let is_shown = |pass: &str| {
        let read = |form| fs::read_to_string(root.join(format!("passes/{pass}.{form}"))).ok();
        let test = EXTENSIONS.iter().find_map(read).unwrap_or_default();
        let asks = |command: &String| {
            command.starts_with("snapshot ")
                && command.split(' ').any(|word| word.strip_prefix("--stop-after=") == Some(pass))
        };
        commands(&test).iter().any(asks)
    };
    match rspv_passes::lists::names().find(|pass| !is_shown(pass)) {
        Some(pass) => Err(format!("no test/passes/{pass}.ll or .spvasm has a snapshot").into()),
        None => Ok(()),
    }
}

fn run(name: &str, file: &Path) -> Result<(), Failed> {
    let commands = commands(&String::from_utf8_lossy(&fs::read(file)?));
    if commands.is_empty() {
        return Err("the file has no RUN: line".into());
    }
    let sandbox = sandbox!(&format!("files/{name}"));
    for name in [".bin/run-shader", ".bin/snapshot"] {
        std::os::unix::fs::symlink(std::env::current_exe()?, sandbox.path(name))?;
    }
    for command in commands {
        let command = substitute(&command, file, &sandbox.path("t"));
        let output = sandbox.try_run(&format!("export TEST_FILE='{}'; {command}", file.display()));
        if !output.status.success() {
            let printed = String::from_utf8_lossy(&output.stdout);
            let errors = String::from_utf8_lossy(&output.stderr);
            return Err(format!("{command}\n{}\n{printed}{errors}", output.status).into());
        }
    }
    Ok(())
}

fn commands(text: &str) -> Vec<String> {
    let lines = text.lines().filter_map(|line| Some(line.split_once("RUN:")?.1.trim()));
    let script = lines.collect::<Vec<_>>().join("\n").replace("\\\n", " ");
    script.lines().map(str::to_owned).collect()
}

fn substitute(command: &str, file: &Path, scratch: &Path) -> String {
    let folder = file.parent().unwrap_or(file);
    let expand = |piece: &str| {
        piece
            .replace("%s", &file.to_string_lossy())
            .replace("%S", &folder.to_string_lossy())
            .replace("%t", &scratch.to_string_lossy())
    };
    command.split("%%").map(expand).collect::<Vec<_>>().join("%")
}

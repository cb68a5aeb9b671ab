//! Random C programs from csmith must print the same checksum after the optimiser, a trip through
//! SPIR-V and the optimiser again, as a driver would run it.

use std::fmt;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use anyhow::{Context, Result, ensure};

use crate::setup;
use crate::shell::{self, Profile, tool};

/// Plain C has its variables in global memory and generic pointers only for this SPIR-V target.
const DEVICE: &str = "spirv64-amd-amdhsa";
/// Our `csmith.h` comes before the package's, which needs a C library.
const HEADERS: &str = "-I.. -I/usr/include/csmith";
const LEVELS: [&str; 5] = ["-O3", "-O2", "-O1", "-Os", "-O0"];
const EXTENSIONS: [&str; 3] = ["-all", "+SPV_KHR_untyped_pointers", "+SPV_KHR_poison_freeze"];
/// Some programs never end. Those that take longer than this on the host are left out.
const PATIENCE: &str = "timeout 1";

#[derive(clap::Args)]
pub struct Options {
    /// How many programs to try
    #[arg(long, default_value = "100")]
    seeds: u64,
    /// The seed of the first
    #[arg(long, default_value = "0")]
    first: u64,
    /// How many to try at once [default: one for each core]
    #[arg(long)]
    jobs: Option<NonZero<usize>>,
    /// The rspv to test [default: a fresh release build]
    #[arg(long)]
    rspv: Option<PathBuf>,
}

/// How one program is compiled. Any 60 seeds in a row cover every mixture.
struct Variant {
    level: &'static str,
    vectorises: bool,
    has_debug_info: bool,
    extensions: &'static str,
}

impl Variant {
    fn of(seed: u64) -> Variant {
        Variant {
            level: LEVELS[(seed % 5) as usize],
            vectorises: seed.is_multiple_of(2),
            has_debug_info: seed % 4 >= 2,
            extensions: EXTENSIONS[(seed % 3) as usize],
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let debug = if self.has_debug_info { " -g" } else { "" };
        let vectors = if self.vectorises { "with" } else { "without" };
        write!(f, "{}{debug}, {vectors} vectorisers, --spirv-ext={}", self.level, self.extensions)
    }
}

#[derive(PartialEq)]
enum Outcome {
    Same,
    Endless,
    Failed,
}

pub fn run(options: &Options) -> Result<()> {
    setup::for_testing()?;
    let rspv = match &options.rspv {
        Some(path) => path.canonicalize().with_context(|| path.display().to_string())?,
        None => shell::build("rspv", Profile::Release)?.join("rspv"),
    };
    let root = shell::fresh_dir("differential")?;
    fs::write(root.join("csmith.h"), include_str!("differential/csmith.h"))?;
    let (next, end) = (AtomicU64::new(options.first), options.first + options.seeds);
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        seeds
            .take_while(|&seed| seed < end)
            .map(|seed| judge(&root, &rspv, seed))
            .collect::<Vec<_>>()
    };
    let jobs = options.jobs.map_or_else(thread::available_parallelism, Ok)?;
    let outcomes: Vec<Outcome> = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.get()).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .flat_map(|it| it.join().unwrap_or_else(|_| vec![Outcome::Failed]))
            .collect()
    });
    let count = |wanted| outcomes.iter().filter(|&outcome| *outcome == wanted).count();
    let (same, failed) = (count(Outcome::Same), count(Outcome::Failed));
    println!("{same} programs agree, {failed} do not, and {} do not end", count(Outcome::Endless));
    ensure!(failed == 0 && same > 0, "the files of each failure are in {}", root.display());
    Ok(())
}

fn judge(root: &Path, rspv: &Path, seed: u64) -> Outcome {
    let (dir, variant) = (root.join(seed.to_string()), Variant::of(seed));
    let compared = compare(&dir, rspv, seed, &variant);
    compared.and_then(|outcome| Ok(fs::remove_dir_all(&dir).map(|()| outcome)?)).unwrap_or_else(
        |error| {
            println!("seed {seed} ({variant}): {error:#}");
            Outcome::Failed
        },
    )
}

fn compare(dir: &Path, rspv: &Path, seed: u64, variant: &Variant) -> Result<Outcome> {
    fs::create_dir(dir)?;
    script(dir, &format!("csmith --seed {seed} --no-argc --output program.c"))?;
    script(dir, &format!("clang -w {HEADERS} program.c -o host"))?;
    let Ok(expected) = script(dir, &format!("{PATIENCE} ./host")) else {
        return Ok(Outcome::Endless);
    };
    optimise(dir, variant)?;
    let (rspv, extensions) = (rspv.display(), variant.extensions);
    let back = script(
        dir,
        &format!(
            "'{rspv}' --mtriple=spir64 --spirv-ext={extensions} optimised.bc -o program.spv
             spirv-val program.spv
             '{rspv}' -r -S --spirv-target-env=SPV-IR program.spv -o -"
        ),
    )?;
    fs::write(dir.join("back.ll"), rspv_testkit::for_host(&back))?;
    let found = script(dir, "opt -O2 back.ll | timeout 60 lli -O0 --jit-kind=mcjit")?;
    ensure!(found == expected, "the checksum is {found}, and should be {expected}");
    Ok(Outcome::Same)
}

/// The vectorisers do nothing for a SPIR-V target, so for them the module passes for x86's.
fn optimise(dir: &Path, variant: &Variant) -> Result<()> {
    let (level, debug) = (variant.level, if variant.has_debug_info { "-g" } else { "" });
    let target =
        if variant.vectorises { "-mtriple=x86_64 -mattr=+avx2" } else { "-mtriple=spir64" };
    script(
        dir,
        &format!(
            r#"clang --target={DEVICE} -nogpulib -nostdlibinc -w {HEADERS} \
                 {level} {debug} -Xclang -disable-llvm-passes -S -emit-llvm program.c -o - |
               sed -E 's/"target-(cpu|features)"="[^"]*"//g' | opt {target} {level} -o optimised.bc"#
        ),
    )
    .map(drop)
}

/// What `commands` print.
fn script(dir: &Path, commands: &str) -> Result<String> {
    let output =
        tool("bash").args(["-eo", "pipefail", "-c", commands]).current_dir(dir).output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}\n{commands}\n{errors}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

//! Times the stand-in for libLLVMSPIRVLib beside the stock library, in one process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::compare::Class;
use super::measure::{Invocation, figure, geometric_mean};
use super::{Bench, Modules};
use crate::{cxx, shell};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    modules: Modules,
    /// llvm-spirv's shared library, for LLVM 22
    #[arg(long, value_name = "FILE")]
    stock: PathBuf,
}

pub fn report(bench: &Bench, options: &Options) -> Result<()> {
    let (caller, ours) = (build_caller(bench)?, install(bench)?);
    let (mut samples, mut left_out) = (BTreeMap::<_, Vec<[f64; 2]>>::new(), 0);
    for bitcode in options.modules.paths()? {
        let class = Class::of(&bitcode, &bench.make(&[], &bitcode, "in.spv")?)?;
        let arguments = [&bitcode, &ours, &options.stock].map(Into::into).into();
        let Ok(times) = Invocation { program: caller.clone().into(), arguments }.run() else {
            left_out += 1;
            continue;
        };
        for call in ["writeSpirv", "readSpirv"] {
            let time = |library| figure(&times, &format!("{library}-{call}"));
            samples.entry((call, class)).or_default().push([time("ours")?, time("stock")?]);
        }
    }
    println!("| call | class | modules | rspv ms | stock ms | speed |");
    println!("|---|---|--:|--:|--:|--:|");
    for ((call, class), samples) in &samples {
        let [ours, stock] = [0, 1].map(|at| geometric_mean(samples, |sample| sample[at]));
        let (count, speed) = (samples.len(), stock / ours);
        println!("| `{call}` | {class:?} | {count} | {ours:.2} | {stock:.2} | {speed:.1}× |");
    }
    println!("\nLeft out because a call failed: {left_out}.");
    Ok(())
}

fn install(bench: &Bench) -> Result<PathBuf> {
    let llvm_config = rspv_testkit::llvm_bin_dir().join("llvm-config");
    cxx::install(&cxx::Options { llvm_config, prefix: bench.scratch.clone(), headers: None })?;
    Ok(bench.scratch.join("lib/libLLVMSPIRVLib.so"))
}

fn build_caller(bench: &Bench) -> Result<PathBuf> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/bench/caller.cpp");
    let script = r#"c++ -O2 "$0" -o caller $(llvm-config --cxxflags --ldflags --libs)"#;
    shell::run(shell::tool("sh").args(["-c", script]).arg(source).current_dir(&bench.scratch))?;
    Ok(bench.scratch.join("caller"))
}

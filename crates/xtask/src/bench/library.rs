//! Times calls of the Rust and C libraries beside whole runs of the command.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::compare::Class;
use super::measure::{Invocation, figure, geometric_mean};
use super::{Bench, Modules};
use crate::dist;
use crate::shell::{self, Profile};

pub fn report(bench: &Bench, modules: &Modules) -> Result<()> {
    let (rust_caller, c_caller) = (build_rust_caller()?, build_c_caller(bench)?);
    let mut samples: BTreeMap<_, Vec<[f64; 3]>> = BTreeMap::new();
    for bitcode in modules.paths()? {
        let spirv = bench.make(&[], &bitcode, "in.spv")?;
        let class = Class::of(&bitcode, &spirv)?;
        for (path, option, input) in [("Forward", &[][..], &bitcode), ("Reverse", &["-r"], &spirv)]
        {
            let command = bench.rspv(option, input, "out").milliseconds()?;
            let rust = time_call(&rust_caller, option, input)?;
            let c = time_call(&c_caller, option, input)?;
            samples.entry((path, class)).or_default().push([command, rust, c]);
        }
    }
    println!("| path | class | modules | command ms | Rust's speed | C's speed |");
    println!("|---|---|--:|--:|--:|--:|");
    for ((path, class), samples) in &samples {
        let [command, rust, c] = [0, 1, 2].map(|at| geometric_mean(samples, |sample| sample[at]));
        let (count, rust, c) = (samples.len(), command / rust, command / c);
        println!("| {path} | {class:?} | {count} | {command:.1} | {rust:.1}× | {c:.1}× |");
    }
    Ok(())
}

fn build_rust_caller() -> Result<PathBuf> {
    let example = ["--package", "rspv", "--example", "timed_call"];
    Ok(shell::build_with(&example, Profile::Release)?.join("examples/timed_call"))
}

fn build_c_caller(bench: &Bench) -> Result<PathBuf> {
    let (prefix, caller) = (bench.scratch.join("prefix"), bench.scratch.join("caller"));
    dist::lay_out_library(&prefix)?;
    let mut cc = shell::tool("cc");
    cc.arg(shell::root().join("crates/xtask/src/bench/caller.c")).arg("-o").arg(&caller);
    cc.args(["-Iinclude", "-Llib", "-lrspv_c", "-Wl,-rpath,$ORIGIN/prefix/lib"]);
    shell::run(cc.current_dir(prefix))?;
    Ok(caller)
}

fn time_call(caller: &Path, options: &[&str], input: &Path) -> Result<f64> {
    let arguments = [input.into()].into_iter().chain(options.iter().map(Into::into));
    let invocation = Invocation { program: caller.into(), arguments: arguments.collect() };
    figure(&invocation.run()?, "call")
}

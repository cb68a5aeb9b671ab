//! Times calls of the C library, which wraps the Rust one, beside whole runs of the command.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::compare::Class;
use super::measure::{Invocation, figure, geometric_mean};
use super::{Bench, Modules};
use crate::shell::{self, Profile};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    modules: Modules,
    /// The librspv_c.so to time [default: a fresh release build]
    #[arg(long)]
    library: Option<PathBuf>,
}

pub fn report(bench: &Bench, options: &Options) -> Result<()> {
    let caller = build_caller(bench, options)?;
    let mut samples: BTreeMap<_, Vec<[f64; 2]>> = BTreeMap::new();
    for bitcode in options.modules.paths()? {
        let spirv = bench.make(&[], &bitcode, "in.spv")?;
        let class = Class::of(&bitcode, &spirv)?;
        for (path, option, input) in [("Forward", &[][..], &bitcode), ("Reverse", &["-r"], &spirv)]
        {
            let command = bench.rspv(option, input, "out").milliseconds()?;
            let call = time_call(&caller, option, input)?;
            samples.entry((path, class)).or_default().push([command, call]);
        }
    }
    println!("| path | class | modules | command ms | call ms | call's speed |");
    println!("|---|---|--:|--:|--:|--:|");
    for ((path, class), samples) in &samples {
        let [command, call] = [0, 1].map(|index| geometric_mean(samples, |sample| sample[index]));
        let (count, speed) = (samples.len(), command / call);
        println!("| {path} | {class:?} | {count} | {command:.1} | {call:.1} | {speed:.1}× |");
    }
    Ok(())
}

fn build_caller(bench: &Bench, options: &Options) -> Result<PathBuf> {
    let library = match &options.library {
        Some(library) => library.canonicalize()?,
        None => shell::build("rspv-c", Profile::Release)?.join("librspv_c.so"),
    };
    let (crates, caller) = (shell::root().join("crates"), bench.scratch.join("caller"));
    let mut cc = shell::tool("cc");
    cc.arg("-I").arg(crates.join("c/include"));
    cc.arg(crates.join("xtask/src/bench/caller.c")).arg(&library);
    let folder = library.parent().unwrap_or(&library).display();
    shell::run(cc.arg(format!("-Wl,-rpath,{folder}")).arg("-o").arg(&caller))?;
    Ok(caller)
}

fn time_call(caller: &Path, options: &[&str], input: &Path) -> Result<f64> {
    let arguments = [input.into()].into_iter().chain(options.iter().map(Into::into));
    let invocation = Invocation { program: caller.into(), arguments: arguments.collect() };
    figure(&invocation.run()?, "call")
}

//! Checks that ten times the input costs about ten times the time and memory, along each axis.

use std::fs;

use anyhow::{Result, ensure};

use super::measure::{Cost, Invocation};
use super::{Bench, generators, is_chosen};

/// Only the smaller input fits in the processor's caches. Quadratic work would give a hundred.
const MAX_TIME_GROWTH: f64 = 20.0;
const MAX_MEMORY_GROWTH: f64 = 12.0;

#[derive(clap::Args)]
pub struct Options {
    /// How many of each thing the smaller input has
    #[arg(long, default_value_t = 2_000)]
    size: usize,
    /// Take only the axes whose name contains one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
}

pub fn report(bench: &Bench, options: &Options) -> Result<()> {
    let (size, tenfold) = (options.size, 10 * options.size);
    println!("| {size} → {tenfold} | forward ms | time | memory | reverse ms | time | memory |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut too_steep = Vec::new();
    for (axis, generate) in generators::all().filter(|(axis, _)| is_chosen(axis, &options.only)) {
        let (small, large) = (costs(bench, &generate(size))?, costs(bench, &generate(tenfold))?);
        print!("| {axis} |");
        for (path, (small, large)) in ["forward", "reverse"].iter().zip(small.iter().zip(large)) {
            let (before, after) = (small.milliseconds, large.milliseconds);
            let (time, memory) = (after / before, large.megabytes / small.megabytes);
            print!(" {before:.0} → {after:.0} | {time:.1}× | {memory:.1}× |");
            if time > MAX_TIME_GROWTH || memory > MAX_MEMORY_GROWTH {
                too_steep.push(format!("{axis} ({path})"));
            }
        }
        println!();
    }
    ensure!(too_steep.is_empty(), "growth is more than linear: {}", too_steep.join(", "));
    Ok(())
}

/// The cost of translating a module forward, and of translating the result back.
fn costs(bench: &Bench, module: &str) -> Result<[Cost; 2]> {
    let [text, bitcode, spirv] = ["in.ll", "in.bc", "out.spv"].map(|name| bench.scratch.join(name));
    fs::write(&text, module)?;
    Invocation::new("llvm-as", &[], &text, &bitcode).run()?;
    Ok([
        bench.rspv(&[], &bitcode, "out.spv").cost()?,
        bench.rspv(&["-r"], &spirv, "out.bc").cost()?,
    ])
}

//! Checks that ten times the input costs about ten times the time and memory, along each axis.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::generators::{AXES, Generator};
use super::measure::{Cost, Invocation};

const SIZE: usize = 5_000;
const MAX_TIME_GROWTH: f64 = 14.0;
const MAX_MEMORY_GROWTH: f64 = 12.0;

pub fn report(rspv: &Path, scratch: &Path, only: &str) -> Result<()> {
    println!(
        "| axis | path | ms at {SIZE} | ms at {} | time | memory |",
        10 * SIZE
    );
    println!("|---|---|--:|--:|--:|--:|");
    let mut too_steep = Vec::new();
    for &(axis, generator) in AXES.iter().filter(|(axis, _)| axis.contains(only)) {
        let small = costs(rspv, scratch, generator, SIZE)?;
        let large = costs(rspv, scratch, generator, 10 * SIZE)?;
        for (path, (small, large)) in ["forward", "reverse"].iter().zip(small.iter().zip(large)) {
            let (before, after) = (small.milliseconds, large.milliseconds);
            let (time, memory) = (after / before, large.megabytes / small.megabytes);
            println!("| {axis} | {path} | {before:.0} | {after:.0} | {time:.1}× | {memory:.1}× |");
            if time > MAX_TIME_GROWTH || memory > MAX_MEMORY_GROWTH {
                too_steep.push(format!("{axis} ({path})"));
            }
        }
    }
    ensure!(
        too_steep.is_empty(),
        "growth is more than linear: {}",
        too_steep.join(", ")
    );
    Ok(())
}

/// The cost of translating a generated module forward, and of translating the result back.
fn costs(rspv: &Path, scratch: &Path, generator: Generator, size: usize) -> Result<[Cost; 2]> {
    let [text, bitcode, spirv, back] =
        ["in.ll", "in.bc", "out.spv", "out.bc"].map(|name| scratch.join(name));
    fs::write(
        &text,
        format!("target triple = \"spir64\"\n{}", generator(size)),
    )?;
    Invocation::new("llvm-as", &[], &text, &bitcode).run()?;
    Ok([
        Invocation::new(rspv, &[], &bitcode, &spirv).cost()?,
        Invocation::new(rspv, &["-r"], &spirv, &back).cost()?,
    ])
}

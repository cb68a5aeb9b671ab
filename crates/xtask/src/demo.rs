//! Takes a small kernel to SPIR-V and back, showing each command and its result.

use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::setup;
use crate::shell::{self, Profile};

const STEPS: &[&str] = &[
    "cat saxpy.cl",
    "clang --target=spir64 -O2 -c -emit-llvm saxpy.cl -o saxpy.bc",
    "rspv saxpy.bc -o saxpy.spv",
    "rspv --to-assembly saxpy.spv -o -",
    "rspv -r -S saxpy.spv -o -",
    "rspv --round-trip saxpy.bc",
];

pub fn show() -> Result<()> {
    setup::for_building()?;
    let path = rspv_testkit::search_path([shell::build("rspv", Profile::Debug)?]);
    let dir = shell::fresh_dir("demo")?;
    fs::write(dir.join("saxpy.cl"), include_str!("../demo/saxpy.cl"))?;
    for step in STEPS {
        println!("\n$ {step}");
        shell::run(Command::new("sh").args(["-c", step]).env("PATH", &path).current_dir(&dir))?;
    }
    println!("\nThe files are in {}", dir.display());
    Ok(())
}

//! Times the commands that take many inputs, with one job and with one for each core.

use std::ffi::OsString;
use std::{fs, thread};

use anyhow::Result;

use super::measure::Invocation;
use super::{Bench, Modules};

pub fn report(bench: &Bench, modules: &Modules) -> Result<()> {
    // Outputs go beside their inputs.
    let folder = bench.scratch.join("modules");
    fs::create_dir(&folder)?;
    let mut copies = Vec::<OsString>::new();
    for module in modules.paths()? {
        let copy = folder.join(module.file_name().unwrap_or_default());
        fs::copy(module, &copy)?;
        copies.push(copy.into());
    }
    let (count, cores) = (copies.len(), thread::available_parallelism()?.get());
    println!("| command | modules | ms with 1 job | ms with {cores} jobs | gain |");
    println!("|---|--:|--:|--:|--:|");
    let round_trip = vec!["--round-trip".into(), folder.into()];
    for (name, arguments) in [("rspv --round-trip FOLDER", round_trip), ("rspv *.bc", copies)] {
        let time = |jobs: usize| {
            let mut arguments = arguments.clone();
            arguments.push(format!("--jobs={jobs}").into());
            let program = bench.rspv.clone().into();
            Invocation { program, arguments }.milliseconds()
        };
        let (one, all) = (time(1)?, time(cores)?);
        println!("| `{name}` | {count} | {one:.0} | {all:.0} | {:.1}× |", one / all);
    }
    Ok(())
}

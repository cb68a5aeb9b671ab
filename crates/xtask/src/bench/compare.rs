//! Times rspv beside another tool on each module of a folder, and prints a row for each class.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Options;
use super::measure::{Cost, Invocation};

/// A path through rspv.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Route {
    Forward,
    Reverse,
    ToText,
    ToBinary,
    /// Beside spirv-dis
    Disassemble,
    /// Beside spirv-as
    Assemble,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Small,
    Medium,
    Large,
    Debug,
}

struct Sample {
    ours: Cost,
    theirs: Cost,
    inside_llvm: f64,
}

/// One module in the forms that the routes start from.
struct Subject<'a> {
    rspv: &'a Path,
    bitcode: &'a Path,
    binary: PathBuf,
    text: PathBuf,
    output: PathBuf,
}

pub fn report(rspv: &Path, folder: &Path, scratch: &Path, options: &Options) -> Result<()> {
    let mut samples: BTreeMap<_, Vec<Sample>> = BTreeMap::new();
    let mut left_out = 0;
    for bitcode in modules(folder, &options.only)? {
        let [binary, text, output] = ["in.spv", "in.txt", "out"].map(|name| scratch.join(name));
        Invocation::new(rspv, &[], &bitcode, &binary).run()?;
        let subject = Subject {
            rspv,
            bitcode: &bitcode,
            binary,
            text,
            output,
        };
        let class = subject.class()?;
        for &route in &options.paths {
            match subject.sample(route, &options.peer)? {
                Some(sample) => samples.entry((route, class)).or_default().push(sample),
                None => left_out += 1,
            }
        }
    }
    ensure!(
        !samples.is_empty(),
        "no module was timed: is `--peer` an llvm-spirv that reads them?"
    );
    println!(
        "| path | class | modules | rspv ms | peer ms | speed | rspv MB | peer MB | inside LLVM |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|");
    for ((route, class), samples) in &samples {
        println!("| {route:?} | {class:?} | {} |", row(samples));
    }
    println!("\nFigures are geometric means. Left out because the peer failed: {left_out}.");
    Ok(())
}

fn modules(folder: &Path, only: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("reading {}", folder.display()))?;
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".bc") && name.contains(only)
    });
    paths.sort();
    Ok(paths)
}

fn row(samples: &[Sample]) -> String {
    let mean = |figure: fn(&Sample) -> f64| {
        (samples
            .iter()
            .map(|sample| figure(sample).ln())
            .sum::<f64>()
            / samples.len() as f64)
            .exp()
    };
    let (ours, theirs) = (
        mean(|s| s.ours.milliseconds),
        mean(|s| s.theirs.milliseconds),
    );
    format!(
        "{} | {ours:.1} | {theirs:.1} | {:.1}× | {:.0} | {:.0} | {:.0}%",
        samples.len(),
        theirs / ours,
        mean(|s| s.ours.megabytes),
        mean(|s| s.theirs.megabytes),
        100.0 * mean(|s| s.inside_llvm) / ours,
    )
}

impl Subject<'_> {
    fn class(&self) -> Result<Class> {
        let has_debug_info = fs::read(&self.binary)?
            .windows(9)
            .any(|name| name == b"DebugInfo");
        Ok(match fs::metadata(self.bitcode)?.len() {
            _ if has_debug_info => Class::Debug,
            ..20_000 => Class::Small,
            20_000..1_000_000 => Class::Medium,
            _ => Class::Large,
        })
    }

    /// Nothing if the peer fails.
    fn sample(&self, route: Route, llvm_spirv: &Path) -> Result<Option<Sample>> {
        let (option, input): (&[&str], &Path) = match route {
            Route::Forward => (&[], self.bitcode),
            Route::Reverse => (&["-r"], &self.binary),
            Route::ToText => (&["-to-text"], &self.binary),
            Route::ToBinary => (&["-to-binary"], self.as_text("-to-text")?),
            Route::Disassemble => (&["-to-assembly"], &self.binary),
            Route::Assemble => (&["-to-binary"], self.as_text("-to-assembly")?),
        };
        let (peer, peer_option): (&OsStr, &[&str]) = match route {
            Route::Disassemble => ("spirv-dis".as_ref(), &["--raw-id"]),
            Route::Assemble => ("spirv-as".as_ref(), &[]),
            _ => (llvm_spirv.as_ref(), option),
        };
        let Ok(theirs) = Invocation::new(peer, peer_option, input, &self.output).cost() else {
            return Ok(None);
        };
        let rspv = Invocation::new(self.rspv, option, input, &self.output);
        Ok(Some(Sample {
            ours: rspv.cost()?,
            theirs,
            inside_llvm: rspv.time_inside_llvm()?,
        }))
    }

    fn as_text(&self, option: &str) -> Result<&Path> {
        Invocation::new(self.rspv, &[option], &self.binary, &self.text).run()?;
        Ok(&self.text)
    }
}

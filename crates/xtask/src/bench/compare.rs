//! Times rspv beside another tool on each module of a folder, and prints a row for each class.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::measure::{Cost, Invocation, geometric_mean};
use super::{Bench, Modules, chart};

/// Makes clang run nothing but LLVM's SPIR-V back end, and the passes that it needs.
const BACK_END: &[&str] =
    &["-cc1", "-triple", "spirv-unknown-vulkan1.3-compute", "-emit-obj", "-x", "ir"];

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    modules: Modules,
    /// The llvm-spirv to compare with
    #[arg(long, default_value = "llvm-spirv")]
    peer: PathBuf,
    /// What to time
    #[arg(long, value_delimiter = ',', default_value = "forward,reverse")]
    paths: Vec<Route>,
    /// Also draw the speeds in this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

/// A path through rspv.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
enum Route {
    /// Beside llvm-spirv
    Forward,
    /// Beside llvm-spirv -r
    Reverse,
    /// Beside llvm-spirv -to-text
    ToText,
    /// Beside llvm-spirv -to-binary
    ToBinary,
    /// Beside spirv-dis
    Disassemble,
    /// Beside spirv-as
    Assemble,
    /// From .ll to SPIR-V, beside llvm-as, which only makes the bitcode that llvm-spirv needs
    LlvmText,
    /// From SPIR-V to .ll, beside llvm-dis, which only prints the bitcode that llvm-spirv makes
    PrintText,
    /// Beside clang-23, for a folder of shaders
    Shader,
    /// From SPIR-V to bitcode, beside spirv-opt with no passes, for a folder of shaders
    ShaderReverse,
}

/// Modules by their size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Small,
    Medium,
    Large,
    Debug,
}

impl Class {
    /// The class of a module, given its translation too.
    pub fn of(bitcode: &Path, spirv: &Path) -> Result<Class> {
        let has_debug_info = fs::read(spirv)?.windows(9).any(|name| name == b"DebugInfo");
        Ok(match fs::metadata(bitcode)?.len() {
            _ if has_debug_info => Class::Debug,
            ..20_000 => Class::Small,
            20_000..1_000_000 => Class::Medium,
            _ => Class::Large,
        })
    }
}

struct Sample {
    ours: Cost,
    theirs: Cost,
}

/// One module, and its translation.
struct Subject<'a> {
    bench: &'a Bench,
    bitcode: &'a Path,
    binary: PathBuf,
}

pub fn report(bench: &Bench, options: &Options) -> Result<()> {
    let mut samples: BTreeMap<_, Vec<Sample>> = BTreeMap::new();
    let mut left_out = 0;
    for bitcode in &options.modules.paths()? {
        let is_spirv = bitcode.extension() == Some("spv".as_ref());
        let binary = if is_spirv { bitcode.clone() } else { bench.make(&[], bitcode, "in.spv")? };
        let class = Class::of(bitcode, &binary)?;
        let subject = Subject { bench, bitcode, binary };
        for &route in &options.paths {
            match subject.sample(route, &options.peer)? {
                Some(sample) => samples.entry((route, class)).or_default().push(sample),
                None => left_out += 1,
            }
        }
    }
    ensure!(!samples.is_empty(), "no module was timed: is `--peer` an llvm-spirv that reads them?");
    println!(
        "| path | class | modules | rspv ms | peer ms | speed | worst | rspv MB | peer MB | memory |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for ((route, class), samples) in &samples {
        println!("| {route:?} | {class:?} | {} |", row(samples));
    }
    println!("\nFigures are geometric means. Left out because the peer failed: {left_out}.");
    let Some(path) = &options.chart else {
        return Ok(());
    };
    let rows = samples.iter().map(|((route, class), samples)| {
        (
            format!("{route:?}, {}", format!("{class:?}").to_lowercase()),
            geometric_mean(samples, Sample::speed),
        )
    });
    Ok(fs::write(
        path,
        chart::draw("How many times faster rspv is than llvm-spirv", &Vec::from_iter(rows)),
    )?)
}

impl Sample {
    fn speed(&self) -> f64 {
        self.theirs.milliseconds / self.ours.milliseconds
    }
}

fn row(samples: &[Sample]) -> String {
    let mean = |figure: fn(&Sample) -> f64| geometric_mean(samples, figure);
    let (ours, theirs) = (mean(|s| s.ours.milliseconds), mean(|s| s.theirs.milliseconds));
    format!(
        "{} | {ours:.1} | {theirs:.1} | {:.1}× | {:.1}× | {:.0} | {:.0} | {:.1}×",
        samples.len(),
        theirs / ours,
        samples.iter().map(Sample::speed).fold(f64::INFINITY, f64::min),
        mean(|s| s.ours.megabytes),
        mean(|s| s.theirs.megabytes),
        mean(|s| s.theirs.megabytes / s.ours.megabytes),
    )
}

impl Subject<'_> {
    /// Nothing if the peer fails.
    fn sample(&self, route: Route, llvm_spirv: &Path) -> Result<Option<Sample>> {
        let as_text = |option| self.bench.make(&[option], &self.binary, "in.txt");
        let (option, input): (&[&str], PathBuf) = match route {
            Route::Forward | Route::Shader => (&[], self.bitcode.into()),
            Route::Reverse | Route::ShaderReverse => (&["-r"], self.binary.clone()),
            Route::PrintText => (&["-r", "-S"], self.binary.clone()),
            Route::ToText => (&["-to-text"], self.binary.clone()),
            Route::ToBinary => (&["-to-binary"], as_text("-to-text")?),
            Route::Disassemble => (&["-to-assembly"], self.binary.clone()),
            Route::Assemble => (&["-to-binary"], as_text("-to-assembly")?),
            Route::LlvmText => (&[], self.as_llvm_text()?),
        };
        let (peer, peer_option): (&OsStr, &[&str]) = match route {
            Route::Disassemble => ("spirv-dis".as_ref(), &["--raw-id"]),
            Route::Assemble => ("spirv-as".as_ref(), &[]),
            Route::LlvmText => ("llvm-as".as_ref(), &[]),
            Route::PrintText => ("llvm-dis".as_ref(), &[]),
            Route::ShaderReverse => ("spirv-opt".as_ref(), &[]),
            Route::Shader => ("clang-23".as_ref(), BACK_END),
            _ => (llvm_spirv.as_ref(), option),
        };
        let output = self.bench.scratch.join("peer-out");
        let peer_input = match route {
            Route::PrintText => self.bench.make(&["-r"], &input, "in.bc")?,
            _ => input.clone(),
        };
        let peer = Invocation::new(peer, peer_option, &peer_input, &output);
        if peer.run().is_err() {
            return Ok(None);
        }
        let [ours, theirs] = self.bench.rspv(option, &input, "out").cost_beside(&peer)?;
        Ok(Some(Sample { ours, theirs }))
    }

    fn as_llvm_text(&self) -> Result<PathBuf> {
        let text = self.bench.scratch.join("in.ll");
        Invocation::new("llvm-dis", &[], self.bitcode, &text).run()?;
        Ok(text)
    }
}

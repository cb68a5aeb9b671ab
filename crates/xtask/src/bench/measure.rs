//! Measures one command.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::shell::tool;

/// A measurement is the best of this many runs, or of as many as begin within `PATIENCE`.
const RUNS: usize = 3;
const PATIENCE: Duration = Duration::from_secs(2);

/// A program and its arguments.
pub struct Invocation {
    pub program: OsString,
    pub arguments: Vec<OsString>,
}

/// What a command costs.
#[derive(Clone, Copy)]
pub struct Cost {
    /// Wall time.
    pub milliseconds: f64,
    /// Peak resident memory.
    pub megabytes: f64,
}

impl Invocation {
    /// `PROGRAM OPTION... INPUT -o OUTPUT`.
    pub fn new(program: impl AsRef<OsStr>, options: &[&str], input: &Path, output: &Path) -> Self {
        let files = [input.into(), "-o".into(), output.into()];
        let arguments = options.iter().map(OsString::from).chain(files).collect();
        Self { program: program.as_ref().into(), arguments }
    }

    /// Runs the command once, and returns what it wrote to standard error.
    pub fn run(&self) -> Result<String> {
        self.run_as(&[&self.program])
    }

    pub fn cost(&self) -> Result<Cost> {
        Ok(Cost { megabytes: self.megabytes()?, milliseconds: self.milliseconds()? })
    }

    /// The costs of this and of `other`. They take turns, so that neither finds its own code in the
    /// processor's caches, as it would not in a build.
    pub fn cost_beside(&self, other: &Invocation) -> Result<[Cost; 2]> {
        let unknown = |megabytes| Cost { milliseconds: f64::INFINITY, megabytes };
        let mut costs = [unknown(self.megabytes()?), unknown(other.megabytes()?)];
        for _ in rounds() {
            for (command, cost) in [self, other].into_iter().zip(&mut costs).rev() {
                cost.milliseconds = cost.milliseconds.min(command.time_once()?);
            }
        }
        Ok(costs)
    }

    pub fn milliseconds(&self) -> Result<f64> {
        least(|| self.time_once())
    }

    fn time_once(&self) -> Result<f64> {
        let start = Instant::now();
        self.run()?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }

    fn megabytes(&self) -> Result<f64> {
        let report = self.run_as(&["time".as_ref(), "-fpeak %M".as_ref(), &self.program])?;
        Ok(figure(&report, "peak")? / 1024.0)
    }

    fn run_as(&self, start: &[&OsStr]) -> Result<String> {
        let output = tool(start[0]).args(&start[1..]).args(&self.arguments).output();
        let output = output.with_context(|| format!("cannot start {}", start[0].display()))?;
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        let command = self.arguments.join(OsStr::new(" "));
        let (program, command) = (self.program.display(), command.display());
        ensure!(output.status.success(), "{program} {command}: {errors}");
        Ok(errors)
    }
}

/// The least of several measurements.
fn least(measure: impl Fn() -> Result<f64>) -> Result<f64> {
    rounds().try_fold(f64::INFINITY, |least, _| Ok(least.min(measure()?)))
}

fn rounds() -> impl Iterator<Item = usize> {
    let start = Instant::now();
    (0..RUNS).take_while(move |_| start.elapsed() < PATIENCE)
}

/// The number after `label`, on the last line of `report` that starts with that.
pub fn figure(report: &str, label: &str) -> Result<f64> {
    let row = report.lines().rev().find_map(|line| line.strip_prefix(label));
    let figure = row.and_then(|row| row.split_whitespace().next());
    Ok(figure.with_context(|| format!("no `{label}` in: {report}"))?.parse()?)
}

pub fn geometric_mean<T>(samples: &[T], figure: impl Fn(&T) -> f64) -> f64 {
    let logarithms = samples.iter().map(|sample| figure(sample).ln());
    (logarithms.sum::<f64>() / samples.len() as f64).exp()
}

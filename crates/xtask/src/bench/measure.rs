//! Measures one command.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::shell::tool;

const RUNS: usize = 3;

/// `PROGRAM OPTION... INPUT -o OUTPUT`.
pub struct Invocation {
    program: OsString,
    arguments: Vec<OsString>,
}

/// What a command costs.
#[derive(Clone, Copy)]
pub struct Cost {
    /// The shortest wall time of several runs.
    pub milliseconds: f64,
    /// Peak resident memory.
    pub megabytes: f64,
}

impl Invocation {
    pub fn new(program: impl AsRef<OsStr>, options: &[&str], input: &Path, output: &Path) -> Self {
        let files = [input.into(), "-o".into(), output.into()];
        let arguments = options.iter().map(OsString::from).chain(files).collect();
        Self {
            program: program.as_ref().into(),
            arguments,
        }
    }

    /// Runs the command once, and returns what it wrote to standard error.
    pub fn run(&self) -> Result<String> {
        self.run_as(&[&self.program])
    }

    pub fn cost(&self) -> Result<Cost> {
        let report = self.run_as(&["time".as_ref(), "-f%M".as_ref(), &self.program])?;
        let kilobytes: f64 = report
            .lines()
            .last()
            .context("time printed nothing")?
            .parse()?;
        let mut milliseconds = f64::INFINITY;
        for _ in 0..RUNS {
            let start = Instant::now();
            self.run()?;
            milliseconds = milliseconds.min(start.elapsed().as_secs_f64() * 1e3);
        }
        Ok(Cost {
            milliseconds,
            megabytes: kilobytes / 1024.0,
        })
    }

    /// The milliseconds that an rspv command spends inside LLVM, by its own report.
    pub fn time_inside_llvm(&self) -> Result<f64> {
        let mut shortest = f64::INFINITY;
        for _ in 0..RUNS {
            let report = self.run_as(&[&self.program, "--time-report".as_ref()])?;
            let row = report
                .lines()
                .find_map(|line| line.strip_prefix("inside LLVM"));
            let figure = row.and_then(|row| row.split_whitespace().next());
            shortest = shortest.min(
                figure
                    .context("the time report lacks LLVM's share")?
                    .parse()?,
            );
        }
        Ok(shortest)
    }

    fn run_as(&self, start: &[&OsStr]) -> Result<String> {
        let output = tool(start[0])
            .args(&start[1..])
            .args(&self.arguments)
            .output();
        let output = output.with_context(|| format!("cannot start {}", start[0].display()))?;
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        let command = self.arguments.join(OsStr::new(" "));
        let (program, command) = (self.program.display(), command.display());
        ensure!(output.status.success(), "{program} {command}: {errors}");
        Ok(errors)
    }
}

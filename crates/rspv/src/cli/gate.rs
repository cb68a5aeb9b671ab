//! `--round-trip`: finds the inputs, has workers check them, and sums up.

mod reports;
mod worker;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;

use super::workers::{Outcome, Workers};
use super::{Failure, files, terminal};
pub use worker::checker;

const EXTENSIONS: [&str; 5] = ["bc", "ll", "spv", "spt", "spvasm"];

#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "The round-trip gate")]
pub struct GateOptions {
    /// Translate each INPUT, a file or a folder, there and back, and fail if anything is lost
    #[arg(long, conflicts_with_all = ["output", "ActionOptions"])]
    #[arg(conflicts_with_all = ["spirv_target_env", "spirv_builtin_format", "spec_const"])]
    pub round_trip: bool,
    /// Inputs that must fail: one on each line, relative to FILE; # starts a comment
    #[arg(long, value_name = "FILE", requires = "round_trip")]
    expected_failures: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE", requires = "round_trip")]
    junit: Option<PathBuf>,
    /// Write a JSON report
    #[arg(long, value_name = "FILE", requires = "round_trip")]
    json: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Passed,
    Failed,
    FailedAsExpected,
    PassedUnexpectedly,
}

impl Verdict {
    fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::FailedAsExpected => "failed as expected",
            Self::PassedUnexpectedly => "passed unexpectedly",
        }
    }

    fn is_good(self) -> bool {
        matches!(self, Self::Passed | Self::FailedAsExpected)
    }
}

/// How one input fared.
struct Case {
    path: String,
    verdict: Verdict,
    /// The step that failed, and why.
    detail: String,
    time: Duration,
}

impl GateOptions {
    pub fn run(&self, paths: &[PathBuf], workers: &Workers) -> Result<(), Failure> {
        let inputs = find_inputs(paths)?;
        let expected = self.expected_failures.as_deref().map_or(Ok(Vec::new()), read_list)?;
        let judge = |(input, outcome): (&PathBuf, Outcome)| {
            let must_fail = input.canonicalize().is_ok_and(|input| expected.contains(&input));
            Case::new(input, outcome, must_fail)
        };
        let cases: Vec<_> = inputs.iter().zip(workers.run(&inputs)?).map(judge).collect();
        let validated = worker::has_validator();
        terminal::print(&reports::text(&cases, validated))?;
        let documents =
            [(&self.junit, reports::junit(&cases)), (&self.json, reports::json(&cases, validated))];
        for (path, text) in documents.iter().filter_map(|(path, text)| Some((path.as_ref()?, text)))
        {
            files::write(path, text.as_bytes())
                .map_err(|error| Failure::io("write", path, &error))?;
        }
        if cases.iter().all(|case| case.verdict.is_good()) {
            return Ok(());
        }
        Err(Failure { message: String::new(), status: 1 })
    }
}

impl Case {
    fn new(input: &Path, outcome: Outcome, must_fail: bool) -> Self {
        // A crash or a hang is never expected.
        let verdict = match (outcome.status, must_fail) {
            (0, false) => Verdict::Passed,
            (0, true) => Verdict::PassedUnexpectedly,
            (1, true) => Verdict::FailedAsExpected,
            _ => Verdict::Failed,
        };
        let detail = outcome.printed.trim_end().to_owned();
        Self { path: input.display().to_string(), verdict, detail, time: outcome.time }
    }
}

/// Each of `paths` that is a file, and the modules under each that is a folder.
fn find_inputs(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut inputs = Vec::new();
    for entry in paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        let entry = entry.map_err(|error| io::Error::other(error.to_string()))?;
        let is_module =
            EXTENSIONS.iter().any(|known| entry.path().extension() == Some(known.as_ref()));
        if !entry.path().is_dir() && (is_module || entry.depth() == 0) {
            inputs.push(entry.into_path());
        }
    }
    if inputs.is_empty() {
        let kinds = EXTENSIONS.join(", .");
        return Err(io::Error::other(format!(
            "no input found: name files, or folders that hold .{kinds} files"
        ))
        .into());
    }
    Ok(inputs)
}

fn read_list(list: &Path) -> Result<Vec<PathBuf>, Failure> {
    let text = fs::read_to_string(list).map_err(|error| Failure::io("read", list, &error))?;
    let lines = text.trim_start_matches('\u{feff}').lines();
    let names = lines
        .filter_map(|line| line.split('#').next())
        .map(str::trim)
        .filter(|name| !name.is_empty());
    let find = |name| {
        let path = list.parent().unwrap_or(list).join(name);
        path.canonicalize().map_err(|error| Failure::io("find the expected failure", &path, &error))
    };
    names.map(find).collect()
}

//! The command line: which files to read and write, and what to print. The library does the rest.

mod diagnostic;
mod files;
mod gate;
mod generate;
mod guard;
mod helper;
mod single;
mod timing;
mod workers;

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser};
use rspv::options::{self, JobOptions, Words};
use rspv::{Job, UsageError};

use workers::Workers;

/// Translates between LLVM IR (.bc, .ll) and SPIR-V (.spv, .spt, .spvasm). Every option takes one
/// dash or two, and @FILE stands for the arguments in FILE
#[derive(Parser)]
#[command(name = "rspv", disable_version_flag = true, max_term_width = 100)]
struct Arguments {
    /// The modules to read; several are handled in parallel [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Where to write; - is standard output [default: beside the input, with the new extension]
    #[arg(short, value_name = "OUTPUT")]
    output: Option<PathBuf>,
    /// With --fnvar-spec-enable, also write the device's SPIR-V here
    #[arg(long, value_name = "FILE", requires = "fnvar_spec_enable")]
    fnvar_spv_out: Option<PathBuf>,
    /// Show where the time went, on standard error
    #[arg(long)]
    time_report: bool,
    /// How many of several inputs to handle at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// How long each of several inputs may take
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = parse_seconds)]
    timeout: Duration,
    /// Print the versions of rspv and of its LLVM
    #[arg(long)]
    version: bool,
    /// Print the man page, or completions for a shell
    #[arg(long, value_name = "KIND")]
    generate: Option<generate::Document>,
    #[command(flatten)]
    job: JobOptions,
    #[command(flatten)]
    gate: gate::GateOptions,
}

fn parse_seconds(text: &str) -> Result<Duration, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// What to say on standard error, and the exit status.
struct Failure {
    message: String,
    status: u8,
}

impl Failure {
    /// `action` on the file `path` failed.
    fn io(action: &str, path: &std::path::Path, error: &io::Error) -> Self {
        Self { message: format!("error: cannot {action} {}: {error}\n", path.display()), status: 1 }
    }

    fn usage(message: &str) -> Self {
        UsageError::Value(message.into()).into()
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self { message: format!("error: {error}\n"), status: 1 }
    }
}

impl From<UsageError> for Failure {
    fn from(error: UsageError) -> Self {
        let message = match &error {
            UsageError::Syntax(explained) => explained.to_string(),
            UsageError::Value(cause) => format!("error: {cause}\n"),
        };
        Self { message, status: rspv::status::of_usage_error(&error) }
    }
}

/// Does what the command line says.
pub fn main() -> ExitCode {
    let Err(Failure { message, status }) = run() else {
        return ExitCode::SUCCESS;
    };
    // If standard error is closed, the status alone tells.
    let _ = io::stderr().write_all(message.as_bytes());
    status.into()
}

fn run() -> Result<(), Failure> {
    let parsed = options::parse::<Arguments>(Arguments::command(), std::env::args_os().skip(1));
    let (arguments, words) = match parsed {
        Err(UsageError::Syntax(help)) if !help.use_stderr() => return Ok(help.print()?),
        parsed => parsed?,
    };
    if arguments.version {
        let (own, llvm) = (env!("CARGO_PKG_VERSION"), rspv::llvm_version());
        return Ok(writeln!(io::stdout(), "rspv {own}\n  LLVM version {llvm}")?);
    }
    if let Some(document) = arguments.generate {
        return Ok(io::stdout().write_all(&document.render(Arguments::command())?)?);
    }
    let job = arguments.job.job()?;
    match &arguments.inputs[..] {
        paths if arguments.gate.round_trip => {
            arguments.gate.run(&job, paths, arguments.workers(words))
        }
        [] => single::run(&job, "-".as_ref(), &arguments),
        [input] => single::run(&job, input, &arguments),
        _ => run_many(&job, &arguments, words),
    }
}

impl Arguments {
    fn workers(&self, words: Words) -> Workers {
        Workers { options: words.options, jobs: self.jobs, timeout: self.timeout }
    }
}

/// Handles each input as if it were the only one. The status is that of the first to fail.
fn run_many(job: &Job, arguments: &Arguments, words: Words) -> Result<(), Failure> {
    let inputs = &arguments.inputs;
    let names_output = arguments.output.is_some() || arguments.fnvar_spv_out.is_some();
    if names_output || inputs.iter().any(|input| files::is_standard_stream(input)) {
        return Err(Failure::usage(
            "with several inputs, each output goes beside its input: -o and - have no meaning",
        ));
    }
    let mut outputs = std::collections::HashMap::new();
    for input in inputs.iter().filter(|_| job.action.output().is_some()) {
        if let Some(other) = outputs.insert(single::default_output(job.action, input), input) {
            let (one, other) = (other.display(), input.display());
            return Err(Failure::usage(&format!("{one} and {other} would have the same output")));
        }
    }
    let outcomes = arguments.workers(words).run(inputs)?;
    for (input, outcome) in inputs.iter().zip(&outcomes) {
        match (outcome.status, outcome.printed.as_str()) {
            (0, "") => {}
            (0, printed) => write!(io::stdout(), "{}:\n{printed}", input.display())?,
            (_, printed) => write!(io::stderr(), "{printed}")?,
        }
    }
    let failed: Vec<_> = outcomes.iter().filter(|outcome| outcome.status != 0).collect();
    failed.first().map_or(Ok(()), |first| {
        let message = format!("error: {} of {} inputs failed\n", failed.len(), inputs.len());
        Err(Failure { message, status: first.status })
    })
}

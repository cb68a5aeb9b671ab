//! The command line: which files to read and write, and what to print. The library does the rest.

mod batch;
mod diagnostic;
mod files;
mod gate;
mod generate;
mod response_files;
mod single;
#[cfg_attr(unix, path = "cli/unix.rs")]
#[cfg_attr(not(unix), path = "cli/portable.rs")]
mod system;
mod terminal;
mod timing;
mod workers;

use std::ffi::{OsStr, OsString};
use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{CommandFactory, Parser};
use rspv::options::{self, JobOptions, Words};
use rspv::status::{INTERNAL_ERROR, INTERNAL_ERROR_STATUS};
use rspv::{Job, LlvmVersion, UsageError};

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
    /// Print the versions of rspv and of the LLVM that it writes for
    #[arg(long)]
    version: bool,
    /// Print the man page, or completions for a shell
    #[arg(long, value_name = "KIND")]
    generate: Option<generate::Document>,
    /// Handle the paths on standard input, for the process that started this one
    #[arg(long, hide = true)]
    worker: bool,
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
    fn io(action: &str, path: &Path, error: &io::Error) -> Self {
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

/// Does what the command line says, and gives the exit status.
pub fn main(words: impl Iterator<Item = OsString>) -> u8 {
    std::panic::set_hook(Box::new(|panic| {
        terminal::complain(&format!("error: {INTERNAL_ERROR}\n{panic}\n"));
        std::process::exit(INTERNAL_ERROR_STATUS.into());
    }));
    let Err(Failure { message, status }) = run(words) else {
        return 0;
    };
    terminal::complain(&message);
    status
}

fn run(mut words: impl Iterator<Item = OsString>) -> Result<(), Failure> {
    let mut expanded = Vec::from_iter(implied_version(&words.next().unwrap_or_default()));
    // The environment reaches a run that a driver starts.
    expanded.extend(
        std::env::var_os("RSPV_VERIFY_EACH").filter(|it| it == "1").map(|_| "--verify-each".into()),
    );
    response_files::expand(words, 0, &mut expanded)?;
    let (arguments, words) = match options::parse::<Arguments>(Arguments::command(), expanded) {
        Err(UsageError::Syntax(help)) if !help.use_stderr() => {
            return Ok(terminal::print(&help.to_string())?);
        }
        parsed => parsed?,
    };
    if let Some(document) = arguments.generate {
        return Ok(files::write("-".as_ref(), &document.render(Arguments::command())?)?);
    }
    let job = arguments.job.job()?;
    let input = match &arguments.inputs[..] {
        _ if arguments.version => return Ok(terminal::print(&versions(job.reverse.llvm_version))?),
        _ if arguments.worker => return Ok(serve(&job, &arguments)?),
        paths if arguments.gate.round_trip => {
            return arguments.gate.run(paths, &arguments.workers(words));
        }
        [] => "-".as_ref(),
        [input] => input.as_path(),
        _ => return batch::run(&job, &arguments, &arguments.workers(words)),
    };
    let printed = single::run(&job, input, &arguments, &mut terminal::complain)?;
    if printed.is_empty() { Ok(()) } else { Ok(terminal::print(&printed)?) }
}

/// The option that a name such as `llvm-spirv-19` stands for, or else the environment does.
fn implied_version(program: &OsStr) -> Option<OsString> {
    let stem = Path::new(program).file_stem().and_then(OsStr::to_str);
    let named = stem
        .and_then(|stem| stem.strip_prefix("llvm-spirv-"))
        .filter(|it| it.parse::<u32>().is_ok());
    let version = named.map(OsString::from).or_else(|| std::env::var_os("RSPV_LLVM_VERSION"));
    version
        .filter(|it| !it.is_empty())
        .map(|version| ["--llvm-version=".into(), version].into_iter().collect())
}

/// Builds such as PoCL's check that llvm-spirv is of their own LLVM.
fn versions(llvm: LlvmVersion) -> String {
    let release = match llvm.0 {
        #[cfg(feature = "llvm")]
        _ if llvm == LlvmVersion::default() => rspv::llvm_version(),
        major @ ..=17 => format!("{major}.0.0"),
        major => format!("{major}.1.0"),
    };
    format!("rspv {}\n  LLVM version {release}\n", env!("CARGO_PKG_VERSION"))
}

fn serve(job: &Job, arguments: &Arguments) -> io::Result<()> {
    if arguments.gate.round_trip {
        return workers::serve(gate::checker(job));
    }
    workers::serve(|input| {
        let mut remarks = String::new();
        let printed = single::run(job, input, arguments, &mut |text| remarks.push_str(text))?;
        Ok(printed + &remarks)
    })
}

impl Arguments {
    fn workers(&self, words: Words) -> Workers {
        Workers { options: words.options, jobs: self.jobs, timeout: self.timeout }
    }
}

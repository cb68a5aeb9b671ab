//! Runs a job on one input, in this process.

use std::path::{Path, PathBuf};

use rspv::{Action, Host, Job, SpirvForm};

use super::timing::Timeline;
use super::{Arguments, Failure, diagnostic, files};

struct Process<'a> {
    timeline: Timeline,
    /// Whether the process ends after this input.
    is_last: bool,
    /// Takes what belongs on standard error.
    remark: &'a mut dyn FnMut(&str),
}

impl Host for Process<'_> {
    fn begin(&mut self, step: &'static str) {
        self.timeline.begin(step);
    }

    fn show(&mut self, listing: &str) {
        (self.remark)(listing);
    }

    /// The end of the process frees memory far faster.
    fn discard<T>(&mut self, value: T) {
        if self.is_last {
            std::mem::forget(value);
        }
    }
}

/// Returns what belongs on standard output, if that is text about the module.
pub fn run(
    job: &Job,
    input: &Path,
    arguments: &Arguments,
    remark: &mut dyn FnMut(&str),
) -> Result<String, Failure> {
    let output = arguments.output.clone().unwrap_or_else(|| default_output(job, input));
    if arguments.output.is_none() && output == input && !files::is_standard_stream(input) {
        let input = input.display();
        return Err(Failure::usage(&format!("the output would replace {input}; name it with -o")));
    }
    let mut process = Process { timeline: Timeline::default(), is_last: !arguments.worker, remark };
    process.begin("read-file");
    let bytes = files::read(input).map_err(|error| Failure::io("read", input, &error))?;
    let mut produce = |job: &Job, path: &Path| {
        let result = job.run_for(&mut process, &bytes);
        let result = result.map_err(|error| {
            diagnostic::explain(&error, &files::name_in_messages(input), &bytes)
        })?;
        process.begin("write-file");
        match files::is_standard_stream(path) && job.output().is_none() {
            true => Ok(String::from_utf8_lossy(&result).into_owned()),
            false => files::write(path, &result)
                .map(|()| String::new())
                .map_err(|error| Failure::io("write", path, &error)),
        }
    };
    let printed = produce(job, &output)?;
    if let Some(path) = &arguments.fnvar_spv_out {
        produce(&Job { action: Action::Convert(SpirvForm::Binary), ..job.clone() }, path)?;
    }
    if arguments.time_report {
        (process.remark)(&process.timeline.to_string());
    }
    Ok(printed)
}

/// Where the output goes without `-o`.
pub fn default_output(job: &Job, input: &Path) -> PathBuf {
    match job.output().filter(|_| !files::is_standard_stream(input)) {
        None => "-".into(),
        Some(format) if matches!(job.action, Action::Regularise(_)) => {
            input.with_extension(format!("regularized.{}", format.extension()))
        }
        Some(format) => input.with_extension(format.extension()),
    }
}

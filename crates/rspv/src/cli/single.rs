//! Runs a job on one input, in this process.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rspv::{Action, Helper, Host, Job, SpirvForm, Stage};

use super::guard::Guard;
use super::helper::SecondThread;
use super::timing::Timeline;
use super::{Arguments, Failure, diagnostic, files};

struct Process {
    guard: Guard,
    timeline: Timeline,
    helper: Option<Arc<dyn Helper>>,
}

impl Host for Process {
    fn begin(&mut self, stage: Stage) {
        self.guard.begin(stage);
        self.timeline.begin(stage.name(), stage.is_inside_llvm());
    }

    /// The process is about to end, which frees memory far faster.
    fn discard<T>(&mut self, value: T) {
        std::mem::forget(value);
    }

    fn helper(&self) -> Option<Arc<dyn Helper>> {
        self.helper.clone()
    }
}

pub fn run(job: &Job, input: &Path, arguments: &Arguments) -> Result<(), Failure> {
    let output = match &arguments.output {
        Some(named) => named.clone(),
        None => default_output(job.action, input),
    };
    if arguments.output.is_none() && output == input && !files::is_standard_stream(input) {
        let input = input.display();
        return Err(Failure::usage(&format!("the output would replace {input}; name it with -o")));
    }
    let mut timeline = Timeline::default();
    timeline.begin("read the file", false);
    let bytes = files::read(input).map_err(|error| Failure::io("read", input, &error))?;
    let name = files::name_in_messages(input);
    let guard = Guard::install(&name, bytes.len());
    // The report shows one stage after another.
    let has_use = matches!(job.action, Action::Forward(_)) && !arguments.time_report;
    let helper = has_use.then(|| SecondThread::start(guard, &name, bytes.len())).flatten();
    let helper = helper.map(|thread| Arc::new(thread) as _);
    let mut process = Process { guard, timeline, helper };
    let mut produce = |job: &Job, path: &Path| {
        let result = job.run_for(&mut process, &bytes);
        let result = result.map_err(|error| diagnostic::explain(&error, &name, &bytes))?;
        process.timeline.begin("write the file", false);
        files::write(path, &result).map_err(|error| Failure::io("write", path, &error))
    };
    produce(job, &output)?;
    if let Some(path) = &arguments.fnvar_spv_out {
        produce(&Job { action: Action::Convert(SpirvForm::Binary), ..job.clone() }, path)?;
    }
    if arguments.time_report {
        io::stderr().write_all(process.timeline.to_string().as_bytes())?;
    }
    // Waking the helper only to end it would delay the exit.
    std::mem::forget(process);
    Ok(())
}

/// Where the output goes without `-o`.
pub fn default_output(action: Action, input: &Path) -> PathBuf {
    match action.output().filter(|_| !files::is_standard_stream(input)) {
        None => "-".into(),
        Some(format) if matches!(action, Action::Regularise(_)) => {
            input.with_extension(format!("regularized.{}", format.extension()))
        }
        Some(format) => input.with_extension(format.extension()),
    }
}

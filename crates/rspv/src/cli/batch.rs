//! Several inputs, each handled as if it were the only one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rspv::Job;

use super::workers::Workers;
use super::{Arguments, Failure, files, single, terminal};

/// The status is that of the first input to fail.
pub fn run(job: &Job, arguments: &Arguments, workers: &Workers) -> Result<(), Failure> {
    let inputs = &arguments.inputs;
    let names_output = arguments.output.is_some() || arguments.fnvar_spv_out.is_some();
    if names_output || inputs.iter().any(|input| files::is_standard_stream(input)) {
        return Err(Failure::usage(
            "with several inputs, each output goes beside its input: -o and - have no meaning",
        ));
    }
    if job.output().is_some() {
        refuse_clashes(job, inputs)?;
    }
    let outcomes = workers.run(inputs)?;
    for (input, outcome) in inputs.iter().zip(&outcomes) {
        match (outcome.status, outcome.printed.as_str()) {
            (0, "") => {}
            (0, printed) => terminal::print(&format!("{}:\n{printed}", input.display()))?,
            (_, printed) => terminal::complain(printed),
        }
    }
    let failed: Vec<_> = outcomes.iter().filter(|outcome| outcome.status != 0).collect();
    failed.first().map_or(Ok(()), |first| {
        let message = format!("error: {} of {} inputs failed\n", failed.len(), inputs.len());
        Err(Failure { message, status: first.status })
    })
}

/// Refuses two inputs with one output, and an output that is another input.
fn refuse_clashes(job: &Job, inputs: &[PathBuf]) -> Result<(), Failure> {
    let mut writers: HashMap<PathBuf, &Path> = HashMap::new();
    for input in inputs {
        if let Some(other) =
            writers.insert(files::true_path(&single::default_output(job, input)), input)
        {
            let (one, other) = (other.display(), input.display());
            return Err(Failure::usage(&format!("{one} and {other} would have the same output")));
        }
    }
    for input in inputs {
        if let Some(writer) =
            writers.get(&files::true_path(input)).filter(|&writer| writer != input)
        {
            let (writer, input) = (writer.display(), input.display());
            return Err(Failure::usage(&format!("the output for {writer} would replace {input}")));
        }
    }
    Ok(())
}

//! Runs this program once for each input, in parallel, so that a crash or a hang fails alone.

use std::ffi::OsString;
use std::io::{self, Read};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use indicatif::ProgressBar;
use rayon::prelude::*;
use rspv::status::INTERNAL_ERROR_STATUS;

/// How the process for one input ended.
pub struct Outcome {
    /// Its exit status. One that was killed, or did not start, has a status of its own.
    pub status: u8,
    /// All that it printed.
    pub printed: String,
    pub time: Duration,
}

/// How to start each process.
pub struct Workers {
    /// The arguments that come before the input.
    pub options: Vec<OsString>,
    pub jobs: Option<NonZero<usize>>,
    pub timeout: Duration,
}

impl Workers {
    /// The outcome for each of `inputs`, in their order. A terminal shows a progress bar.
    pub fn run(&self, inputs: &[PathBuf]) -> io::Result<Vec<Outcome>> {
        let program = env::current_exe()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZero::get));
        let pool = pool.build().map_err(io::Error::other)?;
        let bar = ProgressBar::new(inputs.len() as u64);
        let one = |input: &PathBuf| {
            let start = Instant::now();
            let (status, printed) = self.run_one(&program, input).unwrap_or_else(|error| {
                (INTERNAL_ERROR_STATUS, format!("{}: error: {error}\n", input.display()))
            });
            bar.inc(1);
            Outcome { status, printed, time: start.elapsed() }
        };
        let outcomes = pool.install(|| inputs.par_iter().with_max_len(1).map(one).collect());
        bar.finish_and_clear();
        Ok(outcomes)
    }

    fn run_one(&self, program: &Path, input: &Path) -> io::Result<(u8, String)> {
        let (mut reader, writer) = io::pipe()?;
        let mut child = Command::new(program)
            .args(&self.options)
            .arg("--")
            .arg(input)
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut printed = Vec::new();
            sender.send(reader.read_to_end(&mut printed).map(|_| printed))
        });
        let Ok(printed) = receiver.recv_timeout(self.timeout) else {
            child.kill()?;
            child.wait()?;
            return Err(io::Error::other(format!(
                "no result after {:?}; see --timeout",
                self.timeout
            )));
        };
        let status = child.wait()?;
        let code = status.code().ok_or_else(|| io::Error::other(format!("ended by {status}")))?;
        Ok((code as u8, String::from_utf8_lossy(&printed?).into_owned()))
    }
}

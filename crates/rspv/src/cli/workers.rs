//! Hands inputs to copies of this program, so that a crash or a hang fails one input alone.
//!
//! A worker reads one path after another from its standard input, each ending in a zero byte. For
//! each it writes some text, a zero byte and a status. It ends as soon as its input does.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use indicatif::ProgressBar;
use rspv::status::INTERNAL_ERROR_STATUS;

use super::{Failure, files, system, terminal};

/// How one input fared.
pub struct Outcome {
    /// The exit status that it would have had alone.
    pub status: u8,
    /// All that was printed for it.
    pub printed: String,
    pub time: Duration,
}

/// How to start and watch each worker.
pub struct Workers {
    pub options: Vec<OsString>,
    pub jobs: Option<NonZero<usize>>,
    pub timeout: Duration,
}

impl Workers {
    /// The outcome for each of `inputs`, in their order. A terminal shows a progress bar.
    pub fn run(&self, inputs: &[PathBuf]) -> io::Result<Vec<Outcome>> {
        let count =
            self.jobs.map_or_else(thread::available_parallelism, Ok)?.get().min(inputs.len());
        let (next, bar) = (AtomicUsize::new(0), ProgressBar::new(inputs.len() as u64));
        let (sender, outcomes) = mpsc::channel();
        let drive = || {
            let mut worker = None;
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(input) = inputs.get(index) else { return };
                let _ = sender.send((index, self.outcome(&mut worker, input)));
                bar.inc(1);
            }
        };
        thread::scope(|scope| {
            (0..count).try_for_each(|_| thread::Builder::new().spawn_scoped(scope, drive).map(drop))
        })?;
        bar.finish_and_clear();
        let mut outcomes: Vec<_> = outcomes.try_iter().collect();
        outcomes.sort_unstable_by_key(|&(index, _)| index);
        Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
    }

    /// A worker that fails is not put back in `slot`.
    fn outcome(&self, slot: &mut Option<Worker>, input: &Path) -> Outcome {
        let start = Instant::now();
        let answer =
            slot.take().map_or_else(|| Worker::start(&self.options), Ok).and_then(|mut worker| {
                worker.ask(input, self.timeout).inspect(|_| *slot = Some(worker))
            });
        let (status, printed) = answer.unwrap_or_else(|error| {
            (INTERNAL_ERROR_STATUS, format!("{}: error: {error}\n", input.display()))
        });
        Outcome { status, printed, time: start.elapsed() }
    }
}

/// What a worker printed, and the status unless it ended first.
type Answer = (Option<u8>, String);

struct Worker {
    process: Child,
    answers: Receiver<Answer>,
}

impl Worker {
    fn start(options: &[OsString]) -> io::Result<Worker> {
        let ((reader, writer), (sender, answers)) = (io::pipe()?, mpsc::channel());
        let mut command = Command::new(env::current_exe()?);
        command
            .args(options)
            .arg("--worker")
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        system::lead_own_group(&mut command);
        let worker = Worker { process: command.spawn()?, answers };
        let mut reader = BufReader::new(reader);
        let relay = move || {
            while let Some(answer) = next_answer(&mut reader)
                && sender.send(answer).is_ok()
            {}
        };
        thread::Builder::new().spawn(relay).map(|_| worker)
    }

    fn ask(&mut self, input: &Path, timeout: Duration) -> io::Result<(u8, String)> {
        let request = [input.as_os_str().as_encoded_bytes(), &[0]].concat();
        self.process.stdin.as_mut().map_or(Ok(()), |pipe| pipe.write_all(&request))?;
        Err(io::Error::other(match self.answers.recv_timeout(timeout) {
            Ok((Some(status), printed)) => return Ok((status, printed)),
            Ok((None, last_words)) => last_words.trim().trim_start_matches("error: ").to_owned(),
            Err(RecvTimeoutError::Disconnected) => format!("ended by {}", self.process.wait()?),
            Err(RecvTimeoutError::Timeout) => format!("no result after {timeout:?}; see --timeout"),
        }))
    }
}

impl Drop for Worker {
    /// The end of its input lets it finish any file that it is writing.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}

fn next_answer(reader: &mut BufReader<PipeReader>) -> Option<Answer> {
    let mut printed = Vec::new();
    reader.read_until(0, &mut printed).ok().filter(|&count| count > 0)?;
    let status = printed.pop_if(|last| *last == 0).and_then(|_| reader.bytes().next()?.ok());
    Some((status, String::from_utf8_lossy(&printed).into_owned()))
}

/// Is a worker, with `handle` for each input.
pub fn serve(mut handle: impl FnMut(&Path) -> Result<String, Failure>) -> io::Result<()> {
    let (sender, requests) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        io::stdin().lock().split(0).map_while(Result::ok).for_each(|path| _ = sender.send(path));
        let _no_draft = files::DRAFT.lock();
        system::end_group(process::id());
        process::exit(0)
    })?;
    let mut output = system::standard_output()?;
    for request in requests {
        let (printed, status) = handle(&system::path_from(request))
            .map_or_else(|it| (it.message, it.status), |printed| (printed, 0));
        output.write_all(&[terminal::harmless(&printed).as_bytes(), &[0, status]].concat())?;
    }
    Ok(())
}

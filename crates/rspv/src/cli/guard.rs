//! Turns a crash into a plain error.
//!
//! LLVM's bitcode reader trusts its input: a damaged file can make it fault, abort, or allocate or
//! loop without end. Bounds on memory and time turn the last two into signals, and a handler turns
//! every such signal into a message and an exit status. No output file has been touched by then.

#![allow(unsafe_code, reason = "signals and resource limits have only a C interface")]

use std::ffi::c_int;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rspv::status::{INTERNAL_ERROR, INTERNAL_ERROR_STATUS};
use rspv::{Host, Stage};

const SIGNALS: [c_int; 7] = [
    libc::SIGABRT,
    libc::SIGBUS,
    libc::SIGFPE,
    libc::SIGILL,
    libc::SIGSEGV,
    libc::SIGTRAP,
    libc::SIGVTALRM,
];

/// LLVM recurses over nested types, constants and metadata. Linux keeps this much room for a stack.
const STACK_BYTES: libc::rlim_t = 120 << 20;

/// What LLVM's reader may use: a base, and more for each byte of input. Real modules need a tenth.
const READER_BASE_BYTES: u64 = 2 << 30;
const READER_BYTES_PER_BYTE: u64 = 400;
const READER_BASE_SECONDS: u64 = 10;
const READER_BYTES_PER_SECOND: u64 = 1 << 20;

/// The message and exit status for a crash while LLVM reads, and for one at any other time.
static VERDICTS: OnceLock<[(String, c_int); 2]> = OnceLock::new();
static VERDICT: AtomicUsize = AtomicUsize::new(1);

/// Watches over the translation of one input.
pub struct Guard {
    input_bytes: u64,
    /// The limit on data to go back to, while LLVM reads.
    usual_data_limit: Option<libc::rlim_t>,
}

impl Guard {
    /// Handles crashes and panics from now on. `name` is what messages call the input.
    pub fn install(name: &str, input_bytes: usize) -> Self {
        let verdict = |cause, status| (format!("{name}: error: {cause}\n"), status);
        VERDICTS.get_or_init(|| {
            [
                verdict("the file is damaged or nested too deeply: LLVM cannot read it", 1),
                verdict(INTERNAL_ERROR, INTERNAL_ERROR_STATUS.into()),
            ]
        });
        for signal in SIGNALS {
            // SAFETY: zero is a valid `sigaction`, and the handler makes only calls that are safe
            // in one. It runs on the spare stack that Rust's runtime gives each thread.
            unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                action.sa_sigaction = report_and_exit as extern "C" fn(c_int) as usize;
                action.sa_flags = libc::SA_ONSTACK;
                libc::sigaction(signal, &action, ptr::null_mut());
            }
        }
        std::panic::set_hook(Box::new(|panic| {
            eprintln!("{panic}");
            report_and_exit(0);
        }));
        change_limit(libc::RLIMIT_STACK as _, |old| old.max(STACK_BYTES));
        Self { input_bytes: input_bytes as u64, usual_data_limit: None }
    }
}

impl Host for Guard {
    fn begin(&mut self, stage: Stage) {
        let is_reading = matches!(stage, Stage::ParseLlvm | Stage::VerifyInput);
        VERDICT.store(usize::from(!is_reading), Relaxed);
        if is_reading && self.usual_data_limit.is_none() {
            let bytes = READER_BASE_BYTES + READER_BYTES_PER_BYTE * self.input_bytes;
            self.usual_data_limit =
                Some(change_limit(libc::RLIMIT_DATA as _, |old| old.min(bytes)));
            set_timer(READER_BASE_SECONDS + self.input_bytes / READER_BYTES_PER_SECOND);
        } else if !is_reading && let Some(usual) = self.usual_data_limit.take() {
            change_limit(libc::RLIMIT_DATA as _, |_| usual);
            set_timer(0);
        }
    }
}

extern "C" fn report_and_exit(_signal: c_int) {
    if let Some((message, status)) = VERDICTS.get().and_then(|all| all.get(VERDICT.load(Relaxed))) {
        // SAFETY: the message lives for ever, and both calls are safe in a signal handler.
        unsafe {
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(*status);
        }
    }
}

/// Changes a soft limit, as far as the hard one allows, and returns what it was.
fn change_limit(resource: c_int, change: impl Fn(libc::rlim_t) -> libc::rlim_t) -> libc::rlim_t {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` is valid for the call to fill.
    unsafe { libc::getrlimit(resource as _, &mut limit) };
    let old = limit.rlim_cur;
    limit.rlim_cur = change(old).min(limit.rlim_max);
    // SAFETY: `limit` is valid for the call to read.
    unsafe { libc::setrlimit(resource as _, &limit) };
    old
}

/// Raises `SIGVTALRM` after this much processor time. Zero stops the timer.
fn set_timer(seconds: u64) {
    let time = |seconds| libc::timeval { tv_sec: seconds as libc::time_t, tv_usec: 0 };
    let timer = libc::itimerval { it_interval: time(0), it_value: time(seconds) };
    // SAFETY: `timer` is valid for the call to read, and the old timer need not be kept.
    unsafe { libc::setitimer(libc::ITIMER_VIRTUAL, &timer, ptr::null_mut()) };
}

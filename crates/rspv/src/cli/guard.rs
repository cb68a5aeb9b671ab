//! Turns a crash into a plain error.
//!
//! LLVM's bitcode reader trusts its input: a damaged file can make it fault, abort, or allocate or
//! loop without end. Bounds on memory and time turn the last two into signals, and a handler turns
//! every such signal into a message and an exit status. No output file has been touched by then.

#![allow(unsafe_code, reason = "signals and resource limits have only a C interface")]

use std::ffi::c_int;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::time::Duration;
use std::{ptr, thread};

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
pub const STACK_BYTES: libc::rlim_t = 120 << 20;

/// What LLVM's reader may use: a base, and more for each byte of input. Real modules need a tenth.
const READER_BASE_BYTES: u64 = 2 << 30;
const READER_BYTES_PER_BYTE: u64 = 400;
const READER_BASE_SECONDS: u64 = 10;
const READER_BYTES_PER_SECOND: u64 = 1 << 20;

/// How far the input can be trusted: [`UNVERIFIED`], [`AWAITED`] or [`TRUSTED`].
static TRUST: AtomicU8 = AtomicU8::new(TRUSTED);
/// LLVM's view of the input is in use, and it has not passed the verifier.
const UNVERIFIED: u8 = 0;
/// Another thread is verifying it.
const AWAITED: u8 = 1;
const TRUSTED: u8 = 2;

static REPORTS: OnceLock<Reports> = OnceLock::new();

/// All that a signal handler needs.
struct Reports {
    damaged: String,
    internal: String,
    main_thread: usize,
}

/// Watches over the translation of one input.
#[derive(Clone, Copy)]
pub struct Guard {
    input_bytes: u64,
    usual_data_limit: libc::rlim_t,
}

impl Guard {
    /// Handles crashes and panics from now on. `name` is what messages call the input.
    pub fn install(name: &str, input_bytes: usize) -> Self {
        let report = |cause| format!("{name}: error: {cause}\n");
        REPORTS.get_or_init(|| Reports {
            damaged: report("the file is damaged or nested too deeply: LLVM cannot read it"),
            internal: report(INTERNAL_ERROR),
            main_thread: this_thread(),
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
            await_verdict();
            eprintln!("{panic}");
            report_and_exit(0);
        }));
        change_limit(libc::RLIMIT_STACK as _, |old| old.max(STACK_BYTES));
        let usual_data_limit = change_limit(libc::RLIMIT_DATA as _, |old| old);
        Self { input_bytes: input_bytes as u64, usual_data_limit }
    }

    fn distrust(&self) {
        if TRUST.swap(UNVERIFIED, SeqCst) == TRUSTED {
            let bytes = READER_BASE_BYTES + READER_BYTES_PER_BYTE * self.input_bytes;
            change_limit(libc::RLIMIT_DATA as _, |old| old.min(bytes));
            set_timer(READER_BASE_SECONDS + self.input_bytes / READER_BYTES_PER_SECOND);
        }
    }

    /// From now on a crash of this thread waits for the verifier's, whose reason explains more.
    pub fn expect_verdict(&self) {
        // The verdict may be in already.
        let _ = TRUST.compare_exchange(UNVERIFIED, AWAITED, SeqCst, SeqCst);
    }

    /// Lifts the bounds. From now on a crash is rspv's own fault.
    pub fn trust(&self) {
        if TRUST.swap(TRUSTED, SeqCst) != TRUSTED {
            change_limit(libc::RLIMIT_DATA as _, |_| self.usual_data_limit);
            set_timer(0);
        }
    }
}

impl Host for Guard {
    fn begin(&mut self, stage: Stage) {
        match stage {
            Stage::ParseLlvm | Stage::VerifyInput => self.distrust(),
            _ => self.trust(),
        }
    }
}

fn this_thread() -> usize {
    // SAFETY: the call has no precondition, and is safe in a signal handler.
    unsafe { libc::pthread_self() as usize }
}

fn await_verdict() {
    while TRUST.load(SeqCst) == AWAITED {
        thread::sleep(Duration::from_millis(1));
    }
}

extern "C" fn report_and_exit(signal: c_int) {
    let Some(reports) = REPORTS.get() else { return };
    // Out of time, the verifier may be the one that never ends.
    if signal != libc::SIGVTALRM && this_thread() == reports.main_thread {
        await_verdict();
    }
    let (message, status) = match TRUST.load(SeqCst) {
        TRUSTED => (&reports.internal, INTERNAL_ERROR_STATUS),
        _ => (&reports.damaged, 1),
    };
    exit_with(message, status);
}

/// Ends the process at once, whatever its other threads are doing.
pub fn exit_with(message: &str, status: u8) -> ! {
    // SAFETY: `message` is valid for its length, and both calls are safe in a signal handler.
    unsafe {
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
        libc::_exit(status.into())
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

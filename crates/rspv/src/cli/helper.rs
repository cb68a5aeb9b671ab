//! A second thread for one translation.

#![allow(unsafe_code, reason = "a thread's processors have only a C interface")]

use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};
use rspv::{Error, Helper};

use super::guard::{self, Guard};
use super::{Failure, diagnostic};

/// From this size of input on, verifying takes far longer than starting a thread for it.
const WORTH_A_THREAD: usize = 8_000;

pub struct SecondThread {
    pool: ThreadPool,
    guard: Guard,
    /// What messages call the input.
    name: String,
}

impl SecondThread {
    /// Starts one, if that pays and the system allows it.
    pub fn start(guard: Guard, name: &str, input_bytes: usize) -> Option<Self> {
        if input_bytes < WORTH_A_THREAD {
            return None;
        }
        let builder = ThreadPoolBuilder::new().num_threads(1).spawn_handler(|worker| {
            let builder = thread::Builder::new().stack_size(guard::STACK_BYTES as usize);
            builder.spawn(|| worker.run()).map(|thread| keep_off_this_core(&thread))
        });
        let pool = builder.build().ok()?;
        Some(Self { pool, guard, name: name.into() })
    }
}

impl Helper for SecondThread {
    fn beside(&self, side: Box<dyn FnOnce() + Send + '_>, work: Box<dyn FnOnce() + '_>) {
        self.pool.in_place_scope(|scope| {
            scope.spawn(|_| side());
            work();
        });
    }

    fn expect_verdict(&self) {
        self.guard.expect_verdict();
    }

    fn accept(&self) {
        self.guard.trust();
    }

    fn reject(&self, error: Error) -> ! {
        let Failure { message, status } = diagnostic::explain(&error, &self.name, &[]);
        guard::exit_with(&message, status)
    }
}

/// In a virtual machine Linux takes an idle core for a busy one, and queues a short task behind the
/// thread that starts it.
#[cfg(target_os = "linux")]
fn keep_off_this_core(thread: &JoinHandle<()>) {
    use std::os::unix::thread::JoinHandleExt;

    const SIZE: usize = size_of::<libc::cpu_set_t>();
    // SAFETY: zero is a valid set of this size, the core is within it, and the thread is not yet
    // joined or detached. If a call fails, as it does for an empty set, nothing changes.
    unsafe {
        let mut cores: libc::cpu_set_t = std::mem::zeroed();
        libc::sched_getaffinity(0, SIZE, &mut cores);
        libc::CPU_CLR(libc::sched_getcpu() as usize % (SIZE * 8), &mut cores);
        libc::pthread_setaffinity_np(thread.as_pthread_t() as _, SIZE, &cores);
    }
}

#[cfg(not(target_os = "linux"))]
fn keep_off_this_core(_thread: &JoinHandle<()>) {}

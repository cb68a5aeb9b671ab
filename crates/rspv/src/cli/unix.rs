//! All that the command asks of Unix and no other system has.

#![allow(unsafe_code, reason = "signals and descriptors have only a C interface")]

use std::ffi::{CStr, OsString, c_char, c_int};
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr;

use rspv::status::{INTERNAL_ERROR, INTERNAL_ERROR_STATUS};

const CRASHES: [c_int; 6] =
    [libc::SIGABRT, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGSEGV, libc::SIGTRAP];

/// Does what Rust's runtime would, but that a closed standard stream stays unusable and a crash
/// gets a plain message.
fn prepare_process() {
    const SPARE_STACK_BYTES: usize = 1 << 16;
    static mut SPARE_STACK: [u8; SPARE_STACK_BYTES] = [0; _];
    let stack = libc::stack_t {
        ss_sp: (&raw mut SPARE_STACK).cast(),
        ss_flags: 0,
        ss_size: SPARE_STACK_BYTES,
    };
    // SAFETY: only the kernel uses the spare stack, zero is a valid `sigaction`, and the handler
    // makes only calls that are safe in one.
    unsafe {
        libc::sigaltstack(&stack, ptr::null_mut());
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = report_crash as extern "C" fn(c_int) as usize;
        action.sa_flags = libc::SA_ONSTACK;
        CRASHES
            .into_iter()
            .for_each(|signal| _ = libc::sigaction(signal, &action, ptr::null_mut()));
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
    }
    for (stream, useless) in [(0, libc::O_WRONLY), (1, libc::O_RDONLY), (2, libc::O_RDONLY)] {
        // SAFETY: the path ends in a zero. It takes the lowest free number, so no later file can.
        unsafe {
            if libc::fcntl(stream, libc::F_GETFD) == -1 {
                libc::open(c"/dev/null".as_ptr(), useless);
            }
        }
    }
}

/// Both Rust and LLVM abort when an allocation fails.
extern "C" fn report_crash(signal: c_int) {
    let lacks_memory =
        signal == libc::SIGABRT && io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM);
    let (cause, status) =
        if lacks_memory { ("out of memory", 1) } else { (INTERNAL_ERROR, INTERNAL_ERROR_STATUS) };
    // SAFETY: each part is valid for its length, and both calls are safe in a signal handler.
    unsafe {
        for part in ["error: ", cause, "\n"] {
            libc::write(libc::STDERR_FILENO, part.as_ptr().cast(), part.len());
        }
        libc::_exit(status.into())
    }
}

/// Standard output as a file. Rust's own handle would take a closed one for `/dev/null`.
pub fn standard_output() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// Runs `work` to its end before any signal ends the process.
pub fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: zero is a valid set, and both sets are valid for the calls to read and fill.
    unsafe {
        let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut before);
        let result = work();
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut());
        result
    }
}

/// Makes the process that `command` starts the head of a group, which its own children join.
pub fn lead_own_group(command: &mut Command) {
    command.process_group(0);
}

/// Ends the group that the process `leader` heads.
pub fn end_group(leader: u32) {
    // SAFETY: the call has no precondition.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}

/// The path that has these bytes.
pub fn path_from(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

/// Swaps two files in one step, where the system can.
pub fn exchange(one: &Path, other: &Path) -> bool {
    #[cfg(target_os = "linux")]
    return rustix::fs::renameat_with(
        rustix::fs::CWD,
        one,
        rustix::fs::CWD,
        other,
        rustix::fs::RenameFlags::EXCHANGE,
    )
    .is_ok();
    #[cfg(not(target_os = "linux"))]
    return (one, other, false).2;
}

/// Has `malloc` take its memory from one stretch of huge pages. The kernel hands those out ten
/// times as fast as small ones, and a run is too short for anything but the first touch to count.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn use_huge_pages() {
    use std::hint::black_box;
    const HUGE_PAGE: usize = 2 << 20;
    const STRETCH: usize = 512 << 20;
    const PROBE: usize = 1 << 10;
    // SAFETY: the calls only tune the allocator and advise the kernel. Each may fail unharmed.
    unsafe {
        let unused = black_box(libc::malloc(PROBE)) as usize + PROBE;
        let start = (libc::sbrk(0) as usize | (HUGE_PAGE - 1)).wrapping_add(1);
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
        libc::mallopt(libc::M_TOP_PAD, STRETCH as c_int);
        // A block that nothing touches uses up the small pages, and makes the heap grow.
        black_box(libc::malloc(start.saturating_sub(unused + 64)));
        libc::mallopt(libc::M_TOP_PAD, HUGE_PAGE as c_int);
        libc::madvise(start as *mut _, STRETCH - HUGE_PAGE, libc::MADV_HUGEPAGE);
    }
}

/// The start of the program. Rust's own would open `/dev/null` for a closed standard output.
///
/// # Safety
///
/// `words` points to `count` strings that end in a zero.
#[unsafe(no_mangle)]
unsafe extern "C" fn main(count: c_int, words: *const *const c_char) -> c_int {
    // SAFETY: the C runtime vouches for it.
    let word = |index| unsafe { CStr::from_ptr(*words.add(index)) };
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    use_huge_pages();
    prepare_process();
    super::main((0..count as usize).map(|index| OsString::from_vec(word(index).to_bytes().into())))
        .into()
}
